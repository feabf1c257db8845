package history

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Forecast is what promulgated amendments will do to a provision, paragraph or item.
type Forecast struct {
	Steps []Step // in order. For what reads 削除, the first is Added: its number is used again
	// Unread is a pending revision whose text e-Gov did not give, so it and the later ones were not read.
	Unread *mirror.Revision
	// Unknown says that e-Gov did not say whether there are any amendments.
	Unknown bool
}

type forecastKey struct {
	texts   string // the hashes of the law's revisions, and the ids of those that were followed
	address law.Address
	index   int
}

// forecasts are kept by the hashes of every text that they were read from, so no sync can make one wrong.
var forecasts = sync.OnceValue(func() *lru.Cache[forecastKey, Forecast] {
	cache, _ := lru.New[forecastKey, Forecast](4096) // fails only for a size below 1
	return cache
})

// Pending follows what was found in a text through the pending revisions that the mirror holds.
func Pending(ctx context.Context, s *source.Session, text *source.Text, found law.Found) (Forecast, error) {
	if text.Identity.Law == nil || len(text.Pending) == 0 {
		return Forecast{}, nil
	}
	l := newLine(s, text)
	l.revisions = []*mirror.Revision{text.Revision}
	texts := binary.LittleEndian.AppendUint64([]byte(text.Revision.ID), text.Provisions[found.Index].Sum)
	for _, revision := range text.Pending {
		if revision.Stored() {
			l.revisions = append(l.revisions, revision)
			texts = append(texts, revision.ID...)
		}
	}
	for i := range text.Identity.Law.Revisions {
		texts = binary.LittleEndian.AppendUint64(texts, text.Identity.Law.Revisions[i].Hash.Lo)
	}
	key := forecastKey{string(texts), found.Address, found.Index}
	forecast, ok := forecasts().Get(key)
	if !ok {
		var err error
		if forecast.Steps, err = l.ahead(ctx, found); err != nil {
			return Forecast{}, err
		}
		forecasts().Add(key, forecast)
	}
	// A sync can change what is known of a revision and leave its text alone.
	forecast.Steps = slices.Clone(forecast.Steps)
	for i, step := range forecast.Steps {
		forecast.Steps[i].Span = l.span(l.index(step.After.ID))
	}
	return forecast, nil
}

// PendingLive is Pending for a text of today or later whose pending revisions only e-Gov knows. It is
// empty for any other text. What e-Gov does not give in a short while is no error: the forecast says so.
func PendingLive(ctx context.Context, s *source.Session, text *source.Text, found law.Found) (Forecast, error) {
	if text.Origin == source.FromMirror || len(text.Pending) > 0 || text.Superseded || s.When(text.At).Day < s.Today {
		return Forecast{}, nil
	}
	l := newLine(s, text)
	l.revisions = []*mirror.Revision{text.Revision}
	l.listed = []law.RevisionID{text.Revision.ID}
	pending, failure := s.Upcoming(ctx, text, func(revision *mirror.Revision, doc *law.Document) error {
		l.revisions = append(l.revisions, revision)
		l.listed = append(l.listed, revision.ID)
		l.documents[revision.ID] = doc
		return nil
	})
	steps, err := l.ahead(ctx, found)
	forecast := Forecast{Steps: steps}
	switch {
	case failure == nil, len(steps) > 0 && steps[len(steps)-1].Kind == diff.Deleted:
	case l.last() < len(pending):
		forecast.Unread = pending[l.last()]
	default:
		forecast.Unknown = text.StaleFor == 0 // a stale text has a notice that says as much
	}
	return forecast, err
}

// ahead follows what was found in the line's first revision to its last.
func (l *Line) ahead(ctx context.Context, found law.Found) ([]Step, error) {
	var steps []Step
	at := l.start(found)
	if found.Deleted() {
		var err error
		at, err = l.holder(ctx, at.Address, 1, l.last(), +1)
		if at.Node == nil || err != nil {
			return nil, err
		}
		steps = []Step{{l.span(at.revision), Change{Kind: diff.Added, New: at.Address}}}
	}
	c, err := l.walk(ctx, at, l.last())
	return append(steps, c.steps...), err
}
