package egov_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

func TestFailures_SPEC_EGOV_COMMON_ERRORS_027(t *testing.T) {
	type outcome struct {
		kind             egov.Kind
		retryable        bool
		status, requests int
	}
	const otherLaw = `{"revision_info":{"law_revision_id":"129AC0000000089_20200401_000000000000000"},"law_full_text":"PExhdy8+"}`
	for name, tc := range map[string]struct {
		fault egovtest.Fault
		want  outcome
	}{
		"429":         {egovtest.Fault{Status: 429}, outcome{egov.RateLimited, true, 429, 4}},
		"503":         {egovtest.Fault{Status: 503}, outcome{egov.APIError, true, 503, 4}},
		"500 in JSON": {egovtest.Fault{Status: 500, Body: `{"code":"404004"}`}, outcome{egov.APIError, true, 500, 4}},
		"maintenance": {egovtest.Fault{Maintenance: true}, outcome{egov.APIError, true, 403, 4}},
		"403 in JSON": {egovtest.Fault{Status: 403, Body: `{}`}, outcome{egov.APIError, false, 403, 1}},
		"bare 404":    {egovtest.Fault{Status: 404}, outcome{egov.APIError, false, 404, 1}},
		"hang":        {egovtest.Fault{Hang: true}, outcome{egov.Timeout, true, 0, 1}},
		"stall":       {egovtest.Fault{Stall: true}, outcome{egov.Timeout, true, 0, 1}},
		"reset":       {egovtest.Fault{Reset: true}, outcome{egov.Unavailable, true, 0, 4}},
		"cut":         {egovtest.Fault{Cut: true}, outcome{egov.APIError, true, 0, 4}},
		"truncated":   {egovtest.Fault{Truncate: true}, outcome{egov.APIError, true, 0, 4}},
		"login page":  {egovtest.Fault{Status: 200}, outcome{egov.APIError, true, 0, 4}},
		"another law": {egovtest.Fault{Body: otherLaw}, outcome{egov.APIError, true, 0, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, c := serve(t, egovtest.Sample(), func(o *egov.Options) {
				if tc.want.kind == egov.Timeout {
					o.Timeout = time.Second
				}
			})
			s.Fail(tc.fault)
			_, err := c.LawData(t.Context(), egovtest.SampleAct, "2021-01-01")
			e := failure(t, err)
			if got := (outcome{e.Kind, e.Retryable, e.Status, s.Count("")}); got != tc.want || egov.CodeOf(err) != "" {
				t.Errorf("got %+v (%v), want %+v", got, err, tc.want)
			}
			if e.URL != site.Origin+"/api/2/law_data/"+egovtest.SampleAct+"?asof=2021-01-01" || strings.Contains(e.Error(), s.URL) {
				t.Errorf("not the public URL: %v", e)
			}
		})
	}
}

func TestRetries(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	s.Fail(egovtest.Fault{Status: 502, Times: 4})
	if _, err := c.WithoutRetries().Revisions(t.Context(), egovtest.SampleAct); err == nil || s.Count("") != 1 {
		t.Errorf("without retries: %v after %d requests", err, s.Count(""))
	}
	if _, err := c.Revisions(t.Context(), egovtest.SampleAct); err != nil || s.Count("") != 5 {
		t.Errorf("with retries: %v after %d requests", err, s.Count(""))
	}
}

func TestBreaker_SPEC_EGOV_COMMON_ERRORS_028(t *testing.T) {
	lookup := func(e *net.DNSError) func(context.Context, string, string) (net.Conn, error) {
		return func(context.Context, string, string) (net.Conn, error) { return nil, &net.OpError{Op: "dial", Err: e} }
	}
	for cause, dial := range map[string]func(context.Context, string, string) (net.Conn, error){
		"ECONNREFUSED": new(net.Dialer).DialContext,
		"ETIMEDOUT":    egovtest.SilentDrop,
		"ENOTFOUND":    lookup(&net.DNSError{IsNotFound: true}),
		"EAI_AGAIN":    lookup(&net.DNSError{IsTemporary: true}),
	} {
		t.Run(cause, func(t *testing.T) {
			var dials atomic.Int32
			w := egovtest.Sample()
			s, c := serve(t, w, func(o *egov.Options) {
				o.Cooldown, o.Now = time.Minute, w.Now
				if cause == "ETIMEDOUT" {
					o.ConnectTimeout = time.Millisecond
				}
				o.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
					dials.Add(1)
					return dial(ctx, network, address)
				}
			})
			s.Close()
			for i, want := range []int32{1, 1, 2} {
				if i == 2 {
					w.SetToday(w.Today().Add(1))
				}
				_, err := c.Revisions(t.Context(), egovtest.SampleAct)
				if e := failure(t, err); e.Kind != egov.Unavailable || e.Cause != cause || !e.Retryable || dials.Load() != want || c.Reachable() {
					t.Errorf("call %d: %+v after %d dials", i, e, dials.Load())
				}
			}
		})
	}
}

func TestBreakerTripsAfterTheCallerGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := egov.New(egov.Options{BaseURL: "http://127.0.0.1:1", Dial: egovtest.SilentDrop})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := c.Revisions(ctx, egovtest.SampleAct)
		time.Sleep(10 * time.Second)
		if !errors.Is(err, context.DeadlineExceeded) || c.Reachable() {
			t.Errorf("error %v, reachable %v", err, c.Reachable())
		}
	})
}

func TestOfflineNeverDials(t *testing.T) {
	s, c := serve(t, egovtest.Sample(), func(o *egov.Options) {
		o.Offline = true
		o.Dial = func(context.Context, string, string) (net.Conn, error) {
			t.Error("dialled")
			return nil, io.EOF
		}
	})
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "z")
	errOf := func(_ any, err error) error { return err }
	for i, err := range []error{
		c.Probe(ctx), errOf(c.Laws(ctx, egov.Query{})), errOf(c.Revisions(ctx, "A")), errOf(c.LawData(ctx, "A", "")),
		errOf(c.LawFile(ctx, "xml", "A", "")), errOf(c.Attachment(ctx, "A", "")), errOf(c.UpdateCount(ctx, s.Today())),
		errOf(c.DownloadFull(ctx, path, nil)), errOf(c.DownloadDay(ctx, s.Today(), path, nil)),
	} {
		if !errors.Is(err, egov.ErrOffline) || failure(t, err).Kind != egov.Unavailable {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

type answerer func(*http.Request) (int, http.Header)

func (a answerer) RoundTrip(req *http.Request) (*http.Response, error) {
	status, header := a(req)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(`{"revisions":[]}`))}, nil
}

// The next tests run with the default options, on synctest's clock.
func clientOf(a answerer) *egov.Client {
	return egov.New(egov.Options{BaseURL: "http://127.0.0.1:1", Version: "1.2.3", Transport: a})
}

func TestPoliteness(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inFlight, sent atomic.Int64
		start := time.Now()
		c := clientOf(func(req *http.Request) (int, http.Header) {
			n, at := sent.Add(1), time.Since(start)
			if busy := inFlight.Add(1); busy > 4 || float64(n) > 4+2*at.Seconds() || !strings.HasPrefix(req.UserAgent(), "houki-egov-mcp/1.2.3 ") {
				t.Errorf("request %d at %v, %d in flight, from %s", n, at, busy, req.UserAgent())
			}
			defer inFlight.Add(-1)
			if n > 20 {
				time.Sleep(10 * time.Second)
			}
			return http.StatusOK, nil
		})
		var calls sync.WaitGroup
		for range 40 {
			calls.Go(func() {
				if _, err := c.Revisions(t.Context(), "key"); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	})
}

func TestRetryAfter(t *testing.T) {
	for header, wait := range map[string]time.Duration{
		"soon": time.Second, "7": 7 * time.Second, "Sat, 01 Jan 2000 00:00:09 GMT": 9 * time.Second, "600": 10 * time.Minute,
	} {
		synctest.Test(t, func(t *testing.T) {
			var times []time.Time
			c := clientOf(func(*http.Request) (int, http.Header) {
				if times = append(times, time.Now()); len(times) == 1 {
					return http.StatusTooManyRequests, http.Header{"Retry-After": {header}}
				}
				return http.StatusOK, nil
			})
			refusals := 0
			for ; refusals < 20; refusals++ {
				if _, err := c.Revisions(t.Context(), "key"); err == nil {
					break
				}
				time.Sleep(time.Minute)
			}
			if len(times) != 2 || times[1].Sub(times[0]) != wait || refusals != int(wait/time.Minute) {
				t.Errorf("%s: requests at %v, %d calls refused", header, times, refusals)
			}
		})
	}
}
