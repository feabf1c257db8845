package egovtest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// Fault makes requests fail. For a refused connection, close the Server; for dropped packets, see
// SilentDrop.
type Fault struct {
	Match string // applies to requests whose path and query contain this; "" is all
	After int    // the number of matching requests to let through first
	Times int    // the number of requests that then fail; 0 is all, until Heal

	Status int               // answer with this status (200 if only Body is set)
	Body   string            // and this body, or else an HTML page
	Header map[string]string // and these headers, such as Retry-After

	Maintenance bool // 403 with the maintenance page
	Hang        bool // never answer
	Reset       bool // close the connection without answering
	Cut         bool // break the connection early in the real body
	Truncate    bool // end the real body early, as if it were complete
	Stall       bool // go silent early in the real body
}

// Fail adds a fault. The first one that matches a request applies.
func (w *World) Fail(f Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, &f)
}

// Heal removes all faults.
func (w *World) Heal() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = nil
}

// Requests returns the requests so far, each as "GET /path?query".
func (w *World) Requests() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// Count returns the number of requests that contain match; "" counts all.
func (w *World) Count(match string) int {
	return len(slices.DeleteFunc(w.Requests(), func(r string) bool { return !strings.Contains(r, match) }))
}

// ResetRequests forgets the requests so far.
func (w *World) ResetRequests() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = nil
}

// record logs a request and returns the fault that applies to it.
func (w *World) record(req *http.Request) (Fault, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	line := req.Method + " " + req.URL.RequestURI()
	w.requests = append(w.requests, line)
	for i, f := range w.faults {
		if !strings.Contains(line, f.Match) {
			continue
		}
		f.After--
		if f.After >= 0 {
			continue
		}
		f.Times--
		if f.Times == 0 {
			w.faults = slices.Delete(w.faults, i, i+1)
		}
		return *f, true
	}
	return Fault{}, false
}

// apply returns the writer for the real answer, or nil if the fault has answered in its place.
func (f Fault) apply(out http.ResponseWriter, req *http.Request) http.ResponseWriter {
	for name, value := range f.Header {
		out.Header().Set(name, value)
	}
	switch {
	case f.Hang:
		<-req.Context().Done()
		panic(http.ErrAbortHandler)
	case f.Reset:
		panic(http.ErrAbortHandler)
	case f.Cut || f.Truncate || f.Stall:
		if f.Truncate {
			out.Header().Set("Transfer-Encoding", "identity") // no chunks, so closing ends the body
		}
		return &halfWriter{ResponseWriter: out, fault: f, req: req}
	case f.Maintenance:
		page(out, http.StatusForbidden, "ただいまシステムメンテナンス中です。")
	case f.Body != "":
		send(out, cmp.Or(f.Status, http.StatusOK), cmp.Or(f.Header["Content-Type"], "application/json"), []byte(f.Body))
	case f.Status != 0:
		page(out, f.Status, http.StatusText(f.Status))
	default:
		return out
	}
	return nil
}

// halfWriter lets half of the first write through.
type halfWriter struct {
	http.ResponseWriter
	fault Fault
	req   *http.Request
	done  bool
}

func (h *halfWriter) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (h *halfWriter) Write(p []byte) (int, error) {
	if h.done {
		return 0, http.ErrAbortHandler
	}
	h.done = true
	n, _ := h.ResponseWriter.Write(p[:len(p)/2])
	_ = http.NewResponseController(h.ResponseWriter).Flush()
	if h.fault.Truncate {
		return n, http.ErrAbortHandler
	}
	if h.fault.Stall {
		<-h.req.Context().Done()
	}
	panic(http.ErrAbortHandler)
}
