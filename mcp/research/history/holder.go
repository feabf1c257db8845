package history

import (
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// holder returns what has an address of the line's own text in the first revision that uses it, looking
// from first to last in a direction, +1 or -1. The position has no Node if none does.
func (l *Line) holder(ctx context.Context, address law.Address, first, last, direction int) (position, error) {
	for i := first; (last-i)*direction >= 0 && ctx.Err() == nil; i += direction {
		doc, err := l.document(i)
		if err != nil {
			return position{}, err
		}
		found, err := locateIn(doc, l.text.Document, address)
		if err != nil {
			return position{}, err
		}
		if found != nil && !found.Best().Deleted() {
			at := position{i, found.Best()}
			at.Address = titled(at.Address, at.Provision)
			return at, nil
		}
	}
	return position{}, ctx.Err()
}

// locateIn returns what a text has at an address whose 附則 is counted as in another text, or nil.
func locateIn(doc, counted *law.Document, address law.Address) (law.Matches, error) {
	if address.Suppl > 0 {
		positions := diff.MatchSuppls(counted.Outline, doc.Outline)
		if address.Suppl >= len(positions) || positions[address.Suppl] == diff.None {
			return nil, nil
		}
		address.Suppl = positions[address.Suppl]
	}
	found, err := doc.Locate(address)
	if _, missing := errors.AsType[*law.MissingError](err); missing {
		return nil, nil
	}
	return found, err
}

// Vacancy is what other revisions say of a number that a text does not use.
type Vacancy struct {
	// Went is how the last provision of that number lost it, and each later move, up to its deletion
	// or to the text. It is empty if no earlier revision has the number.
	Went []Step
	// Now is where that provision stands in the text, unless it was deleted.
	Now *law.Address
	// Comes is how a later revision first uses the number, or nil.
	Comes *Step
}

// Vacancy looks for a number that the line's text lacks in the revisions before and after it.
func (l *Line) Vacancy(ctx context.Context, address law.Address) (Vacancy, error) {
	var v Vacancy
	former, err := l.holder(ctx, address, l.own()-1, 0, -1)
	if err != nil {
		return v, err
	}
	if former.Node != nil {
		c, err := l.walk(ctx, former, l.own())
		if err != nil {
			return v, err
		}
		v.Went = slices.DeleteFunc(c.steps, func(s Step) bool { return s.Kind == diff.Modified })
		if !c.gone {
			v.Now = &c.at.Address
		}
	}
	next, err := l.holder(ctx, address, l.own()+1, l.last(), +1)
	if next.Node == nil || err != nil {
		return v, err
	}
	c, err := l.walk(ctx, next, next.revision-1)
	if len(c.steps) > 0 {
		v.Comes = &c.steps[0]
	}
	return v, err
}
