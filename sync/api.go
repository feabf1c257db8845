package sync

import (
	"context"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// described is a revision as the API described it, with the `updated` of /laws or /law_revisions.
// That of /law_data is another, and cannot be compared with these.
type described struct {
	mirror.Revision
	// past says that it was superseded before the newest full archive, or ended the law.
	past bool
}

func describe(entry egov.Law, on law.Day) (*described, bool) {
	r, ok := mirror.RevisionOf(entry, on)
	if !ok {
		return nil, false
	}
	r.Updated, r.APIOnly = entry.Revision.Updated, true
	r.FirstListed, r.LastListed = on, on
	return &described{Revision: *r}, true
}

// dayOfUpdate returns the day of an `updated`, or "".
func dayOfUpdate(updated string) law.Day {
	instant, err := time.Parse(time.RFC3339, updated)
	if err != nil {
		return ""
	}
	return law.DayOf(instant)
}

// outdates reports whether e-Gov has registered the text again since the mirror got it.
func (d *described) outdates(held *mirror.Revision) bool {
	day := dayOfUpdate(d.Updated)
	if held.Updated == "" { // an archive has all of its day
		return day > held.TextOn
	}
	return d.Updated != held.Updated && day >= held.TextOn
}

// needsText reports whether the law lacks the revision's text, or has an older one.
func (d *described) needsText(l *mirror.Law) bool {
	held := l.Revision(d.ID)
	return held == nil || !held.Stored() || d.outdates(held)
}

// enter returns the law's record of the revision, which it adds if there is none.
func (d *described) enter(l *mirror.Law) *mirror.Revision {
	if l.Revision(d.ID) == nil {
		l.Revisions = append(l.Revisions, d.Revision)
	}
	return l.Revision(d.ID)
}

// awaitedText is why a revision counts as unreadable until the API has given its text. If that
// fails, the text before it is served only with a notice, and the next sync asks again.
const awaitedText = "e-Gov に新しい本文がありますが、まだ取得できていません"

// await marks the revision's text as one to fetch.
func (d *described) await(l *mirror.Law, on law.Day) {
	r := d.enter(l)
	r.Unreadable, r.UnreadableOn, r.Updated = awaitedText, on, d.Updated
}

// listed is an answer of /laws.
type listed struct {
	laws []egov.Law
	err  error
}

// listing reads all of /laws, once in a run. An asOf of "" is today.
func (r *run) listing(ctx context.Context, asOf law.Day) ([]egov.Law, error) {
	answer, asked := r.listings[asOf]
	if !asked {
		answer.laws, answer.err = r.Client.WithoutRetries().AllLaws(ctx, asOf)
		r.listings[asOf] = answer
	}
	return answer.laws, answer.err
}

// describeHistory returns the revisions of a history that was read on a day, newest first. A repeal
// that lies ahead is left out, since it would be announced as an amendment.
func describeHistory(history *egov.History, on, newestFull law.Day) []*described {
	var revisions []*described
	var current law.Day
	for _, info := range history.Revisions {
		d, ok := describe(egov.Law{Info: history.Info, Revision: info}, on)
		if !ok || d.Flagged && info.Ended() {
			continue
		}
		if !d.Flagged {
			superseded := current != "" && d.Date() <= newestFull
			d.past = superseded || on <= newestFull || endOf(history, on) != nil
			current = max(current, d.Date())
		}
		if d.past {
			d.FirstListed, d.LastListed = "", ""
		}
		revisions = append(revisions, d)
	}
	return revisions
}

// endOf returns the revision that had ended the law by that day, or nil.
func endOf(history *egov.History, on law.Day) *egov.RevisionInfo {
	for i := range history.Revisions {
		if info := &history.Revisions[i]; info.Enforced <= on && info.Status != "UnEnforced" {
			if info.Ended() {
				return info
			}
			break
		}
	}
	return nil
}

// takeOrder records a history that was read on a day, unless the law has a newer one. It reports
// false for an answer that is older than it should be, as some cache may give.
func (r *run) takeOrder(l *mirror.Law, revisions []*described, on law.Day) bool {
	order := make([]law.RevisionID, len(revisions))
	for i, d := range revisions {
		order[i] = d.ID
	}
	if len(order) == 0 || missesLatestZip(l, order, on) {
		return false
	}
	if on < l.History.On {
		return true
	}
	l.History = mirror.History{On: on, Order: order}
	for _, d := range revisions {
		if held := l.Revision(d.ID); held != nil && held.LastListed < on {
			r.correctListing(l, held, d, on)
		}
	}
	return true
}

// missesLatestZip reports whether a history has none of the revisions that a zip listed in the week
// before it was read.
func missesLatestZip(l *mirror.Law, order []law.RevisionID, on law.Day) bool {
	var latest law.Day
	for i := range l.Revisions {
		if r := &l.Revisions[i]; !r.APIOnly {
			latest = max(latest, r.LastListed)
		}
	}
	if latest < on.Add(-mirror.TrailingDays) || latest > on {
		return false
	}
	return !slices.ContainsFunc(l.Revisions, func(r mirror.Revision) bool { return r.LastListed >= latest && slices.Contains(order, r.ID) })
}

// correctListing takes the API's word where the zips have missed something: that a revision has
// taken effect, or that a full archive was wrong to leave it out.
func (r *run) correctListing(l *mirror.Law, held *mirror.Revision, d *described, on law.Day) {
	zipIsDue := held.Date() <= max(r.Record.DataDate(), on.Add(-2))
	tookEffect := held.Flagged && !d.Flagged && zipIsDue
	switch {
	case d.past && tookEffect:
		held.Flagged = false
	case d.past, on <= r.Record.NewestFull():
	case tookEffect, r.Record.Withdrawn(l, held):
		held.Flagged, held.Note = d.Flagged, d.Note
		held.LastListed, held.APIOnly = on, true
	}
}
