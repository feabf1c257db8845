package conformance

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

func long(pairs ...any) args { return of(append(pairs, "law_name", "長文法")...) }

func TestGetLawRangeRefusesBeforeAsking(t *testing.T) {
	cases := []mcptest.Case{
		c("SPEC-EGOV-GET-LAW-RANGE-023 low", of("part", 1, "max_chars", 1999), invalid("max_chars")),
		c("SPEC-EGOV-GET-LAW-RANGE-023 high", of("part", 1, "max_chars", 120001), invalid("max_chars")),
		c("SPEC-EGOV-GET-LAW-RANGE-030", of("suppl_index", 0), invalid("suppl_index")),
		c("SPEC-EGOV-GET-LAW-RANGE-006 none", of(), want{"code": "INVALID_ARGUMENT", "hint": "~MainProvision"}),
		c("SPEC-EGOV-GET-LAW-RANGE-006 several", of("chapter", 1, "path", "Part1", "suppl_index", 1), want{"code": "INVALID_ARGUMENT", "error": "~chapter、path、suppl_index"}),
		c("SPEC-EGOV-GET-LAW-RANGE-018 scope first", args{"law_name": "消基通"}, want{"code": "OUT_OF_SCOPE"}),
	}
	for _, value := range []any{"総則", "三〇", "", 0, -1, 1.5, "第三節"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-RANGE-020", of("chapter", value), want{"code": "INVALID_ARGUMENT", "error": "~" + strings.Trim(asJSON(t, value), `"`), "hint": "~chapter は"}))
	}
	for _, path := range []string{"", "Part", "Book3", "第一編/第一章", "Part1//Chapter1"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-RANGE-007 "+path, of("path", path), invalid("path")))
	}
	unasked(t, "get_law_range", cases...)
}

func TestGetLawRange(t *testing.T) {
	cases := []mcptest.Case{
		c("SPEC-EGOV-GET-LAW-RANGE-001 SPEC-EGOV-GET-LAW-RANGE-015 SPEC-EGOV-GET-LAW-RANGE-025", of("part", 2, "chapter", 2), want{
			"range.path": "Part2/Chapter2", "range.tag": "Chapter", "range.titles.*": "第二編　保全の措置,第二章　損害の賠償", "range.suppl_index": absent,
			"range.article_count": "3", "range.returned_count": "3", "range.skipped_count": "0", "range.truncated": "false", "range.max_chars": "20000",
			"range.first_article": "第11条", "range.last_article": "第13条", "range.next_from_article": absent, "range.next_actions": absent, "meta.at": "null",
			"articles.0": `{"caption":"（賠償の責任）","label":"第11条","num":"11"}`,
			"markdown":   "~# 星空保全法 第二編　保全の措置 第二章　損害の賠償\n\n## 第11条\n（賠償の責任）\n\n屋外照明の",
		}),
		c("SPEC-EGOV-GET-LAW-RANGE-024 upper levels left out", of("section", 2), want{"range.path": "Part2/Chapter1/Section2"}),
		c("SPEC-EGOV-GET-LAW-RANGE-024 a branch", long("chapter", "第一章の二", "subsection", "第一款", "division", 1), want{"range.path": "Chapter1_2/Section1/Subsection1/Division1"}),
		c("SPEC-EGOV-GET-LAW-RANGE-003", of("path", "part2/CHAPTER1"), want{"range.path": "Part2/Chapter1", "articles.*.num": "3,4,4_2,4_3,5,6,7:9,10"}),
		c("SPEC-EGOV-GET-LAW-RANGE-003 from the root", of("path", "Chapter2"), want{"code": "RANGE_NOT_FOUND"}),
		c("SPEC-EGOV-GET-LAW-RANGE-005", of("part", 9, "at", "2025-01-01"), want{"code": "RANGE_NOT_FOUND", "next_actions.0.action": "get_toc", "next_actions.0.example.at": "2025-01-01"}),
		c("SPEC-EGOV-GET-LAW-RANGE-004", of("chapter", 2), want{
			"code": "INVALID_ARGUMENT", "error": "~2 か所", "hint": "~Part2/Chapter2、Part3/Chapter2", "detail": absent, "retryable": absent,
			"next_actions.0.reason": "第二編　保全の措置 第二章　損害の賠償", "next_actions.1.example": asJSON(t, of("path", "Part3/Chapter2")),
		}),
		c("SPEC-EGOV-GET-LAW-RANGE-028", args{"law_name": "七章法", "section": 1}, want{"code": "INVALID_ARGUMENT", "hint": "~Chapter7/Section1", "next_actions.#": "5"}),
		c("SPEC-EGOV-GET-LAW-RANGE-012", of("suppl_index", 3), want{
			"range.path": absent, "range.suppl_index": "3", "range.tag": "SupplProvision", "range.titles.*": "附則(3) 令和五年六月一日法律第九一二号（抄）", "articles.*.num": "1,2,30",
		}),
		c("SPEC-EGOV-GET-LAW-RANGE-014", of("suppl_index", 4), want{"code": "RANGE_NOT_FOUND", "hint": "~1 から 3"}),
		c("SPEC-EGOV-GET-LAW-RANGE-014 none", args{"law_name": "消法", "suppl_index": 1}, want{"code": "RANGE_NOT_FOUND", "hint": "~附則はありません"}),
		c("SPEC-EGOV-GET-LAW-RANGE-013", args{"law_name": "星の日に関する法律", "suppl_index": 1}, want{
			"articles": "[]", "range.article_count": "0", "range.returned_count": "0", "range.first_article": absent, "range.body_chars": "17", "range.note": "~条に分かれていない",
			"markdown": "~附則(1) 制定時\n\nこの法律は、公布の日から施行する。\n\n---\n",
		}),
		c("SPEC-EGOV-GET-LAW-RANGE-009 SPEC-EGOV-GET-LAW-RANGE-021", of("part", 2, "from_article", "第十二条"), want{"range.article_count": "11", "range.skipped_count": "9", "articles.*.num": "12,13", "range.note": "~9 条は省いて"}),
		c("SPEC-EGOV-GET-LAW-RANGE-011", of("part", 2, "from_article", "1"), want{"code": "ARTICLE_NOT_FOUND", "hint": "~第3条から始まります。続きを読むときは range.next_from_article"}),
		c("SPEC-EGOV-GET-LAW-RANGE-008 SPEC-EGOV-GET-LAW-RANGE-026", long("chapter", 1, "max_chars", 2000, "at", "2025-01-01"), want{
			"range.truncated": "true", "range.body_chars": "1818", "range.next_from_article": "2_2", "range.note": `~from_article: "2_2"`,
			"range.next_actions.*.example": asJSON(t, long("path", "Chapter1", "from_article", "2_2", "max_chars", 2000, "at", "2025-01-01")),
			"markdown":                     "~\n---\nこの範囲の 8 条のうち 2 条（第1条〜第2条）を返しました（1818 字、上限 2000 字）。",
		}),
		c("SPEC-EGOV-GET-LAW-RANGE-010 SPEC-EGOV-GET-LAW-RANGE-022", long("chapter", 1, "max_chars", 2000, "from_article", "6"), want{"range.body_chars": "2708", "range.truncated": "false"}),
		c("SPEC-EGOV-GET-LAW-RANGE-016 two", long("chapter", 1, "from_article", "4:5"), want{"articles.0": `{"label":"第4条及び第5条","num":"4:5"}`, "markdown": "~## 第4条及び第5条\n\n削除"}),
		c("SPEC-EGOV-GET-LAW-RANGE-027", of("part", 2, "at", "2019-01-01"), want{"markdown": "~時点: 2019-01-01", "articles.*.num": "3,4,5,6,7,8,9,10,11,12,13"}),
		c("nested headings", of("part", 2), want{"range.starts_in.*": "第一章　保全区域,第一節　指定及び許可", "markdown": "~\n\n# 第二節　照明の制限\n\n## 第5条\n"}),
		c("a heading without articles", long("path", "Chapter1_2"), want{"markdown": "~長\n\n# 第二節　削除\n\n---"}),
		c("the whole 本則", of("path", "MainProvision"), want{"range.article_count": "16", "markdown": "!~施行する"}),
		c("a 本則 of paragraphs", args{"law_name": "星の日に関する法律", "path": "本則"}, want{"markdown": "~**第2項**\n星の日は"}),
		c("a 本則 without chapters", args{"law_name": "消法", "chapter": 1}, want{"code": "RANGE_NOT_FOUND", "next_actions.1.example.path": "MainProvision"}),
		c("an article of a 附則", of("suppl_index", 3, "from_article", "附則第2条"), want{"articles.*.num": "2,30"}),
		c("which is none of the 本則", of("part", 1, "from_article", "附則第2条"), want{"code": "INVALID_ARTICLE_NUM"}),
		c("a cursor that no longer fits", long("chapter", 1, "from_article", "3#1"), want{"code": "INVALID_ARTICLE_NUM"}),
	}
	for _, part := range []any{3, "3", "３", "三", "第三編"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-RANGE-002", of("part", part), want{"range.path": "Part3"}))
	}
	for _, from := range []string{"7:9", "七:九", "8", "第7条から第9条まで"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-RANGE-016 "+from, of("part", 2, "from_article", from), want{"range.first_article": "第7条から第9条まで"}))
	}
	for _, from := range []string{"abc", "第一項", ""} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-RANGE-021 "+from, of("part", 2, "from_article", from), want{"code": "INVALID_ARTICLE_NUM", "error": "~" + from}))
	}
	fromEither(t, "get_law_range", cases...)
}

func TestPagingReadsEverythingOnce(t *testing.T) {
	r := mcptest.Mirrored(t, world())
	for _, row := range []struct {
		first         args
		cursors, nums string
		filler        int
	}{
		{long("path", "MainProvision"), "2_2 3#5 6 7", "1 2 2_2 3 3 3 4:5 6 7", 12 * 900},
		{long("suppl_index", 1), "1 附則(1) 別表(1)", "1", 5 * 900},
	} {
		row.first["max_chars"] = 2000
		var cursors, nums []string
		var markdown string
		for next := any(row.first); next != absent; {
			page := r.Call(t, "get_law_range", next).Check(want{})
			nums, markdown = append(nums, page.List("articles.*.num")...), markdown+page.Get("markdown")
			if next = page.Get("range.next_actions.0.example"); next != absent {
				cursors = append(cursors, page.Get("range.next_from_article"))
			}
		}
		filler := strings.Count(markdown, "長") - strings.Count(markdown, "長文法")
		if strings.Join(cursors, " ") != row.cursors || strings.Join(nums, " ") != row.nums || filler != row.filler {
			t.Errorf("%v: cursors %q, articles %q, %d characters", row.first, cursors, nums, filler)
		}
	}
}
