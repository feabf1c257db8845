package sync

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Syncer brings one mirror up to date. Each of its operations takes the write lock, or fails at once
// with mirror.ErrBusy, and publishes at most one generation. Every field is required but TempDir and Cache.
type Syncer struct {
	Dir      mirror.Dir
	Client   *egov.Client
	Now      func() time.Time
	Observer Observer
	// LimitDays is the longest gap that daily zips close. e-Gov keeps them for three months.
	LimitDays int
	// TempDir is where zips are downloaded; "" is the system's.
	TempDir string
	// Cache is what bundles carry beside the mirror, and where prefetched texts arrive.
	Cache *cache.Cache

	publishing bool // it is a history download's, and holds publishingLock
}

// Observer is told how an operation is going, by one goroutine at a time. A day of "" means the full
// archive.
type Observer interface {
	// Downloading is called with 0 bytes before the request, and then as bytes arrive.
	Downloading(day law.Day, path string, bytes int64)
	Downloaded(day law.Day, d egov.Download)
	// Ingesting is called with 0 done at the start, and then as rows go in.
	Ingesting(a *Archive, done, total int)
	// Checked reports a day of a catch-up.
	Checked(day CheckedDay)
	// Escalating says why a catch-up turns to the full archive.
	Escalating(reason string)
	// Reconciling counts the laws whose history has been asked for.
	Reconciling(done, total int)
	// Warn reports something that does not stop the operation.
	Warn(err error)
}

// Silent is an Observer that does nothing.
type Silent struct{}

// Downloading does nothing.
func (Silent) Downloading(law.Day, string, int64) {}

// Downloaded does nothing.
func (Silent) Downloaded(law.Day, egov.Download) {}

// Ingesting does nothing.
func (Silent) Ingesting(*Archive, int, int) {}

// Checked does nothing.
func (Silent) Checked(CheckedDay) {}

// Escalating does nothing.
func (Silent) Escalating(string) {}

// Reconciling does nothing.
func (Silent) Reconciling(int, int) {}

// Warn does nothing.
func (Silent) Warn(error) {}

// Result is what an operation published. If it published nothing, only Record is set.
type Result struct {
	Applied []Applied
	Days    []CheckedDay // of a catch-up
	// Fetched counts the texts that came from the API, and were new or changed.
	Fetched int
	Record  mirror.Record
	Census  mirror.Census

	stored []law.RevisionID // the texts that a cache no longer needs to keep
}

// Applied is an archive that went in.
type Applied struct {
	Path string
	Full bool
	Date law.Day
	// Bundle says that it was a bundle, which is Full unless it was made for mirrors of some date.
	Bundle bool
	Counts
}

// Total adds up the archives' counts.
func (r *Result) Total() Counts {
	var total Counts
	for _, a := range r.Applied {
		total.Add(a.Counts)
	}
	return total
}

// run is one operation in progress.
type run struct {
	*Syncer
	*Update
	began  time.Time
	today  law.Day
	result Result
	// hasFull says that a full archive as new as e-Gov's is in, so another download would bring nothing.
	hasFull bool
	// advanced says that the record now rests on daily zips.
	advanced bool
	// clockRead says that today is e-Gov's, and no longer the machine's.
	clockRead bool
	listings  map[law.Day]listed
	// disputed has the laws of which /laws names another revision than the mirror would.
	disputed map[string]bool
}

// write runs change as one update, and publishes it unless change fails. Only with create does it
// accept a folder that has no mirror.
func (s *Syncer) write(ctx context.Context, create bool, change func(*run) error) (result Result, err error) {
	if _, err := s.Dir.ReadState(); !create && errors.Is(err, mirror.ErrNoMirror) {
		return result, err
	}
	w, err := s.lock(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	s.sweepDownloads()
	result.Record = w.State.Record
	u, err := Begin(w)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, u.Close()) }()
	r := &run{Syncer: s.announcing(w), Update: u, began: s.Now(), listings: map[law.Day]listed{}, disputed: map[string]bool{}}
	r.today = law.DayOf(r.began)
	if err := change(r); err != nil {
		return result, err
	}
	if err := r.migrate(ctx); err != nil {
		return result, err
	}
	laws, err := r.laws()
	if err != nil {
		return result, err
	}
	r.result.Census = u.Record.Census(laws)
	if r.advanced {
		u.Record.BulkSource, u.Record.TotalLaws = sourceDaily, r.result.Census.Revisions
	}
	if err := u.Commit(ctx); err != nil {
		return result, err
	}
	r.result.Record = u.Record
	s.unpin(r.result.stored)
	return r.result, nil
}

// The values of Record.BulkSource.
const (
	sourceFull  = "all_xml"
	sourceDaily = "incremental"
)

// laws returns every law as the update has it so far.
func (r *run) laws() ([]*mirror.Law, error) {
	store, err := r.draft.Store()
	if err != nil {
		return nil, err
	}
	return store.Laws()
}

// lawsByID is laws as a map.
func (r *run) lawsByID() (map[string]*mirror.Law, error) {
	laws, err := r.laws()
	return byID(laws), err
}

func byID(laws []*mirror.Law) map[string]*mirror.Law {
	found := make(map[string]*mirror.Law, len(laws))
	for _, l := range laws {
		found[l.ID] = l
	}
	return found
}

// take applies an archive that passes the checks which need the mirror or the calendar.
func (r *run) take(ctx context.Context, a *Archive) (Counts, error) {
	if err := r.checkDate(a.Path, a.Date); err != nil {
		return Counts{}, err
	}
	newest := a.Full && a.Date >= r.Record.NewestFull()
	if newest && r.Record.NewestFull() != "" {
		if err := r.checkWhole(a); err != nil {
			return Counts{}, err
		}
	}
	for _, note := range a.Notes {
		r.Observer.Warn(fmt.Errorf("%s: %s", a.Path, note))
	}
	r.Observer.Ingesting(a, 0, len(a.Rows))
	counts, err := r.Apply(ctx, a, func(done, total int) { r.Observer.Ingesting(a, done, total) })
	if err != nil {
		return counts, err
	}
	if newest {
		r.Record.LastFullDLAt, r.Record.TotalLaws, r.Record.BulkSource = mirror.Timestamp(r.began), len(a.Rows), sourceFull
		r.Record.NeedsFull = false
	}
	r.result.Applied = append(r.result.Applied, Applied{Path: a.Path, Full: a.Full, Date: a.Date, Counts: counts})
	return counts, nil
}

func (r *run) checkDate(path string, date law.Day) error {
	if date > r.today {
		return fmt.Errorf("%s の日付 %s は今日（%s）より先です。この端末の時計を確かめてください", path, date, r.today)
	}
	return nil
}

// checkWhole refuses part of the law passed off as all of it, which would unlist the rest.
func (r *run) checkWhole(a *Archive) error {
	laws, err := r.laws()
	if err != nil {
		return err
	}
	has := map[string]bool{}
	for _, row := range a.Rows {
		has[row.ID.LawID()] = true
	}
	listed, missing := 0, 0
	for _, l := range laws {
		if r.Record.Lists(l) {
			listed++
			if !has[l.ID] {
				missing++
			}
		}
	}
	if 2*missing > listed {
		return fmt.Errorf("%s: %w: ミラーにある %d 法令のうち %d 法令が載っていません。一部の法令だけの zip は、別のミラー（HOUKI_EGOV_DB_PATH）に取り込んでください",
			a.Path, ErrPartialArchive, listed, missing)
	}
	return nil
}

// ErrPartialArchive marks a full archive that lacks most of the laws that the mirror lists.
var ErrPartialArchive = errors.New("全件の zip ではないようです")
