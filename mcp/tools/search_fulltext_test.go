package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const (
	cometAct   = "430AC0000000951"
	cometOrder = "430CO0000000952"
)

// cometWorld has invented laws, and invented texts under two titles that the dictionary knows.
func cometWorld() *egovtest.World {
	act := egovtest.Revision{LawID: cometAct, Title: "彗星観測法", Abbrev: "彗観法", Enforced: "2018-04-01", Text: `第一章 総則
（目的）
第一条 この法律は、｜彗星《すいせい》の観測を助ける。
第二章 望遠鏡
（望遠鏡の届出）
第二条 望遠鏡を置く者は、ＤＮＡ鑑定によつて届け出る。
第二条の二 望遠鏡は、一月に四十五時間まで使える。a<b とする。
第三条 観測者は測定器を持ち、定期に報告する。
附則
第一条 古い望遠鏡は、そのまま使える。
附則 令和元年六月一日法律第九百号
公布の日から施行する。
別表第一 （第二条関係）
|反射式|千円|`}
	pending := act.Amend(egovtest.Amendment{AmendID: "507AC0000000953", AmendPromulgated: "2025-06-01"}, "2026-10-01")
	pending.Text = strings.Replace(act.Text, "定期に報告", "流星群を報告", 1)
	return egovtest.New("2026-03-10", act, pending,
		egovtest.Revision{LawID: cometOrder, Type: "CabinetOrder", Title: "彗星観測法施行令", Enforced: "2018-04-01", Text: "望遠鏡の口径は、労働基準法と消費税法による。"},
		egovtest.Revision{LawID: "430AC0000000954", Title: "会社法", Enforced: "2018-04-01", Text: "第一条 架空の条文である。"},
		egovtest.Revision{LawID: "430AC0000000955", Title: "天文会社振興法", Enforced: "2018-04-01", Text: "第一条 会社は、架空の星を売らない。"},
	)
}

func TestSearchFulltextRules(t *testing.T) {
	type (
		a = mcptest.Args
		w = mcptest.Want
	)
	r := mcptest.Mirrored(t, cometWorld())
	const articles = "hits.*.article_num"
	r.Run(t, "search_fulltext", []mcptest.Case{
		{Name: "1 an unknown argument", Args: a{"keyword": "星", "domain": "tax"}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "domain"}},
		{Name: "1 a limit is never clamped", Args: a{"keyword": "星", "limit": 31}, Want: w{"code": "INVALID_ARGUMENT"}},
		{Name: "2 blank", Args: a{"keyword": "　\t"}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "keyword"}},
		{Name: "2 trimmed", Args: a{"keyword": "　反射式\n"}, Want: w{"keyword": "反射式", "count": "1"}},
		{Name: "3 another server's", Args: a{"keyword": "消基通"}, Want: w{"code": "OUT_OF_SCOPE", "next_actions.0.example.mcp": "houki-nta"}},
		{Name: "3 with another word", Args: a{"keyword": "消基通 控除"}, Want: w{"count": "0", "next_actions.0.action": "find_articles"}},
		{Name: "4 a pending text is not searched", Args: a{"keyword": "流星群"}, Want: w{"count": "0", "notices.*.kind": "not_yet_in_force"}},
		{Name: "4 until its day", Args: a{"keyword": "流星群", "at": "2026-10-01"}, Want: w{articles: "3", "hits.0.basis": "scheduled", "meta.at": "2026-10-01"}},
		{Name: "4 a day that cannot be proved", Args: a{"keyword": "望遠鏡", "at": "2020-01-01"}, Want: w{"code": "INVALID_ARGUMENT", "detail.issues.0.path": "at"}},
		{Name: "4 unless the named law can be", Args: a{"keyword": "彗星観測法 定期", "at": "2020-01-01"}, Want: w{articles: "3"}},
		{Name: "5 an article", Args: a{"keyword": "鑑定"}, Want: w{articles: "2", "hits.0.caption": "（望遠鏡の届出）", "hits.0.chapter_path": "第二章　望遠鏡"}},
		{Name: "5 a caption", Args: a{"keyword": "目的"}, Want: w{articles: "1", "hits.0.snippet": "この法律は、彗星の観測を助ける。"}},
		{Name: "5 paragraphs", Args: a{"keyword": "口径"}, Want: w{articles: "本則", "hits.0.caption": "null", "hits.0.chapter_path": "null"}},
		{Name: "5 an article of a 附則", Args: a{"keyword": "そのまま"}, Want: w{articles: "附則(1) 1", "hits.0.chapter_path": "附　則"}},
		{Name: "5 a 附則 of paragraphs", Args: a{"keyword": "公布の日"}, Want: w{articles: "附則(2)"}},
		{Name: "5 an appendix", Args: a{"keyword": "反射式"}, Want: w{articles: "別表(1)", "hits.0.caption": "~別表第一"}},
		{Name: "6 width, case and large kana", Args: a{"keyword": "dna鑑定によって"}, Want: w{"hits.0.snippet": "望遠鏡を置く者は、<b>ＤＮＡ鑑定によつて</b>届け出る。"}},
		{Name: "6 old kanji and ruby", Args: a{"keyword": "彗星の觀測"}, Want: w{articles: "1"}},
		{Name: "6 a reading is not text", Args: a{"keyword": "すいせい"}, Want: w{"count": "0"}},
		{Name: "6 digits find kanji numbers", Args: a{"keyword": "４５時間"}, Want: w{articles: "2の2", "expanded_keywords.to": "四十五時間"}},
		{Name: "7 operators are spaces", Args: a{"keyword": `"望遠鏡"*(鑑定):`}, Want: w{articles: "2"}},
		{Name: "7 nothing but operators", Args: a{"keyword": `"*"`}, Want: w{"hits": "[]"}},
		{Name: "7 one character", Args: a{"keyword": "径"}, Want: w{articles: "本則", "total_is_exact": "true"}},
		{Name: "7 every bigram but not the word", Args: a{"keyword": "観測定期"}, Want: w{"count": "0", "total": "0", "total_is_exact": "true"}},
		{Name: "8 an article number raises that article", Args: a{"keyword": "望遠鏡 第2条の2"}, Want: w{
			"hits.0.article_num": "2の2", "hits.0.score_reasons": "~article_num_match", "hits.1.score_reasons": "!~article_num_match",
		}},
		{Name: "9 a law's name narrows", Args: a{"keyword": "彗観法 望遠鏡"}, Want: w{"law_scope.0.law_id": cometAct, "law_scope.0.token": "彗観法", "hits.*.law_id": "!~" + cometOrder}},
		{Name: "9 a lone name does not", Args: a{"keyword": "労働基準法"}, Want: w{"law_scope": mcptest.Absent, "expanded_keywords": mcptest.Absent, "hits.0.law_id": cometOrder}},
		{Name: "9 nor does an everyday word", Args: a{"keyword": "会社 架空"}, Want: w{"law_scope": mcptest.Absent, "hits.0.law_title": "天文会社振興法"}},
		{Name: "10 a name and a number", Args: a{"keyword": "彗星観測法 第一条"}, Want: w{articles: "1", "hits.0.rank": "-30", "hits.0.score_reasons": "!~article_caption_match"}},
		{Name: "10 as people type it", Args: a{"keyword": "彗星観測法２条の２"}, Want: w{articles: "2の2", "hits.0.snippet": "~a&lt;b"}},
		{Name: "10 with a bare number", Args: a{"keyword": "彗星観測法 3"}, Want: w{articles: "3"}},
		{Name: "10 no such article", Args: a{"keyword": "彗星観測法 第9条"}, Want: w{"count": "0"}},
		{Name: "11 an abbreviation", Args: a{"keyword": "労基法"}, Want: w{"expanded_keywords.to": "労働基準法", "hits.0.law_id": cometOrder}},
		{Name: "11 an alias without hits", Args: a{"keyword": "インボイス"}, Want: w{"expanded_keywords.to": "消費税法", "hits.0.law_id": cometOrder}},
		{Name: "12 a title", Args: a{"keyword": "振興"}, Want: w{"hits.*.match_type": "law_meta", articles: "null", "hits.0.snippet": "天文会社振興法"}},
		{Name: "12 not beside an article of that law", Args: a{"keyword": "彗星", "law_type": "Act"}, Want: w{"hits.*.match_type": "article", "filters.law_type": "Act"}},
		{Name: "13 14 the response", Args: a{"keyword": "反射式"}, Want: w{
			"source": "bulk", "filters.law_type": "null", "filters.domain.applied": "false", "short_tokens": mcptest.Absent,
			"hits.0.url": "https://laws.e-gov.go.jp/law/" + cometAct, "hits.0.law_revision_id": cometAct + "_20180401_000000000000000",
		}},
		{Name: "15 16 a caption raises and a 附則 lowers", Args: a{"keyword": "彗観法 望遠鏡"}, Want: w{
			articles: "2,2の2,附則(1) 1", "hits.0.score_reasons.0": "~fts rank -", "hits.0.score_reasons": "~article_caption_match", "hits.2.score_reasons": "~supplementary_provision",
		}},
		{Name: "15 a caption must have every word", Args: a{"keyword": "望遠鏡 鑑定"}, Want: w{"hits.0.score_reasons": "!~caption"}},
		{Name: "15 a caption's first word", Args: a{"keyword": "望遠鏡の"}, Want: w{
			"hits.0.score_reasons.1": "article_caption_match", "hits.0.score_reasons": "~caption_starts_with_word", "hits.*.score_reasons": "!~caption_ends_with_word",
		}},
		{Name: "15 a caption's last word", Args: a{"keyword": "届出"}, Want: w{
			"hits.0.score_reasons": "~caption_ends_with_word", "hits.*.score_reasons": "!~caption_starts_with_word",
		}},
		{Name: "15 the exact title", Args: a{"keyword": "彗星観測法"}, Want: w{"hits.0.law_id": cometAct, "hits.0.score_reasons": "~title_exact_match"}},
		{Name: "15 an abbreviation", Args: a{"keyword": "彗観法"}, Want: w{"hits.0.score_reasons": "~abbrev_match"}},
		{Name: "16 a page", Args: a{"keyword": "彗観法 望遠鏡", "limit": 1, "offset": 1}, Want: w{articles: "2の2", "total": "3", "next_actions.0.example.offset": "2"}},
		{Name: "17 18 19 short words are indexed", Args: a{"keyword": "鑑定", "scan_body": true}, Want: w{
			"short_tokens.tokens": `["鑑定"]`, "short_tokens.body_search": "indexed", "short_tokens.truncated": "false",
			"short_tokens.hits_by_match_type.article": "1", "short_tokens.next_actions": mcptest.Absent,
		}},
		{Name: "20 21 freshness", Args: a{"keyword": "鑑定"}, Want: w{
			"freshness.last_sync_date": "2026-03-09", "freshness.days_since_sync": "1", "freshness.staleness": "fresh", "freshness.warning": mcptest.Absent,
		}},
	})
	if n := r.EGov.Count(""); n != 0 {
		t.Errorf("searching made %d requests", n)
	}
	for _, article := range r.Call(t, "search_fulltext", a{"keyword": "彗観法 。"}).List(articles) {
		r.Call(t, "get_law", a{"law_name": cometAct, "article": article}).Check(w{"format": "markdown"})
	}

	r.EGov.SetToday("2026-03-16")
	r.Call(t, "search_fulltext", a{"keyword": "鑑定"}).Check(w{"freshness.staleness": "stale", "freshness.warning": mcptest.Absent})
	r.EGov.SetToday("2026-10-01")
	t.Setenv("HOME", filepath.Dir(string(r.Source.Dir)))
	r.Call(t, "search_fulltext", a{"keyword": "流星群"}).
		Check(w{"count": "1", "freshness.staleness": "outdated", "freshness.warning": "~--sync", "freshness.db_path": "~/mirror"})
}

func TestSearchFulltextWithoutAUsableMirror(t *testing.T) {
	r := mcptest.Live(t, cometWorld())
	search := func() mcptest.Answer {
		return r.Call(t, "search_fulltext", mcptest.Args{"keyword": "彗星観測法施行令"})
	}
	search().Check(mcptest.Want{
		"source": "api-fallback", "fallback.results.0.law_id": cometOrder, "freshness.db_path": "null", "note": "~題名だけ",
		"next_actions.*.action": "bulk_download_everything,search_law",
	})
	if _, err := os.Stat(string(r.Source.Dir)); !os.IsNotExist(err) {
		t.Errorf("the search made the mirror's folder: %v", err)
	}
	r.Import(r.EGov.Full(r.EGov.Built()))
	search().Check(mcptest.Want{"source": "bulk"})

	good, err := os.ReadFile(r.Source.Dir.StatePath())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		from, to string
		want     mcptest.Want
	}{
		{`"format": 2`, `"format": 99`, mcptest.Want{"source": "api-fallback", "note": "~新しい版", "next_actions.*.action": "search_law"}},
		{`{`, `[`, mcptest.Want{"code": "INTERNAL_ERROR", "hint": "~--repair"}},
		{`"2026-03-09"`, `"2026/03/9"`, mcptest.Want{"code": "INTERNAL_ERROR", "error": "同期の記録の日付を読めません: 2026/03/9", "retryable": "false"}},
	} {
		if err := os.WriteFile(r.Source.Dir.StatePath(), []byte(strings.Replace(string(good), c.from, c.to, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		search().Check(c.want)
	}
}

func FuzzSearchKeyword(f *testing.F) {
	for _, seed := range []string{"彗観法 第2条", "４５時間", "望遠鏡\x00\u0301", "a<b", "彗星観測法0条", "\ufffd"} {
		f.Add(seed)
	}
	r := mcptest.Mirrored(f, cometWorld(), mcptest.Offline)
	f.Fuzz(func(t *testing.T, keyword string) {
		answer := r.Call(t, "search_fulltext", mcptest.Args{"keyword": keyword})
		if answer.Get("code") == "INTERNAL_ERROR" || strings.Count(answer.Get("hits.*.snippet"), "<") != 2*strings.Count(answer.Get("hits.*.snippet"), "</b>") {
			t.Fatalf("%q: %s", keyword, answer.JSON)
		}
	})
}
