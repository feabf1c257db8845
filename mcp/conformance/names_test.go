package conformance

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestResolveAbbreviation(t *testing.T) {
	abbr := func(name string) args { return args{"abbr": name} }
	miss := want{"resolved": "null", "in_scope": absent, "hint": absent, "note": "~略称辞書", "next_actions.*.action": "search_law"}
	dictionary := []mcptest.Case{
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-010", abbr(" "), want{"code": "INVALID_ARGUMENT", "hint": "~略称"}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-001 SPEC-EGOV-RESOLVE-ABBREVIATION-002 SPEC-EGOV-RESOLVE-ABBREVIATION-009 SPEC-EGOV-RESOLVE-ABBREVIATION-012", abbr("消法"), want{
			"resolved.formal": "消費税法", "resolved.law_id": taxAct, "resolved.law_num": "昭和六十三年法律第百八号", "resolved.law_type": "Act", "resolved.domain": "tax",
			"resolved.category": "law", "resolved.source_mcp_hint": "houki-egov", "resolved.aliases.0": "消費税", "in_scope": "true", "hint": absent, "meta": absent, "matched_by": "abbreviation",
		}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-005", abbr("消費税法"), want{"resolved.abbr": "消法", "matched_by": "title"}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-006", abbr("インボイス"), want{"resolved.abbr": "消法", "matched_by": "topic"}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-007 SPEC-EGOV-RESOLVE-ABBREVIATION-008", abbr("\t消法\n"), want{"abbr": "\t消法\n", "resolved.abbr": "消法"}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-011", abbr("ＰＬ法"), want{"resolved.formal": "製造物責任法"}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-011 case", abbr("pl法"), miss),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-011 a space", abbr("消　法"), miss),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-013", abbr("消基通"), want{"in_scope": "false", "hint": "~houki-nta-mcp", "resolved.law_id": "null", "resolved.law_num": absent, "resolved.aliases": absent}),
		c("SPEC-EGOV-RESOLVE-ABBREVIATION-003 SPEC-EGOV-RESOLVE-ABBREVIATION-004", abbr(" 存在しない法律"), want{"resolved": "null", "next_actions.0.example.keyword": " 存在しない法律"}),
		c("an id of no law", abbr("999AC0000000999"), miss),
	}
	unasked(t, "resolve_abbreviation", append(dictionary, c("no mirror", abbr("星保法"), miss))...)
	w := world()
	w.Add(egovtest.Revision{LawID: "501AC0000000931", Title: "七章法", Enforced: "2019-09-01", Text: "第一条 文。"})
	r := mcptest.Mirrored(t, w)
	r.Run(t, "resolve_abbreviation", append(dictionary,
		c("e-Gov's abbreviation", abbr("星保法"), want{"resolved.formal": act, "resolved.abbr": "星空法", "matched_by": "egov_abbreviation", "source": "mirror", "in_scope": "true"}),
		c("a title", abbr("星空保全法施行規則"), want{"resolved.law_id": egovtest.SampleRule, "resolved.category": "ministerial-ordinance", "matched_by": "title"}),
		c("a former title", abbr("伝書鳩通信事業法"), want{"resolved.formal": "飛行郵便事業法", "matched_by": "former_title"}),
		c("a law number", abbr("平成27年法律第901号"), want{"resolved.formal": act, "matched_by": "law_num"}),
		c("a law id", abbr(egovtest.SampleAct), want{"resolved.formal": act, "matched_by": "law_id"}),
		c("a shared title", abbr("七章法"), want{"resolved": "null", "candidates.*.law_id": "501AC0000000931,503AC0000000922"}),
		c("a part of a title", abbr("星空"), miss),
	))
	requests(t, r, "", 0)
}

func TestGetLawRevisions(t *testing.T) {
	fromEither(t, "get_law_revisions",
		c("SPEC-EGOV-GET-LAW-REVISIONS-012", of("latest", 0), invalid("latest")),
		c("SPEC-EGOV-GET-LAW-REVISIONS-001 SPEC-EGOV-GET-LAW-REVISIONS-002 SPEC-EGOV-GET-LAW-REVISIONS-017", of(), want{
			"total": "5", "meta.at": "null", "markdown": absent, "notices": absent, "current_revision_id": egovtest.SampleActCurrent, "provisional_revision_ids.*": egovtest.SampleActProvisional,
			"revisions.4": `{"amendment_enforcement_comment":null,"amendment_enforcement_date":"2016-04-01","amendment_law_id":null,"amendment_law_num":null,"amendment_law_title":null,` +
				`"amendment_promulgate_date":"2015-06-10","current_revision_status":"PreviousEnforced","law_revision_id":"` + egovtest.SampleActFirst + `"}`,
			"revisions.0.current_revision_status": "UnEnforced",
		}),
		c("SPEC-EGOV-GET-LAW-REVISIONS-009", of("latest", 2), want{"total": "5", "revisions.*.amendment_enforcement_date": "2027-12-09,2026-04-01", "current_revision_id": egovtest.SampleActCurrent}),
		c("SPEC-EGOV-GET-LAW-REVISIONS-010", of("latest", 99), want{"revisions.#": "5"}),
		c("by id", args{"law_name": egovtest.SampleRenamed}, want{"meta.title": "飛行郵便事業法"}),
		c("a repealed law", args{"law_name": egovtest.SampleRepealed}, want{"notices.*.kind": "repealed"}),
	)
	r := mcptest.Live(t, world())
	r.EGov.Fail(egovtest.Fault{Body: `{"law_info":{"law_id":"` + taxAct + `"},"revisions":[
		{"law_revision_id":"a","amendment_enforcement_date":"2020-01-01"},{"law_revision_id":"b","amendment_enforcement_date":"2021-01-01","current_revision_status":"New"},
		{"law_revision_id":"c"},{"law_revision_id":"d","amendment_enforcement_date":"2021-01-01"}]}`})
	r.Run(t, "get_law_revisions", []mcptest.Case{c("SPEC-EGOV-GET-LAW-REVISIONS-011 SPEC-EGOV-GET-LAW-REVISIONS-016", args{"law_name": "消法"}, want{
		"meta.title": "消費税法", "meta.law_num": "昭和六十三年法律第百八号", "revisions.*.law_revision_id": "c,b,d,a", "revisions.1.current_revision_status": "New", "current_revision_id": "b",
	})})
	requests(t, r, "", 1)
	mcptest.Mirrored(t, world(), mcptest.Offline).Call(t, "get_law_revisions", of()).Check(want{
		"meta.source": "mirror", "notices.*.kind": "partial_history", "current_revision_id": egovtest.SampleActCurrent,
		"revisions.*.current_revision_status": "UnEnforced,UnEnforced,CurrentEnforced", "revisions.1.amendment_law_id": "507AC0000000913",
		"revisions.1.amendment_promulgate_date": "2025-05-23", "provisional_revision_ids.*": egovtest.SampleActProvisional,
	})
}
