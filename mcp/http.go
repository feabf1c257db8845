package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// httpCallTimeout leaves room for a 50 MB file over a slow link to e-Gov.
const httpCallTimeout = 5 * time.Minute

// ErrTokenRequired is returned for an address that other machines could reach, without a token.
var ErrTokenRequired = errors.New("ループバック以外のアドレスで待ち受けるには、環境変数 HOUKI_EGOV_TOKEN にトークンを設定してください（この端末だけで使うなら 127.0.0.1:8080 のように指定します）")

// HTTPOptions configure the HTTP transport.
type HTTPOptions struct {
	// Token is the bearer token for /mcp, /metrics and Pages. Without one, only
	// requests that name a loopback host are served.
	Token string
	// Pages, if set, serves every other path. A browser gives the token as the
	// password of Basic authentication.
	Pages http.Handler
	// Mirror is asked at each /healthz and /metrics request. Nil means no mirror.
	Mirror func() MirrorStatus
	// Listening, if set, is told the address once connections are accepted.
	Listening func(net.Addr)
}

// ListenAndServe serves Handler at addr until ctx is cancelled, then lets
// running calls finish and returns nil.
func (s *Server) ListenAndServe(ctx context.Context, addr string, opts HTTPOptions) error {
	tcp, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return fmt.Errorf("アドレス %q を読めません（127.0.0.1:8080 のように指定します）: %w", addr, err)
	}
	if strings.TrimSpace(opts.Token) == "" && !tcp.IP.IsLoopback() {
		return ErrTokenRequired
	}
	listener, err := net.ListenTCP("tcp", tcp)
	if err != nil {
		return fmt.Errorf("%s で待ち受けできません: %w", addr, err)
	}
	srv := &http.Server{
		Handler:           s.Handler(opts),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      httpCallTimeout + time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	if opts.Listening != nil {
		opts.Listening(listener.Addr())
	}
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("HTTP サーバーが止まりました: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if err := srv.Shutdown(grace); err != nil {
		s.log.Warn("closing connections that did not finish in time", "err", err)
		return srv.Close()
	}
	return nil
}

// requestKey holds the context of the HTTP request itself.
type requestKey struct{}

// Handler serves stateless Streamable HTTP at /mcp, with /healthz, /metrics and any pages.
func (s *Server) Handler(opts HTTPOptions) http.Handler {
	monitor := newMonitor(s.tools, opts.Mirror)
	protocol := s.protocol(func(ctx context.Context, name string, args []byte) Result {
		// With no sessions, mcp-go lets one client's notifications/cancelled stop
		// another's call of the same id. A call ends with its own request instead.
		if request, ok := ctx.Value(requestKey{}).(context.Context); ok {
			ctx = request
		}
		ctx, cancel := context.WithTimeout(ctx, httpCallTimeout)
		defer cancel()
		done := monitor.start(name)
		result := s.call(ctx, Call{Tool: name, Remote: true}, args)
		done(result.Err)
		return result
	})
	transport := server.NewStreamableHTTPServer(protocol,
		server.WithStateLess(true),
		server.WithMaxRequestBodyBytes(MaxMessageBytes),
		server.WithDisableLocalhostProtection(true), // gate does it, and admits a proxy on the same machine
		server.WithStreamableHTTPLogger(s.log),
		server.WithHTTPContextFunc(func(ctx context.Context, r *http.Request) context.Context {
			return context.WithValue(ctx, requestKey{}, r.Context())
		}))
	gate := newGate(opts.Token)
	endpoint := gate.authorized(withBatches(transport, protocol.HandleMessage))
	mux := http.NewServeMux() // a stateless server has no stream to GET, so that is a 405
	mux.Handle("POST /mcp", endpoint)
	mux.Handle("POST /mcp/{$}", endpoint)
	mux.Handle("GET /metrics", gate.authorized(monitor.metrics))
	mux.HandleFunc("GET /healthz", monitor.health)
	if opts.Pages == nil {
		return gate.sameSite(mux)
	}
	site := http.NewServeMux()
	for _, path := range []string{"/mcp", "/mcp/", "/metrics", "/healthz"} {
		site.Handle(path, mux)
	}
	// An MCP client that was refused looks here for OAuth, and must hear that there is none.
	site.Handle("/.well-known/", http.NotFoundHandler())
	site.Handle("/", gate.authorizedBrowser(opts.Pages))
	return gate.sameSite(site)
}
