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
		{Name: "a long chapter", Args: args{"law_name": "民法", "part": 3, "chapter": 2, "max_chars": 30000}, Want: want{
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

// irregular reports whether a law repeats a place, or has a number that people could not type.
func irregular(doc *law.Document) bool {
	seen := map[law.Place]bool{}
	for _, p := range doc.Provisions {
		if parsed, err := law.ParseAddress(p.String()); seen[p.Place] || err != nil || parsed.Place != p.Place {
			return true
		}
		seen[p.Place] = true
	}
	return slices.ContainsFunc(doc.Divisions, func(d law.Division) bool {
		_, err := law.ParseNum(string(d.Num), "")
		return err != nil || d.First == d.End
	})
}

// Every irregular law is read, and one in a hundred of the others.
func TestRangesReachEveryProvision(t *testing.T) {
	r := anyLaws(t)
	session := r.Source.Begin()
	defer session.End()
	laws, err := session.Mirror.Laws()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for n, l := range laws {
		id := l.Revisions[0].ID
		doc, err := session.Mirror.Document(id)
		if err != nil {
			t.Fatal(err)
		}
		if n%100 != 0 && !irregular(doc) {
			continue
		}
		checked++
		read := map[int]string{} // what is left of each 附則, and for 0 of the 本則
		for i, p := range doc.Provisions {
			if p.Suppl == 0 && p.Kind != law.Article && p.Kind != law.Paragraphs {
				continue
			}
			if _, ok := read[p.Suppl]; !ok {
				first := args{"law_name": id, "suppl_index": p.Suppl, "max_chars": 25000}
				if p.Suppl == 0 {
					first = args{"law_name": id, "path": "MainProvision", "max_chars": 25000}
				}
				var all strings.Builder
				for _, page := range pages(t, r, first) {
					all.WriteString(page.Get("markdown"))
				}
				read[p.Suppl] = all.String()
			}
			node, err := doc.Node(i)
			if err != nil {
				t.Fatal(err)
			}
			var found bool
			if _, read[p.Suppl], found = strings.Cut(read[p.Suppl], law.Markdown(node)); !found {
				t.Fatalf("%s %s is not read in its turn", id, p.Label())
			}
		}
		for i, d := range doc.Divisions {
			var path []string
			for _, ancestor := range doc.Ancestors(i) {
				path = append(path, ancestor.Tag+string(ancestor.Num))
			}
			if d.Suppl == 0 {
				r.Call(t, "get_law_range", args{"law_name": id, "path": strings.Join(path, "/"), "max_chars": 2000}).Check(want{"range.path": strings.Join(path, "/")})
			}
		}
	}
	t.Logf("read %d laws", checked)
}
