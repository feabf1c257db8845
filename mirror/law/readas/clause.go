package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// quote is a pair of quotation marks, from the opening one to just past the closing one.
type quote struct{ start, end int }

func (q quote) words(sentence string) string { return sentence[q.start+mark : q.end-mark] }

// clause is 「A」とあり、及び「B」とあるのは「C」.
type clause struct {
	from []quote
	to   []newWords // none when the new words are described and not quoted
	end  int
	// qualified is true when brackets after old words say where they are meant: 「A」（第五条にあつては「B」）とあるのは.
	qualified bool
}

// runsInto reports whether the next clause's old words stand where this one's new words should:
// 「A」とあるのは「B」とあるのは「C」. Both are then pieces of old words whose marks do not pair off.
func (c *clause) runsInto(next clause) bool {
	return len(c.to) == 0 && len(next.to) > 0 && next.from[0].start == c.end
}

// newWords is what follows とあるのは. Several quotes pair off with those before, after それぞれ.
type newWords struct {
	quotes []quote
	when   string // the 連合会については of とあるのは、連合会については「…」
}

// saysReplaced returns the size of the とあるのは at the start of s, or 0.
func saysReplaced(s string) int {
	return phrase.PrefixSize(s, "とあるのは", "とあるのを", "とあるは", "とあるを", "トアルノハ", "トアルハ", "トアルヲ", "とあるの")
}

func followsOldWords(s string) bool {
	return phrase.Starts(s, "とある", "とあり", "トアル", "トアリ")
}

// quotes returns the outermost quotations of a sentence. Old words may hold a mark without its
// partner, as 「に対し」」とあるのは「に対して」」 does; the new words then lack or add as many.
func quotes(s string) (all []quote, balanced bool) {
	excess := 0
	for at := 0; ; {
		open := strings.Index(s[at:], "「")
		if open < 0 {
			return all, !strings.Contains(s[at:], "」")
		}
		if strings.Contains(s[at:at+open], "」") {
			return all, false
		}
		open += at
		end := closeAt(s, open, excess)
		if excess != 0 && end > 0 {
			excess = 0
		} else if end, excess = closeOldWords(s, open); end == 0 {
			return all, false
		}
		all, at = append(all, quote{open, end}), end
	}
}

// closeAt returns the offset past the 」 that leaves that many quotations open, or 0.
func closeAt(s string, open, left int) int {
	depth := 0
	for i, c := range s[open:] {
		switch c {
		case '「':
			depth++
		case '」':
			depth--
			if depth == left {
				return open + i + mark
			}
		}
	}
	return 0
}

// closeOldWords returns the end of a quotation, and how many more marks it opens than it closes.
func closeOldWords(s string, open int) (end, excess int) {
	end = closeAt(s, open, 0)
	if end == 0 {
		end = closeAt(s, open, 1)
		if end > 0 && followsOldWords(s[end:]) {
			return end, 1
		}
		return 0, 0
	}
	stray := closeAt(s, open, -1)
	if stray > 0 && !followsOldWords(s[end:]) && followsOldWords(s[stray:]) && !strings.Contains(s[end:stray], "「") {
		return stray, -1
	}
	return end, 0
}

// clauses returns the replacements that a sentence spells out, and the offset from which it could
// not be read, or -1.
func clauses(s string) (all []clause, unread int) {
	found, balanced := quotes(s)
	var c clause
	for rest := found; len(rest) > 0; {
		run := joined(s, rest)
		rest = rest[len(run):]
		end := run[len(run)-1].end
		if aside := bracketSize(s[end:]); aside > 0 && followsOldWords(s[end+aside:]) {
			end, c.qualified = end+aside, true
			for len(rest) > 0 && rest[0].start < end {
				run, rest = append(slices.Clip(run), rest[0]), rest[1:]
			}
		}
		size := max(saysReplaced(s[end:]), saysReadAs(s, end, rest))
		if size > 0 || followsOldWords(s[end:]) {
			c.from = append(c.from, run...)
		}
		if size > 0 {
			c.end = end + size
			rest = c.readNewWords(s, rest)
			all, c = append(all, c), clause{}
		}
	}
	switch {
	case len(c.from) > 0:
		return all, c.from[0].start
	case balanced || !strings.Contains(s, "」とあ"):
		return all, -1
	case len(all) == 0:
		return nil, 0
	}
	// The last clause may have closed too early, so it is not trusted either.
	return all[:len(all)-1], all[len(all)-1].from[0].start
}

// joined returns the first quote with those that only connectors part from it: 「A」、「B」及び「C」.
func joined(s string, all []quote) []quote {
	n := 1
	for ; n < len(all); n++ {
		between := s[all[n-1].end:all[n].start]
		size, _ := ref.Connector(between)
		// A drafter sometimes drops the と of 「B」と、「C」とあるのは.
		if size != len(between) || between == "、" && followsOldWords(s[all[n].end:]) && phrase.Ends(s[:all[0].start], "とあるのは", "とあるのは、") {
			break
		}
	}
	return all[:n]
}

// saysReadAs returns the size of the particle in the older 「A」は「B」と読み替える, or 0.
func saysReadAs(s string, end int, rest []quote) int {
	if len(rest) == 0 || !strings.Contains(s[end:], "読み替") || !phrase.Starts(s[rest[0].end:], "と、", "と読み替", "に読み替", "と，") {
		return 0
	}
	switch s[end:rest[0].start] {
	case "は", "は、", "を", "を、", "とは", "とは、":
		return rest[0].start - end
	}
	return 0
}

// readNewWords takes the quotes that follow とあるのは, and returns the others.
func (c *clause) readNewWords(s string, rest []quote) []quote {
	for len(rest) > 0 {
		run := joined(s, rest)
		after := s[run[len(run)-1].end:]
		if followsOldWords(after) {
			break
		}
		when := s[c.end:run[0].start]
		for _, filler := range [...]string{"と", "し", "、", "それぞれ", "いずれも", "、"} {
			when = strings.TrimPrefix(when, filler)
		}
		when = strings.Trim(strings.TrimSuffix(strings.TrimSpace(when), "それぞれ"), "、")
		defines := phrase.Starts(after, "という", "と総称", "といい")
		if !defines && len(c.to) > 0 && (when == "" || c.to[0].when == "") {
			break
		}
		rest = rest[len(run):]
		if !defines {
			c.to, c.end = append(c.to, newWords{run, when}), run[len(run)-1].end
		}
	}
	return rest
}
