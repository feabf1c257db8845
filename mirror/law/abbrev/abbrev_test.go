package abbrev_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

func TestLookup(t *testing.T) {
	for _, tt := range []struct {
		name, abbr string
		match      abbrev.Match
	}{
		{"消法", "消法", abbrev.MatchAbbreviation},
		{"\t消法\n", "消法", abbrev.MatchAbbreviation},
		{"　消法　", "消法", abbrev.MatchAbbreviation},
		{"消費税法", "消法", abbrev.MatchTitle},
		{"酒税法", "酒税法", abbrev.MatchTitle},
		{"消費税", "消法", abbrev.MatchTopic},
		{"インボイス", "消法", abbrev.MatchTopic},
		{"憲法", "憲", abbrev.MatchAlias},
		{"ＰＬ法", "製造物責任法", abbrev.MatchAlias},
		{"ｅ－文書法", "e-文書法", abbrev.MatchAbbreviation},
		{"財務諸表等規則", "財規", abbrev.MatchAlias},
		{"措置法通達", "措通", abbrev.MatchAlias},
		{"下請代金支払遅延等防止法", "下請法", abbrev.MatchAlias},
		{"取適法", "下請法", abbrev.MatchAlias},
		{"情プラ法", "プロ責法", abbrev.MatchAlias},
		{"失火ノ責任ニ関スル法律", "失火責任法", abbrev.MatchAlias},
		{"明治三十二年法律第四十号（失火ノ責任ニ関スル法律）", "失火責任法", abbrev.MatchTitle},
		{"行審法", "行不法", abbrev.MatchAlias},
		{"薬事法", "薬機法", abbrev.MatchAlias},
		{"廃棄物処理法", "廃掃法", abbrev.MatchAlias},
		{"電離則", "電離則", abbrev.MatchAbbreviation},
		{"事務所則", "事務所則", abbrev.MatchAbbreviation},
		{"容リ法", "容リ法", abbrev.MatchAbbreviation},
		{"ビル管法", "ビル管法", abbrev.MatchAbbreviation},
		{"プラ新法", "プラ新法", abbrev.MatchAbbreviation},
		{"四鉛則", "四アルキル鉛則", abbrev.MatchAlias},
		{"ＰＲＴＲ法", "化管法", abbrev.MatchAlias},
		{"品確法", "", ""}, // three Acts go by it
		{"pl法", "", ""},
		{"消　法", "", ""},
		{"消費", "", ""},
		{"法会規", "", ""},
		{"", "", ""},
	} {
		e, match, ok := abbrev.Lookup(tt.name)
		if e.Abbr != tt.abbr || match != tt.match || ok != (tt.abbr != "") {
			t.Errorf("Lookup(%q) = %q, %q, %v; want %q, %q", tt.name, e.Abbr, match, ok, tt.abbr, tt.match)
		}
	}
}

func TestEntryFields(t *testing.T) {
	for _, want := range []abbrev.Entry{
		{
			Abbr: "憲", Title: "日本国憲法", LawID: "321CONSTITUTION", LawNum: "昭和二十一年憲法", LawType: "Constitution",
			Domain: "administrative", Category: "constitution", Owner: "houki-egov", Aliases: []string{"憲法"},
		},
		{
			Abbr: "所規", Title: "所得税法施行規則", LawID: "340M50000040011", LawNum: "昭和四十年大蔵省令第十一号",
			LawType: "MinisterialOrdinance", Domain: "tax", Category: "ministerial-ordinance", Owner: "houki-egov",
		},
		{Abbr: "消基通", Title: "消費税法基本通達", Domain: "tax", Category: "kihon-tsutatsu", Owner: "houki-nta"},
	} {
		if got, _ := abbrev.ByTitle(want.Title); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	if e, _, _ := abbrev.Lookup("民訴規"); e.InScope() {
		t.Error("e-Gov does not hold Supreme Court rules")
	}
	if _, ok := abbrev.ByTitle("消法"); ok {
		t.Error("ByTitle took an abbreviation")
	}
	if _, ok := abbrev.ByID(""); ok {
		t.Error("ByID took an empty id")
	}
}

func TestEveryNameLeadsToItsOwnEntry(t *testing.T) {
	domains := []string{"tax", "labor", "accounting", "commercial", "civil", "administrative"}
	for _, e := range abbrev.All() {
		names := slices.Concat(slices.Compact([]string{e.Abbr, e.Title}), e.Aliases)
		for i, name := range names {
			if got, _, _ := abbrev.Lookup(name); !reflect.DeepEqual(got, e) || slices.Index(names, name) != i {
				t.Errorf("%s of %s is repeated or leads to %q", name, e.Abbr, got.Abbr)
			}
		}
		for _, former := range e.Former {
			if !slices.Contains(e.Aliases, former) {
				t.Errorf("%s of %s is not among its names", former, e.Abbr)
			}
		}
		if !slices.Contains(domains, e.Domain) || e.Category == "" || e.InScope() && e.LawType == "" {
			t.Errorf("incomplete entry %+v", e)
		}
		if e.LawID == "" {
			if e.InScope() && e.Note == "" {
				t.Errorf("%s has no law id, and no note that says why", e.Abbr)
			}
		} else if got, _ := abbrev.ByID(e.LawID); got.Abbr != e.Abbr || !law.IsID(e.LawID) {
			t.Errorf("id %s of %s is malformed or leads to %q", e.LawID, e.Abbr, got.Abbr)
		}
	}
}
