//go:build unix

// Package crashtest kills, starves and misfeeds the built program while servers answer from its mirror.
package crashtest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	gosync "sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

var binary string

func TestMain(m *testing.M) {
	if setting := os.Getenv(downloaderVariable); setting != "" {
		os.Exit(runDownloader(setting))
	}
	dir, err := os.MkdirTemp("", "houki-egov-crashtest-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "houki-egov-mcp")
	out, err := exec.Command("go", "build", "-o", binary, "../../cmd/houki-egov-mcp").CombinedOutput()
	code := 1
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const laws = 6

// rig is a mirror of invented laws that are all amended together, edition after edition. Each says
// its edition in its text and its revision id, so an answer that mixes two generations shows.
type rig struct {
	*testing.T
	home, inbox, temp string
	dir               mirror.Dir
	today             law.Day
	egov              *httptest.Server
	world             atomic.Pointer[egovtest.World]
	edition           int
	// published is the last edition that a writer reported as done.
	published atomic.Int64
	// user is whom the program runs as; nil is the test's own.
	user *syscall.Credential
}

// newRig returns a rig with edition 1 in a mirror under home.
func newRig(t *testing.T, home string) *rig {
	r := &rig{T: t, home: home, inbox: t.TempDir(), temp: t.TempDir(), today: law.DayOf(time.Now())}
	r.dir = mirror.Dir(filepath.Join(home, "houki-egov-mcp", "mirror"))
	r.egov = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.HasPrefix(req.URL.Path, "/api/") { // a sync does without, and is not held to the API's pace
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		r.world.Load().ServeHTTP(w, req)
	}))
	t.Cleanup(r.egov.Close)
	r.amend()
	r.mustRun("--import", r.fullZip())
	r.published.Store(1)
	return r
}

// amend makes e-Gov publish the next edition, as of yesterday.
func (r *rig) amend() {
	r.edition++
	world, day := egovtest.New(r.today), r.today.Add(-1)
	for n := 1; n <= laws; n++ {
		first := egovtest.Revision{LawID: fmt.Sprintf("410AC%010d", n), Title: "第" + law.Kanji(n) + "灯台法", Enforced: "1998-04-01", Text: "第一条 灯台を置く。"}
		next := first.Amend(egovtest.Amendment{AmendID: fmt.Sprintf("507AC%010d", r.edition)}, day)
		next.Text = fmt.Sprintf("第一条 %sの光度は、ED%dとする。\n２ 前項の値は、ED%[2]dを超えない。\n", first.Title, r.edition)
		for article := 2; article < 30; article++ {
			next.Text += fmt.Sprintf("第%s条 前条の灯台は、%d年ごとに%d回点検する。\n", law.Kanji(article), article, n*r.edition)
		}
		world.Add(first, next)
	}
	r.world.Store(world)
}

func (r *rig) save(a egovtest.Archive) string {
	path := filepath.Join(r.inbox, a.Name())
	var zip bytes.Buffer
	noError(r.T, errors.Join(a.Write(&zip), os.WriteFile(path, zip.Bytes(), 0o644)))
	return path
}

func (r *rig) fullZip() string  { return r.save(r.world.Load().Full(r.today.Add(-1))) }
func (r *rig) dailyZip() string { return r.save(r.world.Load().Daily(r.today.Add(-1))) }

func (r *rig) bundle() string {
	other := &sync.Syncer{Dir: mirror.Dir(filepath.Join(r.inbox, "other")), Now: time.Now, Observer: sync.Silent{}}
	noError(r.T, os.RemoveAll(string(other.Dir)))
	_, err := other.Import(r.Context(), []string{r.fullZip()}, nil)
	noError(r.T, err)
	path := filepath.Join(r.inbox, "laws.bundle")
	_, err = other.Export(r.Context(), path, "")
	noError(r.T, err)
	return path
}

// writers are the ways to take in the latest edition.
var writers = []func(*rig) []string{
	func(*rig) []string { return []string{"--sync"} },
	func(*rig) []string { return []string{"--bulk-download-everything"} },
	func(r *rig) []string { return []string{"--import", r.dailyZip()} },
	func(r *rig) []string { return []string{"--import", r.fullZip()} },
	func(r *rig) []string { return []string{"--import", r.bundle()} },
}

func (r *rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), program, args...)
	cmd.Env = []string{"XDG_CACHE_HOME=" + r.home, "TMPDIR=" + r.temp, "HOUKI_EGOV_BASE_URL=" + r.egov.URL}
	cmd.SysProcAttr, cmd.Dir = &syscall.SysProcAttr{Credential: r.user}, "/"
	return cmd
}

// finish runs a command, sends it the signal if it still runs after that long, and returns its
// output and its exit code, which is -1 if the signal ended it.
func (r *rig) finish(cmd *exec.Cmd, signal os.Signal, after time.Duration) (string, int) {
	r.Helper()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	noError(r.T, cmd.Start())
	defer time.AfterFunc(after, func() { _ = cmd.Process.Signal(signal) }).Stop()
	_ = cmd.Wait()
	return out.String(), cmd.ProcessState.ExitCode()
}

// hung is when a run is taken never to end. SIGQUIT makes it say where it is.
const hung = time.Minute

func (r *rig) run(args ...string) (string, int) {
	return r.finish(r.command(binary, args...), syscall.SIGQUIT, hung)
}

func (r *rig) mustRun(args ...string) string {
	r.Helper()
	out, code := r.run(args...)
	if code != 0 {
		r.Fatalf("%v: exit %d\n%s", args, code, out)
	}
	return out
}

// files lists the mirror's folder and its state.
func (r *rig) files() string {
	state, err := os.ReadFile(r.dir.StatePath())
	noError(r.T, err)
	return fmt.Sprint(r.glob(string(r.dir), "*"), string(state))
}

func (r *rig) glob(dir, pattern string) []string {
	found, err := filepath.Glob(filepath.Join(dir, pattern))
	noError(r.T, err)
	return found
}

var editionMark = regexp.MustCompile(`(?:ED|_507AC0*)(\d+)`)

// serve starts two servers, and calls them until the test ends.
func (r *rig) serve() {
	var callers gosync.WaitGroup
	var done atomic.Bool
	for range 2 {
		cmd := r.command(binary, "--offline")
		cmd.Cancel = nil // it ends when its input does
		in, err := cmd.StdinPipe()
		noError(r.T, err)
		out, err := cmd.StdoutPipe()
		noError(r.T, errors.Join(err, cmd.Start()))
		callers.Go(func() {
			if err := r.keepCalling(in, bufio.NewReader(out), &done); err != nil {
				r.Error(err)
			}
			if err := errors.Join(in.Close(), cmd.Wait()); err != nil {
				r.Errorf("the server: %v", err)
			}
		})
	}
	r.Cleanup(func() { done.Store(true); callers.Wait() })
}

func (r *rig) keepCalling(in io.Writer, out *bufio.Reader, done *atomic.Bool) error {
	ask := func(method, params string) (string, error) {
		if _, err := fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params); err != nil {
			return "", err
		}
		return out.ReadString('\n')
	}
	if _, err := ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`); err != nil {
		return err
	}
	calls := []struct {
		params string
		marks  int // at least
	}{
		{`{"name":"search_fulltext","arguments":{"keyword":"光度"}}`, laws},
		{`{"name":"get_law","arguments":{"law_name":"第三灯台法","article":"1"}}`, 3},
	}
	seen := 0
	for n := 0; n < len(calls) || !done.Load(); n++ {
		call, floor := calls[n%len(calls)], max(seen, int(r.published.Load()))
		line, err := ask("tools/call", call.params)
		var answer struct{ Result *struct{ IsError bool } }
		if err = errors.Join(err, json.Unmarshal([]byte(line), &answer)); err != nil || answer.Result == nil || answer.Result.IsError {
			return errors.Join(fmt.Errorf("a failed answer: %s", line), err)
		}
		var editions []int
		for _, mark := range editionMark.FindAllStringSubmatch(line, -1) {
			edition, _ := strconv.Atoi(mark[1])
			editions = append(editions, edition)
		}
		if len(editions) < call.marks || slices.Min(editions) != slices.Max(editions) || editions[0] < floor {
			return fmt.Errorf("editions %v, want one and at least %d: %s", editions, floor, line)
		}
		seen = editions[0]
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

// wantSound checks the mirror as --check does, without the cost of a process.
func (r *rig) wantSound(after string) {
	r.Helper()
	health, err := (&sync.Syncer{Dir: r.dir}).Check(r.Context())
	if err != nil || !health.Sound() {
		r.Fatalf("%v %v %v after\n%s", err, health.Store, health.Index, after)
	}
}

// wantRecovery requires that a sync works, and leaves nothing of earlier runs.
func (r *rig) wantRecovery() {
	r.Helper()
	r.amend()
	r.mustRun("--sync")
	r.published.Store(int64(r.edition))
	r.mustRun("--check")
	// The state and the lock; the current and previous generations, and one for each server.
	if left := r.glob(string(r.dir), "*"); len(left) > 6 || len(r.glob(string(r.dir), ".*"))+len(r.glob(r.temp, "*")) > 0 {
		r.Errorf("left behind: %v %v", left, r.glob(r.temp, "*"))
	}
}
