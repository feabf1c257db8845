// Package penalties says how a provision is enforced: the offences that punish its breach, at once or
// after an order, and what the offender's company is fined.
package penalties

import (
	"context"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/penalty"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Penalty is an offence of some law as it bears on the provision asked about.
type Penalty struct {
	LawID, LawTitle string
	penalty.Penalty
	// Through is set when the provision is in an order: it is the provision of the Act that the order fills
	// in there, and that the offence names. Whether this part of the order is a duty under it is not judged.
	Through *law.Address
}

// Enforcement is what was found for one provision.
type Enforcement struct {
	Penalties []Penalty
	// LawHasPenalties says that the provision's own law has any offence at all.
	LawHasPenalties bool
	// Unattached are that law's offences that name no provision, so that none could be matched.
	Unattached []law.Place
	// ActUnknown says that the provision is in an order, and does not say which provision of an Act it fills in.
	ActUnknown bool
	// Searched are the titles of the laws that were looked in, and Unread those whose text could not be had.
	Searched, Unread []string
}

// tables holds the penal provisions of recent texts under their content, so one can never be out of date.
var tables, _ = lru.New[law.Hash, *penalty.Table](128) // only a size under 1 fails

func tableOf(l *clause.Law) (*penalty.Table, error) {
	digest := l.Doc.Digest()
	if table, ok := tables.Get(digest); ok {
		return table, nil
	}
	table, err := penalty.Read(l)
	if err == nil {
		tables.Add(digest, table)
	}
	return table, err
}

// For returns the penalties for an article, paragraph or item: those of its own law and, for an order,
// those for the provisions of Acts that it fills in.
func For(ctx context.Context, s *source.Session, text *source.Text, at law.Found) (Enforcement, error) {
	own := clause.NewLaw(text.Document, text.Self())
	table, err := tableOf(own)
	if err != nil {
		return Enforcement{}, err
	}
	e := Enforcement{LawHasPenalties: len(table.Offences()) > 0, Unattached: table.Unattached(), Searched: []string{own.Self.Title}}
	found, err := table.For(own, clause.PointOf(at))
	for _, p := range found {
		e.Penalties = append(e.Penalties, Penalty{LawID: own.Self.ID, LawTitle: own.Self.Title, Penalty: p})
	}
	if err != nil || own.Self.Rank() == ref.Act || own.Amended(at.Index) || at.Kind == law.Enactment {
		return e, err
	}
	err = e.addFromActs(ctx, s, text, at)
	e.ActUnknown = len(e.Searched) == 1
	return e, err
}

func (e *Enforcement) addFromActs(ctx context.Context, s *source.Session, text *source.Text, at law.Found) error {
	analysis, err := s.References(ctx, text, at.Index, at.Paragraph)
	if source.NotHad(err) && ctx.Err() == nil {
		return nil
	} else if err != nil {
		return err
	}
	acts := map[string]*clause.Law{}
	for i := range analysis.References {
		cited := &analysis.References[i]
		if cited.Relation != ref.Implements || !cited.Certain() || cited.Law.Rank() != ref.Act {
			continue
		}
		act, tried := acts[cited.Law.ID]
		if !tried {
			if act, err = e.open(ctx, s, cited.Law, text.Day()); err != nil {
				return err
			}
			acts[cited.Law.ID] = act
		}
		if act == nil {
			continue
		}
		if err := e.addThrough(act, cited.Address); err != nil {
			return err
		}
	}
	return nil
}

// open returns an Act, or nil if its text of that day cannot be had.
func (e *Enforcement) open(ctx context.Context, s *source.Session, l *ref.Law, day law.Day) (*clause.Law, error) {
	text, err := s.Open(ctx, l.ID, day)
	if source.NotHad(err) && ctx.Err() == nil {
		e.Unread = append(e.Unread, l.Title)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	e.Searched = append(e.Searched, text.Revision.Title)
	return clause.NewLaw(text.Document, text.Self()), nil
}

// addThrough adds the offences that name a provision of an Act.
func (e *Enforcement) addThrough(act *clause.Law, address law.Address) error {
	point, held := act.Point(address)
	if !held {
		return nil
	}
	table, err := tableOf(act)
	if err != nil {
		return err
	}
	found, err := table.For(act, point)
	for _, p := range found {
		known := slices.ContainsFunc(e.Penalties, func(k Penalty) bool { return k.LawID == act.Self.ID && k.Address == p.Address })
		if !known && !p.General && !p.Itself {
			e.Penalties = append(e.Penalties, Penalty{act.Self.ID, act.Self.Title, p, new(act.Address(point))})
		}
	}
	return err
}
