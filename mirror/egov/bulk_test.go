package egov_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

func TestDownloadRetries_SPEC_EGOV_CLI_BULK_DOWNLOAD_003_004_005(t *testing.T) {
	for name, fault := range map[string]egovtest.Fault{
		"500": {Status: 500}, "404": {Status: 404}, "maintenance": {Maintenance: true}, "not a zip": {Status: 200},
		"reset": {Reset: true}, "cut": {Cut: true}, "truncated": {Truncate: true}, "stall": {Stall: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, c := serve(t, egovtest.Sample(), func(o *egov.Options) {
				o.BulkAttempts = 2
				if fault.Stall {
					o.Timeout = 300 * time.Millisecond
				}
			})
			path := filepath.Join(t.TempDir(), "all.zip")
			fault.Times = 3
			s.Fail(fault)
			d, err := c.DownloadFull(t.Context(), path, nil)
			if _, statErr := os.Stat(path); statErr == nil || d.Attempts != 2 || !strings.HasPrefix(failure(t, err).URL, site.Origin) {
				t.Fatalf("%+v, %v, file: %v", d, err, statErr)
			}
			var seen int64
			d, err = c.DownloadFull(t.Context(), path, func(n int64) { seen = n })
			info, statErr := os.Stat(path)
			if err != nil || statErr != nil || d.Attempts != 2 || d.Bytes != info.Size() || seen != d.Bytes {
				t.Errorf("%+v, %v, progress %d", d, err, seen)
			}
		})
	}
}

func TestDownloadStopsAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "all.zip")
	check := func(t *testing.T, ok bool, d egov.Download, err error) {
		t.Helper()
		if _, statErr := os.Lstat(path); !ok || d.Attempts != 1 || statErr == nil {
			t.Errorf("%+v, %v, file: %v", d, err, statErr)
		}
	}
	t.Run("past the limit", func(t *testing.T) {
		_, c := serve(t, egovtest.Sample(), func(o *egov.Options) { o.MaxArchiveBytes = 1000 })
		d, err := c.DownloadFull(t.Context(), path, nil)
		check(t, failure(t, err).Kind == egov.TooLarge, d, err)
	})
	t.Run("cancelled", func(t *testing.T) {
		s, c := serve(t, egovtest.Sample())
		s.Fail(egovtest.Fault{Stall: true})
		ctx, cancel := context.WithCancel(t.Context())
		d, err := c.DownloadFull(ctx, path, func(int64) { cancel() })
		check(t, errors.Is(err, context.Canceled), d, err)
	})
	t.Run("full disk", func(t *testing.T) {
		if _, err := os.Stat("/dev/full"); err != nil || os.Symlink("/dev/full", path) != nil {
			t.Skip("needs /dev/full")
		}
		_, c := serve(t, egovtest.Sample())
		d, err := c.DownloadFull(t.Context(), path, nil)
		check(t, err != nil && strings.Contains(err.Error(), "空きが足りず"), d, err)
	})
}

func TestDays_SPEC_EGOV_CLI_SYNC_005(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	for _, tc := range []struct {
		name       string
		today, day law.Day
		noDiff     bool
		updates    int
	}{
		{"empty day", "2026-04-01", "2026-03-31", true, 0},
		{"not built yet", "2026-04-01", "2026-04-01", true, 1},
		{"built", "2026-04-02", "2026-04-01", false, 1},
	} {
		s.SetToday(tc.today)
		path := filepath.Join(t.TempDir(), "day.zip")
		d, err := c.DownloadDay(t.Context(), tc.day, path, nil)
		updates, listErr := c.UpdateCount(t.Context(), tc.day)
		_, statErr := os.Stat(path)
		if err != nil || listErr != nil || d.NoDiff != tc.noDiff || d.Attempts != 1 || (statErr != nil) != tc.noDiff || updates != tc.updates {
			t.Errorf("%s: %+v, %v; %d updates, %v", tc.name, d, err, updates, listErr)
		}
	}
}

func TestUnusableUpdateListProvesNothing(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	for _, fault := range []egovtest.Fault{
		{Status: 404}, {Status: 200}, {Status: 500}, {Maintenance: true}, {Truncate: true},
		{Body: "<DataRoot><Result><Code>0</Code></Result></DataRoot>"},
		{Status: 404, Body: "<DataRoot><Result><Code>1</Code><Message>上限は１０件です</Message></Result></DataRoot>"},
	} {
		fault.Times = 1
		s.Fail(fault)
		if _, err := c.UpdateCount(t.Context(), "2026-03-01"); err == nil {
			t.Errorf("%+v was believed", fault)
		}
	}
}

func TestProbe_SPEC_EGOV_CLI_SYNC_004(t *testing.T) {
	s, c := serve(t, egovtest.Sample(), func(o *egov.Options) { o.Cooldown = time.Hour })
	s.Close()
	if err := c.Probe(t.Context()); failure(t, err).Cause != "ECONNREFUSED" || c.Reachable() {
		t.Errorf("closed: %v", err)
	}
	if err := s.Reopen(); err != nil {
		t.Fatal(err)
	}
	s.Fail(egovtest.Fault{Status: 503, Times: 1})
	if err := c.Probe(t.Context()); failure(t, err).Status != 503 {
		t.Errorf("down: %v", err)
	}
	if err := c.Probe(t.Context()); err != nil || !c.Reachable() || s.Count("HEAD /bulkdownload/") != 2 {
		t.Errorf("up: %v after %v", err, s.Requests())
	}
}
