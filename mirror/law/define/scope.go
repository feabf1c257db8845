package define

import (
	"slices"
	"strings"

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
	following  []clause.Extent  // these hold only after the definition
	rows       []*clause.Clause // the rows of a table that it is confined to, or nil
}

// ownPlace matches the words by which a law names itself, or the part of it that is being read.
var ownPlace = phrase.Pattern(`^(?:この|本)(則|法律|政令|省令|府令|規則|命令|規程|勅令|庁令|官房令|準則|基準|細則|法|令|附則|編|章|節|款|目|条|項|号|別表|表|欄|様式|備考|[イ-ン])`)

// exceptWords ends a list of places that a scope leaves out.
var exceptWords = phrase.Pattern(`を除(?:き|いては?|く(?:ほか|外|の外))、?`)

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
	defined  clause.Point // where the definition stands
	onward   bool
	scope    Scope
}

// readScope returns the scope of a definition in a law.
func readScope(l *clause.Law, d *Definition) Scope {
	if scope, ok := rowScope(l, d); ok {
		return scope
	}
	r := scopeReader{Law: l, sentence: d.Sentence, defined: d.Point(), scope: statedScope(l, d)}
	if span, ok := r.leadingException(d); ok {
		excepted := r.except(span)
		r.scope.Words += excepted
	}
	return r.scope
}

// leadingException finds the places that a meaning begins by leaving out: 「X」とは、第五条を除き、….
func (r *scopeReader) leadingException(d *Definition) (clause.Span, bool) {
	meaning := strings.TrimLeft(d.Sentence.Text[d.Meaning.Start:d.Meaning.End], "、")
	masked := phrase.Mask(meaning)
	at := exceptWords().FindStringIndex(masked)
	if d.Form > Listed || at == nil {
		return clause.Span{}, false
	}
	places := masked[:at[0]]
	span := clause.Span{Start: d.Meaning.End - len(meaning)}
	span.End = span.Start + len(phrase.TrimEnd(places, "の場合", "の規定"))
	cited := r.Citations(d.Sentence, span)
	return span, len(cited) > 0 && cited[0].Start == span.Start && cited[0].ListEnd == span.End
}

// statedScope returns the scope that the words before a term, or before 同じ, give it.
func statedScope(l *clause.Law, d *Definition) Scope {
	if d.scopeIn == nil {
		return impliedScope(l, d)
	}
	r := scopeReader{Law: l, sentence: d.scopeIn, defined: d.Point()}
	text, span := d.scopeIn.Text, d.scopeWords
	var excepted string
	if at := exceptWords().FindStringIndex(phrase.Mask(text[span.Start:span.End])); at != nil {
		excepted = r.except(clause.Span{Start: span.Start, End: span.Start + at[0]})
		span.Start += at[1]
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
	if row := d.Sentence.Clause; row.Node.Tag == "TableRow" && len(members) == 1 && strings.Contains(text[span.Start:span.End], "この項") {
		r.scope.rows, r.scope.Words = []*clause.Clause{row}, r.Label(row.Point)+"の表のこの項" // in a table, a 項 is a row
	}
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
	// 第十六号に掲げる用語にあつては、第百条を除く is for that item's term alone.
	if items, _, found := strings.Cut(phrase.Mask(r.sentence.Text[span.Start:span.End]), "に掲げる用語に"); found {
		meant := r.members(clause.Span{Start: span.Start, End: span.Start + len(items)})
		if !slices.ContainsFunc(meant, func(m member) bool { return m.found && m.Covers(r.defined) }) {
			return ""
		}
		span.Start += len(items)
	}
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
