package tools_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestLawNamesAsPeopleTypeThem(t *testing.T) {
	const order = "363CO0000000360"
	world := verifyWorld()
	world.Add(egovtest.Revision{LawID: order, Title: "消費税法施行令", Enforced: "1989-04-01", Text: "第一条 星を数える。"})
	type want = mcptest.Want
	named := func(name string) mcptest.Args { return mcptest.Args{"law_name": name, "article": "1"} }
	mcptest.Mirrored(t, world, mcptest.Offline).Run(t, "get_law", []mcptest.Case{
		{Name: "an abbreviated Act's order", Args: named("消法施行令"), Want: want{"meta.law_id": order, "notices": mcptest.Absent}},
		{Name: "a topic has no order", Args: named("インボイス施行令"), Want: want{"code": "LAW_NOT_FOUND"}},
		{Name: "with its number", Args: named("星空保全法(平成27年法律第901号)"), Want: want{"meta.law_id": egovtest.SampleAct, "notices": mcptest.Absent}},
		{Name: "with another's number", Args: named("星空保全法（平成20年法律第909号）"), Want: want{"code": "LAW_NOT_FOUND", "hint": "~題名と法令番号"}},
		{Name: "with an article", Args: named("星空保全法 第3条"), Want: want{"code": "LAW_NOT_FOUND", "hint": "~条番号"}},
		{Name: "a page's address", Args: named("https://laws.e-gov.go.jp/law/" + egovtest.SampleAct), Want: want{"code": "LAW_NOT_FOUND", "hint": "~URL"}},
	})
}
