package history

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// cross finds what is at a position in another revision, earlier or later. The new position has no Node
// if that revision lacks it, and the change has no Kind if nothing differs.
func (l *Line) cross(at position, revision int) (position, Change, error) {
	next := position{revision: revision}
	from, err := l.document(at.revision)
	if err != nil {
		return next, Change{}, err
	}
	to, err := l.document(revision)
	if err != nil {
		return next, Change{}, err
	}
	back := revision < at.revision
	index, change, err := counterpart(from, to, at.Index, back)
	if err == nil && index != diff.None {
		next.Found, err = descend(at.Found, to, index, back)
	}
	if back {
		return next, changeBetween(next.Found, at.Found, change), err
	}
	return next, changeBetween(at.Found, next.Found, change), err
}

// counterpart returns the index in one text of a provision of another, or diff.None, and the change
// between the two. back says that the provision's own text is the later one.
func counterpart(from, to *law.Document, index int, back bool) (int, diff.Change, error) {
	if same := diff.Identical(from, to, index); same != diff.None {
		return same, diff.Change{}, nil
	}
	before, after := from, to
	if back {
		before, after = to, from
	}
	change, settled, err := diff.InPlace(before, after, from.Provisions[index].Place)
	if !settled && err == nil {
		change, err = changeOf(before, after, index, back)
	}
	if back {
		return change.Old, change, err
	}
	return change.New, change, err
}

// changeOf compares two texts whole, and returns the change of a provision of the earlier one or, with
// later, of the later one.
func changeOf(before, after *law.Document, index int, later bool) (diff.Change, error) {
	result, err := difference(before, after)
	switch {
	case err != nil:
		return diff.Change{}, err
	case later:
		return result.OfNew(index), nil
	}
	return result.OfOld(index), nil
}

// descend finds a provision's paragraph or item in that provision's counterpart, level by level. It
// returns the zero value if it is not there or reads 削除.
func descend(was law.Found, doc *law.Document, index int, back bool) (law.Found, error) {
	provision, err := doc.Node(index)
	if err != nil {
		return law.Found{}, err
	}
	now := law.Found{Address: was.Address, Index: index, Provision: provision, Node: provision}
	now.Place = doc.Provisions[index].Place
	now.Address = titled(now.Address, provision)
	parent := was.Provision
	for _, child := range pathTo(was.Provision, was.Node) {
		before, after := parent, now.Node
		if back {
			before, after = after, before
		}
		now.Node = diff.Counterpart(before, after, child)
		if now.Node == nil || law.IsDeleted(now.Node) {
			return law.Found{}, nil
		}
		renumber(&now.Address, child, now.Node)
		parent = child
	}
	return now, nil
}

// pathTo returns the nodes from a child of root down to target. It is empty if target is root.
func pathTo(root, target *law.Node) []*law.Node {
	if root == target {
		return nil
	}
	for _, child := range root.Children {
		if path := pathTo(child, target); child == target || path != nil {
			return append([]*law.Node{child}, path...)
		}
	}
	return nil
}

// renumber gives an address the number of the paragraph, item or subitem that another has become.
func renumber(address *law.Address, was, now *law.Node) {
	number := now.Number()
	switch {
	case number == was.Number():
	case now.Tag == "Paragraph":
		address.Paragraph, _ = law.ScanNumber(string(number))
	case now.Tag == "Item" && !number.Covers(address.Item):
		address.Item = number
	case now.Tag != "Item":
		address.Subitem = strings.Replace(address.Subitem, subitemLabel(was), subitemLabel(now), 1)
	}
}

func subitemLabel(n *law.Node) string { return norm.NFKC.String(n.Child(n.Tag + "Title").Text()) }

// changeBetween says what became of something. A side that lacks it has no Node, and outer is what
// became of its whole provision.
func changeBetween(old, now law.Found, outer diff.Change) Change {
	change := Change{Old: old.Address, New: now.Address}
	switch {
	case old.Node == nil:
		change.Kind = diff.Added
	case now.Node == nil:
		change.Kind = diff.Deleted
	case old.Node == old.Provision || outer.Kind == "":
		change.Kind, change.Reworded = outer.Kind, outer.Reworded
	case outer.Kind == diff.Renumbered || !sameInside(old.Address, now.Address):
		change.Kind, change.Reworded = diff.Renumbered, reworded(old.Node, now.Node)
	case reworded(old.Node, now.Node):
		change.Kind, change.Reworded = diff.Modified, true
	}
	return change
}

func sameInside(a, b law.Address) bool {
	return a.Paragraph == b.Paragraph && a.Item == b.Item && a.Subitem == b.Subitem
}

// reworded reports whether two provisions, paragraphs or items differ in more than their own numbers.
func reworded(a, b *law.Node) bool { return bodyWords(a) != bodyWords(b) }

func bodyWords(n *law.Node) string {
	if strings.Contains(n.Tag, "Appdx") {
		return strings.TrimPrefix(diff.Words(n), law.AppendixName(n))
	}
	body := slices.DeleteFunc(slices.Clone(n.Children), func(c *law.Node) bool {
		return c.Tag == n.Tag+"Title" || c.Tag == n.Tag+"Num"
	})
	return diff.Words(&law.Node{Tag: n.Tag, Children: body})
}
