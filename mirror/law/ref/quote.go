package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// quotation is the words being read, as a part of the provision that they are to be read into.
type quotation struct {
	subject  *Reference // nil when that provision is not known
	single   bool       // it is one provision, not a list
	original bool       // the words stand there now, rather than being put in their place
	start    int
}

func (r *reader) quotation() quotation {
	q, subject := quotation{original: r.original}, r.row
	if depth := r.top().quote; depth > 0 {
		quote := &r.frames[depth]
		if r.wording || r.frames[depth-1].quote > 0 {
			return q
		}
		subject, q.start = int(quote.subject), quote.start+wide
		q.original = !phrase.Ends(strings.TrimSuffix(r.text[:quote.start], "、"), "とあるのは", "トアルハ", "トアルノハ", "を", "それぞれ")
	}
	if subject < 0 {
		return q
	}
	if s := &r.References[subject]; s.Certain() && r.References[s.list].Law == s.Law {
		q.subject, q.single = s, int(s.list) == subject && !s.IsRange() && s.Title == ""
	}
	return q
}

// bareInQuote resolves the 第十条 of 第五条中「第十条」とあるのは. The words put in their place may be
// written from the standpoint of either law, so they are resolved only when the two are the same.
func (r *reader) bareInQuote(ref *Reference, c *law.Chain) {
	ref.Doubt = Quoted
	q, before := r.quotation(), r.text[:ref.Start]
	if q.subject == nil || formerText(before) {
		return
	}
	if !q.original && !strings.HasSuffix(before, "準用する") && (q.subject.Law != r.self || r.amends(r.place.Suppl)) {
		return
	}
	// A quotation may begin in the middle of a citation: after a connector or, in an order, after 法.
	if link, _ := Connector(r.text[q.start:]); q.start+link == ref.Start && (link > 0 || c.Top <= law.ArticleLevel && q.subject.Law.Rank() != Act) {
		return
	}
	switch {
	case c.Top <= law.ArticleLevel:
		ref.Law, ref.Name, ref.Doubt = q.subject.Law, q.subject.Name, None
	case c.Top == law.ParagraphLevel && q.single && q.original && ref.Paragraph < q.subject.Paragraph:
		ref.inherit(q.subject, law.ParagraphLevel)
	default:
		return
	}
	if ref.Law != r.self {
		ref.Form = External
	}
}

// relativeInQuote resolves the 前項 of 第五条第二項中「前項」とあるのは.
func (r *reader) relativeInQuote(ref *Reference, c *law.Chain) {
	ref.Doubt = Quoted
	q := r.quotation()
	if !q.single || c.Step == law.This || !q.original && !phrase.Ends(r.text[:ref.Start], "準用する", "適用する", "読み替えられた") {
		return
	}
	here, from, to := q.subject.Paragraph, -c.Count, -1
	if c.Step == law.Next {
		from, to = 1, c.Count
	} else if c.Count == 0 {
		from = 1 - here
	}
	switch {
	case c.Top == law.ParagraphLevel && here > 0 && here+from > 0 && from <= to:
		ref.inherit(q.subject, law.ParagraphLevel)
		ref.Paragraph = here + from
		if from != to {
			ref.Through = law.Address{Place: ref.Place, Paragraph: here + to}
		}
	case c.Top == law.ArticleLevel && c.Count == 1 && q.subject.Law == r.self && q.subject.Num != "":
		r.farSighted = true
		if i := r.doc.Find(q.subject.Place); i >= 0 && r.neighbour(i, from) != "" {
			ref.inherit(q.subject, law.ArticleLevel)
			ref.Num = r.neighbour(i, from)
		}
	}
}
