package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// HasWords reports whether the article that a claim cites has some words. That tells the
// article, copied out under a heading such as 法第27条, from a commentary on it.
type HasWords func(article Claim, words string) bool

// The characters on either side of a citation that are compared with the article above it, and the
// fewest in all that show it to be copied from there.
const (
	excerptReach = 10
	minExcerpt   = 8
)

// excerptOf returns the article that a citation is copied from along with its sentence, or nil. A bare
// number in a statute is that statute's own.
func (s *scanner) excerptOf(c *Citation) *Citation {
	heading := s.headingAbove(c.start)
	if heading == nil || heading.Kind != Statute || heading.InSuppl() || heading.Confidence > Likely || c.InSuppl() {
		return nil
	}
	from, to := s.spanAround(s.sentences, c.start)
	from = s.runeStart(max(from, c.start-excerptReach*wide))
	to = s.runeStart(min(to, c.end+excerptReach*wide))
	if c.start-from+to-c.end < minExcerpt*wide {
		return nil
	}
	article := Claim{Source: heading.Source, Address: law.Address{Place: heading.Place}, Step: heading.Step}
	if !s.hasWords(article, strings.TrimFunc(s.text[from:to], isNumeral)) {
		return nil
	}
	return heading
}

// runeStart returns where the character that has an offset begins.
func (p *page) runeStart(at int) int {
	for at < len(p.text) && !utf8.RuneStart(p.text[at]) {
		at--
	}
	return at
}

// inReplacement reports whether an offset is in the words that a statute replaces, or in the new ones.
// Their numbers belong to the provision that is being reread.
func (s *scanner) inReplacement(at int) bool { return at < s.replacedUntil }

// takeFromExcerpt gives a bare article or chapter the law that it is copied from, if there is one.
func (s *scanner) takeFromExcerpt(c *Citation) bool {
	article := s.excerptOf(c)
	if article == nil || !runningText(s.wordBefore(c.start)) || s.inReplacement(c.start) && lawKey(s.provision.Source) != lawKey(article.Source) {
		return false
	}
	c.Source, c.Confidence = article.Source, Likely
	return true
}

// inTransitionalRule reports whether a citation by a short name such as 法 is in the line under the
// heading of an amending law's 附則. Such a line keeps the numbers of its own day.
func (s *scanner) inTransitionalRule(c *Citation, written string) bool {
	heading := s.headingAbove(c.start)
	return heading != nil && heading.Kind == Amending && heading.InSuppl() && c.Kind <= Perhaps && unbound.has(written) &&
		presentMarks.ends(s.text[:c.start]) == 0 && s.lineStart(s.lineStart(c.start)-1) == heading.start && s.lineStart(c.start) > heading.start
}
