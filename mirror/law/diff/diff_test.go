package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// document typesets an invented law, whose lines are separated by slashes.
func document(tb testing.TB, text string, edits ...string) *law.Document {
	tb.Helper()
	xml := string(egovtest.LawXML("試験法", strings.ReplaceAll(text, "／", "\n")))
	file, err := law.Split(strings.NewReplacer(edits...).Replace(xml))
	if err != nil {
		tb.Fatal(err)
	}
	return file.Document
}

func describe(tb testing.TB, before, after *law.Document) string {
	tb.Helper()
	result, err := diff.Compare(before, after)
	if err != nil {
		tb.Fatal(err)
	}
	var all []string
	for _, c := range result.Changes {
		name := string(c.Kind)
		if c.Kind == diff.Deleted || c.Kind == diff.Renumbered {
			name += " " + before.Provisions[c.Old].String()
		}
		if c.Kind != diff.Deleted {
			name += " " + after.Provisions[c.New].String()
		}
		if c.Kind == diff.Renumbered && c.Reworded {
			name += " reworded"
		}
		all = append(all, name)
	}
	for _, i := range result.Figures {
		all = append(all, "figure "+after.Provisions[i].String())
	}
	return strings.Join(all, ", ")
}

const (
	keeper = " 灯台守は、日没から日の出まで、灯火を絶やしてはならない。"
	ship   = " 船長は、霧の中を航行するときは、二分ごとに汽笛を鳴らさなければならない。"
	port   = " 港湾の管理者は、毎年、水深を測量し、その結果を公表するものとする。"
	fine   = " 前条に違反した者は、十万円以下の過料に処する。"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"the same", "第一条" + keeper, "第一条" + keeper, ""},
		{"a word", "第一条" + keeper + "／第二条" + ship, "第一条" + keeper + "／第二条" + strings.Replace(ship, "二分", "一分", 1), "modified 2"},
		{"a caption", "（灯火）／第一条" + keeper, "（点灯）／第一条" + keeper, "modified 1"},
		{"rewritten in place", "第一条" + keeper, "第一条" + port, "modified 1"},
		{"a branch number", "第一条" + keeper + "／第二条" + ship, "第一条" + keeper + "／第一条の二" + port + "／第二条" + ship, "added 1の2"},
		{"an insertion pushes down", "第一条" + keeper + "／第二条" + ship, "第一条" + port + "／第二条" + keeper + "／第三条" + strings.Replace(ship, "二分", "一分", 1),
			"added 1, renumbered 1 2, renumbered 2 3 reworded"},
		{"a removal pulls up", "第一条" + keeper + "／第二条" + ship, "第一条" + ship, "deleted 1, renumbered 2 1"},
		{"a move past others", "第一条" + keeper + "／第二条" + ship, "第二条" + ship + "／第三条" + keeper, "renumbered 1 3"},
		{"a lookalike elsewhere is no move", "第一条" + fine + "／第二条" + ship, "第二条" + ship + "／第三条" + strings.Replace(fine, "十万", "五万", 1), "deleted 1, added 3"},
		{"a reworded move past others keeps its caption", "（過料）／第一条" + fine + "／第二条" + ship, "第二条" + ship + "／（過料）／第三条" + strings.Replace(fine, "十万", "五万", 1),
			"renumbered 1 3 reworded"},
		{"its number is used again", "（過料）／第一条" + fine + "／第二条" + ship, "（測量）／第一条" + port + "／第二条" + ship + "／（過料）／第三条" + strings.Replace(fine, "十万", "五万", 1),
			"added 1, renumbered 1 3 reworded"},
		{"a caption alone is no move", "（義務）／第一条" + keeper + "／第二条" + ship, "第二条" + ship + "／（義務）／第三条" + port, "deleted 1, added 3"},
		{"now reads 削除", "第一条" + keeper + "／第二条" + ship, "第一条 削除／第二条" + ship, "deleted 1"},
		{"joins a deleted range", "第一条 削除／第二条" + ship + "／第三条" + port, "第一条及び第二条 削除／第三条" + port, "deleted 2"},
		{"leaves a deleted range", "第一条から第三条まで 削除", "第一条 削除／第二条" + ship + "／第三条 削除", "added 2"},
		{"ruby", "第一条" + keeper, "第一条" + strings.Replace(keeper, "灯火", "｜灯火《ともしび》", 1), ""},
		{"a 附則 inserted among others", "第一条" + keeper + "／附則 令和五年六月一日法律第九一二号／第一条" + ship,
			"第一条" + keeper + "／附則 令和四年六月一日法律第九一一号／第一条" + ship + "／附則 令和五年六月一日法律第九百十二号／第一条" + ship + "／第二条" + port,
			"added 附則(1) 1, added 附則(2) 2"},
		{"an appendix inserted before another", "第一条" + keeper + "／別表第二／|灯台|千円|", "第一条" + keeper + "／別表第一／|浮標|休止の届出|／別表第二／|灯台|二千円|",
			"added 別表(1), modified 別表(2)"},
		{"an appendix renamed", "第一条" + keeper + "／別表／|灯台|千円|", "第一条" + keeper + "／別表第一／|灯台|千円|", "renumbered 別表(1) 別表(1)"},
		{"a picture's file", "第一条" + keeper + "／様式第一／図 ./pict/a.jpg", "第一条" + keeper + "／様式第一／図 ./pict/b.jpg", "figure 別表(1)"},
		{"a law without articles", "灯台の日は、十一月一日とする。", "灯台の日は、十一月二日とする。", "modified 本則"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := describe(t, document(t, c.before), document(t, c.after)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestMarkupIsNoChange(t *testing.T) {
	const text = "（灯火）／第一条" + keeper + "ただし、休止中は、この限りでない。／一 灯台 光を発する塔／２ 霧笛も同じ。／別表／|灯台|千円|"
	for name, edits := range map[string][]string{
		"attributes":                     {"<Paragraph ", `<Paragraph Hide="false" `},
		"indentation":                    {"<Sentence", "\n\t <Sentence", "日没から", "日没から\n   "},
		"sentences":                      {"日の出まで、", "日の出まで、</Sentence><Sentence>"},
		"a caption after the title":      {"<ArticleCaption>（灯火）</ArticleCaption>", "", "</ArticleTitle>", "</ArticleTitle><ArticleCaption>（灯火）</ArticleCaption>"},
		"a paragraph number in a circle": {">２<", ">○２<"},
		"a paragraph number left out":    {">２<", "><"},
		"a mistaken Num":                 {`<Article Num="1"`, `<Article Num="7"`},
		"a paragraph in a cell":          {"<TableColumn>", `<TableColumn><Paragraph Num="2"><ParagraphNum/><ParagraphSentence>`, "</TableColumn>", "</ParagraphSentence></Paragraph></TableColumn>"},
		"spaces":                         {"光を", "光を　"},
	} {
		before, after := document(t, text), document(t, text, edits...)
		if slices.Equal(before.Provisions, after.Provisions) {
			t.Fatalf("%s: the edit did nothing", name)
		}
		if got := describe(t, before, after); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func last(tb testing.TB, text string) *law.Node {
	tb.Helper()
	d := document(tb, text)
	n, err := d.Node(len(d.Provisions) - 1)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func show(rows []diff.Row) string {
	var out strings.Builder
	for _, row := range rows {
		for i, cell := range []diff.Cell{row.Old, row.New} {
			for _, s := range cell {
				if s.Changed {
					s.Text = "[" + s.Text + "]"
				}
				out.WriteString(s.Text)
			}
			out.WriteString([]string{">", string(row.Mark) + "／"}[i])
		}
	}
	return strings.TrimSuffix(out.String(), "／")
}

func TestRows(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"a number is underlined whole", "第一条 期間は、三十日とする。", "第一条 期間は、二十日とする。", "第一条　期間は、[三十日]とする。>第一条　期間は、[二十日]とする。"},
		{"an insertion", "第一条 消灯を命ずる。", "第一条 消灯又は撤去を命ずる。", "第一条　消灯を命ずる。>第一条　消灯[又は撤去]を命ずる。"},
		{"a paragraph pushes others down", "第一条" + keeper + "／２" + ship + "／３" + fine, "第一条" + keeper + "／２ 海図を備える。／３" + ship + "／４" + fine,
			"第一条　（略）>第一条　（略）／>[２　海図を備える。]added／[２・３]　（略）>[３・４]　（略）"},
		{"an item goes", "第一条 次のもの／一 灯台／二 浮標／三 霧笛／四 海図／五 羅針盤", "第一条 次のもの／一 灯台／二 浮標／三 霧笛／四 羅針盤",
			"第一条　次のもの>第一条　次のもの／一～三　（略）>一～三　（略）／[四　海図]>deleted／[五]　（略）>[四]　（略）"},
		{"a table row", "第一条 表／別表／|灯台|千円|／|浮標|百円|／|霧笛|十円|", "第一条 表／別表／|灯台|千円|／|浮標|二百円|／|霧笛|十円|",
			"別表>別表／（略）>（略）／浮標｜[百円]>浮標｜[二百円]／（略）>（略）"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := show(diff.Rows(last(t, c.before), last(t, c.after))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// tables returns a table of n rows, another with every so many changed, and the changed rows of that.
func tables(tb testing.TB, n, every int) (before, after *law.Node, changed []string) {
	tb.Helper()
	random := rand.New(rand.NewPCG(1, uint64(every)))
	var a, b strings.Builder
	for i := range n {
		name, rate := fmt.Sprintf("品目%d", random.Int()), i
		fmt.Fprintf(&a, "／|%s|%d円|", name, rate)
		if random.IntN(every) == 0 {
			rate++
			changed = append(changed, fmt.Sprintf("%s｜%d円", name, rate))
		}
		fmt.Fprintf(&b, "／|%s|%d円|", name, rate)
	}
	return last(tb, "第一条 表／別表"+a.String()), last(tb, "第一条 表／別表"+b.String()), changed
}

func TestHugeTablesShowExactlyTheChangedRows(t *testing.T) {
	for _, every := range []int{1, 3, 500} {
		before, after, want := tables(t, 5000, every)
		var got []string
		for _, row := range diff.Rows(before, after)[1:] {
			if text := row.New.String(); text != diff.Omitted {
				got = append(got, text+string(row.Mark))
			}
		}
		if strings.Join(got, "\n") != strings.Join(want, "\n") {
			t.Errorf("one row in %d: %d rows shown, %d changed", every, len(got), len(want))
		}
	}
}

func BenchmarkRowsOfAHugeTable(b *testing.B) {
	before, after, _ := tables(b, 20000, 2)
	for b.Loop() {
		diff.Rows(before, after)
	}
}
