package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// shell runs the program in an empty home, against the sample e-Gov on 2026-03-10.
type shell struct {
	*testing.T
	egov  *egovtest.Server
	env   map[string]string
	home  string
	dir   mirror.Dir
	dials atomic.Int64
}

func (s *shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func newShell(t *testing.T) *shell {
	t.Helper()
	s := &shell{T: t, home: t.TempDir()}
	var err error
	s.egov, err = egovtest.Sample().Start()
	s.must(err)
	t.Cleanup(s.egov.Close)
	s.env = map[string]string{"HOME": s.home, "USERPROFILE": s.home, "TMPDIR": t.TempDir(), envBaseURL: s.egov.URL}
	s.dir = mirrorUnder(dataFolder(runtime.GOOS, s.home, func(string) string { return "" }))
	return s
}

// mirroredShell has downloaded everything, so its data date is 2026-03-09.
func mirroredShell(t *testing.T) *shell {
	t.Helper()
	s := newShell(t)
	s.run(0, flagFull)
	s.egov.ResetRequests()
	s.dials.Store(0)
	return s
}

// stream is output that a test can wait for.
type stream struct {
	mu      sync.Mutex
	text    string
	changed chan struct{}
}

func newStream() *stream { return &stream{changed: make(chan struct{}, 1)} }

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text += string(p)
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text
}

// job is a run of the program.
type job struct {
	*shell
	args           []string
	stdout, stderr *stream
	stdin          io.WriteCloser
	interrupt      func()
	done           chan struct{}
	code           int
}

func (s *shell) start(args ...string) *job {
	ctx, cancel := context.WithCancel(s.Context())
	in, stdin := io.Pipe()
	j := &job{shell: s, args: args, stdout: newStream(), stderr: newStream(), stdin: stdin, interrupt: cancel, done: make(chan struct{})}
	p := Process{Getenv: func(name string) string { return s.env[name] }, Stdin: in, Stdout: j.stdout, Stderr: j.stderr, Now: s.egov.Now, Egov: s.egov.Options()}
	p.Egov.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if s.dials.Add(1); "http://"+address != s.egov.URL {
			return nil, fmt.Errorf("the test has no server at %s", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	go func() {
		defer close(j.done)
		j.code = Run(ctx, args, p)
	}()
	s.Cleanup(func() { _ = stdin.Close(); <-j.done })
	return j
}

// exits waits for the job, which must end with that code.
func (j *job) exits(code int) *job {
	j.Helper()
	if <-j.done; j.code != code {
		j.Fatalf("%q: exit %d, want %d\n%s%s", j.args, j.code, code, j.stdout, j.stderr)
	}
	return j
}

// run runs the program with nothing on its input.
func (s *shell) run(code int, args ...string) *job {
	s.Helper()
	j := s.start(args...)
	s.must(j.stdin.Close())
	return j.exits(code)
}

// await waits until the stream has a match, and returns it with its groups.
func (j *job) await(out *stream, pattern string) []string {
	j.Helper()
	for ended := false; ; {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(out.String()); match != nil {
			return match
		} else if ended {
			j.Fatalf("%q ended without %s\n%s%s", j.args, pattern, j.stdout, j.stderr)
		}
		select {
		case <-out.changed:
		case <-j.done:
			ended = true
		}
	}
}

// wantLines compares a whole stream with lines, in which … is any text and a line of ⋮ is any lines.
func (j *job) wantLines(out *stream, lines ...string) *job {
	j.Helper()
	pattern := ""
	for _, line := range lines {
		pattern += regexp.QuoteMeta(line) + "\n"
	}
	pattern = strings.NewReplacer("…", ".*", "⋮\n", "(.*\n)*").Replace(pattern)
	if !regexp.MustCompile("^" + pattern + "$").MatchString(out.String()) {
		j.Errorf("%q wrote\n%s\nwant\n%s", j.args, out, strings.Join(lines, "\n"))
	}
	return j
}

func (j *job) prints(lines ...string) *job { j.Helper(); return j.wantLines(j.stdout, lines...) }
func (j *job) logs(lines ...string) *job   { j.Helper(); return j.wantLines(j.stderr, lines...) }

// files describes everything in the home and the temporary folder.
func (s *shell) files() string {
	s.Helper()
	var b strings.Builder
	for _, root := range []string{s.home, s.env["TMPDIR"]} {
		s.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == root {
				return err
			}
			info, err := entry.Info()
			if fmt.Fprintln(&b, path); err == nil && !entry.IsDir() {
				fmt.Fprintln(&b, info.Size(), info.ModTime())
			}
			return err
		}))
	}
	return b.String()
}

func (s *shell) editState(pattern, replacement string) {
	s.Helper()
	data, err := os.ReadFile(s.dir.StatePath())
	s.must(err)
	s.must(os.WriteFile(s.dir.StatePath(), regexp.MustCompile(pattern).ReplaceAll(data, []byte(replacement)), 0o600))
}

func (s *shell) zip(a egovtest.Archive) string {
	s.Helper()
	path := filepath.Join(s.TempDir(), a.Name())
	s.must(a.WriteFile(path))
	return path
}

// amend publishes a text of 星の日に関する法律 that names its day and takes effect on it.
func (s *shell) amend(day law.Day) egovtest.Revision {
	r := s.egov.Revisions(egovtest.SampleNoArticle)[0].Amend(egovtest.Amendment{AmendID: "508AC00" + day.Compact()}, day)
	r.Text = "星の日は、" + string(day) + "とする。"
	s.egov.Add(r)
	return r
}
