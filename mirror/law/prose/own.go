package prose

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// ownArticles is what a text shows of its own articles.
type ownArticles struct {
	// private is set for a contract or a set of rules, whose bare 第5条 is its own.
	private bool
	// worded is set if it says so, with 本契約 or この規則, and does not only have numbered headings.
	worded bool
	has    map[law.Num]bool
	// headings are the offsets of the numbers that open its articles. lookalikes are set like
	// headings, but out of sequence.
	headings, lookalikes map[int]bool
}

var (
	privateWords = wordsOf("本契約 この契約 本規約 この規約 本規則 この規則 本規程 この規程 本約款 本覚書 本協定 本定款 この定款 甲は 乙は 甲及び乙 甲および乙")
	// cellMarks may stand before a heading that is in a table.
	cellMarks = wordsOf("| |第|")
)

// speaksOfItself reports whether a text has the words of a contract or a set of rules. A long guideline
// that quotes この規則 once does not.
func speaksOfItself(text string) bool {
	const charactersForEach = 10_000
	count := 0
	for _, word := range privateWords {
		count += strings.Count(text, word)
	}
	return count > 0 && count*charactersForEach*wide >= len(text)
}

func (s *scanner) findOwnArticles() ownArticles {
	own := ownArticles{worded: speaksOfItself(s.text), has: map[law.Num]bool{}, headings: map[int]bool{}, lookalikes: map[int]bool{}}
	own.private = own.worded
	previous := 0
	for start := range s.text {
		if s.gaps[start] < wrap {
			continue
		}
		at := start + cellMarks.starts(s.text[start:])
		if _, end := s.enclosed(at, "（", maxCaption); end > 0 && s.gaps[end] < wrap {
			at = end
		}
		number, ok := s.headingAt(at)
		if !ok || !own.worded && !strings.HasPrefix(s.text[at:], "第") {
			continue
		}
		n := number.Head()
		inSequence := n == 1 || previous > 0 && n >= previous && n <= previous+2
		afterLaw := endsName(last(s.text[:at])) && s.names.endingAt(s.text[:at]) > wide
		if inSequence && (!afterLaw || previous > 0) || own.private && previous == 0 && !afterLaw {
			own.headings[at], own.has[number], own.private, previous = true, true, true, n
		} else {
			own.lookalikes[at] = true
		}
	}
	return own
}

// headingAt reads 第5条 where a space, or a caption that no sentence goes on from, follows it.
func (s *scanner) headingAt(at int) (law.Num, bool) {
	c := scanChain(s.text[at:])
	if c.Step != law.Absolute || c.InSuppl() || c.Top != law.ArticleLevel || c.Paragraph != 0 || c.Item != "" {
		return "", false
	}
	end := at + c.Size
	if strings.HasPrefix(s.text[end:], " （") {
		end++
	}
	if _, past := s.enclosed(end, "（", maxCaption); past > 0 {
		return c.Num, s.gaps[past] != noGap || strings.HasPrefix(s.text[past:], "この") || !law.IsHiragana(first(s.text[past:])) && first(s.text[past:]) != '、'
	}
	return c.Num, (s.gaps[end] != noGap || first(s.text[end:]) == ' ') && !strings.ContainsRune("のにはをが（、", first(strings.TrimPrefix(s.text[end:], " ")))
}
