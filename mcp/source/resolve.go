package source

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// Via says which kind of name identified a law.
type Via int

// The kinds of name, from the strongest claim on a name to the weakest.
const (
	ViaID Via = iota
	ViaTitle
	ViaVariant // a law number, or the title but for its spelling, its 抄 or its outer part
	ViaAbbreviation
	ViaFormerTitle
	ViaDictionary
	ViaTopic // a subject such as インボイス, which leads to a law but does not cite it
)

// Identity is the one law that a name means.
type Identity struct {
	// Listed has only its ID when an id was given that the mirror does not know.
	Listed
	Name string // as it was given
	Via  Via
	// Revision is set when the name was a revision id.
	Revision law.RevisionID
	// AsPublished asks for that revision as e-Gov published it, even if it is behind.
	AsPublished bool
	// Law is the mirror's record, or nil.
	Law *mirror.Law
}

// maxCandidates is how many partial matches an error names.
const maxCandidates = 5

// CleanName removes what surrounds a name as people type or paste it.
func CleanName(name string) string {
	name = strings.TrimSpace(law.Typed(name))
	for _, quotes := range [][2]string{{"「", "」"}, {"『", "』"}, {"“", "”"}, {"【", "】"}, {`"`, `"`}, {"'", "'"}} {
		if inner, ok := strings.CutPrefix(name, quotes[0]); ok && len(inner) > len(quotes[1]) && strings.HasSuffix(inner, quotes[1]) {
			return strings.TrimSpace(strings.TrimSuffix(inner, quotes[1]))
		}
	}
	return name
}

// Resolve finds the law that a title, abbreviation, former title, law number or id means on a day,
// which is "" for today. It never takes a partial match. Its own errors are *OutOfScopeError and
// *NameError. e-Gov is asked only about a name that no law of the mirror had on that day.
func (s *Session) Resolve(ctx context.Context, name string, at law.Day) (Identity, error) {
	id, err := s.ResolveLocally(name, at)
	// An id or a number is one law's for good, and a title is not.
	if err == nil && id.Standing == mirror.NotEnacted && id.Via != ViaID {
		if query, _ := nameQuery(CleanName(name), at); query.Num == "" {
			id = s.predecessor(ctx, id, at)
		}
	}
	var local *NameError
	if !errors.As(err, &local) || local.Shared {
		return id, err
	}
	if s.Mirror != nil {
		ctx = egov.WithoutRetries(ctx)
	}
	id, err = s.resolveLive(ctx, name, local.Searched, at)
	if outOfReach(err) {
		if claims := s.prefetchedClaims(local.Searched, at); len(claims) > 0 {
			return s.chooseKnown(name, local.Searched, claims, at)
		}
	}
	var live *NameError
	if s.Mirror == nil || !unconnected(err) && (!errors.As(err, &live) || live.Total > 0) {
		return id, err
	}
	found, searchErr := s.searchMirrorTitles("", maxCandidates, local.Searched)
	if searchErr != nil {
		return id, searchErr
	}
	local.Candidates, local.Total, local.MirrorOnly = found.Laws, found.Total, live == nil
	return id, local
}

// predecessor returns the law that had a law's title before that one was enacted, which the mirror
// lacks if it was repealed earlier. Where e-Gov knows of none, it returns the same law.
func (s *Session) predecessor(ctx context.Context, id Identity, at law.Day) Identity {
	var earlier Identity
	err := s.briefly(ctx, func(ctx context.Context) (_ Provenance, err error) {
		earlier, err = s.resolveLive(ctx, id.Name, id.Title, at)
		return Provenance{}, err
	})
	if err != nil || earlier.Via > ViaVariant {
		return id
	}
	return earlier
}

// ResolveLocally is Resolve with only the dictionary and the mirror. Its *NameError lists no partial
// matches.
func (s *Session) ResolveLocally(name string, at law.Day) (Identity, error) {
	id, err := s.resolveWhole(name, at)
	if unknown, ok := errors.AsType[*NameError](err); ok && !unknown.Shared && unknown.Searched == CleanName(name) {
		return s.resolveCompound(unknown, at)
	}
	return id, err
}

// resolveWhole takes the name as one law's own.
func (s *Session) resolveWhole(name string, at law.Day) (Identity, error) {
	searched := CleanName(name)
	narrow := strings.ToUpper(law.Narrow(searched))
	bare, asPublished := cutAsPublished(narrow)
	revision, isRevision := law.ParseRevisionID(bare)
	if isRevision || law.IsID(narrow) {
		id, err := s.identify(narrow[:15], at)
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
		if fromDictionary, err = s.identify(entry.LawID, at); err != nil {
			return Identity{}, err
		}
		if fromDictionary.Name, fromDictionary.Via = name, via; fromDictionary.Law != nil {
			return fromDictionary, nil
		}
		fromDictionary.Header = law.Header{Title: entry.Title, Num: entry.LawNum, Type: entry.LawType}
	}
	// e-Gov has changed a few ids, so the dictionary's title is tried before its id is trusted.
	claims, err := s.mirrorClaims(searched, at)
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
		if l, err := s.Mirror.Store.Law(lawID); err == nil && len(l.Revisions) > 0 {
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
	keys := []string{law.NameKey(name)}
	if law.LooksLikeLawNum(name) {
		keys = append(keys, law.LawNumKey(name))
	}
	var claims []Identity
	for _, key := range keys {
		laws, err := s.Mirror.Store.LawsNamed(key)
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
		if id.Via = claim(id.Header, borne); id.Via != ViaFormerTitle {
			claims = append(claims, id)
		} else if query.Title != "" && !strings.Contains(id.Title+","+id.Abbrev, searched) {
			renamed = append(renamed, id) // e-Gov matched a former title, but does not say which
		}
		if len(partial.Candidates) < maxCandidates {
			partial.Candidates = append(partial.Candidates, id.Listed)
		}
	}
	for i := 0; len(claims) == 0 && i < min(len(renamed), maxRenamedChecks); i++ {
		history, _, err := s.LiveHistory(ctx, renamed[i].ID)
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
