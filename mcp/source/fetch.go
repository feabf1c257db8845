package source

import (
	"context"
	"encoding/json"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// How long an answer that can change is served without asking again. None outlives its day in Japan.
const (
	briefLifetime   = 15 * time.Minute
	pastDayLifetime = 30 * 24 * time.Hour // only a correction changes what applied on a past day
)

// fetchMode says how a session gets what it needs from e-Gov. The modes combine with |.
type fetchMode uint8

const (
	cacheOnly fetchMode = 1 << iota // e-Gov is not asked
	noRetries                       // each request is made once
	pinned                          // what is fetched is never evicted
)

// with returns the same session with another mode added.
func (s *Session) with(mode fetchMode) *Session {
	derived := *s
	derived.mode |= mode
	return &derived
}

// api returns the client for the session's mode.
func (s *Session) api() *egov.Client {
	if s.mode&noRetries != 0 {
		return s.client.WithoutRetries()
	}
	return s.client
}

// fetch returns a cached entry, or gets it from e-Gov.
func (s *Session) fetch(ctx context.Context, request cache.Request, get cache.Fetch) (entry cache.Entry, from Provenance, err error) {
	request.Pin = s.mode&pinned != 0
	if s.mode&cacheOnly == 0 {
		entry, err = s.cache.Get(ctx, request, get)
	} else if entry, _ = s.cache.Peek(request.Key); entry.Hit { // Get would wait for a fetch that hangs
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

// settled drops the age of an answer that was given after its day was over, and so missed nothing.
func (s *Session) settled(from Provenance, at law.Day) Provenance {
	if at != "" && at < s.askedOn(from) {
		from.StaleFor = 0
	}
	return from
}

// unreachable is the error when the cache cannot stand in for e-Gov.
func (s *Session) unreachable(cause string) error {
	if s.Offline() {
		return &egov.Error{Kind: egov.Unavailable, Cause: "OFFLINE", Err: egov.ErrOffline}
	}
	return &egov.Error{Kind: egov.Unavailable, Retryable: true, URL: site.Origin, Cause: cause}
}

// How long a call that the mirror can answer waits for a better answer from e-Gov, and how long
// e-Gov is then left alone if it gave none.
const (
	patience    = 3 * time.Second
	quietPeriod = time.Minute
)

// briefly makes a request that the call can do without: once, for a short while, and only from the
// cache if e-Gov has just failed to answer.
func (s *Session) briefly(ctx context.Context, ask func(context.Context, *Session) (Provenance, error)) error {
	until := s.quietUntil.Load()
	if until != nil && s.Time.Before(*until) || s.mode&cacheOnly != 0 {
		_, err := ask(ctx, s.with(cacheOnly))
		return err
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	from, err := ask(brief, s.with(noRetries))
	if ctx.Err() == nil && (outOfReach(err) || brief.Err() != nil || from.StaleFor > 0) {
		next := s.Now().Add(quietPeriod)
		s.quietUntil.Store(&next)
	}
	return err
}
