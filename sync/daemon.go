package sync

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	gosync "sync"
	"sync/atomic"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// DefaultSchedule is well after e-Gov builds the zips of the day before.
const DefaultSchedule = "0 6 * * *"

const (
	maxJitter    = 15 * time.Minute
	firstBackoff = time.Minute
	maxBackoff   = 6 * time.Hour
	// maxNap bounds each wait, because timers stand still while the machine sleeps.
	maxNap = time.Minute
)

// ErrDaemonRunning means that another daemon has the mirror.
var ErrDaemonRunning = errors.New("別の --daemon がこのミラーを更新しています")

// Daemon keeps a mirror current. It holds the write lock only while it syncs, and works out what is
// due from the sync record, so a sync by any process counts.
type Daemon struct {
	Dir      mirror.Dir
	Schedule Schedule
	// Sync is one run: Syncer.Refresh, with whatever the caller puts around it.
	Sync   func(context.Context) (Result, error)
	Now    func() time.Time
	Logger *slog.Logger
	// Shared is for a daemon inside a server. Several may run on one mirror, and they take turns.
	// Any other leaves at once if it finds a daemon or a writer at work when it starts.
	Shared bool
	// Sleep waits, or returns early when the context ends. Nil is real time.
	Sleep func(context.Context, time.Duration)
	// Monitor finds damage, and Repair then mends it. With no Monitor, the daemon only syncs.
	Monitor *mirror.Monitor
	Repair  func(context.Context) (Repaired, error)

	working gosync.Mutex // held by a sync or a repair
	behind  atomic.Bool  // a repair has lost something that a sync can fetch
}

// Run syncs whenever a scheduled time has passed since the last sync, until ctx ends. That is no
// error, and a sync that it interrupts publishes nothing.
func (d *Daemon) Run(ctx context.Context) error {
	if !d.Shared {
		release, err := d.Dir.LockDaemon()
		if errors.Is(err, mirror.ErrBusy) {
			return ErrDaemonRunning
		} else if err != nil {
			return err
		}
		defer release()
	}
	var watching gosync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() { d.watch(ctx) })
	return d.keepSchedule(ctx)
}

func (d *Daemon) keepSchedule(ctx context.Context) error {
	var succeeded, retry, announced time.Time
	backoff, luck := firstBackoff, rand.Float64() //nolint:gosec // it only spreads the load on e-Gov
	for starting := true; ctx.Err() == nil; starting = false {
		now := d.Now().Round(0) // the wall clock, which runs on through sleep
		due := d.due(succeeded, now, luck)
		if retry.After(due) && retry.Sub(now) <= maxBackoff {
			due = retry
		}
		if due.After(now) {
			if !due.Equal(announced) {
				d.Logger.Info("次の同期を待ちます", "at", due.In(law.JST).Format(time.RFC3339))
			}
			announced = due
			d.sleep(ctx, min(due.Sub(now), maxNap))
			continue
		}
		result, err := d.mendAndSync(ctx)
		switch busy := errors.Is(err, mirror.ErrBusy); {
		case ctx.Err() != nil:
		case err == nil:
			d.Logger.Info("同期しました", "last_sync_date", result.Record.DataDate(), "upsert", result.Total().Upserted, "unreadable", len(result.Census.Unreadable))
			succeeded, retry, backoff = now, time.Time{}, firstBackoff
		case busy && starting && !d.Shared:
			return err
		case busy:
			retry = d.Now().Round(0).Add(firstBackoff)
		default:
			d.Logger.Error("同期に失敗しました", "error", err)
			now = d.Now().Round(0)
			retry = now.Add(backoff)
			if d.Schedule.Next(now).Before(retry) {
				retry = d.Schedule.Next(now)
			}
			backoff = min(4*backoff, maxBackoff)
		}
	}
	return nil
}

func (d *Daemon) mendAndSync(ctx context.Context) (Result, error) {
	d.working.Lock()
	defer d.working.Unlock()
	_ = d.mend(ctx) // the sync fails on what is left
	result, err := d.Sync(ctx)
	if err == nil {
		d.behind.Store(false)
	}
	return result, err
}

// due returns the first scheduled time after the last complete sync or rollback, put off by that share
// of the jitter. With neither, it is the zero time.
func (d *Daemon) due(last, now time.Time, luck float64) time.Time {
	state, err := d.Dir.ReadState()
	if errors.Is(err, mirror.ErrNoMirror) || d.behind.Load() {
		return time.Time{}
	}
	if last.After(now) { // the clock was set back
		last = time.Time{}
	}
	for _, written := range []string{state.CheckedAt, state.RolledBackAt} {
		if at, _ := time.Parse(time.RFC3339, written); at.After(last) && !at.After(now) {
			last = at
		}
	}
	if last.IsZero() {
		return last
	}
	next := d.Schedule.Next(last)
	jitter := min(maxJitter, d.Schedule.Next(next).Sub(next)/10)
	return next.Add(time.Duration(luck * float64(jitter)))
}

func (d *Daemon) sleep(ctx context.Context, wait time.Duration) {
	if d.Sleep != nil {
		d.Sleep(ctx, wait)
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}
