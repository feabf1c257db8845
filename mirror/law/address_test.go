package law_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"第709条":          {"709", "７０９", "第七百九条", "709条", " 第 709 条 ", "第七百九條"},
		"第30条の2":         {"30の2", "第30の2条", "三十ノ二", "30_2"},
		"第36条第1項":        {"36条1項", "第三十六条第一項", "36①", "36条①", "36第1項", "第36条 1項"},
		"第2条第1項第12号の8ロ":  {"2条1項12号の8ロ", "2①十二の八ロ", "第二条第一項第十二号の八 ロ"},
		"第2条第3号イ(1)":     {"2条3号イ（１）", "第2条第3号イ⑴"},
		"第534条及び第535条":   {"534:535", "第五百三十四条及び第五百三十五条"},
		"附則第3条":          {"附則第3条", "付則3条", "附則 3"},
		"附則(51) 第10条第4項": {"附則(51) 10条4項", "附則（51）第10条第4項"},
		"附則第2項":          {"附則第2項", "附則2項"},
		"別表第二第6号":        {"別表第二第六号", "別表第2第6号"},
		"別表(2)":          {"別表(2)", "別表（２）"},
		"本則第2項":          {"本則第2項"},
		"様式第一号":          {"様式第一号"},
		"unreadable":     {"", "第", "0", "30-2", "第三〇条", "398条の21項", "709条ただし書", "前条", "第1項", "民法709条", "第2章"},
	} {
		for _, typed := range spellings {
			got := "unreadable"
			if a, err := law.ParseAddress(typed); err == nil {
				got = a.Label()
			}
			if got != want {
				t.Errorf("%q is %s, want %s", typed, got, want)
			}
		}
	}
}

const lampAct = `<Law><LawNum>令和二年法律第七号</LawNum><LawBody><LawTitle>灯火法</LawTitle><MainProvision Extract="true">
<Article Num="1"><ArticleTitle>第一条</ArticleTitle>
<Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>灯火は次のとおりとする。</Sentence></ParagraphSentence>
<Item Num="1"><ItemTitle>一</ItemTitle><ItemSentence><Sentence>白灯</Sentence></ItemSentence></Item>
<Item Num="2"><ItemTitle>二</ItemTitle><ItemSentence><Sentence>色灯</Sentence></ItemSentence>
<Subitem1 Num="1"><Subitem1Title>イ</Subitem1Title><Subitem1Sentence><Sentence>紅灯</Sentence></Subitem1Sentence></Subitem1></Item></Paragraph>
<Paragraph Num="2"><ParagraphNum>２</ParagraphNum><ParagraphSentence><Sentence>次の灯火は除く。</Sentence></ParagraphSentence>
<Item Num="1"><ItemTitle>一</ItemTitle><ItemSentence><Sentence>漁火</Sentence></ItemSentence></Item></Paragraph></Article>
<Article Num="2:4"><ArticleTitle>第二条から第四条まで</ArticleTitle><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>削除</Sentence></ParagraphSentence></Paragraph></Article>
</MainProvision>
<SupplProvision><Article Num="5"><ArticleTitle>第五条</ArticleTitle><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>この法律は、公布の日から施行する。</Sentence></ParagraphSentence></Paragraph></Article></SupplProvision>
<SupplProvision AmendLawNum="令和三年法律第一号"><Article Num="9"><ArticleTitle>第九条</ArticleTitle><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>なお従前の例による。</Sentence></ParagraphSentence></Paragraph></Article></SupplProvision>
<AppdxTable><AppdxTableTitle>別表第一　手数料</AppdxTableTitle><TableStruct><Table>
<TableRow><TableColumn><Sentence>事項</Sentence></TableColumn><TableColumn><Sentence>金額</Sentence></TableColumn></TableRow>
<TableRow><TableColumn><Sentence>二　白灯の検査</Sentence></TableColumn><TableColumn><Sentence/></TableColumn></TableRow>
<TableRow><TableColumn><Sentence>（一）　初回</Sentence></TableColumn><TableColumn><Sentence>千円</Sentence></TableColumn></TableRow>
<TableRow><TableColumn><Sentence>１　離島</Sentence></TableColumn><TableColumn><Sentence>五百円</Sentence></TableColumn></TableRow>
<TableRow><TableColumn><Sentence>十二　色灯の検査</Sentence></TableColumn><TableColumn><Sentence>二千円</Sentence></TableColumn></TableRow>
</Table></TableStruct></AppdxTable>
<AppdxTable><AppdxTableTitle>別表第二から別表第四まで　削除</AppdxTableTitle></AppdxTable>
<AppdxFig><AppdxFigTitle>図一　灯器（甲種）</AppdxFigTitle><FigStruct><Fig src="a.jpg"/></FigStruct></AppdxFig>
</LawBody></Law>`

func TestLocate(t *testing.T) {
	doc := split(t, lampAct).Document
	misses := map[law.Miss]string{
		law.NoProvision: "no provision", law.NoParagraph: "no paragraph", law.NoItem: "no item", law.NoSubitem: "no subitem",
		law.SeveralParagraphs: "which paragraph", law.NotInOwnSuppl: "not in its 附則", law.NoSuppl: "no 附則", law.NoAppendix: "no appendix",
	}
	for typed, want := range map[string]string{
		"1条2号": "第1条第1項第2号", "1条1項2号イ": "第1条第1項第2号イ", "1条1号": "which paragraph, excerpt",
		"1条3項": "no paragraph, excerpt", "1条2項2号": "no item, excerpt", "1条1項2号ハ": "no subitem, excerpt",
		"3条2項": "第3条, deleted", "5": "附則(1) 第5条, numbered on", "附則5条": "附則(1) 第5条",
		"9": "no provision, excerpt", "附則9条": "not in its 附則", "附則(2) 9": "附則(2) 第9条", "附則(3) 9": "no 附則",
		"別表1": "別表(1) 別表第一　手数料", "別表第三": "別表(2) 別表第二から別表第四まで　削除, deleted", "別表第五": "no appendix, excerpt",
		"図一　灯器（甲種）": "別表(3) 図一　灯器（甲種）", "図1": "別表(3) 図一　灯器（甲種）",
	} {
		address, err := doc.ReadAddress(typed)
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		var got string
		all, err := doc.Locate(address)
		if missing, ok := errors.AsType[*law.MissingError](err); ok {
			got = misses[missing.Miss] + remark(missing.Excerpt, "excerpt")
		} else if err == nil {
			found := all.Best()
			got = found.Label() + remark(found.Deleted(), "deleted") + remark(found.NumberedOn, "numbered on")
		}
		if got != want {
			t.Errorf("%s: %s (%v), want %s", typed, got, err, want)
		}
	}
}

func remark(holds bool, words string) string {
	if holds {
		return ", " + words
	}
	return ""
}

func TestSelectRows(t *testing.T) {
	all, err := split(t, lampAct).Locate(law.Address{Title: "別表第一"})
	if err != nil {
		t.Fatal(err)
	}
	const second = "事項　金額/二　白灯の検査/（一）　初回　千円/１　離島　五百円"
	for query, want := range map[string]string{"2": second, "二": second, "離島": second, "１２": "事項　金額/十二　色灯の検査　二千円", "1": "", "白灯 色灯": ""} {
		var got string
		if rows := law.SelectRows(all[0].Node, query); rows != nil {
			got = strings.ReplaceAll(law.Body(rows), "\n", "/")
		}
		if got != want {
			t.Errorf("%s: %s, want %s", query, got, want)
		}
	}
}

func TestBracketsLeaveQuotationsAlone(t *testing.T) {
	const text = "灯火（白灯（予備を除く。）に限る。）中「を除く。）」とあるのは（閉じない"
	var got []string
	for _, b := range law.Brackets(text) {
		got = append(got, strings.Repeat(">", b.Depth)+text[b.Start:b.End])
	}
	if want := "（白灯（予備を除く。）に限る。） >（予備を除く。）"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
