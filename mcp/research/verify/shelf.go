package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// MaxLiveLaws is how many texts one call gets from e-Gov.
const MaxLiveLaws = 50

var errTooManyLaws = errors.New("too many laws from e-Gov")

// shelf loads the texts of one call. It keeps only the last few, so that memory does not grow with the
// number of laws that are cited.
type shelf struct {
	session  *source.Session
	capacity int
	open     []*volume // the one used last is first
	failures map[volumeKey]error
	fetched  map[volumeKey]bool
	// outage is the first failure of e-Gov, after which it is left alone.
	outage error
	// from is the least local origin of the texts so far.
	from source.Provenance
}

type volumeKey struct {
	id       string
	revision law.RevisionID
	day      law.Day
}

// volume is a law's text on one day, with what has been worked out from it.
type volume struct {
	key      volumeKey
	text     *source.Text
	line     *history.Line
	wordings map[*law.Node]prose.Wording
	captions *prose.Captions
}

func newShelf(s *source.Session, capacity int) *shelf {
	return &shelf{session: s, capacity: capacity, failures: map[volumeKey]error{}, fetched: map[volumeKey]bool{}}
}

// load returns a law's text on a day, under the name that this citation gives it.
func (sh *shelf) load(ctx context.Context, id source.Identity, day law.Day) (*source.Text, error) {
	key := volumeKey{id.ID, id.Revision, day}
	i := slices.IndexFunc(sh.open, func(v *volume) bool { return v.key == key })
	if i < 0 {
		text, err := sh.fetch(ctx, id, key)
		if err != nil {
			return nil, err
		}
		i = min(len(sh.open), sh.capacity-1)
		sh.open = append(sh.open[:i], &volume{key: key, text: text})
	}
	v := sh.open[i]
	sh.open = slices.Insert(slices.Delete(sh.open, i, i+1), 0, v)
	named := *v.text
	named.Identity.Name, named.Identity.Via = id.Name, id.Via
	return &named, nil
}

func (sh *shelf) fetch(ctx context.Context, id source.Identity, key volumeKey) (*source.Text, error) {
	if err := sh.failures[key]; err != nil {
		return nil, err
	}
	if sh.needsEGov(id, key.day) && !sh.fetched[key] {
		if sh.outage != nil {
			return nil, sh.outage
		}
		if len(sh.fetched) == MaxLiveLaws {
			return nil, errTooManyLaws
		}
		sh.fetched[key] = true
	}
	text, err := sh.session.Load(ctx, id, key.day)
	if err != nil {
		if e, ok := source.FailureOf(err); ok && e.Retryable {
			sh.outage = err
		}
		sh.failures[key] = err
		return nil, err
	}
	if sh.from.Origin != source.FromLive && (sh.from.Origin == "" || text.Origin != source.FromMirror) {
		sh.from.Origin = text.Origin
	}
	sh.from.StaleFor = max(sh.from.StaleFor, text.StaleFor)
	return text, nil
}

func (sh *shelf) needsEGov(id source.Identity, day law.Day) bool {
	s := sh.session
	return !s.Offline() && (id.Law == nil || s.Mirror.Record.Select(id.Law, s.When(day)).Revision == nil)
}

// volumeOf returns the volume of a text, or an empty one if it has left the shelf.
func (sh *shelf) volumeOf(text *source.Text) *volume {
	for _, v := range sh.open {
		if v.text.Document == text.Document && v.text.At == text.At {
			return v
		}
	}
	return &volume{text: text}
}

// line returns the revisions that the mirror holds around a text.
func (sh *shelf) line(text *source.Text) *history.Line {
	v := sh.volumeOf(text)
	if v.line == nil {
		v.line = history.Held(sh.session, v.text)
	}
	return v.line
}

// wording returns the words of a part of a text, ready to be searched.
func (sh *shelf) wording(text *source.Text, n *law.Node) prose.Wording {
	v := sh.volumeOf(text)
	w, ok := v.wordings[n]
	if !ok {
		w = prose.NewWording(law.CaptionAndBody(n))
		if v.wordings == nil {
			v.wordings = map[*law.Node]prose.Wording{}
		}
		v.wordings[n] = w
	}
	return w
}

// isAbsence reports whether a failure to load says that there is no such law. An outage never does.
func isAbsence(err error) bool {
	e, ok := source.FailureOf(err)
	return errors.Is(err, source.ErrNotEnacted) || ok && e.Reason == source.NoSuchLaw
}
