package sync

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// lastDay is later than every pending revision, even one with the placeholder year 2117.
const lastDay law.Day = "2199-12-31"

// explainAbsence asks why a day that is over has no zip: the update list or, if that is unusable, /laws.
func (r *run) explainAbsence(ctx context.Context, day law.Day) (Outcome, error) {
	count, err := r.Client.UpdateCount(ctx, day)
	switch {
	case err != nil:
		return r.explainByListing(ctx, day, err)
	case count > 0:
		return Hidden, fmt.Errorf("更新法令一覧には %d 件あるのに、差分の zip を取得できません。e-Gov がまだ作成していないか、障害が起きています", count)
	}
	return Quiet, nil
}

func (r *run) explainByListing(ctx context.Context, day law.Day, listFailure error) (Outcome, error) {
	changed, err := r.changedOn(ctx, day)
	switch {
	case err != nil:
		return Unconfirmed, fmt.Errorf("差分の zip がなく、更新のない日か障害かを、更新法令一覧でも法令の一覧でも確かめられません: %w。%w", listFailure, err)
	case changed != "":
		return Hidden, fmt.Errorf("%s がこの日に更新されたのに、差分の zip を取得できません。e-Gov がまだ作成していないか、障害が起きています", changed)
	}
	return Quiet, nil
}

// changedOn returns a revision that a zip of that day would have, or "". /laws gives one revision of
// each law, so it is read for today and for the last pending revisions.
func (r *run) changedOn(ctx context.Context, day law.Day) (law.RevisionID, error) {
	laws, err := r.lawsByID()
	if err != nil {
		return "", err
	}
	for _, asOf := range []law.Day{"", lastDay} {
		listing, err := r.listing(ctx, asOf)
		if asOf != "" && egov.CodeOf(err) != "" {
			continue
		} else if err != nil {
			return "", err
		}
		for _, entry := range listing {
			said, ok := describe(entry, r.today)
			if ok && !entry.Revision.Ended() && said.belongsInZip(day, laws[said.ID.LawID()]) {
				return said.ID, nil
			}
		}
	}
	return "", nil
}

// belongsInZip reports whether the revision was published or took effect on that day. A new law and a
// correction of a text in force do not count: zips may lack those, and the sync fetches them anyway.
func (d *described) belongsInZip(day law.Day, ours *mirror.Law) bool {
	if d.ID.AmendingID() == "" && d.Date() != day {
		return false
	}
	var held *mirror.Revision
	if ours != nil {
		held = ours.Revision(d.ID)
	}
	if held == nil || held.APIOnly {
		return dayOfUpdate(d.Updated) == day || d.Amendment.Promulgated == day || !d.Flagged && d.Date() == day
	}
	if d.Flagged {
		return dayOfUpdate(d.Updated) == day && held.TextOn < day
	}
	return held.Flagged && d.Date() == day
}
