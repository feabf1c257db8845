package sync_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func inJapan(text string) time.Time {
	at, _ := time.ParseInLocation("2006-01-02 15:04", text, law.JST)
	return at
}

func (s *site) daemon(now func() time.Time) *sync.Daemon {
	schedule, err := sync.ParseSchedule(sync.DefaultSchedule)
	noError(s.T, err)
	return &sync.Daemon{Dir: s.syncer.Dir, Schedule: schedule, Sync: s.syncer.Refresh, Now: now, Logger: slog.New(slog.DiscardHandler)}
}

// runDaemon runs a shared daemon on a clock that moves only when it sleeps, and returns when it
// synced. tick may move the clock further.
func (s *site) runDaemon(from, until string, tick func(time.Time) time.Time) (runs []time.Time) {
	s.Helper()
	now := inJapan(from).UTC()
	s.egov.SetToday(law.DayOf(now))
	ctx, stop := context.WithCancel(s.Context())
	defer stop()
	s.syncer.Now = func() time.Time { return now }
	d := s.daemon(s.syncer.Now)
	d.Shared = true
	d.Sync = func(ctx context.Context) (sync.Result, error) {
		runs = append(runs, now)
		return s.syncer.Refresh(ctx)
	}
	d.Sleep = func(_ context.Context, wait time.Duration) {
		if now = now.Add(wait); tick != nil {
			now = tick(now)
		}
		if s.egov.SetToday(law.DayOf(now)); !now.Before(inJapan(until)) {
			stop()
		}
	}
	noError(s.T, d.Run(ctx))
	return runs
}

// wantRuns allows each run the jitter.
func (s *site) wantRuns(runs []time.Time, want ...string) {
	s.Helper()
	if !slices.EqualFunc(runs, want, func(run time.Time, at string) bool {
		late := run.Sub(inJapan(at))
		return late >= 0 && late <= 15*time.Minute
	}) {
		s.Fatalf("ran at %v, want %v in Japan", runs, want)
	}
}

func TestTheDaemonDownloadsAndThenKeepsItsSchedule(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.wantRuns(s.runDaemon("2026-03-10 14:00", "2026-03-12 12:00", nil), "2026-03-10 14:00", "2026-03-11 06:00", "2026-03-12 06:00")
	s.wantDataDate("2026-03-11")
	// A restart syncs only if a scheduled time has passed.
	s.wantRuns(s.runDaemon("2026-03-12 13:00", "2026-03-12 14:00", nil))
	s.wantRuns(s.runDaemon("2026-03-15 20:00", "2026-03-15 23:00", nil), "2026-03-15 20:00")
	if s.wantDataDate("2026-03-14"); s.egov.Count(fullRequest) != 1 {
		t.Errorf("%d full downloads", s.egov.Count(fullRequest))
	}
}

func TestTheDaemonCatchesUpAfterSleep(t *testing.T) {
	s := mirrored(t)
	runs := s.runDaemon("2026-03-10 14:00", "2026-03-13 23:00", func(now time.Time) time.Time {
		if now.Before(inJapan("2026-03-13 09:00")) {
			return inJapan("2026-03-13 09:00")
		}
		return now
	})
	s.wantRuns(runs, "2026-03-10 14:00", "2026-03-13 09:00")
	s.wantDataDate("2026-03-12")
}

func TestARollbackHoldsUntilTheNextScheduledTime(t *testing.T) {
	s := mirrored(t)
	s.amend(1, "2026-03-10", "2026-03-10")
	s.runDaemon("2026-03-11 09:00", "2026-03-11 10:00", nil)
	_, err := s.syncer.Rollback()
	noError(t, err)
	s.wantRuns(s.runDaemon("2026-03-11 10:01", "2026-03-11 23:00", nil))
	s.wantDataDate("2026-03-09")
	s.wantRuns(s.runDaemon("2026-03-11 23:00", "2026-03-12 07:00", nil), "2026-03-12 06:00")
	s.wantDataDate("2026-03-11")
}

func TestTheDaemonBacksOff(t *testing.T) {
	s := mirrored(t)
	s.egov.Fail(egovtest.Fault{Status: 503})
	runs := s.runDaemon("2026-03-10 20:00", "2026-03-11 23:00", func(now time.Time) time.Time {
		if now.After(inJapan("2026-03-11 05:00")) {
			s.egov.Heal()
		}
		return now
	})
	s.wantRuns(runs, "2026-03-10 20:00", "2026-03-10 20:01", "2026-03-10 20:05", "2026-03-10 20:21", "2026-03-10 21:25", "2026-03-11 01:41", "2026-03-11 06:00")
	s.wantDataDate("2026-03-10")
}

func TestRefreshTakesAFullArchiveEachMonth(t *testing.T) {
	s := mirrored(t)
	for _, c := range []struct {
		today law.Day
		fails bool
		fulls int
	}{{"2026-04-08", false, 1}, {"2026-04-09", true, 1}, {"2026-04-10", false, 2}, {"2026-04-11", false, 2}} {
		s.egov.SetToday(c.today)
		if s.egov.Heal(); c.fails {
			s.egov.Fail(egovtest.Fault{Match: fullRequest, Status: 500})
		}
		result, err := s.syncer.Refresh(t.Context())
		if noError(t, err); len(result.Record.Fulls) != c.fulls || result.Record.DataDate() != c.today.Add(-1) {
			t.Errorf("on %s: %+v", c.today, result.Record)
		}
	}
}

func TestRetriesDoNotDownloadEverythingAgain(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.egov.SetBuilt("2026-03-01")
	s.egov.Fail(egovtest.Fault{Match: "/api/", Status: 500})
	if runs := s.runDaemon("2026-03-10 10:00", "2026-03-10 20:00", nil); len(runs) < 4 || s.egov.Count(fullRequest) != 1 {
		t.Errorf("%d full downloads in %d runs", s.egov.Count(fullRequest), len(runs))
	}
}

func TestASharedDaemonLeavesTheWorkToAnother(t *testing.T) {
	s := mirrored(t)
	other, err := s.syncer.Dir.Lock()
	noError(t, err)
	runs := s.runDaemon("2026-03-11 09:00", "2026-03-11 12:00", func(now time.Time) time.Time {
		if other != nil {
			noError(t, other.Close())
			other = nil
			s.syncOn("2026-03-11")
		}
		return now
	})
	s.wantRuns(runs, "2026-03-11 09:00")
}

func TestASecondDaemonLeavesAtOnce(t *testing.T) {
	s := mirrored(t)
	release, err := s.syncer.Dir.LockDaemon()
	noError(t, err)
	if err := s.daemon(s.egov.Now).Run(t.Context()); !errors.Is(err, sync.ErrDaemonRunning) {
		t.Errorf("beside a daemon: %v", err)
	}
	release()
	w, err := s.syncer.Dir.Lock()
	noError(t, err)
	if err := s.daemon(s.egov.Now).Run(t.Context()); !errors.Is(err, mirror.ErrBusy) {
		t.Errorf("beside a writer: %v", err)
	}
	noError(t, w.Close())
}

func TestParseSchedule(t *testing.T) {
	for spec, want := range map[string]string{
		"30 7 * * 1-5": "2026-03-16 07:30", "３０　７　＊　＊　＊": "2026-03-14 07:30", "@daily": "2026-03-14 00:00", " 0 6 * * * ": "2026-03-14 06:00",
		"0 6 * * 7": "2026-03-15 06:00", "0 6 * * 5-7": "2026-03-14 06:00", "0 6 * * 1,7": "2026-03-15 06:00", "0 6 * * 1-7/2": "2026-03-15 06:00",
		"0 6 * * 2-7/2": "2026-03-14 06:00", "7 7 * * Sat-7": "2026-03-14 07:07", "0 6 * * */7": "2026-03-15 06:00", "0 6 * * 8": "", "0 6 * * 9-7": "", "0 6 * * 1-7/0": "",
		"0 6 * *": "", "6:00": "", "0 0 30 2 *": "", "TZ=UTC": "", "61 * * * *": "",
	} {
		schedule, err := sync.ParseSchedule(spec)
		if (err != nil) != (want == "") || err == nil && !schedule.Next(inJapan("2026-03-13 12:00").UTC()).Equal(inJapan(want)) {
			t.Errorf("%q: error %v, want %q", spec, err, want)
		}
	}
}
