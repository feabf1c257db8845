package acceptance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

var (
	citationSeed = flag.Uint64("citation-seed", 1, "the seed of the generated citations")
	citationLaws = flag.Int("citation-laws", 500, "how many laws the generated citations are drawn from")
)

func digits(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }

// writer invents sentences that cite real laws.
type writer struct {
	*rand.Rand
	tb      testing.TB
	session *source.Session
	laws    []*mirror.Law
}

// planted is a sentence whose last citation has a known verdict.
type planted struct {
	sentence, status string
	lawID            string // "" where the verdict needs none
	article          string
	// after is how many characters follow the citation. A quotation among them may cite other laws.
	after int
}

// unknownLaw is the right status of a word joined to a real name, which may be an invented title or a noun.
const unknownLaw = "not_found or ambiguous"

func newWriter(tb testing.TB, rig *mcptest.Rig) writer {
	tb.Helper()
	session := rig.Source.Begin()
	tb.Cleanup(session.End)
	laws, err := session.Mirror.Laws()
	if err != nil {
		tb.Fatal(err)
	}
	return writer{rand.New(rand.NewPCG(*citationSeed, 0)), tb, session, laws} //nolint:gosec // seeded on purpose
}

func (w writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// anyLaw returns a law and a name that means only it: half the time a well-known one.
func (w writer) anyLaw() (*source.Text, string) {
	for {
		l := w.laws[w.IntN(len(w.laws))]
		name := strings.TrimSuffix(l.Revisions[0].Title, "　抄")
		if short := l.Revisions[0].Abbreviations(); len(short) > 0 && w.IntN(2) == 0 {
			name = w.pick(short...)
		}
		if all := abbrev.All(); w.IntN(2) == 0 {
			e := all[w.IntN(len(all))]
			name = w.pick(e.Title, e.Abbr)
		}
		if id, err := w.session.ResolveLocally(name, ""); err == nil && id.Law != nil && len(name) > len("民") {
			if text, err := w.session.Load(w.tb.Context(), id, ""); err == nil && text.Find(law.Place{Num: "1"}) >= 0 && !w.isExcerpt(text) {
				return text, name
			}
		}
	}
}

// isExcerpt reports whether e-Gov has only a part of a law, so that no number is known to be wrong.
func (w writer) isExcerpt(text *source.Text) bool {
	excerpt, err := text.MainIsExcerpt()
	if err != nil {
		w.tb.Fatal(err)
	}
	return excerpt
}

var arabic = regexp.MustCompile(`[0-9]+`)

// chain writes an article, paragraph and item in one of the usual styles.
func (w writer) chain(article law.Num, paragraph int, item law.Num) string {
	s := article.Label("条")
	if paragraph > 0 {
		s += fmt.Sprintf("第%d項", paragraph)
	}
	if item != "" {
		s += item.Label("号")
	}
	switch w.IntN(6) {
	case 0:
		return arabic.ReplaceAllStringFunc(s, func(n string) string { v, _ := strconv.Atoi(n); return law.Kanji(v) })
	case 1:
		s = arabic.ReplaceAllString(s, " $0 ")
	case 2, 3:
		if s = s[len("第"):]; !strings.Contains(string(article), "_") {
			s = strings.ReplaceAll(s, "第", "")
		}
	}
	if w.IntN(3) == 0 {
		s = strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' {
				return r - '0' + '０'
			}
			return r
		}, s)
	}
	return s
}

// cite writes a law's name and a chain, directly or by way of a list, 同法 or a short name.
func (w writer) cite(text *source.Text, name, chain string) string {
	lead := w.pick("", "", "この点、", "本件では", "判例によれば", "なお", "当社は、", "上記", "- ", "1. ", "根拠：", "以上から、現行", "また、実務上")
	switch style := w.IntN(12); {
	case style == 0:
		return lead + "「" + name + "」" + chain
	case style == 1:
		return lead + "『" + name + "』 " + chain
	case style == 2:
		return lead + "**" + name + "**" + w.pick("", " ", "\n") + chain
	case style == 3:
		return lead + name + "（" + w.pick(text.Revision.Num, law.Arabic(text.Revision.Num)) + "）" + chain
	case style == 4:
		return lead + name + "第1条" + w.pick("、", "及び", "・", "並びに", "や") + chain
	case style == 5 && text.Revision.Type == "Act" && strings.HasSuffix(name, "法"):
		return lead + name + "が適用される。そして同法" + chain
	case style == 6:
		return lead + name + "（以下「本件法」という。）が適用される。本件法" + chain
	}
	return lead + name + chain
}

func (w writer) ending() string {
	return w.pick("。", "に基づき請求する。", "の規定による。", "を参照。", "違反となる。", "により、3年以内に届け出る。", "（詳細は後述）による。", "（以下「本条」という。）による。")
}

// sentences returns true citations of a law, and errors of each status that it lends itself to.
func (w writer) sentences(text *source.Text, name string) (all []planted) {
	var live, deleted []int
	for i, p := range text.Provisions {
		if p.Kind != law.Article || p.Suppl != 0 || text.Find(p.Place) != i {
			continue
		}
		if xml, _ := text.XML(i); strings.Contains(xml, ">削除<") && law.IsDeleted(w.node(text, i)) {
			deleted = append(deleted, i)
		} else if !strings.Contains(string(p.Num), ":") {
			live = append(live, i)
		}
	}
	add := func(status string, num law.Num, chain, rest string) {
		all = append(all, planted{w.cite(text, name, chain) + rest, status, text.Identity.ID, num.String(), len([]rune(rest))})
	}
	if len(deleted) > 0 {
		num, _ := text.Provisions[deleted[w.IntN(len(deleted))]].Num.Bounds()
		add("deleted", num, w.chain(num, 0, ""), w.ending())
	}
	for n := range min(len(live), 8) {
		i := live[w.IntN(len(live))]
		num, article := text.Provisions[i].Num, w.node(text, i)
		paragraphs := article.All("Paragraph")
		paragraph := paragraphs[w.IntN(len(paragraphs))]
		number, _ := strconv.Atoi(paragraph.Attr("Num"))
		if law.IsDeleted(paragraph) || article.Numbered("Paragraph", law.Num(paragraph.Attr("Num"))) != paragraph {
			continue
		}
		var item law.Num
		if items := paragraph.All("Item"); len(items) > 0 {
			if it := items[w.IntN(len(items))]; !law.IsDeleted(it) && arabic.MatchString(it.Attr("Num")) && !strings.Contains(it.Attr("Num"), ":") {
				item = law.Num(it.Attr("Num"))
			}
		}
		caption, quote := law.Caption(article), w.passage(paragraph)
		add("found", num, w.chain(num, number*min(len(item)+w.IntN(2), 1), item), w.ending())
		if caption != "" && n%2 == 0 {
			add("found", num, w.chain(num, 0, "")+caption, "による。")
		} else if quote != nil {
			add("found", num, w.chain(num, number, ""), w.quoting(string(quote[:6])+w.pick(string(quote[6:9]), "…", "（中略）")+string(quote[9:])))
		}
		switch other := law.Caption(w.node(text, live[w.IntN(len(live))])); {
		case n == 0:
			absent := law.Num(w.pick(strconv.Itoa(2000+w.IntN(999)), string(num)+"_98"))
			add("not_found", absent, w.chain(absent, 0, ""), w.ending())
		case n == 1 && w.IntN(2) == 0:
			add("not_found", num, w.chain(num, len(paragraphs)+1+w.IntN(3), ""), w.ending())
		case n == 1:
			add("not_found", num, w.chain(num, number, law.Num(strconv.Itoa(len(paragraph.All("Item"))+200))), w.ending())
		case n < 5 && caption != "" && other != "" && !strings.Contains(caption+divisionTitles(text, i), strings.Trim(other, "（）")):
			add("caption_mismatch", num, w.chain(num, 0, "")+other, "による。")
		case n >= 5 && quote != nil:
			add("quote_mismatch", num, w.chain(num, number, ""), w.quoting(string(quote[:7])+w.pick("著しく", "おおむね常に", "九十九日以内に")+string(quote[7:])))
		}
	}
	return append(all, w.withoutLaw(name)...)
}

// withoutLaw returns the errors that lead to no law.
func (w writer) withoutLaw(name string) []planted {
	chain := w.chain(law.Num(strconv.Itoa(1+w.IntN(30))), 0, "")
	all := []planted{{status: "not_checked", sentence: w.pick(w.pick("旧", "改正前の")+name+chain, "横浜市屋外広告物条例"+chain, "法人税基本通達9-2-"+digits(1+w.IntN(40)),
		fmt.Sprintf("%s平成%d年%d月%d日", w.pick("最判", "最二小決", "大阪高判", "東京地裁"), 1+w.IntN(30), 1+w.IntN(12), 1+w.IntN(28))) + "を参照。"}}
	all = append(all, planted{status: "ambiguous", sentence: w.pick("法"+chain, "インボイス"+chain, "商法（明治29年法律第89号）"+chain) + "による。"})
	if !strings.ContainsAny(name, "のに・ノ") && strings.HasSuffix(name, "法") {
		all = append(all, planted{status: unknownLaw, sentence: w.pick("宇宙", "海上", "ネット", "臨時") + name + chain + "による。"})
	}
	return all
}

func divisionTitles(text *source.Text, i int) (titles string) {
	for _, d := range text.Ancestors(text.Provisions[i].Division) {
		titles += d.Title
	}
	return titles
}

func (w writer) node(text *source.Text, i int) *law.Node {
	n, err := text.Node(i)
	if err != nil {
		w.tb.Fatal(err)
	}
	return n
}

var unbracketed = regexp.MustCompile(`[^「」『』（）〔〕]{20,}`)

// passage returns some words of a paragraph, cut outside numbers, or nil.
func (w writer) passage(paragraph *law.Node) []rune {
	words := []rune(unbracketed.FindString(paragraph.Child("ParagraphSentence").Child("Sentence").Text()))
	words = words[:min(len(words), 20+w.IntN(40))]
	if len(words) == 0 || strings.ContainsAny(string(words[5:10])+string(words[len(words)-1:]), "〇一二三四五六七八九十百千０１２３４５６７８９") {
		return nil
	}
	return words
}

func (w writer) quoting(words string) string {
	return fmt.Sprintf(w.pick("は「%s」と規定する。", "は、「%s」と定めている。", "には『%s』とある。", "によれば、「%s」とされる。", "にいう「%s」に当たる。"), words)
}

func TestVerifyTextOnGeneratedCitations(t *testing.T) {
	rig := reference(t)
	w := newWriter(t, rig)
	total, wrong := map[string]int{}, map[string]int{}
	for range *citationLaws {
		var draft strings.Builder
		sentences := w.sentences(w.anyLaw())
		for _, p := range sentences {
			draft.WriteString(p.sentence + "\n\n")
		}
		citations, end := verifyText(t, rig, draft.String()).Citations, 0
		for _, p := range sentences {
			end += len([]rune(p.sentence)) + 2
			var got checkedCitation
			alarmed := false
			for ; len(citations) > 0 && citations[0].Offset < end; citations = citations[1:] {
				if citations[0].Offset >= end-2-p.after {
					continue
				}
				alarmed = alarmed || got.Status != "" && got.Status != "found" && got.Status != "deleted" // 第1条 may be
				got = citations[0]
			}
			if total[p.status]++; !slices.Contains(strings.Split(p.status, " or "), got.Status) || p.lawID != "" && (got.LawID != p.lawID || got.Article != p.article || alarmed) {
				wrong[p.status]++
				t.Logf("want %s: %s\n%+v", p.status, p.sentence, got)
			}
		}
	}
	for _, status := range []string{"found", "not_found", "deleted", "caption_mismatch", "quote_mismatch", "ambiguous", "not_checked", unknownLaw} {
		allowed := 0.01
		if status == "found" {
			allowed = 0.003
		}
		share := float64(wrong[status]) / float64(total[status])
		if t.Logf("%-16s %d of %d judged otherwise (%.2f%%)", status, wrong[status], total[status], 100*share); total[status] < 100 || share >= allowed {
			t.Errorf("%s: too few cases, or more than %.1f%% wrong", status, 100*allowed)
		}
	}
}

// BenchmarkVerifyText shows the time for each character as a text grows.
func BenchmarkVerifyText(b *testing.B) {
	rig := reference(b)
	w := newWriter(b, rig)
	var generated strings.Builder
	for generated.Len() < 700_000 {
		for _, p := range w.sentences(w.anyLaw()) {
			generated.WriteString(p.sentence + "\n")
		}
	}
	for _, c := range []struct{ name, unit string }{
		{"citations", generated.String()}, {"list", "民法1条、"}, {"brackets", "民法1条（"}, {"quotes", "民法1条は「"}, {"kanji", "法"}, {"digits", "1、"},
		{"divisions", "第1章\n"}, {"branches", "2の"},
	} {
		text := []rune(strings.Repeat(c.unit, 200_000/len([]rune(c.unit))+1))
		for _, size := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				call := []byte(`{"text":` + strconv.Quote(string(text[:size])) + `}`)
				for b.Loop() {
					if result := rig.Server.Call(b.Context(), "verify_text", call); result.Err != nil {
						b.Fatal(result.Err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/char")
			})
		}
	}
}
