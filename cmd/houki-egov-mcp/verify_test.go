package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folderOf writes files, given as name and content in turn, to a new folder.
func (s *shell) folderOf(files ...string) string {
	s.Helper()
	folder := s.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		s.must(os.MkdirAll(filepath.Dir(path), 0o700))
		s.must(os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return folder
}

func (s *shell) wordFile(body string) string {
	s.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	file, err := archive.Create("word/document.xml")
	s.must(err)
	_, err = io.WriteString(file, `<w:document xmlns:w="w">`+body+`</w:document>`)
	s.must(err)
	s.must(archive.Close())
	return out.String()
}

func TestVerifyReportsEachFileOfAFolder(t *testing.T) {
	s := mirroredShell(t)
	folder := s.folderOf(
		"a.pdf", "%PDF-1.7", "b.txt", "\x90\xaf\x8b\xf3\x96\x40", "photo.png", "", "~$c.docx", "", ".git/notes.txt", "星空保全法99条",
		"c.docx", s.wordFile("<w:p/><w:p><w:r><w:t>星空保全法第</w:t></w:r><w:r><w:t>9</w:t></w:r><w:r><w:t>9条</w:t></w:r></w:p>"),
		"rules/d.md", "# 規程\n\n星空保全法3条\n星空保全法4条2項\n")
	j := s.run(1, flagVerify, folder, filepath.Join(folder, "none.txt"))
	lines := strings.Split(strings.TrimSpace(j.stdout.String()), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], "c.docx:2: not_found: 星空保全法第99条: ") || !strings.Contains(lines[1], "d.md:4: pending_amendment: 星空保全法4条2項: ") {
		t.Errorf("printed %q", lines)
	}
	for _, want := range []string{"a.pdf: PDF", "b.txt: 文字コードが Shift_JIS", "none.txt: ファイルがありません", "photo.png: ", "読めないもの 3 件"} {
		if !strings.Contains(j.stderr.String(), want) {
			t.Errorf("no %q in %s", want, j.stderr)
		}
	}
	s.run(0, flagVerify, filepath.Join(folder, "rules")) // a coming change is no problem
	s.run(1, flagVerify, s.folderOf())
	s.run(2, flagVerify, folder, flagWrittenOn, "2030-01-01")
}

func TestVerifyFollowsStandardInputFromTheDayOfWriting(t *testing.T) {
	s := mirroredShell(t)
	s.egov.SetToday("2026-04-02")
	verify := func(flags ...string) string {
		j := s.start(append([]string{flagVerify, "-", flagOffline, flagWrittenOn, "令和8年3月1日"}, flags...)...)
		_, err := io.WriteString(j.stdin, "星空法3条\n星空法15条")
		s.must(err)
		s.must(j.stdin.Close())
		return j.exits(1).stdout.String()
	}
	if out := verify(); !strings.HasPrefix(out, "-:2: moved: 星空法15条 → 星空法第16条: ") || strings.Count(out, "\n") != 1 {
		t.Errorf("printed %q", out)
	}
	var report verifyReport
	s.must(json.Unmarshal([]byte(verify(flagJSON)), &report))
	if c := report.Files[0].Citations; len(c) != 2 || c[1].Line != 2 || c[1].Now.Article != "16" || report.Summary.Problems != 1 {
		t.Errorf("reported %+v", report)
	}
}
