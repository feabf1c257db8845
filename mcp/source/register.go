package source

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// register is e-Gov's list of every law, made ready for looking names up on this machine. Beside a
// mirror it has only what that lacks: mostly laws that were repealed before it was made.
type register struct {
	Provenance
	on, at  law.Day             // when e-Gov gave it, and the day of its titles if that is an earlier one
	entries []mirror.Registered // in order of id
	titles  []titleEntry
	byKey   map[string][]*mirror.Registered // by law.NameKey or law.LawNumKey
	catalog func() *ref.Laws
}

func newRegister(entries []mirror.Registered, on law.Day) *register {
	r := &register{on: on, entries: entries, byKey: map[string][]*mirror.Registered{}}
	var all []string
	for i := range entries {
		e := &entries[i]
		names := append(e.Abbreviations(), e.Title)
		title := newTitleEntry(e.ID, names)
		title.registered = e
		r.titles = append(r.titles, title)
		for _, key := range append(title.keys(), law.NameKey(law.InnerTitle(e.Title)), law.LawNumKey(e.Num)) {
			r.byKey[key] = append(r.byKey[key], e)
		}
		all = append(all, names...)
	}
	delete(r.byKey, "")
	r.catalog = sync.OnceValue(func() *ref.Laws { return nameCatalog(all) })
	return r
}

// current returns the register's entry for a law, or that entry if it has none.
func (r *register) current(e *mirror.Registered) *mirror.Registered {
	i, found := slices.BinarySearchFunc(r.entries, e.ID, func(e mirror.Registered, id string) int { return cmp.Compare(e.ID, id) })
	if !found {
		return e
	}
	return &r.entries[i]
}

// readRegister returns the register that came with the mirror, or nil.
func (g *Generation) readRegister() (*register, error) {
	if g.Record.RegisterOn == "" {
		return nil, nil
	}
	entries, err := g.store.Register()
	if err != nil {
		return nil, err
	}
	laws, err := g.Laws()
	if err != nil {
		return nil, err
	}
	held := make(map[string]*mirror.Law, len(laws))
	for _, l := range laws {
		held[l.ID] = l
	}
	entries = slices.DeleteFunc(entries, func(e mirror.Registered) bool { return slices.Contains(titlesOf(held[e.ID]), e.Title) })
	return newRegister(entries, g.Record.RegisterOn), nil
}

// heldRegisters returns the mirror's register, if there is one.
func (s *Session) heldRegisters() ([]*register, error) {
	if s.Mirror == nil {
		return nil, nil
	}
	r, err := s.Mirror.register()
	if r == nil {
		return nil, err
	}
	return []*register{r}, nil
}

// knowsEveryTitle reports whether the mirror's register is as good as e-Gov's.
func (s *Session) knowsEveryTitle() bool { return s.Fresh() && !s.Mirror.Record.MayLackNewLaws() }

// liveRegister returns e-Gov's register with the titles of a past day, or of today for "". The request
// has no name in it. It is made once a day, and what has been parsed is kept for the process's other calls.
func (s *Session) liveRegister(ctx context.Context, at law.Day) (*register, error) {
	if r, ok := s.downloaded.Get(at); ok && (r.on == s.Today || at != "") {
		again := *r
		again.Origin = FromCache
		return &again, nil
	}
	type listing struct {
		On   law.Day
		Laws []mirror.Registered
	}
	request := cache.Request{Key: "register/" + string(at), Lifetime: s.since(s.Today.Time())}
	if at != "" {
		request.Lifetime = s.lifetime(at)
	}
	list, from, err := fetchJSON(ctx, s, request, func(ctx context.Context) (*listing, error) {
		list, err := s.api().Laws(ctx, egov.Query{AsOf: at})
		if err != nil {
			return nil, err
		}
		return &listing{s.Today, mirror.NewRegister(list.Laws)}, nil
	})
	if err != nil {
		return nil, err
	}
	r := newRegister(list.Laws, list.On)
	r.Provenance, r.at = from, at
	s.downloaded.Add(at, r)
	return r, nil
}

// allRegisters returns the best registers that there are for a day, the newest first, and asks e-Gov
// for them unless the mirror's will do. With a mirror, an outage only leaves them out.
func (s *Session) allRegisters(ctx context.Context, at law.Day) ([]*register, error) {
	if known, ok := s.registersUsed[at]; ok {
		return known.registers, known.err
	}
	registers, err := s.heldRegisters()
	if err != nil || s.knowsEveryTitle() {
		return registers, err
	}
	days := []law.Day{""}
	if s.Mirror != nil {
		s = s.with(noRetries)
	} else if mirror.HistoryBegins <= at && at < s.Today { // a mirror knows former titles, and today's list does not
		days = []law.Day{at, ""}
	}
	for _, day := range days {
		var r *register
		if r, err = s.liveRegister(ctx, day); err != nil {
			break
		}
		registers = slices.Insert(registers, 0, r)
	}
	if s.Mirror != nil && ctx.Err() == nil {
		err = nil
	}
	s.registersUsed[at] = registerOutcome{registers, err} // so that a long draft waits for an outage once
	return registers, err
}

type registerOutcome struct {
	registers []*register
	err       error
}

// registered describes a law of a register as it stood on a day.
func (s *Session) registered(e *mirror.Registered, at law.Day) Listed {
	listed, day := Listed{ID: e.ID, Header: e.Header}, s.When(at).Day
	switch {
	case day < e.Promulgated:
		listed.Standing = mirror.NotEnacted
	case e.Status.Ended(day):
		listed.Standing = mirror.Repealed
	case e.Revision != "" && e.Revision.Date() > max(day, s.Today):
		listed.Standing = mirror.NotYetInForce
	}
	return listed
}
