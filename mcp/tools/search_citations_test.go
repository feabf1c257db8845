package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func ferryWorld() *egovtest.World {
	return egovtest.New("2026-03-10",
		egovtest.Revision{LawID: "430AC0000000971", Title: "渡し舟法", Enforced: "2018-04-01", Text: `第一条 船頭は、櫂を備える。
２ 船頭は、浮き輪を備える。
第二条 第一条第二項の浮き輪は、赤色とする。
第三条 削除
附則
第四条 当分の間、竿を櫂とみなす。
附則 令和元年六月一日法律第九百号
第一条 この法律は、公布の日から施行する。
別表第一
|大人|百円|
別表第一の二
|削除|`},
		egovtest.Revision{LawID: "430AC0000000972", Title: "筏法", Enforced: "2018-04-01", Text: `第一条 渡し舟法第二条の規定は、筏に準用する。
附則 令和元年六月一日法律第九百号
第一条 この法律は、公布の日から施行する。`},
	)
}

func TestBothSearchesReadACitationAsGetLawDoes(t *testing.T) {
	r := mcptest.Mirrored(t, ferryWorld(), mcptest.Offline)
	const first, kinds = "hits.0.article_num", "notices.*.kind"
	for typed, want := range map[string]mcptest.Want{
		"渡し舟法2条":     {first: "2", "notices": mcptest.Absent},
		"渡し舟法第二条":    {first: "2", "hits.0.law_title": "渡し舟法"},
		"渡し舟法１条２項":   {first: "1", "hits.0.snippet": "~浮き輪"},
		"渡し舟法1条9項":   {first: "1", kinds: "incomplete"},
		"渡し舟法3条":     {first: "3", "hits.0.status": "deleted", kinds: "deleted"},
		"渡し舟法4条":     {first: "附則(1) 4", kinds: "in_suppl", "notices.0.next_action.example.article": "附則(1) 4"},
		"渡し舟法附則第4条":  {first: "附則(1) 4", "notices": mcptest.Absent},
		"渡し舟法5条":     {"count": "0", kinds: "incomplete"},
		"筏法附則第1条":    {"count": "0", kinds: "incomplete"},
		"渡し舟法別表第一":   {first: "別表(1)", "hits.0.status": mcptest.Absent},
		"渡し舟法別表第一の二": {first: "別表(2)", "hits.0.status": "deleted", kinds: "deleted"},
	} {
		t.Run(typed, func(t *testing.T) {
			r.Call(t, "search_fulltext", mcptest.Args{"keyword": typed}).Check(want)
			r.Call(t, "find_articles", mcptest.Args{"question": typed}).Check(want)
		})
	}
}

func TestSearchFulltextReadsAKeyword(t *testing.T) {
	r := mcptest.Mirrored(t, ferryWorld(), mcptest.Offline)
	const articles = "hits.*.article_num"
	for keyword, want := range map[string]mcptest.Want{
		"渡し舟法 1条 2項":              {articles: "1", "hits.0.snippet": "!~櫂"},
		"渡し舟法1②":                  {articles: "1", "hits.0.snippet": "!~櫂"},
		"渡し舟法 附則 第4条":             {articles: "附則(1) 4"},
		"渡し舟法 2条 筏法 1条":           {"total": "2", "notices": mcptest.Absent},
		"渡し舟法 第一条第二項":             {articles: "1,2"},
		"第一条第二項":                  {articles: "2"},
		"渡し舟法第二条の規定":              {"hits.*.law_title": "筏法"},
		"渡し舟法 浮き輪 2条":             {articles: "2,1"},
		"櫂 OR 筏":                  {"count": "0", "hint": "~「OR」は演算子ではなく"},
		"浮き輪 -赤色":                 {"count": "0", "hint": "~「-赤色」"},
		"浮き輪":                     {"hint": mcptest.Absent},
		strings.Repeat("櫂 ", 499): {"total": "2"},
	} {
		t.Run(law.Clip(keyword, 20), func(t *testing.T) { r.Call(t, "search_fulltext", mcptest.Args{"keyword": keyword}).Check(want) })
	}
}

func TestASearchNamesALawThatItCouldNotRead(t *testing.T) {
	world := ferryWorld()
	world.Add(egovtest.Revision{LawID: "430AC0000000973", Title: "丸木舟法", Enforced: "2018-04-01", XML: []byte("<Law><broken")})
	r := mcptest.Mirrored(t, world, mcptest.Offline)
	named := mcptest.Want{"notices.*.kind": "incomplete", "notices.0.message": "~丸木舟法"}
	r.Call(t, "search_fulltext", mcptest.Args{"keyword": "丸太"}).Check(named)
	r.Call(t, "find_articles", mcptest.Args{"question": "浮き輪の色は"}).Check(named)
	r.Call(t, "search_fulltext", mcptest.Args{"keyword": "筏法 丸太"}).Check(mcptest.Want{"notices": mcptest.Absent})
	r.Call(t, "search_fulltext", mcptest.Args{"keyword": "丸太", "law_type": "Rule"}).Check(mcptest.Want{"notices": mcptest.Absent})
}

func TestSearchPagesFitAndLoseNothing(t *testing.T) {
	var text strings.Builder
	for n := 1; n <= 40; n++ {
		fmt.Fprintf(&text, "（%s）\n第%s条 %s。\n", strings.Repeat("長", 500), law.Kanji(n), strings.Repeat("舟と", 100))
	}
	r := mcptest.Mirrored(t, egovtest.New("2026-03-10", egovtest.Revision{LawID: "430AC0000000974", Title: "長文法", Enforced: "2018-04-01", Text: text.String()}), mcptest.Offline)
	seen := map[string]bool{}
	for len(seen) < 40 {
		answer := r.Call(t, "search_fulltext", mcptest.Args{"keyword": "舟", "limit": 30, "offset": len(seen)})
		page, before := answer.List("hits.*.article_num"), len(seen)
		for _, article := range page {
			seen[article] = true
		}
		if chars := utf8.RuneCountInString(answer.JSON); chars > mcp.MaxAnswerChars || len(page) == 0 || len(seen) != before+len(page) {
			t.Fatalf("from %d: %d characters, and the hits %v", before, chars, page)
		}
		if len(seen) < 40 {
			answer.Check(mcptest.Want{"next_actions.0.example.offset": fmt.Sprint(len(seen))})
		}
	}
}
