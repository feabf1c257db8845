package acceptance

import (
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

func TestTheRightLawAndProvision(t *testing.T) {
	reference(t).Run(t, "get_law", []mcptest.Case{
		{Name: "保険法 is not 健康保険法", Args: args{"law_name": "保険法"}, Want: want{"meta.law_id": "420AC0000000056"}},
		{Name: "a partial title", Args: args{"law_name": "所得税法施行", "article": "1"}, Want: want{
			"code": "LAW_NOT_FOUND", "next_actions.0.example.law_name": "所得税法施行令", "next_actions.1.example.law_name": "所得税法施行規則",
		}},
		{Name: "a shared title", Args: args{"law_name": "日本学術会議法"}, Want: want{"meta.law_id": "323AC0000000121"}},
		{Name: "a law that is not yet in force", Args: args{"law_name": "507AC0000000070", "article": "1"}, Want: want{
			"code": "ARTICLE_NOT_FOUND", "error": "~2026-10-01", "next_actions.0.example.law_name": "507AC0000000070_20261001_000000000000000",
		}},
		{Name: "an old abbreviation", Args: args{"law_name": "下請法", "article": "1"}, Want: want{
			"meta.law_id": "331AC0000000120", "meta.title": "~中小受託事業者", "notices.*.kind": "~renamed",
		}},
		{Name: "a former title", Args: args{"law_name": "下請代金支払遅延等防止法", "article": "1"}, Want: want{"meta.law_id": "331AC0000000120", "notices.*.kind": "~renamed"}},
		{Name: "the new abbreviation", Args: args{"law_name": "取適法", "article": "1"}, Want: want{"meta.law_id": "331AC0000000120", "notices.*.kind": "!~renamed"}},
		{Name: "失火責任法", Args: args{"law_name": "失火責任法"}, Want: want{"meta.law_id": "132AC1000000040"}},
		{Name: "a bracketed title in hiragana", Args: args{"law_name": "失火の責任に関する法律"}, Want: want{"meta.law_id": "132AC1000000040"}},
		{Name: "old kanji", Args: args{"law_name": "鐵道營業法"}, Want: want{"meta.law_id": "133AC0000000065"}},
		{Name: "a law number", Args: args{"law_name": "平成17年法律第86号"}, Want: want{"meta.title": "会社法"}},
		{Name: "an article only in 附則", Args: args{"law_name": "消費税法", "article": "100"}, Want: want{
			"code": "ARTICLE_NOT_FOUND", "next_actions.0.example.suppl_index": "27",
		}},
		{Name: "民法 534", Args: args{"law_name": "民法", "article": "534"}, Want: want{"notices.*.kind": "deleted", "markdown": "~第534条及び第535条"}},
		{Name: "労働基準法 30", Args: args{"law_name": "労働基準法", "article": "30", "format": "json"}, Want: want{"notices.*.kind": "deleted", "data.article_num": "29:31"}},
		{Name: "325の3", Args: args{"law_name": "会社法", "article": "325の3"}, Want: want{"markdown": "~（電子提供措置）"}},
		{Name: "第三百二十五条の三", Args: args{"law_name": "会社法", "article": "第三百二十五条の三"}, Want: want{"markdown": "~（電子提供措置）"}},
		{Name: "第３２５条の３", Args: args{"law_name": "会社法", "article": "第３２５条の３"}, Want: want{"markdown": "~（電子提供措置）"}},
	})
}

func TestNothingIsLost(t *testing.T) {
	r := reference(t)
	r.Run(t, "get_law", []mcptest.Case{
		{Name: "ruby", Args: args{"law_name": "刑法", "article": "185"}, Want: want{"markdown": "~賭博をした者は"}},
		{Name: "no articles", Args: args{"law_name": "改暦ノ布告", "article": "本則"}, Want: want{"meta.law_id": "105DF0000000337", "markdown": "~今般改暦ノ儀"}},
		{Name: "a table", Args: args{"law_name": "相続税法", "article": "16"}, Want: want{"markdown": "~| 六億円を超える金額 | 百分の五十五 |"}},
		{Name: "an appendix", Args: args{"law_name": "印紙税法", "article": "別表第一"}, Want: want{"markdown": "~約束手形又は為替手形"}},
		{Name: "a list under a paragraph", Args: args{"law_name": "歯科技工士法施行規則", "article": "8"}, Want: want{"markdown": "~\n歯科理工学\n"}},
	})
	r.Run(t, "search_fulltext", []mcptest.Case{
		{Name: "ruby", Args: args{"keyword": "刑法 賭博をした者"}, Want: want{"hits.*.article_num": "~185"}},
		{Name: "no articles", Args: args{"keyword": "改暦ノ布告 今般改暦"}, Want: want{"hits.*.article_num": "~本則"}},
		{Name: "an appendix", Args: args{"keyword": "印紙税法 約束手形又は為替手形"}, Want: want{"hits.*.article_num": "~別表(1)"}},
	})
}

func TestSearchRanksTheGoverningArticle(t *testing.T) {
	r := reference(t)
	for _, c := range []struct {
		keyword, title, article string
		within                  int
	}{{"相殺", "民法", "505", 10}, {"民法 不法行為", "民法", "709", 3}, {"民法709条", "民法", "709", 1}, {"労働基準法 四十五時間", "労働基準法", "36", 1}, {"時効", "", "", 10}, {"解雇", "", "", 10}} {
		answer := r.Call(t, "search_fulltext", args{"keyword": c.keyword, "limit": c.within})
		answer.Check(want{"hits.*.match_type": "~article"})
		titles, found := answer.List("hits.*.law_title"), c.title == ""
		for i, article := range answer.List("hits.*.article_num") {
			found = found || article == c.article && titles[i] == c.title
		}
		if !found {
			t.Errorf("%s: %s %s is not in %v %v", c.keyword, c.title, c.article, titles, answer.List("hits.*.article_num"))
		}
	}
	all := r.Call(t, "search_fulltext", args{"keyword": "善意の第三者", "limit": 30}).List("hits.*.snippet")
	page := r.Call(t, "search_fulltext", args{"keyword": "善意の第三者", "limit": 5, "offset": 10}).List("hits.*.snippet")
	if !slices.Equal(page, all[10:15]) {
		t.Errorf("a page is not a slice of the whole order:\n%q\n%q", page, all[10:15])
	}
}
