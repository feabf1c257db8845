package main

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const lighting = `{"keyword":"屋外照明"}`

func (s *shell) zeroASegment() {
	s.Helper()
	segments, err := filepath.Glob(filepath.Join(s.dir.IndexPath(1), "store", "*.zap"))
	s.must(err)
	data, err := os.ReadFile(segments[0])
	s.must(err)
	clear(data[len(data)/2:][:4096])
	s.must(os.WriteFile(segments[0], data, 0o600))
}

func (s *shell) wantIn(answer string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			s.Errorf("%s is not in %s", part, answer)
		}
	}
}

func TestHealthFollowsDamageAndRepair(t *testing.T) {
	s := mirroredShell(t)
	server := s.start(flagHTTP, "127.0.0.1:0")
	origin := server.await(server.stderr, `listening on (http://.*)/mcp`)[1]
	for _, step := range []struct {
		do     func()
		status int
	}{{func() {}, 200}, {s.zeroASegment, 503}, {func() { s.run(0, flagRepair) }, 200}} {
		step.do()
		if status, body := s.request(http.DefaultClient, http.MethodGet, origin+"/healthz", ""); status != step.status {
			t.Errorf("status %d, want %d: %s", status, step.status, body)
		}
	}
	server.interrupt()
}

func TestADaemonRepairsDamageItself(t *testing.T) {
	for name, damage := range map[string]func(*shell){
		"index": (*shell).zeroASegment,
		"state": func(s *shell) { s.editState(`"total_laws": `, `"total_laws": 1`) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := mirroredShell(t)
			s.run(0, flagSync)
			server := s.start(flagAutoSync)
			server.await(server.stderr, "次の同期を待ちます")
			damage(s)
			server.await(server.stderr, "修復しました")
			s.wantIn(server.ask(1, "search_fulltext", lighting), egovtest.SampleAct)
			s.run(0, "--check")
		})
	}
}

func TestADaemonStartsOnADamagedState(t *testing.T) {
	s := mirroredShell(t)
	s.editState(`(?s).*`, "")
	daemon := s.start(flagDaemon)
	daemon.await(daemon.stderr, "(?s)修復しました.*同期しました")
	daemon.interrupt()
	daemon.exits(0)
}

func TestACallDuringTheFirstDownload(t *testing.T) {
	s := newShell(t)
	s.egov.Fail(egovtest.Fault{Match: "file_section=1", Stall: true})
	downloading := s.start(flagAutoSync)
	s.wantIn(downloading.ask(1, "search_fulltext", lighting), "最初のダウンロード", `retryable\":true`)
	for s.egov.Count("file_section=1") == 0 {
		runtime.Gosched()
	}
	for _, server := range []*job{downloading, s.start()} {
		answer := server.ask(2, "get_citing_articles", `{"law_name":"`+egovtest.SampleAct+`","article":"1"}`)
		s.wantIn(answer, "SOURCE_UNAVAILABLE", "MB を受信", `retryable\":true`)
		if strings.Contains(answer, flagFull) {
			t.Errorf("advises a command that would be busy: %s", answer)
		}
	}
	downloading.interrupt()
	downloading.exits(0)
	s.run(1, flagCall, "find_articles", "question=照明").logs("⋮", "…"+flagFull+"…", "⋮")
}
