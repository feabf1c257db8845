package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

type checkedText struct {
	Citations []checkedCitation
	Laws      []struct {
		ID    string `json:"law_id"`
		Title string
	}
	NextCursor string `json:"next_cursor"`
}

type checkedCitation struct {
	Raw, Status, Article, Item, Reason string
	LawID                              string `json:"law_id"`
	Offset, Paragraph                  int
	SupplIndex                         int `json:"suppl_index"`
	Now                                struct{ Article string }
}

func verifyText(tb testing.TB, rig *mcptest.Rig, text string) checkedText {
	tb.Helper()
	return verifyCall(tb, rig, args{"text": text})
}

// verifyCall returns all pages of an answer of verify_text, in the order of the text.
func verifyCall(tb testing.TB, rig *mcptest.Rig, call args) (checked checkedText) {
	tb.Helper()
	for {
		var page checkedText
		rig.Call(tb, "verify_text", call).Check(want{}).Decode(&page)
		checked.Citations, checked.Laws = append(checked.Citations, page.Citations...), append(checked.Laws, page.Laws...)
		if page.NextCursor == "" {
			break
		}
		call["cursor"] = page.NextCursor
	}
	slices.SortStableFunc(checked.Citations, func(a, b checkedCitation) int { return a.Offset - b.Offset })
	runes := []rune(fmt.Sprint(call["text"]))
	for _, c := range checked.Citations {
		if got := string(runes[c.Offset:min(len(runes), c.Offset+len([]rune(c.Raw)))]); got != c.Raw {
			tb.Errorf("offset %d of %q leads to %q", c.Offset, c.Raw, got)
		}
	}
	return checked
}

// String gives each citation as "status", or as "status title article-paragraph-item" if it has a law.
func (c checkedText) String() string {
	var all []string
	for _, citation := range c.Citations {
		line := citation.Status
		for _, l := range c.Laws {
			if l.ID == citation.LawID {
				line += " " + l.Title + " " + strings.TrimRight(citation.Article+"-"+digits(citation.Paragraph)+"-"+citation.Item, "-")
				break
			}
		}
		all = append(all, strings.TrimSpace(line))
	}
	return strings.Join(all, "; ")
}

func TestVerifyTextReadsCitationsAsPeopleWriteThem(t *testing.T) {
	rig := reference(t)
	const tort, hours = "found 民法 709", "found 労働基準法 32"
	for text, wanted := range map[string]string{
		// Numerals, layout and markup.
		"民法709条":                     tort,
		"民法第七百九条":                    tort,
		"民法七〇九条":                     tort,
		"民法1,050条":                   "found 民法 1050",
		"労基法第３６条１項":                  "found 労働基準法 36-1",
		"**民法** 第 709 条":             tort,
		"『民法』\r\n第709条の規定":           tort,
		"[民法](https://a.test/1)709条": tort,
		"| 民法 | 709条 | 不法行為 |":       tort,
		"民法（709条）":                   tort,
		"民法の第709条":                   tort,
		"𠮷😀民\u200b法709条":             tort,
		"これは二十文字を超える長さの行で折り返されていて失業\n保険法第2条による":   "not_found",
		"これは二十文字を超える長さの行で折り返されており、労働基\n準法第32条による": hours,
		"労基法32条の2 1項":   "found 労働基準法 32の2-1",
		"会社法第325の3条":    "found 会社法 325の3",
		"民法415条の2項":     "found 民法 415-2",
		"民法709条の4要件":    tort,
		"民法415条②、415条Ⅲ": "found 民法 415-2; not_found 民法 415-3",
		"（消法2①八、民709）":  "found 消費税法 2-1-8; " + tort,
		"労契16条":         "found 労働契約法 16",
		"ﾏｲﾅﾝﾊﾞｰ法2条":    "found 行政手続における特定の個人を識別するための番号の利用等に関する法律 2",

		// What PDFs, OCR and HTML do to a text.
		"⺠法第７０９条、⾏政⼿続法第５条、⼾籍法49条": tort + "; found 行政手続法 5; found 戸籍法 49",
		"（労 働 契 約 法 1 7 条 1 項）":   "found 労働契約法 17-1",
		"失 業 保 険 法 第 2 条":         "not_found",
		"労基法 32 条の 2 1 項":         "found 労働基準法 32の2-1",
		"参照：民法\n1\n90条":           "found 民法 90",
		"これは二十文字を超える長さの行で、その根拠となるのは民法\n12\n709条": tort,
		"民法70\n9条": tort,
		"会社法第三百\n六十二条第四項":                "found 会社法 362-4",
		"民法724条の2[1]、民法3条の2<sup>1</sup>": "found 民法 724の2; found 民法 3の2",
		"| 解雇<br>労働契約法&nbsp;第16条 |":      "found 労働契約法 16",
		"| 会社法 | 第362条 | 第4項 | 第2号 |":    "found 会社法 362-4-2",
		"民法第404条の3%":                     "found 民法 404",
		"時価（評基通1(2)）":                    "not_checked",

		// Lists, ranges and anaphora.
		"「民法」90条、95条":                    "found 民法 90; found 民法 95",
		"民法90、95条":                       "found 民法 90; found 民法 95",
		"民法709～711条":                     tort + "; found 民法 711",
		"民法415条1・2項":                     "found 民法 415-1; found 民法 415-2",
		"民法第709条から第9999条まで":              tort + "; not_found 民法 9999",
		"民法715条1項ただし書及び3項":               "found 民法 715-1; found 民法 715-3",
		"民法415条。同条2項1号、同項4号":             "found 民法 415; found 民法 415-2-1; not_found 民法 415-2-4",
		"「労働基準法」第32条及び同法施行規則第999条":       hours + "; not_found 労働基準法施行規則 999",
		"労基法施行規則5条と同法15条":                "found 労働基準法施行規則 5; found 労働基準法 15",
		"民法709条（商法512条も参照）及び710条、同法711条": tort + "; found 商法 512; found 民法 710; found 民法 711",
		"労働基準法（昭和22年法律第49号。以下「法」という。）第32条、法第36条": hours + "; found 労働基準法 36",
		"労働基準法（以下「法」という）は…。法施行規則5条":              "found 労働基準法施行規則 5",
		"労働基準法に基づき、同法32条を守る":                     hours,
		"民法709条は過失を要する。また710条もある。9999条は？":        tort + "; found 民法 710; ambiguous",
		"709条（不法行為による損害賠償）":                      "ambiguous",
		"同法5条、法6条": "ambiguous; ambiguous",

		// Names.
		"…によれば民法709条":              tort,
		"本件民法709条":                 tort,
		"令和2年改正民法709条":             tort,
		"保険法2条":                    "found 保険法 2",
		"失業保険法2条":                  "not_found",
		"海上保険法2条":                  "not_found",
		"民法と失業保険法がある。同法2条":         "not_found",
		"解雇労働契約法第16条、慰謝料民法710条":    "ambiguous; ambiguous",
		"明示労基法施行規則5条":              "ambiguous",
		"競業取引会社法356条1項":            "ambiguous",
		"有限会社法356条、移民法1条、性差別解消法1条": "not_found; not_found; not_found",
		"解雇労働契約法第999条":             "not_found",
		"これは二十文字を超える長さの見出しで論点は普通解雇\n労働契約法16条による": "ambiguous",
		"これは二十文字を超える長さの行で、根拠は当時の法である陸軍\n刑法25条":   "ambiguous",
		"共同法人5条": "ambiguous",
		"行政機関の保有する個人情報の保護に関する法律8条":            "ambiguous",
		"当社は個人情報の保護に関する法律第27条に従う":             "found 個人情報の保護に関する法律 27",
		"育児休業，介護休業等育児又は家族介護を行う労働者の福祉に関する法律5条": "found 育児休業、介護休業等育児又は家族介護を行う労働者の福祉に関する法律 5",
		"鐵道營業法第一條":            "found 鉄道営業法 1",
		"民法（明治29年法律第90号）709条": "ambiguous",
		"民法（明治29年法律第89号）を参照":  "found 民法",
		"昭和22年法律第49号第32条":     hours,
		"インボイス30条":            "ambiguous",
		"インボイス施行令1条":          "not_found",
		"所得税法36条":             "not_checked",

		// Parts of a law.
		"労基法139条": "found 労働基準法 139",
		"民法第0条、民法709条0項、民法100000条":                   "not_found 民法; not_found 民法 709; not_found 民法",
		"労働基準法の一部を改正する法律第1条":                         "not_checked",
		"「昭和二十二年法律第五十四号（私的独占の禁止及び公正取引の確保に関する法律）」第3条": "found 昭和二十二年法律第五十四号（私的独占の禁止及び公正取引の確保に関する法律） 3",
		"甲は民法第415条及び第5条に基づき請求する":                     "found 民法 415; not_checked",
		"改正民法（平成29年法律第44号）415条":                      "found 民法 415; not_checked",
		"印紙税法別表第一。同条":                                "found 印紙税法 別表(1); ambiguous",
		"民法709条を読む。第59条はどうか":                         tort + "; ambiguous",
		"民法534条":        "deleted 民法 534",
		"消費税法100条":      "not_found 消費税法 100",
		"労働基準法附則143条3項": "found 労働基準法 143-3",
		"民法附則（平成29年法律第44号）第10条": "found 民法 10",
		"印紙税法別表第一、別表第九":         "found 印紙税法 別表(1); not_found 印紙税法 別表第九",
		"民法第3編第5章と民法第9編":        "found 民法; not_found 民法",
		"民法709条ただし書":            "not_found 民法 709",
		"会社法2条3号の2イ、同条3号の2ヌ":    "found 会社法 2-1-3の2イ; not_found 会社法 2-1-3の2ヌ",

		// Captions and quotations.
		"民法709条（不法行為による損害賠償）":                tort,
		"民法709条（契約の解除）":                      "caption_mismatch 民法 709",
		"民法709条（債務不履行による損害賠償）":               "caption_mismatch 民法 709",
		"民法709条（詳しくは後で述べる）":                  tort,
		"民法715条（使用者責任）、710条（慰謝料）":            "found 民法 715; found 民法 710",
		"民法612条（無断転貸の禁止）":                    "found 民法 612",
		"労契法19条（雇止め法理）":                      "found 労働契約法 19",
		"労基法15条（労働条件通知書の交付）":                 "found 労働基準法 15",
		"消費税法57条の4（インボイスの交付義務）":              "found 消費税法 57の4",
		"会社法330条（善管注意義務）":                    "found 会社法 330",
		"労基法26条（休業補償）":                       "caption_mismatch 労働基準法 26",
		"労基法20条（年次有給休暇の付与）":                  "caption_mismatch 労働基準法 20",
		"民法709条（宇宙旅行の許可）":                    "caption_mismatch 民法 709",
		"民法1条2項（信義則）":                        "found 民法 1-2",
		"民法709条は「故意又は過失によつて…賠償する責任を負う」と定める。": tort,
		"民法709条は「故意又は重大な過失によって」と定める。":        "quote_mismatch 民法 709",
		"「故意又は重大な過失によって他人の権利を」（民法709条）":      "quote_mismatch 民法 709",
		"民法709条は「重過失に限る」とは規定していない。":          tort,
		"民法709条は「過失責任主義」を採る。":                tort,
		"労基法32条1項は「1週間について40時間を超えて」と規定する":    "found 労働基準法 32-1",
		"労基法32条2項は「1週間について40時間を超えて」と規定する":    "quote_mismatch 労働基準法 32-2",
		"民法709条及び710条は「故意又は過失によって」と定める":      tort + "; found 民法 710",

		// A nickname cannot be told from repealed wording or another article's. Other people's words can.
		"民法7条にいう「禁治産者」":                    "quote_mismatch 民法 7",
		"刑法235条にいう「強盗」":                    "quote_mismatch 刑法 235",
		"民法404条2項にいう「年5%」":                 "quote_mismatch 民法 404-2",
		"会社法423条1項は「重過失要件」と規定している":         "quote_mismatch 会社法 423-1",
		"労基法41条2号にいう「管理監督者」に当たる":           "quote_mismatch 労働基準法 41-1-2",
		"労基法36条に規定する「36協定」を結ぶ":             "quote_mismatch 労働基準法 36",
		"民法1条2項にいう「信義誠実の原則」に反する":           "quote_mismatch 民法 1-2",
		"民法715条にいう「不法行為」":                  "quote_mismatch 民法 715",
		"会社法423条1項は「任務懈怠責任」とされる責任を定める":     "quote_mismatch 会社法 423-1",
		"労契法16条の「解雇権の濫用に関する法理」による":         "found 労働契約法 16",
		"「名ばかり管理職に対する残業代」（労基法41条2号）":       "found 労働基準法 41-1-2",
		"労基法20条の「解雇には予告が必要」というルール":         "found 労働基準法 20",
		"原告は「被告の説明は虚偽であった」（民法96条1項）と主張する":  "found 民法 96-1",
		"借地借家法28条にいう「正当な理由」":               "quote_mismatch 借地借家法 28",
		"消費税法57条の2にいう「適格請求書等電磁的記録発行登録事業者」": "quote_mismatch 消費税法 57の2",
		"民法562条にいう「隠れた瑕疵」":                 "quote_mismatch 民法 562",
		"個人情報保護法2条1項にいう「個人データ」":            "quote_mismatch 個人情報の保護に関する法律 2-1",
		"労基法32条1項は「44時間」と定める":              "quote_mismatch 労働基準法 32-1",
		"労基法32条1項にいう「44時間」":                "quote_mismatch 労働基準法 32-1",

		// What is not today's national law.
		"旧民法709条、改正前の民法724条、民法旧724条、旧法5条":        "not_checked; not_checked; not_checked; not_checked",
		"民法（平成29年法律第44号による改正前のもの）724条、同法167条":    "not_checked; not_checked",
		"消基通11-2-1; 最判平成9年7月11日":                 "not_checked; not_checked",
		"東京地判令和2・3・4労判1234号5頁、昭和63年1月1日基発第1号":    "not_checked; not_checked",
		"最高裁昭和50年4月25日第二小法廷判決・民集29巻4号456頁":       "not_checked",
		"東京都暴力団排除条例第18条、平成30年厚生労働省告示第323号":       "not_checked; not_checked",
		"ドイツ民法823条、GDPR第6条":                      "not_checked; not_checked",
		"民法415条に基づき、本契約第9999条を適用する":              "found 民法 415; not_checked",
		"民法415条に基づく。第5条に定める額とする":                 "found 民法 415; not_checked",
		"第3号被保険者は三条市の北3条西で1項目を選ぶ。会社3社が民法2020年版を": "",
	} {
		if checked := verifyText(t, rig, text); checked.String() != wanted {
			t.Errorf("%s\n got %s\nwant %s\n%+v", text, checked, wanted, checked.Citations)
		}
	}
}

func TestVerifyTextOnWholeDocuments(t *testing.T) {
	rig := reference(t)
	for name, c := range map[string]struct{ text, wanted string }{
		"work rules": {`就業規則

（目的）
第１条　この就業規則（以下「規則」という。）は、労働基準法（以下「労基法」という。）第８９条に基づき、労働者の就業に関する事項を定める。
２　この規則に定めのない事項は、労基法その他の法令の定めによる。
（適用範囲）
第２条　この規則は、すべての労働者に適用する。ただし、規則第４条は、労基法第４１条第２号の者には適用しない。
（時間外労働）
第３条　業務の都合により、労基法第３６条の協定の範囲で、前条の労働者に時間外労働をさせることがある。
２　前項の場合は、同法第３７条及び第４条により割増賃金を支払う。
（育児休業）
第４条　労働者は、育児・介護休業法第５条により休業できる。手続は第２条第１項及び別表第１による。
（解雇）
第５条　解雇は、労働契約法第１６条（解雇）及び労基法第２０条（解雇の予告）第３項に従う。労基法第１８条の２も同様とする。`,
			"found 労働基準法 89; not_checked; found 労働基準法 41-1-2; found 労働基準法 36; found 労働基準法 37; not_checked; " +
				"found 育児休業、介護休業等育児又は家族介護を行う労働者の福祉に関する法律 5; not_checked; found 労働契約法 16; found 労働基準法 20-3; not_found 労働基準法 18の2"},
		"contract": {`第12条（契約不適合責任）
甲は、民法第562条第1項本文及び商法第526条にかかわらず、第8条の検収後1年以内に限り追完を請求できる。
第13条（解除）
乙が第12条に違反したときは、甲は民法第541条（催告による解除）又は第542条により本契約を解除できる。その余は民法
第14条（管轄）
民事訴訟法第11条に基づき東京地方裁判所を専属的合意管轄裁判所とする。`,
			"found 民法 562-1; found 商法 526; not_checked; not_checked; found 民法 541; found 民法 542; found 民事訴訟法 11"},
		"a model's answer": {`## 結論

解雇は**労働契約法16条**により無効となる可能性があります。同条は「客観的に合理的な理由を欠き、社会通念上相当であると認められない場合は、……無効とする」と定めています。

1. **解雇予告**: 労基法20条1項は「少なくとも60日前にその予告をしなければならない」と規定します。
2. **慰謝料**: 民法709条、710条（財産以外の損害の賠償）が根拠です（最判昭和50年4月25日）。
3. **時効**: 民法724条（債権等の消滅時効）と不当解雇防止法3条を参照してください。`,
			"found 労働契約法 16; found 労働契約法 16; quote_mismatch 労働基準法 20-1; found 民法 709; found 民法 710; not_checked; caption_mismatch 民法 724; not_found"},
	} {
		if checked := verifyText(t, rig, c.text); checked.String() != c.wanted {
			t.Errorf("%s\n got %s\nwant %s\n%+v", name, checked, c.wanted, checked.Citations)
		}
	}
}

func TestVerifyNotices(t *testing.T) {
	rig := reference(t)
	rig.Call(t, "verify_text", args{"text": "労基法115条、下請法2条、民法819条"}).Check(want{
		"citations.*.status": "found,found,found", "citations.2.notices.*.kind": "~pending_amendment", "citations.0.notices.*.kind": "~transitional", "citations.1.notices.*.kind": "~renamed",
	})
	rig.Call(t, "verify_citations", `{"citations":[{"law_name":"消法","article":"30","paragraph":1},{"law_name":"民法","article":"534"},
		{"law_name":"消費税法","article":"100"},{"law_name":"消費税法","article":"100","suppl_index":27},{"law_name":"所得税法施行","article":"1"},
		{"law_name":"保険法","article":"1"},{"law_name":"インボイス","article":"30"}]}`).Check(want{
		"results.*.status": "found,found,not_found,found,ambiguous,found,ambiguous", "results.0.article.caption": "（仕入れに係る消費税額の控除）",
		"results.1.notices.*.kind": "~deleted", "results.2.next_actions.0.example.suppl_index": "27", "results.3.article.label": "附則(27) 第100条",
		"results.4.candidates.*.title": "~所得税法施行令,所得税法施行規則", "results.5.law.law_id": "420AC0000000056",
	})
}
