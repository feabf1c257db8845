package egovtest

import (
	"embed"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// SampleToday is the day in the sample world. Its full zip is of the day before.
const SampleToday law.Day = "2026-03-10"

// The laws of the sample world. All are invented, and their texts are in the folder sample.
const (
	SampleAct       = "427AC0000000901" // 星空保全法 (星空法, 星保法): every kind of structure, and five revisions
	SampleOrder     = "427CO0000000902" // 星空保全法施行令
	SampleRule      = "427M60001000903" // 星空保全法施行規則, with a PDF form
	SampleOrdinance = "428M60001000904" // 屋外照明の明るさの測定方法を定める省令, also under the Act
	SampleRenamed   = "410AC0000000905" // 飛行郵便事業法, which was 伝書鳩通信事業法 until 2021-04-01
	SampleNoArticle = "411AC0000000906" // 星の日に関する法律: paragraphs only
	SampleKatakana  = "132AC0000000907" // 灯台守ノ責任ニ関スル法律
	SampleRepealed  = "405AC0000000908" // 夜間広告塔臨時措置法, repealed on 2022-04-01
	SampleLonger    = "420AC0000000909" // 離島星空保全法, which a search for 星空保全法 lists first
)

// The revisions of SampleAct.
const (
	SampleActFirst = SampleAct + "_20160401_000000000000000"
	// SampleActPast adds 第四条の二 and deletes 第六条 and 第七条から第九条まで.
	SampleActPast = SampleAct + "_20200401_501AC0000000911"
	// SampleActCurrent changes the period in 第十三条 and adds 第四条の三.
	SampleActCurrent = SampleAct + "_20240401_505AC0000000912"
	// SampleActPending has a fixed date. It changes 第四条 and 別表第一, adds a new 第十五条, and moves
	// 第十五条 and 第十六条 down by one.
	SampleActPending = SampleAct + "_20260401_507AC0000000913"
	// SampleActProvisional has a deadline for a date. It changes 第十条 and removes 第四条の三.
	SampleActProvisional = SampleAct + "_20271209_507AC0000000914"
)

// The attachments of every revision of SampleAct. SampleRule has SampleForm.
const (
	SampleJPG  = "./pict/H27HO901-001.jpg"
	SamplePDF  = "./pict/H27HO901-002.pdf"
	SampleForm = "./pict/H27F903-001.pdf"
)

//go:embed sample
var sampleTexts embed.FS

// sampleText returns the nth text of a law. In its file, a line that begins with [2-4] is in the
// texts 2 to 4, and any other line is in all of them.
func sampleText(name string, n byte) string {
	file, err := sampleTexts.ReadFile("sample/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	var text strings.Builder
	for line := range strings.Lines(string(file)) {
		if line[0] != '[' {
			text.WriteString(line)
		} else if line[1]-'0' <= n && n <= line[3]-'0' {
			text.WriteString(line[len("[2-4]"):])
		}
	}
	return text.String()
}

// Sample returns a new world of nine invented laws, on SampleToday.
func Sample() *World {
	w := New(SampleToday, sampleAct()...)
	pigeons := Revision{
		LawID: SampleRenamed, Title: "伝書鳩通信事業法", Kana: "でんしょばとつうしんじぎょうほう", Category: "郵務",
		Promulgated: "1998-05-20", Enforced: "1998-10-01", Text: sampleText("renamed", 1),
	}
	renamed := pigeons.Amend(Amendment{AmendID: "502AC0000000915", AmendPromulgated: "2020-06-10"}, "2021-04-01")
	renamed.AmendTitle, renamed.FormerTitles = "伝書鳩通信事業法の一部を改正する法律", []string{pigeons.Title}
	renamed.Title, renamed.Kana, renamed.Text = "飛行郵便事業法", "ひこうゆうびんじぎょうほう", sampleText("renamed", 2)
	w.Add(pigeons, renamed, Revision{
		LawID: SampleOrder, Title: "星空保全法施行令", Kana: "ほしぞらほぜんほうしこうれい", Abbrev: "星空法施行令", Category: "環境保全",
		Promulgated: "2015-11-11", Enforced: "2016-04-01", Text: sampleText("order", 1),
	}, Revision{
		LawID: SampleRule, Num: "平成二十七年環境省令第九百三号", Title: "星空保全法施行規則", Kana: "ほしぞらほぜんほうしこうきそく", Category: "環境保全",
		Promulgated: "2015-12-01", Enforced: "2016-04-01", Text: sampleText("rule", 1),
		Attachments: map[string][]byte{SampleForm: []byte("%PDF-1.4\n% application form\n%%EOF\n")},
	}, Revision{
		LawID: SampleOrdinance, Num: "平成二十八年環境省令第九百四号", Title: "屋外照明の明るさの測定方法を定める省令",
		Kana: "おくがいしょうめいのあかるさのそくていほうほうをさだめるしょうれい", Category: "環境保全",
		Promulgated: "2016-02-15", Enforced: "2016-04-01", Text: sampleText("ordinance", 1),
	}, Revision{
		LawID: SampleNoArticle, Title: "星の日に関する法律", Kana: "ほしのひにかんするほうりつ", Category: "文化",
		Enforced: "1999-07-07", Text: sampleText("paragraphs", 1),
	}, Revision{
		LawID: SampleKatakana, Title: "灯台守ノ責任ニ関スル法律", Kana: "とうだいもりのせきにんにかんするほうりつ", Category: "海運",
		Promulgated: "1899-03-08", Enforced: "1899-03-28", Text: sampleText("katakana", 1),
	}, Revision{
		LawID: SampleRepealed, Title: "夜間広告塔臨時措置法", Kana: "やかんこうこくとうりんじそちほう", Category: "都市計画",
		Enforced: "1993-06-01", Text: sampleText("repealed", 1),
	}, Revision{
		LawID: SampleLonger, Title: "離島星空保全法", Kana: "りとうほしぞらほぜんほう", Category: "環境保全",
		Enforced: "2008-07-01", Text: sampleText("islands", 1),
	})
	w.Repeal(SampleRepealed, Amendment{AmendID: "503AC0000000916", AmendPromulgated: "2021-05-19"}, "2022-04-01")
	return w
}

func sampleAct() []Revision {
	first := Revision{
		LawID: SampleAct, Title: "星空保全法", Kana: "ほしぞらほぜんほう", Abbrev: "星空法,星保法", Category: "環境保全",
		Promulgated: "2015-06-10", Enforced: "2016-04-01",
		Attachments: map[string][]byte{
			SampleJPG: []byte("\xff\xd8\xff\xe0 sign \xff\xd9"),
			SamplePDF: []byte("%PDF-1.4\n% identity card\n%%EOF\n"),
		},
	}
	history := []Revision{
		first,
		first.Amend(Amendment{AmendID: "501AC0000000911", AmendPromulgated: "2019-06-14"}, "2020-04-01"),
		first.Amend(Amendment{AmendID: "505AC0000000912", AmendPromulgated: "2023-06-01"}, "2024-04-01"),
		first.Amend(Amendment{AmendID: "507AC0000000913", AmendPromulgated: "2025-05-23"}, "2026-04-01"),
		first.Amend(Amendment{AmendID: "507AC0000000914", AmendPromulgated: "2025-12-10", AmendTitle: "夜間環境の改善のための関係法律の整備に関する法律"}, "2027-12-09"),
	}
	history[4].Comment = "公布の日から起算して二年を超えない範囲内において政令で定める日"
	for i := range history {
		history[i].Text = sampleText("act", byte(i+1))
	}
	return history
}
