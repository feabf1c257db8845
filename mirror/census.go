package mirror

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// Census is what a generation holds.
type Census struct {
	Laws, Revisions, Provisions int
	// Overdue counts the revisions that are still flagged although their date is before the data date.
	Overdue    int
	Unreadable []Unreadable
}

// Unreadable is a revision whose newest XML could not be stored.
type Unreadable struct {
	ID     law.RevisionID `json:"law_revision_id"`
	Title  string         `json:"title"`
	Reason string         `json:"reason"`
}

// Census counts the laws, which are those of the record's generation.
func (rec *Record) Census(laws []*Law) Census {
	var c Census
	for _, l := range laws {
		before := c.Revisions
		for i := range l.Revisions {
			r := &l.Revisions[i]
			if r.Stored() {
				c.Revisions++
				c.Provisions += r.Units
			}
			if rec.Withdrawn(l, r) {
				continue
			}
			if r.Flagged && r.Date() < rec.DataDate() {
				c.Overdue++
			}
			if r.Unreadable != "" {
				c.Unreadable = append(c.Unreadable, Unreadable{r.ID, r.Title, r.Unreadable})
			}
		}
		if c.Revisions > before {
			c.Laws++
		}
	}
	return c
}
