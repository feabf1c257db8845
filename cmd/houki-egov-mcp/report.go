package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// maxListed is how many unreadable revisions a report names. --status --json has them all.
const maxListed = 20

func counts(c sync.Counts) string {
	text := fmt.Sprintf("%d 件 upsert", c.Upserted)
	if c.Unchanged > 0 {
		text += fmt.Sprintf(", %d 件 unchanged", c.Unchanged)
	}
	if len(c.Failures) > 0 {
		text += fmt.Sprintf(", %d 件 failed", len(c.Failures))
	}
	return text
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	seconds := int(d.Round(time.Second).Seconds())
	return fmt.Sprintf("%dm%ds", seconds/60, seconds%60)
}

func (a *app) reportIngest(c sync.Counts, out *progress) {
	a.reportFailures(c)
	a.logf("  ingest 完了: %s (%s)", counts(c), duration(a.Now().Sub(cmp.Or(out.ingestBegan, a.Now())))) // an empty bundle never begins
	a.reportStatusChanges(c)
}

func (a *app) reportStatusChanges(c sync.Counts) {
	if c.StatusChanged > 0 {
		a.logf("  状態の更新: %d 件 （本文は同じで、未施行の印だけが変わりました）", c.StatusChanged)
	}
}

func (a *app) reportFailures(c sync.Counts) {
	for _, failure := range c.Failures[:min(len(c.Failures), maxListed)] {
		a.logf("[WARN] %s を読めません: %v", failure.ID, failure.Err)
	}
}

func (a *app) reportDataDate(rec *mirror.Record) {
	a.logf("  last_sync_date: %s", rec.DataDate())
	for _, warning := range []string{gapWarning(rec), a.needsFullWarning(rec)} {
		if warning != "" {
			a.logf("%s", warning)
		}
	}
}

// gapWarning names the days that hold the data date back, or is "".
func gapWarning(rec *mirror.Record) string {
	var gaps []string
	for _, gap := range rec.Gaps() {
		if gap.From == gap.To {
			gaps = append(gaps, string(gap.From))
		} else {
			gaps = append(gaps, fmt.Sprintf("%s 〜 %s", gap.From, gap.To))
		}
	}
	if gaps == nil {
		return ""
	}
	return fmt.Sprintf("[WARN] 次の日の差分がないため、last_sync_date は %s から進みません: %s。--sync を実行するか、その日の zip を --import してください。更新のなかった日なら --no-changes-on で指定します",
		rec.DataDate(), strings.Join(gaps, ", "))
}

// overdueWarning counts the revisions that should have lost their flag by now, or is "".
func (a *app) overdueWarning(rec *mirror.Record, census mirror.Census) string {
	if census.Overdue == 0 {
		return ""
	}
	return fmt.Sprintf("[WARN] 施行日が last_sync_date (%s) より前なのに未施行のままの版が %d 件あります。e-Gov で施行済みになっていれば、全件のダウンロード 1 回で直ります: %s",
		rec.DataDate(), census.Overdue, a.command(flagFull))
}
