package source

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// compound reads a name that no law has, but that is made of names: 民法（明治29年法律第89号）,
// whose parts must agree, and 労基法施行規則. unknown is its error if the name is neither.
func (r resolver) compound(unknown *NameError) (Identity, error) {
	if title, number, ok := law.CutLawNum(unknown.Searched); ok {
		return r.numbered(unknown, title, number)
	}
	stem, suffix := ref.Family(unknown.Searched)
	if suffix == "" {
		return Identity{}, unknown
	}
	act, err := r.whole(stem)
	if err != nil || !act.Type.Is(law.Act) || act.Via != ViaDictionary && act.Via != ViaAbbreviation || titled(act.Title, law.NameKey(stem)) {
		return Identity{}, unknown
	}
	// An order may lag behind its Act's change of title, which another Act may then have taken.
	for i, title := range slices.Concat([]string{act.Title}, titlesOf(act.Law)) {
		if owner, err := r.whole(title); i > 0 && (err != nil || owner.ID != act.ID) {
			continue
		}
		base, _ := ref.Family(title)
		id, err := r.whole(base + suffix)
		e, missing := unknownName(err)
		if !missing {
			id.Name, id.Via = unknown.Name, ViaDictionary
			return id, err
		}
		if i == 0 {
			unknown.Searched = e.Searched
		}
	}
	return Identity{}, unknown
}

// numbered lets the number choose among the laws that share a title.
func (r resolver) numbered(unknown *NameError, title, number string) (Identity, error) {
	claims, err := r.mirrorClaims(title, r.at)
	if err != nil {
		return Identity{}, err
	}
	registered, err := r.registerClaims(title)
	if err != nil {
		return Identity{}, err
	}
	claims = append(claims, registered...)
	if id, err := r.whole(title); err == nil && id.Via != ViaTopic {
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
