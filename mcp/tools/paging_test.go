package tools_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const bulkyRows = 400

// bulkyAct has a long article, a long table, many articles and many 附則. Each line has one 印N印.
func bulkyAct(t *testing.T) *mcptest.Rig {
	t.Helper()
	filler := strings.Repeat("貝殻を数える", 15)
	var text strings.Builder
	text.WriteString("第一章 貝\n第一条 次の貝（海岸で拾われたもの（割れたものを除く。）であつて、三年以内に届け出られたものに限る。）を数える（毎年）。\n")
	for n := 1; n <= bulkyRows; n++ {
		fmt.Fprintf(&text, "%s 印%d印%s\n", law.Kanji(n), n, filler)
	}
	text.WriteString("第二章 砂\n")
	for n := 2; n <= bulkyRows; n++ {
		fmt.Fprintf(&text, "（砂の数え方その%d）\n第%s条 第一条の規定に違反した者は、過料に処する。\n", n, law.Kanji(n))
	}
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&text, "附則 令和元年五月一日法律第%s号\nこの法律は、公布の日から施行する。\n", law.Kanji(n))
	}
	text.WriteString("別表第一 貝の表\n|貝の名|数え方|\n")
	for n := 1; n <= bulkyRows; n++ {
		fmt.Fprintf(&text, "|%s|印%d印%s|\n", law.Kanji(n), n, filler)
	}
	act := egovtest.Revision{LawID: "430AC0000000950", Num: "平成三十年法律第九百五十号", Title: "貝殻法", Enforced: "2018-04-01", Text: text.String()}
	return mcptest.Mirrored(t, egovtest.New("2026-03-10", act), mcptest.Offline)
}

// readPages follows a tool's paging to the end, and requires every page to fit.
func readPages(t *testing.T, rig *mcptest.Rig, tool string, args mcptest.Args) (pages []mcptest.Answer) {
	t.Helper()
	argument, path := "cursor", "next_cursor"
	if tool == "get_law_range" {
		argument, path = "from_article", "range.next_from_article"
	}
	args = maps.Clone(args)
	args["law_name"] = "貝殻法"
	for args[argument] != mcptest.Absent {
		page := rig.Call(t, tool, args).Check(mcptest.Want{})
		if chars := utf8.RuneCountInString(page.JSON); chars > mcp.MaxAnswerChars {
			t.Errorf("%s %v has %d characters", tool, args, chars)
		}
		pages, args[argument] = append(pages, page), page.Get(path)
	}
	return pages
}

func joined(pages []mcptest.Answer, path string) (all string) {
	for _, page := range pages {
		all += page.Get(path) + ","
	}
	return all
}

func TestLongProvisionsArePagedWithoutLossOrRepetition(t *testing.T) {
	rig := bulkyAct(t)
	for _, c := range []struct {
		tool, path string
		args       mcptest.Args
	}{
		{"get_law", "markdown", mcptest.Args{"article": "1"}},
		{"get_law", "markdown", mcptest.Args{"article": "別表第一"}},
		{"get_law", "data.node", mcptest.Args{"article": "別表第一", "format": "json"}},
		{"get_law_range", "markdown", mcptest.Args{"path": "MainProvision"}},
		{"explain_article", "text", mcptest.Args{"article": "1"}},
	} {
		pages := readPages(t, rig, c.tool, c.args)
		all := joined(pages, c.path)
		for n := 1; n <= bulkyRows; n++ {
			if count := strings.Count(all, fmt.Sprintf("印%d印", n)); count != 1 || len(pages) < 2 {
				t.Fatalf("%s %v: %d pages have line %d %d times", c.tool, c.args, len(pages), n, count)
			}
		}
	}
	for _, page := range readPages(t, rig, "get_law", mcptest.Args{"article": "別表第一"}) {
		page.Check(mcptest.Want{"markdown": "~| 貝の名 | 数え方 |"})
	}
	if pages := readPages(t, rig, "explain_article", mcptest.Args{"article": "1"}); strings.Count(joined(pages, "penalties"), `"sentence"`) != bulkyRows-1 {
		t.Error("the pages do not hold every penalty once")
	}
}

func TestContentsFit(t *testing.T) {
	rig := bulkyAct(t)
	pages := readPages(t, rig, "get_toc", mcptest.Args{})
	pages[0].Check(mcptest.Want{"depth": "1", "truncated": "true", "markdown": "~全 2 階層のうち 1 階層まで", "toc.#": "2"})
	if count := strings.Count(joined(pages, "suppl_provisions"), `"index"`); count != 200 {
		t.Errorf("the pages list %d 附則", count)
	}
	if count := strings.Count(joined(readPages(t, rig, "get_toc", mcptest.Args{"depth": 2}), "toc"), `"Article"`); count != bulkyRows {
		t.Errorf("the pages list %d articles", count)
	}
	rig.Call(t, "get_toc", mcptest.Args{"law_name": "貝殻法", "max_chars": 500_000}).Check(mcptest.Want{"truncated": "false", "next_cursor": mcptest.Absent})
}

func TestPartsOfAProvision(t *testing.T) {
	shell := func(more ...any) mcptest.Args {
		args := mcptest.Args{"law_name": "貝殻法"}
		for i := 0; i < len(more); i += 2 {
			args[fmt.Sprint(more[i])] = more[i+1]
		}
		return args
	}
	bulkyAct(t).Run(t, "get_law", []mcptest.Case{
		{Name: "a row by its number", Args: shell("article", "別表第一", "rows", 24), Want: mcptest.Want{"markdown": "~| 貝の名 | 数え方 |\n| 二十四 | 印24印", "next_cursor": mcptest.Absent}},
		{Name: "not row 124", Args: shell("article", "別表第一", "rows", "二十四"), Want: mcptest.Want{"markdown": "!~印124印"}},
		{Name: "a row by its words", Args: shell("article", "別表第一", "rows", "印7印"), Want: mcptest.Want{"markdown": "~| 七 |"}},
		{Name: "no such row", Args: shell("article", "別表第一", "rows", 999), Want: mcptest.Want{"code": "ARTICLE_NOT_FOUND"}},
		{Name: "long brackets are folded", Args: shell("article", "1", "brackets", "fold"), Want: mcptest.Want{"markdown": "~次の貝〔1〕を数える（毎年）。"}},
		{Name: "and listed", Args: shell("article", "1", "brackets", "fold"), Want: mcptest.Want{"markdown": "~\n〔1〕（海岸で拾われたもの（割れたものを除く。）であつて、"}},
		{Name: "a cursor of another call", Args: shell("article", "1", "cursor", "3.00000000"), Want: mcptest.Want{"code": "INVALID_ARGUMENT"}},
	})
}
