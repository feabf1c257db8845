package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// resumable is what to tell of a download that keeps what it has fetched.
const resumable = "保存済みの分は残っていて、やり直すと続きから取得します"

func runHistory(ctx context.Context, a *app) error {
	if a.client.Offline() {
		return egov.ErrOffline
	}
	if _, err := a.dir.ReadState(); errors.Is(err, mirror.ErrNoMirror) {
		if err := runFull(ctx, a); err != nil {
			return err
		}
	}
	began, out := a.Now(), a.newProgress()
	a.logf("[bulk-download-history] 全法令の過去の版を、よく使われる法令から順に取得します。いつ止めても続きから再開できます\n  DB: %s", a.shownPath())
	result, err := a.newSyncer(out).DownloadHistory(ctx, sync.HistoryOptions{Progress: out.history, Backoff: 2 * a.Egov.Backoff})
	out.clear()
	for _, missing := range result.Refused[:min(len(result.Refused), maxListed)] {
		a.logf("[WARN] e-Gov にありません: %v", missing)
	}
	for _, failure := range result.Failed[:min(len(result.Failed), maxListed)] {
		a.logf("[WARN] %v", failure)
	}
	switch {
	case ctx.Err() != nil && err != nil:
		a.logf("[ERROR] 中断しました。%s", resumable)
		return errReported
	case err != nil && result.Laws+result.Texts+len(result.Failed) > 0:
		return fmt.Errorf("%w。%s", err, resumable)
	case err != nil:
		return err
	}
	a.logf("[完了] %d 法令の履歴と %d 版の本文を取得しました（e-Gov にないもの %d 件）。全体 %s", result.Laws, result.Texts, len(result.Refused), duration(a.Now().Sub(began)))
	a.logf("  %s 以降のどの日の法令も、オフラインで読めます", mirror.HistoryBegins)
	return nil
}

// history shows a history download. In a log, that is a line for its first law and for each hundredth.
func (p *progress) history(h sync.HistoryProgress) {
	left := fmt.Sprintf("残り約 %d 時間 %d 分", h.Left/time.Hour, (h.Left%time.Hour+time.Minute-1)/time.Minute)
	line := fmt.Sprintf("履歴: %d / %d 法令、%s (ETA %s)", h.Done, h.Total, left, p.Now().Add(h.Left).Format("01-02 15:04"))
	if p.terminal {
		_, _ = fmt.Fprintf(p.Stderr, "\r\x1b[K  %s", line)
		p.midLine = true
		return
	}
	if hundredths := 100*h.Done/h.Total + 1; hundredths != p.hundredths {
		p.hundredths = hundredths
		p.logf("  %s", line)
	}
}
