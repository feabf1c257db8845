// Package query reads what a person types into a search box (words, a citation, a law's name or a
// question), searches the mirror for it, and says what the search could not cover. Nothing that it is
// given leaves the machine.
package query

import (
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Hit is a provision, or a law, that a search found.
type Hit = index.Hit

// Options are what a caller adds to the typed text.
type Options struct {
	At            law.Day // "" for today
	LawType       law.Type
	Offset, Limit int
}

// Law is a law that the caller named.
type Law struct {
	Typed, Title, ID string
}

// IDs returns the ids of the laws.
func IDs(laws []Law) (ids []string) {
	for _, l := range laws {
		ids = append(ids, l.ID)
	}
	return ids
}

// withLaw adds a law to a list that lacks it.
func withLaw(laws []Law, l Law) []Law {
	if slices.ContainsFunc(laws, func(other Law) bool { return other.ID == l.ID }) {
		return laws
	}
	return append(laws, l)
}

// Citation is a provision that the typed text cites.
type Citation struct {
	Typed string
	// Law has no ID if it is not a law that we know in its present form: 旧民法, 条例.
	Law     Law
	Address law.Address
	// Found is what the address leads to. If Missing is set, it is as much as exists: the article of a
	// missing paragraph, or nothing, and then its Provision is nil.
	Found   law.Found
	Missing bool
}

// Coverage says where a search fell short of what was asked. Otherwise no hits would pass for "there
// is none", and hits from elsewhere for the law that was named.
type Coverage struct {
	// Unsearched are the named laws that have no text in force in the mirror, and others that should have one.
	Unsearched []Law
	// Unreadable are the revisions in force whose XML the mirror could not take in. Their laws were
	// searched in an earlier text, or not at all.
	Unreadable []*mirror.Revision
	// Citations are those of the searched laws, and of laws that we do not know.
	Citations []Citation
	Composed  []Composed
	// Upcoming is promulgated law that matches better than any in force, or nil.
	Upcoming *Upcoming
}

// noteHits adds what there is to know of the hits, and of a better one that is to come, which may be nil.
func (c *Coverage) noteHits(s *source.Session, hits []Hit, better *Hit, at law.Day) (err error) {
	c.Composed, err = composedIn(s.Mirror, hits)
	if err != nil {
		return err
	}
	c.Upcoming, err = upcoming(s, better, at)
	return err
}

// cover finds the cited provisions, and what the view lacks of the named laws and of the scope.
func cover(view *index.View, scope index.Scope, named []Law, citations []Citation) (Coverage, []index.Cited, error) {
	gaps := view.Gaps(scope)
	coverage := Coverage{Unreadable: gaps.Unreadable}
	for _, l := range named {
		if !view.Searches(l.ID) {
			coverage.Unsearched = withLaw(coverage.Unsearched, l)
		}
	}
	for _, r := range gaps.Unproven {
		coverage.Unsearched = withLaw(coverage.Unsearched, Law{Title: r.Title, ID: r.ID.LawID()})
	}
	var cited []index.Cited
	for _, c := range citations {
		repeated := slices.ContainsFunc(coverage.Citations, func(other Citation) bool { return other.Typed == c.Typed && other.Law == c.Law })
		if repeated || c.Law.ID != "" && !view.Searches(c.Law.ID) {
			continue
		}
		matches, err := c.locate(view)
		if err != nil {
			return coverage, nil, err
		}
		for _, found := range matches {
			cited = append(cited, index.Cited{LawID: c.Law.ID, Found: found})
		}
		coverage.Citations = append(coverage.Citations, c)
	}
	return coverage, cited, nil
}

// locate fills in Found and Missing, and returns all that stands at the address.
func (c *Citation) locate(view *index.View) (law.Matches, error) {
	if c.Law.ID == "" {
		c.Missing = true
		return nil, nil
	}
	doc, err := view.Document(c.Law.ID)
	if err != nil {
		return nil, err
	}
	matches, err := doc.Locate(c.Address)
	missing, isMissing := errors.AsType[*law.MissingError](err)
	switch {
	case err == nil:
		c.Found = matches.Best()
		return matches, nil
	case !isMissing:
		return nil, err
	}
	c.Found, c.Missing = missing.Reached, missing.Miss != law.SeveralParagraphs
	if c.Found.Provision == nil {
		return nil, nil
	}
	return law.Matches{c.Found}, nil
}
