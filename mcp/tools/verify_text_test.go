package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestVerifyText(t *testing.T) {
	type want = mcptest.Want
	text := func(s string) mcptest.Args { return mcptest.Args{"text": s} }
	verifyBothWays(t, func(t *testing.T, rig *mcptest.Rig) {
		rig.Run(t, "verify_text", []mcptest.Case{
			{Name: "each status", Args: text("星空保全法3条、99条、8条、4条（消滅時効）。同法13条は「十年間行使しないとき」と定める。インボイス30条、最判平成9年7月11日"), Want: want{
				"citations.*.status": "not_found,deleted,caption_mismatch,quote_mismatch,ambiguous,not_checked,found", "citations.2.reason": "~第13条のこと",
				"summary.total": "7", "summary.not_checked": "1", "summary.all_found": "false", "laws.*.law_revision_id": egovtest.SampleActCurrent}},
			{Name: "offsets count characters", Args: text("𠮷田😀は**星空法**第４条の２を読む"), Want: want{"citations.0.offset": "6", "citations.0.raw": "星空法**第４条の２", "citations.0.article": "4の2"}},
			{Name: "titles with kana", Args: text("本件の当事者は星の日に関する法律2項と、屋外照明の明るさの測定方法を定める省令1条を守る"),
				Want: want{"citations.*.status": "found,found", "citations.*.law_id": egovtest.SampleNoArticle + "," + egovtest.SampleOrdinance}},
			{Name: "a longer name", Args: text("離島星空保全法1条、本件星空保全法1条、都市星空保全法1条"),
				Want: want{"citations.*.law_id": mcptest.Absent + "," + egovtest.SampleLonger + "," + egovtest.SampleAct, "citations.0.status": "ambiguous"}},
			{Name: "an adverb before a name", Args: text("毎月星空保全法1条、契約締結後星空保全法1条、海上星空保全法1条"),
				Want: want{"citations.*.status": "ambiguous,found,found"}},
			{Name: "a noun before a name", Args: text("賠償責任消費税法30条"), Want: want{
				"citations.*.status": "ambiguous", "citations.0.reason": "~「賠償責任」が題名の一部か", "citations.0.candidates.0.title": "消費税法", "citations.0.law_id": mcptest.Absent}},
			{Name: "a name that begins a line", Args: text("これは二十文字を超える長さの見出しで論点は賠償責任\n消費税法30条。これも二十文字を超える長さの行で離島\n星空保全法1条"),
				Want: want{"citations.*.law_id": mcptest.Absent + "," + egovtest.SampleLonger, "citations.*.status": "ambiguous,found"}},
			{Name: "neither reading has the article", Args: text("賠償責任消費税法99条"), Want: want{"citations.*.code": "LAW_NOT_FOUND", "citations.0.reason": "~「消費税法」のことなら"}},
			{Name: "subordinate laws", Args: text("星保法1条、同法施行令3条、星保法施行規則99条"),
				Want: want{"citations.*.law_id": egovtest.SampleRule + "," + egovtest.SampleAct + "," + egovtest.SampleOrder, "citations.0.status": "not_found"}},
			{Name: "law numbers", Args: text("星空保全法（平成27年法律第901号）1条。星空保全法（平成20年法律第909号）1条"), Want: want{"citations.*.status": "ambiguous,found"}},
			{Name: "former title and repealed law", Args: text("伝書鳩通信事業法2条、夜間広告塔臨時措置法1条"),
				Want: want{"citations.*.status": "found,found", "citations.*.notices.0.kind": "repealed,renamed", "summary.with_notices": "2"}},
			{Name: "附則", Args: text("星空保全法附則2条。星空保全法附則30条。星空保全法附則9条。星空保全法附則（令和元年法律第911号）2項。星空保全法30条"),
				Want: want{"citations.*.status": "not_found,not_found,ambiguous,found,found", "citations.4.suppl_index": "2"}},
			{Name: "at", Args: mcptest.Args{"text": "星空保全法13条は「三年間行使しないとき」と定める", "at": "2021-01-01"}, Want: want{"citations.0.quote_checked": "true", "meta.at": "2021-01-01"}},
			{Name: "repeats are short", Args: text("星空保全法13条と99条。星空保全法13条と99条"), Want: want{
				"citations.2.notices.0.message": "~当分の間", "citations.3.caption": mcptest.Absent, "citations.3.notices.0": `{"kind":"transitional","message":"offset 0 の引用と同じ"}`,
				"citations.1.same_as": "9", "citations.1.reason": mcptest.Absent, "citations.1.code": "ARTICLE_NOT_FOUND"}},
			{Name: "a heading that runs into its text", Args: text("第1条（目的）この規則は、星空保全法3条による。"), Want: want{"citations.*.status": "found", "summary.internal": "1"}},
			{Name: "omit_found", Args: mcptest.Args{"text": "星空保全法1条、99条", "omit_found": true}, Want: want{"citations.*.raw": "99条", "summary.total": "2"}},
			{Name: "no citations", Args: text("今夜は晴れる。"), Want: want{"citations": "[]", "summary.total": "0"}},
			{Name: "blank", Args: text("　\n"), Want: want{"code": "INVALID_ARGUMENT"}},
			{Name: "the longest text", Args: text(strings.Repeat("星", 199_993) + "。星空法第1条"), Want: want{"citations.*.offset": "199994", "summary.found": "1"}},
			{Name: "too long", Args: text(strings.Repeat("星", 200_001)), Want: want{"code": "INVALID_ARGUMENT"}},
		})
	})
}

func TestVerifyTextReadsEveryProvisionOfANumber(t *testing.T) {
	world := egovtest.New(egovtest.SampleToday, egovtest.Revision{LawID: "430AC0000000951", Title: "重複法", Enforced: "2018-04-01", Text: `第一条 星を数える。
２ 先の項は月を見る。
一 満月の夜
２ 後の項は雲を払う。ただし、雨の日を除く。
一 曇天の夜
（灯台の設置）
第二条 灯台を岬に置く。
（望遠鏡の貸与）
第二条 望遠鏡を住民に貸す。`})
	rig := mcptest.Mirrored(t, world)
	for text, want := range map[string]mcptest.Want{
		"重複法1条2項は「先の項は月を見る」と定める":   {"citations.*.status": "found"},
		"重複法1条2項は「後の項は雲を払う」と定める":   {"citations.*.quote_checked": "true", "citations.0.notices.*.kind": "repeated_number"},
		"重複法1条1号は「雲を払う…曇天の夜」と定める":  {"citations.*.quote_checked": "true"},
		"重複法1条2項ただし書":              {"citations.*.status": "found"},
		"重複法2条（望遠鏡の貸与）":            {"citations.*.status": "found", "citations.0.caption": "（望遠鏡の貸与）"},
		"重複法1条2項は「月を見る…雲を払う」と定める":  {"citations.*.status": "quote_mismatch"},
		"重複法2条（灯台の設置）は「住民に貸す」と定める": {"citations.*.status": "quote_mismatch"},
	} {
		t.Run(text, func(t *testing.T) { rig.Call(t, "verify_text", mcptest.Args{"text": text}).Check(want) })
	}
}

func TestVerifyTextShowsWhatIsAboutToChange(t *testing.T) {
	mcptest.Mirrored(t, verifyWorld()).Call(t, "verify_text", mcptest.Args{"text": "第1条（許可）\n甲は星空保全法第3条、第4条及び第2条に従う。\n第2条（期間）"}).Check(mcptest.Want{
		"citations.*.status": "not_checked,found,found", "citations.1.notices": mcptest.Absent, "citations.2.notices.0.kind": "pending_amendment", "summary.internal": "2",
	})
	mcptest.Live(t, verifyWorld()).Call(t, "verify_text", mcptest.Args{"text": "星空保全法第4条"}).Check(mcptest.Want{
		"citations.0.notices": mcptest.Absent, "note": "~ミラーから読んだ法令についてだけ",
	})
}

func TestVerifyTextBoundsItsRequests(t *testing.T) {
	rig := mcptest.Mirrored(t, verifyWorld())
	rig.Call(t, "verify_text", mcptest.Args{"text": "星空保全法1条、同法施行令1条、星保法施行規則1条、就業規則5条"}).
		Check(mcptest.Want{"summary.found": "3", "summary.not_checked": "1"})
	if n := rig.EGov.Count(""); n > 0 {
		t.Errorf("requests with a fresh mirror: %v", rig.EGov.Requests())
	}
	var unknown string
	for i := range 130 {
		unknown += law.Kanji(i+1) + "番岬法1条、2条。"
	}
	for _, rig := range []*mcptest.Rig{rig, mcptest.Live(t, verifyWorld())} {
		rig.Call(t, "verify_text", mcptest.Args{"text": unknown}).Check(mcptest.Want{"summary.not_found": "260"})
		if n := rig.EGov.Count(""); n > 2 {
			t.Errorf("%d requests for unknown names", n)
		}
	}
	mcptest.Mirrored(t, verifyWorld(), mcptest.Offline).Call(t, "verify_text", mcptest.Args{"text": unknown}).Check(mcptest.Want{"summary.not_found": "260"})
}

func TestVerifyTextPagesPutProblemsFirstAndAddUp(t *testing.T) {
	rig := mcptest.Mirrored(t, verifyWorld())
	call := mcptest.Args{"text": strings.Repeat("星空保全法13条による。", 1500) + "星空保全法" + strings.Repeat(" ", 30_000) + "99条"}
	offsets := map[int]bool{}
	for pages := 0; ; pages++ {
		var page struct {
			Citations []struct {
				Offset int
				Status string
			}
			NextCursor string `json:"next_cursor"`
		}
		var whole json.RawMessage
		answer := rig.Call(t, "verify_text", call).Check(mcptest.Want{"summary.total": "1501", "summary.not_found": "1", "laws.#": "1"})
		answer.Decode(&page)
		answer.Decode(&whole)
		if mcp.Chars(whole) > mcp.MaxAnswerChars || (page.Citations[0].Status == "not_found") != (pages == 0) {
			t.Fatalf("page %d has %d characters and begins with %+v", pages, mcp.Chars(whole), page.Citations[0])
		}
		for _, c := range page.Citations {
			if offsets[c.Offset] {
				t.Fatalf("offset %d is repeated", c.Offset)
			}
			offsets[c.Offset] = true
		}
		if page.NextCursor == "" {
			break
		}
		call["cursor"] = page.NextCursor
	}
	if len(offsets) != 1501 {
		t.Errorf("the pages have %d citations", len(offsets))
	}
}

func TestVerifyTextWithWrittenOn(t *testing.T) {
	mcptest.Mirrored(t, verifyWorld()).Run(t, "verify_text", []mcptest.Case{
		{Name: "moved and changed", Args: mcptest.Args{"text": "星空保全法3条、15条、4条2項", "written_on": "2026-03-01", "at": "2026-04-01"}, Want: mcptest.Want{
			"citations.*.status": "moved,changed,found", "citations.0.article": "15", "citations.0.now": `{"article":"16"}`, "summary.moved": "1",
			"citations.1.reason": "~2026-04-01 施行の改正で、文言が変わりました", "citations.1.next_actions.0.action": "compare_revisions"}},
		{Name: "after the day asked about", Args: mcptest.Args{"text": "星空保全法3条", "written_on": "2026-04-01"}, Want: mcptest.Want{"code": "INVALID_ARGUMENT"}},
	})
}
