package source

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Upcoming returns the promulgated revisions that e-Gov lists after a text, in order, and passes the
// text of each to read. A call can do without them, so it waits only briefly: after an error, some
// were not read, and the list is empty unless the history came.
func (s *Session) Upcoming(ctx context.Context, text *Text, read func(*mirror.Revision, *law.Document) error) (pending []*mirror.Revision, err error) {
	err = s.briefly(ctx, func(ctx context.Context, s *Session) (Provenance, error) {
		history, from, err := s.liveHistory(ctx, text.Identity.ID)
		if err != nil {
			return from, err
		}
		own := indexOf(newestFirst(history.Revisions), text.Revision.ID)
		if own < 0 {
			return from, errNoSuchRevision
		}
		for _, info := range slices.Backward(history.Revisions[:own]) {
			if r, ok := mirror.RevisionOf(egov.Law{Info: history.Info, Revision: info}, s.Today); ok && r.Flagged {
				pending = append(pending, r)
			}
		}
		for _, r := range pending {
			xml, err := s.revisionXML(ctx, text.Identity.Law, r.ID)
			if err != nil {
				return from, err
			}
			doc, err := documentOf(xml)
			var composition *mirror.Composition
			if err == nil {
				doc, composition, err = s.settleBy(ctx, history, from, text.Identity.Law, r, doc)
			}
			if err == nil {
				text.upcoming = append(text.upcoming, composition)
				err = read(r, doc)
			}
			if err != nil {
				return from, err
			}
		}
		return from, nil
	})
	return pending, err
}
