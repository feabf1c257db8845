package ref

import "strings"

// bare resolves a chain that has no law's name before it and continues no list.
func (r *reader) bare(ref *Reference, c *Chain) {
	f, before := r.top(), r.text[:ref.Start]
	ref.Kind, ref.Law = Internal, unknown
	switch {
	case f.last >= 0 && f.tail == ref.Start && !c.Suppl: // 第五条（見出し）第二項, 第一項の表第二号
		host := &r.References[f.last]
		if r.within(ref, host, c); c.Top > ArticleLevel && (host.chain.has(c.Top) || r.text[host.End] != "（"[0]) {
			ref.Doubt = Ambiguous
		}
	case r.picksPart(ref, c):
	case ref.quoted:
		r.bareInQuote(ref, c)
	case formerText(before):
		ref.Doubt = FormerText
	case r.borrowed != None && (c.Top <= ArticleLevel || r.inTable):
		if ref.Doubt = r.borrowed; r.lender != nil && c.Top <= ArticleLevel {
			ref.Law, ref.Name, ref.Doubt = r.lender, r.lender.Title, None
			if r.lender != r.self {
				ref.Kind = External
			}
		}
	case r.rereadsAnother(ref, c):
		ref.Doubt = Ambiguous
	case r.amends(r.place.Suppl) && strings.HasSuffix(before, "改正後の"):
		// An excerpt may be of a law that chiefly amended another.
		if ref.Law = r.self; r.doc.Suppls[r.place.Suppl-1].Extract && r.rank == Act || c.Top > ArticleLevel && !c.Suppl || strings.HasSuffix(before, "規定による改正後の") {
			ref.Doubt = Ambiguous
		}
	case c.Suppl:
		if ref.Law = r.self; r.amends(r.place.Suppl) {
			ref.Suppl = r.place.Suppl
		}
	case c.Top <= ArticleLevel:
		if ref.Law = r.self; r.amends(r.place.Suppl) {
			ref.Law, ref.Doubt = unknown, AmendingLaw
		}
	default:
		ref.inherit(&Reference{Target: r.ownPlace()}, c.Top)
		if r.inTable && c.Top == ItemLevel || r.paragraph == nil || !ref.Within(r.root) || r.borrowed == AmendingLaw {
			ref.Doubt = Ambiguous
		}
	}
}

// within makes a reference a part of another.
func (r *reader) within(ref, host *Reference, c *Chain) {
	if ref.inherit(host, c.Top); host.Law != r.self {
		ref.Kind = External
	}
	if ref.Certain() && c.Top > ArticleLevel && (host.Through != Position{} || host.Division != "") {
		ref.Doubt = Ambiguous
	}
}

// picksPart resolves the 第二項 of 第五条（第二項を除く。） and the 第十条 of 会社法（第十条を除く。）.
func (r *reader) picksPart(ref *Reference, c *Chain) bool {
	f := r.top()
	if f.host < 0 && f.hostLaw < 0 || !r.narrowing(f) {
		return false
	}
	// （第十条において準用する場合を除く。） is about the citing law.
	if rest := r.text[ref.End:]; hasAnyPrefix(rest[Qualifiers(rest):], "において") {
		return false
	}
	if f.host < 0 {
		m := r.mentions[f.hostLaw]
		if r.ofLaw(ref, m, c); c.Top > ArticleLevel {
			ref.Doubt = Ambiguous
		}
		ref.Kind = External
		return true
	}
	host := &r.References[f.host]
	inRange := strings.HasSuffix(r.text[:f.start], "まで")
	switch {
	case c.Top <= ArticleLevel && host.Law == r.self:
		return false
	case c.Top <= ArticleLevel:
		if r.within(ref, host, c); host.Division == "" && !inRange && ref.Article != host.Article {
			ref.Doubt = Ambiguous
		}
	default:
		r.within(ref, host, c)
		// 第五条第一項（第三項に規定するものを除く。） may mean either article.
		rest := r.text[ref.End:]
		if host.chain.has(c.Top) && !inRange || hasAnyPrefix(rest[Qualifiers(rest):], "に規定する", "の規定によ") {
			ref.Doubt = Ambiguous
		}
	}
	return true
}

// rereadsAnother reports whether a bare 第六条 may be in the law whose words the sentence is
// replacing: 同法第五条中「…」とあるのは「…」と、第六条中「…」.
func (r *reader) rereadsAnother(ref *Reference, c *Chain) bool {
	before := r.text[:ref.Start]
	other := int(r.top().subject)
	if strings.HasSuffix(before, "この場合において、") && r.leadStart < len(r.References) {
		if other = r.leadStart; !strings.Contains(r.text, "中「") || c.Top > ArticleLevel {
			return false
		}
	} else if other < 0 || !strings.HasSuffix(before, "」と、") {
		return false
	}
	subject := &r.References[other]
	return subject.Law != r.self || c.Top > ArticleLevel && subject.Article != r.here.Article
}

// quoteSubject returns the provision into which the quotation being read goes, or nil. It reports
// whether that is a single provision, and whether the words are those that stand there now.
func (r *reader) quoteSubject() (subject *Reference, single, original bool) {
	depth := r.top().quote
	if depth == 0 {
		return r.rowSubject()
	}
	quote := &r.frames[depth]
	if quote.subject < 0 || r.wording || r.frames[depth-1].quote > 0 {
		return nil, false, false
	}
	subject = &r.References[quote.subject]
	if !subject.Certain() || r.References[subject.list].Law != subject.Law {
		return nil, false, false
	}
	single = subject.list == quote.subject && subject.Through == Position{}
	return subject, single, !hasAnySuffix(strings.TrimSuffix(r.text[:quote.start], "、"), "とあるのは", "トアルハ", "トアルノハ", "を")
}

// rowSubject is quoteSubject for a cell of a 読替え table.
func (r *reader) rowSubject() (subject *Reference, single, original bool) {
	if r.row < 0 {
		return nil, false, false
	}
	subject = &r.References[r.row]
	if !subject.Certain() || r.References[subject.list].Law != subject.Law {
		return nil, false, false
	}
	return subject, int(subject.list) == r.row && subject.Through == Position{}, r.original
}

// bareInQuote resolves the 第十条 of 第五条中「第十条」とあるのは. The words put in their place may be
// written from the standpoint of either law, so they are resolved only when the two are the same.
func (r *reader) bareInQuote(ref *Reference, c *Chain) {
	ref.Doubt = Quoted
	subject, _, original := r.quoteSubject()
	if subject == nil || !original && subject.Law != r.self || r.amends(r.place.Suppl) && !original || formerText(r.text[:ref.Start]) {
		return
	}
	// A quotation may begin in the middle of a citation, after the name of a third law.
	if c.Top > ArticleLevel || r.startsMidList(ref) {
		return
	}
	ref.Law, ref.Name, ref.Doubt = subject.Law, subject.Name, None
	if subject.Law != r.self {
		ref.Kind = External
	}
}

// startsMidList reports whether nothing but a connector stands between the opening of the quotation
// and the reference.
func (r *reader) startsMidList(ref *Reference) bool {
	start := 0
	if depth := r.top().quote; depth > 0 {
		start = r.frames[depth].start + wide
	}
	size, _ := Connector(r.text[start:])
	return size > 0 && start+size == ref.Start
}

// relativeInQuote resolves the 前項 of 第五条第二項中「前項」とあるのは.
func (r *reader) relativeInQuote(ref *Reference, c *Chain) {
	ref.Doubt = Quoted
	subject, single, original := r.quoteSubject()
	if !single || !original || c.Count != 1 || c.Step == This || subject.Appendix != 0 {
		return
	}
	offset := 1
	if c.Step == Previous {
		offset = -1
	}
	switch {
	case c.Top == ParagraphLevel && subject.Paragraph.Head()+offset > 0 && subject.Paragraph != 0:
		ref.inherit(subject, ParagraphLevel)
		ref.Paragraph = Whole(subject.Paragraph.Head() + offset)
	case c.Top == ArticleLevel && subject.Law == r.self && subject.Article != 0:
		r.farSighted = true
		if i := subject.In(r.doc.Outline); i >= 0 {
			if n := r.neighbour(i, offset); n != 0 {
				ref.inherit(subject, ArticleLevel)
				ref.Article = n
			}
		}
	}
}
