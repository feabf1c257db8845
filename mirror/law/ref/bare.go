package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// bare resolves a chain that has no law's name before it and continues no list.
func (r *reader) bare(ref *Reference, c *law.Chain) {
	f, before := r.top(), r.text[:ref.Start]
	ref.Form, ref.Law = Internal, unknown
	switch {
	case f.last >= 0 && f.tail == ref.Start && !c.InSuppl(): // 第五条（見出し）第二項, 第一項の表第二号
		host := &r.References[f.last]
		r.within(ref, host, c)
		if c.Top > law.ArticleLevel && (host.chain.Has(c.Top) || !strings.HasPrefix(r.text[host.End:], "（")) {
			ref.Doubt = Ambiguous
		}
	case r.picksPart(ref, c):
	case ref.InQuotation:
		r.bareInQuote(ref, c)
	case formerText(before):
		ref.Doubt = FormerText
	case r.borrowed != None && (c.Top <= law.ArticleLevel || r.inTable):
		r.inBorrowedLaw(ref, c)
	case r.rereadsAnother(ref, c), r.appliedByAnother(ref):
		ref.Doubt = Ambiguous
	default:
		r.inOwnLaw(ref, c)
	}
}

// inBorrowedLaw resolves a bare number where the structure around it says that it is another law's.
func (r *reader) inBorrowedLaw(ref *Reference, c *law.Chain) {
	ref.Doubt = r.borrowed
	if r.lender == nil || c.Top > law.ArticleLevel {
		return
	}
	ref.Law, ref.Name, ref.Doubt = r.lender, r.lender.Title, None
	if r.lender != r.self {
		ref.Form = External
	}
}

// inOwnLaw resolves a bare number that nothing ties to another law.
func (r *reader) inOwnLaw(ref *Reference, c *law.Chain) {
	before, amending := r.text[:ref.Start], r.amends(r.place.Suppl)
	ref.Law = r.self
	switch {
	case amending && strings.HasSuffix(before, "改正後の"):
		excerpt := r.doc.Suppls[r.place.Suppl-1].Extract && r.rank == Act // maybe of a law that chiefly amended another
		if excerpt || c.Top > law.ArticleLevel && !c.InSuppl() || strings.HasSuffix(before, "規定による改正後の") {
			ref.Doubt = Ambiguous
		}
	case c.InSuppl():
		if amending {
			ref.Suppl = r.place.Suppl
		}
	case c.Top <= law.ArticleLevel:
		if amending {
			ref.Law, ref.Doubt = unknown, AmendingLaw
		}
	default:
		ref.inherit(&Reference{Target: r.ownPlace()}, c.Top)
		if r.inTable && c.Top == law.ItemLevel || r.paragraph == nil || !hasParts(r.root, ref.Address) || r.borrowed == AmendingLaw {
			ref.Doubt = Ambiguous
		}
	}
}

// within makes a reference a part of another.
func (r *reader) within(ref, host *Reference, c *law.Chain) {
	ref.inherit(host, c.Top)
	if host.Law != r.self {
		ref.Form = External
	}
	if ref.Certain() && c.Top > law.ArticleLevel && (host.IsRange() || host.Division != "") {
		ref.Doubt = Ambiguous
	}
}

// picksPart resolves the 第二項 of 第五条（第二項を除く。） and the 第十条 of 会社法（第十条を除く。）.
func (r *reader) picksPart(ref *Reference, c *law.Chain) bool {
	f := r.top()
	if f.host < 0 && f.hostLaw < 0 || r.narrowing(f) == comments {
		return false
	}
	// （第十条において準用する場合を除く。） is about the citing law.
	if rest := r.text[ref.End:]; phrase.Starts(rest[Qualifiers(rest):], "において") {
		return false
	}
	if f.host < 0 {
		m := r.mentions[f.hostLaw]
		r.ofLaw(ref, m, c)
		if c.Top > law.ArticleLevel {
			ref.Doubt = Ambiguous
		}
		ref.Form = External
		return true
	}
	host := &r.References[f.host]
	inRange := strings.HasSuffix(r.text[:f.start], "まで")
	switch {
	case c.Top <= law.ArticleLevel && host.Law == r.self && (c.InSuppl() || host.Doubt != FormerText):
		return false
	case c.Top <= law.ArticleLevel:
		r.within(ref, host, c)
		if host.Division == "" && !inRange && ref.Num != host.Num &&
			(f.narrows != picksCases || strings.HasPrefix(r.text[ref.End:], "の")) {
			ref.Doubt = Ambiguous
		}
	default:
		r.within(ref, host, c)
		// 第五条第一項（第三項に規定するものを除く。） may mean either article.
		rest := r.text[ref.End:]
		if host.chain.Has(c.Top) && !inRange || phrase.Starts(rest[Qualifiers(rest):], "に規定する", "の規定によ") {
			ref.Doubt = Ambiguous
		}
	}
	return true
}

// appliedByAnother reports whether a bare number may be in the law that it is tied to by 準用. An
// Act does not apply the articles of an order, so in an order 法第五条において準用する第十条 is a slip for
// 法第十条, or the wording of a list that has named its law once.
func (r *reader) appliedByAnother(ref *Reference) bool {
	f := r.top()
	other := f.last
	if f.last < 0 {
		other = f.host
		if other < 0 || ref.Start != f.start+wide || ref.Num == "" || !strings.Contains(r.text[ref.End:min(len(r.text), ref.End+maxName)], "において準用する場合") {
			return false
		}
	} else if f.tail > ref.Start || r.text[f.tail:ref.Start] != "において準用する" {
		return false
	}
	l := r.References[other].Law
	return l != r.self && l != unknown && l.Rank() < r.rank
}

// rereadsAnother reports whether a bare 第六条 may be in the law whose words the sentence is
// replacing: 同法第五条中「…」とあるのは「…」と、第六条中「…」.
func (r *reader) rereadsAnother(ref *Reference, c *law.Chain) bool {
	before := r.text[:ref.Start]
	other := int(r.top().subject)
	if strings.HasSuffix(before, "この場合において、") && r.leadStart < len(r.References) {
		other = r.leadStart
		if !strings.Contains(r.text, "中「") || c.Top > law.ArticleLevel {
			return false
		}
	} else if other < 0 || !strings.HasSuffix(before, "」と、") {
		return false
	}
	subject := &r.References[other]
	return subject.Law != r.self || c.Top > law.ArticleLevel && subject.Num != r.article()
}
