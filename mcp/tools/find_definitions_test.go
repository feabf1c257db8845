package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	definingAct   = "410AC0000000001"
	definingRules = "410M50000800002"
	borrowingAct  = "411AC0000000003"
)

func definingWorld(more ...egovtest.Revision) *egovtest.World {
	return egovtest.New("2026-03-01", append(more,
		egovtest.Revision{LawID: definingAct, Num: "平成十年法律第一号", Title: "灯台法", Enforced: "1998-04-01", Text: `
第一条 この法律において、次の各号に掲げる用語の意義は、当該各号に定めるところによる。
一 灯台 光を放つ塔であって国土交通省令で定めるものをいう。
二 灯船 光を放つ船であって国土交通省令で定めるものをいう。
三 ＬＥＤ灯器 発光ダイオードを用いる灯器をいう。
第二条 灯台を管理する者（以下この条において「管理者」という。）は、点灯する。
２ 管理者は、灯船（係留中のものに限る。以下この項において同じ。）を見張り、灯船を守る。
第三条 管理者は、灯台を掃除する。
第四条 灯油（軽油を含む。以下同じ。）及び霧笛台（仮設のものを除く。以下この条において同じ。）は、国土交通省令で定めるところにより備える。`},
		egovtest.Revision{LawID: definingRules, Num: "平成十年国土交通省令第二号", Type: "MinisterialOrdinance", Title: "灯台法施行規則", Enforced: "1998-04-01", Text: `
制定文 灯台法（平成十年法律第一号）の規定に基づき、灯台法施行規則を次のように定める。
第一条 灯台法（以下「法」という。）第一条第一号の国土交通省令で定めるものは、白色の塔とする。
第二条 法第一条第二号の国土交通省令で定めるものは、赤色の船とする。
第三条 灯台には、番号を付ける。
第四条 灯船（旧式の船をいう。）は、灯台の近くに置く。
第五条 灯油は、倉に置く。
第六条 法第四条の規定により備える灯油及び霧笛台は、毎年調べる。`},
		egovtest.Revision{LawID: borrowingAct, Num: "平成十一年法律第三号", Title: "港法", Enforced: "1999-04-01", Text: `
第一条 港には、灯台（灯台法（平成十年法律第一号）第一条第一号に規定する灯台をいう。以下同じ。）を置く。
第二条 灯台は、港の入口に置く。`},
	)...)
}

// governingCases need only the laws that they name, so they hold with a mirror and without.
var governingCases = []mcptest.Case{
	{Name: "the law's own list", Args: mcptest.Args{"term": "灯台", "law_name": "灯台法", "article": "3"}, Want: mcptest.Want{
		"total": "1", "definitions.0.law_id": definingAct, "definitions.0.article": "1", "definitions.0.item": "1", "definitions.0.scope": "この法律",
	}},
	{Name: "within a scope", Args: mcptest.Args{"term": "管理者", "law_name": "灯台法", "article": "2", "paragraph": 2}, Want: mcptest.Want{
		"definitions.*.paragraph": "1", "definitions.0.scope": "第二条",
	}},
	{Name: "outside it", Args: mcptest.Args{"term": "管理者", "law_name": "灯台法", "article": "3"}, Want: mcptest.Want{
		"total": "0", "definitions": "[]", "note": "~第2条第1項（範囲: 第二条）",
	}},
	{Name: "a narrowing comes with what it narrows", Args: mcptest.Args{"term": "灯船", "law_name": "灯台法", "article": "2"}, Want: mcptest.Want{
		"definitions.*.article": "2", "definitions.0.adjusts.item": "2",
	}},
	{Name: "the parent Act's", Args: mcptest.Args{"term": "灯台", "law_name": "灯台法施行規則", "article": "3"}, Want: mcptest.Want{
		"definitions.*.law_id": definingAct, "definitions.0.basis": "parent",
	}},
	{Name: "not the parent's passing bracket", Args: mcptest.Args{"term": "灯油", "law_name": "灯台法施行規則", "article": "5"}, Want: mcptest.Want{"total": "0"}},
	{Name: "unless its provision is filled in", Args: mcptest.Args{"term": "灯油", "law_name": "灯台法施行規則", "article": "6"}, Want: mcptest.Want{"total": "1"}},
	{Name: "never one for a single article", Args: mcptest.Args{"term": "霧笛台", "law_name": "灯台法施行規則", "article": "6"}, Want: mcptest.Want{"total": "0"}},
	{Name: "another law's by reference", Args: mcptest.Args{"term": "灯台", "law_name": "港法", "article": "2"}, Want: mcptest.Want{
		"definitions.*.law_id": definingAct, "definitions.0.basis": "cited", "definitions.0.via.law_id": borrowingAct,
	}},
	{Name: "all of one law's", Args: mcptest.Args{"term": "灯船", "law_name": "灯台法"}, Want: mcptest.Want{"definitions.*.article": "1,2"}},
	{Name: "a term as it is typed", Args: mcptest.Args{"term": " 「led灯器」とは？", "law_name": "灯台法"}, Want: mcptest.Want{"definitions.*.term": "ＬＥＤ灯器"}},
	{Name: "a part of a term", Args: mcptest.Args{"term": "灯器", "law_name": "灯台法"}, Want: mcptest.Want{"total": "0", "similar_terms.*": "ＬＥＤ灯器"}},
	{Name: "an article without a law", Args: mcptest.Args{"term": "灯台", "article": "3"}, Want: mcptest.Want{"code": "INVALID_ARGUMENT"}},
	{Name: "no such article", Args: mcptest.Args{"term": "灯台", "law_name": "灯台法", "article": "9"}, Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND"}},
}

func TestFindDefinitionsFromLiveText(t *testing.T) {
	rig := mcptest.Live(t, definingWorld())
	rig.Run(t, "find_definitions", governingCases)
	rig.Call(t, "find_definitions", mcptest.Args{"term": "灯台"}).Check(mcptest.Want{"code": "SOURCE_UNAVAILABLE"})
	rig.Call(t, "find_definitions", governingCases[0].Args).Check(mcptest.Want{"definitions.0.note": "~国土交通省令に委ねています"})
}

func TestFindDefinitionsFromAMirror(t *testing.T) {
	mcptest.Mirrored(t, definingWorld(), mcptest.Offline).Run(t, "find_definitions", append([]mcptest.Case{
		{Name: "every law, formal definitions first", Args: mcptest.Args{"term": "灯台"}, Want: mcptest.Want{"definitions.*.law_id": definingAct + "," + borrowingAct}},
		{Name: "each item has its own ordinance", Args: mcptest.Args{"term": "灯船"}, Want: mcptest.Want{
			"definitions.0.delegations.*.law_id": definingRules, "definitions.0.delegations.*.article": "2",
		}},
		{Name: "full-width letters", Args: mcptest.Args{"term": "LED灯器"}, Want: mcptest.Want{"total": "1"}},
		{Name: "none", Args: mcptest.Args{"term": "霧笛"}, Want: mcptest.Want{"total": "0", "note": "~探したのは"}},
	}, governingCases...))
}

func TestFindDefinitionsPagesALongList(t *testing.T) {
	const count = 150
	var text strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&text, "第%s条 この条において「標識」とは、%sをいう。\n", law.Kanji(n), strings.Repeat("白", 200))
	}
	long := egovtest.Revision{LawID: "412AC0000000004", Title: "標識法", Enforced: "2000-04-01", Text: text.String()}
	rig := mcptest.Mirrored(t, definingWorld(long), mcptest.Offline)
	var articles []string
	for args := (mcptest.Args{"term": "標識"}); args["cursor"] != mcptest.Absent; {
		page := rig.Call(t, "find_definitions", args).Check(mcptest.Want{"total": "150"})
		if size := utf8.RuneCountInString(page.JSON); size > mcp.MaxAnswerChars {
			t.Fatalf("a page of %d characters", size)
		}
		articles, args["cursor"] = append(articles, page.List("definitions.*.article")...), page.Get("next_cursor")
	}
	for n := 1; n <= count; n++ {
		if len(articles) != count || articles[n-1] != fmt.Sprint(n) {
			t.Fatalf("the pages have %v", articles)
		}
	}
}

func TestATermThatIsExplainedInPlaceIsNoUseOfAnotherDefinition(t *testing.T) {
	mcptest.Mirrored(t, definingWorld(), mcptest.Offline).
		Call(t, "explain_article", mcptest.Args{"law_name": "灯台法施行規則", "article": "4"}).Check(mcptest.Want{"definitions.*.term": "灯台"})
}
