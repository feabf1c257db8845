package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// runPrefetch goes on to the next law after a failure, and fails at the end.
func runPrefetch(ctx context.Context, a *app) (err error) {
	if a.client.Offline() {
		return egov.ErrOffline
	}
	_, src := a.newServer()
	defer func() { err = errors.Join(err, src.Close()) }()
	var lawIDs []string
	for _, name := range a.args[flagPrefetch] {
		id, failure := a.prefetch(ctx, src, name)
		if id != "" {
			lawIDs = append(lawIDs, id)
		}
		if ctx.Err() != nil {
			a.logf("[ERROR] 中断しました。%s", resumable)
			return errReported
		}
		if failure == nil {
			continue
		}
		err = errReported
		a.logf("[ERROR] %s: %s", name, wording.Failed(failure))
		if unknown, ok := errors.AsType[*source.NameError](failure); ok {
			for _, c := range append(unknown.Candidates, unknown.Similar...) {
				a.logf("  候補: %s（%s、%s）", c.Title, c.Num, c.ID)
			}
		} else if _, ok := errors.AsType[*egov.Error](failure); ok {
			a.logf("  %s", resumable)
		}
	}
	return cmp.Or(a.movePrefetched(ctx, lawIDs), err)
}

// movePrefetched puts the texts into the mirror. Without one that can be written they stay in the
// cache, where they can be read but not searched.
func (a *app) movePrefetched(ctx context.Context, lawIDs []string) error {
	if len(lawIDs) == 0 {
		return nil
	}
	err := a.newSyncer(a.newProgress()).TakePrefetched(ctx, lawIDs)
	switch {
	case errors.Is(err, mirror.ErrNoMirror):
		return nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		a.logf("[WARN] %v。本文はキャッシュに保存したので読めますが、その時点の検索はできません", err)
		return nil
	}
	return err
}

// prefetch returns the law's id, if it has fetched any of it.
func (a *app) prefetch(ctx context.Context, src *source.Source, name string) (lawID string, err error) {
	session, bar := src.Begin(), a.newProgress()
	defer session.End()
	done, err := session.Prefetch(ctx, name, func(p source.Prefetched) {
		bar.show(p.Identity.Title, int64(p.Revisions), int64(p.Total), fmt.Sprintf("%s: %d / %d 版", p.Identity.Title, p.Revisions, p.Total))
	})
	bar.clear()
	for _, missing := range done.Missing {
		a.logf("[WARN] 取得できないものがあります: %v", missing)
	}
	if done.Revisions > 0 {
		lawID = done.Identity.ID
	}
	if err != nil {
		return lawID, err
	}
	a.printf("%s（%s）: %d 版と添付ファイル %d 件を保存しました", done.Identity.Title, done.Identity.ID, done.Revisions, done.Attachments)
	if done.Revisions < done.Total {
		return lawID, fmt.Errorf("改正履歴の %d 版のうち %d 版の本文を e-Gov から取得できません", done.Total, done.Total-done.Revisions)
	}
	return lawID, nil
}
