package acceptance

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

func TestReferencesAndCitations(t *testing.T) {
	rig := reference(t)
	rig.Run(t, "get_citing_articles", []mcptest.Case{
		{Name: "労働基準法 15", Args: args{"law_name": "労働基準法", "article": "15"}, Want: want{
			"citing.0.law_title": "労働基準法施行規則", "citing.0.article_num": "5", "citing.0.relation": "implements", "citing.*.relation": "~penalty",
		}},
		{Name: "民法 709 from a katakana statute", Args: args{"law_name": "民法", "article": "709"}, Want: want{"citing.*.law_id": "~132AC1000000040"}},
	})
	rig.Run(t, "get_related_laws", []mcptest.Case{
		{Name: "会社法", Args: args{"law_name": "会社法"}, Want: want{"related.*.title": "~会社計算規則"}},
		{Name: "労働安全衛生法", Args: args{"law_name": "労働安全衛生法"}, Want: want{"related.*.title": "~,労働安全衛生規則,"}},
		{Name: "and back", Args: args{"law_name": "労働安全衛生規則"}, Want: want{"related.0.title": "労働安全衛生法", "related.0.relation": "parent_act"}},
		{Name: "GET-RELATED-LAWS-003,009 an abbreviation", Args: args{"law_name": "消令"}, Want: want{"law.title": "消費税法施行令", "related.0.abbr": "消法"}},
		{Name: "GET-RELATED-LAWS-018 in full width", Args: args{"law_name": "ＰＬ法"}, Want: want{"law.title": "製造物責任法"}},
	})
	rig.Run(t, "get_article_references", []mcptest.Case{
		{Name: "a delegation leads to its article", Args: args{"law_name": "労基法", "article": "15"}, Want: want{
			"delegations.0.target_law.law_id": "322M40000100023", "delegations.0.articles.0.article_num": "5",
		}},
		{Name: "and to an ordinance of another title", Args: args{"law_name": "労働安全衛生法", "article": "59"}, Want: want{"delegations.0.target_law.title": "労働安全衛生規則"}},
		{Name: "a joint ordinance is not the 施行規則", Args: args{"law_name": "道路交通法", "article": "2"}, Want: want{
			"delegations.1.count": "9", "delegations.1.target_law.law_id": "335M50000002060", "delegations.2.articles.*.law_id": "346M50000102001",
		}},
	})
	rig.Call(t, "get_law", args{"law_name": "労働基準法", "article": "115"}).Check(want{
		"markdown": "~五年間", "notices.*.kind": "transitional", "notices.0.message": "~三年間", "notices.0.next_action.example.article": "附則(1) 143",
	})
}

// TestWordingAgainstTheRealTitles reads each wording as if it stood in 労働基準法.
func TestWordingAgainstTheRealTitles(t *testing.T) {
	session := reference(t).Source.Begin()
	defer session.End()
	catalog, err := session.Mirror.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	for words, wanted := range map[string]string{
		"民法第七百九条及び第七百十条":           "民法709 民法710",
		"第二条第二項第二号及び第六項第五号":        "労働基準法2/2/2 労働基準法2/6/5",
		"民法第五条中「第六条」とあるのは「第七条」と":   "民法5 民法6 ?",
		"旧法第五条、改正前の民法第六条及び第七条":     "? ? ?",
		"保険法第二条の共同法人は、失業保険法第三条による": "保険法2 ?",
	} {
		file, err := law.Split(`<Law><LawNum>x</LawNum><LawBody><MainProvision><Article Num="1"><Paragraph Num="1"><Sentence>` + words + "</Sentence></Paragraph></Article></MainProvision></LawBody></Law>")
		if err != nil {
			t.Fatal(err)
		}
		analysis, err := ref.NewResolver(file.Document, ref.Named(catalog, "労働基準法"), catalog).Provision(0)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range analysis.References {
			target := "?"
			if r.Certain() {
				target = strings.TrimRight(r.Law.Title+r.Num.String()+"/"+law.WholeNum(r.Paragraph).String()+"/"+r.Item.String(), "/")
			}
			got = append(got, target)
		}
		if strings.Join(got, " ") != wanted {
			t.Errorf("%s: got %v, want %s", words, got, wanted)
		}
	}
}

func BenchmarkCitations(b *testing.B) {
	rig := reference(b)
	for _, c := range []struct{ name, tool, args string }{
		{"references", "get_article_references", `{"law_name":"労働基準法","article":"36"}`},
		{"references of 会社法976", "get_article_references", `{"law_name":"会社法","article":"976"}`},
		{"citing", "get_citing_articles", `{"law_name":"労働基準法","article":"15"}`},
		{"citing of 会社法2", "get_citing_articles", `{"law_name":"会社法","article":"2"}`},
		{"related", "get_related_laws", `{"law_name":"労働安全衛生法"}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			rig.Call(b, c.tool, c.args).Check(nil)
			for b.Loop() {
				rig.Server.Call(b.Context(), c.tool, []byte(c.args))
			}
		})
	}
	b.Run("transitional rules", func(b *testing.B) {
		session := rig.Source.Begin()
		defer session.End()
		text, err := session.Open(b.Context(), "消費税法", "")
		for err == nil && b.Loop() {
			_, err = session.TransitionalRules(text)
		}
		if err != nil {
			b.Fatal(err)
		}
	})
}
