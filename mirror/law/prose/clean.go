package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// page is a text without its layout and markup, in one spelling of digits and brackets.
type page struct {
	text     string
	original []rune
	// For each byte of text: the character that it came from, and the gap before it.
	origin []int32
	gaps   []gap
	// closers and openers pair the brackets, from the offset of one to just past the other.
	closers, openers map[int]int
	// The offsets at which lines and sentences begin, in order. A wrap begins neither.
	lines, sentences []int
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
	mendNumbers(cells)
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
	p.findStarts()
	return p
}

// visible drops white space, page numbers, Markdown and invisible characters.
func visible(text []rune) []cell {
	w := cellWriter{cells: make([]cell, 0, len(text)), pending: paragraph}
	lines := splitLines(text)
	flowing := flows(lines)
	for n, l := range lines {
		w.quoted = false
		for i := l.start; i < l.end; {
			i += w.read(text[:l.end], i)
		}
		w.pending = max(w.pending, gapAfter(lines, n, flowing))
	}
	return w.cells
}

type cellWriter struct {
	cells   []cell
	pending gap  // stands before the next cell
	quoted  bool // a straight quotation mark is open
}

// read takes the character or the markup at a position of a line, and returns its length.
func (w *cellWriter) read(text []rune, i int) int {
	r := text[i]
	if size := markupSize(text[i:]); size > 0 {
		if spacingMarkup().MatchString(string(text[i : i+size])) {
			w.pending = max(w.pending, space)
		}
		return size
	}
	switch {
	case law.IsHiragana(r), r >= '一' && r <= '鿿':
		w.put(r, i)
	case unicode.IsSpace(r):
		w.pending = max(w.pending, space)
	case r == '[' && i > 0 && isNumeral(plain(text[i-1])): // a footnote: 3条の2[1]
		w.pending = max(w.pending, space)
	case (r == '#' || r == '>') && w.pending >= wrap, strings.ContainsRune("*_`\\[]§", r), unicode.In(r, unicode.Cf, unicode.Variation_Selector):
	case strings.ContainsRune("\u3099\u309aﾞﾟ", r) && len(w.cells) > 0:
		last := &w.cells[len(w.cells)-1]
		last.r = first(norm.NFKC.String(string([]rune{last.r, r})))
	case r == '"':
		w.quoted = !w.quoted
		w.put(map[bool]rune{true: '「', false: '」'}[w.quoted], i)
	default:
		w.put(plain(r), i)
	}
	return 1
}

func (w *cellWriter) put(r rune, origin int) {
	w.cells = append(w.cells, cell{r, int32(origin), w.pending}) //nolint:gosec // texts are short
	w.pending = noGap
}

// spacingMarkup matches the markup that parts the words on either side of it.
var spacingMarkup = phrase.Pattern(`^(?:&|</?(?:br|p|div|li|t[dhr]|h[1-6]|sup)\b)`)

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
	case '(', '【', '〔', '《', '«', '≪':
		return '（'
	case ')', '】', '〕', '》', '»', '≫':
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
	end = p.closers[at]
	if end == 0 || end-at > (limit+2)*wide {
		return "", 0
	}
	return p.text[at+wide : end-wide], end
}

// findStarts finds where lines and sentences begin. A full stop inside brackets ends no sentence.
func (p *page) findStarts() {
	bracketEnd, stopped := 0, false
	for i, r := range p.text {
		if p.gaps[i] >= line {
			p.lines = append(p.lines, i)
		}
		if stopped || p.gaps[i] >= line {
			p.sentences = append(p.sentences, i)
		}
		if r == '（' {
			bracketEnd = max(bracketEnd, p.closers[i])
		}
		stopped = r == '。' && i >= bracketEnd
	}
}

// spanAround returns the bounds of the line or sentence that has an offset, given their starts.
func (p *page) spanAround(starts []int, at int) (start, end int) {
	next, _ := slices.BinarySearch(starts, at+1)
	end = len(p.text)
	if next < len(starts) {
		end = starts[next]
	}
	if next == 0 {
		return 0, end
	}
	return starts[next-1], end
}

func (p *page) lineStart(at int) int {
	start, _ := p.spanAround(p.lines, at)
	return start
}

func (p *page) sentenceStart(at int) int {
	start, _ := p.spanAround(p.sentences, at)
	return start
}

// inHeading reports whether an offset is in a Markdown heading.
func (p *page) inHeading(at int) bool {
	start := int(p.origin[p.lineStart(at)])
	before := string(p.original[max(0, start-8):start])
	return strings.Contains(before[strings.LastIndexAny(before, "\r\n")+1:], "#")
}

// bracketClosed reports whether a bracket that was open at one offset has closed before another.
func (p *page) bracketClosed(from, to int) bool {
	for i, r := range p.text[min(from, to):min(to, from+maxBracket*wide)] {
		if r == '）' && p.openers[from+i+wide] < from {
			return true
		}
	}
	return false
}

// after returns as much of the text from an offset as a citation can take up.
func (p *page) after(at int) string { return p.text[at:min(len(p.text), at+maxName)] }

func (p *page) parted(at int) bool { return p.gaps[at] != noGap && p.gaps[at] != wrap }
