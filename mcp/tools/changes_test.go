package tools_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func starArgs(pairs ...any) mcptest.Args {
	all := mcptest.Args{"law_name": "星空保全法"}
	for pair := range slices.Chunk(pairs, 2) {
		all[fmt.Sprint(pair[0])] = pair[1]
	}
	return all
}

func TestCompareRevisionsFromEitherSource(t *testing.T) {
	cases := []mcptest.Case{
		{Name: "today against the next", Args: starArgs(), Want: mcptest.Want{
			"from.law_revision_id": egovtest.SampleActCurrent, "to.law_revision_id": egovtest.SampleActPending, "to.enforced_on": "2026-04-01",
			"changes.*.kind": "modified,added,renumbered,renumbered,added,modified", "changes.*.article": "4,15,16,17,附則(4),別表第一",
			"changes.2.old_article": "15", "changes.4.suppl_index": "4",
			"summary.total": "6", "markdown": "~<u>二十日以内</u>", "next_cursor": mcptest.Absent,
		}},
		{Name: "days as people write them", Args: starArgs("from", "令和8年4月1日", "to", " ２０２８/1/1 "), Want: mcptest.Want{
			"changes.*.kind": "deleted,modified,added", "changes.0.article": "4の3", "to.provisional": "true", "markdown": "~（削る）",
		}},
		{Name: "the past", Args: starArgs("from", egovtest.SampleActFirst, "to", "2021-01-01"), Want: mcptest.Want{
			"changes.*.article": "4の2,6,7,8,9,附則(2)", "summary.deleted": "4", "markdown": "~第七条から第九条まで　削除",
		}},
		{Name: "only to, in the past", Args: starArgs("to", egovtest.SampleActCurrent), Want: mcptest.Want{"from.law_revision_id": egovtest.SampleActPast}},
		{Name: "only from, in the past", Args: starArgs("from", "2021-01-01"), Want: mcptest.Want{"to.law_revision_id": egovtest.SampleActCurrent}},
		{Name: "only from, ahead", Args: starArgs("from", "2026-04-01"), Want: mcptest.Want{"to.law_revision_id": egovtest.SampleActProvisional}},
		{Name: "nothing pending, and a new title", Args: mcptest.Args{"law_name": "飛行郵便事業法"}, Want: mcptest.Want{
			"from.enforced_on": "1998-10-01", "to.enforced_on": "2021-04-01", "markdown": "~| <u>飛行郵便事業法</u> | <u>伝書鳩通信事業法</u> |",
		}},
		{Name: "never amended", Args: mcptest.Args{"law_name": "星の日に関する法律"}, Want: mcptest.Want{"code": "INVALID_ARGUMENT", "error": "~版）がありません"}},
		{Name: "one revision on both days", Args: starArgs("from", "2025-01-01", "to", "2026-01-01"), Want: mcptest.Want{"changes": "[]", "markdown": "~違いはありません"}},
		{Name: "an article under either number", Args: starArgs("article", "第十五条"), Want: mcptest.Want{"changes.*.kind": "added,renumbered"}},
		{Name: "an article that goes", Args: starArgs("to", "2028-01-01", "article", "4の3"), Want: mcptest.Want{"changes.*.kind": "deleted"}},
		{Name: "an appendix", Args: starArgs("article", "別表第１"), Want: mcptest.Want{"changes.*.article": "別表第一", "markdown": "~投光器｜一基につき<u>八千円</u>"}},
		{Name: "an article of a 附則", Args: starArgs("to", "2028-01-01", "article", "1", "suppl_index", 5), Want: mcptest.Want{"changes.*.suppl_index": "5"}},
		{Name: "an unchanged article", Args: starArgs("article", "1"), Want: mcptest.Want{"changes": "[]"}},
		{Name: "no such article", Args: starArgs("article", "99"), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND"}},
		{Name: "backwards", Args: starArgs("from", "2026-04-01", "to", "2026-03-01"), Want: mcptest.Want{
			"code": "INVALID_ARGUMENT", "next_actions.0.example.from": egovtest.SampleActCurrent,
		}},
		{Name: "no day", Args: starArgs("from", "2026-02-30"), Want: mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "from"}},
		{Name: "another law's revision", Args: starArgs("to", egovtest.SampleOrder+"_20160401_000000000000000"), Want: mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "to"}},
		{Name: "a made-up cursor", Args: starArgs("cursor", "1.0.00000000"), Want: mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "cursor"}},
	}
	t.Run("mirror", func(t *testing.T) { mcptest.Mirrored(t, egovtest.Sample()).Run(t, "compare_revisions", cases) })
	t.Run("live", func(t *testing.T) { mcptest.Live(t, egovtest.Sample()).Run(t, "compare_revisions", cases) })
}

// twoArchives returns an offline mirror of the sample world in 2017 and today, with nothing between.
func twoArchives(t *testing.T) *mcptest.Rig {
	t.Helper()
	world := egovtest.Sample()
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	rig.Import(world.Full("2017-06-01"))
	return rig
}

func TestAnOlderRevisionIsNotTakenForTheOneBefore(t *testing.T) {
	rig := twoArchives(t)
	rig.Call(t, "compare_revisions", starArgs("to", egovtest.SampleActCurrent)).Check(mcptest.Want{"code": "SOURCE_UNAVAILABLE"})
	rig.Call(t, "compare_revisions", starArgs("from", "2017-06-01")).Check(mcptest.Want{"to.law_revision_id": egovtest.SampleActCurrent})
	rig.Call(t, "list_changes", mcptest.Args{"from": "2020-01-01", "to": "2025-01-01", "law_names": []string{"星空法"}}).Check(mcptest.Want{
		"changes.*.enforced_on": "2024-04-01", "changes.0.articles": "null", "complete": "false", "notices.*.kind": "partial_history",
	})
	rig.Call(t, "get_law", starArgs("article", "13", "at", "2017-06-01")).Check(mcptest.Want{"notices.0.message": "~2016-04-01 から 2024-04-01 までの間の改正で"})
}

// rewritten returns a world of one law whose text is replaced on 2026-04-01.
func rewritten(before, after string) *egovtest.World {
	first := egovtest.Revision{LawID: "502AC0000000950", Title: "試験法", Enforced: "2020-04-01", Text: before}
	next := first.Amend(egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-06-01"}, "2026-04-01")
	next.Text = after
	return egovtest.New(egovtest.SampleToday, first, next)
}

func numberedLines(n int, format string) string {
	var out strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&out, format+"\n", law.Kanji(i))
	}
	return out.String()
}

// pagesOf returns what a path collects from every page of a call.
func pagesOf(t *testing.T, rig *mcptest.Rig, tool string, call mcptest.Args, path string) (all []string, pages int) {
	t.Helper()
	for more := true; more; pages++ {
		answer := rig.Call(t, tool, call).Check(nil)
		all = append(all, answer.List(path)...)
		if chars := utf8.RuneCountInString(answer.JSON); chars > mcp.MaxAnswerChars {
			t.Errorf("page %d has %d characters", pages, chars)
		}
		call["cursor"] = answer.Get("next_cursor")
		more = call["cursor"] != mcptest.Absent
	}
	return all, pages
}

func TestComparisonPages(t *testing.T) {
	world := rewritten(numberedLines(120, "第%[1]s条 第%[1]s号の灯台の手数料は、千円とする。"), numberedLines(120, "第%[1]s条 第%[1]s号の灯台の手数料は、二千円とする。"))
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	articles, pages := pagesOf(t, rig, "compare_revisions", mcptest.Args{"law_name": "試験法"}, "changes.*.article")
	if pages < 2 || len(articles) != 120 || len(slices.Compact(articles)) != 120 || articles[119] != "120" {
		t.Errorf("%d pages: %v", pages, articles)
	}
	cursor := rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "試験法"}).Get("next_cursor")
	refused := mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "cursor"}
	rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "試験法", "article": "1", "cursor": cursor}).Check(refused)

	world.Replace("502AC0000000950_20260401_507AC0000000951", func(r *egovtest.Revision) { r.Text = strings.Replace(r.Text, "二千円", "三千円", 1) })
	rig.Import(world.Daily(world.Today()))
	rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "試験法", "cursor": cursor}).Check(refused)
}

// tableColumns returns the two columns of the tables on some pages, without their markup.
func tableColumns(pages []string) (after, before string) {
	plain := strings.NewReplacer("<u>", "", "</u>", "")
	for line := range strings.Lines(plain.Replace(strings.Join(pages, "\n"))) {
		cells := strings.Split(line, "|")
		if len(cells) == 4 && cells[1] != " 改正後 " && cells[1] != " --- " {
			after += strings.Trim(cells[1], " ")
			before += strings.Trim(cells[2], " ")
		}
	}
	return after, before
}

func TestAHugeChangeIsPagedAndLosesNothing(t *testing.T) {
	oneLine := func(n int, format string) string { return strings.ReplaceAll(numberedLines(n, format), "\n", "") }
	for _, c := range []struct{ name, before, after, changes, wantBefore, wantAfter string }{
		{
			"a table of many rows",
			"第一条 灯台を置く。\n別表第一\n" + numberedLines(3000, "|第%s号の灯台|千円|") + "別表第二\n|霧笛|百円|",
			"第一条 灯台を置く。\n別表第一\n" + numberedLines(3000, "|第%s号の灯台|二千円|") + "別表第二\n|霧笛|二百円|",
			"別表第一,別表第二",
			"別表第一" + oneLine(3000, "第%s号の灯台｜千円") + "別表第二霧笛｜百円",
			"別表第一" + oneLine(3000, "第%s号の灯台｜二千円") + "別表第二霧笛｜二百円",
		},
		{
			"one endless sentence",
			"第一条 " + oneLine(4000, "第%s号の灯台、") + "を置く。", "第一条 " + oneLine(4000, "第%s号の灯台、") + "を廃する。",
			"1",
			"第一条　" + oneLine(4000, "第%s号の灯台、") + "を置く。", "第一条　" + oneLine(4000, "第%s号の灯台、") + "を廃する。",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := mcptest.Mirrored(t, rewritten(c.before, c.after), mcptest.Offline)
			rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "試験法"}).Check(mcptest.Want{"changes.*.article": c.changes})
			articles, _ := pagesOf(t, rig, "compare_revisions", mcptest.Args{"law_name": "試験法"}, "changes.*.article")
			tables, pages := pagesOf(t, rig, "compare_revisions", mcptest.Args{"law_name": "試験法"}, "markdown")
			after, before := tableColumns(tables)
			if pages < 3 || strings.Join(articles, ",") != c.changes || after != c.wantAfter || before != c.wantBefore {
				t.Errorf("%d pages name %v, with %d and %d bytes of text", pages, articles, len(after), len(before))
			}
		})
	}
}

func TestTheSavedPageIsWholeAndInert(t *testing.T) {
	world := rewritten(numberedLines(60, "第%s条 手数料は、千円とする。"), numberedLines(60, "第%s条 手数料は、MARK二千円とする。"))
	world.Replace("502AC0000000950_20260401_507AC0000000951", func(r *egovtest.Revision) {
		r.XML = []byte(strings.ReplaceAll(string(r.Bytes()), "MARK", "&lt;img src=x&gt;|"))
	})
	rig := mcptest.Live(t, world)
	answer := rig.Call(t, "compare_revisions", mcptest.Args{"law_name": "試験法", "save": true}).Check(mcptest.Want{"markdown": `~&lt;img src=x>\|`})
	page, err := os.ReadFile(answer.Get("saved.path"))
	if err != nil {
		t.Fatal(err)
	}
	for part, count := range map[string]int{"<u>&lt;img src=x&gt;|二千円</u>": 60, "<u>千円</u>": 60, "<img": 0, "<script": 0, "href": 0, "url(": 0, "令和八年四月一日施行": 1} {
		if got := strings.Count(string(page), part); got != count {
			t.Errorf("%q is there %d times, want %d", part, got, count)
		}
	}
}

func TestPendingAmendmentNotice(t *testing.T) {
	says := func(message string) mcptest.Want {
		return mcptest.Want{"notices.0.kind": "pending_amendment", "notices.0.message": "~" + message, "markdown": "~" + message}
	}
	silent := mcptest.Want{"notices.*.kind": "!~pending_amendment"}
	either := func(world *egovtest.World, cases []mcptest.Case) {
		t.Run("mirror", func(t *testing.T) { mcptest.Mirrored(t, world, mcptest.Offline).Run(t, "get_law", cases) })
		t.Run("live", func(t *testing.T) { mcptest.Live(t, world).Run(t, "get_law", cases) })
	}
	either(egovtest.Sample(), []mcptest.Case{
		{Name: "an article", Args: starArgs("article", "4"), Want: says("2026-04-01 施行の改正で、文言を変更")},
		{Name: "the call that shows it", Args: starArgs("article", "4"), Want: mcptest.Want{
			"notices.0.next_action.example.to": egovtest.SampleActPending, "notices.0.next_action.example.article": "4",
		}},
		{Name: "its paragraph", Args: starArgs("article", "4", "paragraph", 2), Want: says("第4条第2項には")},
		{Name: "its other paragraph", Args: starArgs("article", "4", "paragraph", 3), Want: silent},
		{Name: "an untouched article", Args: starArgs("article", "1"), Want: silent},
		{Name: "a deleted article", Args: starArgs("article", "8"), Want: silent},
		{Name: "a provisional date", Args: starArgs("article", "10"), Want: says("2027-12-09（暫定の日付")},
		{Name: "a removal", Args: starArgs("article", "4の3"), Want: says("施行の改正で、削除")},
		{Name: "a move", Args: starArgs("article", "15"), Want: says("第16条に移動")},
		{Name: "an item of what moves", Args: starArgs("article", "16", "item", 2), Want: says("第17条第1項第2号に移動")},
		{Name: "an appendix", Args: starArgs("article", "別表第一"), Want: says("2026-04-01")},
		{Name: "once in force", Args: starArgs("article", "4", "at", "2026-04-01"), Want: silent},
	})
	either(rewritten(
		"第一条 灯台を置く。\n２ 灯台守は、灯火を守る。\n３ 船長は、汽笛を鳴らす。\n第二条及び第三条 削除\n第四条 瑕疵を直す。",
		"第一条 灯台を置く。\n２ 船長は、汽笛を鳴らす。\n第二条 削除\n第三条 海図を備える。\n第四条 ｜瑕疵《かし》を直す。",
	), []mcptest.Case{
		{Name: "a paragraph goes", Args: starArgs("law_name", "試験法", "article", "1", "paragraph", 2), Want: says("削除")},
		{Name: "a paragraph moves up", Args: starArgs("law_name", "試験法", "article", "1", "paragraph", 3), Want: says("第1条第2項に移動")},
		{Name: "still deleted", Args: starArgs("law_name", "試験法", "article", "2"), Want: silent},
		{Name: "a number used again", Args: starArgs("law_name", "試験法", "article", "3"), Want: mcptest.Want{"notices.1.message": "~この番号に新しい規定"}},
		{Name: "only ruby", Args: starArgs("law_name", "試験法", "article", "4"), Want: silent},
	})
}

func TestTwoAmendmentsOfOneDayAreAnnouncedOnce(t *testing.T) {
	first := egovtest.Revision{LawID: "430AC0000000951", Title: "試験法", Enforced: "2018-04-01", Text: "第一条 灯台を一基置く。\n附則\n第一条 第一条の規定の適用については、当分の間、灯台を置かない。"}
	world := egovtest.New(egovtest.SampleToday, first)
	for i, count := range []string{"二基", "三基"} {
		next := first.Amend(egovtest.Amendment{AmendID: fmt.Sprint("507AC000000095", i), AmendPromulgated: "2025-06-01"}, "2026-04-01")
		next.Text = strings.Replace(first.Text, "一基", count, 1)
		world.Add(next)
	}
	for _, rig := range []*mcptest.Rig{mcptest.Live(t, world), mcptest.Mirrored(t, world)} {
		rig.Call(t, "get_law", starArgs("law_name", "試験法", "article", "1")).Check(mcptest.Want{
			"notices.*.kind": "pending_amendment,transitional", "notices.0.message": "第1条には公布済みの改正があります: 2026-04-01 施行の改正で、文言を変更",
		})
	}
}

func TestARangeNamesItsArticlesThatHaveNotices(t *testing.T) {
	const suppl = "\n附則\n第一条 第三条の規定の適用については、当分の間、浮標を置かない。"
	world := rewritten("第一条 灯台を置く。\n第二条 霧笛を置く。\n第三条 浮標を置く。"+suppl, "第一条 灯台を二基置く。\n第二条 霧笛を置く。\n第三条 削除"+suppl)
	mcptest.Mirrored(t, world, mcptest.Offline).Run(t, "get_law_range", []mcptest.Case{
		{Name: "the whole", Args: mcptest.Args{"law_name": "試験法", "path": "MainProvision"}, Want: mcptest.Want{
			"notices.*.kind": "pending_amendment,transitional", "notices.0.message": "~: 第1条、第3条", "notices.1.message": "~: 第3条",
			"notices.1.next_action.example.article": "3", "markdown": "~: 第1条、第3条",
		}},
		{Name: "only the page", Args: mcptest.Args{"law_name": "試験法", "path": "MainProvision", "from_article": "2"}, Want: mcptest.Want{"notices.0.message": "~: 第3条"}},
		{Name: "nothing to say", Args: mcptest.Args{"law_name": "試験法", "suppl_index": 1}, Want: mcptest.Want{"notices": mcptest.Absent}},
	})
}

func TestAnAmendmentThatCannotBeReadIsNotTakenForNone(t *testing.T) {
	for match, want := range map[string]mcptest.Want{
		"law_revisions":               {"notices.*.kind": "incomplete", "markdown": "~改正があるかは確かめられていません"},
		egovtest.SampleActPending:     {"notices.*.kind": "incomplete", "notices.0.next_action.example.law_name": egovtest.SampleActPending},
		egovtest.SampleActProvisional: {"notices.*.kind": "pending_amendment,incomplete", "notices.1.message": "~2027-12-09"},
	} {
		rig := mcptest.Live(t, egovtest.Sample())
		rig.EGov.Fail(egovtest.Fault{Match: match, Status: 503})
		rig.Call(t, "get_law", starArgs("article", "4", "paragraph", 2)).Check(want).Check(mcptest.Want{"markdown": "~三十日以内"})
		if attempts := rig.EGov.Count(match); attempts != 1 {
			t.Errorf("%d attempts at %s", attempts, match)
		}
	}
}

func TestAMissingArticleIsTraced(t *testing.T) {
	missing := func(hint, actions string) mcptest.Want {
		return mcptest.Want{"code": "ARTICLE_NOT_FOUND", "hint": "~" + hint, "next_actions.*.action": actions}
	}
	mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline).Run(t, "get_law", []mcptest.Case{
		{Name: "yet to come", Args: starArgs("article", "17"), Want: missing("2026-04-01 施行の改正で、第16条から移る", "get_toc,get_law")},
		{Name: "gone", Args: starArgs("article", "4の3", "at", "2028-01-01"), Want: missing("削除されました", "get_toc,get_law")},
		{Name: "never there", Args: starArgs("article", "99"), Want: missing("目次", "get_toc")},
	})
	mcptest.Mirrored(t, rewritten("第一条 灯台を置く。\n第二条 船長は、汽笛を鳴らす。", "第一条 船長は、汽笛を鳴らす。"), mcptest.Offline).
		Call(t, "get_law", mcptest.Args{"law_name": "試験法", "article": "2", "at": "2026-05-01"}).
		Check(missing("2026-04-01 施行の改正で、第1条に移りました", "get_toc,get_law,get_law")).
		Check(mcptest.Want{"code": "ARTICLE_NOT_FOUND", "next_actions.1.example": `{"article":"1","at":"2026-05-01","law_name":"試験法"}`})
}

func TestListChanges(t *testing.T) {
	ahead := mcptest.Args{"from": "2026-04-01", "to": "2030-01-01"}
	past := mcptest.Args{"from": "2020-01-01", "to": "2025-01-01", "law_names": []string{"星空法", "星空保全法"}}
	fromHistory := mcptest.Want{"changes.*.enforced_on": "2020-04-01,2024-04-01", "changes.*.articles": "null,null", "complete": "true", "meta.source": "live"}
	mcptest.Mirrored(t, egovtest.Sample()).Run(t, "list_changes", []mcptest.Case{
		{Name: "ahead", Args: ahead, Want: mcptest.Want{
			"changes.*.law_revision_id": egovtest.SampleActPending + "," + egovtest.SampleActProvisional, "changes.*.provisional": "false,true",
			"changes.0.articles": `["4","15","16","17","別表第一"]`, "changes.0.suppl_articles": `["附則(4)"]`, "changes.1.articles": `["4の3","10"]`,
			"changes.1.amendment_law_title": "~夜間環境", "complete": "false", "notices.*.message": "~未施行の新法",
		}},
		{Name: "one day", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-04-01"}, Want: mcptest.Want{"total": "1"}},
		{Name: "another type", Args: mcptest.Args{"from": "2026-04-01", "to": "2030-01-01", "law_type": "Rule"}, Want: mcptest.Want{"changes": "[]"}},
		{Name: "the past of every law", Args: mcptest.Args{"from": "2020-01-01", "to": "2025-01-01"}, Want: mcptest.Want{"complete": "false", "notices.*.kind": "partial_history"}},
		{Name: "the past of one law", Args: past, Want: fromHistory},
		{Name: "backwards", Args: mcptest.Args{"from": "2026-04-02", "to": "2026-04-01"}, Want: mcptest.Want{"code": "INVALID_ARGUMENT"}},
	})
	mcptest.Live(t, egovtest.Sample()).Run(t, "list_changes", []mcptest.Case{
		{Name: "named laws without a mirror", Args: past, Want: fromHistory},
		{Name: "before e-Gov's histories", Args: mcptest.Args{"from": "2016-01-01", "to": "2021-01-01", "law_names": []string{"星空保全法"}}, Want: mcptest.Want{
			"total": "2", "complete": "false", "notices.*.kind": "partial_history",
		}},
		{Name: "their type", Args: mcptest.Args{"from": "2026-04-01", "to": "2026-04-01", "law_names": []string{"星空保全法"}, "law_type": "Act"}, Want: mcptest.Want{"total": "1"}},
		{Name: "every law without a mirror", Args: ahead, Want: mcptest.Want{"code": "SOURCE_UNAVAILABLE"}},
	})
}

func TestListChangesPages(t *testing.T) {
	world := egovtest.New(egovtest.SampleToday)
	for i := range 170 {
		world.Add(egovtest.Revision{LawID: fmt.Sprintf("507AC0000000%03d", 800+i), Title: "試験法" + law.Kanji(i+1), Promulgated: "2025-06-01", Enforced: "2026-04-01", Text: "第一条 灯台を置く。"})
	}
	world.ZipNewLaws()
	ids, pages := pagesOf(t, mcptest.Mirrored(t, world), "list_changes", mcptest.Args{"from": "2026-04-01", "to": "2026-04-01"}, "changes.*.law_id")
	if pages < 2 || len(ids) != 170 || len(slices.Compact(ids)) != 170 {
		t.Errorf("%d pages: %v", pages, ids)
	}
}

func TestAWithdrawnRevisionIsNeverAnnounced(t *testing.T) {
	world := egovtest.Sample()
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	world.Withdraw(egovtest.SampleActProvisional)
	world.SetToday("2026-03-20")
	rig.Import(world.Full(world.Built()))
	rig.Call(t, "list_changes", mcptest.Args{"from": "2026-04-01", "to": "2030-01-01"}).Check(mcptest.Want{"changes.*.law_revision_id": egovtest.SampleActPending})
	rig.Call(t, "get_law", starArgs("article", "10")).Check(mcptest.Want{"notices": mcptest.Absent})
	rig.Call(t, "compare_revisions", starArgs("from", "2026-04-01")).Check(mcptest.Want{"code": "INVALID_ARGUMENT"})
}
