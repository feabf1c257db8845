package source

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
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
// *NameError. A name that no law had on that day, as far as the mirror knows, is sent to e-Gov: so it
// is for a name that the user gave as one. The words of a draft or a question go to ResolvePrivately.
func (s *Session) Resolve(ctx context.Context, name string, at law.Day) (Identity, error) {
	id, err := s.ResolveLocally(name, at)
	if err == nil && mayHavePredecessor(id, name) {
		return s.livePredecessor(ctx, id, at), nil
	}
	local, unknown := unknownName(err)
	if !unknown {
		return id, err
	}
	if s.Mirror != nil {
		s = s.with(noRetries)
	}
	id, err = s.resolveLive(ctx, name, local.Searched, at)
	if outOfReach(err) {
		if claims := s.prefetchedClaims(local.Searched, at); len(claims) > 0 {
			return s.chooseKnown(name, local.Searched, claims, at)
		}
	}
	live, unknown := unknownName(err)
	if unknown && live.Total == 0 || s.Mirror != nil && unconnected(err) {
		local.MirrorOnly = !unknown
		registers, err := s.heldRegisters()
		return Identity{}, cmp.Or(err, resolver{s, at, registers}.withCandidates(local))
	}
	return id, err
}

// ResolvePrivately is Resolve that sends no name anywhere. Where the mirror does not know a name, it
// gets e-Gov's whole list of titles and looks there.
func (s *Session) ResolvePrivately(ctx context.Context, name string, at law.Day) (Identity, error) {
	id, err := s.ResolveLocally(name, at)
	local, unknown := unknownName(err)
	if !unknown && (err != nil || !mayHavePredecessor(id, name)) {
		return id, err
	}
	registers, outage := s.allRegisters(ctx, at)
	names := resolver{s, at, registers}
	if !unknown {
		return names.predecessor(id), ctx.Err()
	}
	id, err = names.resolve(name)
	if _, unknown := unknownName(err); unknown && s.Mirror == nil && outage == nil {
		// Only a mirror knows former titles. The oldest list that e-Gov gives has most of those in use.
		names.registers, outage = s.allRegisters(ctx, mirror.HistoryBegins)
		id, err = names.resolve(name)
	}
	if _, unknown := unknownName(err); !unknown {
		return id, err
	}
	if claims := s.prefetchedClaims(local.Searched, at); len(claims) > 0 {
		return s.chooseKnown(name, local.Searched, claims, at)
	}
	if err := cmp.Or(ctx.Err(), outage); err != nil {
		return Identity{}, &LoadError{Identity: Identity{Name: name}, At: at, Err: err}
	}
	local.MirrorOnly = s.Mirror != nil && !s.knowsEveryTitle() && names.titlesOn() < s.Today
	return Identity{}, names.withCandidates(local)
}

// ResolveLocally is Resolve with only the dictionary and the mirror. Its *NameError lists no partial
// matches.
func (s *Session) ResolveLocally(name string, at law.Day) (Identity, error) {
	id, err := resolver{s, at, nil}.resolve(name)
	if _, unknown := unknownName(err); !unknown {
		return id, err
	}
	registers, failure := s.heldRegisters() // only now, as reading it takes a while
	if len(registers) == 0 {
		return id, cmp.Or(failure, err)
	}
	return resolver{s, at, registers}.resolve(name)
}

// unknownName reports whether an error says that no law has a name.
func unknownName(err error) (*NameError, bool) {
	e, ok := errors.AsType[*NameError](err)
	return e, ok && !e.Shared
}

// mayHavePredecessor reports whether a law was found by a title that another may have had on a day
// before it was enacted. An id or a number is one law's for good.
func mayHavePredecessor(id Identity, name string) bool {
	query, _ := nameQuery(CleanName(name), "")
	return id.Standing == mirror.NotEnacted && id.Via != ViaID && query.Num == ""
}
