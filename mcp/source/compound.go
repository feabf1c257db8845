package source

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// resolveCompound reads a name that no law has, but that is made of names: 民法（明治29年法律第89号）,
// whose parts must agree, and 労基法施行規則.
func (s *Session) resolveCompound(name, searched string, at law.Day) (Identity, error) {
	unknown := &NameError{Name: name, Searched: searched}
	if title, number, ok := law.CutLawNum(searched); ok {
		id, err := s.ResolveLocally(title, at)
		if err != nil || id.Via == ViaTopic || law.LawNumKey(id.Num) != law.LawNumKey(number) {
			return Identity{}, unknown
		}
		id.Name = title
		return id, nil
	}
	for _, suffix := range []string{"施行令", "施行規則"} {
		stem, cut := strings.CutSuffix(searched, suffix)
		act, match, _ := abbrev.Lookup(stem)
		if !cut || act.LawType != "Act" || match == abbrev.MatchTitle || match == abbrev.MatchTopic {
			continue
		}
		id, err := s.ResolveLocally(act.Title+suffix, at)
		id.Name, id.Via = name, ViaDictionary
		return id, err
	}
	return Identity{}, unknown
}
