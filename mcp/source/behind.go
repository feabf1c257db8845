package source

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// asPublishedSuffix follows a revision id to ask for e-Gov's own text of a revision that is behind.
const asPublishedSuffix = ":published"

// AsPublished returns the name under which a revision is read as e-Gov published it.
func AsPublished(id law.RevisionID) string { return string(id) + asPublishedSuffix }

func cutAsPublished(name string) (string, bool) {
	return strings.CutSuffix(name, strings.ToUpper(asPublishedSuffix))
}

// InStore reports whether the text is the one that the mirror's index and citation graph describe.
func (t *Text) InStore() bool { return t.Origin == FromMirror && !t.Identity.AsPublished }

// Unsettled returns what is open about the ith provision of a text that is behind, or nil.
func (t *Text) Unsettled(i int) *mirror.Unsettled {
	if t.Identity.AsPublished {
		return nil
	}
	return t.Composition.UnsettledAt(i)
}

// OpenAhead is a provision as it stands, unsettled, in a pending revision that is behind.
type OpenAhead struct {
	Composition *mirror.Composition // nil if there is no such revision
	mirror.Unsettled
}

// OpenAhead finds the first pending revision that leaves open whether it changes the ith provision.
// For a text from e-Gov, it knows only the revisions that Upcoming has read.
func (s *Session) OpenAhead(t *Text, i int) (OpenAhead, error) {
	ahead := t.upcoming
	for _, r := range t.Pending {
		if t.Identity.Law == nil || !r.Stored() {
			continue
		}
		c, err := s.Mirror.store.Composition(r.ID)
		if err != nil {
			return OpenAhead{}, err
		}
		ahead = append(ahead, c)
	}
	for _, c := range ahead {
		for n := 0; c != nil && n < len(c.Unsettled); n++ {
			if u := c.Unsettled[n]; u.Index >= 0 && c.Outline.Provisions[u.Index].Sum == t.Provisions[i].Sum {
				return OpenAhead{c, u}, nil
			}
		}
	}
	return OpenAhead{}, nil
}

// Published returns the text as e-Gov published it, which is the one that its files belong to.
func (t *Text) Published() (*law.Document, error) {
	if t.Composition == nil {
		return t.Document, nil
	}
	xml, err := t.File()
	if err != nil {
		return nil, err
	}
	return documentOf(xml)
}

func documentOf(xml []byte) (*law.Document, error) {
	file, err := law.Split(string(xml))
	if err != nil {
		return nil, err
	}
	return file.Document, nil
}

// settleFurther returns e-Gov's answer in place of a stored text that has unsettled provisions, if it
// leaves fewer: e-Gov may have the text from before the missing amendment, or corrected XML.
func (s *Session) settleFurther(ctx context.Context, id Identity, at law.Day, stored *Text) *Text {
	if stored.Composition == nil || len(stored.Composition.Unsettled) == 0 || id.AsPublished {
		return stored
	}
	live := s.tryLive(ctx, id, at)
	switch {
	case live == nil || live.Revision.ID != stored.Revision.ID || live.Unchecked:
		return stored
	case live.Composition == nil && !s.corrected(live):
		return stored // e-Gov's history does not show what the mirror has seen
	case live.Composition != nil && len(live.Composition.Unsettled) >= len(stored.Composition.Unsettled):
		return stored
	}
	live.Superseded = stored.Superseded
	return live
}

// corrected reports whether a text from e-Gov differs from the mirror's copy of that revision.
func (s *Session) corrected(live *Text) bool {
	held, err := s.Mirror.store.Published(live.Revision.ID)
	return err == nil && !slices.Equal(held.Provisions, live.Provisions)
}

// settleLive composes a text from e-Gov if its revision is behind. l is the mirror's record, or nil.
func (s *Session) settleLive(ctx context.Context, l *mirror.Law, text *Text) error {
	if !text.Revision.MayBeBehind() {
		return nil
	}
	var history *egov.History
	var from Provenance
	err := s.briefly(ctx, func(ctx context.Context, s *Session) (_ Provenance, err error) {
		history, from, err = s.liveHistory(ctx, text.Revision.ID.LawID())
		return from, err
	})
	if err != nil {
		text.Unchecked = true
		return ctx.Err()
	}
	text.Document, text.Composition, err = s.settleBy(ctx, history, from, l, text.Revision, text.Document)
	return err
}

// settleBy returns the text to serve for a revision of a history, and its composition if it is behind.
// It may give the revision another title.
func (s *Session) settleBy(ctx context.Context, history *egov.History, from Provenance, held *mirror.Law, revision *mirror.Revision, doc *law.Document) (*law.Document, *mirror.Composition, error) {
	l, record := mirror.FromHistory(history, s.askedOn(from))
	r := l.Revision(revision.ID)
	if r == nil {
		return doc, nil, nil
	}
	docs := map[law.RevisionID]*law.Document{r.ID: doc}
	read := func(r *mirror.Revision) (*law.Document, error) { return docs[r.ID], nil }
	for _, witness := range record.NewSettler(l, read).Witnesses(r, doc.Outline) {
		xml, err := s.revisionXML(ctx, held, witness.ID)
		if err == nil {
			docs[witness.ID], err = documentOf(xml)
		}
		if outOfReach(err) || ctx.Err() != nil { // any other failure is a text that e-Gov does not have
			return nil, nil, cmp.Or(err, ctx.Err())
		}
	}
	for i := range l.Revisions {
		if docs[l.Revisions[i].ID] == nil {
			l.Revisions[i].Text = mirror.Text{}
		}
	}
	settler := record.NewSettler(l, read)
	c, err := settler.Settle(r)
	if c == nil {
		return doc, nil, err
	}
	err = settler.SettleTitle(r)
	revision.Title, revision.Kana, revision.Abbrev = r.Title, r.Kana, r.Abbrev
	return settler.Document(c), c, err
}
