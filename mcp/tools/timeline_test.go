package tools_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestArticleHistory(t *testing.T) {
	cases := []mcptest.Case{
		{Name: "not asked for", Args: starArgs(), Want: mcptest.Want{"article_history": mcptest.Absent, "revisions.#": "5"}},
		{Name: "untouched", Args: starArgs("article", "1"), Want: mcptest.Want{"article_history": "[]", "revisions": "[]", "total": "5", "unseen": mcptest.Absent}},
		{Name: "added, and to be deleted", Args: starArgs("article", "第四条の三"), Want: mcptest.Want{
			"article_history.*.kind": "deleted,added", "article_history.*.enforced_on": "2027-12-09,2024-04-01", "article_history.*.article": "4の3,4の3",
			"revisions.*.law_revision_id": egovtest.SampleActProvisional + "," + egovtest.SampleActCurrent, "provisional_revision_ids.0": egovtest.SampleActProvisional,
		}},
		{Name: "only the latest", Args: starArgs("article", "4の3", "latest", 1), Want: mcptest.Want{"article_history.*.kind": "deleted"}},
		{Name: "about to move", Args: starArgs("article", "15"), Want: mcptest.Want{
			"article_history.*.kind": "renumbered", "article_history.0.article": "16", "article_history.0.old_article": "15",
		}},
		{Name: "the number in a named revision", Args: starArgs("law_name", egovtest.SampleActPending, "article", "15"), Want: mcptest.Want{
			"article_history.*.kind": "added", "notices.*.kind": "number_reassigned", "notices.0.message": "~2026-04-01 施行の改正で、第16条に移りました",
			"notices.0.next_action.example": `{"article":"16","law_name":"` + egovtest.SampleActPending + `"}`,
		}},
		{Name: "a number yet to come", Args: starArgs("article", "17"), Want: mcptest.Want{"article_history.*.old_article": "16"}},
		{Name: "in a deleted range", Args: starArgs("article", "8"), Want: mcptest.Want{"article_history.*.kind": "deleted", "article_history.0.enforced_on": "2020-04-01"}},
		{Name: "a paragraph that changes", Args: starArgs("article", "4条2項"), Want: mcptest.Want{"article_history.*.paragraph": "2"}},
		{Name: "one that does not", Args: starArgs("article", "4条3項"), Want: mcptest.Want{"article_history": "[]"}},
		{Name: "an appendix by its position", Args: starArgs("article", "別表(1)"), Want: mcptest.Want{"article_history.*.article": "別表第一"}},
		{Name: "never there", Args: starArgs("article", "99"), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND"}},
		{Name: "unreadable", Args: starArgs("article", "その条"), Want: mcptest.Want{"code": "INVALID_ARTICLE_NUM"}},
	}
	t.Run("mirror and e-Gov", func(t *testing.T) { mcptest.Mirrored(t, egovtest.Sample()).Run(t, "get_law_revisions", cases) })
	t.Run("e-Gov alone", func(t *testing.T) { mcptest.Live(t, egovtest.Sample()).Run(t, "get_law_revisions", cases) })
}

func TestArticleHistoryNamesTheDaysItCouldNotSee(t *testing.T) {
	mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline).Call(t, "get_law_revisions", starArgs("article", "13")).Check(mcptest.Want{
		"article_history": "[]", "unseen": `[{"from":"2015-06-10","to":"2024-03-31"}]`, "notices.*.message": "~--prefetch " + egovtest.SampleAct,
	})
	twoArchives(t).Call(t, "get_law_revisions", starArgs("article", "13")).Check(mcptest.Want{
		"article_history.*.kind": "modified", "article_history.0.since_revision_id": egovtest.SampleActFirst, "unseen": `[{"from":"2017-06-02","to":"2024-03-31"}]`,
	})
	rig := mcptest.Live(t, egovtest.Sample())
	rig.EGov.Fail(egovtest.Fault{Match: "law_data/" + egovtest.SampleActProvisional, Status: 404})
	rig.Call(t, "get_law_revisions", starArgs("article", "10")).Check(mcptest.Want{"article_history": "[]", "unseen": `[{"from":"2027-12-09"}]`})
}

func TestALongHistoryIsPaged(t *testing.T) {
	first := egovtest.Revision{LawID: "430AC0000000951", Title: "試験法", Enforced: "2018-04-01", Text: "第一条 灯台を置く。"}
	world := egovtest.New(egovtest.SampleToday, first)
	for i := range 120 {
		next := first.Amend(egovtest.Amendment{AmendID: fmt.Sprintf("507AC0000000%03d", 700+i), AmendPromulgated: "2025-06-01"}, law.Day("2026-04-01").Add(i))
		next.Text = "第一条 灯台を" + law.Kanji(i+1) + "基置く。"
		world.Add(next)
	}
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	for path, call := range map[string]mcptest.Args{
		"revisions.*.law_revision_id":       {"law_name": "試験法", "latest": 120},
		"article_history.*.law_revision_id": {"law_name": "試験法", "article": "1"},
	} {
		ids, pages := pagesOf(t, rig, "get_law_revisions", call, path)
		if pages < 2 || len(ids) != 120 || len(slices.Compact(ids)) != 120 {
			t.Errorf("%s: %d pages with %d revisions", path, pages, len(ids))
		}
	}
}
