package source_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// secret is in every text of the test, in each of the places where a name of a law can stand.
const secret = "青空製薬"

const confidentialDraft = secret + `買収価格算定方法第3条による。星空保全法第4条、星空法施行規則第1条、` + secret + `法施行令第2条、
夜間広告塔臨時措置法第1条、伝書鳩通信事業法第1条及び` + secret + `の再建に関する法律（令和八年法律第七百七十七号）第5条を見る。
「` + secret + `特別措置法」第9条、星空保全法（平成27年法律第901号）第13条、令和八年政令第七百七十七号第1条も同じ。`

func TestNoWordOfADraftQuestionOrQueryLeavesTheMachine(t *testing.T) {
	for name, start := range everySource {
		t.Run(name, func(t *testing.T) {
			rig := start(t, egovtest.Sample())
			rig.EGov.ResetRequests()
			for _, at := range []string{"", "2020-06-01", "2010-01-01", "2028-01-01"} {
				for _, call := range []struct {
					tool string
					args args
				}{
					{"verify_text", args{"text": confidentialDraft}},
					{"find_articles", args{"question": secret + "法第3条と星空保全法で、" + secret + "の照明は規制されるか"}},
					{"search_fulltext", args{"keyword": secret + " 買収"}},
					{"search_fulltext", args{"keyword": secret + "法第3条"}},
					{"search_fulltext", args{"keyword": "星空"}},
					{"resolve_abbreviation", args{"abbr": secret + "法"}},
				} {
					if at != "" && call.tool != "resolve_abbreviation" {
						call.args["at"] = at
					}
					if answer := rig.Call(t, call.tool, call.args); answer.Get("code") == "INVALID_ARGUMENT" && at == "" {
						t.Errorf("%s did not run: %s", call.tool, answer.JSON)
					}
				}
			}
			for _, request := range rig.EGov.Requests() {
				sent, err := url.QueryUnescape(request)
				if err != nil || strings.ContainsFunc(sent, func(r rune) bool { return r > 0x7f }) || strings.Contains(sent, "777") {
					t.Errorf("sent %s", sent)
				}
			}
		})
	}
}

func TestADraftIsCheckedAgainstEveryTitle(t *testing.T) {
	for name, start := range everySource {
		t.Run(name, func(t *testing.T) {
			rig := start(t, egovtest.Sample())
			session := rig.Source.Begin()
			defer session.End()
			for _, c := range []struct {
				name string
				at   law.Day
				want string
			}{
				{"夜間広告塔臨時措置法", "", egovtest.SampleRepealed},
				{"平成5年法律第908号", "", egovtest.SampleRepealed},
				{"星空法施行規則", "", egovtest.SampleRule},
				{"星空保全法（平成27年法律第901号）", "", egovtest.SampleAct},
				{"伝書鳩通信事業法", "2020-06-01", egovtest.SampleRenamed},
				{"伝書鳩通信事業法", "", egovtest.SampleRenamed},
				{secret + "法", "", ""},
			} {
				if id, err := session.ResolvePrivately(t.Context(), c.name, c.at); id.ID != c.want {
					t.Errorf("%s = %q (%v), want %q", c.name, id.ID, err, c.want)
				}
			}
			if lists := rig.EGov.Count("/laws?"); name == "synced" && lists > 0 || lists > 3 {
				t.Errorf("the list of titles was fetched %d times", lists)
			}
		})
	}
}

var everySource = map[string]func(testing.TB, *egovtest.World, ...mcptest.Option) *mcptest.Rig{
	"no mirror": mcptest.Live, "zips alone": mcptest.Mirrored, "synced": synced,
}

// synced returns a server whose mirror was downloaded, and so has the list of all titles.
func synced(tb testing.TB, world *egovtest.World, options ...mcptest.Option) *mcptest.Rig {
	tb.Helper()
	rig := mcptest.Live(tb, world, options...)
	syncer := sync.Syncer{Dir: rig.Source.Dir, Client: egov.New(rig.EGov.Options()), Now: world.Now, Observer: sync.Silent{}, LimitDays: 90, TempDir: tb.TempDir()}
	if _, err := syncer.Full(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	if _, err := syncer.CatchUp(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	rig.EGov.ResetRequests()
	return rig
}
