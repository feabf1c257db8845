package main

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func (a *app) newSyncer(out sync.Observer) *sync.Syncer {
	return &sync.Syncer{Dir: a.dir, Client: a.client, Now: a.Now, Observer: out, LimitDays: a.limitDays, TempDir: a.Getenv("TMPDIR"), Cache: a.cache()}
}

func runFull(ctx context.Context, a *app) error {
	began := a.Now()
	a.logf("[bulk-download-everything] 全法令の zip を取得します")
	result, err := a.download(func(s *sync.Syncer) (sync.Result, error) { return s.Full(ctx) })
	if err == nil {
		a.reportDataDate(&result.Record)
		a.logf("[完了] 全体 %s", duration(a.Now().Sub(began)))
	}
	return err
}

// compactDay reads YYYYMMDD.
func compactDay(text string) (law.Day, error) {
	day, err := law.ParseDay(law.Narrow(text))
	if err != nil || day.Compact() != law.Narrow(text) {
		return "", fmt.Errorf("%s には、暦にある日付が YYYYMMDD の形で必要です: %s", flagByDate, text)
	}
	return day, nil
}

func checkByDate(a *app) error {
	day, err := compactDay(a.args.value(flagByDate))
	if err == nil && day > law.DayOf(a.Now()) {
		return fmt.Errorf("%s の YYYYMMDD が今日より先です: %s", flagByDate, day.Compact())
	}
	return err
}

func runByDate(ctx context.Context, a *app) error {
	day, _ := compactDay(a.args.value(flagByDate)) // checkByDate has passed it
	a.logf("[bulk-download-by-date] update_date=%s の差分を取得します", day.Compact())
	_, err := a.download(func(s *sync.Syncer) (sync.Result, error) { return s.Day(ctx, day) })
	return err
}

// download runs an operation on one zip, and reports its two steps.
func (a *app) download(operation func(*sync.Syncer) (sync.Result, error)) (sync.Result, error) {
	out := a.newProgress()
	out.steps = true
	result, err := operation(a.newSyncer(out))
	out.clear()
	if err == nil && len(result.Applied) > 0 {
		a.reportIngest(result.Total(), out)
	}
	return result, err
}
