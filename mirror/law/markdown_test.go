package law_test

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestMarkdownAndBody(t *testing.T) {
	article := func(inner string) string {
		return `<Law><LawNum>一</LawNum><LawBody><MainProvision><Article Num="1"><Paragraph Num="1"><ParagraphNum/>` + inner + `</Paragraph></Article></MainProvision></LawBody></Law>`
	}
	printed := func(text string) string { return string(egovtest.LawXML("星法", text)) }
	for _, c := range []struct{ name, xml, markdown, body string }{
		{
			"paragraphs, items and columns", printed("（定義）\n第一条 ｜瑕疵《かし》とは、\n一 星 光る物\nイ 恒星\n（１） 太陽\n２ 後段"),
			"瑕疵とは、\n一 星　光る物\n- イ 恒星\n  - （１） 太陽\n\n**第2項**\n後段", "瑕疵とは、\n一　星　光る物\nイ　恒星\n（１）　太陽\n２　後段",
		},
		{
			"spans leave empty cells", printed("第一条 表\n|区分{r2}|金額{c2}|\n|甲|乙|"),
			"表\n\n|  |  |  |\n| --- | --- | --- |\n| 区分 | 金額 |  |\n|  | 甲 | 乙 |", "表\n区分　金額\n甲　乙",
		},
		{
			"a header row, a bar and two sentences in a cell",
			article(`<TableStruct><TableStructTitle>題</TableStructTitle><Table><TableHeaderRow><TableHeaderColumn>欄</TableHeaderColumn></TableHeaderRow>` +
				`<TableRow><TableColumn><Sentence>a|b</Sentence><Sentence>c</Sentence></TableColumn></TableRow></Table><Remarks><RemarksLabel>備考</RemarksLabel><Sentence>注</Sentence></Remarks></TableStruct>`),
			"題\n\n| 欄 |\n| --- |\n| a\\|b<br>c |\n\n備考\n注", "題\n欄\na|b　c\n備考　注",
		},
		{
			"a sentence in the paragraph's number",
			article(`</Paragraph><Paragraph Num="2"><ParagraphNum>２　星を数える。</ParagraphNum><ParagraphSentence><Sentence/></ParagraphSentence>`),
			"**第2項**\n２　星を数える。 ", "２　星を数える。",
		},
		{
			"a power and a formula",
			article("<ParagraphSentence><Sentence>10<Sup>3</Sup>は\n    <ArithFormula><Fig src=\"./pict/a.jpg\"/></ArithFormula>\n  による。</Sentence></ParagraphSentence>"),
			"10<sup>3</sup>は［図: ./pict/a.jpg］による。", "103は\nによる。",
		},
		{
			"an item without a title, a list and an unknown element",
			article(`<Item Num="3_2"><ItemSentence><Sentence>号</Sentence></ItemSentence></Item><List><ListSentence><Sentence>列</Sentence></ListSentence>` +
				`<Sublist1><Sublist1Sentence><Sentence>下</Sentence></Sublist1Sentence></Sublist1></List><Novel>新</Novel>`),
			"3の2 号\n列\n- 下\n新", "号\n列\n下\n新",
		},
	} {
		node, err := split(t, c.xml).Node(0)
		if err != nil {
			t.Fatal(err)
		}
		if got := law.Markdown(node); got != c.markdown {
			t.Errorf("%s: Markdown =\n%s\nwant\n%s", c.name, got, c.markdown)
		}
		if got := law.Body(node); got != c.body {
			t.Errorf("%s: Body = %q, want %q", c.name, got, c.body)
		}
	}
}

func TestAQuotedParagraphCannotPassForTheArticlesOwn(t *testing.T) {
	f := split(t, quoting)
	node, err := f.Node(f.Find(law.Place{Num: "1"}))
	if want := "次のように改める。\n第九条 引用。\n２ 引用の二。"; err != nil || law.Markdown(node) != want {
		t.Errorf("got %q, %v, want %q", law.Markdown(node), err, want)
	}
}

func TestPrintedNumbersWinOverAttributes(t *testing.T) {
	f := split(t, `<Law><LawNum>一</LawNum><LawBody><MainProvision><Article Num="7"><ArticleTitle>第百四十二条</ArticleTitle><Paragraph Num="1">`+
		`<Item Num="1"><ItemTitle>六</ItemTitle></Item><Item Num="2"><ItemTitle>イ</ItemTitle></Item></Paragraph>`+
		`<Paragraph Num="2"><ParagraphNum>○３</ParagraphNum></Paragraph></Article></MainProvision></LawBody></Law>`)
	if got := f.Provisions[0].Num; got != "142" {
		t.Errorf("article %s, want 142", got)
	}
	article, err := f.Node(0)
	if err != nil {
		t.Fatal(err)
	}
	for num, want := range map[law.Num]string{"6": "六", "2": "イ", "1": ""} {
		if got := article.Child("Paragraph").Numbered("Item", num).Text(); got != want {
			t.Errorf("item %s is %q, want %q", num, got, want)
		}
	}
	if third := article.Numbered("Paragraph", "3"); third.Text() != "○３" || article.Numbered("Paragraph", "2") != nil || !strings.Contains(law.Markdown(article), "第3項") {
		t.Errorf("the paragraph printed as the third: %s", law.Markdown(article))
	}
}
