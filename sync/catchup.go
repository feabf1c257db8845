package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Outcome is what a catch-up learnt about a day.
type Outcome int

// The outcomes. e-Gov answers all but the first alike, with an HTTP 500.
const (
	Changed     Outcome = iota // its zip was applied
	Quiet                      // it had no changes
	Running                    // it is not over, and has no zip yet
	Hidden                     // the API shows changes: the zip is late, or the service is down
	Unconfirmed                // the API is unusable, so nothing is known
)

// CheckedDay is one day of a catch-up, the Nth of Of.
type CheckedDay struct {
	Day     law.Day
	N, Of   int
	Outcome Outcome
	Counts
	Bytes int64
	Took  time.Duration
}

// DayError is the day that holds the data date back. The rest of the catch-up was published.
type DayError struct {
	Day law.Day
	Err error
}

func (e *DayError) Error() string { return fmt.Sprintf("%s: %v", e.Day, e.Err) }

func (e *DayError) Unwrap() error { return e.Err }

const (
	// patienceDays is how long missing days may hold the data date back before a full download.
	patienceDays = 3
	// refreshDays is the age at which Refresh replaces the full archive.
	refreshDays = 30
)

// CatchUp applies the daily zips from the data date to today, and then reconciles with the API. It
// turns to the full archive where daily zips cannot close the gap. With a *DayError, the result is
// what was published all the same.
func (s *Syncer) CatchUp(ctx context.Context) (Result, error) { return s.catchUp(ctx, false) }

// Refresh is CatchUp, after a full download if there is no mirror or its full archive is a month
// old. Only a full archive shows, without the API, what e-Gov has withdrawn.
func (s *Syncer) Refresh(ctx context.Context) (Result, error) {
	if _, err := s.Dir.ReadState(); errors.Is(err, mirror.ErrNoMirror) {
		// It is published at once, so that servers need not wait for the rest.
		if result, err := s.Full(ctx); err != nil {
			return result, err
		}
	}
	return s.catchUp(ctx, true)
}

func (s *Syncer) catchUp(ctx context.Context, unattended bool) (Result, error) {
	var held error
	result, err := s.write(ctx, false, func(r *run) error {
		if r.Record.DataDate() > r.today && !r.mayBeTheClock() {
			r.Observer.Warn(fmt.Errorf("last_sync_date %s が今日（%s）より先なので、同期しません。この端末の時計を確かめてください", r.Record.DataDate(), r.today))
			return nil
		}
		if err := r.Client.Probe(ctx); err != nil {
			return err
		}
		r.readClock()
		if err := r.forgetTheFuture(); err != nil {
			return err
		}
		// The daemon retries, and must not fetch the same 300 MB each time: e-Gov builds it once a day.
		r.hasFull = unattended && r.Record.DownloadedOn == r.today
		if err := r.startFromFull(ctx, unattended); err != nil {
			return err
		}
		stop, err := r.checkDays(ctx)
		if err == nil && stop != nil {
			stop, err = r.closeGap(ctx, stop)
		}
		if err != nil {
			return err
		}
		if stop == nil {
			r.Record.HeldSince, r.Record.CheckedAt = "", mirror.Timestamp(r.began)
		} else {
			r.Record.HeldSince, held = cmp.Or(r.Record.HeldSince, r.today), stop
		}
		r.advanced = true
		return r.reconcile(ctx)
	})
	return result, cmp.Or(err, held)
}

// startFromFull downloads the full archive if the gap is too long, or the month is up.
func (r *run) startFromFull(ctx context.Context, monthly bool) error {
	switch gap := r.today.Sub(r.Record.DataDate()); {
	case r.hasFull:
	case r.Record.NeedsFull:
		r.Observer.Escalating("修復で戻せなかった法令があります")
		_, err := r.download(ctx, "")
		return err
	case gap > r.LimitDays:
		r.Observer.Escalating(fmt.Sprintf("last_sync_date %s から %d 日たち、差分で追える %d 日を超えています", r.Record.DataDate(), gap, r.LimitDays))
		_, err := r.download(ctx, "")
		return err
	case monthly && r.today.Sub(r.Record.NewestFull()) > refreshDays:
		r.Observer.Escalating(fmt.Sprintf("前回の全件（%s）から 1 か月たちました", r.Record.NewestFull()))
		return r.tryFull(ctx)
	}
	return nil
}

// tryFull downloads the full archive, and only warns if it cannot be had or is refused.
func (r *run) tryFull(ctx context.Context) error {
	_, err := r.downloadAndApply(ctx, "", true)
	if _, harmless := errors.AsType[fetchError](err); (harmless || errors.Is(err, ErrPartialArchive)) && ctx.Err() == nil {
		r.Observer.Warn(fmt.Errorf("全件の zip を取り込めませんでした: %w", err))
		return nil
	}
	return err
}

// closeGap turns to the full archive once waiting has not helped, and returns what still holds the
// data date back.
func (r *run) closeGap(ctx context.Context, stop *DayError) (*DayError, error) {
	unconfirmed := 0
	for _, day := range r.result.Days {
		if day.Outcome == Unconfirmed {
			unconfirmed++
		}
	}
	waited := r.today.Sub(cmp.Or(r.Record.HeldSince, r.today))
	if max(unconfirmed, waited) < patienceDays || r.hasFull {
		return stop, nil
	}
	r.Observer.Escalating(fmt.Sprintf("%s 以降の差分を確かめられません", stop.Day))
	if err := r.tryFull(ctx); err != nil || r.Record.DataDate() < r.today.Add(-1) {
		return stop, err
	}
	return nil, nil
}

// daysToCheck returns the recent days that were taken as quiet, and those from the data date on.
func (r *run) daysToCheck() []law.Day {
	r.Record.Quiet = slices.DeleteFunc(slices.Clone(r.Record.Quiet), func(day law.Day) bool {
		return day < r.Record.DataDate().Add(-mirror.TrailingDays) || day <= r.Record.NewestFull()
	})
	days := slices.DeleteFunc(slices.Clone(r.Record.Quiet), func(day law.Day) bool { return day >= r.Record.DataDate() })
	for day := r.Record.DataDate(); day <= r.today; day = day.Add(1) {
		days = append(days, day)
	}
	return days
}

// checkDays goes through the days, and returns the first that it could not settle. It goes on past a
// zip that is only missing: later changes are worth having, and do not move the data date.
func (r *run) checkDays(ctx context.Context) (stop *DayError, err error) {
	if gap := r.today.Sub(r.Record.DataDate()); gap > r.LimitDays {
		r.Observer.Warn(fmt.Errorf("e-Gov の全件の zip が %d 日前のもので、差分で追える %d 日を超えています。この端末の時計と接続先を確かめてください", gap, r.LimitDays))
		return nil, nil
	}
	days := r.daysToCheck()
	for i, day := range days {
		began := r.Now()
		got, err := r.download(ctx, day)
		if _, harmless := errors.AsType[fetchError](err); harmless && ctx.Err() == nil {
			return cmp.Or(stop, &DayError{day, err}), nil
		} else if err != nil {
			return nil, err
		}
		checked := CheckedDay{Day: day, N: i + 1, Of: len(days), Counts: got.Counts, Bytes: got.Bytes}
		switch {
		case !got.NoDiff:
			r.Record.Quiet = slices.DeleteFunc(r.Record.Quiet, func(quiet law.Day) bool { return quiet == day })
		case day == r.today:
			checked.Outcome = Running
		case r.Record.Holds(day):
			checked.Outcome = Quiet
		default:
			var why error
			checked.Outcome, why = r.explainAbsence(ctx, day)
			if why == nil {
				r.Record.AddQuiet(day)
			} else if stop == nil {
				stop = &DayError{day, why}
			}
		}
		checked.Took = r.Now().Sub(began)
		r.result.Days = append(r.result.Days, checked)
		r.Observer.Checked(checked)
	}
	return stop, ctx.Err()
}
