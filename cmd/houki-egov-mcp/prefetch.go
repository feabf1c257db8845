package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// runPrefetch goes on to the next law after a failure, and fails at the end.
func runPrefetch(ctx context.Context, a *app) (err error) {
	if a.client.Offline() {
		return egov.ErrOffline
	}
	_, src := a.newServer()
	defer func() { err = errors.Join(err, src.Close()) }()
	for _, name := range a.args[flagPrefetch] {
		failure := a.prefetch(ctx, src, name)
		if ctx.Err() != nil {
			a.logf("[ERROR] 中断しました。保存済みの分は残っていて、やり直すと続きから取得します")
			return errReported
		}
		if failure == nil {
			continue
		}
		err = errReported
		a.logf("[ERROR] %s: %v", name, failure)
		if unknown, ok := errors.AsType[*source.NameError](failure); ok {
			for _, c := range unknown.Candidates {
				a.logf("  候補: %s（%s、%s）", c.Title, c.Num, c.ID)
			}
		} else if _, ok := errors.AsType[*egov.Error](failure); ok {
			a.logf("  保存済みの分は残っていて、やり直すと続きから取得します")
		}
	}
	return err
}

func (a *app) prefetch(ctx context.Context, src *source.Source, name string) error {
	session, bar := src.Begin(), a.newProgress()
	defer session.End()
	done, err := session.Prefetch(ctx, name, func(p source.Prefetched) {
		bar.show(p.Identity.Title, int64(p.Revisions), int64(p.Total), fmt.Sprintf("%s: %d / %d 版", p.Identity.Title, p.Revisions, p.Total))
	})
	bar.clear()
	for _, missing := range done.Missing {
		a.logf("[WARN] 取得できないものがあります: %v", missing)
	}
	if err != nil {
		return err
	}
	a.printf("%s（%s）: %d 版と添付ファイル %d 件を保存しました", done.Identity.Title, done.Identity.ID, done.Revisions, done.Attachments)
	if done.Revisions < done.Total {
		return fmt.Errorf("改正履歴の %d 版のうち %d 版の本文を e-Gov から取得できません", done.Total, done.Total-done.Revisions)
	}
	return nil
}
