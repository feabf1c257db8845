package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func (r *reader) newReference(start, end int) Reference {
	return Reference{
		Sentence: r.text, Start: start, End: end, From: r.here, Relation: Cites, InQuotation: r.wordsOfAnother(),
		list: int32(len(r.References)), listEnd: int32(end), depth: uint8(len(r.frames) - 1), //nolint:gosec // all bounded
	}
}

// cite resolves the chain at an offset.
func (r *reader) cite(c *Chain, at int) {
	f := r.top()
	if c.Top == ItemLevel && c.Step == Absolute && (r.continuesRows(f, at) || !isItem(r.text[:at], r.text[at+c.Size:])) {
		f.rows = at + c.Size
		return
	}
	ref := r.newReference(at, at+c.Size)
	ref.Position, ref.Appendix, ref.chain = c.Position, c.Appendix, c.levels
	if c.Top == DivisionLevel {
		ref.Division = ref.Raw()
	}
	if c.Suppl {
		ref.Suppl = Enacted
	}
	index := len(r.References)
	var m mention
	named := false
	if c.Step == Absolute {
		m, named = r.nameBefore(f, at)
	}
	if named {
		ref.Start = m.start
	}
	var previous *Reference // in the same list
	opensRange := false
	if f.last >= 0 && f.tail <= ref.Start {
		var size int
		if size, opensRange = Connector(r.text[f.tail:]); size > 0 && f.tail+size == ref.Start {
			previous = &r.References[f.last]
		} else if f.applier = -1; named && hasAnySuffix(r.text[f.tail:ref.Start], "準用する", "適用する", "適用される") {
			f.applier = f.last
		}
	}
	switch {
	case c.Step != Absolute:
		r.relative(&ref, c)
	case named:
		r.ofLaw(&ref, m, c)
		if m.ref > 0 {
			index = int(m.ref - 1)
			ref.list, m.ref = m.ref-1, 0
		}
		if m.law != r.self || m.name != "" {
			r.remember(m, -1)
		}
	case previous != nil && r.continues(&ref, previous, c):
	default:
		r.bare(&ref, c)
	}
	if rest := r.text[ref.End:]; ref.Appendix == 0 && hasAnyPrefix(rest, "の項") && !hasAnyPrefix(rest, "の項目") {
		ref.Doubt = Quoted // the name of a row of a 読替え table
	}
	if c.Suppl && c.Step == Absolute && ref.Kind != Relative {
		ref.Kind = Suppl
	}
	if previous != nil {
		ref.list = previous.list
		if opensRange && previous.Certain() && ref.Certain() && previous.Law == ref.Law && previous.Suppl == ref.Suppl && r.closesRange(ref.End, previous) {
			previous.Through = ref.Position
		}
	}
	if index == len(r.References) {
		r.References = append(r.References, ref)
	} else {
		r.References[index] = ref
	}
	f.last = int32(index) //nolint:gosec // fewer than the bytes of a law
	r.extend(f, ref.End)
	for level := DivisionLevel; level <= ItemLevel; level++ {
		if c.Names(level) && (c.Step == Absolute || c.Count == 1) {
			r.memory.note(slotOf(level), index)
		}
	}
}

// closesRange tells 第一条から第五条まで from 第一号から第二号を控除した額.
func (r *reader) closesRange(end int, previous *Reference) bool {
	end += Closing(r.text[end:], longestAside)
	return strings.Contains(r.text[end:end+Qualifiers(r.text[end:])], "まで") || strings.HasPrefix(r.text[previous.End:], "乃至")
}

// continuesRows reports whether a 第二号 is in a list of rows or forms: 同表第一号及び第二号.
func (r *reader) continuesRows(f *frame, at int) bool {
	if f.rows < 0 || at-f.rows > maxName {
		return false
	}
	end := f.rows + Qualifiers(r.text[f.rows:])
	size, _ := Connector(r.text[end:])
	return size > 0 && end+size == at && hasAnySuffix(r.text[:f.rows], "号")
}

// isItem tells a bare 第一号 from 第一号被保険者, 様式第一号 and 国道第一号.
func isItem(before, after string) bool {
	if c := firstRune(after); isKanji(c) && !strings.ContainsRune("及又若並中本前後但各乃以等括柱該所並迄第", c) {
		return false
	}
	if rest, ok := strings.CutPrefix(after, "等"); ok && isKanji(firstRune(rest)) {
		return false
	}
	return !hasAnySuffix(before, "様式", "附録", "付録", "図", "書式", "別記", "別紙", "表", "表の", "欄", "欄の", "の項", "の項の", "第")
}

// nameBefore returns the law, known or not, whose name ends at an offset.
func (r *reader) nameBefore(f *frame, at int) (mention, bool) {
	if f.lawEnd == at {
		return r.mentions[f.law], true
	}
	text := r.text[:at]
	c, _ := lastRune(text)
	if f.tail == at || !isKanji(c) && !isKatakana(c) && c != '）' {
		return mention{}, false
	}
	if size := suffixSize(text, "この法律", "この政令", "この省令", "この府令", "この規則", "この命令", "本法", "本令", "本則"); size > 0 && (size > 2*wide || StartsWord(text[:at-size])) {
		if r.wordsOfAnother() || r.amends(r.place.Suppl) {
			return mention{law: unknown, start: at - size, doubt: Ambiguous}, true
		}
		return mention{law: r.self, start: at - size}, true
	}
	if m, found := r.lawEndingAt(text); found {
		return m, true
	}
	if c == '）' {
		return mention{law: unknown, start: at, doubt: Ambiguous}, true
	}
	if StartsWord(text) && !hasAnySuffix(text, "ニ関スル件") {
		return mention{}, false
	}
	m := mention{law: unknown, name: KanjiRun(text), doubt: UnknownLaw}
	m.name = m.name[prefixSize(m.name, "当該", "他"):]
	m.start = at - len(m.name)
	if m.relative = strings.HasPrefix(m.name, "同") && len(m.name) <= 3*wide; strings.HasPrefix(m.name, "旧") || formerText(text[:m.start]) {
		m.doubt = FormerText
	}
	return m, true
}

// ofLaw resolves a chain that follows the name of a law.
func (r *reader) ofLaw(ref *Reference, m mention, c *Chain) {
	ref.Kind, ref.Law, ref.Name, ref.Doubt = External, m.law, m.name, m.doubt
	switch {
	case m.relative:
		ref.Kind = Relative
	case m.name == "":
		ref.Kind = Internal
	case ref.Certain() && ref.InQuotation && len(m.name) <= 2*wide && m.name != m.law.Title && !r.ownWords():
		ref.Doubt = Quoted // 法 and 令 mean what the quoted law says they mean
	}
	if c.Top == ItemLevel && ref.Certain() {
		ref.Doubt = Ambiguous
	}
}

// ownWords reports whether the quotation being read is from this law.
func (r *reader) ownWords() bool {
	if quote := r.top().quote; quote > 0 {
		subject := r.frames[quote].subject
		return subject >= 0 && r.References[subject].Law == r.self
	}
	return r.borrowed == None
}

// continues resolves a later member of a list, unless it cannot be one: the 第二項 of 第五条及び第二項
// is in the citing article.
func (r *reader) continues(ref, previous *Reference, c *Chain) bool {
	if applier := r.top().applier; applier >= 0 && c.Top == ArticleLevel {
		// In 第五条において準用する会社法第十条及び第六条において準用する…, 第六条 follows 第五条.
		if rest := r.text[ref.End:]; hasAnyPrefix(rest[Qualifiers(rest):], "において準用する", "において読み替えて準用する") && !strings.Contains(rest[:min(len(rest), 20*wide)], "する場合を") {
			previous = &r.References[applier]
		}
	}
	foreign := previous.Law != r.self
	if c.Top > ArticleLevel && !c.Suppl && !previous.chain.has(c.Top) && (c.Top != ParagraphLevel || previous.Paragraph == 0 || !previous.chain.has(ItemLevel)) {
		return false
	}
	if previous.Kind == Relative && previous.Name == "" && c.Top <= ArticleLevel && !foreign {
		return false // 前条及び第五条, also in a 附則
	}
	if c.Suppl && !foreign {
		return false
	}
	if c.Suppl {
		ref.inherit(previous, ArticleLevel)
	} else {
		ref.inherit(previous, c.Top)
	}
	if c.Top <= AppendixLevel && !c.Suppl {
		ref.Suppl = 0
	}
	switch ref.Kind = previous.Kind; {
	case ref.Kind == Relative && foreign:
		ref.Kind = External
	case ref.Kind == Relative, ref.Kind == Suppl && ref.Suppl == 0:
		ref.Kind = Internal
	}
	if c.Top > ArticleLevel && (previous.chain.has(ArticleLevel) || previous.ArticleFrom != "") {
		ref.ArticleFrom = previous.Raw()
	}
	if ref.Certain() && r.strays(ref, previous, c) {
		ref.Doubt = Ambiguous
	}
	return true
}

// strays reports whether a member may have left its list for the citing law or article.
func (r *reader) strays(ref, previous *Reference, c *Chain) bool {
	foreign := previous.Law != r.self
	switch c.Top {
	case ArticleLevel:
		if previous.Suppl != 0 && !c.Suppl && ref.Article < previous.Article {
			return true
		}
		return foreign && ref.Article < previous.Article && !c.Suppl
	case ParagraphLevel:
		elsewhere := foreign || previous.Article != r.here.Article
		return elsewhere && (ref.Paragraph < previous.Paragraph || strings.HasPrefix(previous.Raw(), "同項"))
	case ItemLevel:
		elsewhere := foreign || previous.Article != r.here.Article || previous.Paragraph != r.here.Paragraph
		return elsewhere && ref.Item < previous.Item
	case NoLevel, DivisionLevel, AppendixLevel:
	}
	return false
}

// relative resolves 同条, 前項, 次号 and their kin.
func (r *reader) relative(ref *Reference, c *Chain) {
	ref.Kind, ref.Law = Relative, unknown
	switch {
	case c.Step == Same:
		r.same(ref, c.Top)
	case ref.InQuotation:
		r.relativeInQuote(ref, c)
	case r.borrowed == AmendingLaw:
		ref.Doubt = AmendingLaw
	case r.inTable && (c.Top == ItemLevel || r.place.Kind == law.Appendix || r.borrowed != None):
		ref.Doubt = Ambiguous
	case c.Top == DivisionLevel:
		ref.Law = r.self
	default:
		ref.inherit(&Reference{Target: r.ownPlace()}, c.Top+1)
		if c.Step != This {
			r.count(ref, c)
		}
	}
	if ref.Certain() && formerText(r.text[:ref.Start]) {
		ref.Doubt = FormerText
	}
}

// ownPlace returns the place being read.
func (r *reader) ownPlace() Target {
	t := Target{Law: r.self, Suppl: r.place.Suppl, Position: r.here}
	if t.Suppl > 0 && !r.amends(t.Suppl) {
		t.Suppl = Enacted
	}
	return t
}

// count moves a reference from the place being read to the neighbours that its chain counts.
func (r *reader) count(ref *Reference, c *Chain) {
	from, to := -c.Count, -1
	if c.Step == Next {
		from, to = 1, c.Count
	}
	var first, last Number
	ref.Through = ref.Position
	switch c.Top { //nolint:exhaustive // the other levels are not counted
	case ArticleLevel:
		r.farSighted = r.farSighted || from < -reach || from == 0 || to > 1
		if first, last = r.neighbour(r.index, from), r.neighbour(r.index, to); from == 0 {
			if first = Whole(1); r.place.Suppl > 0 || r.doc.Provisions[r.index].Division >= 0 {
				first = 0 // 前各条 may stop at the head of the chapter
			}
		}
		ref.Article, ref.Through.Article = first, last
	case ParagraphLevel:
		first, last = r.sibling(c.Top, from), r.sibling(c.Top, to)
		ref.Paragraph, ref.Through.Paragraph = first, last
	default:
		first, last = r.sibling(c.Top, from), r.sibling(c.Top, to)
		ref.Item, ref.Through.Item = first, last
	}
	if first == 0 || last == 0 {
		ref.Doubt = NoAntecedent
	}
	if first == last || !ref.Certain() {
		ref.Through = Position{}
	}
}
