package acceptance

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// largeLaw is a law of the reference archive, with its longest provision.
type largeLaw struct {
	id             string
	doc            *law.Document
	bytes          int
	longest        int
	longestArticle int // of the 本則, or -1
}

// largestLaws returns that many of the laws with the most XML, and as many with the longest provisions.
func largestLaws(t *testing.T, r *mcptest.Rig, count int) (laws, tables []largeLaw) {
	t.Helper()
	session := r.Source.Begin()
	t.Cleanup(session.End)
	store, _ := openStore(t, referenceMirror(t))
	all, err := store.Laws()
	noError(t, err)
	longestBytes := map[string]int{}
	for _, l := range all {
		text, err := session.Open(t.Context(), l.ID, "")
		noError(t, err)
		large, articleBytes := largeLaw{id: l.ID, doc: text.Document, longestArticle: -1}, 0
		for i, p := range text.Provisions {
			xml, err := text.XML(i)
			noError(t, err)
			large.bytes += len(xml)
			if len(xml) > longestBytes[l.ID] {
				large.longest, longestBytes[l.ID] = i, len(xml)
			}
			if p.IsMainArticle() && len(xml) > articleBytes {
				large.longestArticle, articleBytes = i, len(xml)
			}
		}
		if large.bytes > 200_000 {
			laws = append(laws, large)
		}
	}
	tables = slices.SortedFunc(slices.Values(laws), func(a, b largeLaw) int { return cmp.Compare(longestBytes[b.id], longestBytes[a.id]) })
	slices.SortFunc(laws, func(a, b largeLaw) int { return cmp.Compare(b.bytes, a.bytes) })
	return laws[:count], tables[:count/10]
}

func noError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// fitting fails the test for an answer that is over the limit.
func fitting(t *testing.T, tool string, called any, answer mcptest.Answer) mcptest.Answer {
	t.Helper()
	if chars := utf8.RuneCountInString(answer.JSON); chars > mcp.MaxAnswerChars {
		t.Errorf("%s %.200v: %d characters", tool, called, chars)
	}
	return answer
}

// everyPage follows next_cursor for up to that many pages, each of which must fit.
func everyPage(t *testing.T, r *mcptest.Rig, tool string, first args, most int) []mcptest.Answer {
	t.Helper()
	var all []mcptest.Answer
	for next := maps.Clone(first); len(all) < most; {
		page := fitting(t, tool, next, r.Call(t, tool, next))
		all = append(all, page)
		if next["cursor"] = page.Get("next_cursor"); next["cursor"] == mcptest.Absent {
			break
		}
	}
	return all
}

const allPages = 1 << 20

func TestNoDefaultAnswerPassesTheLimit(t *testing.T) {
	r := reference(t)
	laws, tables := largestLaws(t, r, 100)
	for _, l := range laws {
		checkContents(t, r, l)
		checkProvision(t, r, l, l.longest)
		whole := args{"law_name": l.id, "path": "MainProvision"}
		fitting(t, "get_law_range", whole, r.Call(t, "get_law_range", whole).Check(want{}))
		for _, tool := range []string{"get_law", "get_law_revisions", "get_related_laws", "list_attachments", "compare_revisions"} {
			everyPage(t, r, tool, args{"law_name": l.id}, 2)
		}
		if l.longestArticle < 0 {
			continue
		}
		article := args{"law_name": l.id, "article": l.doc.Provisions[l.longestArticle].String()}
		for _, tool := range []string{"get_article_references", "get_citing_articles", "get_law_revisions", "explain_article", "read_as_applied"} {
			everyPage(t, r, tool, article, 2)
		}
	}
	for _, l := range tables {
		checkProvision(t, r, l, l.longest)
	}
}

// checkContents requires the pages of a law's whole contents to name every article and 附則 once.
func checkContents(t *testing.T, r *mcptest.Rig, l largeLaw) {
	t.Helper()
	var suppls []string
	for _, page := range everyPage(t, r, "get_toc", args{"law_name": l.id}, allPages) {
		suppls = append(suppls, page.Check(want{}).List("suppl_provisions.*.index")...)
	}
	articles, listed := 0, 0
	for _, p := range l.doc.Provisions {
		if p.IsMainArticle() {
			articles++
		}
	}
	for _, page := range everyPage(t, r, "get_toc", args{"law_name": l.id, "depth": 9, "suppl": "none"}, allPages) {
		listed += strings.Count(page.JSON, `"tag":"Article"`)
	}
	if len(suppls) != len(l.doc.Suppls) || listed != articles {
		t.Errorf("%s: the contents have %d of %d 附則 and %d of %d articles", l.id, len(suppls), len(l.doc.Suppls), listed, articles)
	}
}

// checkProvision requires the pages of a provision to hold its Markdown, in order, with only table heads added.
func checkProvision(t *testing.T, r *mcptest.Rig, l largeLaw, i int) {
	t.Helper()
	node, err := l.doc.Node(i)
	noError(t, err)
	called := args{"law_name": l.id, "article": l.doc.Provisions[i].String()}
	rest := law.Markdown(node)
	for n, page := range everyPage(t, r, "get_law", called, allPages) {
		_, body, _ := strings.Cut(page.Check(want{}).Get("markdown"), "\n\n")
		body, _, _ = strings.Cut(body, "\n\n> **注意**")
		body, _, _ = strings.Cut(body, "\n\n---\n")
		for head := 0; n > 0 && head < 5 && !strings.HasPrefix(rest, body); head++ {
			_, body, _ = strings.Cut(body, "\n")
		}
		if !strings.HasPrefix(rest, body) && !strings.HasPrefix(body, rest) { // or others of its number follow
			t.Fatalf("%v: page %d does not go on from the one before: %.200s", called, n+1, body)
		}
		if rest = strings.TrimLeft(rest[min(len(body), len(rest)):], "\n"); rest == "" {
			break
		}
	}
	if rest != "" {
		t.Errorf("%v: the pages lack %.200s", called, rest)
	}
	called["format"] = "json"
	everyPage(t, r, "get_law", called, 2)[0].Check(want{})
}

func TestRowsOfARateTable(t *testing.T) {
	r := reference(t)
	for _, rows := range []any{24, "24", "二十四", "株式会社の設立の登記"} {
		called := args{"law_name": "登録免許税法", "article": "別表第一", "rows": rows}
		page := fitting(t, "get_law", called, r.Call(t, "get_law", called)).Check(want{"markdown": "~| 二十四　会社又は外国会社の商業登記", "next_cursor": mcptest.Absent})
		markdown := page.Get("markdown")
		_, row, _ := strings.Cut(markdown, "株式会社の設立の登記")
		if row, _, _ = strings.Cut(row, "\n"); !strings.Contains(row, "千分の七") || !strings.Contains(markdown, "| 課税標準 | 税率 |") {
			t.Errorf("rows %v: the row reads %s", rows, row)
		}
		if strings.Contains(markdown, "| 百二十四　") || strings.Contains(markdown, "| 二十五　") {
			t.Errorf("rows %v has another row", rows)
		}
	}
}
