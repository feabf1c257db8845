package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func (a *app) schedule() (sync.Schedule, error) {
	return sync.ParseSchedule(cmp.Or(a.args.value(flagSchedule), sync.DefaultSchedule))
}

// syncs reports whether the command line asks to keep the mirror current.
func (a *app) syncs() bool { return a.args.has(flagDaemon) || a.args.has(flagAutoSync) }

func checkSchedule(a *app) error {
	switch {
	case a.args.has(flagSchedule) && !a.syncs():
		return errors.New("--schedule は --daemon か --auto-sync と一緒に指定してください")
	case a.args.has(flagOffline) && a.syncs():
		return errors.New("--offline では同期できません。--daemon や --auto-sync と一緒には使えません")
	}
	_, err := a.schedule()
	return err
}

func runDaemon(ctx context.Context, a *app) error {
	if a.client.Offline() {
		return egov.ErrOffline
	}
	a.logf("[daemon] %s started\n  DB: %s", nameAndVersion(), a.shownPath())
	return a.newDaemon(false, &mirror.Monitor{Dir: a.dir, CheckIndex: index.Check}).Run(ctx)
}

func (a *app) newDaemon(shared bool, monitor *mirror.Monitor) *sync.Daemon {
	schedule, _ := a.schedule() // checkSchedule has passed it
	return &sync.Daemon{
		Dir: a.dir, Schedule: schedule, Now: a.Now, Logger: a.logger(), Shared: shared, Monitor: monitor,
		Repair: func(ctx context.Context) (sync.Repaired, error) {
			defer debug.FreeOSMemory()
			defer a.tuneMemory()()
			return a.newSyncer(sync.Silent{}).Repair(ctx)
		},
		Sync: func(ctx context.Context) (sync.Result, error) {
			defer debug.FreeOSMemory()
			defer a.tuneMemory()()
			out := a.newProgress()
			out.terminal = out.terminal && !shared // a server's own lines would break a bar
			defer out.clear()
			result, err := a.newSyncer(out).Refresh(ctx)
			out.clear()
			a.reportFailures(result.Total())
			if mirror.IsDamage(err) { // no retry will mend it
				err = fmt.Errorf("%w。%s", err, a.remedy(err))
			}
			return result, err
		},
	}
}
