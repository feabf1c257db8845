package readas_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

const beaconAct = `
第一章 灯台
（灯台の点灯）
第一条 灯台守は、灯台を点灯する。ただし、灯台守が病気のときは、この限りでない。
２ 灯台守は、十人以上二十人以下とする。この場合において、灯台守は、交代する。
第二条 灯台守は、次に掲げる物を灯台守組合に届ける。
一 レンズ
二 油
イ 菜種の油
ロ 鯨の油
三 芯
第三条 第一条の灯台守は、第一条の二の方法及び霧笛法第一条の方法で、法に従う。
第四条 削除
第五条 料金は、次の表による。
|一|大|百円|
|二|小|百円|
第二章 浮標
第六条 第一条第一項の規定は、浮標について準用する。この場合において、同項中「灯台を」とあるのは、「浮標を」と読み替えるものとする。
`

const hornAct = `
第一条 霧笛守は、霧笛を鳴らす。
第二条 霧笛守は、大霧笛を磨く。
第八条 霧笛守は、休む。
`

// outcome reads 第七条 of the beacon Act, with more articles after it and with an order, and writes the
// reading in short: new words in <>, = before what is unchanged, ! before what is not placed, ? after
// what is incomplete.
func outcome(t *testing.T, seventh, order string) string {
	t.Helper()
	laws := []ref.Law{
		{ID: "灯台", Num: "平成十年法律第一号", Title: "灯台法"},
		{ID: "霧笛", Num: "昭和三十年法律第四号", Title: "霧笛法"},
		{ID: "令", Num: "平成十年政令第二号", Title: "灯台法施行令"},
	}
	texts := map[string]string{"灯台": beaconAct + "第七条 " + seventh, "霧笛": hornAct, "令": "第一条 " + order}
	s := newShelf(t, laws, func(id string) string { return string(egovtest.LawXML(id, texts[id])) })
	s.readAll()
	reading, err := readas.Apply(s, &laws[0], s.document("灯台").Find(law.Place{Num: "7"}), 0)
	must(t, err)
	var lines []string
	for _, text := range reading.Texts {
		line := name(text.Applied) + text.Case + " "
		for _, span := range text.Spans {
			if span.Replacement != nil {
				span.Words = "<" + span.Words + ">"
			}
			line += span.Words
		}
		lines = append(lines, line)
	}
	for _, a := range reading.Unchanged {
		lines = append(lines, "="+name(a))
	}
	for _, u := range reading.Unapplied {
		lines = append(lines, "!"+u.Reason.String())
	}
	for _, u := range reading.Unlisted {
		lines = append(lines, "*"+u.Raw())
	}
	return strings.Join(lines, " / ")
}

func name(a readas.Applied) string {
	name := strings.TrimPrefix(a.Law.ID, "灯台") + a.Article() + strings.Repeat("'", a.Paragraph)
	if a.Incomplete {
		name += "?"
	}
	return name
}

func TestReadAs(t *testing.T) {
	const (
		applies = "の規定は、岬について準用する。この場合において、"
		reads   = "と読み替えるものとする。"
		table   = "次の表の上欄に掲げる規定中同表の中欄に掲げる字句は、それぞれ同表の下欄に掲げる字句" + reads + "\n"
	)
	for _, c := range []struct{ name, text, order, want string }{
		{name: "nothing is applied", text: "第一条の規定に違反した者は、過料に処する。"},
		{name: "what is not to be applied", text: "第一条の規定は、岬については、準用しない。"},
		{name: "a range, less what is deleted", text: "第二条から第五条までの規定は、岬について準用する。", want: "=2 / =3 / =5"},
		{name: "a division with exceptions", text: "前章（第一条第一項及び第三条から第五条までを除く。）の規定は、岬について準用する。", want: "=1'' / =2"},
		{name: "only a paragraph", text: "岬については、第一条（第二項に係る部分に限る。）の規定を準用する。", want: "=1''"},
		{
			name: "two lists in one sentence", want: "=3 / =霧笛1",
			text: "第三条の規定は岬について、霧笛法第一条の規定は島について準用する。",
		},
		{
			name: "replacements are simultaneous", want: "霧笛1 <霧笛>は、<霧笛守>鳴らす。",
			text: "霧笛法第一条" + applies + "同条中「霧笛守」とあるのは「霧笛」と、「霧笛を」とあるのは「霧笛守」" + reads,
		},
		{
			name: "the longer words win", want: "2 <岬守>は、次に掲げる物を<岬会>に届ける。\n一　レンズ",
			text: "第二条第一号" + applies + "同条中「灯台守」とあるのは「岬守」と、「灯台守組合」とあるのは「岬会」" + reads,
		},
		{
			name: "a proviso", want: "1' 灯台守は、灯台を点灯する。ただし、<岬守>が病気のときは、この限りでない。",
			text: "岬における第一条第一項の規定の適用については、同項ただし書中「灯台守」とあるのは、「岬守」とする。",
		},
		{
			name: "本文 and 後段", want: "1' <岬守>は、灯台を点灯する。 / 1'' 灯台守は、十人以上二十人以下とする。この場合において、<岬守>は、交代する。",
			text: "第一条第一項本文及び第二項" + applies + "同条第一項本文及び第二項後段中「灯台守」とあるのは、「岬守」" + reads,
		},
		{
			name: "a subitem", want: "2 灯台守は、次に掲げる物を灯台守組合に届ける。\n二　油\nイ　菜種の油\nロ　鯨の<脂>",
			text: "第二条（第一号及び第三号を除く。）" + applies + "同条第二号ロ中「油」とあるのは、「脂」" + reads,
		},
		{
			name: "whole items", want: "2 灯台守は、次に掲げる物を灯台守組合に届ける。\n<三　芯\n四　旗>",
			text: "第二条第三号" + applies + "同条中「三　芯」とあるのは、「／三　芯／四　旗／」" + reads,
		},
		{
			name: "a caption", want: "1 （<岬>の点灯） / =1",
			text: "第一条" + applies + "同条の見出し中「灯台」とあるのは、「岬」" + reads,
		},
		{
			name: "a row", want: "5 料金は、次の表による。\n一 | 大 | 百円\n二 | 小 | <十円>",
			text: "第五条" + applies + "同条の表二の項中「百円」とあるのは、「十円」" + reads,
		},
		{
			name: "part of a number or of a citation", want: "1'' 灯台守は、<三人>以上二十人以下とする。 / 3 <第九条>の灯台守は、第一条の二の方法及び霧笛法第一条の方法で、<令>に従う。",
			text: "第一条第二項前段及び第三条" + applies + "同項中「十人」とあるのは「三人」と、第三条中「第一条」とあるのは「第九条」と、「法」とあるのは「令」" + reads,
		},
		{
			name: "とあり, and a bare number in the applied law", want: "霧笛1 霧笛守は、霧笛を<吹く>。 / 霧笛2 霧笛守は、大霧笛を<吹く>。",
			text: "霧笛法第一条及び第二条" + applies + "同法第一条中「鳴らす」とあり、及び第二条中「磨く」とあるのは、「吹く」" + reads,
		},
		{
			name: "それぞれ, in これらの規定 with an exception", want: "霧笛1 <鐘守>は、霧笛を<突く>。 / =霧笛2",
			text: "霧笛法第一条及び第二条" + applies + "これらの規定（同条を除く。）中「霧笛守」及び「鳴らす」とあるのは、それぞれ「鐘守」及び「突く」" + reads,
		},
		{
			name: "nested quotation marks", want: "6 第一条第一項の規定は、浮標について準用する。この場合において、同項中「灯台を」とあるのは、<「岬を」と、「点灯」とあるのは「照明」>と読み替えるものとする。",
			text: "前条" + applies + "同条中「「浮標を」」とあるのは、「「岬を」と、「点灯」とあるのは「照明」」" + reads,
		},
		{
			name: "a provision as another has applied it", want: "1' <岬守>は、<浮標を>点灯する。",
			text: "前条において準用する第一条第一項本文" + applies + "同項本文中「灯台守」とあるのは、「岬守」" + reads,
		},
		{
			name: "cases", want: "霧笛8岬については 霧笛守は、<眠る>。 / 霧笛8島については 霧笛守は、<泳ぐ>。",
			text: "霧笛法第八条" + applies + "同条中「休む」とあるのは、岬については「眠る」と、島については「泳ぐ」" + reads,
		},
		{
			name: "a table with a span", want: "霧笛1 <鐘守>は、霧笛を<突く>。 / 霧笛8 <鐘守>は、休む。",
			text: "霧笛法第一条及び第八条" + applies + table + "|第一条{r2}|霧笛守|鐘守|\n|鳴らす|突く|\n|第八条|霧笛守|鐘守|",
		},
		{
			name: "a table with new words for each case", want: "霧笛8第三欄 霧笛守は、<眠る>。 / 霧笛8第四欄 霧笛守は、<泳ぐ>。",
			text: "霧笛法第八条" + applies + "次の表の第一欄に掲げる規定中同表の第二欄に掲げる字句は、岬にあつては同表の第三欄に掲げる字句と、島にあつては同表の第四欄に掲げる字句" +
				reads + "\n|第八条|休む|眠る|泳ぐ|",
		},
		{
			name: "a phrase does not replace the start of another term", want: "霧笛1 霧笛守は、<岬の鐘>を鳴らす。",
			text: "霧笛法第一条" + applies + "同条中「霧笛」とあるのは、「岬の鐘」" + reads,
		},
		{
			name: "nor does one that ends in the same kanji", want: "霧笛1 霧笛守は、<岬の汽笛>を鳴らす。",
			text: "霧笛法第一条" + applies + "同条中「霧笛」とあるのは、「岬の汽笛」" + reads,
		},
		{
			name: "the next paragraph supplies the words", want: "霧笛8 霧笛守は、<眠る>。",
			text: "霧笛法第八条の規定は、岬について準用する。\n２ 前項の場合において、" + table + "|第八条|休む|眠る|",
		},
		{
			name: "an order supplies the table", want: "霧笛8 <鐘守>は、<眠る>。",
			text:  "霧笛法第八条" + applies + "同条中「休む」とあるのは「眠る」と読み替えるものとするほか、必要な技術的読替えは、政令で定める。",
			order: "法第七条の規定による技術的読替えは、次の表のとおりとする。\n|読み替える規定|読み替えられる字句|読み替える字句|\n|第八条|霧笛守|鐘守|",
		},
		{
			name: "a general rule, which is not trusted inside a longer word", want: "霧笛1 <番人>は、<鐘>を鳴らす。 / 霧笛2? <番人>は、大霧笛を磨く。 / !in_longer_word",
			text: "霧笛法第一条及び第二条の規定は、岬について準用する。\n第八条 この法律の規定において霧笛法の規定を準用する場合には、同法の規定中「霧笛」とあるのは「鐘」と、「霧笛守」とあるのは「番人」と、「汽笛」とあるのは「鈴」" + reads,
		},
		{
			name: "words that are not there", want: "霧笛8? 霧笛守は、休む。 / =霧笛1 / !words_not_found",
			text: "霧笛法第一条及び第八条" + applies + "同条中「走る」とあるのは、「歩く」" + reads,
		},
		{
			name: "two claims on the same words", want: "霧笛8? 霧笛守は、休む。 / !conflict / !conflict",
			text: "霧笛法第八条" + applies + "同条中「守は」とあるのは「番は」と、「は、休む」とあるのは「も眠る」" + reads,
		},
		{
			name: "new words that are only described", want: "霧笛8? 霧笛守は、休む。 / !not_spelled_out",
			text: "霧笛法第八条の規定の適用については、同条中「霧笛守」とあるのは、政令で定める者とする。",
		},
		{
			name: "a form that is not known", want: "=霧笛8? / !unreadable",
			text: "霧笛法第八条" + applies + "霧笛守に関する部分は、鐘守に関するもの" + reads,
		},
		{
			name: "a former text", want: "!law_not_held / *霧笛法第八条",
			text: "改正前の霧笛法第八条" + applies + "同条中「休む」とあるのは、「眠る」" + reads,
		},
		{name: "a division does not take in the paragraph that applies it", text: "この章の規定は、岬について準用する。", want: "=6"},
		{
			name: "an order that opens with a condition", want: "霧笛8 <鐘守>は、<眠る>。",
			text:  "霧笛法第八条" + applies + "同条中「休む」とあるのは「眠る」と読み替えるものとするほか、必要な技術的読替えは、政令で定める。",
			order: "法第一条に掲げる場合について、法第七条において霧笛法の規定を準用する場合における同条の規定による技術的読替えは、次の表のとおりとする。\n|読み替える規定|読み替えられる字句|読み替える字句|\n|第八条|霧笛守|鐘守|",
		},
		{
			name: "an order that cites the delegating paragraph", want: "霧笛8 <鐘守>は、<眠る>。",
			text:  "霧笛法第八条" + applies + "同条中「休む」とあるのは「眠る」" + reads + "\n２ その他必要な技術的読替えは、政令で定める。",
			order: "法第七条第二項の規定による技術的読替えは、次の表のとおりとする。\n|読み替える規定|読み替えられる字句|読み替える字句|\n|第八条|霧笛守|鐘守|",
		},
		{
			name: "the next paragraph repeats what is applied", want: "霧笛8 <鐘守>は、<眠る>。",
			text: "霧笛法第八条" + applies + "同条中「霧笛守」とあるのは「鐘守」" + reads + "\n２ 霧笛法第八条の規定を岬について準用する場合において、" + table + "|第八条|休む|眠る|",
		},
		{
			name: "the next paragraph applies the same to something else", want: "霧笛8 <鐘守>は、休む。 / 霧笛8 霧笛守は、<眠る>。",
			text: "霧笛法第八条" + applies + "同条中「霧笛守」とあるのは「鐘守」" + reads + "\n２ 霧笛法第八条の規定を島について準用する場合において、" + table + "|第八条|休む|眠る|",
		},
		{
			name: "a first column that names rows", want: "5 料金は、次の表による。\n一 | 大 | <十円>\n二 | 小 | <五円>",
			text: "岬については、第五条の表中次の表の上欄に掲げる番号に応ずる同表の中欄に掲げる字句は、同表の下欄に掲げる字句" + reads + "\n|一|百円|十円|\n|二|百円|五円|",
		},
		{
			name: "a column of words as they are already read", want: "霧笛8 霧笛守は、<泳ぐ>。",
			text: "霧笛法第八条" + applies + "次の表の第一欄に掲げる規定中同表の第二欄に掲げる字句を前条の規定により読み替えた同表の第三欄に掲げる字句は、同表の第四欄に掲げる字句" +
				reads + "\n|第八条|休む|眠る|泳ぐ|",
		},
		{
			name: "a cell that spans columns is no case", want: "霧笛8 霧笛守は、<眠る>。",
			text: "霧笛法第八条" + applies + table + "|第八条|休む{c2}|眠る|",
		},
		{
			name: "words for many provisions that stand only inside another term", want: "霧笛8? 霧笛守は、休む。 / !in_longer_word",
			text: "霧笛法第八条" + applies + "これらの規定中「霧笛」とあるのは、「岬の鐘」" + reads,
		},
		{
			name: "brackets after old words", want: "霧笛8? 霧笛守は、<眠る>。 / !unclear_place / !unclear_place",
			text: "霧笛法第八条" + applies + "同条中「霧笛守」（夜にあつては「番人」）とあるのは「鐘守」と、「休む」とあるのは「眠る」" + reads,
		},
		{
			name: "old words without quotation marks", want: "霧笛8? 霧笛守は、<眠る>。 / !unreadable",
			text: "霧笛法第八条" + applies + "同条中「休む」とあるのは「眠る」と、霧笛守とあるのは「鐘守」" + reads,
		},
		{
			name: "a law as far as another provision applies it", want: "霧笛8 <鐘守>は、休む。 / *霧笛法",
			text: "次条において準用する霧笛法の規定の適用については、当該規定中「霧笛守」とあるのは、「鐘守」とする。\n第八条 霧笛法第八条の規定は、島について準用する。",
		},
		{
			name: "a law of which it is not known what is applied", want: "!unclear_provision / *霧笛法",
			text: "第三条において準用する霧笛法の規定の適用については、同法の規定中「霧笛守」とあるのは、「鐘守」とする。",
		},
		{
			name: "the next paragraph reaches only what is applied", want: "霧笛8 <鐘守>は、休む。",
			text: "岬については、霧笛法第八条の規定を適用する。\n２ 前項の規定により霧笛法の規定を適用する場合においては、これらの規定中「霧笛守」とあるのは、「鐘守」" + reads,
		},
		{
			name: "the next paragraph names a law that is not found applied", want: "=3? / !unclear_provision",
			text: "岬については、第三条の規定を適用する。\n２ 前項の規定により霧笛法の規定を適用する場合においては、これらの規定中「霧笛守」とあるのは、「鐘守」" + reads,
		},
		{
			name: "old words whose marks do not pair off", want: "6? 第一条第一項の規定は、<岬について>準用する。この場合において、同項中「灯台を」とあるのは、「浮標を」と読み替えるものとする。 / !unreadable",
			text: "前条" + applies + "同条中「浮標について」とあるのは「岬について」と、「同項中」と、同条第五項中「灯台を」とあるのは「浮標を」とあるのは「岬を」" + reads,
		},
		{
			name: "a whole law", want: "霧笛8 霧笛守は、<眠る>。 / *霧笛法",
			text: "岬についての霧笛法の規定の適用については、同法中「休む」とあるのは、「眠る」とする。",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outcome(t, c.text, c.order); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestProvisionsThatApplyEachOtherEnd(t *testing.T) {
	got := outcome(t, "次条において準用する第三条の規定は、岬について準用する。\n第八条 前条において準用する第三条の規定は、島について準用する。", "")
	if got != "=3" {
		t.Errorf("got %q", got)
	}
}

// Whatever a provision says, reading it ends, and no character is cut in two.
func TestJumbledWordingIsSurvived(t *testing.T) {
	pieces := strings.Fields(`第一条 第二条 第五条 第一項 第二項 第二号 イ ロ （１） 前条 同条 同項 前章 この章 この法律 霧笛法 同法 別表 附則 及び 、 。 から まで （ ） を除く。
		に限る。 に係る部分 の規定 の規定 は、岬について準用する。 の適用については、 を準用する場合には、 において準用する この場合において、 これらの規定 中 中 「 」
		「灯台」とあるのは「岬」と、 「油」とあり、 「」とあるのは「／三　芯／」と 「灯台守」とあるのは、 それぞれ と読み替えるものとする。 本文 ただし書 後段 各号
		の見出し の表 同表 二の項 の下欄 次の表の上欄に掲げる規定中同表の中欄に掲げる字句は、同表の下欄に掲げる字句とする。 前項の場合において、`)
	pieces = append(pieces, "\n２ ", "\n一 ", "\n|第一条|灯台{r2}|岬|\n|同上||\n", "\n|表二の項{c2}|百円|\n|油|\n")
	random := rand.New(rand.NewPCG(1, 0)) //nolint:gosec // seeded
	for range 2000 {
		words := "第一条"
		for range 5 + random.IntN(25) {
			words += pieces[random.IntN(len(pieces))]
		}
		if got := outcome(t, words, ""); !utf8.ValidString(got) {
			t.Fatalf("%q gives %q", words, got)
		}
	}
}
