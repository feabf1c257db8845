package tools_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestAMissDoesNotDenyWhatIsThere(t *testing.T) {
	const text = "第一条 次の灯を置く。\n一 白灯\n二 赤灯\n２ 灯は、夜間にともす。"
	world := egovtest.New(egovtest.SampleToday, egovtest.Revision{LawID: "420AC0000000951", Title: "灯法", Enforced: "2009-04-01", Text: text})
	named := func(article string) mcptest.Args { return mcptest.Args{"law_name": "灯法", "article": article} }
	mcptest.Mirrored(t, world, mcptest.Offline).Run(t, "get_law", []mcptest.Case{
		{Name: "an item without its paragraph", Args: named("1条3号"), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND", "hint": "~第1条第1項には号が 2 あります"}},
		{Name: "a paragraph without items", Args: named("1条2項1号"), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND", "hint": "~第1条第2項には号が 0 あります"}},
		{Name: "a 本則 of articles", Args: named("本則"), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND", "error": "~本則は条に分かれています"}},
	})
}
