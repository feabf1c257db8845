package acceptance

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/penalties"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func openProvision(t *testing.T, rig *mcptest.Rig, name, article string) (*source.Session, *source.Text, law.Found) {
	t.Helper()
	session := rig.Source.Begin()
	t.Cleanup(session.End)
	text, err := session.Open(t.Context(), name, referenceDay)
	if err != nil {
		t.Fatal(err)
	}
	found, err := provision.Find(t.Context(), session, text, provision.Citation{Article: article})
	if err != nil {
		t.Fatal(err)
	}
	return session, text, found.Best()
}

func TestTermsOfTheCompaniesAct(t *testing.T) {
	rig := reference(t)
	session, text, found := openProvision(t, rig, "会社法", "135条1項")
	usage, err := terms.Used(t.Context(), session, text, found)
	var got []string
	for _, use := range usage.Uses {
		span := use.Spans[0]
		got = append(got, span.Sentence.Text()[span.Start:span.End], use.Label())
		for _, delegate := range use.Delegates {
			got = append(got, delegate.LawTitle+delegate.Label())
		}
	}
	if want := "子会社 第2条第3号 会社法施行規則第3条第1項 親会社 第2条第4号 会社法施行規則第3条第2項"; strings.Join(got, " ") != want || err != nil {
		t.Errorf("got %v, error %v; want %s", got, err, want)
	}
	rig.Run(t, "find_definitions", []mcptest.Case{
		{Name: "in scope", Args: args{"term": "親会社株式", "law_name": "会社法", "article": "135", "paragraph": 2}, Want: want{
			"definitions.*.article": "135", "definitions.0.paragraph": "1", "definitions.0.scope": "第百三十五条",
		}},
		{Name: "out of scope", Args: args{"term": "親会社株式", "law_name": "会社法", "article": "2"}, Want: want{"total": "0"}},
		{Name: "the basic Act first", Args: args{"term": "子会社"}, Want: want{"definitions.0.law_title": "会社法", "definitions.0.item": "3"}},
	})
}

func TestKnownPenalties(t *testing.T) {
	rig := reference(t)
	for _, c := range []struct{ law, article, want string }{
		{"廃棄物処理法", "16", "第25条第1項第14号 五年以下の拘禁刑若しくは千万円以下の罰金に処し、又はこれを併科する 第32条第1項第1号 三億円以下の罰金刑"},
		{"個人情報保護法", "27条1項", "第178条 一年以下の拘禁刑又は百万円以下の罰金 via 第148条第2項 via 第148条第3項 第184条第1項第1号 一億円以下の罰金刑"},
		{"労働基準法", "39条1項", "第119条第1号 六月以下の拘禁刑又は三十万円以下の罰金 第121条第1項 各本条の罰金刑（三十万円以下の罰金）"},
		{"労働基準法", "39条7項", "第120条第1号 三十万円以下の罰金 第121条第1項 各本条の罰金刑（三十万円以下の罰金）"},
		{"会社法", "440", "第976条第2号 百万円以下の過料 general"},
		{"労働基準法施行規則", "5条1項", "第120条第1号 三十万円以下の罰金 第121条第1項 各本条の罰金刑（三十万円以下の罰金）"},
	} {
		t.Run(c.law+c.article, func(t *testing.T) {
			session, text, found := openProvision(t, rig, c.law, c.article)
			e, err := penalties.For(t.Context(), session, text, found)
			if err != nil || len(e.Penalties) == 0 {
				t.Fatalf("%+v, error %v", e, err)
			}
			var got []string
			for _, p := range e.Penalties {
				if p.Builds != nil {
					continue
				}
				got = append(got, p.Label(), p.Sentence)
				for _, order := range p.Via {
					got = append(got, "via", order.Label())
				}
				if p.General {
					got = append(got, "general")
				}
				for i := range p.Corporate {
					got = append(got, p.Corporate[i].Label(), wording.CorporateSentence(&p.Corporate[i]))
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got  %s\nwant %s", strings.Join(got, " "), c.want)
			}
		})
	}
}
