package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// A run asks the API this often at most: five minutes' worth. The next run does the rest.
const (
	maxHistories = 500
	maxRetries   = 100
)

// reconcile asks the API for what daily zips do not say. What is due is read from the store, so
// whatever one run misses, the next one asks for. A failure of the API only warns.
func (r *run) reconcile(ctx context.Context) error {
	ctx = egov.WithoutRetries(ctx)
	for _, step := range []struct {
		what string
		do   func(context.Context, []*mirror.Law) error
	}{
		{"読めなかった版を取り直せませんでした", r.retryUnreadable},
		{"改正履歴と照合できませんでした", r.readHistories},
		{"廃止された法令を確かめられませんでした", r.readStatuses},
	} {
		laws, err := r.laws()
		if err != nil {
			return err
		}
		err = step.do(ctx, laws)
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

// retryUnreadable takes from the API the text that a zip failed to give.
func (r *run) retryUnreadable(ctx context.Context, laws []*mirror.Law) error {
	var failed failures
	asked := 0
	for _, l := range laws {
		for i := range l.Revisions {
			rev := &l.Revisions[i]
			if rev.Unreadable == "" || r.Record.Withdrawn(l, rev) || asked == maxRetries {
				continue
			}
			asked++
			data, err := r.Client.LawData(ctx, string(rev.ID), "")
			if failed.giveUp(err) {
				return err
			} else if err != nil {
				continue
			}
			if id, _ := law.ParseRevisionID(data.Revision.ID); id != rev.ID {
				continue
			}
			// It counts as the word of that zip's day, so that any later zip replaces it.
			listed := law.Header{Num: cmp.Or(data.Info.Num, rev.Num)}
			_, err = r.takeText(rev, listed, rev.UnreadableOn, func(law.RevisionID) (string, error) { return string(data.XML), nil })
			if errors.Is(err, law.ErrMalformed) {
				continue
			}
			if err = cmp.Or(err, r.draft.PutLaw(l)); err != nil {
				return err
			}
		}
	}
	return failed.last
}

// needsHistory reports whether something has happened to the law since its history was read, and the
// history could tell more: the order within a day, or that a pending revision is withdrawn.
func (r *run) needsHistory(l *mirror.Law) bool {
	touched, open := false, false
	for i := range l.Revisions {
		rev := &l.Revisions[i]
		pending := rev.Flagged && !r.Record.Withdrawn(l, rev)
		listed := rev.LastListed > r.Record.NewestFull() && rev.LastListed >= l.History.On
		tied := listed && slices.ContainsFunc(l.Revisions, func(other mirror.Revision) bool { return other.ID != rev.ID && other.Date() == rev.Date() })
		missedItsDay := pending && rev.Date() <= r.Record.DataDate() && rev.Date() >= max(l.History.On, rev.LastListed)
		touched, open = touched || listed || missedItsDay, open || tied || pending
	}
	return touched && open && l.History.On < r.today
}

func (r *run) readHistories(ctx context.Context, laws []*mirror.Law) error {
	due := slices.DeleteFunc(laws, func(l *mirror.Law) bool { return !r.needsHistory(l) })
	due = due[:min(len(due), maxHistories)]
	var failed failures
	for i, l := range due {
		history, err := r.Client.Revisions(ctx, l.ID)
		if failed.giveUp(err) {
			return err
		}
		r.Observer.Reconciling(i+1, len(due))
		if err != nil {
			continue
		}
		var order []law.RevisionID
		for _, info := range history.Revisions {
			if id, ok := law.ParseRevisionID(info.ID); ok {
				order = append(order, id)
			}
		}
		// An answer without the revisions that the newest zip had is an old one, from some cache.
		if !slices.ContainsFunc(order, func(id law.RevisionID) bool { return isLatestListed(l, id) }) {
			continue
		}
		l.History = mirror.History{On: r.today, Order: order}
		if err := r.draft.PutLaw(l); err != nil {
			return err
		}
	}
	return failed.last
}

// isLatestListed reports whether no zip has listed any revision of the law later than that one.
func isLatestListed(l *mirror.Law, id law.RevisionID) bool {
	rev := l.Revision(id)
	return rev != nil && !slices.ContainsFunc(l.Revisions, func(other mirror.Revision) bool { return other.LastListed > rev.LastListed })
}

// readStatuses records which laws have ended. That a listed law has not goes without saying, so a
// day without a repeal changes nothing.
func (r *run) readStatuses(ctx context.Context, laws []*mirror.Law) error {
	list, err := r.Client.Laws(ctx, egov.Query{})
	if err != nil || len(list.Laws) == 0 {
		return err
	}
	said := make(map[string]*egov.RevisionInfo, len(list.Laws))
	for i := range list.Laws {
		said[list.Laws[i].Info.ID] = &list.Laws[i].Revision
	}
	for _, l := range laws {
		var status mirror.Status
		switch info := said[l.ID]; {
		case info == nil && l.Status.Ended(r.today):
			continue
		case info == nil:
		case info.Ended():
			status = mirror.Status{Repeal: info.RepealStatus, RepealedOn: cmp.Or(info.RepealDate, info.Enforced), RemainInForce: info.RemainInForce}
		case !r.Record.Lists(l):
			status.Repeal = info.RepealStatus
		}
		if status.On = l.Status.On; status == l.Status {
			continue
		}
		status.On = r.today
		l.Status = status
		if err := r.draft.PutLaw(l); err != nil {
			return err
		}
	}
	r.Record.StatusesOn, r.Record.RegisterOn = r.today, r.today
	return r.draft.PutRegister(mirror.NewRegister(list.Laws))
}
