package sync_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func (s *site) mustImport(paths ...string) sync.Result {
	s.Helper()
	result, err := s.syncer.Import(s.Context(), paths, nil)
	noError(s.T, err)
	return result
}

// entry is a file in a zip that is being packed again.
type entry struct {
	name, content string
	modified      time.Time
}

// repack writes the archive with each of its files replaced by what edit returns.
func (s *site) repack(a egovtest.Archive, edit func(entry) []entry) string {
	s.Helper()
	in, err := zip.OpenReader(s.file(a))
	noError(s.T, err)
	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	for _, f := range in.File {
		if f.FileInfo().IsDir() {
			continue
		}
		r, err := f.Open()
		noError(s.T, err)
		content, err := io.ReadAll(r)
		noError(s.T, err)
		for _, e := range edit(entry{f.Name, string(content), f.Modified}) {
			w, err := out.CreateHeader(&zip.FileHeader{Name: e.name, Modified: e.modified})
			noError(s.T, err)
			_, err = io.WriteString(w, e.content)
			noError(s.T, err)
		}
	}
	noError(s.T, errors.Join(out.Close(), in.Close()))
	path := filepath.Join(s.TempDir(), "アーカイブ (2).zip")
	noError(s.T, os.WriteFile(path, packed.Bytes(), 0o600))
	return path
}

// editing changes the content of the files with that extension.
func editing(ext string, change func(string) string) func(entry) []entry {
	return func(e entry) []entry {
		if filepath.Ext(e.name) == ext {
			e.content = change(e.content)
		}
		return []entry{e}
	}
}

func replacing(ext string, pairs ...string) func(entry) []entry {
	return editing(ext, strings.NewReplacer(pairs...).Replace)
}

func TestArchivesGiveTheSameMirrorInAnyOrder(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	moved := s.amend(1, "2026-03-10", "2026-06-01", func(r *egovtest.Revision) { r.Comment = deadlineNote })
	corrected := s.amend(2, "2026-03-10", "2026-03-12")
	s.egov.SetToday("2026-03-11")
	s.egov.FixDate(moved.ID(), "2026-04-01")
	s.egov.Replace(corrected.ID(), func(r *egovtest.Revision) { r.Text = "第一条 誤りを正した。" })
	s.egov.SetToday("2026-04-05")
	var paths []string
	for _, a := range []egovtest.Archive{
		s.egov.Full("2021-03-01"), s.egov.Full("2026-03-09"), s.egov.Daily("2026-03-10"), s.egov.Daily("2026-03-11"),
		s.egov.Daily("2026-03-12"), s.egov.Full("2026-03-31"), s.egov.Daily("2026-04-01"),
	} {
		paths = append(paths, s.file(a))
	}
	s.mustImport(paths...)
	s.wantDataDate("2026-04-01")
	random := rand.New(rand.NewPCG(1, 2))
	for tried := 0; tried < 6; {
		if random.Shuffle(len(paths), reflect.Swapper(paths)); !strings.HasSuffix(paths[0], "all_xml.zip") {
			continue
		}
		tried++
		other := newSite(t, s.egov.World)
		for _, path := range append(slices.Clone(paths), paths[1]) {
			other.mustImport(path)
		}
		if got, want := other.contents(), s.contents(); got != want {
			t.Fatalf("in the order %v:\n%s\nwant\n%s", paths, got, want)
		}
	}
}

func TestAMissingDayIsNamedAndHoldsTheDataDate(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-03-10")
	later := s.amend(2, "2026-03-13", "2026-03-13")
	s.egov.SetToday("2026-03-14")
	result := s.mustImport(s.file(s.egov.Daily("2026-03-13")), s.file(s.egov.Daily("2026-03-10")))
	if want := []mirror.Period{{From: "2026-03-11", To: "2026-03-12"}}; !slices.Equal(result.Record.Gaps(), want) {
		t.Errorf("gaps %v, want %v", result.Record.Gaps(), want)
	}
	s.wantDataDate("2026-03-10")
	s.wantText("2026-03-14", later.ID(), mirror.Confirmed)
	_, err := s.syncer.Import(t.Context(), nil, []law.Day{"2026-03-12", "2026-03-11"})
	noError(t, err)
	if s.wantDataDate("2026-03-13"); s.egov.Count("") != 0 {
		t.Errorf("an import made requests: %v", s.egov.Requests())
	}
}

func TestARefusedImportChangesNothing(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-03-10")
	s.egov.SetToday("2026-03-12")
	good, full := s.file(s.egov.Daily("2026-03-10")), s.egov.Full("2026-03-11")
	whole, err := os.ReadFile(s.file(full))
	noError(t, err)
	write := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "all_xml.zip")
		noError(t, os.WriteFile(path, content, 0o600))
		return path
	}
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(flipped, []byte(egovtest.SampleActCurrent+".xml"))+200] ^= 1
	listedWith := func(at int, value byte) []byte { // changes a field of the list's entry in the directory
		changed := bytes.Clone(whole)
		const nameAt = 46
		changed[bytes.LastIndex(changed, []byte("all_law_list.csv"))-nameAt+at] = value
		return changed
	}
	part := full
	part.Rows = part.Rows[:2]
	encode := func(encoder interface{ String(string) (string, error) }) func(entry) []entry {
		return editing(".csv", func(text string) string {
			text, err := encoder.String(strings.TrimPrefix(text, "\ufeff"))
			noError(t, err)
			return text
		})
	}
	before := s.contents()
	for _, c := range []struct {
		path  string
		quiet law.Day
		want  string
	}{
		{path: filepath.Join(t.TempDir(), "none.zip"), want: "none.zip を開けません"},
		{path: t.TempDir(), want: "フォルダー"},
		{path: write(nil), want: "zip ではない"},
		{path: write([]byte("<html>エラー</html>")), want: "zip ではない"},
		{path: write(whole[:len(whole)-40]), want: "途中で切れて"},
		{path: write(egovtest.CrowdedZip(1_000_001, "a")), want: "項目の数が上限"},
		{path: write(flipped), want: "壊れています"},
		{path: write(listedWith(8, 1)), want: "all_law_list.csv: パスワード"},
		{path: write(listedWith(10, 9)), want: "圧縮方式（9 番）"},
		{path: s.file(part), want: "全件の zip ではない"},
		{path: s.file(s.egov.Full("2026-03-13")), want: "時計"},
		{path: s.repack(full, func(e entry) []entry { e.name += ".txt"; return []entry{e} }), want: "0 個"},
		{path: s.repack(full, func(e entry) []entry { return []entry{e, {name: "copy/" + e.name, content: e.content}} }), want: "2 個"},
		{path: s.repack(full, encode(japanese.ShiftJIS.NewEncoder())), want: "UTF-8"},
		{path: s.repack(full, encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder())), want: "UTF-8"},
		{path: s.repack(full, replacing(".csv", ",", ";")), want: "カンマ区切り"},
		{path: s.repack(full, replacing(".csv", "\ufeff", "法令一覧\r\n")), want: "先頭の行"},
		{path: s.repack(full, replacing(".csv", ",\r\n", "\r\n")), want: "2 行目: 「未施行」の列が欠けて"},
		{path: s.repack(full, replacing(".csv", "○", "?")), want: "○ でも空でも"},
		{path: good, quiet: "2026-03-10", want: "その日の差分です"},
		{path: good, quiet: "2026-03-12", want: "まだ終わっていない"},
	} {
		quiet := slices.DeleteFunc([]law.Day{c.quiet}, func(day law.Day) bool { return day == "" })
		_, err := s.syncer.Import(t.Context(), []string{good, c.path}, quiet)
		if _, _, generations := s.footprint(); err == nil || !strings.Contains(err.Error(), c.want) || s.contents() != before || generations != 1 {
			t.Errorf("error %v, want %q; %d generations", err, c.want, generations)
		}
	}
}

func TestADailyZipMakesNoMirror(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	_, err := s.syncer.Import(t.Context(), []string{s.file(s.egov.Daily("2025-05-23"))}, nil)
	if _, missing := os.Stat(string(s.syncer.Dir)); !errors.Is(err, mirror.ErrNoMirror) || missing == nil {
		t.Errorf("error %v; folder: %v", err, missing)
	}
}

func TestARepackedArchiveGivesTheSameMirror(t *testing.T) {
	clean := mirrored(t)
	local := func(at time.Time) time.Time { // the zone that a machine in Japan assumes for a DOS stamp
		return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), 0, 0, law.JST)
	}
	for name, edit := range map[string]func(entry) []entry{
		"Windows": func(e entry) []entry {
			return []entry{{`all_xml\` + strings.ReplaceAll(e.name, "/", `\`), e.content, e.modified}, {name: `all_xml\Thumbs.db`}}
		},
		"macOS": func(e entry) []entry {
			fork := "__MACOSX/all_xml/" + filepath.ToSlash(filepath.Dir(e.name)) + "/._" + filepath.Base(e.name)
			return []entry{{"all_xml/" + e.name, e.content, local(e.modified)}, {fork, "\x00\x05\x16\x07", time.Now()}, {name: "all_xml/.DS_Store"}}
		},
		"flat and in capitals":     func(e entry) []entry { e.name = strings.ToUpper(filepath.Base(e.name)); return []entry{e} },
		"LF, no BOM":               replacing(".csv", "\r\n", "\n", "\ufeff", ""),
		"CR alone":                 replacing(".csv", "\r\n", "\r"),
		"blank rows":               replacing(".csv", "\r\n", "\r\n,,,,,,,,,,,,,\r\n\r\n"),
		"a column more":            replacing(".csv", "\r\n", ",メモ\r\n"),
		"padded cells":             replacing(".csv", ",", " , "),
		"another circle":           replacing(".csv", "○", "〇"),
		"dates from a spreadsheet": replacing(".csv", "令和七年五月二十三日", "2025/5/23", "令和五年六月一日", "R5.6.1"),
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, clean.egov.World)
			if s.mustImport(s.repack(s.egov.Full("2026-03-09"), edit)); s.contents() != clean.contents() || s.warnings != nil {
				t.Errorf("warnings %q, contents\n%s\nwant\n%s", s.warnings, s.contents(), clean.contents())
			}
		})
	}
}

func TestXMLAsEditorsSaveIt(t *testing.T) {
	clean := mirrored(t)
	want := clean.selected(egovtest.SampleAct, egovtest.SampleToday).Revision
	shiftJIS := func(text string) string {
		text, _ = japanese.ShiftJIS.NewEncoder().String(strings.Replace(text, "UTF-8", "Shift_JIS", 1))
		return text
	}
	for name, c := range map[string]struct {
		change func(string) string
		fault  string
	}{
		"a BOM":          {func(text string) string { return "\ufeff" + text }, ""},
		"CRLF":           {strings.NewReplacer("\n", "\r\n").Replace, ""},
		"no declaration": {func(text string) string { return text[strings.Index(text, "<Law "):] }, ""},
		"Shift_JIS":      {shiftJIS, "UTF-8"},
		"empty":          {func(string) string { return "" }, "ファイルが空です"},
		"cut short":      {func(text string) string { return text[:strings.LastIndex(text, "</LawBody>")] }, "閉じる前に終わって"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, clean.egov.World)
			result := s.mustImport(s.repack(s.egov.Full("2026-03-09"), func(e entry) []entry {
				if strings.HasPrefix(e.name, egovtest.SampleActCurrent) {
					e.content = c.change(e.content)
				}
				return []entry{e}
			}))
			got, unreadable := s.selected(egovtest.SampleAct, egovtest.SampleToday).Revision, result.Census.Unreadable
			if c.fault == "" && (got == nil || got.Header != want.Header || got.Units != want.Units) {
				t.Errorf("revision %+v, want %+v; unreadable %v", got, want, unreadable)
			}
			if c.fault != "" && (got != nil || len(unreadable) != 1 || !strings.Contains(unreadable[0].Reason, c.fault)) {
				t.Errorf("revision %+v, unreadable %v, want %q", got, unreadable, c.fault)
			}
		})
	}
}

func TestRenewedStampsNeverMakeAnArchiveNewer(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.amend(1, "2026-03-06", "2026-03-06")
	for stamp, want := range map[string]law.Day{
		"2026-03-09 15:02": "2026-03-09", // e-Gov's own
		"2026-03-20 10:30": "2026-03-06",
		"2026-03-20 15:40": "2026-03-06",
		"2026-12-01 09:00": "2026-03-06",
		"1980-01-01 00:00": "2026-03-06",
	} {
		a, err := sync.OpenArchive(s.repack(s.egov.Full("2026-03-09"), func(e entry) []entry { e.modified = inJapan(stamp); return []entry{e} }))
		noError(t, err)
		if noError(t, a.Close()); a.Date != want || (len(a.Notes) == 0) != (want == "2026-03-09") {
			t.Errorf("stamped %s: date %s, want %s; notes %q", stamp, a.Date, want, a.Notes)
		}
	}
}

func TestARowWithoutARevisionIsSkippedAndReported(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	full := s.egov.Full("2026-03-09")
	result := s.mustImport(s.repack(full, replacing(".csv", "/"+egovtest.SampleLonger+"/", "/?/", "未施行\r\n", "未施行\r\n法律,短い行\r\n")))
	if result.Total().Upserted != len(full.Rows)-1 || len(s.warnings) != 3 || !strings.Contains(s.warnings[0], "2 行目") {
		t.Errorf("counts %+v, warnings %q", result.Total(), s.warnings)
	}
}

func TestALostRowOfADailyZipDoesNotLeaveTheOldTextUnremarked(t *testing.T) {
	s := mirrored(t)
	old := s.selected(egovtest.SampleNoArticle, egovtest.SampleToday).Revision.ID
	amended := s.amend(1, "2026-03-10", "2026-03-10")
	s.egov.SetToday("2026-03-11")
	daily := s.egov.Daily("2026-03-10")
	daily.Rows = append(daily.Rows, s.egov.Full("2026-03-09").Rows...)
	result := s.mustImport(s.repack(daily, replacing(".csv", "/20260310_", "/?", "/20240401_", "/?")))
	if got := s.wantText("2026-03-11", string(old), mirror.Confirmed); got.Overdue == nil || string(got.Overdue.ID) != amended.ID() {
		t.Errorf("nothing casts doubt on the old text: %+v", got)
	}
	if got := result.Census.Unreadable; len(got) != 1 || string(got[0].ID) != amended.ID() {
		t.Errorf("unreadable %v", got)
	}
	s.wantText("2026-03-11", egovtest.SampleActCurrent, mirror.Confirmed) // its row was known
	s.syncOn("2026-03-11")
	s.wantText("2026-03-11", amended.ID(), mirror.Confirmed)
}
