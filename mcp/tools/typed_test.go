package tools_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestLawNamesAsPeopleTypeThem(t *testing.T) {
	const order, bracketedOrder, laggingOrder, namesake = "363CO0000000360", "352CO0000000317", "413CO0000000005", "430AC0000000931"
	const text = "第一条 星を数える。"
	world := verifyWorld()
	world.Add(
		egovtest.Revision{LawID: order, Title: "消費税法施行令", Enforced: "1989-04-01", Text: text},
		egovtest.Revision{LawID: "322AC0000000054", Title: "昭和二十二年法律第五十四号（私的独占の禁止及び公正取引の確保に関する法律）", Enforced: "1947-07-20", Text: text},
		egovtest.Revision{LawID: bracketedOrder, Title: "私的独占の禁止及び公正取引の確保に関する法律施行令", Enforced: "1977-12-02", Text: text},
		egovtest.Revision{LawID: "412AC0000000930", Title: "流星観測法", Abbrev: "流観法", FormerTitles: []string{"流れ星見物法"}, Enforced: "2001-01-06", Text: text},
		egovtest.Revision{LawID: laggingOrder, Title: "流れ星見物法施行令", Enforced: "2001-01-06", Text: text},
		egovtest.Revision{LawID: namesake, Title: "二重題名法", Enforced: "2018-04-01", Text: text},
		egovtest.Revision{LawID: "430AC0000000932", Title: "二重題名法", Enforced: "2018-04-01", Text: text},
	)
	type want = mcptest.Want
	named := func(name string) mcptest.Args { return mcptest.Args{"law_name": name, "article": "1"} }
	cases := []mcptest.Case{
		{Name: "an abbreviated Act's order", Args: named("消法施行令"), Want: want{"meta.law_id": order, "notices": mcptest.Absent}},
		{Name: "that of an Act titled by its number", Args: named("独禁法施行令"), Want: want{"meta.law_id": bracketedOrder}},
		{Name: "one that does not exist", Args: named("独禁法施行規則"), Want: want{"code": "LAW_NOT_FOUND", "error": "~: 独禁法施行規則"}},
		{Name: "a topic has no order", Args: named("インボイス施行令"), Want: want{"code": "LAW_NOT_FOUND"}},
		{Name: "in quotes", Args: named("“星空保全法”"), Want: want{"meta.law_id": egovtest.SampleAct}},
		{Name: "with its number", Args: named("星空保全法(平成27年法律第901号)"), Want: want{"meta.law_id": egovtest.SampleAct, "notices": mcptest.Absent}},
		{Name: "the number tells two laws apart", Args: named("二重題名法（平成30年法律第931号）"), Want: want{"meta.law_id": namesake}},
		{Name: "with another's number", Args: named("星空保全法（平成20年法律第909号）"), Want: want{"code": "LAW_NOT_FOUND", "hint": "~題名と法令番号"}},
		{Name: "with an article", Args: named("星空保全法 第3条"), Want: want{"code": "LAW_NOT_FOUND", "hint": "~条番号"}},
		{Name: "a page's address", Args: named("https://laws.e-gov.go.jp/law/" + egovtest.SampleAct), Want: want{"code": "LAW_NOT_FOUND", "hint": "~URL"}},
	}
	t.Run("live", func(t *testing.T) { mcptest.Live(t, world).Run(t, "get_law", cases) })
	mirrored := mcptest.Mirrored(t, world, mcptest.Offline)
	mirrored.Run(t, "get_law", append(cases,
		mcptest.Case{Name: "an order under its Act's old title", Args: named("流観法施行令"), Want: want{"meta.law_id": laggingOrder}},
		mcptest.Case{Name: "a full title is never stretched", Args: named("流星観測法施行令"), Want: want{"code": "LAW_NOT_FOUND"}},
	))
	mirrored.Call(t, "search_law", mcptest.Args{"keyword": "星空　施行規則"}).Check(want{"results.*.law_id": egovtest.SampleRule})
}

func TestATitleMeansTheLawThatHadItOnThatDay(t *testing.T) {
	const earlier, later = "420AC0000000941", "505AC0000000942"
	world := egovtest.New(egovtest.SampleToday,
		egovtest.Revision{LawID: earlier, Title: "天文会議法", Enforced: "2009-04-01", Text: "第一条 前の法律。"},
		egovtest.Revision{LawID: later, Title: "天文会議法", Enforced: "2023-10-01", Text: "第一条 後の法律。"})
	world.Repeal(earlier, egovtest.Amendment{AmendID: later}, "2023-10-01")
	on := func(name string, at string) mcptest.Args {
		return mcptest.Args{"law_name": name, "article": "1", "at": at}
	}
	mcptest.Mirrored(t, world).Run(t, "get_law", []mcptest.Case{
		{Name: "the repealed one", Args: on("天文会議法", "2020-01-01"), Want: mcptest.Want{"meta.law_id": earlier, "markdown": "~前の法律"}},
		{Name: "the present one", Args: on("天文会議法", "2024-01-01"), Want: mcptest.Want{"meta.law_id": later}},
		{Name: "an id", Args: on(later, "2020-01-01"), Want: mcptest.Want{"code": "LAW_NOT_FOUND"}},
		{Name: "a number", Args: on("天文会議法（令和5年法律第942号）", "2020-01-01"), Want: mcptest.Want{"code": "LAW_NOT_FOUND"}},
	})
}

func FuzzNamesAndNumbers(f *testing.F) {
	f.Add("星空法", "第2条第1項第2号の2", "2", "2026-04-01")
	f.Add("星空保全法（平成27年法律第901号）", "附則(3) 30", "Part2/Chapter1", egovtest.SampleActPending)
	f.Add("星保法施行令", "別表第一第1号", "3#1", "令和8年4月1日")
	f.Add(egovtest.SampleActPending, "7:9", "1.0.00000000", "")
	r := mcptest.Mirrored(f, egovtest.Sample(), mcptest.Offline)
	f.Fuzz(func(t *testing.T, name, article, other, day string) {
		for _, call := range []struct {
			tool string
			args mcptest.Args
		}{
			{"resolve_abbreviation", mcptest.Args{"abbr": name}},
			{"get_law", mcptest.Args{"law_name": name, "article": article}},
			{"get_law", starArgs("article", article, "item", other, "format", "json")},
			{"get_law_range", starArgs("path", other, "from_article", article)},
			{"get_law_range", starArgs("suppl_index", 1, "from_article", article)},
			{"get_article_references", starArgs("article", article)},
			{"get_citing_articles", starArgs("article", article, "cursor", other)},
			{"get_attachment", starArgs("src", other)},
			{"compare_revisions", starArgs("article", article, "to", day)},
			{"compare_revisions", starArgs("from", day, "cursor", other)},
			{"verify_citations", mcptest.Args{"citations": []mcptest.Args{{"law_name": name, "law_id": day, "article": article, "item": other}}}},
		} {
			if answer := r.Call(t, call.tool, call.args); answer.Get("code") == "INTERNAL_ERROR" {
				t.Fatalf("%s %q: %s", call.tool, call.args, answer.JSON)
			}
		}
	})
}
