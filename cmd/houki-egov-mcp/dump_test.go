package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDump(t *testing.T) {
	s := mirroredShell(t)
	dir := t.TempDir()
	path := filepath.Join(dir, "laws.jsonl")
	s.run(0, flagDump, path).prints().logs("[dump] …", "  DB: …", "  2026-03-10 時点: 法令 … 件、条文 … 件、削除 0 件", "  last_sync_date: 2026-03-09（次の差分は --since 2026-03-09）", "[完了] …")
	full, err := os.ReadFile(path)
	s.must(err)
	if piped := s.run(0, flagDump, "-", flagOffline).stdout.String(); piped != string(full) || piped == "" {
		t.Errorf("standard output has %d bytes, and the file %d", len(piped), len(full))
	}
	s.run(0, flagDump, "-", flagSince, "2026/3/9").prints()

	amended := s.amend("2026-03-10")
	s.egov.SetToday("2026-03-11")
	s.run(0, flagSync)
	if changes := s.run(0, flagSince, "2026-03-09", flagDump, "-").stdout.String(); !strings.Contains(changes, amended.ID()) || len(changes) >= len(full) {
		t.Errorf("changes:\n%s", changes)
	}

	s.run(1, flagDump, path, flagSince, "2026-01-01").logs("⋮", "[ERROR] 2026-01-01 から何が変わったかは…2026-03-09 〜 2026-03-10…")
	kept, err := os.ReadFile(path)
	s.must(err)
	if left, _ := os.ReadDir(dir); string(kept) != string(full) || len(left) != 1 {
		t.Errorf("a failed dump left %v, with %d of %d bytes", left, len(kept), len(full))
	}
	s.run(0, flagDump, path)
}

func TestDumpRefuses(t *testing.T) {
	s := mirroredShell(t)
	dir := t.TempDir()
	other := filepath.Join(dir, "all_xml.zip")
	s.must(os.WriteFile(other, []byte("PK"), 0o644))
	s.run(1, flagDump, other).logs("⋮", "[ERROR] …上書きしません…")
	s.run(1, flagDump, dir).logs("⋮", "[ERROR] …上書きしません…")
	s.run(1, flagDump, filepath.Join(dir, "missing", "laws.jsonl")).logs("⋮", "[ERROR] …フォルダーがありません")
	s.run(2, flagDump, "-", flagSince, "昨日")
	newShell(t).run(1, flagDump, filepath.Join(dir, "laws.jsonl")).logs("⋮", "[ERROR] ミラーがまだありません", "  全件をダウンロードして…")
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}
