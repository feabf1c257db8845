// Package reader serves the pages in which people read the law with a browser. It is a front end, as
// package tools is: the facts come from research and their sentences from wording. A page is one Go file
// and the template of the same name.
package reader

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

//go:embed templates assets
var files embed.FS

// templates are parsed by the first page, so that a process which serves none does not pay for them.
var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"columns": wording.Columns, "amendingTitle": history.AmendingTitle, "takesEffect": wording.TakesEffect}
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))
})

// policy lets a page use this server's own script, style and pictures, and nothing else.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const pageTimeout = 5 * time.Minute

type server struct {
	source *source.Source
	queue  *mcp.Queue
	log    *slog.Logger
}

// New returns the handler of all pages. Costly ones take their turn in the queue. It checks no
// credentials: that is for the server that mounts it.
func New(src *source.Source, queue *mcp.Queue, log *slog.Logger) http.Handler {
	s := &server{src, queue, log}
	mux := http.NewServeMux()
	for pattern, page := range map[string]func(*visit) (response, error){
		"GET /{$}":                         homePage,
		"GET /law/{law}":                   lawPage,
		"GET /law/{law}/{$}":               lawPage,
		"GET /law/{law}/{revision}":        lawPage,
		"GET /law/{law}/article/{article}": articlePage,
		"GET /law/{law}/compare":           comparePage,
		"GET /law/{law}/figure":            figureFile,
		"GET /document":                    formerEGovPage,
		"GET /changes":                     changesPage,
		"GET /changes.xlsx":                changesFile,
		"GET /verify":                      verifyForm,
		"POST /verify":                     verifyPage,
		"/":                                unknownPage,
	} {
		mux.Handle(pattern, s.handler(page))
	}
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin") // under no-referrer, a form's Origin is "null"
		header.Set("Cache-Control", "private, no-cache")
		if r.Method == http.MethodPost {
			header.Set("Cache-Control", "no-store")
		}
		mux.ServeHTTP(w, r)
	})
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	content, err := files.ReadFile("assets/" + r.PathValue("name"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, xxh3.Hash(content)))
	http.ServeContent(w, r, r.PathValue("name"), time.Time{}, bytes.NewReader(content))
}

// visit is one request for a page.
type visit struct {
	*source.Session
	ctx     context.Context
	request *http.Request
	query   url.Values
	// at is the day that was asked for, or "" for today.
	at     law.Day
	server *server
	// leave gives up the visit's turn in the queue. It is nil if it has none.
	leave func()
}

// response is a page, a file or a redirection, ready to be sent.
type response struct {
	status int
	header map[string]string
	body   []byte
}

func (s *server) handler(page func(*visit) (response, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := s.answer(page, r)
		for name, value := range answer.header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(answer.status)
		_, _ = w.Write(answer.body) // the browser has left
	})
}

// answer ends its session before anything is sent, so that a slow browser holds neither the mirror nor a turn.
func (s *server) answer(page func(*visit) (response, error), r *http.Request) (answer response) {
	ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
	defer cancel()
	v := &visit{Session: s.source.Begin(), ctx: ctx, request: r, query: r.URL.Query(), server: s}
	defer v.End()
	defer func() {
		if v.leave != nil {
			v.leave()
		}
		if cause := recover(); cause != nil {
			s.log.Error("page panicked", "page", r.Pattern, "cause", cause, "stack", string(debug.Stack()))
			answer = v.problemPage(fmt.Errorf("%v", cause))
		}
	}()
	var err error
	if v.at, err = v.day("at", "occasion_date"); err == nil { // e-Gov's own addresses have the second
		answer, err = page(v)
	}
	if err != nil {
		return v.problemPage(err)
	}
	return answer
}

// takeTurn waits until costly work on an input of that many bytes may start.
func (v *visit) takeTurn(inputBytes int) (err error) {
	if v.leave == nil {
		v.leave, err = v.server.queue.Enter(v.ctx, inputBytes)
	}
	return err
}

// param returns a parameter of the query without the spaces around it.
func (v *visit) param(name string) string { return strings.TrimSpace(v.query.Get(name)) }

// count returns a parameter that counts from 0. Anything else is 0.
func (v *visit) count(name string) int {
	n, _ := strconv.ParseInt(v.param(name), 10, 32)
	return max(int(n), 0)
}

// day returns the first of those parameters that is given, or "".
func (v *visit) day(names ...string) (law.Day, error) {
	for _, name := range names {
		typed := law.Narrow(v.param(name))
		if typed == "" {
			continue
		}
		day, err := law.ParseDay(typed)
		if err != nil {
			day, err = law.ParseWrittenDay(typed)
		}
		if err != nil {
			return "", badInput("日付「"+law.Clip(typed, echoedChars)+"」を読めません", "2026-04-01 のように、暦にある日を指定してください。")
		}
		return day, nil
	}
	return "", nil
}

// show renders a page. With preview=1 it renders only what a link to the page shows in place.
func (v *visit) show(name string, data any) (response, error) {
	if v.isPreview() && templates().Lookup(name+" preview") != nil {
		name += " preview"
	}
	var body bytes.Buffer
	err := templates().ExecuteTemplate(&body, name, data)
	return response{http.StatusOK, map[string]string{"Content-Type": "text/html; charset=utf-8"}, body.Bytes()}, err
}

func (v *visit) isPreview() bool { return v.query.Has("preview") }

func redirect(to string) (response, error) {
	return response{status: http.StatusSeeOther, header: map[string]string{"Location": to}}, nil
}
