package define

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Scope is where a definition holds.
type Scope struct {
	// Words are the law's own, with この条, 次項 and their kin replaced by numbers: この法律, この章, 第百三十五条.
	Words string
	// Onward says that it starts at the definition (以下), although Words take in earlier articles.
	Onward bool
	// Unstated says that the law gives no scope, so Words are those that its position implies.
	Unstated bool
	// Whole says that it runs to the end of the law, so the law's orders may share it.
	Whole bool

	in, except []clause.Extent
	following  []clause.Extent // these hold only after the definition
}

// ownPlace matches the words by which a law names itself, or the part of it that is being read.
var ownPlace = phrase.Pattern(`^(?:この|本)(則|法律|政令|省令|府令|規則|命令|規程|勅令|庁令|官房令|準則|基準|細則|法|令|附則|編|章|節|款|目|条|項|号|別表|表|欄|様式|備考|[イ-ン])`)

// namesPlace reports whether words before 「X」とは or a list of terms say where the terms hold.
func namesPlace(words string) bool {
	words = strings.TrimLeft(words, "、 　")
	return ownPlace().MatchString(words) || law.ScanChain(words, law.Statute).Size > 0 ||
		phrase.Ends(strings.TrimSuffix(words, "、"), "において", "に規定する") || strings.Contains(words, "に基づく命令")
}

// scopeReader reads the words that state one definition's scope.
type scopeReader struct {
	*clause.Law
	sentence *clause.Sentence
	onward   bool
	scope    Scope
}

// readScope returns the scope of a definition in a law.
func readScope(l *clause.Law, d *Definition) Scope {
	if d.scopeIn == nil {
		return impliedScope(l, d)
	}
	r := scopeReader{Law: l, sentence: d.scopeIn}
	text, span := d.scopeIn.Text, d.scopeWords
	var excepted string
	if before, _, found := strings.Cut(phrase.Mask(text[span.Start:span.End]), "を除き"); found {
		excepted = r.except(clause.Span{Start: span.Start, End: span.Start + len(before)})
		span.Start += len(before + "を除き")
	}
	r.onward = strings.Contains(text[span.Start:span.End], "以下")
	members := r.members(span)
	if len(members) == 0 && r.onward && !phrase.Has(text[span.Start:span.End], "において") {
		members = []member{{Extent: l.Body(d.Point().Provision), words: r.bodyName(), found: true, here: true, whole: true}}
	}
	if len(members) == 0 {
		return impliedScope(l, d)
	}
	for _, m := range members {
		r.take(m, d.Point())
	}
	if r.scope.in == nil && r.scope.following == nil { // 次号 in a table, and the like
		r.scope.in = []clause.Extent{d.Point().Up(0).Extent()}
	}
	r.scope.Words = joinWords(members) + excepted
	return r.scope
}

// impliedScope is the scope of a definition that states none. One in a table or in brackets serves its own
// provision, and so does one among the items of another rule. Any other serves the whole law.
func impliedScope(l *clause.Law, d *Definition) Scope {
	c := d.Sentence.Clause
	if c.InTable || d.Form > Listed || d.Form == Stated && c.Item != "" && !opensListOfTerms(c.Parent.Text()) || phrase.Opening(d.Sentence.Text[:d.Meaning.Start]) >= 0 {
		here := c.Up(0)
		return Scope{Words: l.Label(here), Unstated: true, in: []clause.Extent{here.Extent()}}
	}
	r := scopeReader{Law: l, sentence: d.Sentence}
	return Scope{Words: r.bodyName(), Unstated: true, Whole: !l.Amended(c.Provision), in: []clause.Extent{l.Body(c.Provision)}}
}

func (r *scopeReader) bodyName() string {
	switch {
	case r.Amended(r.sentence.Clause.Provision):
		return "この附則"
	case r.Self.Rank() == ref.Act:
		return "この法律"
	case r.Self.Rank() == ref.Order:
		return "この政令"
	case strings.Contains(r.Self.Num, "規則"):
		return "この規則"
	case strings.Contains(r.Self.Num, "・"):
		return "この命令"
	case strings.Contains(r.Self.Num, "府令"):
		return "この府令"
	}
	return "この省令"
}

// member is one of the places that a scope lists.
type member struct {
	clause.Extent
	words string
	found bool // the law has the Extent
	here  bool // it holds the definition: この条
	whole bool // この法律
}

func (r *scopeReader) take(m member, at clause.Point) {
	if !m.found {
		return
	}
	r.scope.Whole = r.scope.Whole || m.whole && !r.Amended(at.Provision)
	if !m.here || !r.onward {
		r.scope.in = append(r.scope.in, m.Extent)
		return
	}
	r.scope.following = append(r.scope.following, m.Extent)
	r.scope.Onward = r.scope.Onward || r.hasArticleBefore(at.Provision, m.From.Provision)
}

// hasArticleBefore reports whether the provisions from first up to the ith hold more than a 制定文.
func (r *scopeReader) hasArticleBefore(i, first int) bool {
	return first < i && r.Doc.Provisions[i-1].Kind != law.Enactment
}

// except reads places that the scope leaves out, and returns them in words.
func (r *scopeReader) except(span clause.Span) string {
	members := r.members(span)
	if len(members) == 0 {
		return ""
	}
	for _, m := range members {
		if m.found {
			r.scope.except = append(r.scope.except, m.Extent)
		}
	}
	return "（" + joinWords(members) + "を除く。）"
}

// members reads a list of places.
func (r *scopeReader) members(span clause.Span) []member {
	text := r.sentence.Text[:span.End]
	var citations []clause.Citation
	if strings.ContainsAny(text[span.Start:], "第前次同別本") {
		citations = r.Citations(r.sentence, span)
	}
	var members []member
	for at := span.Start; at < span.End; {
		m, end := r.member(text, at, citations)
		if end == at {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		members = r.join(members, m, text[span.Start:at], text[at:])
		at = end
	}
	return members
}

// join appends a member, or makes it the end of a range: この条から第五条まで, 以下第五条まで.
func (r *scopeReader) join(members []member, m member, before, rest string) []member {
	n := len(members) - 1
	switch {
	case n >= 0 && strings.HasSuffix(before, "から"):
		first := &members[n]
		first.To, first.found = m.To, first.found && m.found
		first.words += "から" + strings.TrimSuffix(m.words, "まで") + "まで"
		return members
	case n < 0 && strings.HasSuffix(before, "以下") && strings.HasSuffix(m.words, "まで") && !strings.Contains(phrase.Plain(m.words), "から") && strings.Contains(rest, "まで"):
		m.From, m.here = r.sentence.Clause.Up(m.To.Depth()), true
		m.words = r.Label(m.From) + "から" + m.words
	}
	return append(members, m)
}

// member reads the place that starts at an offset, and returns where it ends: there, if none does.
func (r *scopeReader) member(text string, at int, citations []clause.Citation) (member, int) {
	if i := slices.IndexFunc(citations, func(c clause.Citation) bool { return c.Start == at }); i >= 0 {
		return r.cited(&citations[i]), citations[i].End
	}
	m, end := r.own(text, at)
	if end > at && strings.HasPrefix(text[end:], "（") {
		aside := clause.Span{Start: end + phrase.Wide, End: closing(text, end) - phrase.Wide}
		if aside.Start < aside.End && strings.HasSuffix(text[:aside.End], "を除く。") {
			m.words += r.except(aside)
		}
		end = closing(text, end)
	}
	return m, end
}

func (r *scopeReader) cited(c *clause.Citation) member {
	text := r.sentence.Text
	m := member{Extent: c.Extent, words: text[c.Start:c.End], found: c.Own}
	if !c.Own {
		return m
	}
	m.here = strings.HasPrefix(m.words, "本")
	var excepted string
	for _, aside := range c.Asides {
		if strings.HasSuffix(text[aside.Start:aside.End], "を除く。") {
			excepted += r.except(aside)
		}
	}
	if r.Doc.Provisions[c.From.Provision].Kind == law.Appendix || c.Ref.Division != "" {
		return m
	}
	open := strings.HasSuffix(phrase.Plain(m.words), "まで")
	m.words = r.Label(c.From) + c.Part
	if c.From != c.To {
		m.words += "から" + r.Label(c.To)
	}
	if open || c.From != c.To {
		m.words += "まで"
	}
	m.words += excepted
	return m
}

// own reads この条 and its kin, or the bare label of a sub-item.
func (r *scopeReader) own(text string, at int) (member, int) {
	here := r.sentence.Clause.Point
	match := ownPlace().FindStringSubmatch(text[at:])
	if match == nil {
		return r.subitem(text, at)
	}
	m := member{words: match[0], found: true, here: true}
	end := at + len(match[0])
	switch unit := match[1]; unit {
	case "編", "章", "節", "款", "目":
		m.Extent, m.found = r.Division(here.Provision, unit)
	case "条", "項", "号":
		here = here.Up(strings.Index("条項号", unit) / phrase.Wide)
		m.Extent, m.words = here.Extent(), r.Label(here)
	case "則":
		m.Extent, m.whole = clause.Provisions(0, r.mainEnd()), true
	case "別表", "表", "欄", "様式", "備考":
		m.Extent, m.words = here.Extent(), r.Label(here)
		if r.Doc.Provisions[here.Provision].Kind != law.Appendix {
			m.words += "の表"
		}
	default:
		if label, _ := utf8.DecodeRuneInString(unit); clause.IsSubitemLabel(label) {
			m.Extent, m.words = here.Extent(), r.Label(here)
		} else {
			m.Extent, m.whole = r.Body(here.Provision), unit != "附則"
		}
	}
	return m, end
}

// mainEnd returns the index of the first provision after the 本則.
func (r *scopeReader) mainEnd() int {
	if end := slices.IndexFunc(r.Doc.Provisions, func(p law.Provision) bool { return p.InSuppl() }); end >= 0 {
		return end
	}
	return len(r.Doc.Provisions)
}

func (r *scopeReader) subitem(text string, at int) (member, int) {
	here := r.sentence.Clause.Point
	label, size := utf8.DecodeRuneInString(text[at:])
	if strings.HasPrefix(text[at:], "（") && ref.SubitemSize(text[at:]) > 0 { // （１）, which a point does not tell from its parent
		end := closing(text, at)
		return member{Extent: here.Extent(), words: r.Label(here) + text[at:end], found: true}, end
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	if !clause.IsSubitemLabel(label) || ref.SubitemSize(text[at:]) == 0 || before >= 'ァ' && before <= 'ー' {
		return member{}, at
	}
	m := member{found: true, here: here.Subitem == string(label)}
	if !r.sentence.Clause.InTable {
		here.Subitem = string(label)
	}
	m.Extent, m.words = here.Extent(), r.Label(here)
	return m, at + size
}

func joinWords(members []member) string {
	var words []string
	for _, m := range members {
		if !slices.Contains(words, m.words) {
			words = append(words, m.words)
		}
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], "、") + "及び" + words[last]
}
