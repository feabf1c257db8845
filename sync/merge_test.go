package sync_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

func (s *site) export(since law.Day) (string, bundle.Summary) {
	s.Helper()
	path := filepath.Join(s.TempDir(), "laws.zip") // the name says nothing
	done, err := s.syncer.Export(s.Context(), path, since)
	noError(s.T, err)
	return path, done.Summary
}

func (s *site) bundle(since law.Day) string {
	s.Helper()
	path, _ := s.export(since)
	return path
}

// replica returns another mirror, with no network, that has imported the files one by one.
func (s *site) replica(paths ...string) *site {
	s.Helper()
	r := &site{T: s.T, egov: s.egov}
	r.syncer = &sync.Syncer{Dir: mirror.Dir(filepath.Join(s.TempDir(), "mirror")), Now: s.syncer.Now, Observer: r, Cache: cache.New(s.TempDir(), cache.Options{})}
	for _, path := range paths {
		r.mustImport(path)
	}
	return r
}

func (s *site) wantSound() {
	s.Helper()
	health, err := s.syncer.Check(s.Context())
	if err != nil || !health.Sound() {
		s.Fatalf("check: %v %v %v", err, health.Store, health.Index)
	}
}

// wantSameAs compares every fact, and through the check every text.
func (s *site) wantSameAs(other *site) {
	s.Helper()
	if s.wantSound(); s.contents() != other.contents() {
		s.Fatalf("got\n%s\nwant\n%s", s.contents(), other.contents())
	}
}

func (s *site) correct(id, addition string) {
	s.egov.Replace(id, func(r *egovtest.Revision) { r.Text += "\n第九十九条 " + addition })
}

func TestBundlesGiveTheSameMirrorInAnyOrder(t *testing.T) {
	s := mirrored(t)
	first := s.bundle("")
	s.amend(1, "2026-03-11", "2026-03-12")
	s.correct(egovtest.SampleActCurrent, "正誤による。")
	s.egov.Repeal(egovtest.SampleLonger, egovtest.Amendment{AmendID: "508AC0000000050"}, "2026-03-12")
	s.syncOn("2026-03-14")
	second, update := s.bundle(""), s.bundle("2026-03-09")
	s.egov.Withdraw(egovtest.SampleActProvisional)
	s.amend(2, "2026-03-20", "2026-04-01")
	s.syncOn("2026-04-03")
	s.mustImport(s.file(s.egov.Full("2026-04-02")))
	third := s.bundle("")
	last, summary := s.export("2026-03-13")
	if summary.Texts != 1 {
		t.Errorf("%d texts since 03-13, want the one that is new: a full archive renews no text", summary.Texts)
	}
	for name, paths := range map[string][]string{
		"whole": {third}, "forwards": {first, second, third}, "backwards": {third, second, first},
		"updates": {first, update, last}, "again": {first, update, last, update, first, last},
	} {
		t.Run(name, func(*testing.T) { s.replica(paths...).wantSameAs(s) })
	}
	together := s.replica()
	together.mustImport(last, update, first)
	together.wantSameAs(s)
	before := together.state()
	if together.mustImport(second); together.state().Generation != before.Generation || before.BulkSource != "bundle" {
		t.Errorf("an old bundle changed %+v into %+v", before, together.state())
	}
}

func TestAnOlderBundleAddsHistory(t *testing.T) {
	s := mirrored(t)
	r := s.replica(s.bundle(""), s.replica(s.file(s.egov.Full("2021-01-15"))).bundle(""))
	r.wantDataDate("2026-03-09")
	r.wantText("2021-01-15", egovtest.SampleActPast, mirror.Confirmed)
	r.wantText("2026-03-09", egovtest.SampleActCurrent, mirror.Confirmed)
}

func TestAnUpdateCarriesWhatCameLate(t *testing.T) {
	s := mirrored(t)
	s.syncOn("2026-03-14")
	r := s.replica(s.bundle(""))
	late := s.amend(1, "2026-03-11", "2026-03-11")
	s.syncOn("2026-03-15")
	r.mustImport(s.bundle("2026-03-13"))
	r.wantText("2026-03-14", late.ID(), mirror.Confirmed)
	r.wantSameAs(s)
}

func TestAnUpdateWithoutItsBaseClaimsNothingItLacks(t *testing.T) {
	s := mirrored(t)
	base := s.bundle("")
	s.amend(1, "2026-03-20", "2026-03-20")
	s.syncOn("2026-03-22")
	held := s.replica(base, s.bundle("2026-03-15"))
	if state := held.state(); state.DataDate() != "2026-03-09" || fmt.Sprint(state.Gaps()) != "[{2026-03-10 2026-03-15}]" {
		t.Errorf("data date %s, gaps %v", state.DataDate(), state.Gaps())
	}
	update := s.bundle("2026-03-21")
	if _, err := s.replica().syncer.Import(t.Context(), []string{update}, nil); !errors.Is(err, mirror.ErrNoMirror) {
		t.Errorf("with no mirror: %v", err)
	}
	behind := s.replica(base)
	before := behind.contents()
	_, err := behind.syncer.Import(t.Context(), []string{update}, nil)
	if !errors.Is(err, sync.ErrNoBase) || !strings.Contains(err.Error(), "--since 2026-03-09") || behind.contents() != before {
		t.Errorf("without a text: %v", err)
	}
}

func TestABundleCarriesTheCacheAndUnreadableRevisions(t *testing.T) {
	s := mirrored(t)
	s.syncer.Cache = cache.New(t.TempDir(), cache.Options{})
	s.syncer.Cache.Put("attachment", []byte("%PDF"))
	s.amend(1, "2026-03-10", "2026-03-10", func(r *egovtest.Revision) { r.XML = []byte("<Law>") })
	s.egov.SetToday("2026-03-11")
	s.mustImport(s.file(s.egov.Daily("2026-03-10")))
	r := s.replica(s.bundle(""))
	r.wantSameAs(s)
	if entry, _ := r.syncer.Cache.Peek("attachment"); string(entry.Data) != "%PDF" || r.selected(egovtest.SampleNoArticle, "2026-03-10").Unreadable == nil {
		t.Errorf("cached %q\n%s", entry.Data, r.contents())
	}
}

func TestARefusedBundleChangesNothing(t *testing.T) {
	s := mirrored(t)
	r := s.replica(s.bundle(""))
	s.syncOn("2026-03-20")
	future := s.bundle("")
	part := s.egov.Full("2026-03-12")
	part.Rows = part.Rows[:1]
	partial := s.replica(s.file(part)).bundle("")
	s.egov.SetToday("2026-03-15")
	before := r.contents()
	for path, want := range map[string]string{future: "時計", partial: sync.ErrPartialArchive.Error()} {
		if _, err := r.syncer.Import(t.Context(), []string{path}, nil); err == nil || !strings.Contains(err.Error(), want) || r.contents() != before {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestExportOverwritesOnlyBundlesAndNeedsNoLock(t *testing.T) {
	s := mirrored(t)
	w, err := s.syncer.Dir.Lock()
	noError(t, err)
	defer func() { noError(t, w.Close()) }()
	earlier := s.bundle("")
	for path, allowed := range map[string]bool{earlier: true, s.syncer.Dir.StatePath(): false, s.file(s.egov.Full("2026-03-09")): false, t.TempDir(): false} {
		before, _ := os.ReadFile(path)
		_, err := s.syncer.Export(t.Context(), path, "")
		if after, _ := os.ReadFile(path); (err == nil) != allowed || string(after) != string(before) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := s.syncer.Export(t.Context(), earlier, "2026-03-10"); err == nil {
		t.Error("exported since a day past the data date")
	}
}

func TestExportRemovesOnlyWhatAKilledExportLeft(t *testing.T) {
	s := mirrored(t)
	path := s.bundle("")
	whole, err := os.ReadFile(path)
	noError(t, err)
	for name, c := range map[string]struct {
		content []byte
		age     time.Duration
		kept    bool
	}{
		".tmp-KILLED": {whole[:100], 2 * time.Hour, false}, ".tmp-RUNNING": {whole[:100], 0, true},
		".tmp-notes": {[]byte("notes"), 2 * time.Hour, true}, "old.bundle": {whole, 2 * time.Hour, true},
	} {
		file := filepath.Join(filepath.Dir(path), name)
		noError(t, errors.Join(os.WriteFile(file, c.content, 0o644), os.Chtimes(file, time.Time{}, time.Now().Add(-c.age))))
		_, err := s.syncer.Export(t.Context(), path, "")
		if _, gone := os.Stat(file); err != nil || (gone == nil) != c.kept {
			t.Errorf("%s: %v, %v", name, err, gone)
		}
	}
}

func TestReplicasAnswerIdentically(t *testing.T) {
	s, _ := withHistory(t)
	path := s.bundle("")
	answers := func(s *site) (all string) {
		rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
		for _, call := range [][2]string{
			{"search_fulltext", `{"keyword":"する","limit":30}`}, {"search_fulltext", `{"keyword":"施行","at":"2021-01-15"}`},
			{"search_law", `{"keyword":"星空"}`}, {"get_law", `{"law_name":"星空法","article":"4"}`},
			{"get_law_revisions", `{"law_name":"星空法"}`}, {"get_citing_articles", `{"law_name":"星空法","article":"4"}`},
		} {
			all += strings.ReplaceAll(rig.Call(t, call[0], call[1]).Check(nil).JSON, filepath.Base(filepath.Dir(string(s.syncer.Dir)))+"/mirror", "") + "\n"
		}
		return all
	}
	want := answers(s.replica(path))
	for range 3 {
		if got := answers(s.replica(path)); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}
