package source

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// e-Gov's values for current_revision_status.
const (
	currentEnforced  = "CurrentEnforced"
	previousEnforced = "PreviousEnforced"
	unenforced       = "UnEnforced"
)

// History is a law's revisions, pending ones included.
type History struct {
	Provenance
	Identity Identity
	// Revisions are newest first, and any without a date come before those. Within a day, the one on
	// top is first. Load takes each one's id as Identity.Revision.
	Revisions []egov.RevisionInfo
	// Current is the revision that is read today. For a law that is yet to start, it is the first.
	Current law.RevisionID
	// Partial says that e-Gov could not be asked and the mirror filled in, so revisions may be missing.
	Partial bool
}

// History returns a law's history from e-Gov or the cache or, failing that, what the mirror has of
// it. A failure to get it is a *LoadError.
func (s *Session) History(ctx context.Context, id Identity) (*History, error) {
	h := &History{Identity: id}
	var live *egov.History
	ask := func(ctx context.Context, s *Session) (_ Provenance, err error) {
		live, h.Provenance, err = s.liveHistory(ctx, id.ID)
		return h.Provenance, err
	}
	var err error
	if id.Law != nil {
		err = s.briefly(ctx, ask)
	} else {
		_, err = ask(ctx, s)
	}
	switch {
	case err == nil:
		h.Revisions = newestFirst(live.Revisions)
		if len(h.Revisions) > 0 {
			current := lawOn(live, s.askedOn(h.Provenance), s.Today)
			h.Current = law.RevisionID(current.Revision.ID)
			if id.Title == "" {
				h.Identity.Listed = listedLive(current, s.Today)
			}
		}
		if h.StaleFor > 0 && id.Law != nil && s.Mirror.Record.DataDate() >= s.askedOn(h.Provenance) {
			s.addMirrored(h, s.askedOn(h.Provenance))
		}
	case id.Law != nil && ctx.Err() == nil:
		h.Provenance = Provenance{Origin: FromMirror}
		s.addMirrored(h, "")
	default:
		return nil, &LoadError{Identity: id, Held: s.held(id.Law), Err: err}
	}
	return h, nil
}

// addMirrored brings a history up to date with what the mirror has heard since a day.
func (s *Session) addMirrored(h *History, since law.Day) {
	l, record := h.Identity.Law, s.Mirror.Record
	selection := record.Select(l, s.When(""))
	if selection.Revision != nil {
		h.Current = selection.Revision.ID
	}
	var added []egov.RevisionInfo
	for i := range slices.Backward(l.Revisions) {
		r := &l.Revisions[i]
		status, known := previousEnforced, indexOf(h.Revisions, r.ID)
		switch {
		case r.LastListed < since && known < 0:
			continue
		case record.Withdrawn(l, r):
			if known >= 0 && r.LastListed < record.NewestFull() && record.NewestFull() >= since {
				h.Revisions = slices.Delete(h.Revisions, known, known+1)
			}
			continue
		case r.Date() > s.Today && r.ID == h.Current, slices.Contains(selection.Pending, r):
			status = unenforced
		case r.ID == h.Current:
			status = currentEnforced
		case known < 0 && h.Current != "" && r.Date() > h.Current.Date() && r != selection.Unreadable:
			continue // an old archive's id for a text that e-Gov has since given its real date
		}
		if known >= 0 {
			h.Revisions[known].Status = status
		} else {
			added = append(added, infoOf(r, status))
		}
	}
	h.Revisions, h.Partial = newestFirst(append(added, h.Revisions...)), len(added) > 0 && !record.HasWholeHistory(l)
}

// infoOf puts the mirror's description of a revision in the API's terms.
func infoOf(r *mirror.Revision, status string) egov.RevisionInfo {
	info := egov.RevisionInfo{
		ID: string(r.ID), Type: r.Type, Title: r.Title, Kana: r.Kana, Abbrev: r.Abbrev, Enforced: r.Date(), Comment: r.Note,
		AmendmentPromulgated: cmp.Or(r.Amendment.Promulgated, r.Promulgated), Status: status,
	}
	info.AmendmentLawID = r.ID.AmendingID()
	if info.AmendmentLawID != "" {
		info.AmendmentLawTitle, info.AmendmentLawNum = r.Amendment.Title, r.Amendment.Num
	}
	if r.Provisional() {
		info.Scheduled = r.Date()
	}
	return info
}

func newestFirst(revisions []egov.RevisionInfo) []egov.RevisionInfo {
	slices.SortStableFunc(revisions, func(a, b egov.RevisionInfo) int {
		return cmp.Compare(cmp.Or(b.Enforced, "9999"), cmp.Or(a.Enforced, "9999"))
	})
	return revisions
}

func indexOf(revisions []egov.RevisionInfo, id law.RevisionID) int {
	return slices.IndexFunc(revisions, func(r egov.RevisionInfo) bool { return strings.EqualFold(r.ID, string(id)) })
}

// selectIn applies the rule for the text in force to a history that e-Gov gave on a day.
func selectIn(history *egov.History, asked law.Day, when mirror.When) mirror.Selection {
	l, record := mirror.FromHistory(history, asked)
	return record.Select(l, when)
}

// lawIn returns a history's law with one of its revisions.
func lawIn(history *egov.History, id law.RevisionID) egov.Law {
	return egov.Law{Info: history.Info, Revision: history.Revisions[indexOf(history.Revisions, id)]}
}

// lawOn describes a law as it stood on a day. Where the rule proves no text, as before the histories
// begin, it goes by the dates alone. The history has a revision, and is in order.
func lawOn(history *egov.History, asked, day law.Day) egov.Law {
	if r := selectIn(history, asked, mirror.When{Day: day}).Revision; r != nil {
		return lawIn(history, r.ID)
	}
	i := slices.IndexFunc(history.Revisions, func(r egov.RevisionInfo) bool { return r.Enforced != "" && r.Enforced <= day })
	if i < 0 {
		i = len(history.Revisions) - 1
	}
	return egov.Law{Info: history.Info, Revision: history.Revisions[i]}
}

// cachedHistory returns a history of any age, newest first.
func (s *Session) cachedHistory(lawID string) (history egov.History, age time.Duration, ok bool) {
	entry, ok := s.cache.Peek(cache.HistoryKey(lawID))
	ok = ok && json.Unmarshal(entry.Data, &history) == nil && len(history.Revisions) > 0
	newestFirst(history.Revisions)
	return history, entry.Age, ok
}

// Revision puts the ith revision in the mirror's terms, as of a day, if it has a valid id.
func (h *History) Revision(i int, on law.Day) (*mirror.Revision, bool) {
	return mirror.RevisionOf(egov.Law{Revision: h.Revisions[i]}, on)
}
