package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestRangesOfRealLaws(t *testing.T) {
	r := reference(t)
	r.Run(t, "get_law_range", []mcptest.Case{
		{Name: "several 編 have a chapter 2", Args: args{"law_name": "民法", "chapter": 2}, Want: want{
			"code": "INVALID_ARGUMENT", "next_actions.*.example.path": "Part1/Chapter2,Part2/Chapter2,Part3/Chapter2,Part4/Chapter2,Part5/Chapter2",
		}},
		{Name: "a long chapter", Args: args{"law_name": "民法", "part": 3, "chapter": 2}, Want: want{
			"range.article_count": "198", "range.returned_count": "186", "range.next_from_article": "685", "range.body_chars": "29919",
			"markdown": "~# 民法 第三編　債権 第二章　契約\n\n## 第521条\n（契約の締結及び内容の自由）\n\n何人も、",
		}},
		{Name: "a short page", Args: args{"law_name": "民法", "path": "Part3/Chapter2", "max_chars": 2000}, Want: want{"range.returned_count": "13", "range.next_from_article": "532"}},
		{Name: "a whole chapter", Args: args{"law_name": "民法", "path": "Part5/Chapter9"}, Want: want{"range.body_chars": "2284", "articles.2.caption": mcptest.Absent}},
		{Name: "a cursor on a deleted range", Args: args{"law_name": "民法", "part": 3, "from_article": "534:535"}, Want: want{"range.first_article": "第534条及び第535条"}},
		{Name: "a 附則 of one paragraph", Args: args{"law_name": "消費税法", "suppl_index": 7}, Want: want{"markdown": "~（抄）\n\n（施行期日等）\nこの法律は、平成二年十月一日から施行する。\n\n---"}},
	})
	r.Run(t, "list_attachments", []mcptest.Case{
		{Name: "the flag and the anthem", Args: args{"law_name": "国旗及び国歌に関する法律"}, Want: want{"count": "2", "attachments.*.location.title": "別記第一,別記第二"}},
		{Name: "no figures", Args: args{"law_name": "民法"}, Want: want{"count": "0"}},
	})
}

// pages reads a range to its end, and returns each page.
func pages(t *testing.T, r *mcptest.Rig, first args) []mcptest.Answer {
	t.Helper()
	var all []mcptest.Answer
	for next := any(first); next != mcptest.Absent; next = all[len(all)-1].Get("range.next_actions.0.example") {
		all = append(all, r.Call(t, "get_law_range", next).Check(want{}))
	}
	return all
}

func TestPagingThroughTheCivilCode(t *testing.T) {
	r := reference(t)
	session := r.Source.Begin()
	defer session.End()
	text, err := session.Open(t.Context(), "民法", "")
	if err != nil {
		t.Fatal(err)
	}
	var articles []string
	for _, p := range text.Provisions {
		if p.Kind == law.Article && p.Suppl == 0 {
			articles = append(articles, string(p.Num))
		}
	}
	for _, paths := range [][]string{{"MainProvision"}, {"Part1", "Part2", "Part3", "Part4", "Part5"}} {
		var read, cursors []string
		for _, path := range paths {
			for _, page := range pages(t, r, args{"law_name": "民法", "path": path, "max_chars": 2000}) {
				read, cursors = append(read, page.List("articles.*.num")...), append(cursors, page.Get("range.next_from_article"))
			}
		}
		if !slices.Equal(read, articles) || len(read) < 1100 {
			t.Errorf("%v: read %d of %d articles, by way of %s", paths, len(read), len(articles), strings.Join(cursors, " "))
		}
	}
}
