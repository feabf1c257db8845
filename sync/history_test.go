package sync_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// pastTexts is how many of the sample's revisions its full zip lacks.
const pastTexts = 5

func (s *site) downloadHistory(ctx context.Context, progress func(sync.HistoryProgress)) (sync.HistoryResult, error) {
	return s.syncer.DownloadHistory(ctx, sync.HistoryOptions{Progress: progress, FirstBatch: 1, Backoff: time.Microsecond})
}

func (s *site) mustDownloadHistory() sync.HistoryResult {
	s.Helper()
	result, err := s.downloadHistory(s.Context(), nil)
	noError(s.T, err)
	return result
}

// wantEveryDay compares each law with the stand-in, on and before the day of each of its revisions.
func (s *site) wantEveryDay() {
	s.Helper()
	laws, err := s.listing()
	noError(s.T, err)
	for _, id := range laws {
		for _, r := range s.egov.Revisions(id) {
			for _, day := range []law.Day{mirror.HistoryBegins, r.Enforced.Add(-1), r.Enforced} {
				if want, ok := s.egov.InForce(id, day); ok && day >= mirror.HistoryBegins && day < s.egov.Today() && want.RepealStatus == "" {
					s.wantXML(day, want)
				}
			}
		}
	}
}

func (s *site) listing() (ids []string, err error) {
	laws, err := newSite(s.T, s.egov.World).syncer.Client.AllLaws(s.Context(), "")
	for _, l := range laws {
		ids = append(ids, l.Info.ID)
	}
	return ids, err
}

func (s *site) wantNothingFetchedTwice() {
	s.Helper()
	requests := slices.DeleteFunc(s.egov.Requests(), func(r string) bool { return !strings.Contains(r, "/api/2/law_") })
	slices.Sort(requests)
	if len(slices.Compact(slices.Clone(requests))) != len(requests) {
		s.Errorf("requests %q", requests)
	}
}

func TestADownloadedHistoryAnswersOnAnyDayAndTravels(t *testing.T) {
	s := mirrored(t)
	before := s.bundle("")
	if got := s.selected(egovtest.SampleAct, "2021-01-15"); got.Standing != mirror.Unproven {
		t.Fatalf("before the download: %+v", got)
	}
	if result := s.mustDownloadHistory(); result.Laws != 9 || result.Texts != pastTexts || !result.Record.Covers("2019-01-01") || result.Record.Covers("2017-03-31") {
		t.Errorf("%+v", result)
	}
	if result := s.mustDownloadHistory(); result.Laws+result.Texts != 0 {
		t.Errorf("a second run: %+v", result)
	}
	s.wantNothingFetchedTwice()
	for name, s := range map[string]*site{"the mirror": s, "a replica": s.replica(s.bundle("")), "an updated replica": s.replica(before, s.bundle("2026-03-09"))} {
		t.Log(name)
		s.wantSound()
		s.wantEveryDay()
		rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
		for at, want := range map[string]string{"2022-03-31": "~" + egovtest.SampleRepealed, "2022-04-01": "!~" + egovtest.SampleRepealed} {
			rig.Call(t, "search_fulltext", mcptest.Args{"keyword": "広告塔", "at": at}).Check(mcptest.Want{"source": "bulk", "hits": want})
		}
		rig.Call(t, "get_law", mcptest.Args{"law_name": "夜間広告塔臨時措置法", "article": "1"}).Check(mcptest.Want{"notices.*.kind": "repealed"})
		rig.Call(t, "get_citing_articles", mcptest.Args{"law_name": "星空法", "article": "4", "at": "2018-01-01"}).Check(mcptest.Want{"citing.*.law_id": "~" + egovtest.SampleOrder})
		rig.Call(t, "get_law_revisions", mcptest.Args{"law_name": "星空法"}).Check(mcptest.Want{"revisions.#": "5", "notices": "(absent)"})
		rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "星空法", "from": "2018-01-01", "to": "2021-01-01"}).Check(mcptest.Want{"to.law_revision_id": egovtest.SampleActPast})
	}
}

func TestAnUpdateThatLeavesOutTheHistoryDoesNotClaimIt(t *testing.T) {
	s := mirrored(t)
	s.mustDownloadHistory()
	s.syncOn("2026-03-15")
	inside := s.replica(s.file(s.egov.Full("2026-03-14")))
	inside.mustImport(s.bundle("2026-03-14"))
	if state := inside.state(); state.Covers("2019-01-01") {
		t.Errorf("%+v", state.Record)
	}
}

func TestHistoryFillsTheDaysBetweenTwoArchives(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.mustImport(s.file(s.egov.Full("2019-07-01")), s.file(s.egov.Full("2026-03-09"))) // the first has SampleActPast as pending
	s.mustDownloadHistory()
	s.wantEveryDay()
	if n := s.egov.Count("law_data"); n != 1 {
		t.Errorf("%d texts were fetched, want only the repeal's", n)
	}
}

func TestTheDictionarysLawsComeFirst(t *testing.T) {
	const civilCode = "129AC0000000089"
	s := newSite(t, egovtest.Sample())
	s.egov.Add(egovtest.Revision{LawID: "105AC0000000001", Title: "暦法", Enforced: "1873-01-01", Text: "第一条 暦を定める。"},
		egovtest.Revision{LawID: civilCode, Title: "仮民法", Enforced: "1898-07-16", Text: "第一条 星は万人のものとする。"})
	s.importFull("2026-03-09")
	var seen []sync.HistoryProgress
	_, err := s.downloadHistory(t.Context(), func(p sync.HistoryProgress) { seen = append(seen, p) })
	noError(t, err)
	if first := s.egov.Requests()[1]; !strings.HasSuffix(first, civilCode) {
		t.Errorf("it began with %s", first)
	}
	if first, last := seen[0], seen[len(seen)-1]; first.Done != 1 || first.Left <= 0 || last != (sync.HistoryProgress{Done: 11, Total: 11}) {
		t.Errorf("progress %+v", seen)
	}
}

func TestAnInterruptedHistoryIsPublishedAsFarAsItGot(t *testing.T) {
	s := mirrored(t)
	ctx, stop := context.WithCancel(t.Context())
	_, err := s.downloadHistory(ctx, func(p sync.HistoryProgress) {
		if p.Done == 6 {
			stop()
		}
	})
	if state := s.state(); !errors.Is(err, context.Canceled) || state.Covers("2019-01-01") {
		t.Fatalf("%v, %+v", err, state.Record)
	}
	s.wantXML("2019-01-01", s.egov.Revisions(egovtest.SampleRenamed)[0])
	s.mustDownloadHistory()
	s.wantNothingFetchedTwice()
	s.wantEveryDay()
}

func TestHistoryWaitsOutAnOutage(t *testing.T) {
	for name, fault := range map[string]egovtest.Fault{
		"maintenance":       {After: 5, Times: 60, Maintenance: true},
		"reset connections": {After: 5, Times: 30, Reset: true},
		"rate limits":       {After: 5, Times: 30, Status: 429},
		"a proxy's page":    {After: 5, Times: 30, Body: "<html>ログインしてください</html>"},
		"one endpoint":      {Match: "law_data", Times: 12, Status: 500},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			s.egov.Fail(fault)
			if result := s.mustDownloadHistory(); result.Texts != pastTexts || len(result.Failed) > 0 {
				t.Errorf("%+v, warnings %q", result, s.warnings)
			}
			s.wantEveryDay()
		})
	}
}

func TestHistoryGivesUpOnAnEndlessOutage(t *testing.T) {
	s := mirrored(t)
	s.egov.Fail(egovtest.Fault{After: 5, Status: 503})
	if _, err := s.downloadHistory(t.Context(), nil); !errors.Is(err, sync.ErrLongOutage) {
		t.Errorf("error %v", err)
	}
}

func TestATextThatEGovDoesNotGiveLeavesOnlyItsOwnDaysOpen(t *testing.T) {
	for name, c := range map[string]struct {
		fault    egovtest.Fault
		complete bool
	}{
		"refused": {egovtest.Fault{Status: 404, Body: `{"code":"404004"}`}, true},
		"failing": {egovtest.Fault{Status: 500}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			repealed := s.egov.Revisions(egovtest.SampleRepealed)[0]
			for _, id := range []string{egovtest.SampleActPast, repealed.ID()} {
				c.fault.Match = "law_data/" + id
				s.egov.Fail(c.fault)
			}
			result, err := s.downloadHistory(t.Context(), nil)
			if (err == nil) != c.complete || len(result.Refused)+len(result.Failed) != 2 || result.Record.Covers("2019-01-01") != c.complete {
				t.Fatalf("%v, %+v", err, result)
			}
			s.wantXML("2019-01-01", s.egov.Revisions(egovtest.SampleRenamed)[0])
			if got := s.selected(egovtest.SampleAct, "2021-01-15"); got.Standing != mirror.Unproven {
				t.Errorf("a day of the missing text: %+v", got)
			}
			s.egov.Heal()
			if result := s.mustDownloadHistory(); result.Texts != 2 {
				t.Errorf("%d texts once e-Gov gives them", result.Texts)
			}
			s.wantEveryDay()
		})
	}
}

func TestDailySyncsRunBesideAHistoryDownload(t *testing.T) {
	s := mirrored(t)
	beside := *s.syncer
	beside.Observer = sync.Silent{}
	days, synced := make(chan law.Day, 9), make(chan error, 1)
	go func() {
		var err error
		for day := range days {
			s.amend(day.Sub(egovtest.SampleToday)+1, day, day)
			s.egov.SetToday(day.Add(1))
			_, failure := beside.CatchUp(t.Context())
			err = errors.Join(err, failure)
		}
		synced <- err
	}()
	_, err := s.downloadHistory(t.Context(), func(p sync.HistoryProgress) {
		days <- egovtest.SampleToday.Add(p.Done - 1)
		if _, err := beside.DownloadHistory(t.Context(), sync.HistoryOptions{}); !errors.Is(err, sync.ErrHistoryRunning) {
			t.Errorf("a second download: %v", err)
		}
	})
	close(days)
	noError(t, errors.Join(err, <-synced))
	s.wantDataDate("2026-03-18")
	s.wantSound()
	s.wantEveryDay()
}

// prefetchAsFormat1 pins a law in a cache as the first release did.
func (s *site) prefetchAsFormat1(c *cache.Cache, lawID string) {
	history, err := s.syncer.Client.Revisions(s.Context(), lawID)
	noError(s.T, err)
	data, err := json.Marshal(history)
	noError(s.T, errors.Join(err, c.Pin("history/"+lawID, data)))
	for _, r := range s.egov.Revisions(lawID) {
		noError(s.T, c.Pin("xml/"+r.ID(), r.Bytes()))
	}
}

func TestWhatWasPinnedMovesIntoTheMirror(t *testing.T) {
	for name, write := range map[string]func(*site, *cache.Cache) *site{
		"of a format-1 mirror": func(s *site, c *cache.Cache) *site {
			s.openFixture("mirror", 1)
			s.syncer.Cache = c
			s.mustImport(s.file(s.egov.Daily("2025-12-10")))
			return s
		},
		"before there was a mirror": func(s *site, c *cache.Cache) *site {
			s.syncer.Cache = c
			s.importFull("2026-03-13")
			return s
		},
		"in a bundle": func(s *site, c *cache.Cache) *site {
			s.importFull("2026-03-13")
			s.syncer.Cache = c
			return s.replica(s.bundle(""))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, egovtest.Sample())
			s.egov.SetToday("2026-03-14")
			c := cache.New(t.TempDir(), cache.Options{Now: s.egov.Now})
			s.prefetchAsFormat1(c, egovtest.SampleAct)
			s.prefetchAsFormat1(c, egovtest.SampleRepealed)
			s = write(s, c)
			s.wantSound()
			s.wantXML("2018-01-01", s.egov.Revisions(egovtest.SampleAct)[0])
			s.wantXML("2018-01-01", s.egov.Revisions(egovtest.SampleRepealed)[0])
			pins := 0
			noError(t, s.syncer.Cache.Export(time.Time{}, func(name string, _ []byte) error {
				if cache.IsPinned(name) {
					pins++
				}
				return nil
			}))
			if state := s.state(); pins != 2 || state.Format != mirror.Format || state.Migrated != mirror.Format {
				t.Errorf("%d pins, want the two histories; state %+v", pins, state)
			}
		})
	}
}

// The first release wrote this bundle on 2027-01-04, after --prefetch of two of the sample's laws.
func TestAFormat1BundleBringsWhatWasPrefetched(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.egov.SetToday("2027-01-04")
	s = s.replica(filepath.Join("testdata", "formats", "prefetched-1.bundle"))
	s.wantSound()
	rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
	for name, want := range map[string]string{"伝書鳩通信事業法 伝書鳩": egovtest.SampleRenamed, "夜間広告塔臨時措置法 広告塔": egovtest.SampleRepealed} {
		rig.Call(t, "search_fulltext", mcptest.Args{"keyword": name, "at": "2018-01-01"}).Check(mcptest.Want{"hits.0.law_id": want})
	}
}

func TestALawWithHundredsOfRevisions(t *testing.T) {
	s := mirrored(t)
	for n := 1; n <= 300; n++ {
		day := law.Day("2018-01-01").Add(n / 2 * 7) // two a day
		s.amend(n, day, day, func(r *egovtest.Revision) {
			r.Text += "\n第二条 前条の日は、星空保全法第四条の例による。"
		})
	}
	s.mustDownloadHistory()
	s = s.replica(s.bundle(""))
	s.wantSound()
	for _, day := range []law.Day{"2018-01-01", "2019-06-30", "2026-03-09"} {
		want, _ := s.egov.InForce(egovtest.SampleNoArticle, day)
		s.wantXML(day, want)
	}
}

func TestAFormat1MirrorAnswersWithoutBeingWritten(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.egov.SetToday("2026-03-14")
	s.openFixture("mirror", 1)
	files := func() (list []string) {
		noError(t, filepath.Walk(string(s.syncer.Dir), func(path string, info os.FileInfo, err error) error {
			list = append(list, path, info.ModTime().String())
			return err
		}))
		return list
	}
	before := files()
	rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
	rig.Call(t, "search_fulltext", mcptest.Args{"keyword": "正誤による"}).Check(mcptest.Want{"hits.0.law_id": egovtest.SampleAct})
	rig.Call(t, "get_law", mcptest.Args{"law_name": "星空法", "article": "4の2", "at": "2021-01-15"}).Check(mcptest.Want{"meta.law_revision_id": egovtest.SampleActPast})
	rig.Call(t, "get_citing_articles", mcptest.Args{"law_name": "星空法", "article": "4"}).Check(mcptest.Want{"citing.*.law_id": "~" + egovtest.SampleOrder})
	s.wantSound()
	s.replica(s.bundle("")).wantSound()
	if !slices.Equal(files(), before) {
		t.Errorf("the folder has changed:\n%v\nwas\n%v", files(), before)
	}
}

func TestASyncFetchesTheTextThatSettlesARevisionThatIsBehind(t *testing.T) {
	first := egovtest.Revision{LawID: "420AC0000000950", Title: "提灯法", Enforced: "2018-04-01", Text: "第一条 提灯を普及する。\n第二条 三日以内に届け出る。\n附則\nこの法律は、公布の日から施行する。"}
	pending := first.Change(egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-05-01"}, "2026-10-01", "三日", "七日")
	current := first.Change(egovtest.Amendment{AmendID: "507AC0000000952", AmendPromulgated: "2025-06-01"}, "2025-10-01", "普及", "継承")
	s := newSite(t, egovtest.New(egovtest.SampleToday, first, current, pending))
	s.importFull("2026-03-09")
	s.syncOn("2026-03-11")
	s.syncOn("2026-03-12")
	s.wantNothingFetchedTwice()
	rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
	for article, want := range map[string]string{"1": "~継承", "2": "~七日"} {
		rig.Call(t, "get_law", mcptest.Args{"law_name": "提灯法", "article": article, "at": "2026-10-01"}).Check(mcptest.Want{"markdown": want})
	}
}
