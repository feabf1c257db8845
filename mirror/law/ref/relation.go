package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// relate says what a sentence does with each of its references.
func (r *reader) relate(refs []Reference, delegations []Delegation) {
	applies := phrase.Ends(r.text, "準用する。", "準用ス", "準用する")
	topic := -1
	if r.rank != Act && r.inLead {
		topic = strings.Index(r.text, "は、")
	}
	for i := range refs {
		ref := &refs[i]
		if ref.InQuotation || !ref.Certain() {
			continue
		}
		end := int(r.References[ref.list].listEnd)
		after := r.text[end:min(len(r.text), end+longestAside)]
		switch {
		case r.place.Kind == law.Enactment:
			r.relateAuthority(ref, after)
		case applies && ref.depth == 0 && phrase.Starts(after, "の規定は", "の規定を準用", "の規定を、", "の規定（", "の規定並びに", "の規定及び", "ノ規定ハ", "ノ規定ヲ準用", "を準用", "は、"):
			ref.Relation = Applies
		case r.rank != Act && ref.Law != r.self && ref.Num != "" && ref.Law.Rank() < r.rank && r.fillsIn(refs, i, end, topic, delegations):
			ref.Relation = Implements
		case r.penal && !phrase.Starts(after, "において同じ", "において「"):
			ref.Relation = Penalty
		}
		ref.Modifies = r.place.Suppl > 0 && ref.depth == 0 && modifies(after)
	}
}

// relateAuthority marks a law that a 制定文 gives as its authority.
func (r *reader) relateAuthority(ref *Reference, after string) {
	if ref.Law != r.self && ref.Law.Rank() <= r.rank && authorises(after) {
		ref.Relation = Implements
	}
}

// authorises reports whether the words after a law in a 制定文 make it the authority for what follows,
// rather than its occasion (の施行に伴い) or a part of its title.
func authorises(after string) bool {
	if strings.HasPrefix(after, "の施行に伴") || phrase.Starts(after, "の一部を", "の全部を", "に基づく", "に基く") {
		return false
	}
	return phrase.Has(after, "に基づき", "に基き", "に基いて", "に基づいて", "実施するため", "施行するため", "の規定により", "の規定に従い", "ニ依リ", "ニ基キ")
}

// fillsIn reports whether the ith reference, whose list ends at an offset, is what the sentence
// implements: 法第五条の政令で定める額は, or 法第五条の規定による届出は at the head of a paragraph.
func (r *reader) fillsIn(refs []Reference, i, end, topic int, delegations []Delegation) bool {
	ref := &refs[i]
	next := len(r.text) // the next reference outside this list and its brackets
	for j := i + 1; j < len(refs) && j < i+64; j++ {
		if refs[j].Start >= end && refs[j].depth <= ref.depth && refs[j].Form != Relative {
			next = refs[j].Start
			break
		}
	}
	after := r.text[end:]
	if ref.depth > 0 && phrase.Starts(after, "において準用する場合") || phrase.Starts(after, "において準用する", "において読み替えて準用する") {
		next = len(r.text)
	}
	for _, d := range delegations {
		if d.Start >= end && d.Start < next && (topic < 0 || d.Start < topic || end > topic) {
			return true
		}
	}
	first := int(ref.list) == r.leadStart
	return first && end <= topic && ref.depth == 0 && phrase.Starts(after, "の", "に規定する", "に定める", "により", "による", "ノ規定ニ")
}

// modifies reports whether the words after a reference in a 附則 change when or how it applies.
func modifies(after string) bool {
	after = after[phrase.PrefixSize(after, "の規定", "ノ規定"):]
	after = after[Closing(after, longestAside):]
	switch {
	case phrase.Starts(after, "の適用については", "の適用に関しては", "にかかわらず", "中「", "を適用する場合", "を適用しない", "ノ適用ニ付テハ", "ニ拘ラズ"):
		return true
	case phrase.Starts(after, "は", "ハ"):
		return phrase.Has(after, "適用し", "適用する。", "適用ス", "適用セズ")
	}
	return false
}
