package sync

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// buildHour is when e-Gov starts to build a day's zips: most likely UTC, which is the next midnight in Japan.
const buildHour = 15

// stampedDate reads a full archive's date from its entries, never from the clock.
//
// Stamps that are not e-Gov's mean that the files were copied, which may have renewed them. A date
// that is too late would lose days for good, while one that is too early only costs some daily zips,
// so the list then decides, unless it is too sparse to say anything.
func (a *Archive) stampedDate() law.Day {
	files := slices.SortedFunc(maps.Values(a.xml), func(a, b *zip.File) int { return a.Modified.Compare(b.Modified) })
	median := files[len(files)/2]
	stamp := median.Modified
	date := law.Day(stamp.Add(-buildHour * time.Hour).Format(time.DateOnly))
	if stamp.Hour() == buildHour && stamp.Minute() < 10 {
		return date
	}
	proven := a.lastDayShown(date)
	renewed := slices.ContainsFunc(a.Rows, func(row Row) bool { // e-Gov would have cleared this flag
		return row.Flagged && row.Note == "" && proven < row.ID.Date() && row.ID.Date() <= date
	})
	if proven == "" || proven == date || !renewed && (a.builtLate(median) || date.Sub(proven) > 31) {
		return date
	}
	a.Notes = append(a.Notes, fmt.Sprintf("ファイルの日時（%s）が e-Gov の付けたものではないため、一覧の内容から確かに言える %s を zip の日付とします",
		stamp.Format("2006-01-02 15:04"), proven))
	return proven
}

// builtLate reports whether an entry's stamp can be that of a slow build. e-Gov's entries have no
// extra fields, while most archivers add one for the time.
func (a *Archive) builtLate(f *zip.File) bool {
	inBuildHour := f.Modified.Hour() == buildHour && (f.Modified.Minute() < 30 || len(f.Extra) == 0)
	return inBuildHour || a.downloaded && law.DayOf(f.Modified) >= mirror.HistoryBegins
}

// lastDayShown returns the last day of which the list shows something, given the date of the stamps.
func (a *Archive) lastDayShown(stamped law.Day) law.Day {
	// Real lists have stray dates, and only stamps that were reset can be long before a true one.
	limit := stamped.Add(1)
	if stamped < mirror.HistoryBegins {
		limit = lastDay
	}
	var shown law.Day
	for _, row := range a.Rows {
		if row.Amendment.Promulgated <= limit {
			shown = max(shown, row.Amendment.Promulgated)
		}
		eve := row.ID.Date().Add(-1) // it may have arrived a day early
		if !row.Flagged && eve <= stamped {
			shown = max(shown, eve)
		}
	}
	return shown
}
