package mcp_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

type headers map[string]string

// post calls the handler directly, with a GET if there is no body.
func post(h http.Handler, path, body string, set headers) (int, string) {
	r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "http://127.0.0.1:8080"+path, strings.NewReader(body))
	if body == "" {
		r.Method = http.MethodGet
	}
	r.Header.Set("Content-Type", "application/json")
	for name, value := range set {
		r.Header.Set(name, value)
	}
	if host, ok := set["Host"]; ok {
		r.Host = host
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

// postTo sends a message over a socket, and returns the body or the failure.
func postTo(ctx context.Context, url, message string) string {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(message))
	if err != nil {
		return err.Error()
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err.Error()
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return err.Error()
	}
	return string(body)
}

func listen(ctx context.Context, tb testing.TB, s *mcp.Server) (url string, done <-chan error) {
	tb.Helper()
	ready, ended := make(chan net.Addr, 1), make(chan error, 1)
	go func() {
		ended <- s.ListenAndServe(ctx, "127.0.0.1:0", mcp.HTTPOptions{Listening: func(a net.Addr) { ready <- a }})
	}()
	select {
	case addr := <-ready:
		url = "http://" + addr.String() + "/mcp"
	case err := <-ended:
		tb.Fatal(err)
	}
	return url, ended
}

func TestWhoIsServed(t *testing.T) {
	const auth, bearer, public = "Authorization", "Bearer s3cret", "law.example"
	ping := request(1, "ping", `{}`)
	for _, tt := range []struct {
		name, token, path, body string
		headers                 headers
		want                    int
	}{
		{"loopback", "", "/mcp", ping, nil, 200},
		{"trailing slash", "", "/mcp/", ping, nil, 200},
		{"localhost", "", "/mcp", ping, headers{"Host": "LocalHost:1", "Origin": "http://localhost:6274"}, 200},
		{"IPv6 loopback", "", "/mcp", ping, headers{"Host": "[::1]:8080"}, 200},
		{"rebound name", "", "/mcp", ping, headers{"Host": public}, 403},
		{"rebound name, health", "", "/healthz", "", headers{"Host": public}, 403},
		{"lookalike name", "", "/mcp", ping, headers{"Host": "localhost.example"}, 403},
		{"foreign page", "", "/mcp", ping, headers{"Origin": "https://" + public, "X-Forwarded-Host": public}, 403},
		{"sandboxed page", "", "/mcp", ping, headers{"Origin": "null"}, 403},
		{"no stream to hold open", "", "/mcp", "", nil, 405},
		{"notification", "", "/mcp", cancelOne, nil, 202},
		{"not JSON", "", "/mcp", "{", nil, 400},
		{"too large", "", "/mcp", ping + strings.Repeat(" ", mcp.MaxMessageBytes), nil, 413},
		{"no token", "s3cret", "/mcp", ping, nil, 401},
		{"wrong token", "s3cret", "/mcp", ping, headers{auth: bearer + "x"}, 401},
		{"wrong scheme", "s3cret", "/mcp", ping, headers{auth: "Basic s3cret"}, 401},
		{"token from a file", "s3cret\n", "/mcp", ping, headers{auth: "bearer s3cret"}, 200},
		{"load balancer", "s3cret", "/mcp", ping, headers{auth: bearer, "Host": public, "Origin": "https://" + public}, 200},
		{"proxy that rewrites Host", "s3cret", "/mcp", ping, headers{auth: bearer, "X-Forwarded-Host": public, "Origin": "https://" + public}, 200},
		{"foreign page with the token", "s3cret", "/mcp", ping, headers{auth: bearer, "Host": public, "Origin": "https://other.example"}, 403},
		{"health needs no token", "s3cret", "/healthz", "", headers{"Host": public}, 200},
		{"metrics do", "s3cret", "/metrics", "", nil, 401},
	} {
		t.Run(tt.name, func(t *testing.T) {
			status, _ := post(newServer().Handler(mcp.HTTPOptions{Token: tt.token}), tt.path, tt.body, tt.headers)
			equal(t, status, tt.want)
		})
	}
}

func TestPublicAddressNeedsAToken(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		equal(t, newServer().ListenAndServe(t.Context(), addr, mcp.HTTPOptions{Token: " "}), mcp.ErrTokenRequired)
	}
	contains(t, newServer().ListenAndServe(t.Context(), "8080", mcp.HTTPOptions{}).Error(), "127.0.0.1:8080")
}

func TestHealthAndMetrics(t *testing.T) {
	mirror := mcp.MirrorStatus{Present: true, DataDate: "2026-03-31", Age: time.Hour}
	h := newServer().Handler(mcp.HTTPOptions{Mirror: func() mcp.MirrorStatus { return mirror }})
	post(h, "/mcp", toolCall(1, "act", `{"text":"bare"}`), nil)
	post(h, "/mcp", toolCall(1, "made_up", `{}`), nil)
	_, body := post(h, "/mcp", toolCall(1, "act", `{"text":"remote"}`), nil)
	equal(t, decode(t, body).text(), "true")

	_, body = post(h, "/metrics", "", nil)
	contains(t, body, `houki_egov_tool_calls_total{tool="act"} 2`, `houki_egov_tool_calls_total{tool="read"} 0`,
		`houki_egov_tool_errors_total{code="LAW_NOT_FOUND",tool="act"} 1`,
		`houki_egov_tool_errors_total{code="UNKNOWN_TOOL",tool="unknown"} 1`,
		`houki_egov_tool_duration_seconds_count{tool="act"} 2`, "houki_egov_mirror_age_seconds 3600", "houki_egov_mirror_up 1")
	_, body = post(h, "/healthz", "", nil)
	equal(t, body, `{"status":"ok","mirror":true,"last_sync_date":"2026-03-31"}`+"\n")

	mirror = mcp.MirrorStatus{Unhealthy: true}
	status, _ := post(h, "/healthz", "", nil)
	equal(t, status, 503)
	_, body = post(h, "/metrics", "", nil)
	contains(t, body, "houki_egov_mirror_age_seconds NaN", "houki_egov_mirror_up 0")
}

func TestACallEndsOnlyWithItsOwnRequest(t *testing.T) {
	slow, started, _ := gatedTool()
	url, _ := listen(t.Context(), t, newServer(slow))
	ctx, hangUp := context.WithCancel(t.Context())
	go postTo(ctx, url, toolCall(1, "slow", `{"text":"a"}`))
	call := <-started
	equal(t, postTo(t.Context(), url, cancelOne), "")
	equal(t, call.Err(), nil)
	hangUp()
	<-call.Done()
}

func TestShutdownLetsCallsFinish(t *testing.T) {
	slow, started, release := gatedTool()
	ctx, stop := context.WithCancel(t.Context())
	url, done := listen(ctx, t, newServer(slow))
	var clients sync.WaitGroup
	for range 64 {
		clients.Go(func() { contains(t, postTo(t.Context(), url, toolCall(1, "slow", `{"text":"a"}`)), "released") })
		<-started
	}
	stop()
	close(release)
	clients.Wait()
	equal(t, <-done, nil)
}
