package egovtest

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// Server serves a World on loopback.
type Server struct {
	*World
	URL string // the value for HOUKI_EGOV_BASE_URL

	mu   sync.Mutex
	http *http.Server
	port net.Listener
}

// Start serves the world on a free loopback port.
func (w *World) Start() (*Server, error) {
	s := &Server{World: w, URL: "http://127.0.0.1:0"}
	if err := s.Reopen(); err != nil {
		return nil, err
	}
	s.URL = "http://" + s.port.Addr().String()
	return s, nil
}

// Close switches e-Gov off: open connections end and new ones are refused. It may be repeated.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.http.Close()
	_ = s.port.Close() // Serve may not have taken it over yet
}

// Reopen serves again at the same URL, after Close.
func (s *Server) Reopen() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	port, err := new(net.ListenConfig).Listen(context.Background(), "tcp", strings.TrimPrefix(s.URL, "http://"))
	if err != nil {
		return err
	}
	server := &http.Server{Handler: s.World, ReadHeaderTimeout: time.Minute}
	// net/http silently repeats a request that fails on a reused connection, which would make
	// the number of requests depend on what came before.
	server.SetKeepAlivesEnabled(false)
	s.http, s.port = server, port
	go func() { _ = server.Serve(port) }()
	return nil
}

// Options returns client options for this server, with no waits. A test of Hang or Stall should
// also shorten Timeout, and one of the breaker should lengthen Cooldown.
func (s *Server) Options() egov.Options {
	return egov.Options{BaseURL: s.URL, RequestsPerSecond: 1e6, Backoff: time.Microsecond, Cooldown: time.Nanosecond}
}

// SilentDrop is an egov.Options.Dial for a network that drops packets: it never connects.
func SilentDrop(ctx context.Context, _, _ string) (net.Conn, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// ServeHTTP answers as e-Gov does, unless a Fault applies.
func (w *World) ServeHTTP(out http.ResponseWriter, req *http.Request) {
	out.Header().Set("Cache-Control", "max-age=0, no-cache, no-store")
	out.Header().Set("Date", w.Now().UTC().Format(http.TimeFormat))
	if fault, ok := w.record(req); ok {
		out = fault.apply(out, req)
		if out == nil {
			return
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /bulkdownload/{$}", func(out http.ResponseWriter, _ *http.Request) { page(out, http.StatusOK, "一括ダウンロード") })
	mux.HandleFunc("GET /bulkdownload", w.serveBulk)
	mux.HandleFunc("GET /api/1/updatelawlists/{day}", w.serveUpdateList)
	mux.Handle("GET /api/2/laws", endpoint(w.serveLaws))
	mux.Handle("GET /api/2/law_revisions/{key}", endpoint(w.serveRevisions))
	mux.Handle("GET /api/2/law_data/{key}", endpoint(w.serveLawData))
	mux.Handle("GET /api/2/law_file/{type}/{key}", endpoint(w.serveLawFile))
	mux.Handle("GET /api/2/attachment/{key}", endpoint(w.serveAttachment))
	mux.ServeHTTP(out, req)
}

// start flushes the header, so that no answer has a Content-Length.
func start(out http.ResponseWriter, status int, contentType string) {
	out.Header().Set("Content-Type", contentType)
	out.WriteHeader(status)
	_ = http.NewResponseController(out).Flush()
}

func startFile(out http.ResponseWriter, contentType, name string) {
	out.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	start(out, http.StatusOK, contentType)
}

func send(out http.ResponseWriter, status int, contentType string, body []byte) {
	start(out, status, contentType)
	_, _ = out.Write(body)
}

func page(out http.ResponseWriter, status int, text string) {
	send(out, status, "text/html; charset=UTF-8", []byte("<!DOCTYPE html><html><body><p>"+escape(text)+"</p></body></html>"))
}
