package mirror

import (
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Staleness grades the age of the data date.
type Staleness string

// The grades.
const (
	Fresh    Staleness = "fresh"    // under 7 days
	Stale    Staleness = "stale"    // under 30
	Outdated Staleness = "outdated" // anything older
)

// Age returns the whole days since 00:00 UTC of the data date, at least 0, and their grade. UTC is
// what the TypeScript server counts from, and scripts compare against its figures.
func (rec *Record) Age(now time.Time) (days int, staleness Staleness) {
	days = max(0, law.Day(now.UTC().Format(time.DateOnly)).Sub(rec.DataDate()))
	switch {
	case days < 7:
		return days, Fresh
	case days < 30:
		return days, Stale
	}
	return days, Outdated
}

// Timestamp writes an instant as the sync record and responses do: UTC with milliseconds.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
