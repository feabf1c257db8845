package prose

import (
	"strings"
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// gap is the white space that stood before a character.
type gap uint8

const (
	noGap gap = iota
	space
	wrap // a line break that the layout made, which may fall inside a word
	line
	paragraph
)

// The widths, in characters, between which an editor or a PDF breaks lines. A narrow column is known
// only by its even lines.
const (
	minColumnWidth = 8
	minWrapWidth   = 20
	maxWrapWidth   = 110
)

// textLine is a line that is not blank, without the white space around it.
type textLine struct {
	start, end int // in characters
	width      int // its characters other than spaces
	// closed is set if nothing can continue it: it ends a sentence, is a heading or a table's row, or
	// stands above a bullet.
	closed bool
	// What follows it: a blank line, or the end of a page.
	blank, pageEnd bool
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' || r == '\f' || r == '\u2028' }

// splitLines returns the lines of a text, without its page numbers.
func splitLines(text []rune) []textLine {
	var lines []textLine
	breaks, formFeed := 1, false
	for i, r := range text {
		switch {
		case r == '\n' && i > 0 && text[i-1] == '\r':
		case isLineBreak(r):
			breaks, formFeed = breaks+1, formFeed || r == '\f'
		case !unicode.IsSpace(r):
			if n := len(lines); n > 0 && breaks > 0 {
				lines[n-1].blank, lines[n-1].pageEnd = breaks > 1, formFeed
			}
			if breaks > 0 {
				lines = append(lines, textLine{start: i})
			}
			l := &lines[len(lines)-1]
			l.end, l.width, l.closed = i+1, l.width+1, text[l.start] == '#' || strings.ContainsRune("。|", r)
			breaks, formFeed = 0, false
		}
	}
	kept := lines[:0]
	for i, l := range lines {
		if n := len(kept); n > 0 && i+1 < len(lines) && isPageNumber(text, kept[n-1], l, lines[i+1]) {
			kept[n-1].pageEnd = true
			continue
		}
		kept = append(kept, l)
	}
	for i := 1; i < len(kept); i++ {
		kept[i-1].closed = kept[i-1].closed || strings.ContainsRune(bullets, text[kept[i].start])
	}
	return kept
}

// bullets begin a line that continues none.
const bullets = "#|・※○●◯■□◆【"

var (
	bareNumber = phrase.Pattern(`^[0-9０-９]{1,3}$`)
	pageMark   = phrase.Pattern(`^(?:[-－‐―—−ー][\s　]*[0-9０-９]{1,3}[\s　]*[-－‐―—−ー]|[0-9]{1,3} ?/ ?[0-9]{1,3}|[0-9０-９]{1,3} ?(?:頁|ページ))$`)
)

// isPageNumber reports whether a line is the number of a page, or one of those in a judgment's margin.
func isPageNumber(text []rune, before, l, after textLine) bool {
	if l.width > 8 {
		return false
	}
	written := string(text[l.start:l.end])
	if !bareNumber().MatchString(written) {
		return pageMark().MatchString(written)
	}
	previous, next := text[before.end-1], text[after.start]
	if strings.ContainsRune(units, next) { // 民法⏎709⏎条, unless the article has its digits in another width
		return unicode.IsDigit(previous) && (previous < 0x80) != (text[l.start] < 0x80)
	}
	return true
}

// flows reports whether a text has so many long lines that it plainly gives each paragraph one.
func flows(lines []textLine) bool {
	long := 0
	for _, l := range lines {
		if l.width > maxWrapWidth {
			long++
		}
	}
	return long >= 3 && 50*long >= len(lines)
}

// gapAfter tells a line that the layout broke from one that the writer ended. In a text that flows,
// only a run of even lines was broken.
func gapAfter(lines []textLine, i int, flowing bool) gap {
	const reach = 4
	l, widest, even := lines[i], 0, 0
	for _, near := range lines[max(0, i-reach):min(len(lines), i+reach+1)] {
		widest = max(widest, near.width)
		if !near.closed && 10*max(near.width-l.width, l.width-near.width) <= l.width {
			even++
		}
	}
	full := l.width >= minColumnWidth && l.width <= maxWrapWidth && 4*l.width >= 3*widest
	switch {
	case !l.closed && (l.pageEnd || full && (even >= 4 || !flowing && !l.blank && l.width >= minWrapWidth)):
		return wrap
	case l.blank:
		return paragraph
	}
	return line
}
