package egov

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrOffline is inside the Unavailable error of every call to an offline client.
var ErrOffline = errors.New("オフラインで動作しているため、e-Gov には接続しません")

// Kind is how a request failed.
type Kind int

// The kinds of failure.
const (
	APIError    Kind = iota // an error status, an unusable body, or a network failure of no other kind
	RateLimited             // HTTP 429
	Timeout                 // connected, but the answer did not come or stalled
	Unavailable             // no connection; Cause says why
	TooLarge                // a body past its limit
)

// Codes in the body of an API error. They do not always begin with the HTTP status.
const (
	CodeAsOfTooEarly = "400044"
	CodeNoResult     = "404001" // from /law_revisions: no such law
	CodeNoAttachment = "404003"
	CodeNoLawText    = "404004" // no such law, or none yet at asof
)

// Error is a failed request to e-Gov. Only Code can say that something does not exist: a bare 404
// may come from a proxy.
type Error struct {
	Kind      Kind
	Retryable bool   // the same call may succeed later
	URL       string // e-Gov's public URL, whatever the base URL
	Status    int    // the HTTP status, if it was an error status

	Code    string // e-Gov's own code and message, if the body had them
	Message string
	Body    string // the start of the body of an error status

	// Cause describes a failure that has no status. For Unavailable it is ENOTFOUND, EAI_AGAIN,
	// ECONNREFUSED, ECONNRESET, ETIMEDOUT, ENETUNREACH, EHOSTUNREACH or OFFLINE.
	Cause      string
	RetryAfter time.Duration
	// Bytes is, for TooLarge, the Content-Length, or else what had been read when Limit was passed.
	Bytes, Limit int64
	Err          error
}

func (e *Error) Error() string {
	switch {
	case errors.Is(e.Err, ErrOffline):
		return ErrOffline.Error()
	case e.Kind == Unavailable:
		return fmt.Sprintf("e-Gov に接続できません（%s）: %s", e.Cause, e.URL)
	case e.Kind == Timeout:
		return "e-Gov の応答が時間切れになりました: " + e.URL
	case errors.Is(e.Err, ErrZipDirectory):
		return fmt.Sprintf("%v: %s", e.Err, e.URL)
	case e.Kind == TooLarge:
		return fmt.Sprintf("e-Gov の応答が上限の %d バイトを超えています: %s", e.Limit, e.URL)
	case e.Status != 0 && e.Message != "":
		return fmt.Sprintf("e-Gov が HTTP %d を返しました（%s）: %s", e.Status, e.Message, e.URL)
	case e.Status != 0:
		return fmt.Sprintf("e-Gov が HTTP %d を返しました: %s", e.Status, e.URL)
	}
	return fmt.Sprintf("e-Gov との通信に失敗しました（%s）: %s", e.Cause, e.URL)
}

func (e *Error) Unwrap() error { return e.Err }

// CodeOf returns e-Gov's own code for a refused request, or "" for any other error.
func CodeOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok && !e.Retryable {
		return e.Code
	}
	return ""
}

// statusError reads an answer whose status is not the one hoped for.
func (c *Client) statusError(resp *http.Response) *Error {
	// The status stands even if its explanation is cut short.
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10))
	var said struct{ Code, Message string }
	_ = json.Unmarshal(body, &said)
	e := &Error{
		Status: resp.StatusCode, Code: said.Code, Message: said.Message,
		Body:      strings.ToValidUTF8(string(body[:min(len(body), 2<<10)]), ""),
		Retryable: resp.StatusCode >= http.StatusInternalServerError,
	}
	switch {
	case e.Status == http.StatusTooManyRequests:
		e.Kind, e.Retryable = RateLimited, true
	case e.Status == http.StatusForbidden && e.Code == "" && strings.Contains(string(body), "メンテナンス"):
		e.Retryable, e.Message = true, "システムメンテナンス中"
	case e.Status == http.StatusForbidden && isHTML(resp):
		// The API refuses in JSON. A page comes from whatever stands in front of it.
		e.Retryable = true
	}
	if e.Retryable {
		e.RetryAfter = retryAfter(resp.Header.Get("Retry-After"), c.opts.Now())
	}
	return e
}

func isHTML(resp *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Type")), "text/html")
}

// retryAfter is capped, so that one wild header cannot silence a server until it is restarted.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, time.Hour)
	}
	if t, err := http.ParseTime(header); err == nil {
		return min(max(t.Sub(now), 0), time.Hour)
	}
	return 0
}

// unusable is the error for a successful status with a body that is not what was asked for.
func unusable(format string, args ...any) *Error {
	return &Error{Retryable: true, Cause: fmt.Sprintf(format, args...)}
}

// errnoNames has Winsock's numbers beside the POSIX ones, which Windows never returns.
var errnoNames = map[syscall.Errno]string{
	syscall.ECONNREFUSED: "ECONNREFUSED", 10061: "ECONNREFUSED",
	syscall.ECONNRESET: "ECONNRESET", 10054: "ECONNRESET",
	syscall.ETIMEDOUT: "ETIMEDOUT", 10060: "ETIMEDOUT",
	syscall.ENETUNREACH: "ENETUNREACH", 10051: "ENETUNREACH",
	syscall.EHOSTUNREACH: "EHOSTUNREACH", 10065: "EHOSTUNREACH",
}

func networkError(ctx context.Context, err error, connecting bool) *Error {
	err = withoutURL(err)
	e := &Error{Kind: Unavailable, Retryable: true, Err: err}
	errno, _ := errors.AsType[syscall.Errno](err)
	dns, isDNS := errors.AsType[*net.DNSError](err)
	netErr, isNet := errors.AsType[net.Error](err)
	timedOut := errors.Is(context.Cause(ctx), errSilence) || isNet && netErr.Timeout()
	switch {
	case isDNS && dns.IsNotFound:
		e.Cause = "ENOTFOUND"
	case isDNS:
		e.Cause = "EAI_AGAIN"
	case errnoNames[errno] != "":
		e.Cause = errnoNames[errno]
	case timedOut && connecting:
		e.Cause = "ETIMEDOUT"
	case timedOut:
		e.Kind = Timeout
	case errors.Is(err, io.EOF):
		e.Cause = "ECONNRESET" // closed without a word
	case errors.Is(err, io.ErrUnexpectedEOF):
		e.Kind, e.Cause = APIError, "応答が途中で切れました"
	default:
		e.Kind, e.Cause = APIError, err.Error()
	}
	return e
}

// withoutURL drops the address that net/http puts in its errors: a base URL may hold a password.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
