package ref_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

var invented = []ref.Law{
	{ID: "灯台", Num: "平成十年法律第一号", Title: "灯台法"},
	{ID: "灯台令", Num: "平成十年政令第二号", Title: "灯台法施行令"},
	{ID: "灯台則", Num: "平成十年運輸省令第三号", Title: "灯台法施行規則"},
	{ID: "霧笛", Num: "昭和三十年法律第四号", Title: "霧笛法"},
	{ID: "霧笛則", Num: "昭和三十年運輸省令第五号", Title: "霧笛法施行規則"},
	{ID: "かもめ", Num: "令和二年法律第六号", Title: "かもめ及びうみねこの保護に関する法律", OtherNames: []string{"かもめ保護法"}},
	{ID: "浮標", Num: "明治四十年法律第七号", Title: "明治四十年法律第七号（浮標ニ関スル法律）"},
	{ID: "双子1", Num: "昭和二十年法律第八号", Title: "双子法"},
	{ID: "双子2", Num: "令和三年法律第九号", Title: "双子法"},
	{ID: "浮標則", Num: "平成九年総理府・運輸省令第一号", Title: "浮標規則"},
}

var catalog = ref.NewLaws(invented)

func sentence(text string) string { return "<Sentence>" + text + "</Sentence>" }

// article takes one argument a paragraph: its words, then its items after |, then any markup after #.
func article(num string, paragraphs ...string) string {
	xml := `<Article Num="` + num + `"><ArticleCaption>（第九十九条の見出し）</ArticleCaption>`
	for i, paragraph := range paragraphs {
		paragraph, markup, _ := strings.Cut(paragraph, "#")
		lines := strings.Split(paragraph, "|")
		xml += fmt.Sprintf(`<Paragraph Num="%d"><ParagraphSentence>%s</ParagraphSentence>`, i+1, sentence(lines[0]))
		for j, item := range lines[1:] {
			xml += fmt.Sprintf(`<Item Num="%d"><ItemSentence>%s</ItemSentence></Item>`, j+1, sentence(item))
		}
		xml += markup + "</Paragraph>"
	}
	return xml + "</Article>"
}

func table(rows ...string) string {
	xml := "#<TableStruct><Table>"
	for _, row := range rows {
		xml += "<TableRow>"
		for cell := range strings.SplitSeq(row, "|") {
			xml += "<TableColumn>" + sentence(cell) + "</TableColumn>"
		}
		xml += "</TableRow>"
	}
	return xml + "</Table></TableStruct>"
}

func document(tb testing.TB, before, main, after string) *law.Document {
	tb.Helper()
	file, err := law.Split("<Law><LawNum>x</LawNum><LawBody>" + before + "<MainProvision>" + main + "</MainProvision>" + after + "</LawBody></Law>")
	must(tb, err)
	return file.Document
}

func analyse(tb testing.TB, self int, doc *law.Document, place law.Place) *ref.Analysis {
	tb.Helper()
	a, err := ref.NewResolver(doc, &invented[self], catalog).Provision(doc.Find(place))
	must(tb, err)
	return a
}

func position(p law.Address) string {
	return strings.TrimRight(p.Num.String()+"/"+law.WholeNum(p.Paragraph).String()+"/"+p.Item.String(), "/")
}

// targets writes each reference as law:article/paragraph/item, or as its doubt.
func targets(a *ref.Analysis) string {
	var out []string
	for _, r := range a.References {
		target := r.Law.ID + ":"
		if r.Suppl != 0 {
			target += fmt.Sprintf("附%d,", r.Suppl)
		}
		if r.Title != "" {
			target += strings.Replace(law.Arabic(r.Title), "第", "", 1)
		}
		if target += r.Division + position(r.Address); r.IsRange() {
			target += "~" + position(r.Through)
		}
		if !r.Certain() {
			target = "?" + r.Doubt.String()
		}
		out = append(out, target)
	}
	return strings.Join(out, " ")
}

// inArticleFive puts the words in 第五条第三項 of a law whose first article defines some short names.
func inArticleFive(tb testing.TB, self int, words string) *ref.Analysis {
	tb.Helper()
	main := article("1", "かもめ及びうみねこの保護に関する法律（令和二年法律第六号。以下「保護法」という。）と、霧笛法（以下この条において「笛法」という。）と、改正前の霧笛法（以下「旧法」という。）") +
		article("3", "甲") + article("4", "甲") + article("4_2", "甲") + article("5", "甲|一|二", "乙", words, "丁") + article("6", "甲")
	return analyse(tb, self, document(tb, "", main, ""), law.Place{Num: "5"})
}

func TestReferencesInAnAct(t *testing.T) {
	for _, c := range []struct{ words, want string }{
		{"第三条の二の三第一項第四号の二", "灯台:3の2の3/1/4の2"},
		{"霧笛法第七百九条及び第七百十条", "霧笛:709 霧笛:710"},
		{"第二条第二項第二号及び第六項第五号", "灯台:2/2/2 灯台:2/6/5"},
		{"霧笛法第二条（定義）、第三条第一項ただし書（同条第四項において準用する場合を含む。）、第二項並びに第八条各号", "霧笛:2 霧笛:3/1 霧笛:3/4 霧笛:3/2 霧笛:8"},
		{"霧笛法第二条第一号イからハまで及び第二号", "霧笛:2//1 霧笛:2//2"},
		{"霧笛法第二条から第四条まで", "霧笛:2~4 霧笛:4"},
		{"第一項第一号から第二号を控除した額", "灯台:5/1/1 灯台:5/1/2"},
		{"霧笛法第二条の規定は、第三条", "霧笛:2 灯台:3"},
		{"第三条又は第二項", "灯台:3 灯台:5/2"},
		{"霧笛法第九条及び第三条", "霧笛:9 ?ambiguous"},
		{"霧笛法第九条（第二項を除く。）", "霧笛:9 霧笛:9/2"},
		{"霧笛法第九条（第二項において準用する場合を含む。）", "霧笛:9 灯台:5/2"},
		{"霧笛法第二章（第十条を除く。）", "霧笛:第二章 霧笛:10"},
		{"霧笛法（第十条を除く。）", "霧笛:10"},
		{"第三条において準用する霧笛法第二条又は第四条において準用する保護法第一条", "灯台:3 霧笛:2 灯台:4 かもめ:1"},

		{"前条、次条第二項、前項及び次項", "灯台:4の2 灯台:6/2 灯台:5/2 灯台:5/4"},
		{"前三条及び前各項", "灯台:3~4の2 灯台:5/1~5/2"},
		{"前四条", "?no_antecedent"},
		{"次に掲げるもの|次号|甲|前各号及び第一号", "灯台:5/3/2 灯台:5/3/1~5/3/2 灯台:5/3/1"},
		{"霧笛法第二条第一項の届出は、同条第二項、同項第三号及び同法第九条", "霧笛:2/1 霧笛:2/2 霧笛:2/2/3 霧笛:9"},
		{"霧笛法の規定により同法施行規則第五条", "霧笛則:5"},
		{"甲（霧笛法第二条の甲をいう。）及び乙（同条第二項の乙をいう。）", "霧笛:2 霧笛:2/2"},
		{"第三条の甲（霧笛法第二条の甲をいう。）は、同条", "灯台:3 霧笛:2 ?ambiguous"},
		{"第三条（第六条において準用する場合を含む。）の甲は、同条", "灯台:3 灯台:6 灯台:3"},
		{"同項", "?no_antecedent"},

		{"保護法第二条とかもめ保護法第三条とかもめ及びうみねこの保護に関する法律第四条", "かもめ:2 かもめ:3 かもめ:4"},
		{"笛法第二条", "?unknown_law"},
		{"港の保有するかもめ及びうみねこの保護に関する法律第二条", "?unknown_law"},
		{"港に係る霧笛法（平成二年法律第九十号）と、港に係る霧笛法第二条と、霧笛法第三条", "?unknown_law ?unknown_law 霧笛:3"},
		{"霧笛法（千九百五十三年立法第四号。以下「琉球霧笛法」という。）第二条、琉球霧笛法第三条と、霧笛法第四条", "?unknown_law ?unknown_law 霧笛:4"},
		{"霧笛法（昭和三十年法律第四号。以下「霧法」という。）第二条及び霧法第三条", "霧笛:2 霧笛:3"},
		{"「霧法」とは、霧笛法をいう。霧法第三条", "霧笛:3"},
		{"霧笛法（昭和三十年法律第四号）の規定", "霧笛:"},
		{"霧笛法（大正元年法律第九十号）第二条と霧笛法第三条", "?unknown_law ?unknown_law"},
		{"かもめ及びうみねこの保護に関する法律（大正元年法律第九十号）第二条とかもめ及びうみねこの保護に関する法律第三条", "?unknown_law ?unknown_law"},
		{"浮標規則（平成九年総理府令・運輸省令第一号）第二条", "浮標則:2"},
		{"昭和三十年法律第四号第二条", "霧笛:2"},
		{"双子法第二条", "?unknown_law"},
		{"双子法（昭和二十年法律第八号）第二条と双子法第三条", "双子1:2 双子1:3"},
		{"港湾霧笛法第二条及び第三条", "?unknown_law ?unknown_law"},
		{"くじらの保護に関する法律第二条", "?unknown_law"},
		{"旧法第二条、改正前の霧笛法第三条及び第四条", "?former_text ?former_text ?former_text"},
		{"旧霧笛法第九条", "?former_text"},
		{"改正前の灯台法第四条（第三条に係る部分に限る。）", "?former_text ?former_text"},
		{"共同法人、同条約、第一号被保険者、様式第一号及び第二号、前条件", ""},
		{"第三条の二以上の事業と第四条の二分の一", "灯台:3 灯台:4"},

		{"附則第三条及び第四条", "灯台:附-1,3 灯台:附-1,4"},
		{"附則第二項と霧笛法附則第三条", "灯台:附-1,/2 霧笛:附-1,3"},
		{"別表第一の二及び霧笛法別表第三の二の項", "灯台:別表1の2 霧笛:別表3"},
		{"浮標ニ関スル法律第三条ノ二乃至第五条及第七条ノ規定", "浮標:3の2~5 浮標:5 浮標:7"},

		{"霧笛法第二条第三項中「第九条」とあるのは「第三条」と、同条第四項中「前項」とあるのは「灯台法第六条」と、第八条中", "霧笛:2/3 霧笛:9 ?quoted 霧笛:2/4 霧笛:2/3 灯台:6 ?ambiguous"},
		{"第四条中「前条」とあるのは「第六条」と", "灯台:4 灯台:3 灯台:6"},
		{"「第三条の届出」と表示する", "?quoted"},
		{"霧笛法第二条の規定を準用する。次の表の上欄に掲げる同法の規定中の字句" + table("第二条第二項|前項|第三条"), "霧笛:2 霧笛: 霧笛:2/2 霧笛:2/1 ?quoted"},
		{"次の表のとおり" + table("霧笛法|第二条"), "?ambiguous"},
		{"次に掲げる霧笛法の規定|第二条", "霧笛:2"},
		{"霧笛法の一部を次のように改正する。|第二条を削る。", "?amending_law"},
	} {
		if got := targets(inArticleFive(t, 0, c.words)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.words, got, c.want)
		}
	}
}

func TestReferencesInAnOrdinance(t *testing.T) {
	for _, c := range []struct{ words, want string }{
		{"法第二条、令第三条及び規則第四条", "灯台:2 灯台令:3 ?unknown_law"},
		{"方法第二条", "?unknown_law"},
		{"法第二条において準用する第三条", "灯台:2 ?ambiguous"},
		{"第四条中「第九条」とあるのは", "灯台則:4 ?quoted"},
		{"この省令第三条", "灯台則:3"},
	} {
		if got := targets(inArticleFive(t, 2, c.words)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.words, got, c.want)
		}
	}
}

func TestReferencesInTheSupplementaryProvisionsOfAnAmendment(t *testing.T) {
	for _, c := range []struct {
		words, want string
		modifies    bool
	}{
		{"第一条の規定", "?amending_law", false},
		{"附則第一条及び前条", "灯台:附1,1 灯台:附1,1", false},
		{"新法第一条の規定は、施行日以後の届出について適用する。", "灯台:1", true},
		{"新法第一条の規定の適用については、", "灯台:1", true},
		{"新法第一条の届出とみなす。", "灯台:1", false},
		{"この法律による改正前の第一条", "?former_text", false},
		{"灯台法第一条の改正規定", "", false},
		{"五年改正規定による改正後の灯台法第一条の規定は、適用しない。", "灯台:1", true},
		{"かもめ保護法第一条", "?unknown_law", false}, // no law of that name existed yet
	} {
		suppl := `<SupplProvision AmendLawNum="平成一二年四月一日法律第九号">` + article("1", "改正後の灯台法（以下「新法」という。）") + article("2", c.words) + "</SupplProvision>"
		a := analyse(t, 0, document(t, "", article("1", "甲"), suppl), law.Place{Suppl: 1, Num: "2"})
		if got := targets(a); got != c.want || slices.ContainsFunc(a.References, func(r ref.Reference) bool { return r.Modifies }) != c.modifies {
			t.Errorf("%s\n got %s\nwant %s, modifying: %v", c.words, got, c.want, c.modifies)
		}
	}
}

// A law that replaces one of its own title names the old one, with its number, before its amendments do.
func TestATitleThatTwoLawsHave(t *testing.T) {
	const (
		lighthouse, twin = 0, 8
		replaces         = "灯台法（明治元年法律第九十号）及び双子法（昭和二十年法律第八号）の全部を改正する。"
	)
	for _, c := range []struct {
		self                 int
		amended, words, want string
	}{
		{lighthouse, "", "灯台法第一条", "灯台:1"},
		{lighthouse, "", "灯台法（明治元年法律第九十号）は、廃止する。灯台法第一条", "?unknown_law ?unknown_law"},
		{lighthouse, "", "改正後の灯台法（以下「新法」という。）第一条及び新法第二条", "灯台:1 灯台:2"},
		{lighthouse, "令和五年一月一日法律第一号", "灯台法第一条及び新灯台法第二条", "灯台:1 灯台:2"},
		{lighthouse, "令和五年一月一日法律第一号", "改正前の灯台法第一条", "?former_text"},
		{lighthouse, "令和五年一月一日法律第一号", "灯台法（明治元年法律第九十号）第一条と灯台法第二条", "?unknown_law ?unknown_law"},
		{lighthouse, "", "双子法第一条", "双子1:1"},
		{lighthouse, "令和五年一月一日法律第一号", "双子法第一条", "?unknown_law"},
		{twin, "令和五年一月一日法律第一号", "双子法第一条", "双子2:1"},
	} {
		suppl := `<SupplProvision AmendLawNum="` + c.amended + `">` + article("1", "改正後の灯台法（以下「新灯台法」という。）") + article("2", c.words) + "</SupplProvision>"
		doc := document(t, "<EnactStatement>"+replaces+"</EnactStatement>", article("1", "甲"), suppl)
		if got := targets(analyse(t, c.self, doc, law.Place{Suppl: 1, Num: "2"})); got != c.want {
			t.Errorf("%s, in the 附則 of %q\n got %s\nwant %s", c.words, c.amended, got, c.want)
		}
	}
}

func TestRelations(t *testing.T) {
	for _, c := range []struct {
		self        int
		words, want string
	}{
		{2, "法第二条の国土交通省令で定める事項は、法第三条の届出とする。", "implements cites"},
		{2, "事業者が法第二条前段の規定により示す事項は、次のとおりとする。", "implements"},
		{2, "届出は、法第二条の港でする。", "cites"},
		{0, "第三条及び第四条の規定は、第六条の届出について準用する。", "applies applies cites"},
		{0, "次の者は、罰金に処する。|第三条の規定に違反した者", "penalty"},
	} {
		var got []string
		for _, r := range inArticleFive(t, c.self, c.words).References {
			got = append(got, r.Relation.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.words, got, c.want)
		}
	}
}

func TestDelegations(t *testing.T) {
	a := inArticleFive(t, 0, "その他国土交通省令で定める物、内閣府令・財務省令で定める額、政令の定めるところ、この政令で定める日、条例で定める数、最高裁判所規則で定める事項")
	var got []string
	for _, d := range a.Delegations {
		got = append(got, fmt.Sprint(d.Raw, d.IssuedAs(&invented[2]), d.IssuedAs(&ref.Law{Num: "平成十年総理府・大蔵省令第一号"})))
	}
	want := []string{"国土交通省令で定めるtrue false", "内閣府令・財務省令で定めるfalse true", "政令の定めるfalse false", "条例で定めるfalse false", "最高裁判所規則で定めるfalse false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParentsAreTheAuthorityAndNotTheOccasion(t *testing.T) {
	statement := "<EnactStatement>霧笛法（昭和三十年法律第四号）の施行に伴い、並びに灯台法（平成十年法律第一号）第二条及び灯台法施行令の規定に基づき、この省令を定める。</EnactStatement>"
	parents := analyse(t, 2, document(t, statement, article("1", "甲"), ""), law.Place{Kind: law.Enactment}).Parents()
	if !slices.Equal(parents, []*ref.Law{&invented[0], &invented[1]}) {
		t.Errorf("got %v", parents)
	}
}

func TestMemoAnalysesOnlyWhatMayDiffer(t *testing.T) {
	const define, use = "霧笛法（以下「法」という。）", "法第一条及び前条"
	rest := article("3", use) + article("4", "甲") + article("5", "甲") + article("6", "甲")
	var memo ref.Memo[string]
	for _, c := range []struct {
		main, want string
		analysed   int
	}{
		{article("1", define) + article("2", "甲") + rest, "霧笛:1 灯台:2", 6},
		{article("1", define) + article("2", "乙") + rest, "霧笛:1 灯台:2", 1},
		{article("1", define) + article("2_2", "甲") + rest, "霧笛:1 灯台:2の2", 4},
		{article("1", "かもめ保護法（以下「法」という。）") + article("2", "甲") + rest, "かもめ:1 灯台:2", 6},
	} {
		analysed := 0
		got, err := memo.Digest(ref.NewResolver(document(t, "", c.main, ""), &invented[0], catalog), func(_ int, a *ref.Analysis) string {
			analysed++
			return targets(a)
		})
		if must(t, err); got[2] != c.want || analysed != c.analysed {
			t.Errorf("got %s after %d analyses, want %s after %d", got[2], analysed, c.want, c.analysed)
		}
	}
}

func FuzzResolver(f *testing.F) {
	for _, seed := range []string{
		"霧笛法（昭和三十年法律第四号。以下「法」という。）第二条（第一項を除く。）から第四条まで", "同法第五条中「前項（」とあるのは「同号）」と、",
		"「法」とは、霧笛法をいう|前各号|別表第一の二の項", "技術的読替え" + table("霧笛法|第一条|前条|次項"), "（（「（第一条（１）及びロ）第二号", "内閣府令・財務省令で定める",
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, words string, self uint8) {
		body := article("1", words, words) + article("2", words)
		file, err := law.Split(`<Law><LawNum>x</LawNum><LawBody><MainProvision>` + body + `</MainProvision><SupplProvision AmendLawNum="平成九年法律第一号">` + body + "</SupplProvision></LawBody></Law>")
		if err != nil {
			return
		}
		resolver := ref.NewResolver(file.Document, &invented[int(self)%len(invented)], catalog)
		for i := range file.Provisions {
			a, err := resolver.Provision(i)
			if err != nil {
				return
			}
			for _, r := range a.References {
				if r.Raw() == "" || r.Law == nil || r.Certain() && r.Law.ID == "" {
					t.Fatalf("%q gives %+v", words, r)
				}
			}
		}
		for i := range words {
			if s := words[i:]; max(law.ScanChain(s, law.Draft).Size, ref.ScanLawNumber(s), ref.Qualifiers(s), ref.Closing(s, 99)) > len(s) {
				t.Fatalf("a scan runs past %q", s)
			}
		}
	})
}
