package tools_test

import (
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

// verifyWorld is the sample world, with an invented text under a name that the dictionary has.
func verifyWorld() *egovtest.World {
	w := egovtest.Sample()
	w.Add(egovtest.Revision{LawID: "363AC0000000108", Title: "消費税法", Enforced: "1989-04-01", Text: "第三十条 星には課税しない。"})
	return w
}

func verifyBothWays(t *testing.T, test func(*testing.T, *mcptest.Rig)) {
	t.Helper()
	t.Run("mirror", func(t *testing.T) { test(t, mcptest.Mirrored(t, verifyWorld())) })
	t.Run("live", func(t *testing.T) { test(t, mcptest.Live(t, verifyWorld())) })
}

func citationList(citations ...string) string {
	return `{"citations":[{` + strings.Join(citations, "},{") + `}]}`
}

func TestVerifyCitationsRefusesBadArguments(t *testing.T) {
	rig := mcptest.Live(t, verifyWorld())
	const good = `"law_name":"星空保全法","article":"1"`
	refused := func(path string) mcptest.Want {
		return mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.*.path": path, "results": mcptest.Absent}
	}
	rig.Run(t, "verify_citations", []mcptest.Case{
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-001 unknown key", Args: citationList(good + `,"x":1`), Want: refused("citations.0.x")},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-002 none", Args: `{"citations":[]}`, Want: refused("citations")},
		{Name: "over 50", Args: citationList(strings.Split(strings.Repeat(good+"|", 50)+good, "|")...), Want: refused("citations")},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-040 paragraph", Args: citationList(good, good+`,"paragraph":1.5`), Want: refused("citations.1.paragraph")},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-047 suppl_index", Args: citationList(good + `,"suppl_index":0`), Want: refused("citations.0.suppl_index")},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-041 at", Args: `{"citations":[{` + good + `}],"at":"2026-02-30"}`, Want: refused("at")},
		{Name: "empty article", Args: citationList(`"law_name":"星空保全法","article":""`), Want: refused("citations.0.article")},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-042 blank article", Args: citationList(good, `"law_name":"星空保全法","article":"　"`),
			Want: mcptest.Want{"code": "INVALID_ARGUMENT", "error": "~citations[1].article", "detail.issues.0.path": "citations.1.article"}},
		{Name: "SPEC-EGOV-VERIFY-CITATIONS-003 032 no law", Args: citationList(`"article":"1"`, good, `"law_name":" ","law_id":"","article":"1"`),
			Want: mcptest.Want{"code": "INVALID_ARGUMENT", "error": "~citations[0], citations[2]", "detail.issues.*.path": "citations.0,citations.2"}},
	})
	if n := rig.EGov.Count(""); n > 0 {
		t.Errorf("%d requests for refused calls", n)
	}
}

func TestVerifyCitationsVerdicts(t *testing.T) {
	const act, absent = `"law_name":"星空保全法",`, mcptest.Absent
	type want = mcptest.Want
	cases := []struct {
		name, citation string
		want           want
	}{
		{"005 039 found", act + `"article":"第四条の二","label":"a"`, want{"status": "found", "resolved_by": "exact_title", "law.law_id": egovtest.SampleAct, "law.law_type": "Act",
			"article": `{"caption":"（変更の届出）","label":"第4条の2","num":"4_2","suppl_index":null}`, "input.label": "a", "paragraph": absent, "code": absent, "reason": absent, "next_actions": absent}},
		{"007 by id", `"law_id":"` + egovtest.SampleAct + `","law_name":" ","article":"２","paragraph":1,"item":"二の二"`, want{"status": "found", "resolved_by": "law_id", "paragraph": "1", "item": "2_2"}},
		{"id and its own name", `"law_id":"` + egovtest.SampleAct + `","law_name":"星空法","article":"1"`, want{"status": "found", "resolved_by": "law_id"}},
		{"031 id and another law's name", `"law_id":"` + egovtest.SampleAct + `","law_name":"離島星空保全法","article":"1"`,
			want{"status": "ambiguous", "candidates.*.law_id": egovtest.SampleAct + "," + egovtest.SampleLonger, "law": absent}},
		{"id and no law's name", `"law_id":"` + egovtest.SampleAct + `","law_name":"月面法","article":"1"`, want{"status": "ambiguous"}},
		{"006 abbreviation", `"law_name":"消法","article":"30"`, want{"status": "found", "resolved_by": "abbreviation", "article.caption": absent}},
		{"044 the dictionary's title", `"law_name":"　消費税法 ","article":"30"`, want{"resolved_by": "abbreviation"}},
		{"topic", `"law_name":"インボイス","article":"30"`, want{"status": "ambiguous", "candidates.0.title": "消費税法"}},
		{"008 item of the only paragraph", act + `"article":"16","item":2`, want{"status": "found", "paragraph": "1", "item": "2", "input.item": "2"}},
		{"037 merged range", act + `"article":"7:9"`, want{"status": "found", "article.label": "第7条から第9条まで", "notices.0.kind": "deleted"}},
		{"inside a merged range", act + `"article":"8"`, want{"status": "found", "notices.0.kind": "deleted"}},
		{"repealed", `"law_name":"夜間広告塔臨時措置法","article":"1"`, want{"status": "found", "notices.0.kind": "repealed"}},
		{"appendix", act + `"article":"別表第一"`, want{"status": "found", "article.num": "別表(1)"}},
		{"047 in a 附則", act + `"article":"30","suppl_index":3`, want{"status": "found", "article.label": "附則(3) 第30条", "article.suppl_index": "3"}},
		{"014 028 another server's", `"law_name":"消基通","article":"1"`, want{"status": "not_found", "code": "OUT_OF_SCOPE", "reason": "~houki-nta", "next_actions.0.example.mcp": "houki-nta"}},
		{"012 026 no such title", `"law_name":"月面法","article":"1"`, want{"status": "not_found", "code": "LAW_NOT_FOUND", "law": absent, "next_actions.*.action": "resolve_abbreviation,search_law"}},
		{"013 030 partial title", `"law_name":"星空保全法施行","article":"1"`,
			want{"status": "ambiguous", "code": absent, "reason": "~2 件", "candidates.#": "2", "next_actions.0.example": `{"keyword":"星空保全法施行"}`}},
		{"015 027 no such id", `"law_id":"999AC0000000999","article":"1"`, want{"status": "not_found", "code": "LAW_NOT_FOUND", "next_actions.*.example.keyword": "999AC0000000999"}},
		{"a name is no id", `"law_id":"星空保全法","article":"1"`, want{"status": "not_found", "code": "LAW_NOT_FOUND"}},
		{"018 038 unreadable article", act + `"article":"三〇"`, want{"status": "not_found", "code": "INVALID_ARTICLE_NUM", "law.title": "星空保全法", "next_actions.0.example": `{"law_name":"星空保全法"}`}},
		{"half a range", act + `"article":"7:"`, want{"code": "INVALID_ARTICLE_NUM"}},
		{"010 025 no such article", `"law_id":"` + egovtest.SampleAct + `","article":"99"`,
			want{"status": "not_found", "code": "ARTICLE_NOT_FOUND", "article": absent, "next_actions.*.action": "get_toc", "next_actions.0.example.law_name": "星空保全法"}},
		{"046 only in a 附則", act + `"article":"30"`, want{"code": "ARTICLE_NOT_FOUND", "reason": "~附則(3) 令和五年", "next_actions.*.action": "get_law,get_toc",
			"next_actions.0.example": `{"article":"30","law_name":"星空保全法","suppl_index":3}`}},
		{"047 no such 附則", act + `"article":"1","suppl_index":9`, want{"code": "ARTICLE_NOT_FOUND", "reason": "~3 本", "next_actions.*.action": "get_toc"}},
		{"047 not in that 附則", act + `"article":"9","suppl_index":1`, want{"code": "ARTICLE_NOT_FOUND", "reason": "~附則(1) 第9条"}},
		{"011 no such paragraph", act + `"article":"4","paragraph":4`, want{"code": "ARTICLE_NOT_FOUND", "article.num": "4", "paragraph": absent, "reason": "~3 項"}},
		{"009 029 item of which paragraph", act + `"article":"2","item":1`, want{"status": "ambiguous", "code": "INVALID_ARGUMENT", "article.num": "2",
			"next_actions.*.action": "add_paragraph", "next_actions.0.example": `{"article":"2","law_name":"星空保全法","paragraph":1}`}},
		{"024 unreadable item", act + `"article":"2","paragraph":1,"item":1.5`, want{"status": "not_found", "code": "INVALID_ARTICLE_NUM", "paragraph": "1", "item": absent}},
		{"023 no such item", act + `"article":"2","paragraph":1,"item":9`, want{"code": "ARTICLE_NOT_FOUND", "paragraph": "1", "reason": "~号が 4", "next_actions.*.action": "get_toc"}},
	}
	verifyBothWays(t, func(t *testing.T, rig *mcptest.Rig) {
		for _, c := range cases {
			name := c.name
			if name[0] == '0' {
				name = "SPEC-EGOV-VERIFY-CITATIONS-" + name
			}
			t.Run(name, func(t *testing.T) {
				first := want{}
				for path, value := range c.want {
					first["results.0."+path] = value
				}
				rig.Call(t, "verify_citations", citationList(c.citation)).Check(first)
			})
		}
	})
}

func TestVerifyCitationsAsAWhole(t *testing.T) {
	verifyBothWays(t, func(t *testing.T, rig *mcptest.Rig) {
		rig.Run(t, "verify_citations", []mcptest.Case{
			{Name: "SPEC-EGOV-VERIFY-CITATIONS-004 016 020 order and summary",
				Args: citationList(`"law_name":"星空保全法","article":"6"`, `"law_name":"星空保全法","article":"99"`, `"law_name":"星空","article":"1"`),
				Want: mcptest.Want{"results.*.index": "0,1,2", "method": "per_citation_lookup", "meta.at": "null", "note": "~SOURCE_*",
					"summary": `{"all_found":false,"ambiguous":1,"found":1,"not_found":1,"total":3,"with_notices":1}`}},
			{Name: "SPEC-EGOV-VERIFY-CITATIONS-021 022 at", Args: `{"citations":[{"law_name":"星空保全法","article":"4の2"}],"at":"2018-01-01"}`,
				Want: mcptest.Want{"results.0.code": "ARTICLE_NOT_FOUND", "results.0.law_revision_id": egovtest.SampleActFirst, "meta.at": "2018-01-01"}},
			{Name: "SPEC-EGOV-VERIFY-CITATIONS-048 at too early", Args: `{"citations":[{"law_name":"飛行郵便事業法","article":"1"}],"at":"2000-01-01"}`,
				Want: mcptest.Want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "at"}},
			{Name: "all found", Args: citationList(`"law_name":"星空法","article":"1"`), Want: mcptest.Want{"summary.all_found": "true"}},
		})
	})
}

func TestVerifyCitationsBeforeALawExisted(t *testing.T) {
	w := egovtest.New("2026-03-10", egovtest.Revision{LawID: "503AC0000000901", Title: "月面法", Enforced: "2021-09-01", Text: "第一条 月を守る。"})
	mcptest.Live(t, w).Call(t, "verify_citations", `{"citations":[{"law_id":"503AC0000000901","law_name":"月面法","article":"1"}],"at":"2018-01-01"}`).
		Check(mcptest.Want{"results.0.code": "LAW_NOT_FOUND", "results.0.next_actions.*.action": "get_law_revisions,search_law"})
}

func TestVerifyCitationsAsksOnce(t *testing.T) { // SPEC-EGOV-VERIFY-CITATIONS-017, 033
	call := citationList(`"law_name":"星空保全法","article":"1"`, `"law_name":"星空保全法","article":"2"`, `"law_id":"`+egovtest.SampleAct+`","article":"3"`)
	live, mirrored := mcptest.Live(t, verifyWorld()), mcptest.Mirrored(t, verifyWorld())
	live.Call(t, "verify_citations", call).Check(mcptest.Want{"summary.found": "3", "meta.source": "live"})
	mirrored.Call(t, "verify_citations", call).Check(mcptest.Want{"summary.found": "3", "meta.source": "mirror", "freshness.staleness": "fresh"})
	if live.EGov.Count("/laws?") != 1 || live.EGov.Count("/law_data/") != 1 || mirrored.EGov.Count("") != 0 {
		t.Errorf("requests: live %v, mirrored %v", live.EGov.Requests(), mirrored.EGov.Requests())
	}
}

func TestVerifyNeverTakesAnOutageForAbsence(t *testing.T) { // SPEC-EGOV-VERIFY-CITATIONS-019, 034, 035, 036
	unknown := citationList(`"law_name":"月面法","article":"1"`)
	for _, c := range []struct {
		fault           egovtest.Fault
		code, retryable string
	}{
		{egovtest.Fault{Status: 503}, "SOURCE_API_ERROR", "true"},
		{egovtest.Fault{Status: 429}, "SOURCE_RATE_LIMITED", "true"},
		{egovtest.Fault{Status: 400}, "SOURCE_API_ERROR", "false"},
	} {
		failure := mcptest.Want{"code": c.code, "retryable": c.retryable, "results": mcptest.Absent}
		live, mirrored := mcptest.Live(t, verifyWorld()), mcptest.Mirrored(t, verifyWorld())
		live.EGov.Fail(c.fault)
		mirrored.EGov.Fail(c.fault)
		live.Call(t, "verify_citations", unknown).Check(failure)
		live.Call(t, "verify_text", mcptest.Args{"text": "月面法1条"}).Check(failure)
		mirrored.Call(t, "verify_citations", unknown).Check(failure)
		mirrored.Call(t, "verify_text", mcptest.Args{"text": "月面法1条、火星法1条、星空保全法1条"}).Check(mcptest.Want{"citations.*.status": "not_checked,not_checked,found"})
	}
	live, mirrored, offline := mcptest.Live(t, verifyWorld()), mcptest.Mirrored(t, verifyWorld()), mcptest.Mirrored(t, verifyWorld(), mcptest.Offline)
	slow := mcptest.Live(t, verifyWorld(), func(o *egov.Options, _ *source.Config) { o.Timeout = 20 * time.Millisecond })
	slow.EGov.Fail(egovtest.Fault{Hang: true})
	slow.Call(t, "verify_citations", unknown).Check(mcptest.Want{"code": "SOURCE_TIMEOUT", "retryable": "true"})
	live.EGov.Close()
	mirrored.EGov.Close()
	live.Call(t, "verify_citations", unknown).Check(mcptest.Want{"code": "SOURCE_UNAVAILABLE", "retryable": "true"})
	mirrored.Call(t, "verify_citations", unknown).Check(mcptest.Want{"results.0.status": "ambiguous", "results.0.reason": "~このミラーにありません"})
	mirrored.Call(t, "verify_text", mcptest.Args{"text": "月面法1条と民法1条"}).Check(mcptest.Want{"citations.*.status": "not_checked,not_checked"})
	offline.Call(t, "verify_citations", unknown).Check(mcptest.Want{"results.0.code": "LAW_NOT_FOUND", "results.0.reason": "~このミラーにありません"})
}
