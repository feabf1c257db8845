package sync_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func silently(r *egovtest.Revision) { r.Silent = true }
func unzipped(r *egovtest.Revision) { r.Unzipped = true }

// newLaw promulgates a law that starts on 2026-06-01, and a second stage of it.
func (s *site) newLaw(promulgated law.Day, change ...func(*egovtest.Revision)) (first, second egovtest.Revision) {
	first = egovtest.Revision{LawID: "508AC0000000050", Title: "流星観測法", Promulgated: promulgated, Enforced: "2026-06-01", Text: "第一条 流星を数える。"}
	second = first.Change(egovtest.Amendment{AmendID: "508AC0000000051", AmendPromulgated: promulgated}, "2026-10-01", "流星", "火球")
	for _, apply := range change {
		apply(&first)
		apply(&second)
	}
	s.egov.Add(first, second)
	return first, second
}

func (s *site) importFull(day law.Day) {
	s.Helper()
	s.egov.SetToday(day.Add(1))
	s.mustImport(s.file(s.egov.Full(day)))
}

// wantXML requires that a day's text is that revision's, byte for byte and with no doubt.
func (s *site) wantXML(day law.Day, want egovtest.Revision) {
	s.Helper()
	got := s.selected(want.LawID, day)
	if got.Revision == nil || string(got.Revision.ID) != want.ID() || got.Unreadable != nil || got.Overdue != nil {
		s.Fatalf("on %s: %+v\n%+v, want %s", day, got, got.Revision, want.ID())
	}
	s.read(func(store *mirror.Store, _ *mirror.Record) {
		if xml, err := store.XML(got.Revision.ID); err != nil || string(xml) != string(want.Bytes()) {
			s.Fatalf("the text of %s: %v\n%s", want.ID(), err, xml)
		}
	})
}

func TestANewLawIsFetchedAndNoFullZipWithdrawsIt(t *testing.T) {
	for name, c := range map[string]struct {
		promulgated law.Day
		change      []func(*egovtest.Revision)
	}{
		"before the full zip": {"2026-02-01", nil},
		"in a daily zip":      {"2026-03-10", nil},
		"in no daily zip":     {"2026-03-10", []func(*egovtest.Revision){silently}},
		"never in any zip":    {"2026-03-10", []func(*egovtest.Revision){unzipped}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, egovtest.Sample())
			first, second := s.newLaw(c.promulgated, c.change...)
			s.importFull("2026-03-09")
			if state := s.state(); !state.MayLackNewLaws() {
				t.Error("a mirror of one zip claims every new law")
			}
			if record := s.syncOn("2026-03-11").Record; record.MayLackNewLaws() {
				t.Error("a mirror that has synced may lack new laws")
			}
			s.importFull("2026-04-15")
			for _, s := range []*site{s, s.replica(s.bundle(""))} {
				if got := s.selected(first.LawID, "2026-04-16"); got.Standing != mirror.NotYetInForce || len(got.Pending) != 1 {
					t.Errorf("after a full zip: %+v", got)
				}
				s.wantXML("2026-06-01", first)
				s.wantXML("2026-10-01", second)
			}
			s.syncOn("2026-06-03")
			s.importFull("2026-06-10")
			s.wantXML("2026-06-11", first)
			s.syncOn("2026-06-11")
			s.wantXML("2026-10-01", second)
		})
	}
}

func TestTheRegisterHasRepealedLawsAndTravels(t *testing.T) {
	s := mirrored(t)
	inside := s.replica(s.bundle(""))
	s.syncOn("2026-03-12")
	inside.mustImport(s.bundle("2026-03-09"))
	for _, s := range []*site{s, inside} {
		s.read(func(store *mirror.Store, rec *mirror.Record) {
			register, err := store.Register()
			if err != nil || len(register) != 9 || rec.RegisterOn != "2026-03-12" {
				t.Fatalf("%d laws on %s: %v", len(register), rec.RegisterOn, err)
			}
			repealed, act := register[1], register[5]
			if repealed.Title != "夜間広告塔臨時措置法" || !repealed.Status.Ended("2022-04-01") || repealed.Num != "平成五年法律第九百八号" {
				t.Errorf("%+v", repealed)
			}
			if act.Abbrev != "星空法,星保法" || act.Type != "Act" || act.Revision != egovtest.SampleActCurrent || act.Updated == "" {
				t.Errorf("%+v", act)
			}
		})
	}
}

func TestWhatNoDailyZipHasIsFetchedOnce(t *testing.T) {
	for name, event := range map[string]func(*site) egovtest.Revision{
		"a correction": func(s *site) egovtest.Revision {
			return s.egov.Correct(egovtest.SampleActCurrent, "第一条 星空を守る。")
		},
		"a revision": func(s *site) egovtest.Revision { return s.amend(1, "2026-03-10", "2026-03-10", silently) },
		"a revision that full zips lack too": func(s *site) egovtest.Revision {
			return s.amend(1, "2026-03-10", "2026-03-10", unzipped)
		},
		"a second revision of one day": func(s *site) egovtest.Revision {
			s.amend(9, "2026-03-10", "2026-03-10")
			return s.amend(3, "2026-03-10", "2026-03-10", silently)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			want := event(s)
			if result := s.syncOn("2026-03-12"); result.Fetched != 1 {
				t.Errorf("fetched %d", result.Fetched)
			}
			s.wantXML("2026-03-12", want)
			s.syncOn("2026-03-12")
			s.syncOn("2026-03-13")
			s.importFull("2026-03-20")
			s.wantXML("2026-03-21", want)
			s.syncOn("2026-03-21")
			s.replica(s.bundle("")).wantXML("2026-03-21", want)
			if n := s.egov.Count("law_data"); n != 1 || s.warnings != nil {
				t.Errorf("%d requests for texts, warnings %q", n, s.warnings)
			}
		})
	}
}

func TestATextThatIsKnownToBeOldIsNeverServedWithoutDoubt(t *testing.T) {
	s := mirrored(t)
	corrected := s.egov.Correct(egovtest.SampleActCurrent, "第一条 星空を守る。")
	amended := s.amend(1, "2026-03-10", "2026-03-10", silently)
	s.egov.Fail(egovtest.Fault{Match: "law_data", Status: 500})
	s.syncOn("2026-03-11")
	for _, r := range []egovtest.Revision{corrected, amended} {
		if got := s.selected(r.LawID, "2026-03-11"); got.Unreadable == nil || string(got.Unreadable.ID) != r.ID() {
			t.Errorf("%s: %+v", r.ID(), got)
		}
	}
	s.egov.Heal()
	s.syncOn("2026-03-11")
	s.wantXML("2026-03-11", corrected)
	s.wantXML("2026-03-11", amended)
}

func TestSilentRevisionsBetweenTwoSyncsKeepTheirDays(t *testing.T) {
	s := mirrored(t)
	first := s.amend(1, "2026-03-10", "2026-03-10", silently)
	second := s.amend(2, "2026-03-12", "2026-03-12", silently)
	s.syncOn("2026-03-15")
	s.wantXML("2026-03-11", first)
	s.wantXML("2026-03-12", second)
}

func TestEGovsClockDecidesWhichDaysAreOver(t *testing.T) {
	for name, days := range map[string]int{"fast": 12, "slow": -12, "years fast": 4000} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, egovtest.Sample())
			s.syncer.Now = func() time.Time { return s.egov.Now().AddDate(0, 0, days) }
			_, err := s.syncer.Full(t.Context())
			noError(t, err)
			s.syncOn("2026-03-12")
			s.wantDataDate("2026-03-11")
			if len(s.warnings) != 2 || !strings.Contains(s.warnings[1], "時計") || !strings.Contains(s.warnings[1], "2026-03-12 12:00") {
				t.Errorf("warnings %q", s.warnings)
			}
			later := s.amend(1, "2026-03-13", "2026-03-13")
			s.syncOn("2026-03-14")
			s.wantXML("2026-03-13", later)
			if n := s.egov.Count(fullRequest); n != 1 {
				t.Errorf("%d full downloads", n)
			}
		})
	}
}

func TestDaysThatAFastClockRecordedAreAskedForAgain(t *testing.T) {
	s := mirrored(t)
	w, err := s.syncer.Dir.Lock()
	noError(t, err)
	spoilt := w.State.Snapshot
	for day := egovtest.SampleToday; day < "2026-03-22"; day = day.Add(1) {
		spoilt.AddQuiet(day)
	}
	noError(t, errors.Join(w.Publish(spoilt), w.Close()))
	pending := s.amend(1, "2026-03-11", "2026-09-01")
	s.syncOn("2026-03-13")
	s.wantDataDate("2026-03-12")
	s.wantXML("2026-09-01", pending)
}

func TestWithoutAPIv1TheListingConfirmsAQuietDay(t *testing.T) {
	for name, c := range map[string]struct {
		event func(*site)
		held  bool
	}{
		"nothing happens": {func(*site) {}, false},
		"a repeal": {func(s *site) {
			s.egov.Repeal(egovtest.SampleLonger, egovtest.Amendment{AmendID: "508AC0000000001"}, "2026-03-11")
		}, false},
		"an amendment in force": {func(s *site) { s.amend(1, "2026-03-11", "2026-03-11") }, true},
		"a pending amendment":   {func(s *site) { s.amend(1, "2026-03-11", "2026-09-01") }, true},
		"an enforcement day":    {func(s *site) { s.amend(1, "2026-03-10", "2026-03-11") }, true},
		"/laws is down too": {func(s *site) {
			s.amend(1, "2026-03-10", "2026-03-10")
			s.egov.Fail(egovtest.Fault{Match: "/api/2/", Status: 500})
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := mirrored(t)
			c.event(s)
			s.egov.Fail(egovtest.Fault{Match: "/api/1/", Status: http.StatusNotFound})
			s.egov.Fail(egovtest.Fault{Match: "update_date=20260311", Status: 500})
			if c.held {
				s.failOn("2026-03-13", "2026-03-11")
				s.failOn("2026-03-13", "2026-03-11") // what the first sync fetched does not make the day quiet
				return
			}
			s.syncOn("2026-03-16")
			s.wantDataDate("2026-03-15")
			if s.egov.Count(fullRequest) != 0 || s.egov.Count("/api/2/laws?") != 2 {
				t.Errorf("requests %v", s.egov.Requests())
			}
		})
	}
}

func TestASlowBuildsStampsAreEGovs(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.amend(1, "2026-03-06", "2026-03-06")
	full := s.egov.Full("2026-03-09")
	full.Rows[0].AmendPromulgated = "2026-12-24" // a stray date
	stamped := func(stamp string) string {
		return s.repack(full, func(e entry) []entry { e.modified = inJapan(stamp); return []entry{e} })
	}
	for stamp, want := range map[string]law.Day{"2026-03-09 15:12": "2026-03-09", "2026-03-09 15:29": "2026-03-09", "2026-03-09 18:00": "2026-03-06"} {
		a, err := sync.OpenArchive(stamped(stamp))
		noError(t, err)
		noError(t, a.Close())
		if a.Date != want || (len(a.Notes) == 0) != (want == "2026-03-09") {
			t.Errorf("stamped %s: date %s, want %s; notes %q", stamp, a.Date, want, a.Notes)
		}
	}
	s.egov.ServeFull(stamped("2026-03-09 18:00"))
	_, err := s.syncer.Full(t.Context())
	noError(t, err)
	s.wantDataDate("2026-03-09")
}

func TestALawNumberWithoutItsYear(t *testing.T) {
	const listed = "平成二十九年人事院規則九―一四二"
	for inXML, wantNum := range map[string]string{
		"人事院規則九―一四二": listed, "人事院規則九－一四二": listed, "人事院規則９―１４２": listed,
		"人事院規則九―一四三": "", "人事院規則一九―一四二": "",
	} {
		rule := egovtest.Revision{LawID: "429RJNJ09142000", Num: listed, Title: "人事院規則九―一四二（夜間観測手当）", Enforced: "2017-12-15", Text: "第一条 手当を支給する。"}
		s := newSite(t, egovtest.New(egovtest.SampleToday, rule))
		result := s.mustImport(s.repack(s.egov.Full("2026-03-09"), replacing(".xml", listed, inXML)))
		got := s.selected(rule.LawID, egovtest.SampleToday).Revision
		if (got == nil) != (wantNum == "") || got != nil && got.Num != wantNum {
			t.Errorf("%s: %+v, failures %v", inXML, got, result.Total().Failures)
		}
	}
}
