package readas

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// mark is the size in bytes of a bracket, a quotation mark or a kana.
const mark = phrase.Wide

// bracketSize returns the size of the round brackets at the start of s, or 0.
func bracketSize(s string) int {
	if !strings.HasPrefix(s, "（") && !strings.HasPrefix(s, "(") {
		return 0
	}
	return ref.Closing(s, len(s))
}

// mainLine returns s without its brackets and quotations.
func mainLine(s string) string {
	var out strings.Builder
	for {
		open := strings.IndexAny(s, "（「")
		if open < 0 {
			return out.String() + s
		}
		out.WriteString(s[:open])
		s = s[open+max(ref.Closing(s[open:], len(s)), mark):]
	}
}
