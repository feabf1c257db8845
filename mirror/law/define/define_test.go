package define_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func glossary(text string) *define.Glossary {
	file := must(law.Split(string(egovtest.LawXML("灯台法", text))))
	index := must(define.NewIndex(len(file.Provisions), func(i int) ([]define.Head, error) { return define.Heads(file.Document, i) }))
	return define.NewGlossary(clause.NewLaw(file.Document, &ref.Law{ID: "self", Num: file.Num, Title: file.Title}), index)
}

func TestForms(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a statement", "この法律において「灯台」とは、光を放つ塔をいう。", "灯台 stated この法律"},
		{"an older statement", "この法律で「灯台」とは、塔をいい、「灯船」とは、船をいう。", "灯台 stated この法律; 灯船 stated この法律"},
		{"several terms", "この条において「甲」、「乙」又は「丙」とは、それぞれ港法第二条に規定する甲、乙又は丙をいう。", "甲 stated 第一条; 乙 stated 第一条; 丙 stated 第一条"},
		{"a term of another paragraph", "灯火を設ける。\n２ 前項の「灯火」とは、白色光をいう。", "灯火 stated 第一条第一項"},
		{"no scope", "「灯台」とは、塔をいう。", "灯台 stated この法律"},
		{
			"a list", "この法律において、次の各号に掲げる用語の意義は、当該各号に定めるところによる。\n一 灯台 塔をいう。\n二 灯船又は灯浮標 それぞれ船又は浮標をいう。\n三 削除",
			"灯台 listed この法律; 灯船 listed この法律; 灯浮標 listed この法律",
		},
		{"a table", "この条において、次の表の上欄に掲げる用語の意義は、同表の下欄に定めるとおりとする。\n|用語|定義|\n|光度|光の強さ|", "光度 listed 第一条"},
		{"two columns that define nothing", "手数料は、次の各号に掲げる区分に応じ、当該各号に定める額とする。\n一 灯台 千円", ""},
		{"a name", "灯台を管理する者（以下「管理者」という。）は、届け出る。", "管理者 named この法律"},
		{"a name after a law's number", "港法（平成十一年法律第三号。以下この項及び次項において単に「法」という。）による。\n２ 同じ。", "法 named 第一条第一項及び第一条第二項"},
		{"a meaning", "何人も、霧信号所（音を出す施設をいう。以下同じ。）を壊してはならない。", "霧信号所 explained この法律"},
		{"a widening", "当該灯台守（補助者を含む。第二条において同じ。）は、点灯する。\n第二条 消灯する。", "灯台守 widened 第二条"},
		{"narrowings", "船舶（漁船を除く。以下この条において同じ。）及び灯火（白色のものに限る。以下同じ。）", "船舶 narrowed 第一条; 灯火 narrowed この法律"},
		{"a stand-in", "都道府県知事（指定都市にあっては、市長。以下同じ。）に届け出る。", "都道府県知事 replaced この法律"},
		{"okurigana", "灯油の売渡し及び貸付け等（貸与を含む。以下同じ。）", "貸付け等 widened この法律"},
		{"kana in a noun", "施設からのばい煙（すすをいう。以下同じ。）", "ばい煙 explained この法律"},
		{"a phrase that the meaning repeats", "長官は、点灯の告知（第五条の規定による点灯の告知をいう。以下同じ。）をする。", "点灯の告知 explained この法律"},
		{"a vague noun", "その者が霧に包まれた状態（視程が一海里未満の状態をいう。以下同じ。）にある。", "霧に包まれた状態 explained この法律"},
		{"brackets after brackets", "灯船（灯台の代わりの船をいう。）（係留中のものに限る。以下同じ。）", "灯船 narrowed この法律"},
		{"nested brackets", "灯器（光源（予備を含む。以下同じ。）を収める器具をいう。以下この条において同じ。）", "光源 widened この法律; 灯器 explained 第一条"},
		{"an exception", "灯火（標識灯をいう。第二条を除き、以下同じ。）\n第二条 灯火を消す。", "灯火 explained この法律（第二条を除く。）"},
		{"a range", "灯火（以下この条から第三条までにおいて「灯」という。）\n第二条 甲\n第三条 乙", "灯 named 第一条から第三条まで"},
		{"no quotation marks", "この法律で灯台守とは、灯台を守る者をいう。", "灯台守 stated この法律"},
		{"two terms without quotation marks", "この条において、灯台とは、塔をいい、灯船とは、船をいう。", "灯台 stated 第一条; 灯船 stated 第一条"},
		{"katakana without quotation marks", "本法ニ於テ灯台ト称スルハ光ヲ放ツ塔ヲ謂フ", "灯台 stated 本法"},
		{"ことは defines nothing", "この法律で定めることは、塔（灯台をいう。）に及ぶ。", ""},
		{"the noun is the wider class", "長官は、特殊の用に供する船舶（専ら救難に使う船舶をいう。以下同じ。）を置く。", "特殊の用に供する船舶 explained この法律"},
		{"a chain of owners", "長官は、灯台の分割の登記（灯台を分ける登記をいう。以下同じ。）をする。", "灯台の分割の登記 explained この法律"},
		{"a noun that is never used alone", "長官は、灯台守である職員（補助者を含む。以下同じ。）を置く。灯台守である職員は、点灯する。", "灯台守である職員 widened この法律"},
		{"a noun that is later used alone", "長官は、灯台の職員（補助者を含む。以下同じ。）を置く。職員は、点灯する。", "職員 widened この法律"},
		{"the owner of a verb's object", "長官は、灯台の年金を受ける権利（停止中のものを除く。以下同じ。）を裁定する。", "灯台の年金を受ける権利 narrowed この法律"},
		{"a past state", "長官は、灯台守であつた期間（休職の期間を除く。以下同じ。）を数える。", "灯台守であつた期間 narrowed この法律"},
		{"a noun that a citation picks", "長官は、次条第一号から第三号までに掲げる会社（外国のものを除く。以下同じ。）を監督する。", "次条第一号から第三号までに掲げる会社 narrowed この法律"},
		{"a list that the brackets repeat", "長官は、所長、技師及び灯台守（所長、技師及び灯台守であった者を含む。以下同じ。）を監督する。", "所長、技師及び灯台守 widened この法律"},
		{"a stand-in for a list", "管理者は、長官又は知事（灯船にあっては、長官。以下同じ。）に届け出る。", "長官又は知事 replaced この法律"},
		{"これら for a list", "長官は、所長又は技師（これらに準ずる者を含む。以下同じ。）を置く。", "所長又は技師 widened この法律"},
		{"the last of a list alone", "長官は、所長及び技師（所長を兼ねる者を除く。以下同じ。）を置く。", "技師 narrowed この法律"},
		{"他の is no part of a term", "他の灯台（灯船を含む。以下同じ。）は、他の灯台を照らす。", "灯台 widened この法律"},
		{"a unit", "音は、四八・八デシベル（一ミリワットを〇デシベルとする。以下同じ。）とする。", "デシベル replaced この法律"},
		{"a family of plants", "長官は、うり科植物（種子を除く。以下同じ。）を植える。", "うり科植物 narrowed この法律"},
		{"a name in kana", "かき養殖業（試験を除く。以下同じ。）を営む。", "かき養殖業 narrowed この法律"},
		{"an act and its object", "長官は、入札への参加（委託によるものを含む。以下同じ。）を決める。", "入札への参加 widened この法律"},
		{"an owner that is only repeated", "顧客の配偶者（内縁の者を含む。以下同じ。）は、届け出る。顧客の配偶者は、署名する。", "配偶者 widened この法律"},
		{"a start that cannot be told", "小型たい養殖業（試験を除く。以下同じ。）を営む。", ""},
		{"an account", "会社は、その他利益剰余金（組合にあっては、剰余金。以下同じ。）を減らす。", "その他利益剰余金 replaced この法律"},
		{"an exception for one term", "この法律（第二号に掲げる用語にあっては、第二条を除く。）において、次の各号に掲げる用語の意義は、当該各号に定めるところによる。\n一 灯台 塔をいう。\n二 灯船 船をいう。\n第二条 甲", "灯台 listed この法律; 灯船 listed この法律（第二条を除く。）"},
		{"a row", "次の表による。\n|甲|灯火（白色に限る。以下この項において同じ。）|\n|乙|灯火|", "灯火 narrowed 第一条の表のこの項"},
		{"numbered rows", "次の表による。\n|一|灯火（白色に限る。二の項及び三の項において同じ。）|\n|二|灯火|\n|三|灯火|", "灯火 narrowed 第一条の表の二の項及び三の項"},
		{"two sub-items are no range", "灯火（白色に限る。次条第一号イ及びハにおいて同じ。）を数える。\n第二条 甲\n一 乙", "灯火 narrowed 第二条第一号イ及び第二条第一号ハ"},
		{"an exception with 除いて", "灯台の登録（第二条を除いて以下単に「登録」という。）をする。\n第二条 甲", "登録 named この法律（第二条を除く。）"},
		{"an exception with 除くほか", "灯火（標識灯をいう。第二条を除くほか、以下同じ。）\n第二条 灯火を消す。", "灯火 explained この法律（第二条を除く。）"},
		{"an exception after the term", "この法律において「灯台」とは、第二条を除き、塔をいう。\n第二条 甲", "灯台 stated この法律（第二条を除く。）"},
		{"an exception of things", "この法律において「灯台」とは、第二条の灯船を除き、光るものをいう。\n第二条 甲", "灯台 stated この法律"},
		{"a rate", "長官は、一基当たり維持費（税を除く。以下同じ。）を示す。", "一基当たり維持費 narrowed この法律"},
		{"a fish", "長官は、二年魚めばる養殖業（試験を除く。以下同じ。）を営む。", "二年魚めばる養殖業 narrowed この法律"},
		{"a capacity", "長官は、管理者としての地位（灯船にあっては、船長の地位。以下同じ。）を継ぐ。", "管理者としての地位 replaced この法律"},
		{"a purpose", "長官は、試験のための作業（点検を除く。以下同じ。）をする。", "試験のための作業 narrowed この法律"},
		{"a breach of a provision", "長官は、第九条の規定に違反する行為（過失を除く。以下同じ。）を調べる。", "第九条の規定に違反する行為 narrowed この法律"},
		{"a column of a table", "長官は、第九条の表の上欄に掲げる者（法人を除く。以下同じ。）を調べる。", "第九条の表の上欄に掲げる者 narrowed この法律"},
		{"all or part", "長官は、海図の全部又は一部の写し（電子の海図にあっては、書面。以下同じ。）を渡す。", "海図の全部又は一部の写し replaced この法律"},
		{"alternative owners", "長官は、売却若しくは貸与の申出（売却又は貸与のための展示を含む。以下同じ。）をする。", "売却若しくは貸与の申出 widened この法律"},
		{"a list for a list", "長官は、名称及び位置（個人にあっては、氏名及び住所。以下同じ。）を示す。", "名称及び位置 replaced この法律"},
		{"a list that brackets break", "氏名、住所（居所を含む。）及び番号（番号のない者にあっては、氏名及び住所。以下同じ。）を示す。", ""},
		{"a day whose owner has brackets", "点検期間（休止中を除く。）の末日（新設にあっては、設置の日。以下同じ。）による。", ""},
		{"a day of that year", "その年三月一日（廃止の場合には、廃止の時。以下同じ。）による。", "その年三月一日 replaced この法律"},
		{"a bare span of time", "点灯するまでの間（霧のときは、一日とする。以下同じ。）は、待つ。", ""},
		{"a name before 同じ", "灯台又は灯船（「灯台等」という。以下この条において同じ。）を置く。", "灯台等 named 第一条"},
		{"a symbol", "灯火（白色に限る。Ｂにおいて同じ。）を数える。", "灯火 narrowed 第一条のＢ"},
		{"a deep sub-item", "灯火（白色に限る。次条第一号イ（１）において同じ。）を数える。\n第二条 甲\n一 乙", "灯火 narrowed 第二条第一号イ（１）"},
		{"the same division", "灯火（白色に限る。第二章において同じ。）及び灯船（小型に限る。同章において同じ。）\n第二章 港\n第二条 甲", "灯火 narrowed 第二章; 灯船 narrowed 第二章"},
		{"brackets on a citation", "第五条第二項（第六条において準用する場合を含む。以下同じ。）の規定による。", ""},
		{"brackets on a sub-item", "第五条第一号イ及びハ（灯台に係る部分に限る。以下同じ。）による。", ""},
		{"brackets for one place", "船舶（漁船を除く。）は、停泊する。", ""},
		{"quoted words", "港法第五条中「船」とあるのは、「船（以下「灯船」という。）及び艇（小型に限る。以下同じ。）」とする。", ""},
		{"a 読替え table", "次の表の中欄に掲げる字句は、同表の下欄に掲げる字句に読み替える。\n|第五条|船|船（以下「灯船」という。）|", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := glossary("第一条 " + c.text)
			var got []string
			for _, d := range must(g.In(0)) {
				got = append(got, d.Term+" "+d.Form.String()+" "+g.Scope(d).Words)
				if !g.Defines(d.Term) {
					t.Errorf("the index lacks %s", d.Term)
				}
			}
			if joined := strings.Join(got, "; "); joined != c.want {
				t.Errorf("got  %s\nwant %s", joined, c.want)
			}
		})
	}
}

func TestTheNarrowestScopeGoverns(t *testing.T) {
	g := glossary(`
第一章 総則
第一条 船は、灯火を掲げる。
第二条 この法律（第九条を除く。）において「船」とは、水に浮くものをいう。
第三条 灯火（白色のものに限る。以下同じ。）を点ずる。
第二章 港
第四条 船は、港に入る。
第五条 帆船（以下この章において「船」という。）は、帆を下ろす。
第六条 船は、停泊する。
２ 船（漁船を除く。次項第二号及び第八条において同じ。）は、届け出る。
３ 次に掲げるものは、この限りでない。
一 大きな船
二 小さな船
第三章 雑則
第七条 船は、灯火を消す。
第八条 船は、去る。
第九条 船は、沈まない。
附則
第一条 船は、当分の間、走る。
附則 令和五年六月一日法律第九百十号
第一条 船は、従前の例による。`)
	for _, c := range []struct{ term, at, want string }{
		{"船", "1", "第2条"},
		{"灯火", "1", ""},
		{"灯火", "7", "第3条"},
		{"船", "4", "第2条"},
		{"船", "6条1項", "第5条 第2条"},
		{"船", "6条3項1号", "第5条 第2条"},
		{"船", "6条3項2号", "第6条第2項 第5条 第2条"},
		{"船", "7", "第2条"},
		{"船", "8", "第6条第2項 第2条"},
		{"船", "9", ""},
		{"船", "附則(1) 1", "第2条"},
		{"船", "附則(2) 1", ""},
	} {
		found := must(g.Doc.Locate(must(law.ParseAddress(c.at)))).Best()
		var got []string
		for _, d := range must(g.Governing(c.term, define.After(clause.PointOf(found)))) {
			got = append(got, g.Address(d.Point()).Label())
		}
		if joined := strings.Join(got, " "); joined != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.term, c.at, joined, c.want)
		}
	}
}

func TestATermIsFoundOnlyAsAWordOfItsOwn(t *testing.T) {
	g := glossary("第一条 この法律において「会社」、「子会社」、「子会社等」、「法」又は「灯台守」とは、それぞれ別に定めるものをいう。")
	catalog := ref.NewLaws([]ref.Law{{ID: "other", Title: "灯台守の責任に関する法律"}})
	for text, want := range map[string][]string{
		"子会社等は、当該会社及び各子会社に通知する。":  {"子会社等", "会社", "子会社"},
		"株式会社、会社更生及び親会社株式":        nil,
		"会社以外の者は、法第五条の方法による。":     {"会社", "法"},
		"灯台守の責任に関する法律第一条の灯台守":     {"灯台守"},
		"第五条（会社の義務）中「会社」とあるのは":    nil,
		"第五条（会社に限る。）の規定は、この法律による": {"会社"},
	} {
		var got []string
		for _, o := range define.Occurrences(&clause.Sentence{Text: text, Clause: &clause.Clause{}}, catalog, &g.Matcher) {
			got = append(got, o.Terms[0])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzDefinitions(f *testing.F) {
	f.Add("この法律において「甲」とは、乙（丙を含む。以下この条及び次条第二項イにおいて同じ。）をいい、「丁」とは（以下「戊」という。）")
	f.Add("「甲」トハ")
	f.Add("）同じ。（第一条を除き、以下同じ）「」という（この条（")
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("「 」 （ ） 。 、 「甲」 「乙」とは 「丙」という 「丁」トハ 船 の 者 以下 同じ。 以下同じ。） をいう を除き を除く。 この条 前項 第一条 イ から まで において a 𠮟")
	for range 300 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := must(law.Split(string(egovtest.LawXML("灯台法", "第一条 本文"))))
		node := must(file.Node(0))
		node.Walk(func(n *law.Node) bool {
			if n.Data == "本文" {
				n.Data = strings.ToValidUTF8(text, "")
			}
			return true
		})
		g := define.NewGlossary(clause.NewLaw(file.Document, &ref.Law{ID: "self"}), nil)
		for _, d := range must(g.In(0)) {
			d.Borrowed()
			if g.Scope(d).Words == "" || !strings.Contains(d.Sentence.Text, d.Term) || d.Text() == "" {
				t.Errorf("%q in %q: %q", d.Term, g.Scope(d).Words, d.Text())
			}
			define.Occurrences(d.Sentence, ref.NewLaws(nil), &define.Matcher{})
		}
	})
}
