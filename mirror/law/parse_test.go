package law_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestParseGivesTheAPIsTree(t *testing.T) {
	for _, c := range []struct{ name, xml, want string }{
		{"indentation is dropped", "<A x=\"1\">\n  <B/>\n</A>", `{"tag":"A","attr":{"x":"1"},"children":[{"tag":"B","attr":{},"children":[]}]}`},
		{"references", `<A x='&lt;"'>&amp;&#x661F;&#31354;</A>`, `{"tag":"A","attr":{"x":"<\""},"children":["&星空"]}`},
		{"BOM, declaration, comment and CDATA", "\ufeff<?xml version=\"1.0\"?>\r\n<A>星<!-- </A> --><![CDATA[<空>]]></A >\r\n", `{"tag":"A","attr":{},"children":["星<空>"]}`},
		{"a space inside a sentence stays", `<Sentence><Sup>a</Sup> <Sub/></Sentence>`, `{"tag":"Sentence","attr":{},"children":[{"tag":"Sup","attr":{},"children":["a"]}," ",{"tag":"Sub","attr":{},"children":[]}]}`},
	} {
		n, err := law.Parse([]byte(c.xml))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got, _ := n.MarshalJSON(); string(got) != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for xml, want := range map[string]string{
		"":                        "ルート要素",
		"<A/><B/>":                "ルート要素",
		"<A>\n<B>":                "2 行目: <B> が閉じる前",
		"<A></AB>":                "終了タグ",
		"<A x=1/>":                "開始タグ",
		`<A x="<"/>`:              "属性",
		"<A>&nbsp;</A>":           "&nbsp",
		"<A>&#0;</A>":             "文字参照",
		"<A>\x90\xaf\x8b\xf3</A>": "UTF-8",
		"\xff\xfe<\x00A\x00":      "UTF-8",
		`<!DOCTYPE A [<!ENTITY a "b">]><A>&a;</A>`:               "DOCTYPE",
		strings.Repeat("<A>", law.MaxDepth+2):                    "入れ子",
		"<A>" + strings.Repeat("<B/>", law.MaxElements) + "</A>": "要素の数",
	} {
		if _, err := law.Parse([]byte(xml)); !errors.Is(err, law.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", xml, err, want)
		}
	}
}

const quoting = `<?xml version="1.0" encoding="UTF-8"?>
<Law Era="Reiwa" Year="1" PromulgateMonth="05" PromulgateDay="07" LawType="Act"><LawNum>令和元年法律第九百号</LawNum><LawBody>
<LawTitle Kana="ほしのひ" Abbrev="星日法,星法">星の日法</LawTitle>
<EnactStatement>一</EnactStatement><EnactStatement>二</EnactStatement>
<Preamble><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>前文である。</Sentence></ParagraphSentence></Paragraph></Preamble>
<MainProvision><Chapter Num="1"><ChapterTitle>第一章　総則</ChapterTitle>
<Article Num="1"><ArticleCaption>（改正）</ArticleCaption><ArticleTitle>第一条</ArticleTitle><Paragraph Num="1"><ParagraphNum/>
<ParagraphSentence><Sentence>次のように改める。</Sentence></ParagraphSentence><AmendProvision><NewProvision>
<Article Num="9"><ArticleTitle>第九条</ArticleTitle><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>引用。</Sentence></ParagraphSentence></Paragraph>
<Paragraph Num="2"><ParagraphNum>２</ParagraphNum><ParagraphSentence><Sentence>引用の二。</Sentence></ParagraphSentence></Paragraph></Article><Article Num="10" Note="/>"/>
</NewProvision></AmendProvision></Paragraph></Article>
<Article Num="2:4"><ArticleTitle>第二条から第四条まで</ArticleTitle><Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>削除</Sentence></ParagraphSentence></Paragraph></Article>
</Chapter></MainProvision>
<SupplProvision AmendLawNum="令和二年一月一日法律第九〇一号" Extract="true"><SupplProvisionLabel>附　則</SupplProvisionLabel>
<Paragraph Num="1"><ParagraphNum>１</ParagraphNum><ParagraphSentence><Sentence>甲</Sentence></ParagraphSentence></Paragraph>
<Paragraph Num="2"><ParagraphNum>２</ParagraphNum><ParagraphSentence><Sentence>乙</Sentence></ParagraphSentence></Paragraph>
<SupplProvisionAppdxTable><SupplProvisionAppdxTableTitle>附則別表</SupplProvisionAppdxTableTitle></SupplProvisionAppdxTable></SupplProvision>
<AppdxStyle><AppdxStyleTitle>様式第１号</AppdxStyleTitle></AppdxStyle>
<AppdxTable><AppdxTableTitle>別表第一　料金表</AppdxTableTitle><RelatedArticleNum>（第一条関係）</RelatedArticleNum></AppdxTable>
<AppdxTable><AppdxTableTitle>別表第一の二</AppdxTableTitle></AppdxTable>
</LawBody></Law>`

func split(tb testing.TB, xml string) *law.File {
	tb.Helper()
	f, err := law.Split(xml)
	if err != nil {
		tb.Fatal(err)
	}
	return f
}

func TestSplitFindsEveryProvisionAndNoQuotedOne(t *testing.T) {
	for name, xml := range map[string]string{
		"plain":          quoting,
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(quoting, "\n", "\r\n"),
		"a comment":      strings.Replace(quoting, "<AmendProvision>", "<!-- </Article> --><AmendProvision>", 1),
	} {
		f := split(t, xml)
		var places []string
		for _, p := range f.Provisions {
			places = append(places, p.String())
			for _, written := range []string{p.String(), p.Label()} {
				if back, err := law.ParseAddress(written); err != nil || back.Place != p.Place {
					t.Errorf("%s: %s reads back as %v, %v", name, written, back, err)
				}
			}
		}
		if got, want := strings.Join(places, "|"), "制定文|前文|1|2:4|附則(1)|附則(1) 別表(1)|別表(3)|別表(1)|別表(2)"; got != want {
			t.Errorf("%s: places = %s, want %s", name, got, want)
		}
		if want := (law.Header{Title: "星の日法", Kana: "ほしのひ", Abbrev: "星日法,星法", Num: "令和元年法律第九百号", Type: "Act", Promulgated: "2019-05-07"}); f.Header != want {
			t.Errorf("%s: header = %+v", name, f.Header)
		}
		if back, err := law.Assemble(f.Frame(), f.Document); err != nil || string(back) != xml {
			t.Errorf("%s: the file does not come back: %v", name, err)
		}
		if f.Find(law.Place{Num: "3"}) != 3 || f.Find(law.Place{Num: "9"}) != -1 || f.Find(law.Place{Num: "3", Suppl: 1}) != -1 {
			t.Errorf("%s: Find is wrong", name)
		}
	}
}

func TestAppendicesAreFoundByTheirWholeTitle(t *testing.T) {
	f := split(t, quoting)
	for title, want := range map[string]string{
		"別表第一": "別表(1)", "別表第１": "別表(1)", "別表1": "別表(1)", "別表第一　料金表": "別表(1)",
		"別表第1の2": "別表(2)", "様式第一号": "別表(3)", "別表": "", "別表第十一": "",
	} {
		matches, err := f.Locate(law.Address{Title: title})
		got := ""
		for _, found := range matches {
			got += found.String()
		}
		if got != want {
			t.Errorf("%s: got %q, %v, want %q", title, got, err, want)
		}
	}
}

// characters returns a document's text as encoding/xml reads it, without white space.
func characters(data []byte) (string, error) {
	var out strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.Join(strings.Fields(strings.TrimPrefix(out.String(), "\ufeff")), ""), nil
		} else if err != nil {
			return "", err
		}
		if text, ok := token.(xml.CharData); ok {
			out.Write(text)
		}
	}
}

func FuzzLawXML(f *testing.F) {
	f.Add([]byte(quoting))
	f.Add(egovtest.LawXML("星法", "第一条 ｜星《ほし》は、\n一 甲 乙\n|区分{r2}|金額{c2}|\n|a|b|\n図 ./a.jpg\n附則\n施行する。"))
	f.Add([]byte(`<A x='1'>&#65;<![CDATA[b]]><?p?></A>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		root, parseErr := law.Parse(data)
		if parseErr == nil {
			var ours strings.Builder
			root.Walk(func(n *law.Node) bool { ours.WriteString(n.Data); return true })
			if theirs, err := characters(data); err == nil && theirs != strings.Join(strings.Fields(ours.String()), "") {
				t.Fatalf("text = %q, but encoding/xml reads %q", ours.String(), theirs)
			}
			if tree, _ := root.MarshalJSON(); !json.Valid(tree) {
				t.Fatalf("bad JSON: %s", tree)
			}
		}
		file, err := law.Split(string(data))
		if err != nil {
			return
		}
		if back, err := law.Assemble(file.Frame(), file.Document); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("the file does not come back: %v", err)
		}
		for i := range file.Provisions {
			node, err := file.Node(i)
			if err != nil {
				if parseErr == nil {
					t.Fatalf("the file parses, but its provision does not: %v", err)
				}
				continue
			}
			if _, err := file.Head(i); err != nil {
				t.Fatalf("the provision parses, but its head does not: %v", err)
			}
			_, _, _ = law.Markdown(node), law.Body(node), law.IsDeleted(node)
		}
	})
}
