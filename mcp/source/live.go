package source

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// revisionKey names the cache's entry for a revision's description.
func revisionKey(id law.RevisionID) string { return "revision/" + string(id) }

func (s *Session) liveLaws(ctx context.Context, q egov.Query) (*egov.LawList, Provenance, error) {
	request := cache.Request{Key: fmt.Sprintf("laws/%q/%q/%q/%s/%d", q.Title, q.Num, q.Type, q.AsOf, q.Limit), Lifetime: s.lifetime(q.AsOf)}
	return fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.LawList, error) { return s.api().Laws(ctx, q) })
}

// liveHistory returns e-Gov's list of a law's revisions.
func (s *Session) liveHistory(ctx context.Context, lawID string) (*egov.History, Provenance, error) {
	request := cache.Request{Key: cache.HistoryKey(lawID), Lifetime: s.lifetime("")}
	return fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.History, error) { return s.api().Revisions(ctx, lawID) })
}

// download gets a revision from e-Gov, and caches its XML apart from the rest, which it returns.
func (s *Session) download(ctx context.Context, key string, at law.Day) (data *egov.LawData, xml []byte, err error) {
	if data, err = s.api().LawData(ctx, key, at); err != nil {
		return nil, nil, err
	}
	id, ok := law.ParseRevisionID(data.Revision.ID)
	switch {
	case !ok:
		err = errNoSuchRevision
	case !strings.HasPrefix(string(id), key): // it would be cached, for good, as the one asked for
		err = fmt.Errorf("%s を求めたのに %s が返りました", key, id)
	default:
		_, err = law.Split(string(data.XML))
	}
	if err != nil {
		return nil, nil, &egov.Error{Kind: egov.APIError, URL: site.LawDataURL(key), Cause: err.Error(), Err: err}
	}
	xml, data.XML, data.Revision.ID = data.XML, nil, string(id)
	s.cache.Put(cache.XMLKey(id), xml)
	if info, err := json.Marshal(data); err == nil {
		s.cache.Put(revisionKey(id), info)
	}
	return data, xml, nil
}

// liveRevision returns e-Gov's description of one revision, with its list of attachments.
func (s *Session) liveRevision(ctx context.Context, id law.RevisionID) (*egov.LawData, Provenance, error) {
	request := cache.Request{Key: revisionKey(id), Lifetime: s.since(id.Date().Add(1).Time())}
	if id.Date() >= s.Today { // it may yet be withdrawn
		request.Lifetime = s.lifetime("")
	}
	return fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.LawData, error) {
		data, _, err := s.download(ctx, string(id), "")
		return data, err
	})
}

// choice is e-Gov's word on which revision applies.
type choice struct {
	egov.Law
	Provenance
	xml     []byte           // set if it has just been downloaded
	overdue *mirror.Revision // as in mirror.Selection
}

// selectLive asks which revision applies on a day. With e-Gov out of reach, a cached history settles
// it too: that is how a prefetched law is read offline.
func (s *Session) selectLive(ctx context.Context, id Identity, at law.Day) (c choice, err error) {
	downloaded := make(chan []byte, 1) // so that a cache that cannot be written costs no second request
	request := cache.Request{Key: "asof/" + id.ID + "/" + string(at), Lifetime: s.lifetime(at)}
	data, from, err := fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.LawData, error) {
		data, xml, err := s.download(ctx, id.ID, at)
		downloaded <- xml
		return data, err
	})
	if err == nil {
		c = choice{Law: data.Law, Provenance: s.settled(from, at)}
		select {
		case c.xml = <-downloaded:
		default:
		}
	}
	if outOfReach(err) || c.StaleFor > 0 {
		if other, ok := s.selectFromHistory(id, at); ok && (err != nil || other.StaleFor == 0 || s.askedOn(other.Provenance) >= s.askedOn(from)) {
			return other, nil
		}
	}
	if c.StaleFor > 0 && s.changedSince(id.Law, s.askedOn(from), []egov.RevisionInfo{c.Revision}) {
		return c, s.unreachable("キャッシュの内容はミラーより古く、使えません")
	}
	return c, err
}

// changedSince reports whether the mirror has seen a revision take effect since a day that is not
// among those known then. Others may have come and gone before it.
func (s *Session) changedSince(l *mirror.Law, asked law.Day, known []egov.RevisionInfo) bool {
	return l != nil && slices.ContainsFunc(l.Revisions, func(r mirror.Revision) bool {
		return !r.Flagged && r.Date() >= asked && r.Date() <= s.Mirror.Record.DataDate() && indexOf(known, r.ID) < 0
	})
}

func (s *Session) selectFromHistory(id Identity, at law.Day) (c choice, ok bool) {
	history, age, ok := s.cachedHistory(id.ID)
	if !ok || at != "" && at < mirror.HistoryBegins {
		return c, false
	}
	c.Provenance = s.settled(Provenance{Origin: FromCache, StaleFor: max(age, 1)}, at)
	if c.StaleFor > 0 && s.changedSince(id.Law, s.askedOn(c.Provenance), history.Revisions) {
		return c, false
	}
	when := s.When(at)
	selection := selectIn(&history, s.askedOn(Provenance{StaleFor: age}), when)
	r := selection.Revision
	if r == nil || r.Date() > when.Day || r == selection.Overdue {
		return c, false
	}
	if selection.Overdue != nil && c.StaleFor > 0 {
		c.overdue, _ = mirror.RevisionOf(lawIn(&history, selection.Overdue.ID), s.Today)
	}
	c.Law = lawIn(&history, r.ID)
	return c, true
}

// loadLive loads a law, or the revision that id names, by way of the API.
func (s *Session) loadLive(ctx context.Context, id Identity, at law.Day) (*Text, error) {
	var c choice
	var err error
	if id.Revision == "" {
		c, err = s.selectLive(ctx, id, at)
	} else {
		var data *egov.LawData
		if data, c.Provenance, err = s.liveRevision(ctx, id.Revision); err == nil {
			c.Law, c.Provenance = data.Law, s.settled(c.Provenance, id.Revision.Date())
		}
	}
	if err != nil {
		return nil, err
	}
	selected, xml := c.Law, c.xml
	r, ok := mirror.RevisionOf(selected, s.Today)
	if !ok {
		return nil, &egov.Error{Kind: egov.APIError, Cause: errNoSuchRevision.Error()}
	}
	if xml == nil {
		if xml, err = s.revisionXML(ctx, id.Law, r.ID); err != nil {
			return nil, err
		}
	}
	file, err := law.Split(string(xml))
	if err != nil {
		return nil, err
	}
	r.Title = cmp.Or(r.Title, file.Title)
	if r.EmptyMain, err = file.MainIsEmpty(); err != nil {
		return nil, err
	}
	text := &Text{
		Document: file.Document, Provenance: c.Provenance, File: func() ([]byte, error) { return xml, nil },
		Selection: mirror.Selection{Revision: r, Basis: basisOf(r), Standing: listedLive(selected, s.When(at).Day).Standing, Overdue: c.overdue},
		Status:    mirror.StatusOf(selected.Revision),
	}
	if r.EmptyMain && text.Standing == mirror.InForce {
		s.addPending(ctx, text)
	}
	return text, s.settleLive(ctx, id.Law, text)
}

// addPending finds out whether a law without a 本則 is waiting for one. Failing to is no error.
func (s *Session) addPending(ctx context.Context, text *Text) {
	history, _, err := s.with(noRetries).liveHistory(ctx, text.Revision.ID.LawID())
	for i := 0; err == nil && i < len(history.Revisions); i++ {
		if r, ok := mirror.RevisionOf(egov.Law{Info: history.Info, Revision: history.Revisions[i]}, s.Today); ok && r.Date() > text.Revision.Date() {
			text.Pending, text.Standing = append([]*mirror.Revision{r}, text.Pending...), mirror.NotYetInForce
		}
	}
}

// revisionXML returns the newer of the mirror's and the cache's copies of a revision, or downloads it.
func (s *Session) revisionXML(ctx context.Context, l *mirror.Law, id law.RevisionID) ([]byte, error) {
	if l != nil {
		if r := l.Revision(id); r != nil && r.Stored() {
			if entry, ok := s.cache.Peek(cache.XMLKey(id)); ok && law.DayOf(entry.Fetched) > r.TextOn {
				return entry.Data, nil
			}
			return s.Mirror.store.XML(id)
		}
	}
	entry, _, err := s.fetch(ctx, cache.Request{Key: cache.XMLKey(id)}, func(ctx context.Context) ([]byte, error) {
		_, xml, err := s.download(ctx, string(id), "")
		return xml, err
	})
	return entry.Data, err
}
