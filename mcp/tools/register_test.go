package tools_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

const (
	newOrdinance = "508M60001000920"
	grandchild   = "507M60001000921"
)

// registerWorld is the sample world in which the Act of 2026-04-01 also amends 離島星空保全法, its order is
// amended, and two ordinances are made: one under the Act, and one under the order.
func registerWorld() *egovtest.World {
	world := egovtest.Sample()
	world.ZipNewLaws()
	islands := world.Revisions(egovtest.SampleLonger)[0].Amend(world.Revisions(egovtest.SampleAct)[3].Amendment, "2026-10-01")
	order := world.Revisions(egovtest.SampleOrder)[0].Amend(egovtest.Amendment{AmendID: "508CO0000000919", AmendPromulgated: "2026-01-20", AmendTitle: "=1+1"}, "2026-04-01")
	world.Add(islands, order, egovtest.Revision{
		LawID: newOrdinance, Num: "令和八年環境省令第九百二十号", Title: "投光器の基準を定める省令", Promulgated: "2026-02-02", Enforced: "2026-05-01",
		Text: "制定文 星空保全法（平成二十七年法律第九百一号）第四条の規定に基づき、この省令を定める。\n第一条 投光器は、下方に向ける。",
	}, egovtest.Revision{
		LawID: grandchild, Num: "令和七年環境省令第九百二十一号", Title: "灯具の検査に関する省令", Promulgated: "2025-12-25", Enforced: "2026-06-01",
		Text: "制定文 星空保全法施行令（平成二十七年政令第九百二号）第一条の規定に基づき、この省令を定める。\n第一条 検査は、夜間に行う。",
	})
	return world
}

func TestTheComplianceRegister(t *testing.T) {
	act := []string{"星空保全法"}
	join := func(ids ...string) string { return strings.Join(ids, ",") }
	oneAmendment := mcptest.Want{"changes.*.law_id": join(egovtest.SampleAct, egovtest.SampleLonger), "changes.*.enforced_on": "2026-04-01,2026-10-01"}
	invalid := func(path string) mcptest.Want {
		return mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": path}
	}
	mcptest.Mirrored(t, registerWorld(), mcptest.Offline).Run(t, "list_changes", []mcptest.Case{
		{Name: "captions and kinds", Args: mcptest.Args{"from": "2026-04-01", "to": "2030-01-01", "law_names": act}, Want: mcptest.Want{
			"changes.*.kind": "amendment,amendment", "changes.0.promulgated_on": "2025-05-23", "changes.1.previous_revision_id": egovtest.SampleActPending,
			"changes.0.captions.modified.0":   "4（設置の許可）",
			"changes.0.captions.renumbered.0": "~15→16", "changes.1.captions.deleted.0": "~4の3", "complete": "true",
		}},
		{Name: "everything under an Act", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-12-31", "law_names": act, "with_subordinates": true}, Want: mcptest.Want{
			"changes.*.law_id": join(egovtest.SampleAct, egovtest.SampleOrder, newOrdinance, grandchild), "changes.*.kind": "amendment,amendment,new_law,new_law",
			"complete": "false", "notices.*.message": "~未施行の新法",
		}},
		{Name: "under an order", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-12-31", "law_names": []string{"星空保全法施行令"}, "with_subordinates": true},
			Want: mcptest.Want{"changes.*.law_id": join(egovtest.SampleOrder, grandchild)}},
		{Name: "since the last report", Args: mcptest.Args{"promulgated_since": "2026-01-20", "law_names": act, "with_subordinates": true},
			Want: mcptest.Want{"changes.*.law_id": join(egovtest.SampleOrder, newOrdinance)}},
		{Name: "an amending law's id", Args: mcptest.Args{"amending_law": "507ac0000000913"}, Want: oneAmendment},
		{Name: "its number as typed", Args: mcptest.Args{"amending_law": " 令和７年法律913号"}, Want: oneAmendment},
		{Name: "its title", Args: mcptest.Args{"amending_law": "「夜間環境の改善のための関係法律の整備に関する法律」"}, Want: mcptest.Want{"changes.*.law_revision_id": egovtest.SampleActProvisional}},
		{Name: "a title that two share", Args: mcptest.Args{"amending_law": "星空保全法の一部を改正する法律"}, Want: mcptest.Want{
			"code": "LAW_NOT_FOUND", "next_actions.*.example.amending_law": "507AC0000000913,505AC0000000912",
		}},
		{Name: "which a period settles", Args: mcptest.Args{"amending_law": "星空保全法の一部を改正する法律", "from": "2026-01-01"}, Want: oneAmendment},
		{Name: "or its number", Args: mcptest.Args{"amending_law": "星空保全法の一部を改正する法律（令和7年法律第913号）"}, Want: oneAmendment},
		{Name: "part of a title", Args: mcptest.Args{"amending_law": "夜間環境"}, Want: mcptest.Want{"code": "LAW_NOT_FOUND", "next_actions.*.example.amending_law": "507AC0000000914"}},
		{Name: "an amending law that has nothing in the period", Args: mcptest.Args{"amending_law": "507AC0000000913", "from": "2029-01-01"}, Want: mcptest.Want{"changes": "[]"}},
		{Name: "unknown names", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-04-01", "law_names": []string{"月面法", "星空保全法", "星空保全", "消基通"}}, Want: mcptest.Want{
			"unknown_names": `["月面法","星空保全","消基通"]`, "total": "1", "complete": "false", "notices.0.message": "~「星空保全」（候補: ",
		}},
		{Name: "an id that the mirror lacks", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-04-01", "law_names": []string{"499AC0000000999", "星空保全法", "民法"}},
			Want: mcptest.Want{"unknown_names": `["499AC0000000999"]`, "total": "1", "complete": "false", "notices.1.message": "~対象: 民法"}},
		{Name: "no period", Args: mcptest.Args{"law_names": act}, Want: invalid("from")},
		{Name: "half a period", Args: mcptest.Args{"from": "2026-04-01"}, Want: invalid("to")},
		{Name: "subordinates of nothing", Args: mcptest.Args{"promulgated_since": "2026-01-01", "with_subordinates": true}, Want: invalid("law_names")},
	})
}

func TestRepealsAreEntries(t *testing.T) {
	mcptest.Live(t, egovtest.Sample()).Call(t, "list_changes", mcptest.Args{"from": "2022-01-01", "to": "2022-12-31", "law_names": []string{egovtest.SampleRepealed}}).Check(mcptest.Want{
		"changes.*.kind": "repeal", "changes.0.enforced_on": "2022-04-01", "changes.0.promulgated_on": "2021-05-19", "changes.0.provisional": "false",
	})
	mcptest.Live(t, egovtest.Sample()).Call(t, "list_changes", mcptest.Args{"from": "2022-01-01", "to": "2022-12-31", "law_names": []string{"499AC0000000999"}}).
		Check(mcptest.Want{"unknown_names.0": "499AC0000000999"})
	twoArchives(t).Call(t, "list_changes", mcptest.Args{"from": "2026-03-01", "to": "2026-03-31"}).Check(mcptest.Want{
		"changes.*.kind": "not_listed", "changes.0.law_id": egovtest.SampleRepealed, "changes.0.provisional": "true", "changes.0.law_revision_id": "null",
	})
	world := egovtest.Sample()
	rig := mcptest.Mirrored(t, world)
	world.Repeal(egovtest.SampleRule, egovtest.Amendment{AmendID: "508M60001000930", AmendPromulgated: "2026-03-11"}, "2026-03-12")
	world.SetToday("2026-03-14")
	syncer := sync.Syncer{Dir: rig.Source.Dir, Client: egov.New(rig.EGov.Options()), Now: world.Now, Observer: sync.Silent{}, LimitDays: 30, TempDir: t.TempDir()}
	if _, err := syncer.CatchUp(t.Context()); err != nil {
		t.Fatal(err)
	}
	rig.Run(t, "list_changes", []mcptest.Case{
		{Name: "seen by a sync", Args: mcptest.Args{"promulgated_since": "2026-03-11", "law_names": []string{"星空保全法"}, "with_subordinates": true}, Want: mcptest.Want{
			"changes.*.kind": "repeal", "changes.0.law_id": egovtest.SampleRule, "changes.0.enforced_on": "2026-03-12", "complete": "true",
		}},
		{Name: "of a law that was never held", Args: mcptest.Args{"from": "2022-04-01", "to": "2022-04-01"}, Want: mcptest.Want{"changes.*.kind": "repeal", "changes.0.title": "夜間広告塔臨時措置法"}},
	})
	mcptest.Live(t, world, mcptest.Offline, mcptest.In(rig.Source.Dir)).
		Call(t, "list_changes", mcptest.Args{"from": "2022-01-01", "to": "2022-12-31", "law_names": []string{"夜間広告塔臨時措置法"}}).
		Check(mcptest.Want{"changes.*.kind": "repeal", "complete": "false"})
}

func TestAnEntryThatChangesVeryManyArticlesIsPaged(t *testing.T) {
	articles := func(amount string) string {
		return numberedLines(1500, "（第%[1]s号の灯台の手数料）\n第%[1]s条 手数料は、"+amount+"とする。")
	}
	rig := mcptest.Mirrored(t, rewritten(articles("千円"), articles("二千円")), mcptest.Offline)
	for _, path := range []string{"changes.*.articles.*", "changes.*.captions.modified.*"} {
		names, pages := pagesOf(t, rig, "list_changes", mcptest.Args{"from": "2026-04-01", "to": "2026-04-01"}, path)
		if pages < 3 || len(names) != 1500 || len(slices.Compact(names)) != 1500 {
			t.Errorf("%s: %d pages with %d names", path, pages, len(names))
		}
	}
}

func TestTheSavedRegister(t *testing.T) {
	rig := mcptest.Mirrored(t, registerWorld(), mcptest.Offline)
	answer := rig.Call(t, "list_changes", mcptest.Args{"promulgated_since": "2025-05-01", "law_names": []string{"星空保全法", "@月面法"}, "with_subordinates": true, "save": true})
	book, err := excelize.OpenFile(answer.Check(mcptest.Want{"total": "5"}).Get("saved.path"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = book.Close() }()
	for _, c := range []struct{ sheet, cell, shown, stored string }{
		{"改正一覧", "A2", "2026-04-01", "46113"},
		{"改正一覧", "G2", "2025-05-23", "45800"},
		{"改正一覧", "E3", "=1+1", "=1+1"},
		{"改正一覧", "B6", "暫定", "暫定"},
		{"改正一覧", "A7", "", ""},
		{"規定別", "F2", "（設置の許可）", "（設置の許可）"},
		{"規定別", "E4", "第15条", "第15条"},
		{"条件と注意", "B5", "@月面法", "@月面法"},
	} {
		shown, _ := book.GetCellValue(c.sheet, c.cell)
		stored, _ := book.GetCellValue(c.sheet, c.cell, excelize.Options{RawCellValue: true})
		formula, err := book.GetCellFormula(c.sheet, c.cell)
		if shown != c.shown || stored != c.stored || formula != "" || err != nil {
			t.Errorf("%s!%s shows %q, stores %q, and has the formula %q (%v)", c.sheet, c.cell, shown, stored, formula, err)
		}
	}
	if panes, err := book.GetPanes("改正一覧"); !panes.Freeze || panes.YSplit != 1 || err != nil {
		t.Errorf("panes: %+v (%v)", panes, err)
	}
	if filters := book.GetDefinedName(); len(filters) == 0 || filters[0].RefersTo != "'改正一覧'!$A$1:$L$6" {
		t.Errorf("filters: %+v", filters)
	}
}
