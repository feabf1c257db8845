package conformance

import (
	"net/url"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestSearchLawRefusesBeforeAsking(t *testing.T) {
	limit := func(message string) want {
		return want{"code": "INVALID_ARGUMENT", "tool": "search_law", "detail.issues": `[{"message":"` + message + `","path":"limit"}]`}
	}
	unasked(t, "search_law",
		c("SPEC-EGOV-SEARCH-LAW-001", args{"keyword": ""}, want{"code": "INVALID_ARGUMENT", "tool": "search_law", "error": "引数が tools/list の inputSchema に合いません: keyword: 空文字は指定できません"}),
		c("SPEC-EGOV-SEARCH-LAW-006 no format", args{"keyword": "星", "format": "json"}, invalid("format")),
		c("SPEC-EGOV-SEARCH-LAW-007", args{"keyword": "\t\n　"}, want{"code": "INVALID_ARGUMENT", "error": "keyword が空です", "detail.issues.0.message": "空白だけは指定できません", "hint": "~労基"}),
		c("SPEC-EGOV-SEARCH-LAW-013 100", args{"keyword": "星", "limit": 100}, limit("50 以下で指定してください")),
		c("SPEC-EGOV-SEARCH-LAW-013 0", args{"keyword": "星", "limit": 0}, limit("1 以上で指定してください")),
		c("SPEC-EGOV-SEARCH-LAW-013 2.5", args{"keyword": "星", "limit": 2.5}, limit("整数で指定してください")),
		c("SPEC-EGOV-SEARCH-LAW-013 a string", args{"keyword": "星", "limit": "10"}, limit("整数で指定してください")),
		c("SPEC-EGOV-SEARCH-LAW-015", args{"keyword": "消基通"}, want{"code": "OUT_OF_SCOPE", "error": "~消費税法基本通達", "hint": "~houki-nta", "next_actions.*.action": "delegate_to_mcp"}),
		c("SPEC-EGOV-SEARCH-LAW-016", args{"keyword": "星", "domain": "tax"}, invalid("domain")),
		c("SPEC-EGOV-SEARCH-LAW-018", args{"keyword": "星", "law_type": "ImperialOrdinance"}, want{
			"code": "INVALID_ARGUMENT", "detail.issues.0.message": "Constitution・Act・CabinetOrder・ImperialOrder・MinisterialOrdinance・Rule のどれかで指定してください",
		}),
	)
}

func TestSearchLaw(t *testing.T) {
	fromEither(t, "search_law",
		c("SPEC-EGOV-SEARCH-LAW-002", args{"keyword": "消法"}, want{"query": `{"keyword":"消法","resolved":"消費税法"}`, "results.*.title": "消費税法,消費税法施行令"}),
		c("SPEC-EGOV-SEARCH-LAW-003", args{"keyword": "消費税法施行"}, want{"query": `{"keyword":"消費税法施行"}`, "total_count": "1"}),
		c("SPEC-EGOV-SEARCH-LAW-004", args{"keyword": "インボイス"}, want{"query": `{"keyword":"インボイス","resolved":"消費税法"}`, "total_count": "2"}),
		c("SPEC-EGOV-SEARCH-LAW-004 a title", args{"keyword": "消費税法"}, want{"query.resolved": "消費税法"}),
		c("SPEC-EGOV-SEARCH-LAW-005", args{"keyword": " 消法 "}, want{"query.keyword": " 消法 ", "query.resolved": "消費税法"}),
		c("SPEC-EGOV-SEARCH-LAW-006", args{"keyword": "消法", "limit": 1}, want{
			"total_count": "2", "hint": "null", "next_actions": "[]",
			"results": `[{"law_id":"363AC0000000108","law_num":"昭和六十三年法律第百八号","law_type":"Act","promulgation_date":"1988-12-30","title":"消費税法","url":"https://laws.e-gov.go.jp/law/363AC0000000108"}]`,
		}),
		c("SPEC-EGOV-SEARCH-LAW-008", args{"keyword": "星空", "law_type": "CabinetOrder"}, want{"query.law_type": "CabinetOrder", "results.*.title": "星空保全法施行令"}),
		c("SPEC-EGOV-SEARCH-LAW-014", args{"keyword": "ＰＬ法"}, want{"query.resolved": "製造物責任法", "results.*.law_id": liabilityAct}),
		c("SPEC-EGOV-SEARCH-LAW-017", args{"keyword": " 存在しない"}, want{
			"total_count": "0", "results": "[]", "hint": "~「存在しない」を題名に含む法令は e-Gov にありません。",
			"next_actions.*.action": "search_fulltext,resolve_abbreviation", "next_actions.*.example": `{"keyword":"存在しない"},{"abbr":"存在しない"}`,
		}),
		c("SPEC-EGOV-SEARCH-LAW-017 with a type", args{"keyword": "存在しない", "law_type": "Act", "limit": 3}, want{
			"next_actions.*.action": "search_law,search_fulltext,resolve_abbreviation", "next_actions.0.example": `{"keyword":"存在しない","limit":3}`,
		}),
		c("SPEC-EGOV-SEARCH-LAW-018", args{"keyword": "灯台守", "law_type": "ImperialOrder"}, want{"results.*.law_type": "ImperialOrder"}),
	)
	mcptest.Mirrored(t, world()).Call(t, "search_law", args{"keyword": act}).
		Check(want{"results.*.title": "星空保全法,離島星空保全法,星空保全法施行令,星空保全法施行規則"})
}

func TestSearchLawPassesItsArgumentsOn(t *testing.T) {
	r := mcptest.Live(t, world())
	r.Call(t, "search_law", args{"keyword": "消法", "law_type": "Act", "limit": 50}).Check(want{"total_count": "1"})
	requests(t, r, "laws?law_title="+url.QueryEscape("消費税法")+"&law_type=Act&limit=50", 1)
	r.Call(t, "search_law", args{"keyword": " ＡＢ&c "}).Check(want{"total_count": "0"})
	requests(t, r, "laws?law_title="+url.QueryEscape("ＡＢ&c")+"&limit=10", 1)
}

func TestSearchLawFailures(t *testing.T) {
	const queried = api + "laws?law_title=err&limit=10"
	for _, row := range []struct {
		name  string
		fault egovtest.Fault
		want  want
	}{
		{"SPEC-EGOV-SEARCH-LAW-009", egovtest.Fault{Status: 429}, want{"code": "SOURCE_RATE_LIMITED", "retryable": "true", "detail.status": "429", "next_actions.0.action": "retry_later"}},
		{"SPEC-EGOV-SEARCH-LAW-010", egovtest.Fault{Hang: true}, want{"code": "SOURCE_TIMEOUT", "retryable": "true", "detail.status": absent, "next_actions.*.action": "retry_later,visit_egov_site"}},
		{"SPEC-EGOV-SEARCH-LAW-011", egovtest.Fault{Status: 503}, want{"code": "SOURCE_API_ERROR", "retryable": "true", "error": "e-Gov API がサーバーエラーを返しました（503）", "next_actions.*.action": "retry_later,visit_egov_site"}},
		{"SPEC-EGOV-SEARCH-LAW-012 400", egovtest.Fault{Status: 400}, want{"code": "SOURCE_API_ERROR", "retryable": "false", "detail.status": "400"}},
		{"SPEC-EGOV-SEARCH-LAW-012 404", egovtest.Fault{Status: 404, Body: `{"code":"404001"}`}, want{"code": "SOURCE_API_ERROR", "retryable": "false", "detail.status": "404"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := mcptest.Live(t, world(), impatientIf(row.fault.Hang))
			r.EGov.Fail(row.fault)
			row.want["detail.url"] = queried
			r.Call(t, "search_law", args{"keyword": "err"}).Check(row.want)
		})
	}
}
