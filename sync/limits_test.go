package sync_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// inTheAct changes the XML of the sample act's current revision.
func inTheAct(change func(string) string) func(entry) []entry {
	return func(e entry) []entry {
		if strings.HasPrefix(e.name, egovtest.SampleActCurrent) {
			e.content = change(e.content)
		}
		return []entry{e}
	}
}

func TestAFilePastALimitFailsAlone(t *testing.T) {
	article := func(content string) string { return `<Article Num="99">` + content + "</Article>" }
	for want, added := range map[string]string{
		"入れ子が上限":       article(strings.Repeat("<a>", 300) + strings.Repeat("</a>", 300)),
		"要素の数が上限":      strings.Repeat(article(strings.Repeat("<a/>", 700_000)), 3),
		"条や別表の数が上限":    strings.Repeat(article(""), 100_001),
		"条・項・号の語の数が上限": article(strings.Repeat("前条、", 1_000_001)),
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t, egovtest.Sample())
			total := s.mustImport(s.repack(s.egov.Full("2026-03-09"), inTheAct(strings.NewReplacer("</MainProvision>", added+"</MainProvision>").Replace)))
			if got := total.Total(); got.Upserted != 9 || len(got.Failures) != 1 || !strings.Contains(got.Failures[0].Err.Error(), want) {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestLargeFilesWaitForEachOther(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	heavy := `<Article Num="99"><!--` + strings.Repeat("条", 800_000) + "--></Article></MainProvision>"
	result := s.mustImport(s.repack(s.egov.Full("2026-03-09"), replacing(".xml", "</MainProvision>", heavy)))
	if got := result.Total(); got.Upserted != 10 {
		t.Errorf("%+v", got)
	}
}

func TestAListPastALimitIsRefused(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	row := func(n int) string { return fmt.Sprintf(",,,,,,,,,,,,/502AC%010d/20200401_000000000000000,\n", n) }
	var many strings.Builder
	for n := range 250_000 {
		many.WriteString(row(n))
	}
	for _, c := range [][2]string{
		{"1 行の長さが上限", strings.Repeat(",", 100_000)},
		{"1 行の長さが上限", strings.Repeat(",\"\n\"", 100_000)},
		{"読めない行が上限", strings.Repeat("x\n", 1001)},
		{"行の数が上限", strings.Repeat(",\n", 2_000_000)},
		{"版の数が上限", strings.Repeat(row(1), 2001)},
		{"版の数が上限", many.String()},
	} {
		_, err := sync.OpenArchive(s.repack(s.egov.Full("2026-03-09"), editing(".csv", func(list string) string { return list + c[1] })))
		if !errors.Is(err, sync.ErrBadArchive) || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("error %v, want %q", err, c[0])
		}
	}
}

func TestStatedSizesAreNotTrusted(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	day := egovtest.Archive{Day: "2026-03-09", Daily: true, Rows: s.egov.Full("2026-03-09").Rows[:1]}
	id, xml := day.Rows[0].ID(), day.Rows[0].Bytes()
	for _, c := range []struct {
		stated uint64
		rows   int
		want   error
	}{
		{uint64(len(xml)), 1, nil},
		{10, 1, sync.ErrBadArchive},
		{1 << 20, 1, sync.ErrBadArchive},
		{law.MaxXMLBytes + 1, 1, law.ErrMalformed},
		{1 << 40, 1, sync.ErrBadArchive},
		{law.MaxXMLBytes, 600, sync.ErrBadArchive},
	} {
		listed := day
		for len(listed.Rows) < c.rows {
			listed.Rows = append(listed.Rows[:len(listed.Rows):len(listed.Rows)], day.Rows[0])
		}
		var packed bytes.Buffer
		out := zip.NewWriter(&packed)
		w, err := out.Create("R080309.csv")
		noError(t, err)
		_, err = w.Write(listed.CSV())
		noError(t, err)
		w, err = out.CreateRaw(&zip.FileHeader{Name: id + ".xml", CRC32: crc32.ChecksumIEEE(xml), CompressedSize64: uint64(len(xml)), UncompressedSize64: c.stated})
		noError(t, err)
		_, err = io.Copy(w, bytes.NewReader(xml))
		path := filepath.Join(t.TempDir(), day.Name())
		noError(t, errors.Join(err, out.Close(), os.WriteFile(path, packed.Bytes(), 0o600)))
		a, err := sync.OpenArchive(path)
		if err == nil {
			if c.rows == 1 {
				_, err = a.XML(law.RevisionID(id))
			}
			noError(t, a.Close())
		}
		if !errors.Is(err, c.want) {
			t.Errorf("%d bytes stated, in %d rows: %v, want %v", c.stated, c.rows, err, c.want)
		}
	}
}

func TestAnotherLawsXMLIsNeverStoredUnderARevisionsName(t *testing.T) {
	world := egovtest.Sample()
	renumbered := func(num string) func(string) string {
		return strings.NewReplacer("平成二十七年法律第九百一号", num).Replace
	}
	for name, c := range map[string]struct {
		edit    func(entry) []entry
		refused bool
	}{
		"another law's file":        {inTheAct(func(string) string { return string(world.Revisions(egovtest.SampleLonger)[0].Bytes()) }), true},
		"another year":              {inTheAct(renumbered("平成二十六年法律第九百一号")), true},
		"another era":               {inTheAct(renumbered("昭和二十七年法律第九百一号")), true},
		"another serial number":     {inTheAct(renumbered("平成二十七年法律第九百二号")), true},
		"another kind":              {inTheAct(renumbered("平成二十七年政令第九百一号")), true},
		"other numerals":            {inTheAct(renumbered("平成27年法律第901号")), false},
		"a list that spells it off": {replacing(".csv", "環境省令第", "環境省・総務省令第", "年法律第", "年法第"), false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, world)
			unreadable := s.mustImport(s.repack(world.Full("2026-03-09"), c.edit)).Census.Unreadable
			served := s.selected(egovtest.SampleAct, egovtest.SampleToday).Revision != nil
			if served == c.refused || c.refused != (len(unreadable) > 0) || c.refused && !strings.Contains(unreadable[0].Reason, "別の法令") {
				t.Fatalf("served: %v; unreadable %v", served, unreadable)
			}
			s.syncOn(egovtest.SampleToday)
			s.wantText(egovtest.SampleToday, egovtest.SampleActCurrent, mirror.Confirmed)
		})
	}
}

func TestTwoTextsOfOneRevisionAreRefused(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	for _, added := range []string{"", "\n"} {
		_, err := s.syncer.Import(t.Context(), []string{s.repack(s.egov.Full("2026-03-09"), func(e entry) []entry {
			if !strings.HasPrefix(e.name, egovtest.SampleActCurrent) {
				return []entry{e}
			}
			return []entry{e, {"backup/" + e.name, e.content + added, e.modified}}
		})}, nil)
		if (err == nil) != (added == "") || err != nil && !strings.Contains(err.Error(), "backup/"+egovtest.SampleActCurrent) {
			t.Errorf("with %q added to the copy: %v", added, err)
		}
	}
}

func TestAnAmendmentsDateInTheXMLIsNotThePromulgation(t *testing.T) {
	for attributes, want := range map[[2]string]law.Day{
		{`Era="Heisei"`, `Era="Reiwa"`}:              "2015-06-10", // the list's
		{`PromulgateDay="10"`, `PromulgateDay="11"`}: "2015-06-11",
	} {
		s := newSite(t, egovtest.Sample())
		s.mustImport(s.repack(s.egov.Full("2026-03-09"), replacing(".xml", attributes[:]...)))
		got := s.wantText(egovtest.SampleToday, egovtest.SampleActCurrent, mirror.Confirmed).Revision.Promulgated
		if past := s.selected(egovtest.SampleAct, "2020-01-01"); got != want || past.Standing != mirror.Unproven {
			t.Errorf("%v: promulgated %s, want %s; in 2020 %+v", attributes, got, want, past)
		}
	}
}
