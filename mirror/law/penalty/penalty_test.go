package penalty_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/penalty"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

const beacons = `
第一章 灯台
第一条 この法律において「管理者」とは、灯台を管理する者をいう。
第二条 何人も、灯火を消してはならない。
第三条 管理者は、毎夜点灯しなければならない。
２ 管理者は、記録を残さなければならない。
第四条 管理者は、光源を磨かなければならない。
第五条 管理者は、窓を拭かなければならない。
第六条 管理者は、扉を閉めなければならない。
第七条 長官は、管理者が第四条の規定に違反していると認めるときは、勧告をすることができる。
２ 長官は、前項の規定による勧告に従わない者に対し、措置を命ずることができる。
第八条 第六条の規定は、灯船について準用する。
第九条 第五条の規定は、灯浮標について準用する。
第十条 管理者は、毎年、決算を公告しなければならない。
第十一条 灯台を設置しようとする者は、許可を受けなければならない。
第十二条 港法の規定は、灯台について準用する。
２ 前項において準用する港法（以下「準用港法」という。）の施行に必要な事項は、政令で定める。
第十二条の二 管理者は、塔を塗らなければならない。
第十二条の三 長官は、前条の規定に違反した者に対し、塗装を命ずることができる。
２ 前項の規定による命令（以下「塗装命令」という。）は、書面でする。
第二章 罰則
第十三条 次の各号のいずれかに該当する者は、五年以下の拘禁刑若しくは千万円以下の罰金に処し、又はこれを併科する。
一 第二条の規定に違反して、第一条に規定する灯台の灯火を消した者
二 第七条第二項の規定による命令に違反した者
三 第十一条の許可を受けないで灯台を設置した者
２ 前項第一号の罪の未遂は、罰する。
第十四条 第三条（第二項を除く。）又は第五条から第六条まで（第八条において準用する場合を含む。）の規定に違反した者は、三十万円以下の罰金に処する。
２ 過失により前項（第三条に係る部分に限る。）の罪を犯した者は、科料に処する。
第十五条 第九条において準用する第五条又は準用港法第三条の規定に違反した者は、十万円以下の罰金に処する。
第十六条 灯台を壊した者は、三年以下の拘禁刑に処する。
２ 灯船を壊した者も、前項と同様とする。
第十七条 法人の代表者又は法人若しくは人の従業者が、その法人又は人の業務に関し、次の各号に掲げる規定の違反行為をしたときは、行為者を罰するほか、その法人に対して当該各号に定める罰金刑を、その人に対して各本条の罰金刑を科する。
一 第十三条第一項第一号又は第二項 三億円以下の罰金刑
二 第十三条第一項（前号の場合を除く。）、第十四条第一項（第六条に係る部分を除く。）又は前条 各本条の罰金刑
第十八条 次の場合には、管理者の役員を二十万円以下の過料に処する。
一 この法律の規定による公告を怠ったとき。
二 第三条第二項の規定に違反したとき。
三 塗装命令に違反したとき。`

const gravest = "五年以下の拘禁刑若しくは千万円以下の罰金に処し、又はこれを併科する"

func TestPenaltiesOfAProvision(t *testing.T) {
	l := open(t, string(egovtest.LawXML("灯台法", beacons)))
	table, err := penalty.Read(l)
	if err != nil {
		t.Fatal(err)
	}
	if places := table.Unattached(); len(places) != 1 || places[0].Num != "16" {
		t.Errorf("offences that name no provision: %v", places)
	}
	for _, c := range []struct {
		name, at string
		want     []string
	}{
		{"a provision that only describes the act", "1", nil},
		{"an item, its attempt and a higher corporate fine", "2", []string{
			"第13条第1項第1号 " + gravest + " / 第17条第1号 三億円以下の罰金刑",
			"第13条第2項 " + gravest + " / 第17条第1号 三億円以下の罰金刑",
		}},
		{"negligence for one duty", "3条1項", []string{"第14条第1項 三十万円以下の罰金 / 第17条第2号 各本条の罰金刑 三十万円以下の罰金", "第14条第2項 科料"}},
		{"an excepted paragraph", "3条2項", []string{"第18条第2号 二十万円以下の過料"}},
		{"a recommendation and then an order", "4", []string{"第13条第1項第2号 " + gravest + " via 第7条第2項 / 第17条第2号 各本条の罰金刑 千万円以下の罰金"}},
		{"a range, and not the penalty for it as applied", "5", []string{"第14条第1項 三十万円以下の罰金 / 第17条第2号 各本条の罰金刑 三十万円以下の罰金"}},
		{"a duty that the 両罰規定 leaves out", "6", []string{"第14条第1項 三十万円以下の罰金"}},
		{"準用 in brackets", "8", []string{"第14条第1項 三十万円以下の罰金 / 第17条第2号 各本条の罰金刑 三十万円以下の罰金"}},
		{"準用 before the citation", "9", []string{"第15条 十万円以下の罰金"}},
		{"a general clause", "10", []string{"第18条第1号 二十万円以下の過料 general"}},
		{"a permit", "11", []string{"第13条第1項第3号 " + gravest + " / 第17条第2号 各本条の罰金刑 千万円以下の罰金"}},
		{"another law by a short name", "12条1項", []string{"第15条 十万円以下の罰金"}},
		{"an order by its name", "12の2", []string{"第18条第3号 二十万円以下の過料 via 第12条の3第1項"}},
		{"offences of their own, with no fine for a company", "16", []string{"第16条第1項 三年以下の拘禁刑", "第16条第2項 三年以下の拘禁刑"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			address, _ := law.ParseAddress(c.at)
			found, err := l.Doc.Locate(address)
			if err != nil {
				t.Fatal(err)
			}
			penalties, err := table.For(l, clause.PointOf(found.Best()))
			var got []string
			for i := range penalties {
				got = append(got, describe(&penalties[i]))
			}
			if got, want := strings.Join(got, "\n"), strings.Join(c.want, "\n"); got != want || err != nil {
				t.Errorf("got\n%s\nwant\n%s\nerror %v", got, want, err)
			}
		})
	}
}

func TestWhatAnOffenceIsLinkedTo(t *testing.T) {
	const duties = `
第一条 長官は、補助をすることができる。
２ 前項の規定は、灯船について準用する。
第二条 長官は、改善を命ずることができる。
第三条 港法第五条から第八条までの規定は、灯台について準用する。
第四条 港法第三章（第二十条及び第二十五条を除く。）の規定は、灯船について準用する。
第五条 港法第四章（第三十条を除く。）の規定は、灯浮標について準用する。
第六条 第二条の命令及び第二条、第三条、第四条又は前条において準用する港法（以下「準用港法」という。）の施行は、政令で定める。
第七条 `
	for _, c := range []struct{ name, conduct, want string }{
		{"an applied article", "準用港法第六条の規定に違反した者", "第3条"},
		{"an article of an applied chapter", "準用港法第二十二条の規定に違反した者", "第4条"},
		{"an article past the chapters' known articles", "準用港法第三十二条の規定に違反した者", "第5条"},
		{"an own article after another law's", "準用港法第六条又は第五条において準用する港法第三十一条の規定に違反した者", "第3条 第5条"},
		{"a paragraph of the cited article", "第一条第一項（第二項において準用する場合を含む。）の規定に違反した者", "第1条第1項 第1条第2項"},
		{"appliers in another law's brackets", "第三条において準用する港法第六条（第四条又は第五条において準用する港法第三十一条において準用する場合を含む。）の規定に違反した者", "第3条 第4条 第5条"},
		{"a number that falls back to this law", "第三条において準用する港法第八条、第六条の規定に違反した者", "第3条 第6条"},
		{"a number that goes on in the other law", "第三条において準用する港法第五条、第六条の規定に違反した者", "第3条"},
		{"which thing is meant", "第二条の届出に係る計画の限度を超えて灯台を建てた者", ""},
		{"a lie about that thing", "第二条の届出に係る書類に虚偽の記載をした者", "第2条"},
		{"what the offender did before", "第二条の規定による外出をした灯台守が、帰着しないとき", ""},
		{"a plight", "第二条の規定による名簿に署名することができない場合において、代筆した者", ""},
		{"what was done without notice", "第二条の規定による届出をせず、又は虚偽の届出をして第六条に規定する変更をした者", "第2条"},
		{"an offence that is only the aim", "第二条の規定に違反した者は、拘留に処する。\n２ 第六条の規定に違反した者は、拘留に処する。\n３ 第一項の犯罪の用に供する目的で前項の罪を犯した者", "第2条 第6条 第6条"},
		{"a case with an exception", "第二条又は第六条の規定に違反した者は、拘留に処する。\n２ 前項の場合（第二条の規定に係る違反の場合を除く。）において、監督を怠つた者", "第2条 第6条 第6条"},
		{"who the offender is", "第一条第一項の規定による補助を受けた管理者が、第二条の規定による命令に違反したとき", "第2条"},
		{"an occasion", "第二条に規定する場合において、長官が指揮をするのに当たり、服従しなかつた者", ""},
		{"a list of persons", "次の各号のいずれかに該当する者は、科料に処する。\n一 次に掲げる者であつて、秘密を漏らしたもの\nイ 第二条の規定による命令に係る事務に従事する者\n第八条 灯台を壊した者", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := open(t, string(egovtest.LawXML("灯台法", duties+c.conduct+"は、科料に処する。")))
			table, err := penalty.Read(l)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for i := range 6 {
				clauses, _ := l.Clauses(i)
				for _, paragraph := range clauses[1:] {
					penalties, _ := table.For(l, paragraph.Point)
					for range penalties {
						got = append(got, l.Address(paragraph.Point).Label())
					}
				}
			}
			if joined := strings.Join(got, " "); joined != c.want {
				t.Errorf("got %q, want %q", joined, c.want)
			}
		})
	}
}

func describe(p *penalty.Penalty) string {
	words := []string{p.Label(), p.Sentence}
	for _, order := range p.Via {
		words = append(words, "via", order.Label())
	}
	if p.General {
		words = append(words, "general")
	}
	for _, c := range p.Corporate {
		words = append(words, "/", c.Label(), c.Sentence, c.Fine, c.Limit)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestWordingsOfAPunishment(t *testing.T) {
	for text, want := range map[string]string{
		"灯火を消した者は、これを十年以下の懲役又は、百万円以下の罰金に処する。":              "灯火を消した者｜十年以下の懲役又は、百万円以下の罰金",
		"灯火を消したときは、その管理者を十万円以下の過料に処する。":                    "灯火を消したときは、その管理者｜十万円以下の過料",
		"灯火ヲ消シタル者ハ百円以下ノ罰金ニ処ス":                              "灯火ヲ消シタル者｜百円以下ノ罰金",
		"灯火を消した者は、五十万円以下の罰金に処する。灯火を隠した者も、同様とする。":           "灯火を消した者。灯火を隠した者｜五十万円以下の罰金",
		"第一条の規定に違反した者は、科料に処する。職員が犯したときは、一年以下の禁錮に処する。":      "第一条の規定に違反した者｜科料。職員が犯したときは、一年以下の禁錮",
		"賄賂を受けた者は、科料に処する。よつて灯火を消したときは、一年以下の禁錮に処する。":        "賄賂を受けた者｜科料。よつて灯火を消したときは、一年以下の禁錮",
		"拘禁刑に処せられた者は、管理者となることができない。":                       "",
		"条例には、違反した者は、十万円以下の罰金に処する旨の規定を設けることができる。":          "",
		"港法第五条中「過料に処する」とあるのは、「違反した者は、十万円以下の罰金に処する」と読み替える。": "",
	} {
		table, err := penalty.Read(open(t, string(egovtest.LawXML("灯台法", "第一条 "+text))))
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, o := range table.Offences() {
			got += o.Conduct + "｜" + o.Sentence
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzPenalties(f *testing.F) {
	f.Add("第一条（第二項を除き、第二条において準用する場合を含む。）の規定による命令に違反した者は、一年以下の懲役に処する。")
	f.Add("前条の違反行為をしたときは、行為者を罰するほか、その法人に対して各本条の罰金刑を科する。")
	f.Add("この法律の規定による公告を怠った者も、前項と同様とする。")
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("（ ） 。 、 「 」 第一条 前項 前条 の規定に違反 の規定による命令に違反 した者は、 を 科料に処する。 ハ 百円以下ノ罰金ニ処ス を除く。 に限る。 を含む。 において準用する の罪 の未遂は、罰する。 も、同様とする。 を罰するほか 対しても各本条の罰金刑を科する。 この法律 から まで 又は a")
	for range 300 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := law.Split(string(egovtest.LawXML("灯台法", "第一条 公告しなければならない。\n第二条 違反した者は、科料に処する。\n２ 本文")))
		if err != nil {
			t.Fatal(err)
		}
		xml := func(i int) (string, error) {
			source, err := file.XML(i)
			return strings.Replace(source, "本文", strings.ToValidUTF8(text, ""), 1), err
		}
		l := clause.NewLaw(law.NewDocument(file.Outline, xml), &ref.Law{ID: "self"})
		table, err := penalty.Read(l)
		if err != nil {
			return
		}
		if own, _ := table.For(l, clause.Point{Provision: 1}); len(own) == 0 {
			t.Error("the first paragraph's offence is lost")
		}
		_, _ = table.For(l, clause.Point{})
	})
}
