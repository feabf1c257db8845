package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

var catalog = prose.Names{ref.NewLaws([]ref.Law{
	{Title: "星空法"}, {Title: "星空法施行令"}, {Title: "星空法施行規則"}, {Title: "灯台管理法"}, {Title: "離島灯台法"}, {Title: "星の日に関する法律"},
})}

var (
	kindNames = map[prose.Kind]string{
		prose.Unnamed: "unnamed", prose.Perhaps: "perhaps", prose.Former: "former", prose.Amending: "amending", prose.Foreign: "foreign",
		prose.Bylaw: "bylaw", prose.Circular: "circular", prose.Precedent: "precedent", prose.Document: "document", prose.Unplaced: "unplaced",
	}
	confidenceMarks = map[prose.Confidence]string{prose.Likely: "?", prose.Doubtful: "??", prose.Unlikely: "???"}
	partNames       = map[prose.Part]string{prose.Proviso: "ただし書", prose.LaterPart: "後段", prose.EachItem: "各号", prose.InBrackets: "括弧書"}
)

// article42 is 星空法第42条, the one article whose words the tests know.
const article42 = "第二十三条から第二十五条まで並びに前条第七項の規定は、この章及び第六章の灯台について準用する。この場合において、第二十三条中「灯火」とあるのは「第九条の灯火」と、" +
	"灯台管理法第三条中「標識」とあるのは「第八条の標識」と読み替えるものとする。管理者は、第一項の規定による届出を受けたときは、公示する。" +
	"前条第二項の規定は、第一項の届出について準用する。この場合において、同条第三項は、適用しない。" +
	"知事は、第三十条（第二項を除き、第一項の規定を読み替える場合を含む。）の違反を公表する。"

func hasWords(article prose.Claim, words string) bool {
	return article.Name == "星空法" && article.Num == "42" && prose.NewWording(article42).Missing(words) == ""
}

// read writes each citation as its statute or its kind, a mark for a guess, and its address.
func read(text string) string {
	var all []string
	for _, c := range prose.ScanWithExcerpts(text, catalog, hasWords).Citations {
		source := c.Name
		if c.Kind != prose.Statute {
			source = kindNames[c.Kind]
		}
		address := c.PartLabel()
		if c.Num != "" || c.Title != "" {
			address = c.Label()
		}
		if c.Step != 0 {
			address += fmt.Sprintf("%+d", c.Step)
		}
		if c.Unreadable || c.Impossible {
			address += "!"
		}
		written := source + confidenceMarks[c.Confidence] + " " + strings.ReplaceAll(address, "第", "") + c.MoreSubitems + partNames[c.Part] + " " + c.Before
		all = append(all, strings.Join(strings.Fields(written), " "))
	}
	return strings.Join(all, "; ")
}

func TestScan(t *testing.T) {
	for kind, cases := range map[string]map[string]string{
		"layout": {
			"星空法４０\n\n５条":             "星空法 405条",
			"星空法４０\n\n- 3 -\n\n５条":    "星空法 405条",
			"星空法４０\n12\n５条":           "星空法 405条",
			"星空法４１条，３８\n\n６条１項３\n\n号": "星空法 41条; 星空法 386条1項3号",
			"星空法\n405\n条":             "星空法 405条",
			"星空法4条の2\n\n1 総則":         "星空法 4条の2",
			"## 星空法第9条\n2項は例外である。":    "星空法 9条; 星空法? 9条2項",
			"星空法第ニ条、星空法32-2条":         "星空法 2条; 星空法 32条の2",
			"第2章 給与の支払方法\n第3章 手当":     "",
			"星空法（以下「法」という。）\n対象は離島灯台\n法第2条による。": "星空法 2条",
		},
		"tails": {
			"星空法第2条第1項第8号ハ 参照":      "星空法 2条1項8号ハ",
			"星空法2条8号ロ(1)所定":         "星空法 2条8号ロ(1)",
			"星空法2条8号イからトまで":         "星空法 2条8号イト",
			"星空法二条八号ニ依リ":            "星空法 2条8号",
			"星空法2条㊱、3条の後段、4条1項各号":   "星空法 2条36項; 星空法 3条後段; 星空法 4条1項各号",
			"星空法5条本文及びただし書":         "星空法 5条ただし書",
			"星空法第三十二十条、星空法第○条":      "星空法 !; 星空法 !",
			"星空法3条の1、星空法3条第〇項":      "星空法 3条!; 星空法 3条!",
			"星空法第5条《届出》第2項及び第6条":    "星空法 5条2項; 星空法 6条",
			"星空法別表第一手数料表第17号":       "星空法 別表一17号",
			"星空法5条（届出）（灯台管理法6条も同じ）": "星空法 5条; 灯台管理法 6条",
		},
		"shorthand": {
			"（星空法2十二の十九、4、138）":          "星空法 2条12号の19; 星空法 4条; 星空法 138条",
			"星空法36①二、三、②③":               "星空法 36条1項2号; 星空法 36条1項3号; 星空法 36条2項; 星空法 36条3項",
			"星空法15の3~7、21~23":            "星空法 15条の3; 星空法 15条の7; 星空法 21条; 星空法 23条",
			"（星空法12の３丸1、丸5）、（星空法５1五）":    "星空法 12条の3 1項; 星空法 12条の3 5項; 星空法 5条1項5号",
			"星空法64の2、旧63、平28改正法附則21、26":  "星空法 64条の2; former 63条; amending 附則21条; amending 附則26条",
			"星空法別表第三、第六、星空法別表第2七ロ":       "星空法 別表三; 星空法 別表六; 星空法 別表二7号ロ",
			"星空法（昭63法108）30条、平28法15附則52": "星空法 30条; amending 附則52条",
			"星空法別表第2の8の項":                "星空法 別表二8号",
			"星空法362Ⅳ①":                   "星空法 362条4項1号",
			"帳簿（法30⑧、令49①）":              "unnamed 30条8項; unnamed 49条1項",
			"星空法331三、4二":                 "星空法 331条3号; 星空法?? 4条2号",
			"## 星空法1\n令2・3・4施行の方法1、2":    "",
			"星空法9条、①故意、②過失":              "星空法 9条",
			"消基通5-1-1・2、5-2-4~8、星空法20":   "circular; 星空法 20条",
		},
		"names": {
			"右星空法9条、所論星空法21条":                          "星空法 9条; 星空法 21条",
			"星空法（以下「法」という。）の平成29年改正法第1条":               "amending 1条",
			"空を守るための関係法律の整備に関する法律（平成30年法律第971号）第1条":    "amending 1条",
			"青空町公印規則（平成10年青空町規則第2号）第4条、青空町星空法施行細則3条":   "bylaw 4条; document 3条",
			"廃止前の行政機関の保有する星の日に関する法律8条":                 "former 8条",
			"灯台管理法を見る。管理法3条、灯管法4条":                     "灯台管理法? 3条; 灯台管理法?? 4条",
			"灯台管理法（灯管法）を見る。灯管法4条":                      "灯台管理法 4条",
			"「規則」　星空法施行規則（平成27年環境省令第903号）\n…規則第5条":     "星空法施行規則; 星空法施行規則 5条",
			"根拠は法第5条。\n\n【凡例】\n法：星空法\n令：星空法施行令":        "星空法 5条",
			"| 則 | 星空法施行規則 |\n\n則44条":                  "星空法施行規則 44条",
			"(4)　法　2年改正法第3条による改正後の星空法をいう。\n\n法第9条":     "amending 3条; 星空法 9条",
			"星空法　灯台管理法\n\n星空法3条":                       "星空法 3条",
			"平成5.8.31東京地判、基本通達第63条、ガイドライン（通則編）3-1を見る。": "precedent; circular 63条; circular",
		},
		"former texts": {
			"星空法95条を見る。改正前は570条があった。星空法20条（現在は削除）":                "星空法 95条; former 570条; former 20条",
			"星空法（平成30年法律第971号による改正前のもの。以下同じ。）20条。星空法21条、現行星空法22条": "former 20条 平成30年法律第971号; former 21条 平成30年法律第971号; 星空法 22条",
			"星空法20条（改正前のもの。以下同じ。）。星空法20条、星空法16条":                  "former 20条; former 20条; 星空法 16条",
			"平成30年法律第971号による改正前の星空法5条":                            "amending; former 5条 平成30年法律第971号",
			"星空法26条の2（現行法第31条）":                                   "former 26条の2; unnamed 31条",
		},
		"relative": {
			"灯台管理法30条、同令49条":                          "灯台管理法 30条; perhaps? 49条",
			"星空法施行令6条。灯台管理法30条、同令49条":                 "星空法施行令 6条; 灯台管理法 30条; 星空法施行令?? 49条",
			"星空法施行令6条。星空法30条、同令49条":                   "星空法施行令 6条; 星空法 30条; 星空法施行令 49条",
			"星空法第32条の2を引く。前条第2項の例外で、同条第1項も同じ。":        "星空法 32条の2; 星空法? 32条の2 2項-1; 星空法? 32条の2 1項-1",
			"星空法61条により主文第1項のとおり判決する。":                 "星空法 61条",
			"星空法5条1項の施設（灯台管理法2条3項の灯台を除く。）のうち同項2号":     "星空法 5条1項; 灯台管理法 2条3項; 星空法 5条1項2号",
			"星空法5条1項1号中「灯台管理法2条3項」と、同項2号中":            "星空法 5条1項1号; 灯台管理法 2条3項; 星空法 5条1項2号",
			"星空法5条による。〘灯台管理法2条〙同法6条":                  "星空法 5条; 灯台管理法 2条; 星空法 6条",
			"星空法施行令第7条\n星空法第26条第2項の通知は、第1項の例による。":     "星空法施行令 7条; 星空法 26条2項; unplaced 1項",
			"星空法5条2項1号。次号に定める検査（同号において同じ。）":           "星空法 5条2項1号; unplaced",
			"星空法5条は「灯台管理法第2条及び前条の灯台を置く」と定める。同条2項も同じ。": "星空法 5条; 灯台管理法 2条; 星空法 5条2項",
		},
		"excerpts": {
			"星空法第42条\n\n前条第2項の規定は、第1項の届出について準用する。この場合において、同条第3項は、適用しない。":                   "星空法 42条; 星空法? 42条2項-1; 星空法? 42条1項; 星空法? 42条3項-1",
			"星空法第42条\n\n知事は、第30条（第2項を除き、第1項の規定を読み替える場合を含む。）の違反を公表する。":                      "星空法 42条; 星空法? 30条; 星空法? 30条2項; 星空法? 30条1項",
			"星空法第42条\n\n第23条から第25条まで並びに前条第7項の規定は、この章及び第6章の灯台について準用する。":                     "星空法 42条; 星空法? 23条; 星空法? 25条; 星空法? 42条7項-1; 星空法?",
			"星空法第42条\n\n灯台管理法3条も見る。管理者は、第1項の規定による届出を受けたときは、公示する。":                          "星空法 42条; 灯台管理法 3条; 星空法? 42条1項",
			"星空法第42条\n\nこの場合において、第23条中「灯火」とあるのは「第9条の灯火」と、灯台管理法第3条中「標識」とあるのは「第8条の標識」と読み替える": "星空法 42条; 星空法? 23条; 星空法? 9条; 灯台管理法 3条; 灯台管理法??? 8条",
			"星空法第42条\n\n詳しいことは第23条の解説に譲ることにする。":                                            "星空法 42条; 星空法??? 23条",
			"星空法5条中「同日」とあるのは、「灯台管理法3条の期限の翌日から第1項」とする。":                                     "星空法 5条; 灯台管理法 3条; unplaced 1項",
			"星空法（以下「法」という。）。\n\n平成27年改正法附則第4条\n\n法第26条の確認は有効とする。\n\n法第30条も見る。":             "amending 附則4条; former 26条; 星空法 30条",
		},
		"study notes": {
			"星空法のまとめ。詐欺（96Ⅰ）、第三者は96Ⅲで保護、§97、（95①）":           "星空法? 96条1項; 星空法? 96条3項; 星空法? 97条; 星空法? 95条1項",
			"星空法のまとめ。図3Ⅰ、前記2Ⅱ、2020Ⅰ、（2①）、別表四の「52①」\n\n§1 総則": "unplaced 別表四",
			"灯台管理10Ⅰ、灯台管理12条、（灯台管理3）":                        "灯台管理法? 10条1項; 灯台管理法? 12条",
			"星空法177の「第三者」、星空法 §9。":                           "星空法 177条; 星空法 9条",
			"星空法70条1項⑤、星空法70条2項①故意":                          "星空法 70条1項5号; 星空法 70条2項",
			"星空法570条（旧）、星空法（旧）571条":                          "former 570条; former 571条",
			"本件法律5条、当該政令2条、A法3条":                             "unnamed 5条; unnamed 2条; unnamed 3条",
			"星空法別表第1の12項":                                    "星空法 別表一12号",
			"# 星空法\nまず242条を見る。灯台管理法180条とは異なる。244条も見る。":       "星空法? 242条; 灯台管理法 180条; 星空法? 244条",
		},
		"guesses": {
			"星空法では、第32条で時間を、第35条で休日を定める。":                 "星空法? 32条; 星空法? 35条",
			"第20条（星空法）による。":                               "星空法? 20条",
			"星空法第23条第1項で準用する第20条の3":                       "星空法 23条1項; 星空法? 20条の3",
			"甲は守る。星空法は、第5条の作業にも及ぶ。":                       "星空法??? 5条",
			"星空法第32条の時間、第34条の休憩を守る。":                      "星空法 32条; 星空法? 34条",
			"星空法第3条の書面を第5条の期限までに渡す。":                      "星空法 3条; 星空法??? 5条",
			"星空法を学ぶ。灯台は灯台管理法に従う。\n\n### 第107条（代理）":        "星空法?? 107条",
			"# 星空法ノート\n93条と（灯台管理法110条）。\n\n注意。\n\n108条も。": "星空法? 93条; 灯台管理法 110条; 星空法? 108条",
			"95条を学ぶ。灯台管理法4条も見る。\n\n5条は別。":                 "unnamed?? 95条; 灯台管理法 4条; unnamed?? 5条",
			"星空法70条を見る。計規75条もある。契約の第80条による。":              "星空法 70条; 星空法?? 75条; document 80条",
			"この定款は星空法59条による。\n| 第 | 20条　役員の任期 |":          "星空法 59条",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			for text, want := range cases {
				if got := read(text); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
					t.Errorf("%q\n got %s\nwant %s", text, got, want)
				}
			}
		})
	}
}

func TestPartIsIn(t *testing.T) {
	for _, c := range []struct {
		part     prose.Part
		sentence string
		want     bool
	}{
		{prose.LaterPart, "灯台又は標識（浮標を除く。）を壊した者は、賠償する。", false},
		{prose.LaterPart, "灯を消す。この場合には、届け出る。", true},
		{prose.LaterPart, "灯台に侵入し、又は退去しなかった者は、罰する。", true},
		{prose.LaterPart, "灯台守ハ其責ニ任ス", true},
		{prose.Proviso, "灯を消す。", false},
		{prose.Proviso, "灯を消す。ただし、霧の夜を除く。", true},
		{prose.EachItem, "灯を消す。", false},
		{prose.InBrackets, "灯を消す。", false},
	} {
		article, err := law.ParseProvision(`<Article Num="1"><Paragraph Num="1"><ParagraphSentence><Sentence>`+c.sentence+`</Sentence></ParagraphSentence></Paragraph></Article>`, law.Place{Num: "1"})
		if err != nil {
			t.Fatal(err)
		}
		if got := c.part.IsIn(article); got != c.want {
			t.Errorf("%s in %s: %v", partNames[c.part], c.sentence, got)
		}
	}
}
