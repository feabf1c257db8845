package sync

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// A run asks the API this often at most: ten minutes' worth. The next run does the rest.
const (
	maxHistories = 500
	maxTexts     = 500
)

// reconcile asks the API for what daily zips do not say. What is due is read from the store, so
// whatever one run misses, the next one asks for. A failure of the API only warns.
func (r *run) reconcile(ctx context.Context) error {
	for _, step := range []struct {
		what string
		do   func(context.Context) error
	}{
		{"法令の一覧で、新しい法令、本文の訂正、廃止を確かめられませんでした", r.readRegister},
		{"改正履歴と照合できませんでした", r.readHistories},
		{"zip にないか、読めなかった版を取得できませんでした", r.fetchTexts},
	} {
		err := step.do(ctx)
		if _, remote := errors.AsType[*egov.Error](err); remote && ctx.Err() == nil {
			r.Observer.Warn(fmt.Errorf("%s。次の同期でやり直します: %w", step.what, err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// maxFailuresInARow tells an outage from a few laws that the API cannot give.
const maxFailuresInARow = 3

// failures lets a step go on past such a law. Every run asks in the same order, so stopping there
// would hold back the laws after it for good.
type failures struct {
	last   error
	inARow int
}

// giveUp notes the outcome of a request, and reports whether the step should end with it. A refusal
// with e-Gov's own code is an answer.
func (f *failures) giveUp(err error) bool {
	if err == nil || egov.CodeOf(err) != "" {
		f.inARow = 0
		return false
	}
	f.last = err
	f.inARow++
	failure, remote := errors.AsType[*egov.Error](err)
	return !remote || failure.Kind == egov.Unavailable || failure.Kind == egov.RateLimited || f.inARow == maxFailuresInARow
}

// fetchTexts takes from the API the texts that are awaited, or that a zip failed to give.
func (r *run) fetchTexts(ctx context.Context) error {
	laws, err := r.laws()
	if err != nil {
		return err
	}
	var failed failures
	asked := 0
	for _, l := range laws {
		for i := range l.Revisions {
			rev := &l.Revisions[i]
			if rev.Unreadable == "" || r.Record.Withdrawn(l, rev) || asked == maxTexts {
				continue
			}
			asked++
			data, err := r.Client.WithoutRetries().LawData(ctx, string(rev.ID), "")
			if failed.giveUp(err) {
				return err
			} else if err != nil {
				continue
			}
			// It counts as the word of the day on which it was missed, so that any later zip replaces it.
			changed, err := r.takeFetched(rev, data.XML, rev.UnreadableOn)
			if err != nil {
				return err
			} else if changed {
				r.result.Fetched++
			}
			if err := r.draft.PutLaw(l); err != nil {
				return err
			}
		}
	}
	return failed.last
}

// takeFetched stores a text that the API gave. One that is malformed is recorded in the revision.
func (r *run) takeFetched(rev *mirror.Revision, xml []byte, on law.Day) (changed bool, err error) {
	updated := rev.Updated
	changed, err = r.takeText(rev, rev.Header, on, func(law.RevisionID) (string, error) { return string(xml), nil })
	rev.Updated = updated
	if errors.Is(err, law.ErrMalformed) {
		return false, nil
	}
	return changed, err
}

// needsHistory reports whether something has happened to the law since its history was read, and the
// history could tell more: the order within a day, a revision that no zip has, or that a pending
// revision is withdrawn.
func (r *run) needsHistory(l *mirror.Law) bool {
	if l.History.On >= r.today {
		return false
	}
	touched, open := false, false
	for i := range l.Revisions {
		rev := &l.Revisions[i]
		if r.needsVouching(l, rev) {
			return true
		}
		pending := rev.Flagged && !r.Record.Withdrawn(l, rev)
		listed := !rev.APIOnly && rev.LastListed > r.Record.NewestFull() && rev.LastListed >= l.History.On
		tied := listed && slices.ContainsFunc(l.Revisions, func(other mirror.Revision) bool { return other.ID != rev.ID && other.Date() == rev.Date() })
		missedItsDay := pending && rev.Date() <= r.Record.DataDate() && rev.Date() >= max(l.History.On, rev.LastListed)
		touched, open = touched || listed || missedItsDay, open || tied || pending
	}
	return touched && open || r.disputed[l.ID]
}

// needsVouching reports whether a revision that no zip has listed is new since the history was read,
// or has been withdrawn since on the word of a full zip alone.
func (r *run) needsVouching(l *mirror.Law, rev *mirror.Revision) bool {
	if !rev.APIOnly {
		return false
	}
	return rev.FirstListed > l.History.On ||
		l.History.On <= r.Record.NewestFull() && r.Record.Withdrawn(l, rev) && slices.Contains(l.History.Order, rev.ID)
}

// historiesDue returns the laws whose history to read.
func (r *run) historiesDue(store *mirror.Store) (due []*mirror.Law, err error) {
	laws, err := store.Laws()
	for i := 0; i < len(laws) && err == nil && len(due) < maxHistories; i++ {
		l := laws[i]
		needed := r.needsHistory(l)
		if !needed && l.History.On < r.today && len(l.Revisions) > 1 {
			needed, err = r.isUnsettled(store, l)
		}
		if needed {
			due = append(due, l)
		}
	}
	return due, err
}

func (r *run) readHistories(ctx context.Context) error {
	store, err := r.draft.Store()
	if err != nil {
		return err
	}
	due, err := r.historiesDue(store)
	if err != nil {
		return err
	}
	var failed failures
	for i, l := range due {
		history, err := r.Client.WithoutRetries().Revisions(ctx, l.ID)
		if failed.giveUp(err) {
			return err
		}
		r.Observer.Reconciling(i+1, len(due))
		if err != nil {
			continue
		}
		if err := r.compareHistory(store, l, history); err != nil {
			return err
		}
	}
	return failed.last
}

// compareHistory records a history that has just been read, and marks the texts to fetch.
func (r *run) compareHistory(store *mirror.Store, l *mirror.Law, history *egov.History) error {
	revisions := describeHistory(history, r.today, r.Record.NewestFull())
	if !r.takeOrder(l, revisions, r.today) {
		return nil
	}
	witnesses, err := r.witnesses(store, l, history, revisions)
	if err != nil {
		return err
	}
	for _, said := range revisions {
		if (!said.past || slices.Contains(witnesses, said.ID)) && said.needsText(l) {
			said.await(l, r.today)
		}
	}
	return r.draft.PutLaw(l)
}
