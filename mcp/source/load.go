package source

import (
	"context"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Origin is where an answer came from.
type Origin string

// The origins.
const (
	FromMirror Origin = "mirror"
	FromCache  Origin = "cache"
	FromLive   Origin = "live"
)

// Provenance is an answer's origin, with its age if it is a cached one that is past its lifetime.
type Provenance struct {
	Origin   Origin
	StaleFor time.Duration
}

// Text is one revision of a law. It is good until its session ends.
type Text struct {
	*law.Document
	Provenance
	Identity Identity
	At       law.Day // as asked; "" for today
	// Selection has a Revision from any origin. What it says of other revisions needs the mirror.
	mirror.Selection
	Status mirror.Status
	// Superseded says that the revision was named by its id, and that a later one has replaced it.
	Superseded bool
	// Composition is set when the revision is behind. The Document is then the settled text, unless
	// Identity.AsPublished asks for e-Gov's.
	Composition *mirror.Composition
	// Unchecked says that e-Gov's history could not be read, so the revision may be behind.
	Unchecked bool
	// File returns the whole XML, as e-Gov published it.
	File func() ([]byte, error)

	upcoming []*mirror.Composition // of the revisions that Upcoming has read
}

// Day returns the day on which to read the laws that the text cites, or that cite it: the one asked
// about or, for a revision that was named and is not today's, the one on which it took effect.
func (t *Text) Day() law.Day {
	if t.Identity.Revision != "" && (t.Superseded || t.Revision.Flagged && !t.Searchable) {
		return max(t.Revision.Date(), mirror.HistoryBegins)
	}
	return t.At
}

// Open resolves a name and loads that law.
func (s *Session) Open(ctx context.Context, name string, at law.Day) (*Text, error) {
	id, err := s.Resolve(ctx, name, at)
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, id, at)
}

// Load returns the text of a law on a day, which is "" for today. It never serves a neighbouring
// day's text. A failure to get it is a *LoadError.
func (s *Session) Load(ctx context.Context, id Identity, at law.Day) (*Text, error) {
	text, err := s.load(ctx, id, at)
	if err == nil && text.Origin == FromMirror {
		text = s.settleFurther(ctx, id, at, text)
	}
	if err == nil && id.AsPublished {
		text.Pending = nil // they follow the settled text
		text.Document, err = text.Published()
	}
	if err != nil {
		return nil, &LoadError{Identity: id, At: at, Held: s.held(id.Law), Err: err}
	}
	text.Identity, text.At = id, at
	text.Identity.Header = text.Revision.Header
	return text, nil
}

func (s *Session) load(ctx context.Context, id Identity, at law.Day) (*Text, error) {
	switch {
	case id.Revision != "" && at != "":
		return nil, ErrDatedRevision
	case id.Revision != "":
		return s.loadRevision(ctx, id)
	case id.Law == nil:
		return s.loadLive(ctx, id, at)
	}
	selection := s.Mirror.Record.Select(id.Law, s.When(at))
	switch {
	case selection.Standing == mirror.NotEnacted:
		return nil, ErrNotEnacted
	case selection.Revision == nil:
		return s.loadLive(ctx, id, at)
	case selection.Overdue != nil || selection.Unreadable != nil || at > s.Mirror.Record.DataDate() && !s.Fresh():
		if text := s.tryLive(ctx, id, at); text != nil {
			if text.Revision.ID == selection.Revision.ID {
				text.Pending = selection.Pending
			}
			return text, nil
		}
	}
	return s.loadStored(id.Law, selection)
}

// tryLive asks e-Gov about a text that the mirror holds but is unsure of. It returns nil unless the
// answer is newer than the mirror.
func (s *Session) tryLive(ctx context.Context, id Identity, at law.Day) (text *Text) {
	err := s.briefly(ctx, func(ctx context.Context, s *Session) (from Provenance, err error) {
		if text, err = s.loadLive(ctx, id, at); err != nil {
			return from, err
		}
		return text.Provenance, nil
	})
	if err != nil {
		return nil
	}
	if asked := s.askedOn(text.Provenance); text.StaleFor > 0 && (asked < s.When(at).Day || asked <= s.Mirror.Record.DataDate()) {
		return nil
	}
	return text
}

func (s *Session) loadStored(l *mirror.Law, selection mirror.Selection) (*Text, error) {
	store, id := s.Mirror.store, selection.Revision.ID
	doc, err := store.Document(id)
	if err != nil {
		return nil, err
	}
	composition, err := store.Composition(id)
	return &Text{
		Document: doc, Composition: composition, Provenance: Provenance{Origin: FromMirror}, Selection: selection, Status: l.Status,
		File: func() ([]byte, error) { return store.XML(id) },
	}, err
}

// loadRevision loads the revision that an id names, whether or not it is in force.
func (s *Session) loadRevision(ctx context.Context, id Identity) (text *Text, err error) {
	var selection mirror.Selection
	var r *mirror.Revision
	if id.Law != nil {
		selection, r = s.Mirror.Record.Select(id.Law, s.When("")), id.Law.Revision(id.Revision)
	}
	switch {
	case r == nil || !r.Stored():
		if text, err = s.loadLive(ctx, id, ""); err == nil && text.Revision.Date() <= s.Today {
			history, unknown := s.with(noRetries).History(ctx, id)
			text.Superseded = unknown == nil && indexOf(history.Revisions, history.Current) < indexOf(history.Revisions, id.Revision) ||
				selection.Revision != nil && selection.Revision.Date() > id.Revision.Date() && selection.Revision.Date() <= s.Today
		}
	case selection.Revision == r:
		text, err = s.loadStored(id.Law, selection)
	default:
		text, err = s.loadStored(id.Law, mirror.Selection{Revision: r, Basis: basisOf(r), Standing: selection.Standing})
		if err == nil {
			text.Superseded = !slices.Contains(selection.Pending, r)
		}
	}
	return text, err
}

// basisOf is the basis of a revision that was named, or that e-Gov selected.
func basisOf(r *mirror.Revision) mirror.Basis {
	switch {
	case r.Provisional():
		return mirror.Provisional
	case r.Flagged:
		return mirror.Scheduled
	}
	return mirror.Confirmed
}

// held says which days of a law the mirror can answer for.
func (s *Session) held(l *mirror.Law) Held {
	if s.Mirror == nil {
		return Held{}
	}
	record := s.Mirror.Record
	held := Held{MirrorOn: record.DataDate(), HasLaw: l != nil}
	if l == nil {
		return held
	}
	// What is provable changes only at a revision's date, an archive's date, or the end of its reach.
	var days []law.Day
	for i := range l.Revisions {
		days = append(days, l.Revisions[i].Date())
	}
	for _, period := range record.Days {
		days = append(days, period.To.Add(1))
	}
	for _, full := range record.Fulls {
		days = append(days, full, full.Add(1))
	}
	slices.Sort(days)
	open := false
	for _, day := range days {
		provable := record.Select(l, mirror.When{Day: day}).Revision != nil
		if provable && !open {
			held.Periods = append(held.Periods, mirror.Period{From: day})
		} else if open && !provable {
			held.Periods[len(held.Periods)-1].To = day.Add(-1)
		}
		open = provable
	}
	return held
}
