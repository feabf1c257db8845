package egov

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// maxPause is the longest Retry-After that a call waits out. Beyond it, calls fail at once.
const maxPause = 15 * time.Second

var errSilence = errors.New("応答が途絶えました")

type request struct {
	method string
	path   string // with its query
	// bulk marks the download service. Someone asked for it by name and expects to wait, so it
	// ignores the breaker, retries every failure, and takes no slot from the API.
	bulk     bool
	attempts int
	// read consumes an answer of any status. It is called once for each attempt that gets one.
	read func(*http.Response) error
}

// hold keeps requests back until a time, and remembers why.
type hold struct {
	mu    sync.Mutex
	until time.Time
	why   Error
}

func (h *hold) set(until time.Time, why Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.until, h.why = until, why
}

func (h *hold) left(now time.Time) (time.Duration, *Error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	why := h.why
	return h.until.Sub(now), &why
}

// do makes a request until it succeeds or is not worth repeating, and returns how often it tried.
func (c *Client) do(ctx context.Context, r request) (attempts int, err error) {
	if c.once {
		r.attempts = 1
	}
	for wait := c.opts.Backoff; ; wait = min(2*wait, time.Minute) {
		attempts++
		err = c.attempt(ctx, r)
		if err != nil && ctx.Err() != nil {
			return attempts, ctx.Err()
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return attempts, err
		}
		failure.URL = site.Origin + r.path
		if attempts >= r.attempts || !c.worthRepeating(r, failure) {
			return attempts, failure
		}
		if err := sleep(ctx, wait); err != nil {
			return attempts, err
		}
	}
}

func (c *Client) worthRepeating(r request, e *Error) bool {
	if c.opts.Offline || e.Kind == TooLarge || e.RetryAfter > maxPause {
		return false
	}
	return r.bulk || e.Retryable && e.Kind != Timeout && c.Reachable()
}

func (c *Client) attempt(ctx context.Context, r request) error {
	if err := c.refusal(r); err != nil {
		return err
	}
	if !r.bulk {
		if err := c.slots.Acquire(ctx, 1); err != nil {
			return err
		}
		defer c.slots.Release(1)
	}
	// What the requests ahead in the queue have learnt spares this one the same wait.
	if err := c.refusal(r); err != nil {
		return err
	}
	pause, _ := c.pause.left(c.opts.Now())
	if err := sleep(ctx, pause); err != nil {
		return err
	}
	if err := c.pacer.wait(ctx, r.bulk); err != nil {
		return err
	}
	err := c.exchange(ctx, r)
	if failure, ok := errors.AsType[*Error](err); ok && failure.RetryAfter > 0 {
		c.pause.set(c.opts.Now().Add(failure.RetryAfter), *failure)
	}
	return err
}

// refusal returns the reason, if there is one, to fail without asking e-Gov.
func (c *Client) refusal(r request) error {
	if c.opts.Offline {
		return &Error{Kind: Unavailable, Cause: "OFFLINE", Err: ErrOffline}
	}
	if left, why := c.breaker.left(c.opts.Now()); left > 0 && !r.bulk {
		return why
	}
	if left, why := c.pause.left(c.opts.Now()); left > maxPause {
		why.RetryAfter = left
		return why
	}
	return nil
}

func (c *Client) exchange(caller context.Context, r request) error {
	silence, whole := c.opts.Timeout, 10*c.opts.Timeout
	if r.bulk {
		silence, whole = 2*c.opts.Timeout, 12*time.Hour
	}
	ctx, stop := context.WithTimeoutCause(caller, whole, errSilence)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errSilence) })
	defer watchdog.Stop()

	var connecting atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { connecting.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connecting.Store(false) },
	})
	req, err := http.NewRequestWithContext(traced, r.method, c.opts.BaseURL+r.path, nil)
	if err != nil {
		return fmt.Errorf("e-Gov の接続先（HOUKI_EGOV_BASE_URL）を URL として読めません: %w", withoutURL(err))
	}
	req.Header.Set("User-Agent", "houki-egov-mcp/"+c.opts.Version+" (+https://github.com/houki-egov/houki-egov-mcp)")
	resp, err := c.http.Do(req) //nolint:bodyclose // closed below, under another name
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
			connecting.Store(true) // an injected transport reports no trace events
		}
		failure := networkError(ctx, err, connecting.Load())
		if connecting.Load() && caller.Err() == nil {
			c.trip(failure)
		}
		return failure
	}
	body := resp.Body
	defer func() { _ = body.Close() }()
	c.breaker.set(time.Time{}, Error{})
	c.readClock(resp.Header)
	resp.Body = io.NopCloser(readerFunc(func(p []byte) (int, error) {
		watchdog.Reset(silence)
		n, err := body.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			return n, networkError(ctx, err, false)
		}
		return n, err
	}))
	return r.read(resp)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// copyAtMost copies an answer's body, and stops as soon as it is known to be past the limit.
func copyAtMost(w io.Writer, resp *http.Response, limit int64) (int64, error) {
	if resp.ContentLength > limit {
		return 0, &Error{Kind: TooLarge, Bytes: resp.ContentLength, Limit: limit}
	}
	n, err := io.Copy(w, io.LimitReader(resp.Body, limit+1))
	if err == nil && n > limit {
		return n, &Error{Kind: TooLarge, Bytes: n, Limit: limit}
	}
	return n, err
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
