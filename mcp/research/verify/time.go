package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// readThenFollow reads a citation in the law of the day of writing, and follows it to the day asked about.
func (d *draft) readThenFollow(ctx context.Context, c prose.Citation, siblings []prose.Citation) (Verdict, error) {
	then, err := d.read(ctx, c, siblings, d.WrittenOn)
	switch {
	case err != nil:
		return then, err
	case then.Ground == Unavailable:
		// What is wrong today is worth saying. What seems right may be another provision than was meant.
		now, err := d.read(ctx, c, siblings, d.At)
		if now.Status == Found && now.Found.Node != nil {
			now = now.failed(NotChecked, NoTextThen, then.Err)
		}
		return now, err
	case then.Status != Found:
		return then, nil
	}
	now, err := d.load(ctx, then.Text.Identity, d.At)
	if err != nil {
		return d.unloaded(Verdict{Claim: c.Claim}, err, d.At)
	}
	return d.follow(ctx, then, now)
}

// follow takes a verdict of Found on to a later text of its law.
func (d *draft) follow(ctx context.Context, v Verdict, now *source.Text) (Verdict, error) {
	v.Then, v.Text = v.Text, now
	if now.Standing == mirror.Repealed && v.Then.Standing != mirror.Repealed {
		v.Trail = &history.Trail{Gone: true}
		return v.with(Deleted, RepealedSince), nil
	}
	if v.Found.Node == nil {
		if !slices.Equal(divisionTitles(v.Then, v.Claim.Division), divisionTitles(now, v.Claim.Division)) {
			return v.with(Changed, Amended), nil
		}
		return v, nil
	}
	trail, err := d.line(v.Then).FollowTo(ctx, v.Found, now)
	v.Trail = &trail
	switch {
	case trail.Gone:
		return v.with(Deleted, Amended), err
	case trail.Moved:
		v.Correction = &trail.End.Address
		return v.with(Moved, Amended), err
	case trail.Reworded:
		return v.with(Changed, Amended), err
	}
	return v, err
}

// divisionTitles returns the headings of the divisions that a citation such as 第3章 names.
func divisionTitles(text *source.Text, cited string) []string {
	var titles []string
	for _, i := range text.FindDivisions(law.ScanDivisions(cited)) {
		titles = append(titles, strings.Join(strings.Fields(text.Divisions[i].Title), ""))
	}
	return titles
}

// reassignmentYears is how long after a number has passed to another provision a text may mean the former.
const reassignmentYears = 5

// withReassignments adds the provisions that had a citation's number lately, unless its caption or
// quotation shows that it means the present one.
func (d *draft) withReassignments(ctx context.Context, v Verdict) (Verdict, error) {
	since := law.DayOf(d.session.When(d.At).Day.Time().AddDate(-reassignmentYears, 0, 0))
	switch {
	case v.Ground == NoTextThen:
		since = d.WrittenOn.Add(1)
	case d.WrittenOn != "", v.Found.Node == nil, v.Status != Found && v.Status != CaptionMismatch && v.Status != QuoteMismatch:
		return v, nil
	}
	all, err := d.line(v.Text).Reassignments(ctx, v.Found, since)
	for _, r := range all {
		captioned := prose.Describes(v.Claim.Bracket, law.Caption(r.Former.Provision))
		quoted := v.Claim.Quote != "" && prose.NewWording(law.CaptionAndBody(quotable(r.Former))).Missing(v.Claim.Quote) == ""
		if v.Status == Found && (v.Captioned && !captioned || v.Quoted && !quoted) {
			continue
		}
		v.Reassigned = append(v.Reassigned, r)
		if v.Status == Found && captioned && !v.Captioned && !v.Guessed {
			v.Words, v.Captioned = law.Caption(v.Found.Provision), true
			v = v.with(CaptionMismatch, OtherCaption)
		}
		if !r.Trail.Gone && (captioned || quoted || v.Correction == nil) {
			v.Correction = &r.Trail.End.Address
		}
	}
	return v, err
}

// checkFormer checks a claim in the text from just before the amendment that it names, if that can be had.
func (d *draft) checkFormer(ctx context.Context, claim prose.Claim) (Verdict, error) {
	unchecked := Verdict{Claim: claim, Status: NotChecked, Ground: NoStatute}
	stated := claim
	stated.Kind, stated.Before = prose.Statute, ""
	known, err := d.identify(ctx, stated.Source, d.At)
	if known.verdict.Status != "" || err != nil {
		return unchecked, err
	}
	day := d.dayBefore(ctx, known.id, claim.Before)
	if day == "" {
		return unchecked, ctx.Err()
	}
	v, err := d.lawOf(ctx, stated, day)
	// A text that has the amending law's 附則 has had an earlier stage of its changes.
	if v.Text == nil || supplOf(v.Text.Outline, claim.Before) != 0 {
		return unchecked, err
	}
	v, err = d.checkProvision(ctx, v)
	v.Claim = claim
	if v.Status == Found {
		v.Ground = FormerText
	}
	return v, err
}

type amendmentKey struct{ lawID, number string }

// dayBefore returns the last day before an amending law first changed a law, or "" if that is not known.
func (d *draft) dayBefore(ctx context.Context, id source.Identity, number string) law.Day {
	key := amendmentKey{id.ID, law.LawNumKey(number)}
	day, seen := d.daysBefore[key]
	if seen || len(d.daysBefore) == MaxLiveLaws {
		return day
	}
	if known, err := d.session.History(ctx, id); err == nil {
		for _, revision := range known.Revisions { // newest first
			if revision.Enforced != "" && law.LawNumKey(revision.AmendmentLawNum) == key.number {
				day = revision.Enforced.Add(-1)
			}
		}
	}
	d.daysBefore[key] = day
	return day
}
