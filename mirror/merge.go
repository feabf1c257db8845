package mirror

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Hear records what another mirror knows of a revision, but for its text, as Observe does.
func (l *Law) Hear(theirs *Revision) *Revision {
	ours := l.Revision(theirs.ID)
	apiOnly := theirs.APIOnly && (ours == nil || ours.APIOnly || ours.LastListed < theirs.LastListed) ||
		ours != nil && ours.APIOnly && ours.LastListed > theirs.LastListed
	r := l.Observe(theirs.ID, theirs.Listing, theirs.LastListed)
	r.APIOnly = apiOnly
	r.FirstListed = min(r.FirstListed, theirs.FirstListed)
	if !r.Stored() && r.LastListed == theirs.LastListed {
		r.Header = theirs.Header
	}
	return r
}

// HearAPI takes from another mirror's law whatever the API told it later than it told this one.
func (l *Law) HearAPI(theirs *Law) {
	if theirs.History.On > l.History.On {
		l.History = theirs.History
	}
	if theirs.Status.On > l.Status.On {
		l.Status = theirs.Status
	}
}

// Merge adds the archives and days of another mirror's record, once its laws have been merged.
func (rec *Record) Merge(theirs *Record) {
	if theirs.NewestFull() > rec.NewestFull() {
		rec.LastFullDLAt = theirs.LastFullDLAt
	}
	for _, day := range theirs.Quiet {
		rec.AddQuiet(day)
	}
	for _, full := range theirs.Fulls {
		rec.AddFull(full)
	}
	for _, p := range theirs.Days {
		rec.AddDays(p.From, p.To)
	}
	rec.StatusesOn = max(rec.StatusesOn, theirs.StatusesOn)
	rec.RegisterOn = max(rec.RegisterOn, theirs.RegisterOn)
	rec.HistoriesOn = max(rec.HistoriesOn, theirs.HistoriesOn)
}

// After returns the record without its claims to that day and earlier ones.
func (rec *Record) After(day law.Day) Record {
	after := *rec
	after.Fulls = slices.DeleteFunc(slices.Clone(rec.Fulls), func(full law.Day) bool { return full <= day })
	after.Quiet = slices.DeleteFunc(slices.Clone(rec.Quiet), func(quiet law.Day) bool { return quiet <= day })
	after.Days = slices.DeleteFunc(slices.Clone(rec.Days), func(p Period) bool { return p.To <= day })
	if len(after.Days) > 0 && after.Days[0].From <= day {
		after.Days[0].From = day.Add(1)
	}
	return after
}

// ForgetDays gives up the days since the newest full archive.
func (rec *Record) ForgetDays() {
	full := rec.NewestFull()
	rec.Days = slices.DeleteFunc(slices.Clone(rec.Days), func(p Period) bool { return p.From > full })
	if n := len(rec.Days); n > 0 {
		rec.Days[n-1].To = min(rec.Days[n-1].To, full)
	}
	rec.LastSyncDate, rec.Quiet = full, nil
	rec.StatusesOn, rec.DownloadedOn, rec.HeldSince, rec.CheckedAt = "", "", "", ""
}

// Retreat is ForgetDays for a mirror that has lost what e-Gov said about some laws. It also asks for a
// full archive again.
func (rec *Record) Retreat() {
	rec.ForgetDays()
	rec.HistoriesOn, rec.NeedsFull = "", true
}
