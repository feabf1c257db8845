// Package explain gathers what turns an article's words into a rule: its defined terms, what fills in its
// delegations, where it is applied, its penalties and its transitional rules.
package explain

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/penalties"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Section is one part of an explanation.
type Section string

// The sections.
const (
	Definitions  Section = "definitions"
	Delegations  Section = "delegations"
	AppliedBy    Section = "applied_by"
	Penalties    Section = "penalties"
	Transitional Section = "transitional"
)

// Sections lists them all.
var Sections = []Section{Definitions, Delegations, AppliedBy, Penalties, Transitional}

// Explanation is what is known about one provision. A section that was not asked for is zero.
type Explanation struct {
	// Notes has the transitional rules, whether or not they were asked for.
	provision.Notes
	Terms    terms.Usage
	Filling  cites.Filling
	Appliers []cites.Applier
	// AppliersEverywhere is false when only the provision's own law could be searched for Appliers.
	AppliersEverywhere bool
	Enforcement        penalties.Enforcement
}

// Explain returns those sections for what was found in a text.
func Explain(ctx context.Context, s *source.Session, text *source.Text, found law.Found, sections []Section) (*Explanation, error) {
	notes, err := provision.NotesWithEGov(ctx, s, text, found)
	e := &Explanation{Notes: notes}
	for _, section := range sections {
		if err != nil {
			return nil, err
		}
		switch section {
		case Definitions:
			e.Terms, err = terms.Used(ctx, s, text, found)
		case Delegations:
			e.Filling, err = cites.Implementers(ctx, s, text, found, true)
		case AppliedBy:
			e.Appliers, e.AppliersEverywhere, err = cites.AppliedBy(s, text, found)
		case Penalties:
			e.Enforcement, err = penalties.For(ctx, s, text, found)
		case Transitional:
		}
	}
	return e, err
}

// Count returns how many entries a section has.
func (e *Explanation) Count(section Section) int {
	switch section {
	case Definitions:
		return len(e.Terms.Uses)
	case Delegations:
		return len(e.Filling.Implementers)
	case AppliedBy:
		return len(e.Appliers)
	case Penalties:
		return len(e.Enforcement.Penalties)
	default:
		return len(e.Transitional)
	}
}

// Unread returns the titles of the laws that may have a definition or a penalty, and could not be read.
func (e *Explanation) Unread() []string {
	titles := slices.Concat(e.Terms.Unread, e.Enforcement.Unread)
	slices.Sort(titles)
	return slices.Compact(titles)
}
