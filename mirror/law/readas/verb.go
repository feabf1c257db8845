package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// verb is what the words after a list of provisions do with it.
type verb uint8

const (
	mentions         verb = iota
	presupposes           // の規定を準用する場合には: it is applied if words are then replaced
	adjusts               // の規定に係る技術的読替えは: another provision applies it
	appliesAsItself       // の規定の適用については, の規定を適用する
	appliesElsewhere      // の規定は、…について準用する
)

var (
	// mainVerb is the verb that ends a clause, and not one that qualifies a noun as in 準用する場合.
	mainVerb = phrase.Pattern(`(準用|適用|効力を有)(しない|せず|セズ|セス|し、|し又|し及|して|ス$|ス。|シ|する(?:。|$|ほか|ものと|こと))`)
	// supposed is the 国に適用する場合 of この法律を国に適用する場合において.
	supposed = phrase.Pattern(`^[^、を]*?[準適]用する場合にお?[いは]`)
	// generalRule follows the この法律の規定 of この法律の規定において会社法の規定を準用する場合には.
	generalRule = phrase.Pattern(`^(?:において|により|で)[^、]*?を準用する場合に`)
	// otherProvisions is the rest of a list whose later members have no numbers.
	otherProvisions = phrase.Pattern(`^(?:並びに|及び|その他)([^、。]*?規定)(?:は|を|の適用)`)
	// appliedTo finds the 優先出資 of 第七章の規定を優先出資について準用する場合.
	appliedTo = phrase.Pattern(`の規定を([^、。]+?に)(?:ついて)?準用する場合`)
	// onSubject is the 診療所に関する規定 of 医療法の診療所に関する規定.
	onSubject = phrase.Pattern(`^(?:[の中]|のうち)、?[^、。]*?に(?:関する|係る)(?:規定|部分)`)
)

// verbOf returns what the next main verb in some words does.
func verbOf(words string) verb {
	m := mainVerb().FindStringSubmatch(words)
	switch {
	case m == nil || phrase.Starts(m[2], "しない", "せず", "セ"):
		return mentions
	case m[1] == "準用":
		return appliesElsewhere
	}
	return presupposes
}

// verbAfter returns what a sentence does with the list that these words follow.
func verbAfter(words string) verb {
	switch {
	case phrase.Starts(words, "の適用については", "の適用に関しては", "ノ適用ニ付テハ"):
		return appliesAsItself
	case phrase.Starts(words, "に係る技術的読替え", "の技術的読替え", "についての技術的読替え", "の準用について", "の適用についての技術的読替え"):
		return adjusts
	case phrase.Starts(words, "の例によ", "に準じて", "に定めるところによ", "の定めるところによ", "の適用につ"):
		return presupposes
	case phrase.Starts(words, "は", "ハ", "を、"):
		return verbOf(words)
	}
	at := phrase.PrefixSize(words, "を", "ヲ")
	if at == 0 {
		return mentions
	}
	words = words[at+phrase.PrefixSize(words[at:], "それぞれ", "読み替えて"):]
	found := mainVerb().FindStringIndex(words)
	switch direct := phrase.Starts(words, "準用", "適用"); {
	case strings.HasPrefix(words, "適用する場合における"):
		return mentions
	case direct && (found == nil || found[0] > 0):
		return presupposes
	case direct && verbOf(words) == presupposes:
		return appliesAsItself
	case direct, found != nil && !phrase.Has(words[:found[0]], "、", "を"):
		return verbOf(words)
	case supposed().MatchString(words):
		return presupposes
	}
	return mentions
}

// readVerb files a list, which ends at an offset, by what its sentence does with it. It reports
// whether the list is applied. end is where the next old words start, or the sentence ends.
func (r *reader) readVerb(members []Scope, stop, end int) bool {
	if len(members) == 0 {
		return false
	}
	l, words := r.line, mainLine(r.text[stop:])
	r.noteTableSubject(members, stop)
	if members[0].Kind == AllApplied {
		// …とし、Bの場合におけるこれらの規定の適用については starts another application of the same provisions.
		anew := len(l.Replacements) > 0 && end < len(r.text) && verbAfter(words) == appliesAsItself
		switch {
		case anew && len(l.applied()) > 0:
			members = l.applied()
		case len(l.applied()) > 0 || len(l.lastList) == 0:
			return false
		default:
			members = l.lastList
		}
	}
	members, words = r.withUnnumbered(members, stop, words)
	does := verbAfter(words)
	r.noteSupplement(members, does, words)
	switch does {
	case mentions:
		return false
	case presupposes, adjusts:
		if len(l.Replacements) == 0 {
			l.presuppose(members, strings.Contains(r.text[:end], "準用"))
		}
	case appliesAsItself, appliesElsewhere:
		// …と読み替えて、同条の規定を適用する goes on with the same application.
		if len(l.Replacements) > 0 && (end < len(r.text) || !strings.Contains(r.text, "」とあ")) {
			r.finish()
		}
		if len(l.Replacements) == 0 {
			l.Supplements, l.General = nil, false
		}
		l.Applies = append(l.Applies, members...)
		l.MutatisMutandis = l.MutatisMutandis || does == appliesElsewhere
	}
	return true
}

// presuppose notes provisions that another one applies. Where that is 準用, 会社法の規定 is not the whole law.
func (l *line) presuppose(members []Scope, elsewhere bool) {
	l.implied, l.MutatisMutandis = slices.Clone(members), l.MutatisMutandis || elsewhere
	for i := range l.implied {
		if elsewhere && l.implied[i].Kind == WholeLaw {
			l.implied[i].Kind = PartOfLaw
		}
	}
}

// withUnnumbered takes in the words after a list that describe provisions without numbering them.
func (r *reader) withUnnumbered(members []Scope, stop int, words string) ([]Scope, string) {
	if phrase.Starts(words, "並びに", "及び", "その他") {
		if m := otherProvisions().FindStringSubmatch(words); m != nil {
			return append(members, Scope{Kind: Described, Sentence: m[1], End: len(m[1])}), words[strings.Index(words, m[1])+len(m[1]):]
		}
	}
	last := &members[len(members)-1]
	if last.Kind == Provisions || !strings.Contains(words, "に関する") && !strings.Contains(words, "に係る") {
		return members, words
	}
	subject := onSubject().FindString(words)
	if subject != "" && verbAfter(words) == mentions {
		last.Kind, last.Sentence = Described, r.text[last.Start:stop]+subject
		last.Start, last.End = 0, len(last.Sentence)
		words = words[len(subject):]
	}
	return members, words
}

// noteSupplement notes the provision that a line's first sentence names, if the line completes its application.
func (r *reader) noteSupplement(members []Scope, does verb, words string) {
	first := &members[0]
	for first.Via != nil {
		first = first.Via
	}
	// After a condition, only the 第五条の規定による技術的読替えは that ends the line's subject names one.
	namedLate := len(r.line.Supplements)+len(r.line.Replacements) == 0 && strings.HasPrefix(words, "による技術的読替えは")
	if r.line.words != "" || first.Start != 0 && !namedLate || first.Doubt != ref.None {
		return
	}
	if first.Kind != Provisions {
		if first.Law == r.here.Law && generalRule().MatchString(words) {
			r.line.Supplements, r.line.General = members, true
		}
		return
	}
	switch {
	case members[0].Via != nil:
		if does == adjusts {
			r.line.Supplements = []Scope{*first}
		}
	case phrase.Starts(words, "の場合におい", "の場合におけ", "の場合には", "に規定する場合におい", "に規定する場合には", "による技術的読替え", "に規定する技術的読替え"),
		phrase.Starts(words, "において", "により", "による", "によつて", "に基づ") && phrase.Has(words, "準用する場合", "準用するとき", "準用される場合", "適用する場合", "読替え"):
		r.line.Supplements = members
	}
}

// linkToEarlier makes a line supplement the one earlier paragraph that it completes without citing it. Such
// a line repeats what that paragraph applies and to what, or only leaves the replacements to an order.
func (r *reader) linkToEarlier() {
	l := r.line
	if len(l.Supplements)+len(l.Applies) > 0 {
		return
	}
	delegates := l.Delegates && len(l.Replacements) == 0
	subject := appliedTo().FindStringSubmatch(mainLine(l.words))
	var earlier []Source
	for _, a := range r.all {
		if len(a.Applies) == 0 || len(a.Supplements) > 0 || a.By.Paragraph == l.By.Paragraph {
			continue
		}
		repeats := subject != nil && a.MutatisMutandis && strings.Contains(mainLine(a.Applies[0].Sentence), "、"+subject[1]) &&
			len(l.implied) > 0 && slices.ContainsFunc(a.Applies, func(s Scope) bool { return s.overlaps(&l.implied[0]) })
		if repeats || delegates && subject == nil {
			earlier = append(earlier, a.By)
		}
	}
	if len(earlier) == 1 {
		l.Supplements = []Scope{earlier[0].scope()}
	}
}
