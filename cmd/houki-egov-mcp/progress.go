package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// e-Gov never gives the size of a zip, so progress is a share of these.
const (
	fullZipBytes  = mirror.FullZipBytes
	dailyZipBytes = 5 << 20
)

// progress shows a sync.Syncer's work on stderr: as bars on a terminal, and as a line for each tenth in a log.
type progress struct {
	*app
	terminal bool
	// steps numbers the download and the ingest of a command that takes one zip.
	steps bool

	zip                        string
	downloadBegan, ingestBegan time.Time
	task                       string
	bar                        *progressbar.ProgressBar
	tenths                     int64
	hundredths                 int
	midLine                    bool // the cursor is after a line that is rewritten in place
}

func (a *app) newProgress() *progress {
	f, isFile := a.Stderr.(*os.File)
	return &progress{app: a, terminal: isFile && term.IsTerminal(int(f.Fd())) && a.Getenv("TERM") != "dumb"} //nolint:gosec // a descriptor fits
}

// show reports how far a task is. In a log it writes line, unless that is "".
func (p *progress) show(task string, done, total int64, line string) {
	if task != p.task {
		p.clear()
		p.task = task
	}
	if !p.terminal {
		if tenths := 10 * done / total; tenths != p.tenths && line != "" {
			p.tenths = tenths
			p.logf("  %s", line)
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription("  "+task),
			progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(true),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionUseANSICodes(true), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done)
}

// clear ends the task, and takes its bar off the screen.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
	if p.midLine {
		_, _ = fmt.Fprint(p.Stderr, "\r\x1b[K")
	}
	p.task, p.bar, p.tenths, p.midLine = "", nil, 0, false
}

func (p *progress) say(format string, args ...any) {
	p.clear()
	p.logf(format, args...)
}

// logLine returns the line, except for the small zips of a catch-up, which get one line each.
func (p *progress) logLine(full bool, format string, args ...any) string {
	if !full && !p.steps {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (p *progress) Downloading(day law.Day, path string, bytes int64) {
	if path != p.zip {
		p.zip, p.downloadBegan = path, p.Now()
		if p.steps {
			p.say("  保存先 zip: %s\n  DB:         %s\n[1/2] zip をダウンロードしています", path, p.shownPath())
		}
	}
	estimate := int64(dailyZipBytes)
	if day == "" {
		estimate = fullZipBytes
	}
	done := min(bytes, estimate*99/100)
	p.show("DL "+string(day), done, estimate, p.logLine(day == "", "DL: %d%% (%s)", 100*done/estimate, cache.Size(bytes)))
}

func (p *progress) Downloaded(day law.Day, d egov.Download) {
	p.clear()
	if day != "" && !p.steps {
		return
	}
	if d.NoDiff {
		p.say("  差分なし (HTTP %d)", d.Status)
		return
	}
	line := fmt.Sprintf("  DL 完了: %s / %s", cache.Size(d.Bytes), duration(p.Now().Sub(p.downloadBegan)))
	if day == "" {
		line += fmt.Sprintf(" / attempts=%d", d.Attempts)
	}
	p.say("  DL: 100%% (%s)\n%s", cache.Size(d.Bytes), line)
}

func (p *progress) Ingesting(a *sync.Archive, done, total int) {
	if done == 0 {
		p.clear()
		if p.steps {
			p.say("[2/2] ミラーに取り込んでいます")
		}
		if p.ingestBegan.IsZero() {
			p.ingestBegan = p.Now()
		}
	}
	p.show("ingest "+string(a.Date), int64(done), int64(total), p.logLine(a.Full, "ingest: %d / %d laws", done, total))
	if done == total && a.Full && p.terminal {
		p.say("  索引を仕上げています")
	}
}

func (p *progress) Checked(day sync.CheckedDay) {
	text := "差分なし"
	switch day.Outcome {
	case sync.Changed:
		text = fmt.Sprintf("%s (%s, %s)", counts(day.Counts), cache.Size(day.Bytes), duration(day.Took))
	case sync.Hidden:
		text = "未取得（更新はありますが、zip がありません）"
	case sync.Unconfirmed:
		text = "未確認（zip がなく、API でも確かめられません）"
	case sync.Quiet, sync.Running:
	}
	p.say("  [%d/%d] %s: %s", day.N, day.Of, day.Day, text)
}

func (p *progress) Escalating(reason string) {
	p.say("[sync] %s。全件をダウンロードします", reason)
}

func (p *progress) Reconciling(done, total int) {
	p.show("改正履歴の照合", int64(done), int64(total), p.logLine(total >= 20, "改正履歴の照合: %d / %d", done, total))
}

func (p *progress) Warn(err error) { p.say("[WARN] %v", err) }
