package acceptance

import (
	"archive/zip"
	"cmp"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type change struct {
	Kind       string
	Article    string
	OldArticle string `json:"old_article"`
	SupplIndex int    `json:"suppl_index"`
}

// allChanges follows a comparison through its pages, and returns the characters of the largest.
func allChanges(tb testing.TB, rig *mcptest.Rig, call args) (changes []change, largest int) {
	tb.Helper()
	for {
		var page struct {
			Summary    struct{ Total int }
			Changes    []change
			NextCursor string `json:"next_cursor"`
		}
		answer := rig.Call(tb, "compare_revisions", call).Check(nil)
		answer.Decode(&page)
		changes, largest = append(changes, page.Changes...), max(largest, utf8.RuneCountInString(answer.JSON))
		if call["cursor"] = page.NextCursor; page.NextCursor == "" {
			if len(changes) != page.Summary.Total {
				tb.Fatalf("%v: %d changes, and the summary says %d", call, len(changes), page.Summary.Total)
			}
			return changes, largest
		}
	}
}

func TestTheCivilCodeOnTheFirstOfApril(t *testing.T) {
	rig := reference(t)
	for _, call := range []args{{"law_name": "民法", "from": "2026-03-31", "to": "2026-04-01"}, {"law_name": "民法"}} {
		changes, _ := allChanges(t, rig, call)
		got := map[string]string{}
		for _, c := range changes {
			if c.SupplIndex == 0 {
				got[c.Kind] += " " + c.Article
			}
		}
		if expected := map[string]string{
			"added":    " 308の2 766の2 766の3 817の12 817の13 824の2 824の3",
			"deleted":  " 754",
			"modified": " 306 749 765 766 768 770 788 797 811 818 819 833",
		}; !maps.Equal(got, expected) {
			t.Errorf("%v: got %v", call, got)
		}
	}
	rig.Run(t, "get_law", []mcptest.Case{
		{Name: "819 changes", Args: args{"law_name": "民法", "article": "819"}, Want: want{
			"markdown": "~その一方を親権者", "notices.*.kind": "pending_amendment,transitional",
			"notices.0.message": "~2026-04-01", "notices.1.message": "~附則第18条",
		}},
		{Name: "709 does not", Args: args{"law_name": "民法", "article": "709"}, Want: want{"notices": mcptest.Absent}},
		{Name: "753 read 削除 already", Args: args{"law_name": "民法", "article": "753"}, Want: want{"notices.*.kind": "deleted"}},
		{Name: "nor does 768(1)", Args: args{"law_name": "民法", "article": "768", "paragraph": 1}, Want: want{"notices": mcptest.Absent}},
		{Name: "an item moves up", Args: args{"law_name": "民法", "article": "770", "paragraph": 1, "item": 5}, Want: want{"notices.0.message": "~第770条第1項第4号に移動"}},
		{Name: "766の2 is to come", Args: args{"law_name": "民法", "article": "766の2"}, Want: want{
			"code": "ARTICLE_NOT_FOUND", "hint": "~2026-04-01 施行の改正で、新設", "next_actions.0.action": "get_toc",
		}},
	})
}

// plainLaw is a revision as a plain reading of its XML gives it, with none of the product's code.
type plainLaw struct {
	articles map[string]string // the words of each that does not read 削除, by 附則 and number
	suppls   []string          // each one's amending law; the first is the 本則
}

var (
	plainAttr    = regexp.MustCompile(` (?:Num|AmendLawNum)="([^"]*)"`)
	plainDeleted = regexp.MustCompile(`^（?削除）?。?$`)
)

func readPlainly(xml string) plainLaw {
	l := plainLaw{articles: map[string]string{}, suppls: []string{"本則"}}
	attr := func(tag string) string {
		if m := plainAttr.FindStringSubmatch(tag); m != nil {
			return m[1]
		}
		return ""
	}
	var open []string
	var words, sentences strings.Builder
	key, depth := "", 0
	for piece := range strings.SplitSeq(xml[strings.Index(xml, "<Law ")+1:], "<") {
		tag, text, _ := strings.Cut(piece, ">")
		name, _, _ := strings.Cut(tag, " ")
		switch {
		case strings.HasSuffix(tag, "/"):
		case tag[0] == '/':
			if open = open[:len(open)-1]; len(open) == depth && key != "" {
				if !plainDeleted.MatchString(sentences.String()) {
					l.articles[key] += html.UnescapeString(words.String())
				}
				key = ""
			}
		case name == "SupplProvision" && len(open) == 2:
			l.suppls = append(l.suppls, "附則"+attr(tag))
			fallthrough
		default:
			if name == "Article" && key == "" && (open[2] == "MainProvision" || open[2] == "SupplProvision") && !slices.Contains(open, "Paragraph") &&
				!slices.Contains(open, "SupplProvisionAppdxTable") {
				key, depth = l.suppls[len(l.suppls)-1]+" "+strings.ReplaceAll(attr(tag), "_", "の"), len(open)
				words.Reset()
				sentences.Reset()
			}
			open = append(open, name)
		}
		if key != "" && open[len(open)-1] != "Rt" {
			for word := range strings.FieldsSeq(text) {
				if words.WriteString(word); sentences.Len() < 30 && slices.Contains(open, "Sentence") {
					sentences.WriteString(word)
				}
			}
		}
	}
	return l
}

func TestEveryComparisonEqualsAPlainOne(t *testing.T) {
	rig := anyLaws(t)
	archive, err := zip.OpenReader(corpus.Any(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	files := map[string]string{}
	counts := map[string]int{}
	for _, f := range archive.File {
		if id, ok := strings.CutSuffix(path.Base(f.Name), ".xml"); ok {
			files[id] = f.Name
			counts[id[:15]]++
		}
	}
	read := func(id string) plainLaw {
		xml, err := fs.ReadFile(archive, files[id])
		if err != nil {
			t.Fatal(err)
		}
		return readPlainly(string(xml))
	}
	pairs, articles, renumbered, largest := 0, 0, 0, 0
	for _, lawID := range slices.Sorted(maps.Keys(counts)) {
		if counts[lawID] < 2 {
			continue
		}
		ids := rig.Call(t, "get_law_revisions", args{"law_name": lawID}).List("revisions.*.law_revision_id")
		if slices.Reverse(ids); len(ids) != counts[lawID] {
			t.Fatalf("%s: %d revisions of %d", lawID, len(ids), counts[lawID])
		}
		after := read(ids[0])
		for i, id := range ids[1:] {
			before := after
			after = read(id)
			differ := map[string]bool{}
			for _, side := range []plainLaw{before, after} {
				for key := range side.articles {
					if before.articles[key] != after.articles[key] {
						differ[key] = true
					}
				}
			}
			// A plain reading knows nothing of revisions that are behind.
			changes, size := allChanges(t, rig, args{"law_name": lawID, "from": ids[i] + ":published", "to": id + ":published"})
			reported := map[string]bool{}
			for _, c := range changes {
				if c.Article[0] > '9' { // an appendix, or paragraphs outside any article
					continue
				}
				side := after
				if c.Kind == "deleted" {
					side = before
				}
				key := side.suppls[c.SupplIndex] + " " + c.Article
				if reported[key] = true; c.Kind == "renumbered" {
					reported[side.suppls[c.SupplIndex]+" "+c.OldArticle] = true
					renumbered++
				}
			}
			if !maps.Equal(reported, differ) {
				t.Errorf("%s to %s: missed %v, invented %v", ids[i], id, lacking(differ, reported), lacking(reported, differ))
			}
			pairs, articles, largest = pairs+1, articles+len(differ), max(largest, size)
		}
	}
	t.Logf("%d pairs, %d articles that differ, %d renumberings; the largest response has %d characters", pairs, articles, renumbered, largest)
	if pairs == 0 || largest > mcp.MaxAnswerChars {
		t.Errorf("%d pairs; the largest response has %d characters", pairs, largest)
	}
}

// The notice takes short cuts that a comparison does not, and must come to the same answer.
func TestPendingNoticesAgreeWithComparisons(t *testing.T) {
	rig := reference(t)
	for _, name := range []string{"民法", "法人税法", "健康保険法", "刑事訴訟法", "社会保険診療報酬支払基金法"} {
		ids := rig.Call(t, "get_law_revisions", args{"law_name": name}).List("revisions.*.law_revision_id")
		current := rig.Call(t, "get_law", args{"law_name": name, "article": "1"}).Get("meta.law_revision_id")
		next := ids[slices.Index(ids, current)-1]
		changes, _ := allChanges(t, rig, args{"law_name": name, "from": current, "to": next})
		changed := map[string]bool{}
		for _, c := range changes {
			if c.SupplIndex == 0 && c.Kind != "added" {
				changed[cmp.Or(c.OldArticle, c.Article)] = true
			}
		}
		session := rig.Source.Begin()
		text, err := session.Open(t.Context(), name, "")
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range text.Provisions {
			if p.Suppl != 0 || p.Kind != law.Article {
				continue
			}
			answer := rig.Call(t, "get_law", args{"law_name": name, "article": p.String()}).Check(nil)
			noticed := slices.Contains(answer.List("notices.*.next_action.example.to"), next)
			if noticed != changed[p.String()] && !strings.Contains(answer.JSON, "この番号に新しい規定") {
				t.Errorf("%s %s: noticed %v in %s", name, p, noticed, next)
			}
		}
		session.End()
	}
}

func TestTheWholeCalendarComesInPagesThatFit(t *testing.T) {
	rig := reference(t)
	call := args{"from": "2026-04-01", "to": "2200-01-01"}
	seen, pages := map[string]bool{}, 0
	for ; call["cursor"] != mcptest.Absent; pages++ {
		answer := rig.Call(t, "list_changes", call).Check(want{"total": "972"})
		if chars := utf8.RuneCountInString(answer.JSON); chars > mcp.MaxAnswerChars {
			t.Errorf("page %d has %d characters", pages, chars)
		}
		continued := answer.List("changes.*.continued")
		for i, id := range answer.List("changes.*.law_revision_id") {
			if seen[id] != (continued[i] == "true") {
				t.Errorf("%s is repeated, or goes on without having begun", id)
			}
			seen[id] = true
		}
		call["cursor"] = answer.Get("next_cursor")
	}
	t.Logf("%d pages", pages)
	if len(seen) != 972 {
		t.Errorf("%d revisions", len(seen))
	}
}

func lacking(all, some map[string]bool) string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return some[key] })
	return fmt.Sprint(len(keys), keys[:min(len(keys), 8)])
}

func BenchmarkChanges(b *testing.B) {
	rig := reference(b)
	for _, c := range []struct {
		name, tool string
		call       args
	}{
		{"get_law/unchanged", "get_law", args{"law_name": "民法", "article": "709"}},
		{"get_law/pending", "get_law", args{"law_name": "民法", "article": "819"}},
		{"get_law/tax", "get_law", args{"law_name": "法人税法", "article": "2", "item": 1}},
		{"compare/civil", "compare_revisions", args{"law_name": "民法"}},
		{"compare/corporation_tax", "compare_revisions", args{"law_name": "法人税法"}},
		{"list/april", "list_changes", args{"from": "2026-04-01", "to": "2026-04-01"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			raw, _ := mcp.Marshal(c.call)
			for b.Loop() {
				if result := rig.Server.Call(b.Context(), c.tool, raw); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
	}
}
