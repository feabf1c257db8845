package sync_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

var (
	beacons = egovtest.Revision{LawID: "410AC0000000001", Num: "平成十年法律第一号", Title: "灯台法", Enforced: "1998-04-01", Text: `
第一条 灯台は、国土交通省令で定める基準による。
第二条 前条の基準は、五年ごとに見直す。
附則
第一条 第二条の規定の適用については、当分の間、同条中「五年」とあるのは、「三年」とする。`}
	beaconRules = egovtest.Revision{LawID: "410M50000800002", Num: "平成十年運輸省令第二号", Type: "MinisterialOrdinance", Title: "灯台規則", Enforced: "1998-04-01", Text: `
制定文 灯台法（平成十年法律第一号）第一条の規定に基づき、灯台規則を次のように定める。
第一条 灯台法（以下「法」という。）第一条の国土交通省令で定める基準は、白色とする。`}
	harbours = egovtest.Revision{LawID: "411AC0000000003", Num: "平成十一年法律第三号", Title: "港法", Enforced: "1999-04-01", Text: `
第一条 灯台法第一条から第二条までの規定は、港について準用する。`}
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// updateGraph applies the archives in one update and returns the store that results.
func updateGraph(t *testing.T, dir mirror.Dir, archives ...egovtest.Archive) (*mirror.Store, *mirror.Record) {
	t.Helper()
	w, err := dir.Lock()
	noError(t, err)
	u, err := sync.Begin(w)
	noError(t, err)
	for _, archive := range archives {
		path := filepath.Join(t.TempDir(), archive.Name())
		noError(t, archive.WriteFile(path))
		a, err := sync.OpenArchive(path)
		noError(t, err)
		_, err = u.Apply(t.Context(), a, nil)
		noError(t, err)
		noError(t, a.Close())
	}
	noError(t, u.Commit(t.Context()))
	noError(t, u.Close())
	noError(t, w.Close())
	store, err := dir.OpenStore(w.State.Generation)
	noError(t, err)
	t.Cleanup(func() { noError(t, store.Close()) })
	return store, &w.State.Record
}

// outdateGraph publishes a generation as if by older rules, which found no citations at all.
func outdateGraph(t *testing.T, dir mirror.Dir) {
	t.Helper()
	w, err := dir.Lock()
	noError(t, err)
	draft, err := w.BeginFrom(w.State.Generation)
	noError(t, err)
	store, err := dir.OpenStore(w.State.Generation)
	noError(t, err)
	laws, err := store.Laws()
	noError(t, err)
	for _, l := range laws {
		citations, err := store.Citations(l.ID)
		noError(t, err)
		clear(citations.Edges)
		_, err = draft.PutCitations(l.ID, citations)
		noError(t, err)
	}
	_, err = draft.Store()
	noError(t, errors.Join(err, os.CopyFS(dir.IndexPath(draft.Generation), os.DirFS(dir.IndexPath(w.State.Generation)))))
	next := mirror.Snapshot{Generation: draft.Generation, Record: w.State.Record}
	next.CitationRules--
	noError(t, errors.Join(store.Close(), draft.Finish(), w.Publish(next), draft.Close(), w.Close()))
}

func archiveOf(day law.Day, daily bool, revisions ...egovtest.Revision) egovtest.Archive {
	a := egovtest.Archive{Day: day, Daily: daily}
	for _, r := range revisions {
		a.Rows = append(a.Rows, egovtest.Row{Revision: r, Flagged: r.Enforced > day})
	}
	return a
}

func citersOf(t *testing.T, store *mirror.Store, rec *mirror.Record, day law.Day, article int) []string {
	t.Helper()
	citers, err := store.Citers(rec, mirror.When{Day: day}, beacons.LawID, law.WholeNum(article), func(c *mirror.Citation) bool { return c.Covers(law.WholeNum(article), 0) })
	noError(t, err)
	var found []string
	for _, citer := range citers {
		for _, c := range citer.Citations {
			found = append(found, fmt.Sprint(citer.Revision.Title, " ", c.From, " ", c.Relation))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestGraphIsTheSameWhateverTheOrderOfArrival(t *testing.T) {
	citing, cited := archiveOf("2026-03-01", false, beaconRules, harbours), archiveOf("2026-03-02", true, beacons)
	for name, updates := range map[string][][]egovtest.Archive{
		"together":                    {{archiveOf("2026-03-02", false, beacons, beaconRules, harbours)}},
		"the cited law later":         {{citing}, {cited}},
		"later in the same update":    {{citing, cited}},
		"the citing laws later":       {{archiveOf("2026-03-01", false, beacons)}, {archiveOf("2026-03-02", true, beaconRules, harbours)}},
		"after a change of the rules": {{citing}, {cited}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			dir := mirror.Dir(t.TempDir())
			var store *mirror.Store
			var rec *mirror.Record
			for _, archives := range updates {
				if archives == nil {
					outdateGraph(t, dir)
				}
				store, rec = updateGraph(t, dir, archives...)
			}
			want := []string{"港法 1 applies", "灯台法 2 cites", "灯台規則 1 implements", "灯台規則 制定文 implements"}
			if got := citersOf(t, store, rec, "2026-03-02", 1); !slices.Equal(got, want) {
				t.Errorf("article 1 is cited by %v, want %v", got, want)
			}
			children, err := store.Children(rec, mirror.When{Day: "2026-03-02"}, beacons.LawID)
			noError(t, err)
			parents, err := store.Parents(law.RevisionID(beaconRules.ID()))
			noError(t, err)
			if len(children) != 1 || children[0].Law.ID != beaconRules.LawID || !slices.Equal(parents, []string{beacons.LawID}) {
				t.Errorf("children %v, parents %v", children, parents)
			}
			counts, err := store.Cited(beacons.LawID)
			if noError(t, err); counts.Laws != 2 || !slices.Contains(counts.Articles, mirror.CitedArticle{Number: law.WholeNum(1), Own: 1, Others: 3}) {
				t.Errorf("counts %+v", counts)
			}
		})
	}
}

func TestAnOutdatedGraphLosesNoTransitionalRule(t *testing.T) {
	dir := mirror.Dir(t.TempDir())
	updateGraph(t, dir, archiveOf("2026-03-01", false, beacons))
	outdateGraph(t, dir)
	rig := mcptest.Live(t, egovtest.Sample(), mcptest.Offline, mcptest.In(dir))
	rig.Call(t, "get_law", mcptest.Args{"law_name": "灯台法", "article": "2"}).Check(mcptest.Want{"notices.*.kind": "~transitional"})
}

func TestRepairBringsAnOutdatedGraphUpToDate(t *testing.T) {
	s := mirrored(t)
	outdateGraph(t, s.syncer.Dir)
	if done := s.repair(); done.Found.GraphIsCurrent() || !done.Record.GraphIsCurrent() {
		t.Errorf("%+v", done)
	}
	rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
	rig.Call(t, "get_citing_articles", mcptest.Args{"law_name": "星空法", "article": "4"}).Check(mcptest.Want{"citing.*.law_id": "~" + egovtest.SampleOrder})
}

func TestGraphFollowsRevisionsAndCorrections(t *testing.T) {
	dir := mirror.Dir(t.TempDir())
	updateGraph(t, dir, archiveOf("2026-03-01", false, beacons, harbours))
	amended := harbours.Amend(egovtest.Amendment{AmendID: "508AC0000000009", AmendPromulgated: "2026-03-02"}, "2026-04-01")
	amended.Text = "第一条 削除\n第二条 灯台法第二条の規定に違反した者は、過料に処する。"
	corrected := harbours
	corrected.Text = "第一条 灯台法第二条の基準は、港の基準とする。"
	store, rec := updateGraph(t, dir, archiveOf("2026-03-02", true, corrected, amended))
	for _, c := range []struct {
		day     law.Day
		article int
		want    []string
	}{
		{"2026-03-31", 1, []string{"灯台法 2 cites"}},
		{"2026-03-31", 2, []string{"港法 1 cites", "灯台法 附則(1) 1 cites"}},
		{"2026-04-01", 2, []string{"港法 2 penalty", "灯台法 附則(1) 1 cites"}},
	} {
		if got := citersOf(t, store, rec, c.day, c.article); !slices.Equal(got, c.want) {
			t.Errorf("on %s article %d is cited by %v, want %v", c.day, c.article, got, c.want)
		}
	}
}

func TestALongerTitleTakesBackALink(t *testing.T) {
	dir := mirror.Dir(t.TempDir())
	citing := harbours
	citing.Text = "第一条 みさき灯台法第一条の灯台をいう。"
	updateGraph(t, dir, archiveOf("2026-03-01", false, beacons, citing))
	longer := egovtest.Revision{LawID: "409AC0000000004", Num: "平成九年法律第四号", Title: "みさき灯台法", Enforced: "1997-04-01", Text: "第一条 岬に灯台を置く。"}
	store, rec := updateGraph(t, dir, archiveOf("2026-03-02", true, longer))
	if got := citersOf(t, store, rec, "2026-03-02", 1); !slices.Equal(got, []string{"灯台法 2 cites"}) {
		t.Errorf("still cited by %v", got)
	}
}
