package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	beaconAct   = "410AC0000000001"
	beaconOrder = "410CO0000000002"
	beaconRule  = "410M50000800003"
	hornAct     = "330AC0000000004"
	lensRule    = "415M60000800006"
)

// beaconWorld is an Act with its order and two ordinances, and two other Acts that it cites.
func beaconWorld() *egovtest.World {
	var unknown []string
	for i := range 25 {
		unknown = append(unknown, law.Kanji(i+1)+"番岬法第一条")
	}
	const ordinance = "MinisterialOrdinance"
	return egovtest.New("2026-03-10",
		egovtest.Revision{LawID: beaconAct, Num: "平成十年法律第一号", Title: "灯台法", Enforced: "1998-04-01", Text: `
（第九条の見出し）
第一条 この法律は、灯台について定める。
第二条 灯台の基準は、政令で定める。
２ レンズは、国土交通省令で定める方法により、国土交通省令で定める時期に磨く。
３ 汚水は、環境省令で定める方法、主務省令で定める量、条例で定める場所で流す。
第三条 霧笛法（昭和三十年法律第四号）第二条第一項第一号の霧笛は、前条第二項及び同法第三条並びに附則第二条による。霧笛法第二条第一項及び第二項も、前条第二項も同様とする。
２ 次に掲げる灯台は、第二条第二項第二号の例によらない。
一 第二号に掲げるもの
二 第二条第一項の灯台
第四条 かもめ税法第一条、港湾霧笛法第二条、旧霧笛法第九条及び霧笛法第九十九条は、霧笛法（昭和三十年法律第四号）に優先する。
第五条 ` + strings.Join(unknown, "と") + `とかもめ税法第一条による。
第六条 民法第七百九条及び第七百十条の規定は、灯台について準用する。
第七条 第二条第二項の規定に違反した者は、過料に処する。
附則
第二条 第二条第二項の規定の適用については、当分の間、同項中「磨く」とあるのは、「拭く」とする。
附則 平成一二年四月一日法律第九号
第二条 改正後の灯台法（以下「新法」という。）第一条の規定は、施行日以後に建てる灯台について適用する。
附則 令和五年四月一日法律第一〇号
第三十条 改正後の灯台法（以下「新法」という。）第二条から第四条までの規定は、施行日以後に建てる灯台について適用する。`},
		egovtest.Revision{LawID: beaconOrder, Num: "平成十年政令第二号", Type: "CabinetOrder", Title: "灯台法施行令", Enforced: "1998-04-01", Text: `
第一条 法第二条第一項の政令で定める基準は、国土交通省令で定める高さとする。`},
		egovtest.Revision{LawID: beaconRule, Num: "平成十年運輸省令第三号", Type: ordinance, Title: "灯台法施行規則", Enforced: "1998-04-01", Text: `
第一条 令第一条の国土交通省令で定める高さは、規則第五条の高さとする。
第二条 法第一条の灯台は、白く塗る。`},
		egovtest.Revision{LawID: lensRule, Num: "平成十五年国土交通省令第六号", Type: ordinance, Title: "レンズ規則", Enforced: "2003-04-01", Text: `
制定文 灯台法（平成十年法律第一号）第二条第二項及び灯台法施行令（平成十年政令第二号）の規定に基づき、レンズ規則を次のように定める。
第一条 灯台法（以下「法」という。）第二条第二項の国土交通省令で定める方法は、布による。`},
		egovtest.Revision{LawID: hornAct, Num: "昭和三十年法律第四号", Title: "霧笛法", Enforced: "1955-04-01", Text: `
第二条 次の霧笛を置く。
一 大霧笛
２ 霧笛は、政令で定める音を出す。
第三条 灯台法第一条から第三条までの規定は、霧笛について準用する。`},
		egovtest.Revision{LawID: "420AC0000000005", Num: "平成二十年法律第五号", Title: "かもめ税法", Enforced: "2008-04-01", Text: "第一条 かもめに税を課する。"},
	)
}

// fromBothSources runs the cases against the live API, and against a mirror that must make no request.
func fromBothSources(t *testing.T, tool string, cases []mcptest.Case) {
	t.Helper()
	t.Run("live", func(t *testing.T) { mcptest.Live(t, beaconWorld()).Run(t, tool, cases) })
	t.Run("mirror", func(t *testing.T) {
		rig := mcptest.Mirrored(t, beaconWorld())
		for _, c := range cases {
			rig.EGov.ResetRequests()
			rig.Run(t, tool, []mcptest.Case{c})
			if c.Want["code"] != "LAW_NOT_FOUND" && rig.EGov.Count("") > 0 {
				t.Errorf("%s asked e-Gov: %v", c.Name, rig.EGov.Requests())
			}
		}
	})
}

func beacon(article string, more ...any) mcptest.Args {
	a := mcptest.Args{"law_name": "灯台法", "article": article}
	for pair := range slices.Chunk(more, 2) {
		a[fmt.Sprint(pair[0])] = pair[1]
	}
	return a
}

func TestArticleReferencesChecks(t *testing.T) {
	type want = mcptest.Want
	fromBothSources(t, "get_article_references", []mcptest.Case{
		{Name: "GET-ARTICLE-REFERENCES-039 blank article", Args: beacon(" "), Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "GET-ARTICLE-REFERENCES-040 paragraph 0", Args: beacon("1", "paragraph", 0), Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "GET-ARTICLE-REFERENCES-041 no such day", Args: beacon("1", "at", "2026-02-30"), Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "GET-ARTICLE-REFERENCES-024 a circular", Args: beacon("1", "law_name", "消基通"), Want: want{"code": "OUT_OF_SCOPE", "next_actions.*.example.mcp": "houki-nta"}},
		{Name: "GET-ARTICLE-REFERENCES-023 unknown law", Args: beacon("1", "law_name", "くじら法"), Want: want{"code": "LAW_NOT_FOUND", "next_actions.*.action": "resolve_abbreviation,search_law"}},
		{Name: "GET-ARTICLE-REFERENCES-044 partial title", Args: beacon("1", "law_name", "灯台法施行"), Want: want{
			"code": "LAW_NOT_FOUND", "retryable": "false", "next_actions.*.action": "get_article_references,get_article_references,search_law", "next_actions.0.example.article": "1",
		}},
		{Name: "GET-ARTICLE-REFERENCES-019 unreadable number", Args: beacon("三〇"), Want: want{"code": "INVALID_ARTICLE_NUM", "next_actions": mcptest.Absent}},
		{Name: "GET-ARTICLE-REFERENCES-018 no such article", Args: beacon("99"), Want: want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.action": "get_toc"}},
		{Name: "GET-ARTICLE-REFERENCES-046 only in 附則", Args: beacon("30"), Want: want{"code": "ARTICLE_NOT_FOUND", "next_actions.*.example.suppl_index": "3"}},
		{Name: "GET-ARTICLE-REFERENCES-027 no such paragraph", Args: beacon("1", "paragraph", 2), Want: want{"code": "ARTICLE_NOT_FOUND", "next_actions": mcptest.Absent}},
	})
}

func TestArticleReferences(t *testing.T) {
	type want = mcptest.Want
	const absent = mcptest.Absent
	fromBothSources(t, "get_article_references", []mcptest.Case{
		{Name: "GET-ARTICLE-REFERENCES-021,022,020 nothing but a caption", Args: beacon("第一条"), Want: want{
			"references": "[]", "delegations": "[]", "next_actions": "[]", "meta.article": "1", "meta.paragraph": "null", "meta.at": "null",
			"coverage.method": "regex", "coverage.note": "~網羅は保証しません",
		}},
		{Name: "GET-ARTICLE-REFERENCES-001,002,007,009,047,014 text order", Args: beacon("3", "paragraph", 1), Want: want{
			"references.*.kind":   "external,relative,relative,suppl,external,external,relative",
			"references.0.raw":    "霧笛法（昭和三十年法律第四号）第二条第一項第一号",
			"references.0.item":   "1",
			"references.0.law_id": hornAct, "references.0.resolved": "true",
			"references.1.article": "2", "references.1.law_id": beaconAct, "references.2.law_id": hornAct,
			"references.5.article_from": "霧笛法第二条第一項", "references.5.article": "2", "references.5.paragraph": "2",
		}},
		{Name: "GET-ARTICLE-REFERENCES-005,006,015 internal", Args: beacon("3", "paragraph", 2), Want: want{
			"references.0":           `{"kind":"internal","raw":"第二条第二項第二号","reason":"no_such_provision","resolved":false}`,
			"references.1":           `{"article":"3","item":"2","kind":"internal","paragraph":2,"raw":"第二号"}`,
			"next_actions.*.example": `{"article":"3","item":"2","law_name":"灯台法","paragraph":2},{"article":"2","law_name":"灯台法","paragraph":1}`,
		}},
		{Name: "GET-ARTICLE-REFERENCES-003,004,011,052 names", Args: beacon("4"), Want: want{
			"references.*.law_name": "かもめ税法,港湾霧笛法,旧霧笛法,霧笛法,霧笛法", "references.*.resolved": "true,false,false,true,true",
			"references.1.law_id": absent, "references.2.article": "9", "references.2.reason": "former_text", "next_actions.*.action": "~get_toc",
		}},
		{Name: "GET-ARTICLE-REFERENCES-010,013,016 an order", Args: beacon("1", "law_name", "灯台法施行令"), Want: want{
			"references.0.law_id": beaconAct, "delegations.0.target_law.self": "true", "delegations.1.target_law.law_id": beaconRule,
		}},
		{Name: "GET-ARTICLE-REFERENCES-048,050 an ordinance", Args: beacon("1", "law_name", "灯台法施行規則"), Want: want{
			"references.*.law_name": "灯台法施行令,規則", "references.*.resolved": "true,false", "delegations.0.target_law.self": "true", "next_actions.*.action": "get_law",
		}},
		{Name: "GET-ARTICLE-REFERENCES-012,033,049 delegations", Args: beacon("2"), Want: want{
			"references": "[]", "delegations.*.count": "1,2,1,1,1", "delegations.*.raw": "政令で定める,国土交通省令で定める,環境省令で定める,主務省令で定める,条例で定める",
			"delegations.0.target_law": `{"law_id":"` + beaconOrder + `","relation":"enforcement_order","title":"灯台法施行令","url":"https://laws.e-gov.go.jp/law/` + beaconOrder + `"}`,
			"delegations.2.target_law": "null", "delegations.3.target_law": "null", "delegations.4.target": "local_ordinance",
		}},
		{Name: "GET-ARTICLE-REFERENCES-031 no order", Args: beacon("2", "law_name", "霧笛法"), Want: want{"delegations.0.target_law": "null", "next_actions": "[]"}},
		{Name: "GET-ARTICLE-REFERENCES-032,037 suggested calls keep the day and are not repeated", Args: beacon("3", "paragraph", 1, "at", "2026-03-09"), Want: want{
			"meta.at": "2026-03-09", "next_actions.0.example.at": "2026-03-09", "next_actions.*.example.article": "2,2,3,2,2",
		}},
	})
}

func TestArticleReferencesWithoutAMirror(t *testing.T) {
	type want = mcptest.Want
	const tool = "get_article_references"
	rig := mcptest.Live(t, beaconWorld())
	rig.Run(t, tool, []mcptest.Case{
		{Name: "GET-ARTICLE-REFERENCES-016,049 search for the implementing article", Args: beacon("2"), Want: want{
			"delegations.0.articles": mcptest.Absent, "next_actions.*.example.keyword": "灯台法施行令 法第二条,灯台法施行規則 法第二条",
		}},
		{Name: "GET-ARTICLE-REFERENCES-038 from an order", Args: beacon("1", "law_name", "灯台法施行令"), Want: want{"next_actions.1.example.keyword": "灯台法施行規則 令第一条"}},
		{Name: "GET-ARTICLE-REFERENCES-029 the dictionary", Args: beacon("6"), Want: want{"references.*.law_id": "129AC0000000089,129AC0000000089"}},
		{Name: "GET-ARTICLE-REFERENCES-030 only the first 20 names", Args: beacon("5"), Want: want{"references.25.resolved": "false"}},
		{Name: "GET-ARTICLE-REFERENCES-051 before e-Gov's histories", Args: beacon("1", "at", "2000-01-01"), Want: want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "at"}},
	})
	t.Run("GET-ARTICLE-REFERENCES-017,045 one lookup a value, as of the day", func(t *testing.T) {
		rig := mcptest.Live(t, beaconWorld())
		rig.Call(t, tool, beacon("3", "at", "2025-01-01")).Check(want{"references.0.resolved": "true"})
		if numbers, dated := rig.EGov.Count("law_num="), rig.EGov.Count("asof=2025-01-01"); numbers != 1 || dated != rig.EGov.Count("") {
			t.Errorf("asked %v", rig.EGov.Requests())
		}
	})
	t.Run("GET-ARTICLE-REFERENCES-025 no partial result", func(t *testing.T) {
		rig := mcptest.Live(t, beaconWorld())
		rig.EGov.Fail(egovtest.Fault{Match: "law_num=", Status: 503})
		rig.Call(t, tool, beacon("3")).Check(want{"code": "SOURCE_API_ERROR", "retryable": "true"})
	})
}

func TestAMirrorLeadsFromADelegationToItsArticles(t *testing.T) {
	rig := mcptest.Mirrored(t, beaconWorld())
	rig.Call(t, "get_article_references", beacon("2")).Check(mcptest.Want{
		"delegations.0.articles.*.law_id": beaconOrder, "delegations.1.articles.*.law_id": lensRule, "delegations.1.target_law.law_id": lensRule,
		"delegations.2.articles": "[]", "next_actions.*.example.law_name": beaconOrder + "," + lensRule,
	})
	rig.Call(t, "get_article_references", beacon("4")).Check(mcptest.Want{"references.0.exists": "true", "references.3.exists": "false"})
}

func TestARevisionCitesTheLawsOfItsOwnDay(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline)
	of := func(revision, article string) mcptest.Args {
		return mcptest.Args{"law_name": revision, "article": article}
	}
	rig.Run(t, "get_article_references", []mcptest.Case{
		{Name: "today's", Args: of(egovtest.SampleActCurrent, "11"), Want: mcptest.Want{"next_actions.*.example": `{"article":"1","law_name":"灯台守ノ責任ニ関スル法律"}`}},
		{Name: "a pending one", Args: of(egovtest.SampleActPending, "11"), Want: mcptest.Want{"next_actions.*.example.at": "2026-04-01"}},
		{Name: "today's delegations", Args: of(egovtest.SampleActCurrent, "3"), Want: mcptest.Want{"delegations.0.articles.*.law_id": egovtest.SampleOrder}},
		{Name: "whose numbers may since have moved", Args: of(egovtest.SampleActPending, "3"), Want: mcptest.Want{"delegations.0.articles": mcptest.Absent}},
	})
}

func TestRelatedLaws(t *testing.T) {
	type want = mcptest.Want
	named := func(name string) mcptest.Args { return mcptest.Args{"law_name": name} }
	fromBothSources(t, "get_related_laws", []mcptest.Case{
		{Name: "GET-RELATED-LAWS-016 blank", Args: named("　"), Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "no at", Args: mcptest.Args{"law_name": "灯台法", "at": "2026-01-01"}, Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "GET-RELATED-LAWS-013 a circular", Args: named("消基通"), Want: want{"code": "OUT_OF_SCOPE", "next_actions.*.action": "delegate_to_mcp"}},
		{Name: "GET-RELATED-LAWS-006,015 unknown", Args: named("くじら法"), Want: want{"code": "LAW_NOT_FOUND", "next_actions.0.example.abbr": "くじら法"}},
		{Name: "GET-RELATED-LAWS-019 partial", Args: named("灯台法施行"), Want: want{"code": "LAW_NOT_FOUND", "next_actions.*.action": "get_related_laws,get_related_laws,search_law"}},
		{Name: "GET-RELATED-LAWS-001,007,008,009,010 an Act", Args: named(" 灯台法 "), Want: want{
			"law":                `{"law_id":"` + beaconAct + `","law_num":"平成十年法律第一号","title":"灯台法"}`,
			"related.0":          `{"law_id":"` + beaconOrder + `","law_num":"平成十年政令第二号","law_type":"CabinetOrder","relation":"enforcement_order","title":"灯台法施行令","url":"https://laws.e-gov.go.jp/law/` + beaconOrder + `","via":"title"}`,
			"related.1.relation": "enforcement_rule", "not_found": "[]", "method": "law_name_rule", "note": "~網羅は保証しません", "meta.at": "null",
			"next_actions.1.action": "get_toc", "next_actions.1.example.law_name": "灯台法施行規則",
		}},
		{Name: "GET-RELATED-LAWS-002,012 an ordinance", Args: named("灯台法施行規則"), Want: want{
			"related.*.relation": "parent_act,enforcement_order", "next_actions.0.reason": "~委任している条", "next_actions.1.reason": "~委任を受けた条",
		}},
		{Name: "GET-RELATED-LAWS-004 an order", Args: named(beaconOrder), Want: want{"related.0.law_id": beaconAct, "related.1.law_id": beaconRule}},
		{Name: "GET-RELATED-LAWS-005 none", Args: named("霧笛法"), Want: want{"related": "[]", "not_found.*.title": "霧笛法施行令,霧笛法施行規則", "next_actions": "[]"}},
		{Name: "GET-RELATED-LAWS-020 another title, by its enacting statement", Args: named("レンズ規則"), Want: want{
			"related.*.relation": "parent_act,parent_order", "related.*.law_type": "Act,CabinetOrder", "not_found": "[]", "note": "~レンズ規則 は法律・施行令・施行規則のどれでもない",
		}},
	})
	t.Run("children by their enacting statements", func(t *testing.T) {
		mcptest.Mirrored(t, beaconWorld()).Call(t, "get_related_laws", named("灯台法")).Check(want{"related.*.via": "title,title,enacting_statement", "related.2.law_id": lensRule})
	})
	for after, name := range []string{"GET-RELATED-LAWS-017 the search fails", "GET-RELATED-LAWS-014 a candidate fails"} {
		t.Run(name, func(t *testing.T) {
			rig := mcptest.Live(t, beaconWorld())
			rig.EGov.Fail(egovtest.Fault{After: after, Status: 429})
			rig.Call(t, "get_related_laws", named("灯台法")).Check(want{"code": "SOURCE_RATE_LIMITED", "retryable": "true"})
		})
	}
}

func TestCitingArticles(t *testing.T) {
	type want = mcptest.Want
	const tool = "get_citing_articles"
	mcptest.Mirrored(t, beaconWorld(), mcptest.Offline).Run(t, tool, []mcptest.Case{
		{Name: "by relation", Args: beacon("2"), Want: want{
			"total": "7", "citing.*.relation": "implements,implements,implements,applies,penalty,cites,cites", "next_cursor": mcptest.Absent,
			"citing.*.law_title": "灯台法施行令,レンズ規則,レンズ規則,霧笛法,灯台法,灯台法,灯台法", "citing.*.article_num": "1,1,制定文,3,7,3,附則(1) 2",
			"citing.0.snippet": "法第二条第一項の政令で定める基準は、国土交通省令で定める高さとする。",
		}},
		{Name: "one paragraph", Args: beacon("2", "paragraph", 1), Want: want{"citing.*.law_title": "灯台法施行令,霧笛法,灯台法"}},
		{Name: "nothing is delegated, so nothing implements", Args: beacon("1"), Want: want{"citing.*.relation": "applies,cites"}},
		{Name: "none", Args: beacon("7"), Want: want{"total": "0", "citing": "[]"}},
		{Name: "a 附則", Args: beacon("附則(1) 2"), Want: want{"code": "INVALID_ARGUMENT"}},
		{Name: "a day that the mirror cannot prove", Args: beacon("2", "at", "2020-01-01"), Want: want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "at"}},
		{Name: "a cursor from elsewhere", Args: beacon("2", "cursor", "1.00000000"), Want: want{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "cursor"}},
	})
	mcptest.Live(t, beaconWorld()).Call(t, tool, beacon("2")).Check(want{"code": "SOURCE_UNAVAILABLE", "hint": "~--bulk-download-everything"})
}

func TestCitingArticlesPagesReachEachProvisionOnce(t *testing.T) {
	world, text := beaconWorld(), ""
	var wanted []string
	for i := 1; i <= 120; i++ {
		text += "第" + law.Kanji(i) + "条 灯台法第七条の過料とする。\n"
		wanted = append(wanted, fmt.Sprint(i))
	}
	world.Add(egovtest.Revision{LawID: "421AC0000000007", Title: "過料法", Enforced: "2009-04-01", Text: text})
	rig := mcptest.Mirrored(t, world)
	var got []string
	for args := beacon("7"); args["cursor"] != mcptest.Absent; {
		page := rig.Call(t, "get_citing_articles", args).Check(mcptest.Want{"total": "120"})
		got, args["cursor"] = append(got, page.List("citing.*.article_num")...), page.Get("next_cursor")
	}
	if !slices.Equal(got, wanted) {
		t.Errorf("got %v", got)
	}
}

func TestTransitionalNotice(t *testing.T) {
	type want = mcptest.Want
	fromBothSources(t, "get_law", []mcptest.Case{
		{Name: "a lasting rule comes first and is quoted", Args: beacon("2"), Want: want{
			"notices.*.kind": "transitional", "notices.0.message": "~附則第2条（当分の間）、附則第30条（附則(3) 令和五年四月一日法律第一〇号、条番号は改正当時のもの）", "markdown": "~「拭く」",
			"notices.0.next_action.example.article": "附則(1) 2",
		}},
		{Name: "another paragraph", Args: beacon("2", "paragraph", 1), Want: want{"notices.0.message": "!~当分の間"}},
		{Name: "inside a range", Args: beacon("3"), Want: want{"notices.0.next_action.example.article": "附則(3) 30"}},
		{Name: "a rule is never dropped for its age", Args: beacon("1"), Want: want{"notices.0.message": "~平成一二年"}},
		{Name: "no rule", Args: beacon("7"), Want: want{"notices": mcptest.Absent}},
	})
}
