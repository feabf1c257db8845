package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func runSync(ctx context.Context, a *app) error {
	began := a.Now()
	a.logf("[sync] 差分同期\n  DB: %s", a.shownPath())
	out := a.newProgress()
	result, err := a.newSyncer(out).CatchUp(ctx)
	out.clear()
	total := result.Total()
	a.reportFailures(total)
	_, held := errors.AsType[*sync.DayError](err)
	switch {
	case errors.Is(err, mirror.ErrNoMirror):
		a.logf("[sync] %v。先に全件をダウンロードしてください: %s", err, a.command(flagFull))
		return errReported
	case held:
		a.logf("[ERROR] %v", err)
		a.logf("  last_sync_date: %s（%d 日分を確認、%d 件 upsert。もう一度実行すると続きから再開します）",
			result.Record.DataDate(), len(result.Days), total.Upserted)
		return errReported
	case err != nil:
		return err
	}
	first := result.Record.DataDate()
	if len(result.Days) > 0 {
		first = result.Days[0].Day
	}
	a.logf("[完了] %d 日分を確認 (%s 〜 %s)、%s。全体 %s", len(result.Days), first, law.DayOf(began), summary(&result), duration(a.Now().Sub(began)))
	a.logf("  last_sync_date: %s", result.Record.DataDate())
	a.reportStatusChanges(total)
	if warning := a.overdueWarning(&result.Record, result.Census); warning != "" {
		a.logf("%s", warning)
	}
	return nil
}

func summary(result *sync.Result) string {
	total, changed := result.Total(), 0
	for _, day := range result.Days {
		if day.Outcome == sync.Changed {
			changed++
		}
	}
	text := "新しい版はありません"
	if result.Fetched > 0 {
		text = "差分の zip に新しい版はありません"
	}
	if total.Upserted > 0 {
		text = fmt.Sprintf("差分のあった日 %d 日: %d 件 upsert, %d 件 unchanged", changed, total.Upserted, total.Unchanged)
	} else if total.Unchanged > 0 {
		text += fmt.Sprintf("（%d 件 unchanged）", total.Unchanged)
	}
	if result.Fetched > 0 {
		text += fmt.Sprintf("、API から取得した本文 %d 件", result.Fetched)
	}
	if quiet := len(result.Days) - changed; quiet > 0 {
		text += fmt.Sprintf("、差分なし %d 日", quiet)
	}
	if len(total.Failures) > 0 {
		text += fmt.Sprintf("、読めなかった版 %d 件", len(total.Failures))
	}
	return text
}
