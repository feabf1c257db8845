package source

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// How long an answer that can change is served without asking again. None outlives its day in Japan.
const (
	briefLifetime   = 15 * time.Minute
	pastDayLifetime = 30 * 24 * time.Hour // only a correction changes what applied on a past day
)

// revisionKey names the cache's entry for a revision's description.
func revisionKey(id law.RevisionID) string { return "revision/" + string(id) }

type (
	cacheOnlyKey struct{}
	pinKey       struct{}
)

// withCacheOnly returns a context under which e-Gov is not asked.
func withCacheOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, cacheOnlyKey{}, true)
}

// fetch returns a cached entry, or gets it from e-Gov.
func (s *Session) fetch(ctx context.Context, request cache.Request, get cache.Fetch) (entry cache.Entry, from Provenance, err error) {
	request.Pin = ctx.Value(pinKey{}) != nil
	if ctx.Value(cacheOnlyKey{}) == nil {
		entry, err = s.Cache.Get(ctx, request, get)
	} else if entry, _ = s.Cache.Peek(request.Key); entry.Hit { // Get would wait for a fetch that hangs
		entry.Stale = request.Expired(entry)
	} else {
		err = s.unreachable("直前の要求が失敗したため、しばらく控えています")
	}
	from = Provenance{Origin: FromLive}
	if entry.Hit {
		from.Origin = FromCache
	}
	if entry.Stale {
		from.StaleFor = max(entry.Age, 1)
	}
	return entry, from, err
}

// fetchJSON is fetch for a typed answer.
func fetchJSON[T any](ctx context.Context, s *Session, request cache.Request, get func(context.Context) (*T, error)) (*T, Provenance, error) {
	entry, from, err := s.fetch(ctx, request, func(ctx context.Context) ([]byte, error) {
		answer, err := get(ctx)
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	})
	if err != nil {
		return nil, from, err
	}
	answer := new(T)
	return answer, from, json.Unmarshal(entry.Data, answer)
}

// lifetime returns how long e-Gov's answer about a day, or about today for "", can be trusted.
func (s *Session) lifetime(at law.Day) time.Duration {
	if at != "" && at < s.Today {
		// An answer given before that day was over was a forecast.
		return min(pastDayLifetime, s.since(at.Add(1).Time()))
	}
	return min(briefLifetime, s.since(s.Today.Time()))
}

// since returns the lifetime that expires whatever was fetched before an instant.
func (s *Session) since(t time.Time) time.Duration { return max(s.Time.Sub(t), 0) + 1 }

// askedOn returns the day on which e-Gov gave an answer that may be stale.
func (s *Session) askedOn(from Provenance) law.Day { return law.DayOf(s.Time.Add(-from.StaleFor)) }

func (s *Session) liveLaws(ctx context.Context, q egov.Query) (*egov.LawList, Provenance, error) {
	request := cache.Request{Key: fmt.Sprintf("laws/%q/%q/%q/%s/%d", q.Title, q.Num, q.Type, q.AsOf, q.Limit), Lifetime: s.lifetime(q.AsOf)}
	return fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.LawList, error) { return s.Client.Laws(ctx, q) })
}

// LiveHistory returns e-Gov's list of a law's revisions.
func (s *Session) LiveHistory(ctx context.Context, lawID string) (*egov.History, Provenance, error) {
	request := cache.Request{Key: cache.HistoryKey(lawID), Lifetime: s.lifetime("")}
	return fetchJSON(ctx, s, request, func(ctx context.Context) (*egov.History, error) { return s.Client.Revisions(ctx, lawID) })
}

// download gets a revision from e-Gov, and caches its XML apart from the rest, which it returns.
func (s *Session) download(ctx context.Context, key string, at law.Day) (data *egov.LawData, xml []byte, err error) {
	if data, err = s.Client.LawData(ctx, key, at); err != nil {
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
	s.Cache.Put(cache.XMLKey(id), xml)
	if info, err := json.Marshal(data); err == nil {
		s.Cache.Put(revisionKey(id), info)
	}
	return data, xml, nil
}

// LiveRevision returns e-Gov's description of one revision, with its list of attachments.
func (s *Session) LiveRevision(ctx context.Context, id law.RevisionID) (*egov.LawData, Provenance, error) {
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

// settled drops the age of an answer that was given after its day was over, and so missed nothing.
func (s *Session) settled(from Provenance, at law.Day) Provenance {
	if at != "" && at < s.askedOn(from) {
		from.StaleFor = 0
	}
	return from
}

// unreachable is the error when the cache cannot stand in for e-Gov.
func (s *Session) unreachable(cause string) error {
	if s.Client.Offline() {
		return &egov.Error{Kind: egov.Unavailable, Cause: "OFFLINE", Err: egov.ErrOffline}
	}
	return &egov.Error{Kind: egov.Unavailable, Retryable: true, URL: site.Origin, Cause: cause}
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
	if !ok || at != "" && at < EarliestAsOf {
		return c, false
	}
	c.Provenance = s.settled(Provenance{Origin: FromCache, StaleFor: max(age, 1)}, at)
	if c.StaleFor > 0 && s.changedSince(id.Law, s.askedOn(c.Provenance), history.Revisions) {
		return c, false
	}
	selected, overdue := onDay(history.Revisions, s.When(at))
	if selected < 0 {
		return c, false
	}
	if overdue >= 0 && c.StaleFor > 0 {
		c.overdue, _ = s.RevisionOf(egov.Law{Info: history.Info, Revision: history.Revisions[overdue]})
	}
	c.Law = egov.Law{Info: history.Info, Revision: history.Revisions[selected]}
	return c, true
}

// EarliestAsOf is the day from which e-Gov's histories are complete.
const EarliestAsOf law.Day = "2017-04-01"

// loadLive loads a law, or the revision that id names, by way of the API.
func (s *Session) loadLive(ctx context.Context, id Identity, at law.Day) (*Text, error) {
	var c choice
	var err error
	if id.Revision == "" {
		c, err = s.selectLive(ctx, id, at)
	} else {
		var data *egov.LawData
		if data, c.Provenance, err = s.LiveRevision(ctx, id.Revision); err == nil {
			c.Law, c.Provenance = data.Law, s.settled(c.Provenance, id.Revision.Date())
		}
	}
	if err != nil {
		return nil, err
	}
	selected, xml := c.Law, c.xml
	r, ok := s.RevisionOf(selected)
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
	info := selected.Revision
	text := &Text{
		Document: file.Document, Provenance: c.Provenance, File: func() ([]byte, error) { return xml, nil },
		Selection: mirror.Selection{Revision: r, Basis: basisOf(r), Standing: listedLive(selected, s.When(at).Day).Standing, Overdue: c.overdue},
		Status:    mirror.Status{Repeal: info.RepealStatus, RepealedOn: info.RepealDate, RemainInForce: info.RemainInForce},
	}
	if r.EmptyMain && text.Standing == mirror.InForce {
		s.addPending(ctx, text)
	}
	return text, s.settleLive(ctx, id.Law, text)
}

// addPending finds out whether a law without a 本則 is waiting for one. Failing to is no error.
func (s *Session) addPending(ctx context.Context, text *Text) {
	history, _, err := s.LiveHistory(egov.WithoutRetries(ctx), text.Revision.ID.LawID())
	for i := 0; err == nil && i < len(history.Revisions); i++ {
		if r, ok := s.RevisionOf(egov.Law{Info: history.Info, Revision: history.Revisions[i]}); ok && r.Date() > text.Revision.Date() {
			text.Pending, text.Standing = append([]*mirror.Revision{r}, text.Pending...), mirror.NotYetInForce
		}
	}
}

// RevisionOf puts the API's description of a revision in the mirror's terms, if it has a valid id.
func (s *Session) RevisionOf(l egov.Law) (*mirror.Revision, bool) {
	info := l.Revision
	id, ok := law.ParseRevisionID(info.ID)
	if !ok {
		return nil, false
	}
	r := &mirror.Revision{ID: id, Header: listedLive(l, s.Today).Header}
	r.Flagged, r.Note = id.Date() > s.Today || info.Status == unenforced, info.Comment
	r.Amendment = mirror.Amendment{Title: info.AmendmentLawTitle, Num: info.AmendmentLawNum, Promulgated: info.AmendmentPromulgated}
	return r, true
}

// revisionXML returns the newer of the mirror's and the cache's copies of a revision, or downloads it.
func (s *Session) revisionXML(ctx context.Context, l *mirror.Law, id law.RevisionID) ([]byte, error) {
	if l != nil {
		if r := l.Revision(id); r != nil && r.Stored() {
			if entry, ok := s.Cache.Peek(cache.XMLKey(id)); ok && law.DayOf(entry.Fetched) > r.TextOn {
				return entry.Data, nil
			}
			return s.Mirror.Store.XML(id)
		}
	}
	entry, _, err := s.fetch(ctx, cache.Request{Key: cache.XMLKey(id)}, func(ctx context.Context) ([]byte, error) {
		_, xml, err := s.download(ctx, string(id), "")
		return xml, err
	})
	return entry.Data, err
}
