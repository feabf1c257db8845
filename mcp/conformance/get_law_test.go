package conformance

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const footer = "出典：e-Gov法令検索（デジタル庁）\nURL: https://laws.e-gov.go.jp/law/427AC0000000901\n"

func TestGetLaw(t *testing.T) {
	cases := []mcptest.Case{
		c("SPEC-EGOV-GET-LAW-019 SPEC-EGOV-GET-LAW-020", of("article", "1"), want{
			"format": "markdown", "meta.law_id": egovtest.SampleAct, "meta.title": act, "meta.law_num": "平成二十七年法律第九百一号", "meta.at": "null",
			"meta.retrieved_at": "2026-03-10T03:00:00.000Z", "meta.url": "https://laws.e-gov.go.jp/law/427AC0000000901", "meta.law_revision_id": egovtest.SampleActCurrent,
		}),
		c("SPEC-EGOV-GET-LAW-036", of("article", "1", "paragraph", 0), invalid("paragraph")),
		c("a number for an article", of("article", 1), invalid("article")),
		c("SPEC-EGOV-GET-LAW-034", of("article", "13", "at", "2024-03-31"), want{"markdown": "~三年間行使", "meta.at": "2024-03-31"}),
		c("SPEC-EGOV-GET-LAW-035 another day", of("article", "13", "at", "2024-04-01"), want{"markdown": "~五年間行使"}),
		c("SPEC-EGOV-GET-LAW-035 no day", of("article", "4"), want{"markdown": "~三十日以内"}),
		c("SPEC-EGOV-GET-LAW-035 a day ahead", of("article", "4", "at", "2026-04-01"), want{"markdown": "~二十日以内", "meta.basis": "scheduled"}),
		c("SPEC-EGOV-GET-LAW-017 SPEC-EGOV-GET-LAW-022", of(), want{"format": "toc", "markdown": "~# 星空保全法 — 目次\n\n## 本則\n"}),
		c("SPEC-EGOV-GET-LAW-018 SPEC-EGOV-GET-LAW-033", of("format", "toc", "article", "x", "item", "x", "suppl_index", 99), want{"format": "toc"}),
		c("SPEC-EGOV-GET-LAW-025", of("format", "json"), want{"code": "INVALID_ARGUMENT", "hint": `~format: "toc"`, "next_actions.*.action": "get_toc"}),
		c("SPEC-EGOV-GET-LAW-008 SPEC-EGOV-GET-LAW-010", of("article", "2", "paragraph", 1, "item", 2), want{"markdown": "!~照明事業者"}),
		c("SPEC-EGOV-GET-LAW-012 SPEC-EGOV-GET-LAW-013", of("article", "2", "paragraph", 1, "item", "第二号の二"), want{
			"markdown": "~# 星空保全法 第2条第1項第2号の2\n（定義）\n\n二の二 照明事業者　屋外照明を業として設置する者をいう。\n\n",
		}),
		c("SPEC-EGOV-GET-LAW-011", of("article", "2", "item", 1), want{"code": "INVALID_ARGUMENT", "error": "~項が 2"}),
		c("SPEC-EGOV-GET-LAW-040 SPEC-EGOV-GET-LAW-023 SPEC-EGOV-GET-LAW-024", of("article", "16", "item", "二", "format", "json"), want{
			"data.article_num": "16", "data.paragraph_num": "1", "data.item_num": "二", "data.suppl_index": "null", "data.node.tag": "Item", "markdown": absent,
		}),
		c("SPEC-EGOV-GET-LAW-023 a paragraph", of("article", "四の二", "paragraph", 1, "format", "json"), want{
			"data.article_num": "4_2", "data.item_num": "null", "data.node.attr": `{"Num":"1"}`, "data.node.children.0": `{"attr":{},"children":[],"tag":"ParagraphNum"}`,
		}),
		c("SPEC-EGOV-GET-LAW-009", of("article", "99"), want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.action": "get_toc"}),
		c("SPEC-EGOV-GET-LAW-009 an item", of("article", "16", "item", 9), want{"code": "ARTICLE_NOT_FOUND"}),
		c("SPEC-EGOV-GET-LAW-027", of("article", "4", "paragraph", 9), want{"code": "ARTICLE_NOT_FOUND", "error": "~第4条第9項", "hint": "~1 から"}),
		c("SPEC-EGOV-GET-LAW-042", of("article", "30", "format", "json"), want{
			"code": "ARTICLE_NOT_FOUND", "hint": "~附則(3) 令和五年六月一日法律第九一二号", "next_actions.*.example": asJSON(t, of("article", "30", "format", "json", "suppl_index", 3)),
		}),
		c("SPEC-EGOV-GET-LAW-043", of("article", "30", "suppl_index", 3), want{"markdown": "~# 星空保全法 附則(3) 第30条\n附則(3) 令和五年六月一日法律第九一二号（抄）\n（検討）\n\n"}),
		c("SPEC-EGOV-GET-LAW-043 no such 附則", of("article", "1", "suppl_index", 9), want{"code": "RANGE_NOT_FOUND", "hint": "~3 本"}),
		c("SPEC-EGOV-GET-LAW-043 only paragraphs", of("article", "1", "suppl_index", 2), want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.action": "~get_law_range"}),
		c("SPEC-EGOV-GET-LAW-043 no article", of("suppl_index", 2), want{"code": "INVALID_ARGUMENT", "next_actions.*.action": "get_law_range"}),
		c("SPEC-EGOV-GET-LAW-014", of("article", "2"), want{"markdown": "~をいう。\n- イ 道路灯　道路を照らす設備\n- ロ 投光器であって、次のいずれかに該当するもの\n  - （１） 光を"}),
		c("SPEC-EGOV-GET-LAW-015", of("article", "3"), want{"markdown": "~できる。\n\n**第2項**\n環境大臣は"}),
		c("SPEC-EGOV-GET-LAW-015 alone", of("article", "3", "paragraph", 2), want{"markdown": "~（保全区域の指定）\n\n**第2項**\n環境大臣は"}),
		c("SPEC-EGOV-GET-LAW-016", of("article", "5"), want{"markdown": "~\n\n|  |  |  |\n| --- | --- | --- |\n| 区域 | 明るさの上限 |  |\n|  | 午後十時まで | 午後十時後 |\n"}),
		c("SPEC-EGOV-GET-LAW-021", of("article", "1"), want{"markdown": "~\n\n---\n" + footer + "取得日時: 2026-03-10T03:00:00.000Z"}),
		c("SPEC-EGOV-GET-LAW-021 with a day", of("article", "1", "at", "2025-01-01"), want{"markdown": "~" + footer + "時点: 2025-01-01\n取得日時: "}),
		c("a full citation", of("article", "第２条第１項第二号の二"), want{"markdown": "~# 星空保全法 第2条第1項第2号の2\n"}),
		c("a branch and a paragraph", of("article", "4条の2第1項", "format", "json"), want{"data.article_num": "4_2", "data.paragraph_num": "1"}),
		c("a branch that runs into a paragraph", of("article", "4条の21項"), want{"code": "INVALID_ARTICLE_NUM"}),
		c("paragraph 0", of("article", "3条0項"), want{"code": "INVALID_ARTICLE_NUM"}),
		c("the paragraph twice", of("article", "3条 2項", "paragraph", 2), want{"markdown": "~第3条第2項"}),
		c("two paragraphs", of("article", "3条2項", "paragraph", 1), want{"code": "INVALID_ARGUMENT", "detail.issues.*.path": "paragraph"}),
		c("two items", of("article", "16条2号", "item", 1), want{"code": "INVALID_ARGUMENT", "detail.issues.*.path": "item"}),
		c("the law's own 附則", of("article", "附則第2条"), want{"markdown": "~# 星空保全法 附則(1) 第2条"}),
		c("as newspapers spell it", of("article", "付則2条"), want{"markdown": "~# 星空保全法 附則(1) 第2条"}),
		c("an amending law's 附則", of("article", "附則30条"), want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.example.suppl_index": "3"}),
		c("附則 with its index", of("article", "附則30条", "suppl_index", 3), want{"markdown": "~附則(3) 第30条"}),
		c("a whole 附則", of("article", "附則"), want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.action": "get_law_range"}),
		c("several articles are not missing", of("article", "1条から3条まで"), want{"code": "INVALID_ARTICLE_NUM", "error": "~1 つ"}),
		c("inside a deleted range", of("article", "8"), want{"notices.*.kind": "deleted"}),
		c("a figure", of("article", "別記第一"), want{"markdown": "~" + egovtest.SampleJPG}),
		c("ruby", of("article", "11"), want{"markdown": "~に瑕疵がある"}),
		c("a law without articles", args{"law_name": "星の日に関する法律", "paragraph": 2}, want{"markdown": "~七月七日"}),
		c("a paragraph of no article", of("paragraph", 2), want{"format": "toc", "notices.*.message": "~article が無い"}),
		c("a repeated number", args{"law_name": "長文法", "article": "3"}, want{"markdown": "~三度"}),
	}
	for _, article := range []string{"4の2", " 第４条の２ ", "四の二", "第四条の二"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-004 "+article, of("article", article), want{"markdown": "~# 星空保全法 第4条の2\n（変更の届出）"}))
	}
	for _, article := range []string{"第三〇条", "三0", "4-2", "4の"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-005 "+article, of("article", article), want{"code": "INVALID_ARTICLE_NUM"}))
	}
	for _, item := range []any{2, "２", "第二号"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-006", of("article", "16", "item", item), want{"markdown": "~\n\n二 第十条"}))
	}
	for _, item := range []any{0, 1.5, "", "八八", "8-2"} {
		cases = append(cases, c("SPEC-EGOV-GET-LAW-002 SPEC-EGOV-GET-LAW-007", of("article", "16", "item", item), want{"code": "INVALID_ARTICLE_NUM"}))
	}
	fromEither(t, "get_law", cases...)
}

func TestEverythingWithTheNumberIsReturned(t *testing.T) {
	w := egovtest.New(egovtest.SampleToday, egovtest.Revision{LawID: "430AC0000000924", Title: "重複法", Enforced: "2018-04-01", Text: `第一条 柱書。
一 甲の号
一 乙の号
二 丙の号
２ 前の項。
２ 後の項。
一 丁の号
第二条 削除
第二条 生きた条。
２ 第一条を引く項。
別表第一 （第一条関係）
一 表の号
二 次の号`})
	at := func(article string, pairs ...any) args {
		return of(append(pairs, "law_name", "重複法", "article", article)...)
	}
	for _, r := range []*mcptest.Rig{mcptest.Live(t, w), mcptest.Mirrored(t, w)} {
		r.Run(t, "get_law", []mcptest.Case{
			c("items", at("1条1項1号"), want{"markdown": "~一 甲の号\n\n## 第1条第1項第1号（同じ番号の別の規定）\n\n一 乙の号\n\n>", "notices.*.kind": "repeated_number"}),
			c("an item of its own", at("1条1項2号"), want{"markdown": "!~別の規定", "notices": absent}),
			c("paragraphs", at("1条2項"), want{"markdown": "~後の項", "notices.*.message": "~第1条第2項が 2 件"}),
			c("an item of the later paragraph", at("1条2項1号"), want{"markdown": "~丁の号", "notices": absent}),
			c("a paragraph of the later article", at("2条2項"), want{"markdown": "~引く項"}),
			c("only one is deleted", at("2"), want{"markdown": "~生きた条", "notices.*.kind": "repeated_number"}),
			c("as JSON", at("1条1項1号", "format", "json"), want{"data.node": "~甲の号", "data.other_nodes.#": "1", "data.other_nodes.0": "~乙の号"}),
			c("an item of an appendix", at("別表第一第２号"), want{"markdown": "~第2号\n\n二 次の号\n\n"}),
		})
		r.Call(t, "get_article_references", at("2")).Check(want{"references.*.article": "1"})
		r.Call(t, "verify_citations", citing(at("1条2項1号"), at("1条2項"))).Check(want{"results.*.status": "found,found", "results.1.notices.*.kind": "repeated_number"})
	}
}

func TestGetTOC(t *testing.T) {
	fromEither(t, "get_toc",
		c("SPEC-EGOV-GET-TOC-023", of("depth", 0), invalid("depth")),
		c("SPEC-EGOV-GET-TOC-001 SPEC-EGOV-GET-TOC-002 SPEC-EGOV-GET-TOC-003", of(), want{
			"toc.*.title": "第一編　総則,第二編　保全の措置,第三編　雑則及び罰則", "toc.1.children.0.children.*.path": "Part2/Chapter1/Section1,Part2/Chapter1/Section2",
			"toc.1.children.0.children.0.children.2": `{"caption":"（変更の届出）","children":[],"num":"4_2","tag":"Article","title":"第四条の二"}`,
		}),
		c("SPEC-EGOV-GET-TOC-015 SPEC-EGOV-GET-TOC-016 SPEC-EGOV-GET-TOC-030", of("depth", 99), want{"format": absent, "next_actions": absent, "meta.at": "null", "node_count": "26", "truncated": "false", "truncated_by": "null"}),
		c("SPEC-EGOV-GET-TOC-018", of("at", "2019-01-01"), want{"meta.at": "2019-01-01", "markdown": "~時点: 2019-01-01", "suppl.count": "1"}),
		c("SPEC-EGOV-GET-TOC-004 SPEC-EGOV-GET-TOC-005 SPEC-EGOV-GET-TOC-008", of(), want{
			"suppl.mode": "list", "suppl.count": "3", "suppl.article_count": "5", "suppl.note": `~suppl: "full"`, "suppl.amend_law_titles": absent,
			"suppl_provisions.0":         `{"article_count":2,"children":[],"extract":false,"index":1,"label":"附則","paragraph_only":false}`,
			"suppl_provisions.*.extract": "false,false,true", "suppl_provisions.*.paragraph_only": "false,true,false",
		}),
		c("SPEC-EGOV-GET-TOC-006", of("suppl", "full"), want{"suppl_provisions.2.children.*.num": "1,2,30", "markdown": "~条 3 件\n  - 第1条 （施行期日）"}),
		c("SPEC-EGOV-GET-TOC-007 SPEC-EGOV-GET-TOC-021", of("suppl", "none", "with_amend_titles", true), want{"suppl_provisions": "[]", "suppl.count": "3", "markdown": "!~## 本則", "suppl.amend_law_titles": absent}),
		c("SPEC-EGOV-GET-TOC-010", of("depth", 1), want{"node_count": "3", "truncated": "true", "truncated_by": "depth", "toc.0.children": "[]", "suppl_provisions.#": "3"}),
		c("SPEC-EGOV-GET-TOC-010 articles at the root", args{"law_name": "消法", "depth": 1}, want{"node_count": "1", "truncated": "false", "suppl_provisions": "[]"}),
		c("SPEC-EGOV-GET-TOC-019", args{"law_name": "長文法", "depth": 1, "suppl": "full"}, want{"suppl_provisions.0.children.*.children": "[]", "suppl_provisions.0.children.0.path": absent}),
		c("SPEC-EGOV-GET-TOC-009", of("with_amend_titles", true), want{
			"suppl.amend_law_titles": `{"matched":2,"revisions":5,"source":"law_revisions","unmatched":0}`, "suppl_provisions.0.amend_law_title": absent,
		}),
		c("SPEC-EGOV-GET-TOC-011 SPEC-EGOV-GET-TOC-017", of("depth", 2, "with_amend_titles", true), want{"markdown": "~  - 第二章　罰則\n\n## 附則（3 本・条 5 件）\n\n- 附則(1) 制定時 — 条 2 件\n" +
			"- 附則(2) 令和元年六月一四日法律第九一一号 — 項のみ ／ 改正法: 星空保全法の一部を改正する法律\n- 附則(3) 令和五年六月一日法律第九一二号（抄） — 条 3 件 ／ 改正法: "}),
	)
}

func TestAmendingTitlesWithoutTheHistory(t *testing.T) {
	r := mcptest.Live(t, world())
	r.EGov.Fail(egovtest.Fault{Match: "law_revisions", Status: 503})
	r.Call(t, "get_toc", of()).Check(want{"suppl.count": "3", "notices.*.kind": "incomplete"})
	r.Run(t, "get_toc", []mcptest.Case{c("SPEC-EGOV-GET-TOC-020", of("with_amend_titles", true), want{"suppl.amend_law_titles": absent, "suppl.note": "~503", "markdown": "!~改正法"})})
	mcptest.Mirrored(t, world(), mcptest.Offline).Call(t, "get_toc", of("with_amend_titles", true)).Check(want{
		"suppl.amend_law_titles": `{"matched":1,"revisions":3,"source":"mirror","unmatched":1}`, "suppl.note": "~1 本は", "notices.*.kind": "partial_history",
	})
}
