package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// gap is the white space that stood before a character.
type gap uint8

const (
	noGap gap = iota
	space
	wrap // a line break after a long line, which may fall inside a word
	line
	paragraph
)

// wrapWidth is the least length, in characters, of a line that an editor or a PDF has broken.
const wrapWidth = 20

// page is a text without its layout and markup, in one spelling of digits and brackets.
type page struct {
	text     string
	original []rune
	// For each byte of text: the character that it came from, and the gap before it.
	origin []int32
	gaps   []gap
	// closers and openers pair the brackets, from the offset of one to just past the other.
	closers, openers map[int]int
}

type cell struct {
	r      rune
	origin int32
	gap    gap
}

func newPage(text string) *page {
	p := &page{original: []rune(text), closers: map[int]int{}, openers: map[int]int{}}
	cells := visible(p.original)
	closeUp(cells)
	spellDigits(cells)
	out := make([]byte, 0, len(text))
	p.origin, p.gaps = make([]int32, 0, len(text)+1), make([]gap, 0, len(text)+1)
	put := func(c cell) {
		for out = utf8.AppendRune(out, c.r); len(p.origin) < len(out); c.gap = noGap {
			p.origin, p.gaps = append(p.origin, c.origin), append(p.gaps, c.gap)
		}
	}
	for i, c := range cells {
		if thousandsComma(cells, i) {
			continue
		}
		if endsNumber(cells, i) {
			put(cell{' ', cells[i-1].origin, noGap})
		}
		put(c)
	}
	p.text, p.gaps = string(out), append(p.gaps, paragraph)
	p.pairBrackets()
	return p
}

// visible drops white space, Markdown and invisible characters.
func visible(text []rune) []cell {
	cells := make([]cell, 0, len(text))
	pending, lineStart, quoted := paragraph, 0, false
	for i := 0; i < len(text); i++ {
		r := text[i]
		switch {
		case r == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case r == '\n' || r == '\r' || r == '\f' || r == '\u2028':
			switch {
			case pending >= wrap:
				pending = paragraph
			case len(cells)-lineStart >= wrapWidth:
				pending = wrap
			default:
				pending = line
			}
			lineStart, quoted = len(cells), false
		case r >= 'ぁ' && r <= 'ゖ' || r >= '一' && r <= '鿿':
			cells, pending = append(cells, cell{r, int32(i), pending}), noGap //nolint:gosec // texts are short
		case unicode.IsSpace(r):
			pending = max(pending, space)
		case (r == '#' || r == '>') && pending >= wrap, strings.ContainsRune("*_`\\[]§", r) && markupSize(text[i:]) == 0,
			unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		case markupSize(text[i:]) > 0:
			size := markupSize(text[i:])
			if spacingMarkup.MatchString(string(text[i : i+size])) {
				pending = max(pending, space)
			}
			i += size - 1
		case strings.ContainsRune("\u3099\u309aﾞﾟ", r) && len(cells) > 0:
			last := &cells[len(cells)-1]
			last.r = first(norm.NFKC.String(string([]rune{last.r, r})))
		default:
			if i > 1 && text[i-1] == '[' && isNumeral(plain(text[i-2])) { // a footnote: 3条の2[1]
				pending = max(pending, space)
			}
			if r == '"' {
				if quoted = !quoted; quoted {
					r = '“'
				} else {
					r = '”'
				}
			}
			cells, pending = append(cells, cell{plain(r), int32(i), pending}), noGap //nolint:gosec // texts are short
		}
	}
	return cells
}

// spacingMarkup matches the markup that parts the words on either side of it.
var spacingMarkup = regexp.MustCompile(`^(?:&|</?(?:br|p|div|li|t[dhr]|h[1-6]|sup)\b)`)

// markupSize returns the length of the HTML tag, the &nbsp; or the ](address) of a link that text begins with.
func markupSize(text []rune) int {
	if len(text) < 3 {
		return 0
	}
	switch head := text[:min(len(text), 300)]; {
	case text[0] == ']' && text[1] == '(' && text[2] < utf8.RuneSelf:
		return slices.Index(head, ')') + 1
	case text[0] == '&' && string(text[:min(len(text), len("&nbsp;"))]) == "&nbsp;":
		return len("&nbsp;")
	case text[0] == '<' && (text[1] == '/' || text[1] >= 'a' && text[1] <= 'z'):
		return slices.IndexFunc(head, func(r rune) bool { return r == '>' }) + 1
	}
	return 0
}

// radicals pairs the radicals that Unicode does not decompose with the kanji that they look like.
var radicals = strings.NewReplacer("⺠", "民", "⺟", "母", "⻄", "西", "⻑", "長", "⻘", "青", "⻝", "食", "⻣", "骨", "⻤", "鬼",
	"⻨", "麦", "⻩", "黄", "⻫", "斉", "⻭", "歯", "⻯", "竜", "⻲", "亀", "⻆", "角", "⻁", "虎")

func plain(r rune) rune {
	if unicode.Is(unicode.Radical, r) { // which is what many PDFs give for 民, 行 and 手
		return law.FoldRune(first(norm.NFKC.String(radicals.Replace(string(r)))))
	}
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		r = folded
	}
	switch r {
	case '(', '【', '〔':
		return '（'
	case ')', '】', '〕':
		return '）'
	case '『', '“':
		return '「'
	case '』', '”':
		return '」'
	case ',':
		return '、'
	case '‐', '‑', '–', '—', '―', '−':
		return '-'
	case '〜':
		return '~'
	}
	return r
}

const (
	kanjiDigits = "〇一二三四五六七八九"
	units       = "条條項号號"
)

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isNumeral(r rune) bool {
	return isDigit(r) || r >= '〇' && strings.ContainsRune(kanjiDigits+"十百千", r)
}

// closeUp removes the spaces inside a name or number whose characters are all set apart, as justified
// text and OCR leave them: 失 業 保 険 法 1 7 条.
func closeUp(cells []cell) {
	apart := false // whether the cell before had a gap before it
	for i := 1; i+1 < len(cells); i++ {
		before, c, next := cells[i-1].r, cells[i], cells[i+1]
		lone := (apart || i == 1) && c.gap == space && next.gap != noGap
		apart = c.gap != noGap
		switch {
		case !lone || strings.ContainsRune(units+"第", before) || strings.ContainsRune(units+"第", c.r) || isNumeral(before) != isNumeral(c.r):
		case isNumeral(c.r) && afterBranchMark(cells, i) && strings.ContainsRune(units, next.r): // 32条の 2 1 項
		case isNumeral(c.r), inWord(before) && inWord(c.r):
			cells[i].gap = noGap
		}
	}
}

// spellDigits rewrites the 七〇九条 of vertical writing as 709条.
func spellDigits(cells []cell) {
	for i := 0; i < len(cells); i++ {
		end, digits := i, true
		for end < len(cells) && isNumeral(cells[end].r) && (end == i || cells[end].gap == noGap) {
			digits = digits && strings.ContainsRune(kanjiDigits, cells[end].r)
			end++
		}
		numbers := end < len(cells) && strings.ContainsRune(units, cells[end].r) || i > 1 && cells[i-1].r == 'の' && cells[i-2].r == '条'
		if digits && numbers && end-i > 1 {
			for n := i; n < end; n++ {
				cells[n].r = '0' + rune(strings.IndexRune(kanjiDigits, cells[n].r)/wide) //nolint:gosec // a digit
			}
		}
		i = max(i, end-1)
	}
}

// thousandsComma reports whether the ith cell is the comma of 1,050条.
func thousandsComma(cells []cell, i int) bool {
	return cells[i].r == '、' && i > 1 && i+4 < len(cells) && cells[i-1].r == '1' && !isDigit(cells[i-2].r) && cells[i+1].r == '0' && cells[i+4].r == '条'
}

// endsNumber reports whether the gap before the ith cell has to stay, so that 32条の2 1項 is not
// read as 32条の21項. A line break inside the number of an article does not.
func endsNumber(cells []cell, i int) bool {
	if i == 0 || cells[i].gap == noGap || !isNumeral(cells[i-1].r) || strings.ContainsRune(units+"年月日", cells[i].r) && !afterBranchMark(cells, i) {
		return false
	}
	if !isNumeral(cells[i].r) {
		return cells[i].gap != wrap && cells[i].r != 'の' && !strings.ContainsRune(units, cells[i].r)
	}
	if cells[i].gap == line { // a narrow column, unless the number has a line to itself, as a page's does
		return beginsLine(cells, i) || !strings.ContainsRune("第法律令則", beforeNumber(cells, i)) || afterNumber(cells, i) != '条'
	}
	return cells[i].gap != wrap || !strings.ContainsRune("第法律令則条項", beforeNumber(cells, i))
}

func afterBranchMark(cells []cell, i int) bool { return beforeNumber(cells, i) == 'の' }

// numberStart returns the first cell of the number that ends at the ith, looking back eight at most.
func numberStart(cells []cell, i int) int {
	start := i
	for start > max(0, i-8) && isNumeral(cells[start-1].r) {
		start--
	}
	return start
}

// beginsLine reports whether a line begins within the number that ends at the ith cell.
func beginsLine(cells []cell, i int) bool {
	return slices.ContainsFunc(cells[numberStart(cells, i):i], func(c cell) bool { return c.gap != noGap && c.gap != space })
}

// beforeNumber returns the character before the number that ends at the ith cell.
func beforeNumber(cells []cell, i int) rune {
	if start := numberStart(cells, i); start > 0 {
		return cells[start-1].r
	}
	return 0
}

// afterNumber returns the character after the number that begins at the ith cell.
func afterNumber(cells []cell, i int) rune {
	for _, c := range cells[i:min(len(cells), i+8)] {
		if !isNumeral(c.r) {
			return c.r
		}
	}
	return 0
}

func (p *page) pairBrackets() {
	var round, corner []int
	closeLast := func(open *[]int, end int) {
		if n := len(*open) - 1; n >= 0 {
			p.closers[(*open)[n]], p.openers[end] = end, (*open)[n]
			*open = (*open)[:n]
		}
	}
	for i, r := range p.text {
		if p.gaps[i] == paragraph { // a bracket that was left open must not swallow the rest
			round = round[:0]
		}
		switch r {
		case '（':
			round = append(round, i)
		case '「':
			corner = append(corner, i)
		case '）':
			closeLast(&round, i+wide)
		case '」':
			closeLast(&corner, i+wide)
		}
	}
}

// enclosed returns what the bracket at an offset holds, and the offset past it. That is 0 unless
// the bracket is of that kind and closes within so many characters.
func (p *page) enclosed(at int, open string, limit int) (inside string, end int) {
	if !strings.HasPrefix(p.text[at:], open) {
		return "", 0
	}
	if end = p.closers[at]; end == 0 || end-at > (limit+2)*wide {
		return "", 0
	}
	return p.text[at+wide : end-wide], end
}
