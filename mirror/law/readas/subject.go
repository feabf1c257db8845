package readas

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// readSubject reads the words before a quotation of old words, and reports whether they name the
// provisions that hold those words.
func (r *reader) readSubject(at, quote int) bool {
	words := strings.TrimRight(r.text[at:quote], "、　 ")
	if size := phrase.SuffixSize(words, "中", "中の", "のうち"); size > 0 {
		if !r.readWords(at, at+len(words)-size, true) {
			r.line.subject = []Scope{r.describedAt(at, at+len(words)-size)}
		}
		return true
	}
	if size := phrase.SuffixSize(words, "において", "に規定する", "の"); size > 0 && !strings.HasSuffix(words, "場合において") {
		return r.readWords(at, at+len(words)-size, true)
	}
	if at == 0 {
		r.line.subject = nil
	}
	r.readWords(at, quote, false)
	return false
}

// readWords reads the lists of citations between two offsets. If a subject is wanted, that is the list
// which reaches the end, and it reports whether there is one.
func (r *reader) readWords(at, end int, wantsSubject bool) bool {
	var outer []memory // as it was at each open bracket
	condition := at
	for at < end {
		if !r.startsList(at, end) {
			at, outer = r.skip(at, end, outer)
			continue
		}
		before := r.latest
		members, stop := r.list(at, listing{end: end})
		if wantsSubject && narrows(r.text[stop:end]) {
			r.latest = before
			r.takeSubject(condition, at, end)
			return true
		}
		if len(outer) == 0 && r.readVerb(members, stop, end) {
			condition = stop
		}
		if len(members) > 0 && members[0].Kind != AllApplied {
			r.line.lastList = members
		}
		at = max(stop, at+mark)
	}
	if end < len(r.text) {
		r.noteCondition(r.text[condition:end])
	}
	return false
}

// skip passes a character or a quotation. 同条 after brackets means what it did before them.
func (r *reader) skip(at, end int, outer []memory) (int, []memory) {
	c, size := utf8.DecodeRuneInString(r.text[at:])
	switch {
	case c == '「':
		size = max(size, ref.Closing(r.text[at:end], end))
	case c == '（':
		outer = append(outer, r.latest)
	case c == '）' && len(outer) > 0:
		r.latest, outer = outer[len(outer)-1], outer[:len(outer)-1]
	}
	return at + size, outer
}

// longestNarrowing bounds the words that may follow a citation in a subject, in bytes.
const longestNarrowing = 40 * mark

// narrows reports whether the words between a list and 中 can be naming a part of its last member, as
// の備考 does.
func narrows(rest string) bool {
	return len(rest) <= longestNarrowing && !phrase.Has(rest, "、", "は", "において", "により", "による", "場合", "）", "及び", "並びに", "に関する", "に規定する")
}

// takeSubject reads the list from an offset to the end as the provisions whose words are replaced.
func (r *reader) takeSubject(condition, at, end int) {
	before := r.text[condition:at]
	r.noteCondition(before)
	members, stop := r.list(at, listing{end: end, subject: true})
	if len(members) == 0 {
		r.line.subject = []Scope{r.describedAt(at, end)}
		return
	}
	last := &members[len(members)-1]
	if rest := r.text[stop:end]; rest != "" && last.Kind == Provisions {
		last.Last.Rest, last.First.Rest, last.End = rest, rest, end
	} else if rest != "" {
		last.Kind, last.End = Described, end
	}
	switch unread := r.describedAt(condition, at); {
	case phrase.Ends(before, "準用する", "準用される", "読み替えられた", "読み替えて適用する", "読み替えて適用される"):
		members[0].Via = &unread
	case phrase.Ends(before, "及び", "並びに", "又は", "若しくは") && !strings.HasPrefix(before, "とあり"):
		members = append(members, unread)
	}
	r.line.subject = members
}

// describedAt returns the last phrase between two offsets as a scope that was not understood.
func (r *reader) describedAt(at, end int) Scope {
	if comma := strings.LastIndex(r.text[at:end], "、"); comma >= 0 {
		at += comma + mark
	}
	return Scope{Kind: Described, Sentence: r.text, Start: at, End: end}
}

// noteCondition takes the words before a subject for the condition of the replacements that follow, if
// they are one: 連合会については.
func (r *reader) noteCondition(words string) {
	for _, opening := range [...]string{"の適用については", "の適用に関しては", "の準用については", "この場合においては", "この場合において", "この場合には", "この場合に", "適用せず"} {
		if i := strings.LastIndex(words, opening); i >= 0 {
			words = words[i+len(opening):]
		}
	}
	for _, joint := range [...]string{"と読み替えるものとし", "と読み替えるほか", "と読み替え", "とするほか", "とし", "と、", "、", "ただし、"} {
		words = strings.TrimPrefix(words, joint)
	}
	words = strings.TrimSuffix(words, "、")
	// What follows 第五条の規定 in 第五条の規定を準用する場合には is the setting of the whole application.
	if phrase.Starts(words, "を", "は", "に", "の", "（") || len(r.line.Supplements) > 0 && len(r.line.Replacements) == 0 && strings.HasPrefix(r.text, words) {
		return
	}
	if phrase.Ends(words, "ついては", "あつては", "あっては", "ときは", "場合には", "場合は", "場合においては", "関しては", "対しては", "に限り") {
		r.line.when = words
	}
}
