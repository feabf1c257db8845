package history

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Query chooses the entries of a calendar. What is zero leaves nothing out.
type Query struct {
	From, To law.Day // of enforcement
	LawNames []string
	// WithSubordinates adds the laws made under those named, at any remove.
	WithSubordinates bool
	LawType          law.Type
	PromulgatedSince law.Day
	// AmendingLaw is the number, title or id of the one amending law whose changes are wanted.
	AmendingLaw string
}

// NeedsMirror reports whether only a mirror can answer the query.
func (q Query) NeedsMirror() bool { return len(q.LawNames) == 0 || q.WithSubordinates }

func (q Query) covers(day law.Day) bool { return q.From <= day && (q.To == "" || day <= q.To) }

// keeps reports whether an entry is of the wanted type, and was promulgated late enough.
func (q Query) keeps(e Entry) bool {
	return e.Law.Type.Is(q.LawType) && cmp.Or(e.Promulgated(), e.Day) >= q.PromulgatedSince
}

// Calendar is what takes or took effect in a period. It is good until its session ends.
type Calendar struct {
	Query
	source.Provenance
	Entries []Entry // by day, then by law
	// Unknown are the names in the query that mean no one law.
	Unknown []UnknownName

	// Unwatched says that the mirror may have missed revisions of any law in the period, and Unproven
	// gives the titles of the chosen laws of which it may have.
	Unwatched bool
	Unproven  []string
	// Early are the titles of the laws for which the period begins before e-Gov's histories do.
	Early []string
	// MayLackNewLaws says that laws which are promulgated and yet to start belong in the calendar, and
	// that the mirror has not asked e-Gov for them.
	MayLackNewLaws bool

	session *source.Session
	// since is the first day on which a wanted revision can have taken effect.
	since law.Day
}

// UnknownName is a name that is no law's, or several laws'. Err is a *source.NameError or a
// *source.OutOfScopeError.
type UnknownName struct {
	Name string
	Err  error
}

// Complete reports whether no entry can be missing.
func (c *Calendar) Complete() bool {
	return !c.Unwatched && !c.MayLackNewLaws && len(c.Unproven)+len(c.Early)+len(c.Unknown) == 0
}

// ListChanges returns the calendar of a query. It asks e-Gov about the named laws whose period the
// mirror cannot prove. Its own error is an *AmendingLawError.
func ListChanges(ctx context.Context, s *source.Session, q Query) (*Calendar, error) {
	if s.Mirror == nil && q.NeedsMirror() {
		return nil, s.NoMirror
	}
	c := &Calendar{Query: q, Provenance: source.Provenance{Origin: source.FromMirror}, session: s, since: max(q.From, q.PromulgatedSince)}
	amending, err := c.amendingLaws()
	if err != nil {
		return nil, err
	}
	if len(q.LawNames) == 0 {
		err = c.addEveryLaw()
	} else {
		err = c.addNamed(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.Entries = slices.DeleteFunc(c.Entries, func(e Entry) bool { return !q.keeps(e) })
	if q.AmendingLaw != "" {
		err = c.keepAmendingLaw(amending)
	}
	slices.SortStableFunc(c.Entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Law.ID, b.Law.ID)) })
	if q.NeedsMirror() && s.Mirror.Record.MayLackNewLaws() {
		c.MayLackNewLaws = q.To == "" || q.To > s.Mirror.Record.DataDate()
	}
	return c, err
}

func (c *Calendar) addEveryLaw() error {
	laws, err := c.session.Mirror.Laws()
	if err != nil {
		return err
	}
	for _, l := range laws {
		c.Entries = append(c.Entries, c.held(l)...)
	}
	c.Unwatched = !c.watched()
	repeals, err := c.registeredRepeals(laws)
	c.Entries = append(c.Entries, repeals...)
	return err
}

func (c *Calendar) addNamed(ctx context.Context) error {
	named := map[string]bool{}
	for _, name := range c.LawNames {
		id, err := c.session.Resolve(ctx, name, "")
		if err == nil && !named[id.ID] {
			named[id.ID] = true
			err = c.addLaw(ctx, id)
		}
		if isUnknown(err) {
			c.Unknown = append(c.Unknown, UnknownName{name, err})
		} else if err != nil {
			return err
		}
	}
	if c.WithSubordinates {
		return c.addSubordinates(ctx, named)
	}
	return nil
}

func isUnknown(err error) bool {
	_, unknown := errors.AsType[*source.NameError](err)
	_, outOfScope := errors.AsType[*source.OutOfScopeError](err)
	return unknown || outOfScope
}

// watched reports whether the mirror saw every change of the period that it could have. A full archive
// has only the last revision of its own day, so the day before must be known too.
func (c *Calendar) watched() bool {
	record := c.session.Mirror.Record
	return c.since > record.DataDate() || slices.ContainsFunc(record.Covered(), func(p mirror.Period) bool {
		return p.From < c.since && c.lastKnownDay() <= p.To
	})
}

// lastKnownDay returns the last day of the period that is not beyond the mirror's data.
func (c *Calendar) lastKnownDay() law.Day {
	dataDate := c.session.Mirror.Record.DataDate()
	return min(cmp.Or(c.To, dataDate), dataDate)
}

// proves reports whether the entries that the mirror has of a law are all that it has in the period.
func (c *Calendar) proves(l *mirror.Law, held []Entry) bool {
	if c.watched() {
		return true
	}
	last := c.session.Mirror.Record.Select(l, mirror.When{Day: c.lastKnownDay()})
	return last.Standing != mirror.Unproven && !slices.ContainsFunc(held, func(e Entry) bool {
		return e.Day >= c.since && e.Previous == "" && (e.Kind != NewLaw || e.Day > e.Law.Promulgated)
	})
}

func (c *Calendar) addLaw(ctx context.Context, id source.Identity) error {
	var held []Entry
	if id.Law != nil {
		held = c.held(id.Law)
		if c.proves(id.Law, held) {
			c.Entries = append(c.Entries, held...)
			return nil
		}
	}
	history, err := c.session.History(ctx, id)
	if err != nil {
		return cmp.Or(ctx.Err(), c.addUnheld(id, err))
	}
	if history.Partial || history.Origin == source.FromMirror {
		c.Entries = append(c.Entries, held...)
		c.Unproven = append(c.Unproven, id.Title)
		return nil
	}
	if c.Origin != source.FromLive {
		c.Origin = history.Origin
	}
	c.StaleFor = max(c.StaleFor, history.StaleFor)
	c.Entries = append(c.Entries, c.listed(history)...)
	if max(c.since, history.Identity.Promulgated) < mirror.HistoryBegins {
		c.Early = append(c.Early, history.Identity.Title)
	}
	return nil
}

// addUnheld deals with a named law that the mirror has no text of, and whose history e-Gov did not give.
// The other laws are still answered.
func (c *Calendar) addUnheld(id source.Identity, failure error) error {
	refusal, fromEGov := source.FailureOf(failure)
	switch {
	case !fromEGov:
		return failure
	case refusal.Reason == source.NoSuchLaw, id.Title == "" && c.session.Mirror != nil:
		return &source.NameError{Name: id.Name}
	case c.session.Mirror == nil:
		return failure
	}
	c.Unproven = append(c.Unproven, id.Title)
	repeals, err := c.registeredRepeals(nil)
	c.Entries = append(c.Entries, slices.DeleteFunc(repeals, func(e Entry) bool { return e.Law.ID != id.ID })...)
	return err
}

// Mark identifies the entries and their texts, so that a position in them can be checked later.
func (c *Calendar) Mark() string {
	var mark []byte
	for _, e := range c.Entries {
		mark = append(append(mark, e.Law.ID...), e.Day...)
		if e.Revision != nil {
			mark = binary.LittleEndian.AppendUint64(append(mark, e.Revision.ID...), e.Revision.Hash.Lo)
		}
	}
	return string(mark)
}
