package verify_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

// describe writes a verdict as its status, with any correction, and a mark for each former holder of its number.
func describe(v verify.Verdict) string {
	out := string(v.Status)
	if v.Correction != nil {
		out += "→" + v.Correction.Label()
	}
	if v.Guessed && v.Status == verify.Found {
		out += " in " + v.Text.Revision.Title
	}
	return out + strings.Repeat("!", len(v.Reassigned))
}

func begin(t *testing.T, rig *mcptest.Rig) *source.Session {
	t.Helper()
	session := rig.Source.Begin()
	t.Cleanup(session.End)
	return session
}

type textCase struct {
	text string
	days verify.Days
	want string
}

func run(t *testing.T, session *source.Session, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		report, err := verify.Text(t.Context(), session, c.text, c.days, describe)
		var got []string
		for _, citation := range report.Citations {
			got = append(got, *citation.Result)
		}
		if strings.Join(got, "; ") != c.want || err != nil {
			t.Errorf("%s %v\n got %s, %v\nwant %s", c.text, c.days, strings.Join(got, "; "), err, c.want)
		}
	}
}

func TestText(t *testing.T) {
	run(t, begin(t, mcptest.Mirrored(t, egovtest.Sample())), []textCase{
		{text: "星空保全法2条1項2号ロ(2)、同号ハ、同号イからハまで", want: "found; not_found; not_found"},
		{text: "星空保全法4条1項ただし書、同条2項後段、14条後段、3条各号", want: "found; not_found; found; not_found"},
		{text: "星空保全法4条の2を引く。前条3項、同条4項", want: "found; found in 星空保全法; ambiguous"},
		{text: "星空保全法4条（消滅時効）、星空保全法4条《許可の手続》", want: "caption_mismatch→第13条; found"},
		{text: "（星空法42）、（星空法99）", want: "ambiguous→第4条第2項; not_found"},
		{text: "星空法第1条第1項。（星空法11）", want: "found; ambiguous→第1条第1項"},
		{text: "星空保全法を学ぶ。郵便は飛行郵便事業法に従う。\n\n### 第13条（消滅時効）", want: "found in 星空保全法"},
		{text: "飛行郵便事業法を学ぶ。照明は星空保全法に従う。\n\n13条（消滅時効）", want: "found in 星空保全法"},
		{text: "星空保全法3条を学ぶ。また4条（消滅時効）、さらに\n\n6条もある。", want: "found; ambiguous→第13条; ambiguous"},
		{text: "（星空法４12）、（星空法４⑫）、（星空法４19）", want: "ambiguous→第4条第2項; not_found; not_found"},
		{text: "星空保全法第4条の3\n\n照明事業者は、第4条第1項の許可に係る書面を事務所に備え置かなければならない。", want: "found; found in 星空保全法"},
		{text: "星空保全法第4条の3\n\n当社の照明は、第4条第1項の手順に従って点検する。", want: "found; not_checked"},
		{text: "保全法3条、星空保金法3条", want: "ambiguous; not_found"},
	})
}

func TestTextBetweenDays(t *testing.T) {
	const pending = "2026-04-01"
	since := verify.Days{At: pending, WrittenOn: egovtest.SampleToday}
	run(t, begin(t, mcptest.Mirrored(t, egovtest.Sample())), []textCase{
		{"星空保全法3条、4条1項、4条2項、15条、16条2号、99条", since, "found; found; changed; moved→第16条; moved→第17条第1項第2号; not_found"},
		{"星空保全法4条の3", verify.Days{At: "2028-01-01", WrittenOn: pending}, "deleted"},
		{"星空保全法6条、13条、別表第一", verify.Days{At: pending, WrittenOn: "2018-01-01"}, "deleted; changed; changed"},
		{"夜間広告塔臨時措置法1条", verify.Days{WrittenOn: "2021-01-01"}, "deleted"},
		{"伝書鳩通信事業法（平成10年法律第905号）", verify.Days{WrittenOn: "2021-01-01"}, "found"},
		{"星空保全法3条", verify.Days{WrittenOn: "2016-06-01"}, "not_checked"},

		{"星空保全法15条、3条", verify.Days{At: pending}, "found→第16条!; found"},
		{"星空保全法15条（観測の日の消灯）", verify.Days{At: pending}, "found"},
		{"星空保全法15条は「屋外照明の消灯に努めなければならない」と定める", verify.Days{At: pending}, "found"},
		{"星空保全法15条（政令への委任）", verify.Days{At: pending}, "caption_mismatch→第16条!"},
		{"星空保全法15条", verify.Days{At: "2031-04-02"}, "found"},

		{"星空保全法（令和元年法律第911号による改正前のもの。以下同じ。）6条。星空保全法4条の2", verify.Days{}, "found; not_found"},
		{"星空保全法（令和元年法律第999号による改正前のもの）6条", verify.Days{}, "not_checked"},
	})
}

func TestTextConfirmsNothingForADayThatIsNotHeld(t *testing.T) {
	run(t, begin(t, mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline)), []textCase{
		{"星空保全法3条、15条、99条", verify.Days{At: "2026-04-01", WrittenOn: "2018-01-01"}, "not_checked; not_checked→第16条!; not_found"},
		{"星空保全法（令和元年法律第911号による改正前のもの）6条", verify.Days{}, "not_checked"},
	})
}

func TestTextStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	judged := 0
	_, err := verify.Text(ctx, begin(t, mcptest.Mirrored(t, egovtest.Sample())), "星空保全法1条、2条、3条", verify.Days{}, func(verify.Verdict) int {
		cancel()
		judged++
		return judged
	})
	if !errors.Is(err, context.Canceled) || judged != 1 {
		t.Errorf("%d citations were judged: %v", judged, err)
	}
}
