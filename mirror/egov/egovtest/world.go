// Package egovtest is a stand-in for e-Gov 法令検索, as awkward as the real one, for tests and the
// demo. A World holds revisions and a calendar, and derives the zips, the update lists and the API
// from them.
//
//	world := egovtest.Sample()
//	server, err := world.Start()
//	defer server.Close()
//	client := egov.New(server.Options())
package egovtest

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// World is what e-Gov knows. It is an http.Handler, and is safe for concurrent use. A method that
// is given an id that the world lacks panics, as that is a mistake in the test.
type World struct {
	mu       sync.Mutex
	today    law.Day
	built    law.Day
	laws     map[string][]Revision // by law id, oldest first
	files    map[law.Day]string    // zips on disk; "" is the full one
	faults   []*Fault
	requests []string

	zipsNewLaws atomic.Bool
}

// New returns a world of those revisions on that day.
func New(today law.Day, revisions ...Revision) *World {
	w := &World{today: today, laws: map[string][]Revision{}, files: map[law.Day]string{}}
	w.Add(revisions...)
	return w
}

// Today returns the world's day.
func (w *World) Today() law.Day {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.today
}

// Now returns noon of the world's day. It is a clock for the code under test.
func (w *World) Now() time.Time { return w.Today().Time().Add(12 * time.Hour) }

// SetToday moves the calendar. The API follows at once, and the zips reach the day before.
func (w *World) SetToday(day law.Day) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.today = day
}

// SetBuilt makes day the last one whose zips exist, whatever today is, as when a build is late.
// With "", that is yesterday again.
func (w *World) SetBuilt(day law.Day) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.built = day
}

// Built returns the last day whose zips exist, which is the date of the full zip.
func (w *World) Built() law.Day {
	w.mu.Lock()
	defer w.mu.Unlock()
	return cmp.Or(w.built, w.today.Add(-1))
}

// Add makes revisions known, each from its Published day. Of revisions that take effect on one
// day, the later-promulgated is on top, and then the later-added.
func (w *World) Add(revisions ...Revision) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range revisions {
		w.add(r)
	}
}

func (w *World) add(r Revision) {
	r = r.complete()
	history := append(w.laws[r.LawID], r)
	slices.SortStableFunc(history, func(a, b Revision) int {
		return cmp.Or(cmp.Compare(a.Enforced, b.Enforced), cmp.Compare(a.AmendPromulgated, b.AmendPromulgated))
	})
	w.laws[r.LawID] = history
}

// Withdraw removes a revision from today on. No daily zip says so.
func (w *World) Withdraw(revisionID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.withdraw(revisionID)
}

func (w *World) withdraw(revisionID string) Revision {
	history := w.laws[revisionID[:15]]
	for i, r := range history {
		if r.ID() == revisionID && r.withdrawn == "" {
			history[i].withdrawn = w.today
			return r
		}
	}
	panic("egovtest: no revision " + revisionID)
}

// Replace withdraws a revision and publishes, today, what change makes of it. With a new Text that
// is a correction under the same id, and with a new Enforced it has a new id.
func (w *World) Replace(revisionID string, change func(*Revision)) Revision {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := w.withdraw(revisionID)
	r.Published, r.Silent = w.today, false
	change(&r)
	w.add(r)
	return r
}

// FixDate replaces a provisional revision by one that takes effect on a fixed day.
func (w *World) FixDate(revisionID string, enforced law.Day) Revision {
	return w.Replace(revisionID, func(r *Revision) { r.Enforced, r.Comment, r.Overdue = enforced, "", false })
}

// Repeal ends a law on a day. The API goes on serving its last text, under a revision of its own.
// The full zip drops the law, and no daily zip says so.
func (w *World) Repeal(lawID string, by Amendment, day law.Day) Revision {
	last, ok := w.InForce(lawID, day)
	if !ok {
		panic("egovtest: no text of " + lawID + " to repeal")
	}
	r := last.Amend(by, day)
	r.RepealStatus = "Repeal"
	r.AmendTitle = cmp.Or(r.AmendTitle, r.Title+"を廃止する法律")
	w.Add(r)
	return r.complete()
}

// Revisions returns what the API lists for a law today, oldest first.
func (w *World) Revisions(lawID string) []Revision {
	w.mu.Lock()
	defer w.mu.Unlock()
	return listed(w.laws[lawID], w.today)
}

// InForce returns the true text of a law on a day, as far as it is known today.
func (w *World) InForce(lawID string, day law.Day) (Revision, bool) {
	history := w.Revisions(lawID)
	if i := lastInForce(history, day); i >= 0 {
		return history[i], true
	}
	return Revision{}, false
}

// historiesOn returns every law as it was listed on a day, in law id order.
func (w *World) historiesOn(day law.Day) [][]Revision {
	w.mu.Lock()
	defer w.mu.Unlock()
	var all [][]Revision
	for _, id := range slices.Sorted(maps.Keys(w.laws)) {
		if history := listed(w.laws[id], day); len(history) > 0 {
			all = append(all, history)
		}
	}
	return all
}

func listed(history []Revision, day law.Day) []Revision {
	return slices.DeleteFunc(slices.Clone(history), func(r Revision) bool { return !r.listedOn(day) })
}

func lastInForce(history []Revision, day law.Day) int {
	for i, r := range slices.Backward(history) {
		if r.inForceBy(day) {
			return i
		}
	}
	return -1
}
