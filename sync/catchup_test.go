package sync_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// failOn runs a sync that must end held at a day.
func (s *site) failOn(today, held law.Day) {
	s.Helper()
	s.egov.SetToday(today)
	_, err := s.syncer.CatchUp(s.Context())
	if stop, ok := errors.AsType[*sync.DayError](err); !ok || stop.Day != held {
		s.Fatalf("error %v, want one for %s", err, held)
	}
	s.wantDataDate(held.Add(-1))
}

func TestRedistributionConfirmsTheSameBytes(t *testing.T) {
	s := mirrored(t)
	s.syncOn("2026-04-01")
	s.wantText("2026-03-31", egovtest.SampleActCurrent, mirror.Confirmed)
	s.wantText("2026-04-01", egovtest.SampleActPending, mirror.Scheduled)
	result := s.syncOn("2026-04-02")
	if want := (sync.Counts{Unchanged: 1, StatusChanged: 1}); !reflect.DeepEqual(result.Total(), want) {
		t.Errorf("counts %+v, want %+v", result.Total(), want)
	}
	s.wantText("2026-04-01", egovtest.SampleActPending, mirror.Confirmed)
	s.wantText("2026-03-20", egovtest.SampleActCurrent, mirror.Confirmed)
}

func TestAnEarlyArrivalWaitsForItsDay(t *testing.T) {
	s := mirrored(t)
	early := s.amend(1, "2026-03-10", "2026-03-15", func(r *egovtest.Revision) { r.Early = true })
	s.egov.SetBuilt("2026-03-14") // today's zip, as if it were built at 15:00 in Japan
	s.syncOn("2026-03-14")
	s.wantDataDate("2026-03-14")
	s.wantText("2026-03-14", s.egov.Revisions(early.LawID)[0].ID(), mirror.Confirmed)
	s.wantText("2026-03-15", early.ID(), mirror.Confirmed)
}

func TestADayWithoutChangesCopiesNothing(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-05-01")
	s.syncOn("2026-03-11")
	before, contents := s.state(), s.contents()
	if s.syncOn("2026-03-11"); s.contents() != contents || !reflect.DeepEqual(s.state(), before) {
		t.Error("applying a day twice changed the mirror")
	}
	s.syncOn("2026-03-14")
	s.wantDataDate("2026-03-13")
	if after := s.state(); after.Generation != before.Generation || before.Generation != 2 {
		t.Errorf("generations %d and %d, want 2 for both", before.Generation, after.Generation)
	}
}

func TestAMissingZipHoldsTheDataDate(t *testing.T) {
	for name, faults := range map[string][]egovtest.Fault{
		"an outage":                    {{Match: "update_date=20260311", Status: 500}},
		"a 404":                        {{Match: "update_date=20260311", Status: 404}},
		"an outage of the list too":    {{Match: "20260311", Status: 500}},
		"a 503":                        {{Match: "update_date=20260311", Status: 503}},
		"a zip that is always cut off": {{Match: "update_date=20260311", Truncate: true}},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			first, hidden := s.amend(1, "2026-03-10", "2026-03-10"), s.amend(2, "2026-03-11", "2026-03-11")
			for _, fault := range faults {
				s.egov.Fail(fault)
			}
			s.failOn("2026-03-13", "2026-03-11")
			s.wantText("2026-03-10", first.ID(), mirror.Confirmed)
			s.egov.Heal()
			s.syncOn("2026-03-13")
			s.wantDataDate("2026-03-12")
			s.wantText("2026-03-11", hidden.ID(), mirror.Confirmed)
			s.footprint()
		})
	}
}

func TestADayNotBuiltYetIsNotLost(t *testing.T) {
	s := mirrored(t)
	late := s.amend(1, "2026-03-10", "2026-03-10")
	s.egov.SetBuilt("2026-03-09")
	s.failOn("2026-03-11", "2026-03-10")
	s.egov.SetBuilt("")
	s.syncOn("2026-03-11")
	s.wantText("2026-03-10", late.ID(), mirror.Confirmed)
}

func TestQuietDaysAreAskedForAgainForAWeek(t *testing.T) {
	s := mirrored(t)
	s.syncOn("2026-03-14")
	late := s.amend(1, "2026-03-11", "2026-03-11") // the list had said ０件
	s.syncOn("2026-03-16")
	s.wantText("2026-03-11", late.ID(), mirror.Confirmed)
	s.syncOn("2026-03-25")
	s.egov.ResetRequests()
	if days := s.syncOn("2026-03-25").Days; days[0].Day != "2026-03-17" || s.egov.Count("updatelawlists") != 0 {
		t.Errorf("began at %s with requests %v", days[0].Day, s.egov.Requests())
	}
}

func TestAFullDownloadClosesWhatDailyZipsCannot(t *testing.T) {
	for name, c := range map[string]struct {
		fault  egovtest.Fault
		held   []law.Day // the runs that end held at 2026-03-10
		closed law.Day
	}{
		"three unconfirmed days":     {egovtest.Fault{Match: "202603", Status: 500}, []law.Day{"2026-03-11", "2026-03-12"}, "2026-03-13"},
		"one zip lost for good":      {egovtest.Fault{Match: "update_date=20260310", Status: 500}, []law.Day{"2026-03-15", "2026-03-17"}, "2026-03-18"},
		"a gap of more than 90 days": {egovtest.Fault{Match: "update_date=202603", Status: 503}, nil, "2026-06-08"},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			missed := s.amend(1, "2026-03-10", "2026-03-10")
			s.egov.Fail(c.fault)
			s.egov.Fail(egovtest.Fault{Match: "/api/2/", Status: 500})
			for _, day := range c.held {
				s.failOn(day, "2026-03-10")
			}
			s.syncOn(c.closed)
			s.wantDataDate(c.closed.Add(-1))
			s.wantText(c.closed, missed.ID(), mirror.Confirmed)
			if n, state := s.egov.Count(fullRequest), s.state(); n != 1 || len(state.Gaps()) != 0 || state.HeldSince != "" {
				t.Errorf("%d full downloads, record %+v", n, state.Record)
			}
		})
	}
}

func TestAGapOfExactlyTheLimitUsesDailyZips(t *testing.T) {
	s := mirrored(t)
	s.syncOn(law.Day("2026-03-09").Add(90))
	if s.wantDataDate("2026-06-06"); s.egov.Count(fullRequest) != 0 || s.state().Generation != 2 {
		t.Errorf("%d full downloads, generation %d", s.egov.Count(fullRequest), s.state().Generation)
	}
}

// withFlippedBit returns the path of a zip in which the first law's XML is damaged.
func (s *site) withFlippedBit(a egovtest.Archive) string {
	path := s.file(a)
	s.damage(path, func(data []byte) []byte { data[bytes.Index(data, []byte(".xml"))+60] ^= 1; return data })
	return path
}

func TestADamagedMonthlyArchiveDoesNotHoldBackTheDays(t *testing.T) {
	s := mirrored(t)
	s.egov.SetToday("2026-04-10")
	damaged, err := os.ReadFile(s.withFlippedBit(s.egov.Full("2026-04-10")))
	noError(t, err)
	s.egov.Fail(egovtest.Fault{Match: fullRequest, Body: string(damaged), Header: map[string]string{"Content-Type": "application/octet-stream"}})
	result, err := s.syncer.Refresh(t.Context())
	if noError(t, err); len(result.Record.Fulls) != 1 || result.Record.DataDate() != "2026-04-09" {
		t.Errorf("%+v", result.Record)
	}
}

func TestAWrongOrDamagedDailyZipKeepsTheDaysBeforeIt(t *testing.T) {
	for name, spoil := range map[string]func(*site) string{
		"another day's": func(s *site) string { return s.file(s.egov.Daily("2026-03-10")) },
		"the full one":  func(s *site) string { return s.file(s.egov.Full("2026-03-11")) },
		"a flipped bit": func(s *site) string { return s.withFlippedBit(s.egov.Daily("2026-03-11")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			first := s.amend(1, "2026-03-10", "2026-03-10")
			s.amend(2, "2026-03-11", "2026-03-11")
			s.egov.ServeDay("2026-03-11", spoil(s))
			s.failOn("2026-03-12", "2026-03-11")
			s.wantText("2026-03-10", first.ID(), mirror.Confirmed)
		})
	}
}

func TestAReplacedRevisionIsNeverServed(t *testing.T) {
	for _, api := range []bool{true, false} {
		t.Run(fmt.Sprint("API up: ", api), func(t *testing.T) {
			s := mirrored(t)
			original := s.egov.Revisions(egovtest.SampleNoArticle)[0]
			provisional := s.amend(1, "2026-03-10", "2026-03-20", func(r *egovtest.Revision) { r.Comment = deadlineNote })
			s.syncOn("2026-03-11")
			s.wantText("2026-03-20", provisional.ID(), mirror.Provisional)
			s.egov.SetToday("2026-03-12")
			s.egov.FixDate(provisional.ID(), "2026-03-25")
			if !api {
				s.egov.Fail(egovtest.Fault{Match: "/api/2/", Status: 503})
			}
			s.syncOn("2026-03-13")
			if got := s.wantText("2026-03-20", original.ID(), mirror.Confirmed); (got.Overdue == nil) != api || (len(s.warnings) == 0) != api {
				t.Errorf("overdue %+v, warnings %q", got.Overdue, s.warnings)
			}
			if n := s.egov.Count("/api/2/law_revisions"); n != 2 {
				t.Errorf("%d requests for the history, want one for each sync", n)
			}
			s.egov.Heal()
			s.syncOn("2026-03-14")
			if got := s.selected(original.LawID, "2026-03-20"); got.Overdue != nil || len(got.Pending) != 1 {
				t.Errorf("once the API answers: overdue %+v, %d pending", got.Overdue, len(got.Pending))
			}
		})
	}
}

func TestARevisionThatMissesItsDayIsLookedUp(t *testing.T) {
	s := mirrored(t)
	s.egov.Withdraw(egovtest.SampleActPending) // no zip says so
	if result := s.syncOn("2026-04-03"); result.Census.Overdue != 0 {
		t.Errorf("%d overdue", result.Census.Overdue)
	}
	s.wantText("2026-04-03", egovtest.SampleActCurrent, mirror.Confirmed)
}

func TestTheAPIGivesTheOrderWithinADay(t *testing.T) {
	s := mirrored(t)
	s.amend(9, "2026-03-10", "2026-03-10")
	top := s.amend(3, "2026-03-10", "2026-03-10")
	s.syncOn("2026-03-11")
	s.wantText("2026-03-11", top.ID(), mirror.Confirmed)
}

func TestAnOldHistoryWithdrawsNothing(t *testing.T) {
	s := mirrored(t)
	original := s.egov.Revisions(egovtest.SampleNoArticle)[0]
	pending := s.amend(1, "2026-03-10", "2026-03-20")
	s.egov.Fail(egovtest.Fault{Match: "law_revisions", Body: fmt.Sprintf(`{"law_info":{"law_id":%q},"revisions":[{"law_revision_id":%q}]}`, original.LawID, original.ID())})
	s.syncOn("2026-03-11")
	s.wantText("2026-03-20", pending.ID(), mirror.Scheduled)
}

func TestARepealIsLearntFromTheAPIOrTheFullArchive(t *testing.T) {
	for _, api := range []bool{true, false} {
		s := mirrored(t)
		s.egov.Repeal(egovtest.SampleLonger, egovtest.Amendment{AmendID: "508AC0000000001"}, "2026-03-11")
		want := mirror.Repealed
		if !api {
			s.egov.Fail(egovtest.Fault{Match: "/api/2/", Status: 500})
			want = mirror.NotListed
		}
		if s.syncOn("2026-03-13"); !api {
			_, err := s.syncer.Full(t.Context())
			noError(t, err)
		}
		if got := s.selected(egovtest.SampleLonger, "2026-03-13"); got.Standing != want || got.Searchable || got.Revision == nil {
			t.Errorf("API up %v: %+v", api, got)
		}
		if got := s.selected(egovtest.SampleLonger, "2026-03-10"); got.Standing != mirror.InForce || s.egov.Count("/api/2/laws?") != 1 {
			t.Errorf("API up %v: the day before is %+v, after %v", api, got, s.egov.Requests())
		}
	}
}

func TestAnUnreadableRevisionIsRetriedAtEverySync(t *testing.T) {
	s := mirrored(t)
	r := s.amend(1, "2026-03-10", "2026-03-10")
	daily := s.egov.Daily("2026-03-10")
	daily.Rows[0].XML = []byte("<Law><LawNum>")
	s.egov.ServeDay("2026-03-10", s.file(daily))
	s.egov.Fail(egovtest.Fault{Match: "law_data", Status: 500, Times: 2})
	for _, day := range []law.Day{"2026-03-11", "2026-03-12"} {
		result := s.syncOn(day)
		if got := s.selected(r.LawID, day); len(result.Census.Unreadable) != 1 || got.Unreadable == nil || string(got.Unreadable.ID) != r.ID() {
			t.Fatalf("on %s: census %+v, selection %+v", day, result.Census, got)
		}
	}
	if result := s.syncOn("2026-03-13"); len(result.Census.Unreadable) != 0 {
		t.Errorf("still unreadable: %+v", result.Census.Unreadable)
	}
	s.wantText("2026-03-13", r.ID(), mirror.Confirmed)
}

func TestALawThatTheAPICannotGiveHoldsNoOtherBack(t *testing.T) {
	for name, c := range map[string]struct {
		fault             egovtest.Fault
		asked, unreadable int
	}{
		"one law fails":   {egovtest.Fault{Match: "law_data/" + egovtest.SampleKatakana, Status: 500}, 10, 1},
		"every law fails": {egovtest.Fault{Match: "law_data", Status: 500}, 3, 10},
		"a rate limit":    {egovtest.Fault{Match: "law_data", Status: 429}, 1, 10},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, egovtest.Sample())
			s.mustImport(s.repack(s.egov.Full("2026-03-09"), replacing(".xml", "</Law>", "")))
			s.warnings = nil
			s.egov.Fail(c.fault)
			left := s.syncOn(egovtest.SampleToday).Census.Unreadable
			if s.egov.Count("law_data") != c.asked || len(left) != c.unreadable || left[0].ID.LawID() != egovtest.SampleKatakana || len(s.warnings) != 1 {
				t.Errorf("%d requests, unreadable %v, warnings %q", s.egov.Count("law_data"), left, s.warnings)
			}
		})
	}
}

func TestAHistoryThatFailsHoldsNoOtherBack(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-06-01") // its law comes before the sample act
	s.egov.Withdraw(egovtest.SampleActPending)
	s.egov.Fail(egovtest.Fault{Match: "law_revisions/" + egovtest.SampleNoArticle, Status: 500})
	if s.syncOn("2026-04-03"); len(s.warnings) != 1 {
		t.Errorf("warnings %q", s.warnings)
	}
	s.wantText("2026-04-03", egovtest.SampleActCurrent, mirror.Confirmed)
}

func TestACutOffFullDownloadIsRetried(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.egov.Fail(egovtest.Fault{Match: fullRequest, Truncate: true, Times: 2})
	_, err := s.syncer.Full(t.Context())
	if noError(t, err); s.egov.Count(fullRequest) != 3 {
		t.Errorf("requests %v", s.egov.Requests())
	}
	s.wantDataDate("2026-03-09")
}

// interrupter cancels as soon as an archive has begun to go in.
type interrupter struct {
	sync.Silent
	cancel func()
}

func (i interrupter) Ingesting(_ *sync.Archive, done, _ int) {
	if done > 0 {
		i.cancel()
	}
}

func TestAnInterruptedSyncPublishesNothing(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-03-10")
	s.egov.SetToday("2026-03-12")
	before := s.contents()
	ctx, cancel := context.WithCancel(t.Context())
	s.syncer.Observer = interrupter{cancel: cancel}
	if _, err := s.syncer.CatchUp(ctx); !errors.Is(err, context.Canceled) || s.contents() != before {
		t.Errorf("error %v, mirror changed: %v", err, s.contents() != before)
	}
	if _, _, generations := s.footprint(); generations != 1 {
		t.Errorf("%d generations", generations)
	}
}

// witness notes where a zip was downloaded.
type witness struct {
	sync.Silent
	folder string
}

func (w *witness) Downloading(_ law.Day, path string, _ int64) { w.folder = filepath.Dir(path) }

func TestTheZipOfAKilledWriterIsRemoved(t *testing.T) {
	s, neighbour := mirrored(t), mirrored(t)
	neighbour.syncer.TempDir = s.syncer.TempDir
	var seen witness
	s.syncer.Observer = &seen
	s.syncOn("2026-03-11")
	left := seen.folder
	noError(t, os.Mkdir(left, 0o700))
	neighbour.syncOn("2026-03-11")
	_, afterNeighbour := os.Stat(left)
	s.syncOn("2026-03-11")
	if _, afterOwn := os.Stat(left); afterNeighbour != nil || afterOwn == nil {
		t.Errorf("after another mirror's sync: %v; after its own: %v", afterNeighbour, afterOwn)
	}
}

func TestASecondWriterLeavesAtOnce(t *testing.T) {
	s := mirrored(t)
	w, err := s.syncer.Dir.Lock()
	noError(t, err)
	defer func() { noError(t, w.Close()) }()
	if _, err := s.syncer.CatchUp(t.Context()); !errors.Is(err, mirror.ErrBusy) || s.egov.Count("") != 0 {
		t.Errorf("error %v after %v", err, s.egov.Requests())
	}
}

func TestDiskAndSegmentsDoNotCreep(t *testing.T) {
	t.Parallel()
	s := mirrored(t)
	day := egovtest.SampleToday
	for n := 1; n <= 100; n++ {
		s.amend(n, day, day)
		day = day.Add(1)
		s.syncOn(day)
		// bleve may leave the files of segments that it has just merged for the next sync to remove.
		if _, files, generations := s.footprint(); s.searchedSegments() > 4 || files > 12 || generations > 2 {
			t.Fatalf("after %d syncs: %d segments in %d files, %d generations", n, s.searchedSegments(), files, generations)
		}
	}
	// The yardstick holds the same revisions, taken in by one update.
	once := newSite(t, s.egov.World)
	paths := []string{s.file(s.egov.Full("2026-03-09"))}
	for d := egovtest.SampleToday; d < day; d = d.Add(1) {
		paths = append(paths, s.file(s.egov.Daily(d)))
	}
	_, err := once.syncer.Import(t.Context(), paths, nil)
	noError(t, err)
	synced, _, _ := s.footprint()
	if imported, _, _ := once.footprint(); synced > 2*imported || strings.Count(s.contents(), "ID:") != strings.Count(once.contents(), "ID:") {
		t.Errorf("%d bytes after 100 syncs, %d after one import", synced, imported)
	}
}
