package source

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// resolver reads names for one day, from the dictionary, the mirror and some registers. It makes no
// request.
type resolver struct {
	*Session
	at        law.Day
	registers []*register
}

// resolve takes a name as one law's own, or else as made of names.
func (r resolver) resolve(name string) (Identity, error) {
	id, err := r.whole(name)
	if e, unknown := unknownName(err); unknown && e.Searched == CleanName(name) {
		return r.compound(e)
	}
	return id, err
}

// whole takes the name as one law's own.
func (r resolver) whole(name string) (Identity, error) {
	searched := CleanName(name)
	narrow := strings.ToUpper(law.Narrow(searched))
	bare, asPublished := cutAsPublished(narrow)
	revision, isRevision := law.ParseRevisionID(bare)
	if isRevision || law.IsID(narrow) {
		id, err := r.identify(narrow[:15], r.at)
		id.Name, id.Revision, id.AsPublished = name, revision, asPublished
		return id, err
	}
	entry, match, inDictionary := abbrev.Lookup(searched)
	if inDictionary && !entry.InScope() {
		return Identity{}, &OutOfScopeError{entry}
	}
	var fromDictionary Identity
	via := ViaDictionary
	if match == abbrev.MatchTopic {
		via = ViaTopic
	}
	if inDictionary {
		searched = entry.Title
	}
	if entry.LawID != "" {
		var err error
		if fromDictionary, err = r.identify(entry.LawID, r.at); err != nil {
			return Identity{}, err
		}
		fromDictionary.Name, fromDictionary.Via = name, via
		if fromDictionary.Law != nil {
			return fromDictionary, nil
		}
		fromDictionary.Header = entry.Header()
	}
	// e-Gov has changed a few ids, so the dictionary's title is tried before its id is trusted.
	claims, err := r.claims(searched)
	if err != nil {
		return Identity{}, err
	}
	if len(claims) == 0 && entry.LawID != "" {
		return fromDictionary, nil
	}
	id, err := choose(name, searched, claims)
	if via == ViaTopic {
		id.Via = via
	}
	return id, err
}

// identify returns what the mirror knows of a law id, which may be nothing.
func (s *Session) identify(lawID string, at law.Day) (Identity, error) {
	if s.Mirror != nil {
		if l, err := s.Mirror.store.Law(lawID); err == nil && len(l.Revisions) > 0 {
			return Identity{Listed: s.listed(l, at), Law: l}, nil
		} else if err != nil && !errors.Is(err, mirror.ErrNotStored) {
			return Identity{}, err
		}
	}
	return Identity{Listed: Listed{ID: lawID}}, nil
}

// mirrorClaims returns the mirror's laws that have, or once had, that name.
func (s *Session) mirrorClaims(name string, at law.Day) ([]Identity, error) {
	if s.Mirror == nil {
		return nil, nil
	}
	var claims []Identity
	for _, key := range lookupKeys(name) {
		laws, err := s.Mirror.store.LawsNamed(key)
		if err != nil {
			return nil, err
		}
		for _, l := range laws {
			if !slices.ContainsFunc(claims, func(other Identity) bool { return other.ID == l.ID }) {
				listed := s.listed(l, at)
				claims = append(claims, Identity{Listed: listed, Law: l, Via: claim(listed.Header, name)})
			}
		}
	}
	return claims, nil
}

func lookupKeys(name string) []string {
	if law.LooksLikeLawNum(name) {
		return []string{law.NameKey(name), law.LawNumKey(name)}
	}
	return []string{law.NameKey(name)}
}

// claims returns the mirror's claims to a name or, if it has none, those of the registers.
func (r resolver) claims(name string) ([]Identity, error) {
	claims, err := r.mirrorClaims(name, r.at)
	if err != nil || len(claims) > 0 {
		return claims, err
	}
	return r.registerClaims(name)
}

func (r resolver) registerClaims(name string) (claims []Identity, err error) {
	for _, register := range r.registers {
		for _, key := range lookupKeys(name) {
			for _, e := range register.byKey[key] {
				if slices.ContainsFunc(claims, func(other Identity) bool { return other.ID == e.ID }) {
					continue
				}
				if register.at != "" && register.at != r.at { // the name may be a former title
					e = r.registers[0].current(e)
				}
				held, err := r.identify(e.ID, r.at) // the mirror may have it under an older name
				if err != nil {
					return nil, err
				}
				claims = append(claims, Identity{Listed: r.registered(e, r.at), Law: held.Law, Via: claim(e.Header, name)})
			}
		}
	}
	return claims, nil
}

// predecessor returns the law that had a law's title before that one was enacted, which the mirror
// lacks if it was repealed earlier. Where the registers have none, it returns the same law.
func (r resolver) predecessor(id Identity) Identity {
	claims, _ := r.registerClaims(id.Title) // on damage there are none, and loading the law reports it
	earlier, err := choose(id.Name, id.Title, claims)
	if err != nil || earlier.Via > ViaVariant || earlier.Standing == mirror.NotEnacted {
		return id
	}
	return earlier
}

// withCandidates adds to the error for an unknown name the laws that may have been meant.
func (r resolver) withCandidates(unknown *NameError) error {
	found, err := r.search("", maxCandidates, unknown.Searched)
	unknown.Candidates, unknown.Total = found.Laws, found.Total
	if r.Mirror != nil {
		unknown.MirrorOn = r.Mirror.Record.DataDate()
	}
	if err == nil && found.Total == 0 {
		unknown.Similar, err = r.similar(unknown.Searched)
	}
	return cmp.Or(err, error(unknown))
}

// claim says how a law that is known to have had the name bears it now.
func claim(h law.Header, name string) Via {
	if h.Title == name {
		return ViaTitle
	}
	key := law.NameKey(name)
	switch {
	case titled(h.Title, key), law.LooksLikeLawNum(name) && law.LawNumKey(name) == law.LawNumKey(h.Num):
		return ViaVariant
	case slices.ContainsFunc(h.Abbreviations(), func(short string) bool { return law.NameKey(short) == key }):
		return ViaAbbreviation
	}
	return ViaFormerTitle
}

// choose picks among the laws that claim a name: the strongest claim wins, and among equals the only
// one in force. A law that is not in force never wins silently over one that is.
func choose(name, searched string, claims []Identity) (Identity, error) {
	if len(claims) == 0 {
		return Identity{}, &NameError{Name: name, Searched: searched}
	}
	mayBeInForce := func(id Identity) bool { return id.Standing == mirror.InForce || id.Standing == mirror.Unproven }
	strongest := slices.MinFunc(claims, func(a, b Identity) int { return int(a.Via - b.Via) }).Via
	anyInForce := slices.ContainsFunc(claims, mayBeInForce)
	best := slices.DeleteFunc(slices.Clone(claims), func(id Identity) bool { return id.Via != strongest || anyInForce && !mayBeInForce(id) })
	if len(best) == 1 {
		best[0].Name = name
		return best[0], nil
	}
	shared := &NameError{Name: name, Searched: searched, Shared: true, Total: len(claims)}
	for _, id := range claims {
		shared.Candidates = append(shared.Candidates, id.Listed)
	}
	return Identity{}, shared
}
