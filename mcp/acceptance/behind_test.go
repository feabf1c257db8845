package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

const oldDay law.Day = "2021-10-13"

// pendingOf2021 returns an offline server with the laws of the 2021 archive that have a pending revision.
func pendingOf2021(t *testing.T) *mcptest.Rig {
	t.Helper()
	rig := mcptest.Live(t, egovtest.New(oldDay), mcptest.Offline)
	_, err := mcptest.ImportFile(t.Context(), rig.Source.Dir, corpus.Archive(t, "full", string(oldDay)), func(a *sync.Archive) {
		count := map[string]int{}
		for _, row := range a.Rows {
			count[row.ID.LawID()]++
		}
		a.Rows = slices.DeleteFunc(a.Rows, func(row sync.Row) bool { return count[row.ID.LawID()] == 1 })
	})
	if err != nil {
		t.Fatal(err)
	}
	return rig
}

// wordsByName returns the words of each provision, by a name that is the same in every revision.
func wordsByName(t *testing.T, doc *law.Document, known map[uint64]string) map[string]string {
	t.Helper()
	origins := []string{""}
	for _, suppl := range doc.Suppls {
		origins = append(origins, "附則"+law.LawNumKey(suppl.AmendLawNum))
	}
	words := map[string]string{}
	for i, p := range doc.Provisions {
		if _, ok := known[p.Sum]; !ok {
			node, err := doc.Node(i)
			if err != nil {
				t.Fatal(err)
			}
			known[p.Sum] = diff.Words(node)
		}
		name := fmt.Sprint(origins[p.Suppl], p.Kind, ":", p.Num)
		if p.Kind == law.Appendix {
			head, _ := doc.Head(i)
			name = origins[p.Suppl] + law.AppendixName(head)
		}
		words[name] += known[p.Sum]
	}
	return words
}

// amendingLaws returns the laws whose 附則 a text has.
func amendingLaws(doc *law.Document) (nums []string) {
	for _, suppl := range doc.Suppls {
		if suppl.AmendLawNum != "" {
			nums = append(nums, suppl.AmendLawNum)
		}
	}
	return nums
}

type behindCounts struct{ pending, laws, revisions, settled, unsettled int }

func TestNoPendingRevisionReturnsToEarlierWording(t *testing.T) {
	for name, c := range map[string]struct {
		open func(*testing.T) *mcptest.Rig
		want behindCounts
	}{
		"reference": {func(t *testing.T) *mcptest.Rig { t.Helper(); return reference(t) }, behindCounts{972, 9, 27, 172, 172}},
		"2021":      {pendingOf2021, behindCounts{526, 27, 33, 375, 691}},
	} {
		t.Run(name, func(t *testing.T) {
			rig := c.open(t)
			state, err := rig.Source.Dir.ReadState()
			if err != nil {
				t.Fatal(err)
			}
			store, err := rig.Source.Dir.OpenStore(state.Generation)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			store.Settle(&state.Record)
			var got behindCounts
			for _, l := range must(t, store.Laws) {
				checkSuccession(t, rig, store, l, &got)
			}
			t.Logf("%+v", got)
			if got != c.want {
				t.Errorf("counts = %+v, want %+v", got, c.want)
			}
		})
	}
}

func must[T any](t *testing.T, get func() (T, error)) T {
	t.Helper()
	value, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// checkSuccession reads a law's served texts in order. None may lose a 附則, and none that is composed
// may give a provision words that an earlier one had and gave up.
func checkSuccession(t *testing.T, rig *mcptest.Rig, store *mirror.Store, l *mirror.Law, counts *behindCounts) {
	t.Helper()
	counts.pending += len(l.Revisions) - 1
	var docs []*law.Document
	var compositions []*mirror.Composition
	for i, r := range l.Revisions {
		docs = append(docs, must(t, func() (*law.Document, error) { return store.Document(r.ID) }))
		compositions = append(compositions, must(t, func() (*mirror.Composition, error) { return store.Composition(r.ID) }))
		for _, num := range amendingLaws(docs[max(i-1, 0)]) {
			has := amendingLaws(docs[i])
			if !slices.Contains(has, num) && !slices.ContainsFunc(has, func(other string) bool { return law.LawNumKey(other) == law.LawNumKey(num) }) {
				t.Errorf("%s has lost the 附則 of %s", r.ID, num)
			}
		}
	}
	if !slices.ContainsFunc(compositions, func(c *mirror.Composition) bool { return c != nil }) {
		return
	}
	counts.laws++
	var served []map[string]string
	known := map[uint64]string{}
	for i, c := range compositions {
		served = append(served, wordsByName(t, docs[i], known))
		if c == nil {
			continue
		}
		counts.revisions++
		counts.settled += c.Settled
		counts.unsettled += len(c.Unsettled)
		for name, previous := range served[i-1] {
			now := served[i][name]
			if now != previous && slices.ContainsFunc(served[:i-1], func(earlier map[string]string) bool { return earlier[name] == now }) {
				t.Errorf("%s: %s returns to earlier words", c.Revision, name)
			}
		}
		checkToolsOnComposition(t, rig, l.Revisions[i-1].ID, c)
	}
}

// checkToolsOnComposition follows the notice of the first unsettled article, and compares the revision
// with the one before it.
func checkToolsOnComposition(t *testing.T, rig *mcptest.Rig, previous law.RevisionID, c *mirror.Composition) {
	t.Helper()
	rig.Call(t, "get_toc", args{"law_name": c.Revision, "depth": 1}).Check(want{"notices.*.message": "~合成"})
	rig.Call(t, "compare_revisions", args{"law_name": c.Revision.LawID(), "from": previous, "to": c.Revision}).Check(want{"notices.*.message": "~合成"})
	for _, u := range c.Unsettled {
		if u.Index < 0 || u.Published == nil || u.Published.Kind != law.Article {
			continue
		}
		article := c.Outline.Provisions[u.Index].String()
		answer := rig.Call(t, "get_law", args{"law_name": c.Revision, "article": article, "format": "json"})
		n := slices.Index(answer.List("notices.*.kind"), "revision_behind")
		if n < 0 {
			t.Fatalf("%s %s has no revision_behind notice", c.Revision, article)
		}
		other := rig.Call(t, "get_law", answer.Get(fmt.Sprintf("notices.%d.next_action.example", n)))
		other.Check(want{"markdown": "~引用しないでください", "meta.law_revision_id": string(c.Revision)})
		return
	}
}

func TestTheRealRevisionsThatAreBehind(t *testing.T) {
	rig := reference(t)
	rig.EGov.SetToday(laterDay)
	const consultants, mission = "社会保険労務士法", "社会保険労務士の使命"
	rig.Call(t, "get_law", args{"law_name": consultants, "article": "1"}).Check(want{
		"markdown": "~（" + mission + "）", "notices.*.kind": "~revision_behind", "meta.enforced_on": "2026-10-01",
	})
	rig.Call(t, "get_law", args{"law_name": "343AC1000000089_20261001_507AC0000000063:published", "article": "1"}).Check(want{"markdown": "~（目的）"})
	rig.Call(t, "search_fulltext", args{"keyword": consultants + " 使命"}).Check(want{"hits.*.caption": "~" + mission})
	quoted := rig.Call(t, "verify_text", args{"text": consultants + "第1条（" + mission + "）を見る。"})
	if strings.Contains(quoted.JSON, `"status":"caption_mismatch"`) || !strings.Contains(quoted.JSON, `"status":"found"`) {
		t.Errorf("a right caption is not confirmed: %s", quoted.JSON)
	}
	for _, at := range []string{"2027-01-04", "2027-05-18"} {
		rig.Call(t, "get_law", args{"law_name": "健康保険法", "article": "68の2", "at": at}).Check(want{"markdown": "!~削除", "notices.*.kind": "!~pending_amendment"})
	}
	changes := rig.Call(t, "list_changes", args{"law_names": []string{"健康保険法"}, "from": "2027-05-01", "to": "2027-10-31"})
	if changes.IsError || strings.Contains(changes.JSON, "68の2") {
		t.Errorf("the flip is listed as a change: %.2000s", changes.JSON)
	}
}
