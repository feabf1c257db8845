package main

import (
	"context"
	"os"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// since reads --since, which is "" if it was not given.
func (a *app) since() (law.Day, error) {
	if !a.args.has(flagSince) {
		return "", nil
	}
	return typedDay(flagSince, a.args.value(flagSince))
}

func checkSince(a *app) error {
	_, err := a.since()
	return err
}

func runExport(ctx context.Context, a *app) error {
	began, path := a.Now(), a.args.value(flagExport)
	since, _ := a.since() // checkSince has passed it
	a.logf("[export] バンドルを書き出します\n  DB: %s", a.shownPath())
	done, err := a.newSyncer(a.newProgress()).Export(ctx, path, since)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	a.logf("  %s（%s）: 法令 %d 件、本文 %d 版、キャッシュ %d 件", path, cache.Size(info.Size()), done.Laws, done.Texts, done.CacheEntries)
	a.logf("  last_sync_date: %s（これを取り込んだミラーへの次の差分は --since %s）", done.DataDate, done.DataDate)
	a.logf("[完了] 全体 %s", duration(a.Now().Sub(began)))
	return nil
}
