package source

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// livePredecessor is resolver.predecessor that asks e-Gov about the title if the mirror's register has none.
func (s *Session) livePredecessor(ctx context.Context, id Identity, at law.Day) Identity {
	registers, _ := s.heldRegisters() // on damage there are none, and e-Gov is asked
	earlier := resolver{s, at, registers}.predecessor(id)
	if earlier.ID != id.ID {
		return earlier
	}
	err := s.briefly(ctx, func(ctx context.Context, s *Session) (_ Provenance, err error) {
		earlier, err = s.resolveLive(ctx, id.Name, id.Title, at)
		return Provenance{}, err
	})
	if err != nil || earlier.Via > ViaVariant {
		return id
	}
	return earlier
}

// maxRenamedChecks bounds the histories that are read to confirm a former title.
const maxRenamedChecks = 3

// nameQuery returns what to ask e-Gov about a name, and the part of it that the law must then bear.
func nameQuery(name string, at law.Day) (_ egov.Query, borne string) {
	title, number, numbered := law.CutLawNum(name)
	switch {
	case numbered:
	case law.LooksLikeLawNum(name):
		title, number = name, name
	default:
		return egov.Query{Title: name, AsOf: at}, name
	}
	if strings.ContainsFunc(number, unicode.IsDigit) || strings.Contains(number, "月") && strings.HasSuffix(number, "号") {
		number = law.OfficialLawNum(number)
	}
	return egov.Query{Num: number, AsOf: at}, title
}

func (s *Session) resolveLive(ctx context.Context, name, searched string, at law.Day) (Identity, error) {
	query, borne := nameQuery(searched, at)
	list, _, err := s.liveLaws(ctx, query)
	if err != nil {
		return Identity{}, &LoadError{Identity: Identity{Name: name}, At: at, Err: err}
	}
	var claims, renamed []Identity
	partial := &NameError{Name: name, Searched: searched, Total: list.Total}
	for _, l := range list.Laws {
		id := Identity{Listed: listedLive(l, s.When(at).Day)}
		id.Via = claim(id.Header, borne)
		if id.Via != ViaFormerTitle {
			claims = append(claims, id)
		} else if query.Title != "" && !strings.Contains(id.Title+","+id.Abbrev, searched) {
			renamed = append(renamed, id) // e-Gov matched a former title, but does not say which
		}
		if len(partial.Candidates) < maxCandidates {
			partial.Candidates = append(partial.Candidates, id.Listed)
		}
	}
	for i := 0; len(claims) == 0 && i < min(len(renamed), maxRenamedChecks); i++ {
		history, _, err := s.liveHistory(ctx, renamed[i].ID)
		if err != nil {
			return Identity{}, &LoadError{Identity: renamed[i], Err: err}
		}
		if slices.ContainsFunc(history.Revisions, func(r egov.RevisionInfo) bool { return titled(r.Title, law.NameKey(searched)) }) {
			claims = append(claims, renamed[i])
		}
	}
	if len(claims) == 0 && borne != searched { // the number is another law's, which is no partial match
		return Identity{}, &NameError{Name: name, Searched: searched}
	} else if len(claims) == 0 {
		return Identity{}, partial
	}
	return s.chooseKnown(name, searched, claims, at)
}

// chooseKnown is choose for claims from e-Gov. The mirror may have the law under an older name.
func (s *Session) chooseKnown(name, searched string, claims []Identity, at law.Day) (Identity, error) {
	id, err := choose(name, searched, claims)
	if err != nil {
		return id, err
	}
	known, err := s.identify(id.ID, at)
	id.Law = known.Law
	return id, err
}
