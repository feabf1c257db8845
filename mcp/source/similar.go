package source

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// slipsAllowed returns how many characters of a name may be wrong, missing or added. One slip in a name
// of two or three characters gives a dozen other laws.
func slipsAllowed(length int) int {
	switch {
	case length < 4:
		return 0
	case length < 12:
		return 1
	}
	return 2
}

var dictionaryTitles = sync.OnceValue(func() (entries []titleEntry) {
	for _, e := range abbrev.All() {
		if e.LawID != "" {
			entries = append(entries, newTitleEntry(e.LawID, e.Names()))
		}
	}
	return entries
})

// Similar returns the laws of the dictionary and the mirror for whose names a name may be a slip of the pen.
func (s *Session) Similar(name string) ([]Listed, error) {
	registers, err := s.heldRegisters()
	if err != nil {
		return nil, err
	}
	return resolver{s, "", registers}.similar(CleanName(name))
}

// similar returns the laws for whose names a name may be a slip of the pen, as 労働基凖法 is: the closest
// first, and among equals those of the dictionary, which are the ones in daily use.
func (r resolver) similar(name string) ([]Listed, error) {
	key := law.NameKey(name)
	length := utf8.RuneCountInString(key)
	allowed := slipsAllowed(length)
	if allowed == 0 || law.LooksLikeLawNum(name) {
		return nil, nil
	}
	slips := map[string]int{}
	near := func(e *titleEntry) bool {
		for other := range strings.FieldsSeq(e.names) {
			if extra := utf8.RuneCountInString(other) - length; max(extra, -extra) > allowed {
				continue
			}
			if distance := levenshtein.ComputeDistance(key, other); 0 < distance && distance <= allowed {
				slips[e.id] = distance
				return true
			}
		}
		return false
	}
	var found []Listed
	for _, e := range dictionaryTitles() {
		if near(&e) {
			entry, _ := abbrev.ByID(e.id)
			found = append(found, Listed{ID: e.id, Header: entry.Header()})
		}
	}
	others, err := r.matching(func(e *titleEntry) bool {
		_, listed := slips[e.id]
		return !listed && near(e)
	})
	found = append(found, others...)
	slices.SortStableFunc(found, func(a, b Listed) int { return cmp.Compare(slips[a.ID], slips[b.ID]) })
	return found[:min(len(found), maxCandidates)], err
}
