package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func toolCall(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, args)
}

const starDay = `{"law_name":"星の日に関する法律","article":"本則"}`

// ask calls a tool of a stdio server and returns the line of its answer.
func (j *job) ask(id int, tool, args string) string {
	j.Helper()
	_, err := fmt.Fprintln(j.stdin, toolCall(id, tool, args))
	j.must(err)
	return j.await(j.stdout, fmt.Sprintf(`.*"id":%d\b.*\n`, id))[0]
}

func (s *shell) request(client *http.Client, method, url, body string) (int, string) {
	req, _ := http.NewRequestWithContext(s.Context(), method, url, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	resp, err := client.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = resp.Body.Close() }()
	answer, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(answer)
}

func TestAServerFollowsTheMirrorAndTheCalendar(t *testing.T) {
	s := newShell(t)
	j := s.start(flagOffline)
	if answer := j.ask(1, "get_law", starDay); !strings.Contains(answer, `"isError":true`) {
		t.Errorf("with no mirror: %s", answer)
	}
	s.run(0, flagFull)
	for id, c := range []struct {
		today    law.Day
		revision string
	}{{"2026-03-31", egovtest.SampleActCurrent}, {"2026-04-01", egovtest.SampleActPending}} {
		s.egov.SetToday(c.today)
		if answer := j.ask(2+id, "get_law", `{"law_name":"星空法","article":"1"}`); !strings.Contains(answer, "版: "+c.revision) {
			t.Errorf("on %s: %s", c.today, answer)
		}
	}
	j.interrupt()
	j.exits(0)
}

func TestOfflineAttemptsNoConnection(t *testing.T) {
	s := mirroredShell(t)
	s.egov.SetToday("2028-01-01") // outdated, and past a provisional date: all that makes a call ask e-Gov
	calls := [][]string{
		{"get_law", "law_name=知らない法"}, {"get_law", "law_name=星空法", "at=2018-01-01"}, {"get_law", "law_name=星空法", "at=2029-01-01"},
		{"search_law", "keyword=知らない"}, {"get_law_revisions", "law_name=星空法"}, {"list_attachments", "law_name=星空法"},
		{"get_law_file", "law_name=星空法", "file_type=docx", "save=true"},
	}
	callAll := func(flags ...string) {
		for _, call := range calls {
			j := s.start(append(append(flags, flagCall), call...)...)
			if <-j.done; j.code == 2 || strings.Contains(j.stderr.String(), "INVALID_ARGUMENT") || strings.Contains(j.stderr.String(), "UNKNOWN_TOOL") {
				t.Errorf("%q: %s", call, j.stderr)
			}
		}
	}
	callAll(flagOffline)
	s.env[envOffline] = "1"
	callAll()
	for _, args := range [][]string{{flagFull}, {flagSync}, {flagByDate, "20260309"}, {flagDaemon}} {
		s.run(1, args...).logs("⋮", "[ERROR] オフライン…")
	}
	s.run(0, flagAutoSync).logs("⋮", "[server] 警告: オフライン…")
	if s.dials.Load() != 0 || s.egov.Count("") != 0 {
		t.Fatalf("%d connections: %v", s.dials.Load(), s.egov.Requests())
	}
	s.env[envOffline] = "0"
	if callAll(); s.dials.Load() == 0 {
		t.Error("these calls make no connection even when they may")
	}
}

func TestSixtyFourClientsDuringSyncs(t *testing.T) {
	s := mirroredShell(t)
	server := s.start(flagHTTP, "127.0.0.1:0")
	origin := server.await(server.stderr, `listening on (http://.*)/mcp`)[1]
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	var clients sync.WaitGroup
	var finished atomic.Bool
	for n := range 64 {
		clients.Go(func() {
			call, want := toolCall(n, "get_law", starDay), "星の日"
			if n%2 == 0 {
				call, want = toolCall(n, "search_fulltext", `{"keyword":"屋外照明"}`), egovtest.SampleAct
			}
			for last := false; !last; {
				if last = finished.Load(); last && n%2 == 1 {
					want = "星の日は、2026-03-12とする"
				}
				if code, answer := s.request(client, http.MethodPost, origin+"/mcp", call); code != 200 || strings.Contains(answer, `"isError":true`) || !strings.Contains(answer, want) {
					t.Errorf("HTTP %d without %s: %s", code, want, answer)
					return
				}
			}
		})
	}
	func() {
		defer clients.Wait()
		defer finished.Store(true)
		for day := egovtest.SampleToday; day <= "2026-03-12"; day = day.Add(1) {
			s.amend(day)
			s.egov.SetToday(day.Add(1))
			s.run(0, flagSync)
		}
	}()
	if _, metrics := s.request(client, http.MethodGet, origin+"/metrics", ""); !strings.Contains(metrics, "houki_egov_mirror_age_seconds 129600\n") {
		t.Errorf("metrics %s", metrics)
	}
	client.CloseIdleConnections()
	server.interrupt()
	server.exits(0)
}

func TestHealthNeedsAMirrorOrEGov(t *testing.T) {
	s := newShell(t)
	server := s.start(flagHTTP, "127.0.0.1:0", flagOffline)
	address := server.await(server.stderr, `listening on http://(.*)/mcp`)[1]
	without, _ := s.request(http.DefaultClient, http.MethodGet, "http://"+address+"/healthz", "")
	s.run(0, flagFull)
	if with, body := s.request(http.DefaultClient, http.MethodGet, "http://"+address+"/healthz", ""); without != 503 || with != 200 || !strings.Contains(body, "2026-03-09") {
		t.Errorf("HTTP %d, then %d %s", without, with, body)
	}
	s.run(1, flagHTTP, address).logs("[server] fatal error: …")
	s.run(2, flagHTTP, ":0").logs("ERROR: …" + envToken + "…")
}

func TestSeveralServersSyncOneMirror(t *testing.T) {
	s := newShell(t)
	s.egov.Fail(egovtest.Fault{Match: "file_section=1", Stall: true, Times: 1})
	stuck := s.start(flagAutoSync)
	for s.egov.Count("file_section=1") == 0 {
		stuck.ask(len(stuck.stdout.String()), "explain_law_type", `{"name":"政令"}`)
	}
	waiting := s.start(flagAutoSync, flagSchedule, "30 5 * * *")
	waiting.await(waiting.stderr, "次の同期を待ちます")
	s.run(1, flagDaemon).logs("⋮", "[ERROR] 別のプロセス…")
	s.must(stuck.stdin.Close())
	stuck.exits(0)

	team := s.start(flagHTTP, "127.0.0.1:0", flagDaemon)
	team.await(team.stderr, "同期しました.*last_sync_date=2026-03-09")
	if answer := waiting.ask(1, "get_law", starDay); !strings.Contains(answer, "mirror") || strings.Contains(answer, `"isError":true`) {
		t.Errorf("answer %s", answer)
	}
	daemon := s.start(flagDaemon)
	daemon.await(daemon.stderr, "次の同期を待ちます.*2026-03-11T06:")
	s.run(1, flagDaemon).logs("⋮", "[ERROR] 別の --daemon…")
	s.run(0, flagSync)
	for _, j := range []*job{waiting, team, daemon} {
		j.interrupt()
		j.exits(0)
	}
}
