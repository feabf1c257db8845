package verify

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// weigh settles a citation whose law is a guess, given the verdict in that law. A guess never raises an
// alarm, and unless it is likely it is found only where a caption, a quotation or another citation in
// the text bears it out.
func (d *draft) weigh(ctx context.Context, c prose.Citation, guessed Verdict, day law.Day) (Verdict, error) {
	guessed.Guessed = true
	plain := c.Quote == "" && (c.Bracket == "" || prose.IsRemark(c.Bracket))
	likely := c.Confidence == prose.Likely && guessed.Status == Found
	if bearsOut(guessed) || likely && plain {
		return guessed, nil
	}
	own := Verdict{Claim: c.Claim, Status: NotChecked, Ground: NoStatute}
	own.Claim.Kind = prose.Document
	if c.Confidence == prose.Unlikely && plain {
		return own, nil
	}
	possible, err := d.possibleLaws(ctx, c, day)
	if err != nil {
		return guessed, err
	}
	borneOut := slices.DeleteFunc(slices.Clone(possible), func(v Verdict) bool { return !bearsOut(v) })
	citedElsewhere := slices.DeleteFunc(slices.Clone(possible), func(v Verdict) bool { return !d.isSpelled(v) })
	switch {
	case len(borneOut) == 1:
		return borneOut[0], nil
	case likely:
		return guessed, nil
	case c.Confidence == prose.Unlikely:
		return own, nil
	case len(citedElsewhere) == 1 && guessed.Status == Found && d.isSpelled(guessed):
		return guessed, nil
	}
	return doubted(guessed, possible), nil
}

func (d *draft) isSpelled(v Verdict) bool {
	return d.spelled[citedArticle{v.Text.Identity.ID, v.Found.Place}]
}

// bearsOut reports whether the words of a citation show that it is of the provision that was found.
func bearsOut(v Verdict) bool {
	return v.Status == Found && (v.Quoted || v.Captioned && prose.IsDistinctive(v.Claim.Bracket))
}

// possibleLaws returns the verdicts in those of the laws named nearby that a citation is true of.
func (d *draft) possibleLaws(ctx context.Context, c prose.Citation, day law.Day) ([]Verdict, error) {
	var possible []Verdict
	for _, other := range c.Others {
		claim := c.Claim
		claim.Source = other
		v, err := d.check(ctx, claim, day)
		if err != nil {
			return nil, err
		}
		if v.Status == Found && !slices.ContainsFunc(possible, func(p Verdict) bool { return p.Text.Identity.ID == v.Text.Identity.ID }) {
			v.Guessed = true
			possible = append(possible, v)
		}
	}
	return possible, nil
}

// doubted returns the verdict on a guess that nothing bears out, with the laws that it may mean.
func doubted(guessed Verdict, possible []Verdict) Verdict {
	if guessed.Status == NotChecked {
		return guessed
	}
	guessed.Status, guessed.Captioned, guessed.Quoted = Ambiguous, false, false
	guessed.Laws = slices.Clone(guessed.Laws)
	for _, v := range possible {
		guessed.Laws = append(guessed.Laws, v.Text.Identity.Listed)
	}
	if len(guessed.Laws) == 0 && guessed.Text != nil && guessed.Ground == NoGround {
		guessed.Laws = []source.Listed{guessed.Text.Identity.Listed}
	}
	return guessed
}
