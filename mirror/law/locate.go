package law

import (
	"slices"
	"strings"
)

// Found is what an address leads to in one document.
type Found struct {
	// Address is what was asked for, with its 附則, its appendix's position and its paragraph settled. In
	// a merged range of deleted articles (534:535) it keeps the number that was asked for.
	Address
	Index     int   // of the provision in the document
	Provision *Node // the whole provision
	Node      *Node // the provision, paragraph, item or subitem
	// NumberedOn marks an article that was asked for without the word 附則 and stands in the 附則.
	NumberedOn bool
	// Namesakes counts the others that answer to the same address.
	Namesakes int
}

// Label returns the address's label, with an appendix's printed title.
func (f Found) Label() string {
	if f.Kind != Appendix || f.Provision == nil {
		return f.Address.Label()
	}
	return strings.TrimSpace(f.Place.Label()+" "+Caption(f.Provision)) + f.PartLabel()
}

// Deleted reports whether all that is left of it is the word 削除.
func (f Found) Deleted() bool { return IsDeleted(f.Node) }

// Matches is all that stands at one address, in document order: a few laws give one number to several
// articles, paragraphs or items. It is never empty.
type Matches []Found

// Best returns the first match that is not deleted, or else the first.
func (m Matches) Best() Found {
	if len(m) == 1 {
		return m[0]
	}
	return m[max(slices.IndexFunc(m, func(f Found) bool { return !f.Deleted() }), 0)]
}

// Miss says why an address leads nowhere.
type Miss uint8

// The misses.
const (
	NoSuppl       Miss = iota // the law has fewer 附則
	NotInOwnSuppl             // the law's own 附則 is not held, or lacks the provision
	NoProvision
	SeveralArticles   // the number is a range of articles that stand apart
	NoAppendix        // Candidates are the appendices that there are
	SeveralAppendices // Candidates are those that have the title
	NoParagraph
	SeveralParagraphs // no paragraph was named, and Candidates are the numbers of those that have the item
	NoItem
	NoSubitem
)

// MissingError is an address that leads to nothing, or to nothing definite.
type MissingError struct {
	Miss  Miss
	Asked Address // with its 附則 settled where there is one
	// Reached is as much as was found. Its Provision is nil unless the provision exists.
	Reached Found
	// Candidates are indexes of provisions, unless the Miss says otherwise.
	Candidates []int
	// Excerpt says that e-Gov has only an excerpt (抄) of that part of the law, so the real law may have it.
	Excerpt bool
}

func (e *MissingError) Error() string { return "no such provision: " + e.Asked.Label() }

// Locate finds what an address names. Its own error is a *MissingError.
func (d *Document) Locate(a Address) (Matches, error) {
	found, missing, err := d.locate(a)
	if err != nil || missing == nil {
		return found, err
	}
	if suppl := missing.Asked.Suppl; suppl > 0 && suppl <= len(d.Suppls) {
		missing.Excerpt = d.Suppls[suppl-1].Extract
	} else if suppl == 0 {
		missing.Excerpt, err = d.MainIsExcerpt()
	}
	if err != nil {
		return nil, err
	}
	return nil, missing
}

func (d *Document) locate(a Address) (all Matches, missing *MissingError, err error) {
	first, missing, err := d.locateProvision(a)
	if missing != nil || err != nil {
		return nil, missing, err
	}
	place := d.Provisions[first.Index].Place
	for i := first.Index; i < len(d.Provisions); i++ {
		if d.Provisions[i].Place != place {
			continue
		}
		whole := first
		whole.Index = i
		whole.Provision, err = d.Node(i)
		if err != nil {
			return nil, nil, err
		}
		whole.Node = whole.Provision
		// The paragraphs of a deleted article went with it.
		if place != whole.Place || (a.Paragraph > 1 || a.Item != "") && whole.Deleted() {
			all = append(all, whole)
			continue
		}
		parts, miss := whole.Parts(a)
		all = append(all, parts...)
		if missing == nil {
			missing = miss
		}
	}
	for i := range all {
		all[i].Namesakes = len(all) - 1
	}
	if all != nil {
		return all, nil, nil
	}
	return nil, missing, nil
}

func (d *Document) locateProvision(asked Address) (Found, *MissingError, error) {
	a := asked
	if a.Suppl == OwnSuppl {
		a.Suppl = d.OwnSuppl()
	}
	switch {
	case asked.Suppl == OwnSuppl && a.Suppl == 0:
		return Found{}, &MissingError{Miss: NotInOwnSuppl, Asked: asked}, nil
	case a.Suppl > len(d.Suppls):
		return Found{}, &MissingError{Miss: NoSuppl, Asked: a}, nil
	case a.Title != "":
		return d.locateAppendix(a)
	case a.Kind == Article && a.Num == "":
		a.Kind = Paragraphs
	}
	if i := d.Find(a.Place); i >= 0 {
		found := Found{Address: Address{Place: a.Place}, Index: i}
		found.Suppl = d.Provisions[i].Suppl
		found.NumberedOn = found.Suppl != a.Suppl
		return found, nil, nil
	}
	missing := &MissingError{Miss: NoProvision, Asked: a}
	start := Place{Kind: a.Kind, Suppl: a.Suppl, Num: a.Num.First()}
	if start != a.Place && d.Find(start) >= 0 {
		missing.Miss = SeveralArticles
	} else if asked.Suppl == OwnSuppl && a.Kind == Article {
		missing.Miss = NotInOwnSuppl
	}
	return Found{}, missing, nil
}

// Parts narrows a whole provision to the paragraphs, items or subitems of an address. An item without a
// paragraph is looked for in all of them, since people leave out the 第1項 of 第2条第1項第3号.
func (f Found) Parts(a Address) (Matches, *MissingError) {
	a.Place = f.Place
	found := Matches{f}
	if a.Paragraph == 0 && a.Item != "" {
		holders := f.ParagraphsWith(a.Item)
		if len(holders) > 1 {
			return nil, &MissingError{Miss: SeveralParagraphs, Asked: a, Reached: f, Candidates: holders}
		}
		if len(holders) == 1 {
			a.Paragraph = holders[0]
		} else if len(f.Provision.All("Paragraph")) == 1 {
			a.Paragraph = 1
		}
	}
	for _, step := range []struct {
		named bool
		miss  Miss
		down  func(Found, Address) Matches
	}{
		{a.Paragraph != 0, NoParagraph, Found.paragraphs},
		{a.Item != "", NoItem, Found.items},
		{a.Subitem != "", NoSubitem, Found.subitems},
	} {
		if !step.named {
			continue
		}
		var inner Matches
		for _, parent := range found {
			inner = append(inner, step.down(parent, a)...)
		}
		if inner == nil {
			return nil, &MissingError{Miss: step.miss, Asked: a, Reached: found[0]}
		}
		found = inner
	}
	return found, nil
}

// ParagraphsWith returns the numbers of the provision's paragraphs that have an item of that number.
func (f Found) ParagraphsWith(item Num) []int {
	var numbers []int
	for _, paragraph := range f.Provision.All("Paragraph") {
		if paragraph.Numbered("Item", item) != nil {
			numbers = append(numbers, paragraph.Number().Head())
		}
	}
	return slices.Compact(numbers)
}

func (f Found) paragraphs(a Address) Matches {
	f.Paragraph = a.Paragraph
	return f.children("Paragraph", WholeNum(a.Paragraph))
}

func (f Found) items(a Address) Matches {
	f.Item = a.Item
	return f.children("Item", a.Item)
}

// children steps down to every child with that tag and number.
func (f Found) children(tag string, num Num) Matches {
	var found Matches
	rest := Node{Children: f.Node.Children}
	for f.Node = rest.Numbered(tag, num); f.Node != nil; f.Node = rest.Numbered(tag, num) {
		found = append(found, f)
		rest.Children = rest.Children[slices.Index(rest.Children, f.Node)+1:]
	}
	return found
}

// subitems follows the labels of a subitem, such as イ(1), down from an item.
func (f Found) subitems(a Address) Matches {
	if f.Deleted() {
		return Matches{f}
	}
	f.Subitem = a.Subitem
	for rest := subitemKey(a.Subitem); rest != ""; {
		label := ""
		i := slices.IndexFunc(f.Node.Children, func(c *Node) bool {
			label = subitemKey(c.Child(c.Tag + "Title").Text())
			return strings.HasPrefix(c.Tag, "Subitem") && label != "" && strings.HasPrefix(rest, label)
		})
		if i < 0 {
			return nil
		}
		f.Node, rest = f.Node.Children[i], rest[len(label):]
	}
	return Matches{f}
}
