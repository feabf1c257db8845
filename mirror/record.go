package mirror

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Record is the sync record: which of e-Gov's archives a generation reflects.
type Record struct {
	// LastSyncDate is the data date: the last day whose changes the mirror is known to hold. It is
	// derived from Fulls and Days whenever the record is saved.
	LastSyncDate law.Day `json:"last_sync_date"`
	// LastFullDLAt is when the newest full archive was taken in, in UTC with milliseconds.
	LastFullDLAt string `json:"last_full_dl_at"`
	TotalLaws    int    `json:"total_laws"`
	BulkSource   string `json:"bulk_source"` // all_xml, incremental or bundle

	// Fulls are the dates of the full archives, oldest first.
	Fulls []law.Day `json:"full_archives"`
	// Days are the days whose daily zip was applied or is known not to exist, oldest first.
	Days []Period `json:"days"`
	// StatusesOn is the last day on which /laws was read through.
	StatusesOn law.Day `json:"statuses_on,omitempty"`
	// RegisterOn is the day of the store's register, or "" if it has none.
	RegisterOn law.Day `json:"register_on,omitempty"`
	// HistoriesOn is the day by which the history of every law had been downloaded, or "".
	HistoriesOn law.Day `json:"histories_on,omitempty"`
	// Migrated is the format up to which the generation has been migrated. Format 1 did not write it.
	Migrated int `json:"migrated_to,omitempty"`

	// Quiet are the days, among Days, that were taken to have no zip. A sync asks again for recent ones.
	Quiet []law.Day `json:"quiet_days,omitempty"`
	// HeldSince is the day since which every sync has ended at a day that it could not settle.
	HeldSince law.Day `json:"held_since,omitempty"`
	// DownloadedOn is the last day on which a full archive was downloaded, as against imported.
	DownloadedOn law.Day `json:"downloaded_on,omitempty"`
	// WrongClock says that the machine's clock disagreed with e-Gov's when they were last compared.
	WrongClock bool `json:"wrong_clock,omitempty"`
	// NeedsFull says that a repair lost what e-Gov had said about some laws, which a full archive restores.
	NeedsFull bool `json:"needs_full,omitempty"`
	// CheckedAt is when the last sync that settled every day began, in UTC with milliseconds.
	CheckedAt string `json:"checked_at,omitempty"`
	// CitationRules is the ref.Rules by which the generation's citation graph was derived.
	CitationRules int `json:"citation_rules,omitempty"`
	// TermRules is the define.Rules by which its table of terms was derived, or 0 if it has none.
	TermRules int `json:"term_rules,omitempty"`
	// TransitionRules is the same for transition.Rules and its table of transitional rules.
	TransitionRules int `json:"transition_rules,omitempty"`
}

// Period is a run of days, both ends included.
type Period struct {
	From law.Day `json:"from"`
	To   law.Day `json:"to"`
}

// DataDate returns the last day whose changes the mirror is known to hold.
func (rec *Record) DataDate() law.Day { return rec.LastSyncDate }

// GraphIsCurrent reports whether this program would derive the same citation graph.
func (rec *Record) GraphIsCurrent() bool { return rec.CitationRules == ref.Rules }

// MayLackNewLaws reports whether the mirror's last days came from zips alone. A full zip has no law
// that is promulgated and yet to start: only a sync, or a bundle from a mirror that syncs, brings those.
func (rec *Record) MayLackNewLaws() bool { return rec.RegisterOn < rec.DataDate() }

// NewestFull returns the date of the newest full archive, or "".
func (rec *Record) NewestFull() law.Day {
	if len(rec.Fulls) == 0 {
		return ""
	}
	return rec.Fulls[len(rec.Fulls)-1]
}

// AddFull records a full archive of that date.
func (rec *Record) AddFull(date law.Day) {
	rec.Fulls = append(slices.Clone(rec.Fulls), date)
	slices.Sort(rec.Fulls)
	rec.Fulls = slices.Compact(rec.Fulls)
	rec.LastSyncDate = rec.reach(rec.NewestFull())
}

// AddDays records that the mirror holds the changes of those days, or that there were none.
func (rec *Record) AddDays(from, to law.Day) {
	rec.Days = joined(append(slices.Clone(rec.Days), Period{from, to}))
	rec.LastSyncDate = rec.reach(rec.NewestFull())
}

// joined sorts one or more periods in place, and joins those that touch.
func joined(periods []Period) []Period {
	slices.SortFunc(periods, func(a, b Period) int { return cmp.Compare(a.From, b.From) })
	result := periods[:1]
	for _, p := range periods[1:] {
		if last := &result[len(result)-1]; p.From <= last.To.Add(1) {
			last.To = max(last.To, p.To)
		} else {
			result = append(result, p)
		}
	}
	return result
}

// AddQuiet records that a day had no changes, unless the mirror already holds that day.
func (rec *Record) AddQuiet(day law.Day) {
	if !rec.Holds(day) {
		rec.AddDays(day, day)
		rec.Quiet = append(slices.Clone(rec.Quiet), day)
		slices.Sort(rec.Quiet)
	}
}

// Holds reports whether a day needs no zip: it has been applied, was quiet, or has a full archive.
func (rec *Record) Holds(day law.Day) bool {
	return slices.Contains(rec.Fulls, day) || slices.ContainsFunc(rec.Days, func(p Period) bool { return p.From <= day && day <= p.To })
}

// Lists reports whether the newest full archive, or a daily zip since, has the law.
func (rec *Record) Lists(l *Law) bool {
	return slices.ContainsFunc(l.Revisions, func(r Revision) bool { return r.LastListed >= rec.NewestFull() })
}

// reach returns the last day that follows a full archive without a gap.
func (rec *Record) reach(full law.Day) law.Day {
	for _, p := range rec.Days {
		if full != "" && p.To > full && (p.From <= full || p.From == full.Add(1)) {
			return p.To
		}
	}
	return full
}

// Knows reports whether the mirror saw every law as it stood on that day.
func (rec *Record) Knows(day law.Day) bool {
	return slices.ContainsFunc(rec.Fulls, func(full law.Day) bool { return full <= day && day <= rec.reach(full) })
}

// Known returns the periods for which Knows is true.
func (rec *Record) Known() []Period {
	var known []Period
	for _, full := range rec.Fulls {
		if len(known) == 0 || known[len(known)-1].To < full {
			known = append(known, Period{full, rec.reach(full)})
		}
	}
	return known
}

// Gaps returns the missing days that hold the data date back from later days already applied.
func (rec *Record) Gaps() []Period {
	var gaps []Period
	reached := rec.DataDate()
	for _, p := range rec.Days {
		if reached != "" && p.From > reached {
			gaps = append(gaps, Period{reached.Add(1), p.From.Add(-1)})
			reached = p.To
		}
	}
	return gaps
}
