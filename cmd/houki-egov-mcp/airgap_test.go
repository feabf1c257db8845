package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestWhatIsPrefetchedCrossesAnAirGap(t *testing.T) {
	outside, inside := mirroredShell(t), newShell(t)
	carry := func(flags ...string) {
		bundle := filepath.Join(t.TempDir(), "laws.bundle")
		outside.run(0, append([]string{flagExport, bundle}, flags...)...)
		inside.run(0, flagOffline, flagImport, bundle)
	}
	type answer struct {
		Code string
		Meta struct {
			Source   string
			Revision string `json:"law_revision_id"`
		}
		Saved struct{ Path string }
	}
	call := func(exit int, args ...string) (got answer) {
		t.Helper()
		inside.must(json.Unmarshal([]byte(inside.run(exit, slices.Concat([]string{flagOffline, flagJSON, flagCall}, args)...).stdout.String()), &got))
		return got
	}
	repealed := []string{"get_law", "law_name=夜間広告塔臨時措置法", "article=1", "at=2020-01-01"}

	outside.run(0, flagPrefetch, "星空法").prints("星空保全法（" + egovtest.SampleAct + "）: 5 版と添付ファイル … 件を保存しました")
	carry()
	inside.egov.SetToday("2026-03-20")
	for at, want := range map[string]string{"2018-01-01": egovtest.SampleActFirst, "2020-03-31": egovtest.SampleActFirst, "2020-04-01": egovtest.SampleActPast} {
		if got := call(0, "get_law", "law_name=星空保全法", "article=1", "at="+at).Meta; got.Revision != want || got.Source != "mirror" {
			t.Errorf("at %s: %+v, want %s from the mirror", at, got, want)
		}
	}
	saved, err := os.ReadFile(call(0, "get_attachment", "law_name=星空保全法", "src="+egovtest.SamplePDF, "save=true").Saved.Path)
	if want := outside.egov.Revisions(egovtest.SampleAct)[0].Attachments[egovtest.SamplePDF]; err != nil || !slices.Equal(saved, want) {
		t.Errorf("the attachment is %q: %v", saved, err)
	}
	if got := call(1, "get_law", "law_name=飛行郵便事業法", "article=1", "at=2020-01-01"); got.Code != "SOURCE_UNAVAILABLE" {
		t.Errorf("the past of a law that was not prefetched: %+v", got)
	}
	call(1, repealed...)

	outside.run(0, flagPrefetch, "夜間広告塔臨時措置法")
	carry(flagSince, "2026-03-09")
	if got := call(0, repealed...).Meta; got.Revision != outside.egov.Revisions(egovtest.SampleRepealed)[0].ID() {
		t.Errorf("a repealed law, after a bundle of changes: %+v", got)
	}
	if inside.dials.Load() != 0 {
		t.Error("the inside used the network")
	}
}

func TestABundleWithoutChangesTakesNoTime(t *testing.T) {
	s, bundle := mirroredShell(t), filepath.Join(t.TempDir(), "laws.bundle")
	s.run(0, flagExport, bundle, flagSince, "2026-03-09")
	s.run(0, flagOffline, flagImport, bundle).logs("⋮", "  ingest 完了: 0 件 upsert (0 ms)", "⋮")
}

func TestCheckPointsOutAGraphOfOtherRules(t *testing.T) {
	s := mirroredShell(t)
	w, err := s.dir.Lock()
	s.must(err)
	outdated := w.State.Snapshot
	outdated.CitationRules = 0
	s.must(errors.Join(w.Publish(outdated), w.Close()))
	s.run(0, "--check").prints("⋮", "[WARN] 参照関係や用語の表は別の版の規則で…--repair")
	s.run(0, flagRepair).logs("⋮", "  …参照関係をこの版の規則で作り直しました", "⋮")
	s.run(0, "--check").prints("⋮", "[OK] …")
}

func TestHistoryFromNothingThenPrefetch(t *testing.T) {
	s := newShell(t)
	s.run(0, flagHistory).logs("[bulk-download-everything] …", "⋮", "  履歴: 1 / 9 法令、残り約 …(ETA …)", "⋮", "[完了] 9 法令の履歴と 5 版の本文を取得しました…", "  2017-04-01 以降…")
	s.run(0, flagOffline, flagCall, "search_fulltext", "keyword=伝書鳩", "at=2018-01-01")
	s.run(0, flagPrefetch, "星空法")
	s.egov.ResetRequests()
	s.run(0, flagPrefetch, "星空法")
	s.run(0, flagHistory).logs("⋮", "[完了] 0 法令の履歴と 0 版の本文を取得しました…", "⋮")
	if s.egov.Count("law_data")+s.egov.Count("attachment") != 0 {
		t.Errorf("requests %v", s.egov.Requests())
	}
}

func TestPrefetchMakesALawsPastSearchable(t *testing.T) {
	s := mirroredShell(t)
	search := []string{flagOffline, flagCall, "search_fulltext", "keyword=飛行郵便事業法 伝書鳩", "at=2018-01-01"}
	s.run(1, search...)
	s.run(0, flagPrefetch, "飛行郵便事業法")
	if found := s.run(0, search...).stdout.String(); !strings.Contains(found, "伝書鳩通信事業法") {
		t.Errorf("found\n%s", found)
	}
	if _, cached := cache.New(filepath.Join(s.home, ".cache", "houki-egov-mcp", "cache"), cache.Options{}).Peek("xml/" + s.egov.Revisions(egovtest.SampleRenamed)[0].ID()); cached {
		t.Error("the text is in the cache too")
	}
}
