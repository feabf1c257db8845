package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Subject is provisions in which an application replaces words, as far as that shows without their text.
type Subject struct {
	*Scope
	// Except is what これらの規定（…を除く。） leaves out, besides the scope's own exceptions.
	Except []Scope
	// Words is empty if the scope names the very paragraph or article. Otherwise only the provisions that
	// have one of these words change.
	Words []string
}

// Subjects returns what the application rewords, with これらの規定 and 同法の規定 spelled out.
func (a *Application) Subjects() (all []Subject) {
	for first := 0; first < len(a.Replacements) && !a.General; {
		in, end := a.Replacements[first].In, first
		var words []string
		for ; end < len(a.Replacements) && sameSubject(a.Replacements[end].In, in); end++ {
			if r := &a.Replacements[end]; r.Unclear != Unreadable && r.From != "" {
				line, _, _ := strings.Cut(strings.Trim(r.From, "／"), "\n")
				words = append(words, line)
			}
		}
		for i := 0; i < len(in) && len(words) > 0; i++ {
			all = append(all, a.spelledOut(&in[i], words)...)
		}
		first = end
	}
	// Which provisions a borrowed law stands for does not show here.
	return slices.DeleteFunc(all, func(s Subject) bool { return s.borrowed })
}

func sameSubject(a, b []Scope) bool {
	return slices.EqualFunc(a, b, func(x, y Scope) bool { return x.Kind == y.Kind && x.Start == y.Start && x.Sentence == y.Sentence })
}

func (a *Application) spelledOut(s *Scope, words []string) (all []Subject) {
	if s.InOneProvision() && !s.bare && s.First.Paragraph == s.Last.Paragraph && s.First.Paragraph > 0 {
		return []Subject{{Scope: s}}
	}
	for i := range a.Applies {
		if applied := &a.Applies[i]; s.Kind == AllApplied || s.Kind == WholeLaw && s.Doubt == ref.None && s.overlaps(applied) {
			all = append(all, Subject{applied, s.Except, words})
		}
	}
	if len(all) == 0 && (s.Kind != WholeLaw || !a.MutatisMutandis) {
		return []Subject{{Scope: s, Words: words}}
	}
	return all
}
