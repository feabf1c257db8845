package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

func (r *reader) newReference(start, end int) Reference {
	return Reference{
		Node: r.node, Sentence: r.text, Start: start, ChainStart: end, End: end, From: r.here, Relation: Cites, InQuotation: r.wordsOfAnother(),
		list: int32(len(r.References)), listEnd: int32(end), depth: uint8(len(r.frames) - 1), //nolint:gosec // all bounded
	}
}

// cite resolves the chain at an offset.
func (r *reader) cite(c *law.Chain, at int) {
	f := r.top()
	if c.Top == law.ItemLevel && c.Step == law.Absolute && (r.continuesRows(f, at) || !isItem(r.text[:at], r.text[at+c.Size:])) {
		f.rows = at + c.Size
		return
	}
	ref := r.newReference(at, at+c.Size)
	ref.Address, ref.chain, ref.ChainStart = c.Address, c.Levels, at
	var m mention
	named := false
	if c.Step == law.Absolute {
		m, named = r.nameBefore(f, at)
	}
	if named {
		ref.Start = m.start
	}
	previous, opensRange := r.previousMember(ref.Start, named)
	switch {
	case c.Step != law.Absolute:
		r.relative(&ref, c)
	case named:
		r.named(&ref, m, c)
	case previous != nil && r.continues(&ref, previous, c):
	default:
		r.bare(&ref, c)
	}
	r.qualify(&ref, c, previous)
	index := int(ref.list)
	if previous != nil {
		r.join(&ref, previous, opensRange)
	}
	r.keep(&ref, index, c)
}

// previousMember returns the reference that a connector joins to the one starting at an offset, or nil.
func (r *reader) previousMember(start int, named bool) (previous *Reference, opensRange bool) {
	f := r.top()
	if f.last < 0 || f.tail > start {
		return nil, false
	}
	size, opensRange := Connector(r.text[f.tail:])
	if size > 0 && f.tail+size == start {
		return &r.References[f.last], opensRange
	}
	f.applier = -1
	if named && phrase.Ends(r.text[f.tail:start], "準用する", "適用する", "適用される") {
		f.applier = f.last
	}
	return nil, false
}

// named resolves a chain after a law's name. It takes the place of any reference to that law as a whole.
func (r *reader) named(ref *Reference, m mention, c *law.Chain) {
	r.ofLaw(ref, m, c)
	if m.ref > 0 {
		ref.list, m.ref = m.ref-1, 0
	}
	if m.law != r.self || m.name != "" {
		r.remember(m, -1)
	}
}

// qualify adds what holds however a reference was resolved.
func (r *reader) qualify(ref *Reference, c *law.Chain, previous *Reference) {
	if c.Top == law.DivisionLevel {
		ref.Division = r.text[ref.ChainStart:ref.End]
		r.division(ref, c, previous)
	}
	rest := r.text[ref.End:]
	if ref.Title == "" && phrase.Starts(rest, "の項") && !phrase.Starts(rest, "の項目") {
		ref.Doubt = Quoted // the name of a row of a 読替え table
	}
	if c.InSuppl() && c.Step == law.Absolute && ref.Form != Relative {
		ref.Form = Suppl
	}
}

// join puts a reference in the list of the one before it, which becomes a range if it opened one.
func (r *reader) join(ref, previous *Reference, opensRange bool) {
	ref.list = previous.list
	alike := previous.Certain() && ref.Certain() && previous.Law == ref.Law && previous.Suppl == ref.Suppl
	if opensRange && alike && r.closesRange(ref.End, previous) {
		previous.Through = ref.Address
		if previous.Division != "" && ref.Division != "" {
			previous.Divisions.Last = ref.Divisions.Last
		}
	}
}

// keep stores a reference at an index, and makes it what 同条 and its kin mean.
func (r *reader) keep(ref *Reference, index int, c *law.Chain) {
	if index == len(r.References) {
		r.References = append(r.References, *ref)
	} else {
		r.References[index] = *ref
	}
	f := r.top()
	f.last = int32(index) //nolint:gosec // fewer than the bytes of a law
	r.extend(f, ref.End)
	for level := law.DivisionLevel; level <= law.ItemLevel; level++ {
		if c.Levels.Has(level) && (c.Step == law.Absolute || c.Count == 1) {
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
	return size > 0 && end+size == at && phrase.Ends(r.text[:f.rows], "号")
}

// isItem tells a bare 第一号 from 第一号被保険者, 様式第一号 and 国道第一号.
func isItem(before, after string) bool {
	if c := firstRune(after); law.IsKanji(c) && !strings.ContainsRune("及又若並中本前後但各乃以等括柱該所並迄第", c) {
		return false
	}
	if rest, ok := strings.CutPrefix(after, "等"); ok && law.IsKanji(firstRune(rest)) {
		return false
	}
	return !phrase.Ends(before, "様式", "附録", "付録", "図", "書式", "別記", "別紙", "表", "表の", "欄", "欄の", "の項", "の項の", "第")
}

// nameBefore returns the law, known or not, whose name ends at an offset.
func (r *reader) nameBefore(f *frame, at int) (mention, bool) {
	if f.lawEnd == at {
		return r.mentions[f.law], true
	}
	text := r.text[:at]
	c, _ := lastRune(text)
	if f.tail == at || !law.IsKanji(c) && !law.IsKatakana(c) && c != '）' {
		return mention{}, false
	}
	if size := phrase.SuffixSize(text, "この法律", "この政令", "この省令", "この府令", "この規則", "この命令", "本法", "本令", "本則"); size > 0 && (size > 2*wide || StartsWord(text[:at-size])) {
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
	if StartsWord(text) && !phrase.Ends(text, "ニ関スル件") {
		return mention{}, false
	}
	m := mention{law: unknown, name: KanjiRun(text), doubt: UnknownLaw}
	m.name = m.name[phrase.PrefixSize(m.name, "当該", "他"):]
	m.start = at - len(m.name)
	m.relative = strings.HasPrefix(m.name, "同") && len(m.name) <= 3*wide
	if strings.HasPrefix(m.name, "旧") || formerText(text[:m.start]) {
		m.doubt = FormerText
	}
	return m, true
}

// ofLaw resolves a chain that follows the name of a law.
func (r *reader) ofLaw(ref *Reference, m mention, c *law.Chain) {
	ref.Form, ref.Law, ref.Name, ref.Doubt = External, m.law, m.name, m.doubt
	switch {
	case m.relative:
		ref.Form = Relative
	case m.name == "":
		ref.Form = Internal
	case ref.Certain() && ref.InQuotation && len(m.name) <= 2*wide && m.name != m.law.Title && !r.ownWords():
		ref.Doubt = Quoted // 法 and 令 mean what the quoted law says they mean
	}
	if c.Top == law.ItemLevel && ref.Certain() {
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
func (r *reader) continues(ref, previous *Reference, c *law.Chain) bool {
	previous = r.memberFollowed(ref, previous, c)
	foreign := previous.Law != r.self
	if !canContinue(previous, c, foreign) {
		return false
	}
	if c.InSuppl() {
		ref.inherit(previous, law.ArticleLevel)
	} else {
		ref.inherit(previous, c.Top)
	}
	if c.Top <= law.AppendixLevel && !c.InSuppl() {
		ref.Suppl = 0
	}
	switch ref.Form = previous.Form; {
	case ref.Form == Relative && foreign:
		ref.Form = External
	case ref.Form == Relative, ref.Form == Suppl && ref.Suppl == 0:
		ref.Form = Internal
	}
	if c.Top > law.ArticleLevel && (previous.chain.Has(law.ArticleLevel) || previous.ArticleFrom != "") {
		ref.ArticleFrom = previous.Raw()
	}
	if ref.Certain() && r.strays(ref, previous, c) {
		ref.Doubt = Ambiguous
	}
	return true
}

// memberFollowed returns the member that a reference goes on from. In
// 第五条において準用する会社法第十条及び第六条において準用する…, 第六条 follows 第五条.
func (r *reader) memberFollowed(ref, previous *Reference, c *law.Chain) *Reference {
	applier := r.top().applier
	if applier < 0 || c.Top != law.ArticleLevel {
		return previous
	}
	rest := r.text[ref.End:]
	applies := phrase.Starts(rest[Qualifiers(rest):], "において準用する", "において読み替えて準用する")
	if applies && !strings.Contains(rest[:min(len(rest), 20*wide)], "する場合を") {
		return &r.References[applier]
	}
	return previous
}

// canContinue reports whether a chain can take what it leaves out from the member before it.
func canContinue(previous *Reference, c *law.Chain, foreign bool) bool {
	switch {
	case c.InSuppl():
		return foreign
	case c.Top > law.ArticleLevel:
		return previous.chain.Has(c.Top) || c.Top == law.ParagraphLevel && previous.Paragraph != 0 && previous.chain.Has(law.ItemLevel)
	}
	return foreign || previous.Form != Relative || previous.Name != "" // not 前条及び第五条, also in a 附則
}

// strays reports whether a member may have left its list for the citing law or article.
func (r *reader) strays(ref, previous *Reference, c *law.Chain) bool {
	foreign := previous.Law != r.self
	switch c.Top {
	case law.ArticleLevel:
		if previous.Suppl != 0 && !c.InSuppl() && ref.Num.Before(previous.Num) {
			return true
		}
		return foreign && ref.Num.Before(previous.Num) && !c.InSuppl()
	case law.ParagraphLevel:
		elsewhere := foreign || previous.Num != r.article()
		return elsewhere && (ref.Paragraph < previous.Paragraph || strings.HasPrefix(previous.Raw(), "同項"))
	case law.ItemLevel:
		elsewhere := foreign || previous.Num != r.article() || previous.Paragraph != r.here.Paragraph
		return elsewhere && ref.Item.Before(previous.Item)
	case law.NoLevel, law.DivisionLevel, law.AppendixLevel:
	}
	return false
}
