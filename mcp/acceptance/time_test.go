package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

const (
	laterDay    law.Day = "2027-01-02"
	civilCode           = "129AC0000000089"
	miningLiens         = "138AC0000000055" // 鉱業抵当法
	custody             = civilCode + "_20260401_506AC0000000033"
)

var article819 = args{"law_name": "民法", "article": "819"}

// ownMirror returns an offline server on a copy of the shared mirror, on laterDay.
func ownMirror(tb testing.TB) *mcptest.Rig {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "mirror")
	if err := os.CopyFS(dir, os.DirFS(string(referenceMirror(tb)))); err != nil {
		tb.Fatal(err)
	}
	return mcptest.Live(tb, egovtest.New(laterDay), mcptest.Offline, mcptest.In(mirror.Dir(dir)))
}

// importLaws takes only those laws from an archive, which spares a full import.
func importLaws(tb testing.TB, rig *mcptest.Rig, path string, lawIDs ...string) {
	tb.Helper()
	_, err := mcptest.ImportFile(tb.Context(), rig.Source.Dir, path, func(a *sync.Archive) {
		a.Rows = slices.DeleteFunc(a.Rows, func(row sync.Row) bool { return !slices.Contains(lawIDs, row.ID.LawID()) })
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func TestTheCalendarMovesWithoutASync(t *testing.T) {
	rig := reference(t)
	rig.Call(t, "get_law", article819).Check(want{"markdown": "~その一方を親権者", "meta.basis": "confirmed", "freshness.staleness": "fresh"})
	rig.Call(t, "get_law", args{"law_name": "消費税法", "article": "1", "at": "2026-10-01"}).Check(want{
		"meta.law_revision_id": "363AC0000000108_20261001_507AC0000000070",
	})
	rig.EGov.SetToday(laterDay)
	rig.Call(t, "get_law", article819).Check(want{
		"markdown": "~その双方又は一方を親権者", "meta.law_revision_id": custody, "meta.basis": "scheduled", "freshness.staleness": "outdated",
	})
	for _, today := range []law.Day{laterDay, "2118-01-01"} {
		rig.EGov.SetToday(today)
		rig.Call(t, "get_law", args{"law_name": "登録免許税法", "article": "1"}).Check(want{"meta.enforced_on": "~20", "meta.law_revision_id": "!~_2117"})
	}
}

func TestDailyZipsConfirmTheTextAndAGapHoldsTheDataDate(t *testing.T) {
	rig := ownMirror(t)
	second := egovtest.Revision{LawID: "508AC0000000901", Title: "星の日に関する法律", Enforced: "2026-04-02", Text: "第一条 星の日を設ける。"}
	rig.Import(egovtest.New(laterDay, second).Daily(second.Enforced))
	rig.Call(t, "get_law", article819).Check(want{
		"markdown": "~その双方又は一方を親権者", "meta.basis": "scheduled", "freshness.last_sync_date": "2026-03-31",
	})
	counts, err := mcptest.ImportFile(t.Context(), rig.Source.Dir, corpus.Archive(t, "day", "2026-04-01"))
	if err != nil || counts.Upserted != 0 || counts.StatusChanged != 212 {
		t.Fatalf("only the flags should change: %+v, %v", counts, err)
	}
	rig.Call(t, "get_law", article819).Check(want{
		"markdown": "~その双方又は一方を親権者", "meta.law_revision_id": custody, "meta.basis": "confirmed", "freshness.last_sync_date": "2026-04-02",
	})
}

func TestArchivesYearsApartInEitherOrder(t *testing.T) {
	old, recent := corpus.Archive(t, "full", "2021-10-13"), corpus.Reference(t)
	for _, order := range [][]string{{old, recent}, {recent, old}} {
		rig := mcptest.Live(t, egovtest.New(laterDay), mcptest.Offline)
		for _, path := range order {
			importLaws(t, rig, path, civilCode, miningLiens)
		}
		if id := rig.Call(t, "get_law", args{"law_name": "鉱業抵当法", "article": "1"}).Check(nil).Get("meta.law_revision_id"); !strings.HasPrefix(id, miningLiens+"_20120121_") {
			t.Errorf("鉱業抵当法 is %s", id)
		}
		rig.Run(t, "get_law", []mcptest.Case{
			{Name: "the old archive's day", Args: args{"law_name": "民法", "article": "4", "at": "2021-10-13"}, Want: want{"markdown": "~二十歳"}},
			{Name: "between them", Args: args{"law_name": "民法", "article": "4", "at": "2023-01-01"}, Want: want{"code": "SOURCE_UNAVAILABLE", "retryable": "false"}},
			{Name: "today", Args: args{"law_name": "民法", "article": "4"}, Want: want{"markdown": "~十八歳", "freshness.last_sync_date": "2026-03-31"}},
		})
	}
}
