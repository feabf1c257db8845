package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func (s *shell) status() (got status) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.run(0, "--status", flagJSON).stdout.String()), &got))
	return got
}

func TestFullDownload(t *testing.T) {
	s := newShell(t)
	s.egov.Fail(egovtest.Fault{Match: "file_section=1", Cut: true, Times: 1})
	s.run(0, flagFull).prints().logs(
		"[bulk-download-everything] …",
		"  保存先 zip: "+filepath.Join(s.env["TMPDIR"], "houki-egov-bulk-…", "all_xml.zip"),
		"  DB:         "+string(s.dir),
		"[1/2] …", "  DL: 100% …", "  DL 完了: … KB / 0 ms / attempts=2",
		"[2/2] …", "⋮", "  ingest: 10 / 10 laws", "  ingest 完了: 10 件 upsert (0 ms)",
		"  last_sync_date: 2026-03-09", "[完了] 全体 0 ms")
	if got := s.status().Sync; got.LastFullDLAt != "2026-03-10T03:00:00.000Z" || got.TotalLaws != 10 || got.BulkSource != "all_xml" || strings.Contains(s.files(), "bulk-") {
		t.Errorf("record %+v, files %s", got, s.files())
	}
	s.egov.SetToday("2026-04-02")
	s.run(0, flagFull).logs("⋮", "  ingest 完了: 0 件 upsert, 9 件 unchanged (0 ms)", "  状態の更新: 1 件 …", "⋮")
}

func TestAFailedDownloadLeavesTheMirrorWhole(t *testing.T) {
	s := mirroredShell(t)
	before := s.files()
	s.env[envRetry] = "2"
	s.egov.Fail(egovtest.Fault{Body: "<html>ログインしてください</html>"})
	if s.run(1, flagFull).logs("⋮", "[ERROR] …zip ではないか…"); s.egov.Count("") != 2 {
		t.Errorf("requests %v", s.egov.Requests())
	}
	s.egov.Heal()
	s.egov.Fail(egovtest.Fault{Stall: true})
	j := s.start(flagFull)
	j.await(j.stderr, `\[1/2\]`)
	j.interrupt()
	if j.exits(1).logs("⋮", "[ERROR] 中断しました。ミラーは実行前のままです"); s.files() != before {
		t.Errorf("files\n%s\nwant\n%s", s.files(), before)
	}
}

func TestByDate(t *testing.T) {
	s := mirroredShell(t)
	s.amend("2026-03-10")
	s.amend("2026-03-12")
	s.egov.SetToday("2026-03-13")
	before := s.status().Sync.Record
	s.run(0, flagByDate, "20260310").prints().logs(
		"[bulk-download-by-date] update_date=20260310 …", "  保存先 zip: …houki-egov-diff-…R260310.zip", "  DB:         …",
		"[1/2] …", "  DL: 100% …", "  DL 完了: …B / 0 ms", "[2/2] …", "  ingest: 1 / 1 laws", "  ingest 完了: 1 件 upsert (0 ms)")
	s.run(0, flagByDate+"=20260311").logs("⋮", "[1/2] …", "  差分なし (HTTP 500)")
	s.egov.Fail(egovtest.Fault{Match: "update_date", Status: 500})
	s.run(1, flagByDate, "20260312").logs("⋮", "[ERROR] 更新法令一覧には 1 件あるのに…")
	if after := s.status(); fmt.Sprint(after.Sync.Record) != fmt.Sprint(before) || after.Revisions != 11 || s.egov.Requests()[0] != "HEAD /bulkdownload/" {
		t.Errorf("status %+v after %v", after, s.egov.Requests())
	}
}

func TestSync(t *testing.T) {
	s := mirroredShell(t)
	s.amend("2026-03-10")
	s.amend("2026-03-12")
	s.egov.SetToday("2026-03-13")
	s.egov.Fail(egovtest.Fault{Match: "HEAD", Status: 503, Times: 1})
	if s.run(1, flagSync).logs("[sync] 差分同期", "  DB: …", "[ERROR] …503…"); s.egov.Count("") != 1 {
		t.Errorf("requests %v", s.egov.Requests())
	}
	s.egov.Fail(egovtest.Fault{Match: "update_date=20260312", Status: 500, Times: 1})
	s.run(1, flagSync).prints().logs(
		"[sync] 差分同期", "  DB: "+string(s.dir),
		"  [1/5] 2026-03-09: 差分なし", "  [2/5] 2026-03-10: 1 件 upsert (…B, 0 ms)", "  [3/5] 2026-03-11: 差分なし",
		"  [4/5] 2026-03-12: 未取得…", "  [5/5] 2026-03-13: 差分なし",
		"[ERROR] 2026-03-12: …", "  last_sync_date: 2026-03-11（…1 件 upsert…再開します）")
	s.run(0, "--bulk-download-incremental").logs("⋮",
		"[完了] 3 日分を確認 (2026-03-11 〜 2026-03-13)、差分のあった日 1 日: 1 件 upsert, 0 件 unchanged、差分なし 2 日。全体 0 ms", "  last_sync_date: 2026-03-12")
	s.run(0, flagSync).logs("⋮", "[完了] …新しい版はありません（1 件 unchanged）…", "  last_sync_date: 2026-03-12")
	if got := s.status().Sync; got.LastFullDLAt != "2026-03-10T03:00:00.000Z" || got.TotalLaws != 12 || got.BulkSource != "incremental" {
		t.Errorf("record %+v", got)
	}

	s.env[envLimitDays] = "10"
	s.egov.SetToday("2026-04-02")
	s.run(0, flagSync).logs("⋮", "[sync] last_sync_date 2026-03-12 から 21 日…10 日…全件をダウンロードします", "⋮", "  last_sync_date: 2026-04-01", "  状態の更新: 1 件 …")

	s.egov.SetToday("2026-03-20")
	s.egov.ResetRequests()
	if s.run(0, flagSync).logs("⋮", "[完了] 0 日分を確認 …", "  last_sync_date: 2026-04-01"); s.egov.Count("") != 0 {
		t.Errorf("with a data date in the future: %v", s.egov.Requests())
	}
}

func TestImportNamesAMissingDay(t *testing.T) {
	s := newShell(t)
	s.amend("2026-03-12")
	s.egov.SetToday("2026-03-13")
	daily, full := s.zip(s.egov.Daily("2026-03-12")), s.zip(s.egov.Full("2026-03-09"))
	s.run(1, flagImport, daily).logs("⋮", "[ERROR] …全件の zip…")
	const gap = "[WARN] …2026-03-10 〜 2026-03-11…--no-changes-on…"
	s.run(0, flagImport, daily, full).prints().logs("⋮", "  ingest 完了: 11 件 upsert (0 ms)", "  last_sync_date: 2026-03-09", gap, "[完了] …")
	s.run(0, "--status").prints("⋮", gap)
	if gaps := s.status().Gaps; len(gaps) != 1 || gaps[0] != (mirror.Period{From: "2026-03-10", To: "2026-03-11"}) {
		t.Errorf("gaps %v", gaps)
	}
	s.run(0, flagImport, flagNoChanges, "２０２６／３／１０").logs("⋮", "  last_sync_date: 2026-03-10", "[WARN] …: 2026-03-11。…", "[完了] …")
	s.run(0, flagNoChanges, "20260310,令和8年3月11日", flagImport, daily).logs("⋮", "  last_sync_date: 2026-03-12", "[完了] …")
	if s.dials.Load() != 0 {
		t.Error("an import used the network")
	}
}

func TestStatus(t *testing.T) {
	s := mirroredShell(t)
	before := s.files()
	s.run(0, "--status").logs().prints(
		"[status] houki-egov-mcp v…", "  DB: "+string(s.dir), "  DB の場所の設定: 既定", "  laws:     8 (版: 10)", "  articles: …",
		"  sync:", "    last_sync_date:  2026-03-09", "    last_full_dl_at: 2026-03-10T03:00:00.000Z", "    days_since_sync: 1", "    staleness:       fresh",
		"  最新にするには: … --sync")
	s.egov.SetToday("2026-04-08")
	s.run(0, "--status").prints("⋮", "    days_since_sync: 30", "    staleness:       outdated", "  ⚠ …30 日… --sync")
	if s.files() != before || s.dials.Load() != 0 {
		t.Error("--status wrote or connected")
	}

	other, written := filepath.Join(filepath.Dir(string(s.dir)), "laws.db"), time.Date(2026, 1, 2, 3, 4, 0, 0, time.Local)
	s.must(os.WriteFile(other, make([]byte, 1843), 0o600))
	s.must(os.Chtimes(other, written, written))
	s.run(0, "--status").prints("…", "…", "…", "[WARN] …: laws.db (1.8 KB, 2026-01-02 03:04)…", "⋮")
}

func TestOverdueAndUnreadableRevisionsAreReported(t *testing.T) {
	s := mirroredShell(t)
	late := s.amend("2026-03-10")
	s.egov.Replace(late.ID(), func(r *egovtest.Revision) { r.Overdue, r.XML = true, []byte("<Law>") })
	s.egov.SetToday("2026-03-12")
	const overdue = "[WARN] …(2026-03-11)… 1 件…--bulk-download-everything"
	s.run(0, flagSync).logs("⋮", "  [2/4] 2026-03-10: 0 件 upsert, 1 件 failed (…)", "⋮", "[完了] …読めなかった版 1 件…", "  last_sync_date: 2026-03-11", overdue)
	s.run(0, "--status").prints("⋮", "[WARN] 読めなかった版が 1 件…", "    "+late.ID()+" 星の日に関する法律: …", overdue)
}

func TestAMirrorThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*shell)
		says  string
	}{
		"a newer format":     {func(s *shell) { s.editState(`"format": \d+`, `"format": 99`) }, "  プログラムを新しい版に…"},
		"an unreadable file": {func(s *shell) { s.editState(`"format"`, `format`) }, "  …--repair"},
		"a file in its place": {func(s *shell) {
			s.must(os.RemoveAll(string(s.dir)))
			s.must(os.WriteFile(string(s.dir), []byte("SQLite format 3"), 0o600))
		}, "[ERROR] ミラー…"},
		"a foreign store": {func(s *shell) { s.must(os.WriteFile(s.dir.StorePath(1), make([]byte, 1<<16), 0o600)) }, "[ERROR] …mirror.db…"},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirroredShell(t)
			c.spoil(s)
			before := s.files()
			for _, args := range [][]string{{flagFull}, {flagSync}, {flagByDate, "20260309"}, {"--status", flagJSON}} {
				s.run(1, args...).logs("⋮", c.says, "⋮")
			}
			s.run(1, "--status").prints("[status] …", "  DB: …", "  DB の場所の設定: 既定")
			if s.files() != before || s.dials.Load() != 0 {
				t.Errorf("%d connections, files\n%s\nwant\n%s", s.dials.Load(), s.files(), before)
			}
		})
	}
}

func TestOnlyAFullArchiveMakesAMirror(t *testing.T) {
	s := newShell(t)
	s.run(1, flagSync).logs("[sync] 差分同期", "  DB: …", "[sync] …--bulk-download-everything")
	s.run(1, flagByDate, "20260309").logs("⋮", "[ERROR] …", "  …--bulk-download-everything")
	if got := s.status(); got.Exists || got.Sync != nil || s.files() != "" || s.dials.Load() != 0 {
		t.Errorf("status %+v, %d connections, files %s", got, s.dials.Load(), s.files())
	}
}

func TestABadDataDateIsMendedByADownload(t *testing.T) {
	s := mirroredShell(t)
	s.editState(`"last_sync_date": "[^"]*"`, `"last_sync_date": "soon"`)
	s.run(1, "--status").prints("⋮", "  articles: …").logs("[ERROR] …soon", "  …--bulk-download-everything")
	s.run(0, flagFull)
	s.run(0, "--status").prints("⋮", "    last_sync_date:  2026-03-09", "⋮")
}

func TestCall(t *testing.T) {
	s := mirroredShell(t)
	s.run(0, flagCall, "get_law", "law_name=星空法", "article=1").logs().prints("# 星空保全法 第1条", "⋮")
	s.run(0, flagCall, "search_law", "keyword=星空保全法施行").prints(egovtest.SampleOrder+"  星空保全法施行令（…", "⋮", "全 2 件のうち 2 件", "⋮")
	s.run(1, flagCall, "get_law", "law_name=星空法", "article=99").prints().logs("[ERROR] ARTICLE_NOT_FOUND: …", "⋮")
	var answer struct{ Code string }
	s.must(json.Unmarshal([]byte(s.run(1, flagJSON, flagCall, "get_law").stdout.String()), &answer))
	if answer.Code != "INVALID_ARGUMENT" {
		t.Errorf("code %q", answer.Code)
	}
	args := []string{flagCall, "get_citing_articles", "law_name=星空法", "article=4"}
	s.run(0, args...)
	s.env[envTools] = "core"
	s.run(1, args...).logs("[ERROR] UNKNOWN_TOOL: …", "⋮")
}

func TestRender(t *testing.T) {
	for answer, want := range map[string]string{
		`{"z":1,"a":null,"tags":["甲","乙"],"text":"一\n二\u001b"}`: "z: 1\ntags: 甲, 乙\ntext:\n  一\n  二\ufffd",
		`{"rows":[{"名":"a|b"},{"名":"民法","n":2}]}`:               "rows:\n  | 名   | n |\n  | ---- | - |\n  | a\\|b |   |\n  | 民法 | 2 |",
		`{"rows":[{"law":{"id":1}}]}`:                           "rows:\n  [1]:\n    law:\n      id: 1",
	} {
		if got := render(mcp.Result{JSON: []byte(answer)}); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", answer, got, want)
		}
	}
	if got := render(mcp.Result{Value: worded{}}); got != "本文\n\n⚠ 古い" {
		t.Errorf("a response with its own text gives %q", got)
	}
}

type worded struct{}

func (worded) Text() string    { return "本文\n" }
func (worded) Warning() string { return "古い" }

func TestSizesAndTimes(t *testing.T) {
	got := []string{cache.Size(1023), cache.Size(1843), cache.Size(2288858), cache.Size(5003636000), duration(518 * time.Millisecond), duration(1500 * time.Millisecond), duration(170 * time.Second)}
	if want := "1023 B|1.8 KB|2.2 MB|4.66 GB|518 ms|1.5 s|2m50s"; strings.Join(got, "|") != want {
		t.Errorf("%q, want %s", got, want)
	}
}
