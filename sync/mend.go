package sync

import (
	"context"
	"errors"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// watchEvery is how often a daemon asks its Monitor, which mostly costs a look at a few files.
const watchEvery = 2 * time.Second

// watch repairs damage as it appears, until ctx ends. It waits longer after each repair that fails.
func (d *Daemon) watch(ctx context.Context) {
	backoff := firstBackoff
	for wait := watchEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		d.working.Lock()
		err := d.mend(ctx)
		d.working.Unlock()
		if err == nil || errors.Is(err, mirror.ErrBusy) {
			wait, backoff = watchEvery, firstBackoff
		} else {
			wait, backoff = backoff, min(4*backoff, maxBackoff)
		}
	}
}

// mend repairs the mirror if it is damaged. It leaves a store that is missing or cut short to the
// operator: that may be a copy in progress, and a repair would give up the history in the rest of it.
func (d *Daemon) mend(ctx context.Context) error {
	if d.Monitor == nil {
		return nil
	}
	damage := d.Monitor.Check()
	if !mirror.IsDamage(damage) || errors.Is(damage, mirror.ErrStoreIncomplete) {
		return nil
	}
	d.Logger.Warn("ミラーが壊れているため、修復します", "damage", damage)
	done, err := d.Repair(ctx)
	if err == nil {
		err = d.Monitor.Check()
	}
	switch {
	case ctx.Err() != nil || errors.Is(err, mirror.ErrBusy):
	case err != nil:
		d.Logger.Error("修復に失敗しました", "error", err)
	default:
		d.Logger.Info("修復しました", "last_sync_date", done.Record.DataDate(), "lost", len(done.Lost))
		d.behind.Store(len(done.Lost) > 0 || done.Record.NeedsFull || done.Record.DataDate() < done.Found.DataDate())
	}
	return err
}
