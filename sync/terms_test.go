package sync_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func fogSignals() (first, second egovtest.Revision) {
	first = egovtest.Revision{LawID: "412AC0000000004", Title: "霧信号法", Enforced: "2000-04-01", Text: `
第一条 この法律において「霧笛」とは、音を出す装置をいう。
第二条 鐘（以下「霧鐘」という。）を置く。`}
	second = first.Amend(egovtest.Amendment{AmendID: "507AC0000000905", AmendPromulgated: "2025-06-01"}, "2026-04-01")
	second.Text = `
第一条 この法律において「霧笛」とは、音を出す装置をいう。
第二条 砲（以下「霧砲」という。）を置く。`
	return first, second
}

func TestTermsAreTheSameHoweverTheTextArrives(t *testing.T) {
	first, second := fogSignals()
	atOnce, _ := updateGraph(t, mirror.Dir(t.TempDir()), archiveOf("2026-03-02", false, first, second))
	dir := mirror.Dir(t.TempDir())
	updateGraph(t, dir, archiveOf("2026-03-01", false, first))
	inTurn, _ := updateGraph(t, dir, archiveOf("2026-03-02", true, second))
	want, err := atOnce.Terms(first.LawID)
	noError(t, err)
	got, err := inTurn.Terms(first.LawID)
	noError(t, err)
	if len(want.BySum) != 3 || len(want.Revisions) != 2 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want three provisions of two revisions, as in %+v", got, want)
	}
	mcptest.Live(t, egovtest.New("2026-03-02"), mcptest.Offline, mcptest.In(dir)).Run(t, "find_definitions", []mcptest.Case{
		{Name: "in force", Args: mcptest.Args{"term": "霧鐘"}, Want: mcptest.Want{"total": "1"}},
		{Name: "not yet", Args: mcptest.Args{"term": "霧砲"}, Want: mcptest.Want{"total": "0"}},
		{Name: "on its day", Args: mcptest.Args{"term": "霧砲", "at": "2026-04-01"}, Want: mcptest.Want{"total": "1"}},
	})
}

// outdateTerms publishes a generation as if by older rules, which found no terms in a law.
func outdateTerms(t *testing.T, dir mirror.Dir, id string) {
	t.Helper()
	w, err := dir.Lock()
	noError(t, err)
	draft, err := w.BeginFrom(w.State.Generation)
	noError(t, err)
	noError(t, draft.PutTerms(id, &mirror.Terms{}))
	_, err = draft.Store()
	noError(t, errors.Join(err, os.CopyFS(dir.IndexPath(draft.Generation), os.DirFS(dir.IndexPath(w.State.Generation)))))
	next := mirror.Snapshot{Generation: draft.Generation, Record: w.State.Record}
	next.TermRules--
	noError(t, errors.Join(draft.Finish(), w.Publish(next), draft.Close(), w.Close()))
}

func TestOutdatedTermsAreNotUsedAndAreDerivedAgain(t *testing.T) {
	first, _ := fogSignals()
	dir := mirror.Dir(t.TempDir())
	updateGraph(t, dir, archiveOf("2026-03-01", false, first))
	outdateTerms(t, dir, first.LawID)
	rig := mcptest.Live(t, egovtest.New("2026-03-01"), mcptest.Offline, mcptest.In(dir))
	rig.Call(t, "find_definitions", mcptest.Args{"term": "霧笛"}).Check(mcptest.Want{"definitions.*.law_id": first.LawID})

	store, record := updateGraph(t, dir)
	terms, err := store.Terms(first.LawID)
	if err != nil || len(terms.BySum) != 2 || !record.TermsAreCurrent() {
		t.Errorf("after an update with no archive: %+v, rules %d, error %v", terms, record.TermRules, err)
	}
}
