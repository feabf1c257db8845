package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// frame is the sentence itself, or a pair of brackets or quotation marks in it.
type frame struct {
	open  rune
	start int
	outer memory // as it was at the opening

	last   int32 // the latest reference directly inside, or -1
	tail   int   // where that reference ends, with its qualifiers and brackets
	rows   int   // where the latest 表第一号 ends
	law    int32 // the latest law named directly inside, or -1
	lawEnd int   // where its name ends, with its brackets

	host    int32 // the reference that the brackets are attached to, or -1
	hostLaw int32 // the law that they are attached to, or -1
	clause  int   // where their current sentence starts
	narrows int8  // what that sentence does to the host, or 0 while nobody has asked

	subject int32 // the 第五条 of 第五条中「…」, or -1
	quote   int8  // the innermost frame that is a quotation, or 0
	applier int32 // the 第五条 of 第五条において準用する会社法…, while that list lasts, or -1
}

const maxDepth = 24

func newFrame(open rune, start int) frame {
	return frame{open: open, start: start, clause: start, rows: -1, last: -1, tail: -1, law: -1, lawEnd: -1, host: -1, hostLaw: -1, subject: -1, applier: -1}
}

func (r *reader) top() *frame { return &r.frames[len(r.frames)-1] }

// triggers marks the characters at which something may start or end.
var triggers = func() (set [1 << 16]bool) {
	for _, c := range "第附別同前次本（）「」。法律令則例昭平明大" {
		set[c] = true
	}
	return set
}()

func (r *reader) sentence(node *law.Node, text string) {
	r.node, r.text, r.frames = node, text, append(r.frames[:0], newFrame(0, 0))
	amendments := r.amendmentsEnd()
	if amendments > 0 && !phrase.Has(text[amendments:], "改正後の", "改正前の") {
		return
	}
	firstRef, firstDelegation := len(r.References), len(r.Delegations)
	for at := 0; at+wide <= len(text); {
		if text[at]&0xF0 != 0xE0 {
			at++
			continue
		}
		c := uint16(text[at])<<12 | uint16(text[at+1]&0x3F)<<6 | uint16(text[at+2]&0x3F)
		if !triggers[c] {
			at += wide
			continue
		}
		at = max(r.trigger(rune(c), at), at+wide)
	}
	if len(r.frames) > 1 {
		r.memory = r.frames[1].outer
	}
	for i := firstRef; i < len(r.References) && r.References[i].Start < amendments; i++ {
		r.References[i].Doubt = AmendingLaw
	}
	// A cell or column that is just the name of a law says whose numbers follow.
	if f := &r.frames[0]; f.lawEnd == len(text) && !r.wording && r.borrowed != AmendingLaw {
		if m := r.mentions[f.law]; r.rereads {
			r.borrow(m)
		} else if m.law != r.self {
			r.borrowed, r.lender = Ambiguous, nil
		}
	}
	if len(r.References) > firstRef {
		r.relate(r.References[firstRef:], r.Delegations[firstDelegation:])
	}
}

// amendmentsEnd returns where the last 第五条の改正規定 of a sentence in an amendment's 附則 ends, or 0. Such
// words name a part of the amending law, by numbers that it then changed.
func (r *reader) amendmentsEnd() int {
	const word = "改正規定"
	if !r.amends(r.place.Suppl) || !strings.Contains(r.text, word) {
		return 0
	}
	// In 五年改正規定, a kanji before the word makes it a short name.
	for end := len(r.text); ; {
		start := strings.LastIndex(r.text[:end], word)
		if start < 0 {
			return 0
		}
		if before, _ := lastRune(r.text[:start]); !law.IsKanji(before) {
			return start + len(word)
		}
		end = start
	}
}

// trigger handles the character at an offset, and returns where to go on if that is further.
func (r *reader) trigger(c rune, at int) int {
	switch c {
	case '（', '「':
		return r.open(c, at)
	case '）':
		if r.top().open == '（' {
			r.closeBracket(at)
		}
	case '」':
		if quote := r.top().quote; quote > 0 {
			r.closeQuote(int(quote), at)
		}
	case '。':
		f := r.top()
		f.host, f.clause, f.narrows = -1, at, 0
	case '昭', '平', '明', '大':
		return r.lawNumber(at)
	case '令':
		if strings.HasPrefix(r.text[at:], "令和") {
			return r.lawNumber(at)
		}
		fallthrough
	case '法', '律', '則', '例':
		if c == '法' || c == '律' || !r.delegation(at+wide) {
			r.bareName(at + wide)
		}
	default:
		if chain := law.ScanChain(r.text[at:], law.Statute); chain.Size > 0 {
			r.cite(&chain, at)
			return at + chain.Size
		}
	}
	return 0
}

func (r *reader) open(c rune, at int) int {
	f := r.top()
	if len(r.frames) == maxDepth || at < f.tail {
		return 0
	}
	inner := newFrame(c, at)
	inner.quote = f.quote
	if c == '「' {
		r.noteSubject(f, at)
		inner.quote, inner.subject, inner.outer = int8(len(r.frames)), f.subject, r.memory //nolint:gosec // under maxDepth
		r.frames, r.memory = append(r.frames, inner), blank
		return 0
	}
	size := ScanLawNumber(r.text[at+wide:])
	if size > 0 && phrase.Starts(r.text[at+wide+size:], "）", "。", "、以下") {
		r.numberedLaw(at, r.text[at+wide:at+wide+size])
	} else {
		size = 0
	}
	if f.last >= 0 && f.tail <= at && (f.tail == at || r.text[f.tail:at] == "の規定") {
		inner.host = f.last
	}
	if f.lawEnd == at || f.lawEnd >= 0 && f.lawEnd < at && r.text[f.lawEnd:at] == "の規定" {
		inner.hostLaw = f.law
	}
	inner.outer = r.memory
	r.frames = append(r.frames, inner)
	return at + wide + size
}

// noteSubject records the provision whose words the quotation at an offset is taken from.
func (r *reader) noteSubject(f *frame, at int) {
	before := strings.TrimSuffix(r.text[:at], "、")
	if !strings.HasSuffix(before, "中") {
		return
	}
	f.subject = -1
	if f.last >= 0 && f.tail <= len(before) && (r.text[f.tail:len(before)] == "中" || r.text[f.tail:len(before)] == "の規定中") {
		f.subject = f.last
	}
}

func (r *reader) closeBracket(at int) {
	inner := r.top()
	r.frames = r.frames[:len(r.frames)-1]
	f, end := r.top(), at+wide
	switch {
	case f.tail != inner.start:
		r.memory = inner.outer.after(r.memory, inBrackets)
	case inner.clause == inner.start: // a caption
		r.memory = inner.outer
	default:
		r.memory = inner.outer.after(r.memory, onCitation)
	}
	if f.lawEnd == inner.start {
		f.lawEnd = end
	}
	if f.tail == inner.start {
		r.extend(f, end)
	}
	if f.lawEnd == end {
		r.defineByMeaning(f)
	}
}

// extend moves the end of a frame's latest reference to an offset, and past the qualifiers there.
func (r *reader) extend(f *frame, end int) {
	f.tail = end + Qualifiers(r.text[end:])
	r.References[r.References[f.last].list].listEnd = int32(f.tail) //nolint:gosec // a law is under 128 MB
}

func (r *reader) closeQuote(depth, at int) {
	quote := &r.frames[depth]
	r.frames, r.memory = r.frames[:depth], quote.outer
	if phrase.Starts(r.text[at+wide:], "という", "と総称", "ト称ス", "ト謂フ", "と略称", "といい") {
		r.define(r.text[quote.start+wide:at], quote.start)
	}
}

// What brackets do to their host.
const (
	comments   = iota + 1
	picksParts // （第二項を除く。）
	picksCases // （第十条に係る部分に限る。）
)

func (r *reader) narrowing(f *frame) int8 {
	if f.narrows != 0 {
		return f.narrows
	}
	f.narrows = comments
	depth := 0
	words := r.text[f.clause+wide : min(len(r.text), f.clause+longestAside)]
	for i, c := range words {
		switch {
		case c == '（':
			depth++
		case c == '）' && depth > 0:
			depth--
		case depth == 0 && (c == '。' || c == '）'):
			size := phrase.SuffixSize(words[:i], "を除く", "に限る", "ヲ除ク", "ニ限ル")
			if what := words[:i-size]; size > 0 && strings.HasSuffix(what, "に係る部分") {
				f.narrows = picksCases
			} else if size > 0 && !phrase.Ends(what, "準用する場合", "適用する場合") {
				f.narrows = picksParts
			}
			return f.narrows
		}
	}
	return f.narrows
}

// longestAside bounds every look ahead for a closing bracket, in bytes.
const longestAside = 12_000
