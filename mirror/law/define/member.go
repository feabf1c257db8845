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

// member is one of the places that a scope lists.
type member struct {
	clause.Extent
	words string
	found bool // the law has the Extent
	here  bool // it holds the definition: この条
	whole bool // この法律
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
		if listed := r.listedSubitems(m, text[at:end]); listed != nil {
			members = append(members, listed...)
		} else {
			members = r.join(members, m, text[span.Start:at], text[at:])
		}
		at = end
	}
	return members
}

// listedSubitems returns each sub-item of 次号ヘ及びリ, which a citation holds as a range, or else nil.
func (r *scopeReader) listedSubitems(m member, words string) []member {
	words = phrase.Plain(words)
	if !m.found || m.From == m.To || m.From.Subitem == "" || m.From.Up(2) != m.To.Up(2) || strings.Contains(words, "から") {
		return nil
	}
	var listed []member
	for _, label := range words {
		if clause.IsSubitemLabel(label) {
			point := m.From
			point.Subitem = string(label)
			listed = append(listed, member{Extent: point.Extent(), words: r.Label(point), found: true})
		}
	}
	return listed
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
	if words := sameDivision().FindString(text[at:]); words != "" && !strings.HasPrefix(text[at+len(words):], "第") {
		return r.lastDivision(words, at), at + len(words)
	}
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
	m.words = r.Label(c.From) + c.Part + deepLabels().FindString(m.words)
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
	opens := phrase.Ends(text[:at], "。", "（", "、", "以下", "この", "及び", "並びに", "又は", "から")
	if opens && label >= 'Ａ' && label <= 'Ｚ' { // a symbol of a formula
		return member{Extent: here.Extent(), words: r.Label(here) + "の" + string(label), found: true}, at + size
	}
	if opens && strings.HasPrefix(text[at:], "（") && ref.SubitemSize(text[at:]) > 0 { // （１）, which a point does not tell from its parent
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

var (
	sameDivision = phrase.Pattern(`^同[編章節款目]`)
	// deepLabels matches the levels below イ that a citation ends with.
	deepLabels = phrase.Pattern(`(?:（[０-９ｉｖｘ]+）)+$`)
)

// lastDivision returns what 同節 means at an offset: the last 節 that the sentence has cited.
func (r *scopeReader) lastDivision(words string, at int) member {
	for _, cited := range slices.Backward(r.Analysis(r.sentence).References) {
		if !r.sentence.Holds(&cited) || cited.End > at || !strings.Contains(cited.Division, words[len("同"):]) || strings.HasPrefix(cited.Raw(), "同") {
			continue
		}
		if found := r.Citations(r.sentence, clause.Span{Start: cited.Start, End: cited.End}); len(found) > 0 {
			return r.cited(&found[0])
		}
	}
	return member{words: words}
}
