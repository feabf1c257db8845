package history

import (
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Change is a provision, paragraph or item that differs between two revisions.
type Change struct {
	Kind diff.Kind
	// Reworded says that its words differ in more than its number.
	Reworded bool
	// Old is where it stood, unless it is added, and New where it then stands, unless it is deleted.
	Old, New law.Address
}

// Subject returns the address that a change is named after: the new one, unless it is a deletion.
func (c Change) Subject() law.Address {
	if c.Kind == diff.Deleted {
		return c.Old
	}
	return c.New
}

// Number names a provision within its 本則 or 附則, as get_law takes it: 57の2, 別表第一.
func Number(a law.Address) string {
	if a.Kind != law.Paragraphs {
		a.Suppl = 0
	}
	return a.Article()
}

// titled gives the address of an appendix its printed title, which outlasts its position.
func titled(a law.Address, provision *law.Node) law.Address {
	a.Title = ""
	if a.Kind != law.Appendix {
		return a
	}
	if name := law.AppendixName(provision); law.NamesAppendix(name) {
		a.Title = name
	}
	return a
}

// heading returns the address and the caption of a text's ith provision, which are zero for diff.None.
func heading(doc *law.Document, i int) (law.Address, string, error) {
	if i == diff.None {
		return law.Address{}, "", nil
	}
	head, err := doc.Head(i)
	if err != nil {
		return law.Address{}, "", err
	}
	return titled(law.Address{Place: doc.Provisions[i].Place}, head), law.Caption(head), nil
}

// describe names a change between two texts, and returns the caption of its subject.
func describe(before, after *law.Document, c diff.Change) (change Change, caption string, err error) {
	change = Change{Kind: c.Kind, Reworded: c.Reworded}
	change.Old, caption, err = heading(before, c.Old)
	if err == nil && c.New != diff.None {
		change.New, caption, err = heading(after, c.New)
	}
	return change, caption, err
}
