package ref

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// relative resolves 同条, 前項, 次号 and their kin.
func (r *reader) relative(ref *Reference, c *law.Chain) {
	ref.Form, ref.Law = Relative, unknown
	switch {
	case c.Step == law.Same:
		r.same(ref, c.Top)
	case ref.InQuotation:
		r.relativeInQuote(ref, c)
	case r.borrowed == AmendingLaw:
		ref.Doubt = AmendingLaw
	case r.inTable && (c.Top == law.ItemLevel || r.place.Kind == law.Appendix || r.borrowed != None && !r.rereads):
		ref.Doubt = Ambiguous
	case c.Top == law.DivisionLevel:
		ref.Law = r.self
	default:
		ref.inherit(&Reference{Target: r.ownPlace()}, c.Top+1)
		if c.Step != law.This {
			r.count(ref, c)
		}
	}
	if ref.Certain() && formerText(r.text[:ref.Start]) {
		ref.Doubt = FormerText
	}
}

// article returns the number of the article being read, or "" outside one.
func (r *reader) article() law.Num {
	if r.here.Kind != law.Article {
		return ""
	}
	return r.here.Num
}

// ownPlace returns the place being read.
func (r *reader) ownPlace() Target {
	t := Target{Law: r.self, Address: r.here}
	t.Kind, t.Num = law.Article, r.article()
	if t.Suppl > 0 && !r.amends(t.Suppl) {
		t.Suppl = law.OwnSuppl
	}
	return t
}

// count moves a reference from the place being read to the neighbours that its chain counts.
func (r *reader) count(ref *Reference, c *law.Chain) {
	from, to := -c.Count, -1
	if c.Step == law.Next {
		from, to = 1, c.Count
	}
	var first, last law.Num
	ref.Through = ref.Address
	switch c.Top { //nolint:exhaustive // the other levels are not counted
	case law.ArticleLevel:
		r.farSighted = r.farSighted || from < -reach || from == 0 || to > 1
		first, last = r.neighbour(r.index, from), r.neighbour(r.index, to)
		if from == 0 {
			first = "1"
			if r.place.Suppl > 0 || r.doc.Provisions[r.index].Division >= 0 {
				first = "" // 前各条 may stop at the head of the chapter
			}
		}
		ref.Num, ref.Through.Num = first, last
	case law.ParagraphLevel:
		first, last = r.sibling(c.Top, from), r.sibling(c.Top, to)
		ref.Paragraph, ref.Through.Paragraph = first.Head(), last.Head()
	default:
		first, last = r.sibling(c.Top, from), r.sibling(c.Top, to)
		ref.Item, ref.Through.Item = first, last
	}
	if first == "" || last == "" {
		ref.Doubt = NoAntecedent
	}
	if first == last || !ref.Certain() {
		ref.Through = law.Address{}
	}
}
