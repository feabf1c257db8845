package source

import (
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// resolveCompound reads a name that no law has, but that is made of names: 民法（明治29年法律第89号）,
// whose parts must agree, and 労基法施行規則. unknown is its error if the name is neither.
func (s *Session) resolveCompound(unknown *NameError, at law.Day) (Identity, error) {
	if title, number, ok := law.CutLawNum(unknown.Searched); ok {
		return s.resolveNumbered(unknown, title, number, at)
	}
	stem, suffix := ref.Family(unknown.Searched)
	if suffix == "" {
		return Identity{}, unknown
	}
	act, err := s.resolveWhole(stem, at)
	if err != nil || !act.Type.Is(law.Act) || act.Via != ViaDictionary && act.Via != ViaAbbreviation || titled(act.Title, law.NameKey(stem)) {
		return Identity{}, unknown
	}
	// An order may lag behind its Act's change of title, which another Act may then have taken.
	for i, title := range slices.Concat([]string{act.Title}, titlesOf(act.Law)) {
		if owner, err := s.resolveWhole(title, at); i > 0 && (err != nil || owner.ID != act.ID) {
			continue
		}
		base, _ := ref.Family(title)
		id, err := s.resolveWhole(base+suffix, at)
		if e, missing := errors.AsType[*NameError](err); !missing || e.Shared {
			id.Name, id.Via = unknown.Name, ViaDictionary
			return id, err
		} else if i == 0 {
			unknown.Searched = e.Searched
		}
	}
	return Identity{}, unknown
}

// resolveNumbered lets the number choose among the laws that share a title.
func (s *Session) resolveNumbered(unknown *NameError, title, number string, at law.Day) (Identity, error) {
	claims, err := s.mirrorClaims(title, at)
	if err != nil {
		return Identity{}, err
	}
	if id, err := s.resolveWhole(title, at); err == nil && id.Via != ViaTopic {
		claims = slices.Insert(claims, 0, id)
	}
	for _, id := range claims {
		if law.LawNumKey(id.Num) == law.LawNumKey(number) {
			id.Name = title
			return id, nil
		}
	}
	return Identity{}, unknown
}
