package tools_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const (
	lighthouseAct   = "430AC0000000961"
	lighthouseOrder = "430CO0000000962"
	watchfireAct    = "430AC0000000963"
)

func lighthouseWorld() *egovtest.World {
	act := egovtest.Revision{LawID: lighthouseAct, Title: "灯台守法", Abbrev: "灯守法", Enforced: "2018-04-01", Text: `第一章 総則
（目的）
第一条 この法律は、灯台守の暮らしを守る。
第二章 勤務
（解雇の予告）
第二条 灯台守を解雇するには、九十日前に予告する。
（解雇の予告の特例）
第三条 嵐の年に灯台守を解雇するには、十日前に予告する。
（割増賃金）
第四条 時間外の点灯には、政令で定める率の割増賃金を支払う。
（制服）
第五条 灯台守は、青い帽子をかぶる。
２ 霧の夜には、ラッパを携える。
附則
第九条 灯台守を解雇するには、当分の間、六十日前に予告する。`}
	pending := act.Amend(egovtest.Amendment{AmendID: "507AC0000000964", AmendPromulgated: "2025-06-01"}, "2026-10-01")
	pending.Text = strings.Replace(act.Text, "青い帽子", "黄色の頭巾", 1)
	return egovtest.New("2026-03-10", act, pending,
		egovtest.Revision{LawID: lighthouseOrder, Type: "CabinetOrder", Title: "灯台守法施行令", Enforced: "2018-04-01", Text: `第一条 灯台守法（平成三十年法律第九百六十一号）第四条の政令で定める率は、三割とする。
第二条 制服は、毎年貸与する。`},
		egovtest.Revision{LawID: watchfireAct, Title: "烽火番法", Enforced: "2018-04-01", Text: "（制服）\n第一条 烽火番は、赤い帽子をかぶる。"},
	)
}

func TestFindArticles(t *testing.T) {
	type (
		a = mcptest.Args
		w = mcptest.Want
	)
	r := mcptest.Mirrored(t, lighthouseWorld(), mcptest.Offline)
	const articles, first, laws = "hits.*.article_num", "hits.0.article_num", "hits.*.law_id"
	r.Run(t, "find_articles", []mcptest.Case{
		{Name: "no question", Args: a{}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "question"}},
		{Name: "a blank one", Args: a{"question": "　"}, Want: w{"code": "INVALID_ARGUMENT"}},
		{Name: "too long a one", Args: a{"question": strings.Repeat("霧", 2001)}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "question"}},
		{Name: "too high a limit", Args: a{"question": "制服", "limit": 31}, Want: w{"code": "INVALID_ARGUMENT"}},
		{Name: "the rule, its exception, then the 附則", Args: a{"question": "解雇の予告は必要ですか"}, Want: w{
			articles:      "2,3,附則(1) 9",
			"meta.source": "mirror", "freshness.staleness": "fresh", "notices": mcptest.Absent,
		}},
		{Name: "a hit says each thing once", Args: a{"question": "ラッパ"}, Want: w{
			"hits.0.law_title": "灯台守法", "hits.0.caption": "（制服）", "hits.0.url": mcptest.Absent, "hits.0.score_reasons": mcptest.Absent,
		}},
		{Name: "everyday words", Args: a{"question": "残業代は出ますか"}, Want: w{first: "4", "hits.0.snippet": "~<b>割増賃金</b>"}},
		{Name: "half-width kana", Args: a{"question": "ｸﾋﾞになりそう"}, Want: w{first: "2"}},
		{Name: "digits", Args: a{"question": "９０日前"}, Want: w{first: "2"}},
		{Name: "the snippet is the paragraph that answers", Args: a{"question": "ラッパはいつ持つの"}, Want: w{articles: "5", "hits.0.snippet": "!~帽子"}},
		{Name: "a named law comes first", Args: a{"question": "烽火番法の制服は？"}, Want: w{"hits.0.law_id": watchfireAct, laws: "~" + lighthouseAct, "named_laws.*.law_id": watchfireAct}},
		{Name: "by its abbreviation", Args: a{"question": "灯守法の制服は？"}, Want: w{first: "5"}},
		{Name: "an order by its Act's abbreviation", Args: a{"question": "灯守法施行令の制服は？"}, Want: w{"hits.0.law_id": lighthouseOrder}},
		{Name: "a cited article, then what implements it", Args: a{"question": "灯台守法４条について教えて"}, Want: w{
			articles: "4,1", laws: lighthouseAct + "," + lighthouseOrder,
		}},
		{Name: "a cited article of the 附則", Args: a{"question": "灯台守法附則第九条とは"}, Want: w{articles: "附則(1) 9"}},
		{Name: "a number without a law", Args: a{"question": "第5条は？", "law_names": []string{"灯守法"}}, Want: w{articles: "5"}},
		{Name: "a cited article that is not there", Args: a{"question": "灯台守法99条の制服"}, Want: w{first: "5", "notices.0.message": "~灯台守法99条"}},
		{Name: "a former text is not the present one", Args: a{"question": "旧灯台守法2条"}, Want: w{first: "!~2", "notices.0.message": "~旧灯台守法2条"}},
		{Name: "a named law that the mirror lacks", Args: a{"question": "所得税法の制服"}, Want: w{"notices.0.message": "~所得税法", "next_actions.0.action": "get_toc"}},
		{Name: "law_names", Args: a{"question": "制服", "law_names": []string{"烽火番法", watchfireAct}}, Want: w{laws: watchfireAct, "law_scope.#": "1"}},
		{Name: "law_names wins over a citation", Args: a{"question": "灯台守法5条の制服", "law_names": []string{"烽火番法"}}, Want: w{laws: watchfireAct}},
		{Name: "an unknown name", Args: a{"question": "制服", "law_names": []string{"灯台"}}, Want: w{"code": "LAW_NOT_FOUND"}},
		{Name: "law_type", Args: a{"question": "制服", "law_type": "CabinetOrder"}, Want: w{laws: lighthouseOrder}},
		{Name: "a pending text is not searched", Args: a{"question": "頭巾は？"}, Want: w{
			"count": "0", "notices.*.kind": "not_yet_in_force", "notices.0.message": "~2026-10-01", "notices.0.next_action.example.article": "5",
		}},
		{Name: "nor pointed to when it only touches the answer", Args: a{"question": "霧の夜のラッパ"}, Want: w{first: "5", "notices": mcptest.Absent}},
		{Name: "until its day", Args: a{"question": "頭巾は？", "at": "2026-10-01"}, Want: w{articles: "5", "hits.0.basis": "scheduled", "meta.at": "2026-10-01"}},
		{Name: "a day that cannot be proved", Args: a{"question": "制服", "at": "2020-01-01"}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "at"}},
		{Name: "nothing to search for", Args: a{"question": "どうすればいいか教えてください。"}, Want: w{"hits": "[]", "note": "~具体的な言葉"}},
		{Name: "only a law's name", Args: a{"question": "烽火番法とは"}, Want: w{"hits": "[]", "next_actions.0.example.law_name": watchfireAct}},
	})

	var long strings.Builder
	for c := '一'; c < '一'+1900; c++ {
		long.WriteRune(c)
	}
	r.Call(t, "find_articles", a{"question": long.String() + "。ラッパを携える霧の夜"}).Check(w{first: "5"})

	all := r.Call(t, "find_articles", a{"question": "灯台守の制服と解雇", "limit": 30}).List(articles)
	if some := r.Call(t, "find_articles", a{"question": "灯台守の制服と解雇", "limit": 3}).List(articles); len(all) < 5 || !slices.Equal(some, all[:3]) {
		t.Errorf("a limit of 3 gives %v, but all are %v", some, all)
	}
}

func TestFindArticlesNeedsAMirror(t *testing.T) {
	mcptest.Live(t, lighthouseWorld()).Call(t, "find_articles", mcptest.Args{"question": "制服"}).
		Check(mcptest.Want{"code": "SOURCE_UNAVAILABLE", "retryable": "false", "next_actions.0.action": "bulk_download_everything"})
}

func FuzzFindArticles(f *testing.F) {
	for _, seed := range []string{"灯守法施行令第1条と同法2条", "施行規則", "法", "制服\x00\u0301<b>", "第99999999999999999999条", "\ufffd㍻"} {
		f.Add(seed)
	}
	r := mcptest.Mirrored(f, lighthouseWorld(), mcptest.Offline)
	f.Fuzz(func(t *testing.T, question string) {
		if answer := r.Call(t, "find_articles", mcptest.Args{"question": question}); answer.Get("code") == "INTERNAL_ERROR" {
			t.Fatalf("%q: %s", question, answer.JSON)
		}
	})
}
