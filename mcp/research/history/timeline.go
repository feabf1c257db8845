package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Timeline is all that the revisions at hand did to one provision, paragraph or item.
type Timeline struct {
	Steps []Step // newest first
	// Unseen are the days, oldest first, on which a revision that was not read may have changed it. The
	// last has no To if the newest revisions were not read.
	Unseen []mirror.Period
	// Unsettled is the first revision of which it cannot be told whether it changes it, or nil.
	Unsettled *Unsettled
	// Reassignments are the others that had its number before it.
	Reassignments []Reassignment
}

// maxFetched bounds the revisions that one line takes from e-Gov and the cache. e-Gov gives two a
// second, and each stays in memory.
const maxFetched = 24

// Fetched returns the line of a text with the revisions that the mirror holds and, nearest first, those
// of a history that e-Gov gives. One that it does not give ends the fetching, and is no error.
func Fetched(ctx context.Context, s *source.Session, text *source.Text, history *source.History) (*Line, error) {
	l := Held(s, text)
	listed := revisionIDs(history)
	own := slices.Index(listed, text.Revision.ID)
	if history.Partial || history.Origin == source.FromMirror || own < 0 {
		return l, nil
	}
	l.listed = listed
	distance := func(id law.RevisionID) int {
		at := slices.Index(listed, id)
		return max(at-own, own-at)
	}
	missing := slices.DeleteFunc(slices.Clone(listed), func(id law.RevisionID) bool { return l.index(id) >= 0 })
	slices.SortStableFunc(missing, func(a, b law.RevisionID) int { return distance(a) - distance(b) })
	for _, id := range missing[:min(len(missing), maxFetched)] {
		other, err := load(ctx, s, text.Identity, Endpoint{Revision: id})
		if err != nil {
			break
		}
		l.include(other)
	}
	l.revisions = slices.DeleteFunc(l.revisions, func(r *mirror.Revision) bool { return !slices.Contains(listed, r.ID) })
	slices.SortFunc(l.revisions, func(a, b *mirror.Revision) int { return slices.Index(listed, a.ID) - slices.Index(listed, b.ID) })
	return l, ctx.Err()
}

// Timeline follows what was found in the line's text through all the line's revisions. If it has no Node
// or reads 削除, that is the last to have had its address, and the next from the day on which it takes
// it. ok is false if no revision has anything there.
func (l *Line) Timeline(ctx context.Context, found law.Found) (t Timeline, ok bool, err error) {
	holders := []position{l.start(found)}
	if found.Node == nil || found.Deleted() {
		holders, err = l.neighbours(ctx, holders[0].Address)
	} else {
		t.Reassignments, err = l.Reassignments(ctx, found, "")
	}
	if err != nil {
		return t, false, err
	}
	if len(holders) == 0 {
		t.Unseen, err = l.unseen(-1, l.last()+1)
		return t, found.Node != nil, err
	}
	first, last := l.own(), l.own() // the revisions that matter to it; beyond the line if it outlasts that
	for n, at := range holders {
		back := 0
		if n > 0 {
			back = at.revision - 1
		}
		earlier, err := l.walk(ctx, at, back)
		later, laterErr := l.walk(ctx, at, l.last())
		if err != nil || laterErr != nil {
			return t, false, cmp.Or(err, laterErr)
		}
		t.Steps = slices.Concat(t.Steps, earlier.steps, later.steps)
		first, last = min(first, earlier.reached-1), max(last, later.reached+1)
	}
	slices.SortStableFunc(t.Steps, func(a, b Step) int { return cmp.Compare(l.index(b.After.ID), l.index(a.After.ID)) })
	t.Steps = slices.Compact(t.Steps) // one provision may be both the last and the next
	if t.Unsettled, err = l.unsettled(ctx, holders[0]); err != nil {
		return t, false, err
	}
	t.Unseen, err = l.unseen(first, last)
	return t, true, err
}

// neighbours returns the last provision to have had an address that the line's text does not use, and
// the next to have it, as far as there are any.
func (l *Line) neighbours(ctx context.Context, address law.Address) ([]position, error) {
	former, err := l.holder(ctx, address, l.own()-1, 0, -1)
	if err != nil {
		return nil, err
	}
	next, err := l.holder(ctx, address, l.own()+1, l.last(), +1)
	return slices.DeleteFunc([]position{former, next}, func(p position) bool { return p.Node == nil }), err
}

// unseen returns the days from one revision to another that the line does not cover. Either index may
// lie just beyond the line, for the days before or after it.
func (l *Line) unseen(first, last int) ([]mirror.Period, error) {
	var periods []mirror.Period
	if first < 0 {
		before, err := l.unseenBefore()
		if err != nil {
			return nil, err
		}
		if before != nil {
			periods = append(periods, *before)
		}
	}
	for i := max(first, 0) + 1; i <= min(last, l.last()); i++ {
		if span := l.span(i); !span.Direct {
			periods = append(periods, l.unseenIn(span))
		}
	}
	if next := l.unreadNext(); last > l.last() && next != "" {
		periods = append(periods, mirror.Period{From: next.Date()})
	}
	return periods, nil
}

// unreadNext returns the revision that is known to follow the line's last, or "".
func (l *Line) unreadNext() law.RevisionID {
	known := l.listed
	if record := l.text.Identity.Law; known == nil && record != nil {
		for i := range record.Revisions {
			if l.session.Mirror.Record.Announced(record, &record.Revisions[i]) {
				known = append(known, record.Revisions[i].ID)
			}
		}
	}
	if at := slices.Index(known, l.revisions[l.last()].ID); at >= 0 && at+1 < len(known) {
		return known[at+1]
	}
	return ""
}
