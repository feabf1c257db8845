package index

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// A snippet has this many characters, and starts up to snippetLead of them before the first match, on
// the same line.
const (
	snippetLength = 120
	snippetLead   = 30
)

// snippet cuts a passage from the body of a law.CaptionAndBody, and wraps the words in <b>. folded is the
// folded text, which has the same characters in the same places. Without words, or with all of them
// in the caption, it is the start of the body.
func snippet(text, caption, folded string, words []string) string {
	if body, ok := strings.CutPrefix(text, caption+"\n"); ok && caption != "" && body != "" {
		text = body
		_, folded, _ = strings.Cut(folded, "\n")
	}
	start := max(0, firstMatch(folded, words)) // in folded
	for lead := 0; lead < snippetLead && start > 0 && folded[start-1] != '\n'; lead++ {
		_, size := utf8.DecodeLastRuneInString(folded[:start])
		start -= size
	}
	text, folded = text[skip(text, utf8.RuneCountInString(folded[:start])):], folded[start:]

	var out strings.Builder
	out.Grow(4 * snippetLength)
	if start > 0 {
		out.WriteString(" … ")
	}
	bold := 0 // bytes of folded that are still inside a match
	for count := 0; text != "" && (count < snippetLength || bold > 0 && count < 2*snippetLength); count++ {
		was := bold
		for _, word := range words {
			if strings.HasPrefix(folded, word) {
				bold = max(bold, len(word))
			}
		}
		if was == 0 && bold > 0 {
			out.WriteString("<b>")
		}
		r, size := utf8.DecodeRuneInString(text)
		_, foldedSize := utf8.DecodeRuneInString(folded)
		switch r {
		case '\n':
			out.WriteByte(' ')
		case '<': // so that the only markup in a snippet is ours
			out.WriteString("&lt;")
		default:
			out.WriteString(text[:size])
		}
		text, folded = text[size:], folded[foldedSize:]
		if bold > 0 {
			bold = max(0, bold-foldedSize)
			if bold == 0 {
				out.WriteString("</b>")
			}
		}
	}
	if bold > 0 {
		out.WriteString("</b>")
	}
	if text != "" {
		out.WriteString(" … ")
	}
	return out.String()
}

// partSnippet returns the start of a cited paragraph or item.
func partSnippet(found law.Found) string {
	text := law.Body(&law.Node{Children: []*law.Node{found.Node}})
	return snippet(text, "", law.Fold(text), nil)
}

// firstMatch returns the offset of the earliest word, or -1.
func firstMatch(folded string, words []string) int {
	first := -1
	for _, word := range words {
		if at := strings.Index(folded, word); at >= 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}

// skip returns the offset of the nth character of s, or its length.
func skip(s string, n int) int {
	for offset := range s {
		n--
		if n < 0 {
			return offset
		}
	}
	return len(s)
}
