package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Comparison is a 新旧対照表: two texts of a law, and what differs between them.
type Comparison struct {
	From, To *source.Text
	// Only is the one provision that the comparison was narrowed to, or nil.
	Only *law.Address
	// Headings are the rows for a changed title and for changed 編, 章 and so on.
	Headings []diff.Row
	// Withdrawn are those of the two revisions that left e-Gov's list before they took effect.
	Withdrawn []law.RevisionID

	changes []diff.Change
	figures []int
}

// Compare compares two texts of the law that a name means. A side that is not given is today's text or,
// where that would not be on its side, the neighbour of the other. A revision id as the name stands for
// to. Its own errors are *OtherLawError, *BackwardsError and *NoNeighbourError.
func Compare(ctx context.Context, s *source.Session, name string, from, to Endpoint) (*Comparison, error) {
	id, err := s.Resolve(ctx, name, "")
	if err != nil {
		return nil, err
	}
	for _, end := range []Endpoint{from, to} {
		if end.Revision != "" && end.Revision.LawID() != id.ID {
			return nil, &OtherLawError{end.Revision}
		}
	}
	if !to.given() {
		to = Endpoint{Revision: id.Revision, AsPublished: id.AsPublished}
	}
	c := &Comparison{}
	if c.From, c.To, err = (chooser{s, id}).choose(ctx, from, to); err != nil {
		return nil, err
	}
	result, err := difference(c.From.Document, c.To.Document)
	if err != nil {
		return nil, err
	}
	c.changes, c.figures = result.Changes, result.Figures
	c.Headings = diff.Headings(c.From.Revision.Title, c.To.Revision.Title, c.From.Outline, c.To.Outline)
	for _, text := range []*source.Text{c.From, c.To} {
		if text.Origin == source.FromMirror && s.Mirror.Record.Withdrawn(id.Law, text.Revision) {
			c.Withdrawn = append(c.Withdrawn, text.Revision.ID)
		}
	}
	return c, nil
}

// Narrow keeps the changes to the provision that has an address in either text, and reports whether
// either has one. A 附則 is counted as in the later text.
func (c *Comparison) Narrow(address law.Address) (bool, error) {
	address = law.Address{Place: address.Place, Title: address.Title}
	after, err := locateIn(c.To.Document, c.To.Document, address)
	if err != nil {
		return false, err
	}
	if after != nil {
		address = titled(address, after[0].Provision) // an appendix's position may be another's in the earlier text
	}
	before, err := locateIn(c.From.Document, c.To.Document, address)
	if after != nil && address.Kind == law.Appendix && address.Title == "" {
		before = nil
	}
	both := slices.Concat(after, before)
	if len(both) == 0 || err != nil {
		return false, err
	}
	only := titled(both[0].Address, both[0].Provision)
	among := func(found law.Matches, i int) bool {
		return slices.ContainsFunc(found, func(f law.Found) bool { return f.Index == i })
	}
	c.Only, c.Headings = &only, nil
	c.changes = slices.DeleteFunc(slices.Clone(c.changes), func(change diff.Change) bool {
		return !among(before, change.Old) && !among(after, change.New)
	})
	c.figures = slices.DeleteFunc(slices.Clone(c.figures), func(i int) bool { return !among(after, i) })
	return true, nil
}

// Mark identifies the texts and the changes, so that a position in them can be checked later.
func (c *Comparison) Mark() string {
	return fmt.Sprint(fingerprint(c.From.Document), fingerprint(c.To.Document), c.Only)
}

// Summary counts the changes of a comparison.
type Summary struct {
	Total, InSuppl int
	Kinds          map[diff.Kind]int
}

// Summary counts the changes.
func (c *Comparison) Summary() Summary {
	s := Summary{Total: len(c.changes), Kinds: map[diff.Kind]int{}}
	for _, change := range c.changes {
		s.Kinds[change.Kind]++
		text, i := c.To, change.New
		if change.Kind == diff.Deleted {
			text, i = c.From, change.Old
		}
		if text.Provisions[i].Suppl > 0 {
			s.InSuppl++
		}
	}
	return s
}

// Figures returns the provisions whose words are the same and whose pictures may differ.
func (c *Comparison) Figures() ([]law.Address, error) {
	addresses := make([]law.Address, len(c.figures))
	for n, i := range c.figures {
		var err error
		if addresses[n], _, err = heading(c.To.Document, i); err != nil {
			return nil, err
		}
	}
	return addresses, nil
}

// Change returns the ith change, in the order of the later text.
func (c *Comparison) Change(i int) (Change, error) {
	change, _, err := describe(c.From.Document, c.To.Document, c.changes[i])
	return change, err
}

// Section is one change, laid out.
type Section struct {
	Change
	Suppl *law.Suppl // the 附則 that it is in, or nil
	Rows  []diff.Row
}

// Section lays out the ith change.
func (c *Comparison) Section(i int) (s Section, err error) {
	if s.Change, err = c.Change(i); err != nil {
		return s, err
	}
	before, err := nodeOf(c.From, c.changes[i].Old)
	if err != nil {
		return s, err
	}
	after, err := nodeOf(c.To, c.changes[i].New)
	if err != nil {
		return s, err
	}
	s.Rows = diff.Rows(before, after)
	own, other := c.To, c.From
	if s.Kind == diff.Deleted {
		own, other = other, own
	}
	switch subject := s.Subject(); {
	case subject.Suppl > 0:
		s.Suppl = &own.Suppls[subject.Suppl-1]
	case subject.Kind == law.Article && (before == nil || after == nil) && len(s.Rows) > 0:
		err = s.showVacancy(other)
	}
	return s, err
}

// showVacancy puts 削除 opposite an added or deleted article where the other text holds its number so.
// The official tables show that, and not （新設） or （削る）.
func (s *Section) showVacancy(other *source.Text) error {
	vacancy, err := nodeOf(other, other.Find(s.Subject().Place))
	if vacancy == nil || !law.IsDeleted(vacancy) {
		return err
	}
	cell := diff.Cell{{Text: vacancy.Child("ArticleTitle").Text() + "　削除", Changed: true}}
	s.Rows[0].Mark = ""
	if s.Kind == diff.Deleted {
		s.Rows[0].New = cell
	} else {
		s.Rows[0].Old = cell
	}
	return nil
}

func nodeOf(text *source.Text, i int) (*law.Node, error) {
	if i == diff.None {
		return nil, nil
	}
	return text.Node(i)
}
