package readas

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// listing is the state of reading one list of citations.
type listing struct {
	end int // the list lies before this offset
	// subject is true for a list that 中 or a table's column shows to be about applied provisions.
	subject  bool
	host     *Scope // what the brackets around the list are attached to, or nil
	previous *Scope // the member before, or nil
	closed   bool   // の規定 follows that member
}

func (l listing) atHead() bool { return l.previous == nil && l.host == nil }

// list reads the list of citations at an offset, and returns its members and where it ends.
func (r *reader) list(at int, l listing) (members []Scope, end int) {
	var via *Scope
	run, opensRange, followsVia := 0, false, false // run is the first member since the last の規定
	for end = at; ; {
		member, named, ok := r.member(at, l)
		if !ok {
			return members, end
		}
		if named && !followsVia {
			via = nil
		}
		if via != nil {
			member.Via = via
		}
		member.borrowed = member.Kind == WholeLaw && (phrase.Ends(r.text[:at], "準用する", "準用される", "準用された", "準用されている", "準用スル") ||
			via != nil && l.previous.borrowed)
		end = r.brackets(member.End, l.end, &member)
		l.previous = &member
		if opensRange && r.closesRange(end, l.end) {
			members[len(members)-1].extend(&member)
		} else {
			members = append(members, member)
		}
		var closed bool
		end, closed = r.closeMember(end, l.end, members[run:])
		if closed {
			run = len(members)
		}
		l.closed = closed
		size := saysApplied(r.text[end:l.end])
		followsVia = size > 0 && r.startsList(end+size, l.end)
		if followsVia {
			via, members = new(members[len(members)-1]), members[:len(members)-1]
			run, opensRange = len(members), false
		} else if size, opensRange = ref.Connector(r.text[end:l.end]); size == 0 {
			return members, end
		}
		at = end + size
	}
}

// closesRange tells 第一条から第五条まで from 第一号から第二号を控除した額.
func (r *reader) closesRange(at, end int) bool {
	return phrase.Starts(r.text[at:end], "まで", "迄") || strings.Contains(r.text[:at], "乃至")
}

// extend makes a scope the range that reaches to another.
func (s *Scope) extend(last *Scope) {
	if last.Kind != s.Kind || last.Law != s.Law {
		s.Doubt = max(s.Doubt, ref.Ambiguous)
	}
	s.Last, s.LastDivision, s.End = last.Last, last.LastDivision, last.End
	s.Except, s.Limit = append(s.Except, last.Except...), s.Limit+last.Limit
}

// closeMember reads the まで and の規定 after a member, each with its brackets. Those after の規定 are
// about all the members of the run, which it closes.
func (r *reader) closeMember(at, end int, run []Scope) (next int, closed bool) {
	last := &run[len(run)-1]
	if size := phrase.PrefixSize(r.text[at:end], "まで", "迄"); size > 0 {
		last.End = at + size
		at = r.brackets(last.End, end, last)
	}
	size := phrase.PrefixSize(r.text[at:end], "の規定", "ノ規定", "の各規定")
	if size == 0 {
		return at, false
	}
	for i := range run {
		next = r.brackets(at+size, end, &run[i])
	}
	return next, true
}

// saysApplied returns the size of the words between 第三条 and 第五条 in 第三条において準用する第五条, or 0.
func saysApplied(s string) int {
	at := phrase.PrefixSize(s, "において", "によつて", "によって", "により", "による", "で", "ニ於テ")
	if at == 0 {
		return 0
	}
	at += phrase.PrefixSize(s[at:], "、")
	if size := phrase.PrefixSize(s[at:], "読替え後の", "読み替え後の"); size > 0 {
		return at + size
	}
	reread := phrase.PrefixSize(s[at:], "読み替えられた後の", "読み替えられて", "読み替えられた", "読み替えられる", "読み替えて", "読み替えた", "読み替える")
	at += reread
	verb := phrase.PrefixSize(s[at:], "準用", "適用", "みなして適用", "その例によ")
	if verb == 0 {
		return at * min(reread, 1)
	}
	at += verb
	ending := phrase.PrefixSize(s[at:], "するものとされた", "するものとされる", "することとされた", "することとされる", "されている", "する", "される", "された", "スル",
		"ることとされる", "ることとされた", "るものとされる", "るものとされた")
	return (at + ending) * min(ending, 1)
}

// brackets reads the brackets at an offset into the scope that they follow, and returns where they end.
func (r *reader) brackets(at, end int, host *Scope) int {
	outer := r.latest
	for size := bracketSize(r.text[at:end]); size > 0; size = bracketSize(r.text[at:end]) {
		words := strings.TrimRight(strings.TrimLeft(r.text[at:at+size], "（("), ")")
		words = strings.TrimSuffix(words, "）")
		start := at + strings.Index(r.text[at:], words)
		for stop := start + len(words); start < stop; {
			start = r.limit(start, stop, host)
		}
		at += size
	}
	r.latest = outer
	return at
}

// limit reads one statement in brackets, such as 第二項を除く。, and returns where the next starts.
func (r *reader) limit(at, end int, host *Scope) int {
	plain := *host
	plain.Except, plain.Limit = nil, ""
	members, stop := r.list(at, listing{end: end, host: &plain, subject: host.Kind == AllApplied})
	inPart := phrase.PrefixSize(r.text[stop:end], "に係る部分", "に関する部分", "の部分")
	rest := r.text[stop+inPart : end]
	inside := len(members) > 0
	for i := range members {
		inside = inside && members[i].Doubt == host.Doubt && (host.Kind == AllApplied || host.overlaps(&members[i]))
	}
	if size := phrase.PrefixSize(rest, "を除く。", "を除き、", "を除くものとし、", "を除く", "ヲ除ク"); size > 0 && inside {
		host.Except = append(host.Except, members...)
		return stop + inPart + size
	}
	if size := phrase.PrefixSize(rest, "に限る。", "に限り、", "に限る", "ニ限ル"); size > 0 && inside {
		plain.Except = withLeads(members)
		host.Except = append(host.Except, plain)
		return stop + inPart + size
	}
	statement := r.text[at : at+statementSize(r.text[at:end])]
	host.WithCaption = host.WithCaption || strings.HasPrefix(statement, "見出しを含")
	if phrase.Ends(statement, "を除く。", "に限る。") && !strings.Contains(host.Limit, statement) {
		host.Limit += statement
	}
	return at + len(statement)
}

// withLeads adds the words above each item, which 第二号に係る部分 takes in.
func withLeads(members []Scope) []Scope {
	for _, m := range members {
		lead := Point{Address: m.First.Address, Part: Lead}
		if lead.Subitem != "" {
			lead.Subitem = ""
			m.moveTo(lead)
			members = append(members, m)
		}
		if lead.Item != "" {
			lead.Item = ""
			m.moveTo(lead)
			members = append(members, m)
		}
	}
	return members
}

// statementSize returns the size of s up to and including its first 。 outside brackets.
func statementSize(s string) int {
	for at := 0; ; {
		next := strings.IndexAny(s[at:], "。（")
		if next < 0 {
			return len(s)
		}
		at += next
		if strings.HasPrefix(s[at:], "。") {
			return at + mark
		}
		at += max(bracketSize(s[at:]), mark)
	}
}
