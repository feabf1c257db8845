// Package egov is the HTTP client for e-Gov 法令検索: the API, the update list and the bulk
// download service. Every failure on e-Gov's side is an *Error. A cancelled context and a failure
// of the local disk are not.
package egov

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// Options configure a Client. The zero value of each field is the right one for the real service.
type Options struct {
	BaseURL      string // where requests go; site.Origin by default
	Version      string // the program's version, for the User-Agent
	Offline      bool   // fail every call with ErrOffline, and never dial
	Concurrency  int    // API requests in flight; 4
	BulkAttempts int    // attempts for one zip; 3
	PaceFile     string // through which processes share the rate limit; with "", the client has it to itself

	RequestsPerSecond float64       // 2
	ConnectTimeout    time.Duration // 5 s
	Timeout           time.Duration // the longest silence, before an answer or within it; 30 s, twice that for a zip
	Backoff           time.Duration // the wait before the first retry, which then doubles; 1 s
	Cooldown          time.Duration // how long API calls fail at once after a failure to connect; 1 min
	MaxArchiveBytes   int64         // 4 GiB; the full zip is about 320 MB

	Dial      func(ctx context.Context, network, address string) (net.Conn, error)
	Transport http.RoundTripper // replaces the whole transport, Dial included
	Now       func() time.Time
}

const apiAttempts = 4

// Client talks to e-Gov. It is safe for concurrent use, and a process should have only one, so
// that all its requests share one rate limit.
type Client struct {
	*link
	once bool // see WithoutRetries
}

// link is what a client shares with those that are derived from it.
type link struct {
	opts    Options
	http    *http.Client
	pacer   *pacer
	slots   *semaphore.Weighted
	breaker hold // set by a failure to connect
	pause   hold // set by Retry-After
	clock   atomic.Pointer[clockReading]
}

// clockReading is the Date header of an answer, and when it arrived.
type clockReading struct{ said, arrived time.Time }

// Clock returns the time by e-Gov's clock, if its last answer had a Date header. It makes no request.
func (c *Client) Clock() (time.Time, bool) {
	reading := c.clock.Load()
	if reading == nil {
		return time.Time{}, false
	}
	return reading.said.Add(time.Since(reading.arrived)), true
}

func (c *Client) readClock(header http.Header) {
	said, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		c.clock.Store(nil)
		return
	}
	// A proxy that answers from its cache repeats the old Date, and says how old it is.
	age, _ := strconv.ParseUint(header.Get("Age"), 10, 31)
	c.clock.Store(&clockReading{said.Add(time.Duration(age) * time.Second), time.Now()})
}

// New returns a client. It makes no request.
func New(o Options) *Client {
	o.BaseURL = strings.TrimRight(cmp.Or(strings.TrimSpace(o.BaseURL), site.Origin), "/")
	o.Version = cmp.Or(o.Version, "dev")
	o.Concurrency = cmp.Or(o.Concurrency, 4)
	o.BulkAttempts = cmp.Or(o.BulkAttempts, 3)
	o.RequestsPerSecond = cmp.Or(o.RequestsPerSecond, 2)
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, 5*time.Second)
	o.Timeout = cmp.Or(o.Timeout, 30*time.Second)
	o.Backoff = cmp.Or(o.Backoff, time.Second)
	o.Cooldown = cmp.Or(o.Cooldown, time.Minute)
	o.MaxArchiveBytes = cmp.Or(o.MaxArchiveBytes, 4<<30)
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Dial == nil {
		o.Dial = new(net.Dialer).DialContext
	}
	c := &Client{link: &link{
		opts:  o,
		pacer: newPacer(o.RequestsPerSecond, o.PaceFile),
		slots: semaphore.NewWeighted(int64(o.Concurrency)),
	}}
	if o.Transport == nil {
		o.Transport = &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         c.dial,
			TLSHandshakeTimeout: 2 * o.ConnectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: o.Concurrency,
			IdleConnTimeout:     time.Minute,
		}
	}
	c.http = &http.Client{Transport: o.Transport}
	return c
}

// dial outlives a caller that gives up, so it trips the breaker itself. Otherwise every caller
// with a short deadline would spend all of it on a network that drops packets.
func (c *Client) dial(ctx context.Context, network, address string) (net.Conn, error) {
	timed, cancel := context.WithTimeout(ctx, c.opts.ConnectTimeout)
	defer cancel()
	conn, err := c.opts.Dial(timed, network, address)
	if err != nil && ctx.Err() == nil {
		c.trip(networkError(timed, err, true))
	}
	return conn, err
}

func (c *Client) trip(why *Error) { c.breaker.set(c.opts.Now().Add(c.opts.Cooldown), *why) }

// Offline reports whether the client was told never to use the network.
func (c *Client) Offline() bool { return c.opts.Offline }

// Reachable reports whether an API call would be tried now. It makes no request.
func (c *Client) Reachable() bool {
	left, _ := c.breaker.left(c.opts.Now())
	return !c.opts.Offline && left <= 0
}

// WithoutRetries returns a client that makes each request once, for a caller that can do without the
// answer and should not wait for it. The two share their rate limit.
func (c *Client) WithoutRetries() *Client { return &Client{link: c.link, once: true} }
