package dump

import (
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Deletion is the line that removes a provision from an earlier dump. With WholeLaw its ID is a law's,
// and it removes all that law's provisions. Those that are still in force follow it.
type Deletion struct {
	ID       string `json:"id"`
	LawID    string `json:"law_id"`
	Deleted  bool   `json:"deleted"`
	WholeLaw bool   `json:"whole_law,omitempty"`
}

// SinceError is a day since which the mirror cannot tell what changed.
type SinceError struct {
	Since law.Day
	// First and Last are the data dates that the mirror has had.
	First, Last law.Day
	// Repaired says that a repair has lost part of the record, so that no day will do.
	Repaired bool
}

func (e *SinceError) Error() string {
	return fmt.Sprintf("the changes since %s are not known", e.Since)
}

// base is the oldest state of the mirror from which the earlier dump can have been made.
type base struct {
	dataDate law.Day
	// recited are the ids, in order, of the laws that name a law which is new or renamed.
	recited []string
	// untraced says that the graph cannot tell which laws those are.
	untraced bool
}

// newBase also covers the data date before since. People give the day on which they made the last dump
// as readily as its data date, which is normally the day before.
func newBase(g *source.Generation, laws []*mirror.Law, since law.Day) (*base, error) {
	rec := g.Record
	first, last := rec.Fulls[0], rec.DataDate()
	if since < first || since > last.Add(1) || rec.NeedsFull {
		return nil, &SinceError{Since: since, First: first, Last: last, Repaired: rec.NeedsFull}
	}
	b := &base{dataDate: since.Add(-1), untraced: !rec.GraphIsCurrent()}
	if !rec.Knows(b.dataDate) { // it is in a gap, so take the last data date that there was
		for _, known := range rec.Known() {
			if known.From <= since {
				b.dataDate = min(known.To, since)
			}
		}
	}
	var err error
	b.recited, err = g.NamedOtherwise(laws, b.dataDate)
	return b, err
}

// citesOtherwise reports whether the cites of a law may have changed although its words have not.
func (b *base) citesOtherwise(lawID string) bool {
	_, found := slices.BinarySearch(b.recited, lawID)
	return found || b.untraced
}

// addDeletions removes the provisions that an earlier dump may have and the current text has not.
func (d *dumper) addDeletions(c *chunk, drift mirror.Drift, current *text) error {
	var deletions []Deletion
	if drift.Overwritten {
		deletions = append(deletions, Deletion{ID: c.lawID, LawID: c.lawID, Deleted: true, WholeLaw: true})
	}
	done := map[string]bool{} // the ids that stay, or are deleted already
	for _, id := range current.ids {
		done[id] = true
	}
	for _, r := range drift.Served {
		if !r.Stored() || r == current.revision {
			continue
		}
		earlier, err := d.open(r)
		if err != nil {
			return err
		}
		for _, id := range earlier.ids {
			if !done[id] {
				done[id] = true
				deletions = append(deletions, Deletion{ID: id, LawID: c.lawID, Deleted: true})
			}
		}
	}
	for _, deletion := range deletions {
		if err := c.add(deletion); err != nil {
			return err
		}
	}
	c.deletions = len(deletions)
	return nil
}
