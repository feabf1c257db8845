package egovtest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// LawXML returns the 法令標準XML of an invented Act, from its text as it is printed. Revision.Text
// is read in the same way. A label is followed by a space of either width, and each line is one of:
//
//	制定文 内閣は、…            前文 …            目次 (made from the headings)
//	第一章 総則                 a 編, 章, 節, 款 or 目
//	（目的）                    the caption of the next article or paragraph
//	第一条の二 この法律は、…    an article; also 第五条から第七条まで 削除 and 第五条及び第六条 削除
//	２ 前項の…                  a paragraph; a line with no label is one without a number
//	一 用語 意味                an item; イ and （１） are its sub-items; further spaces make columns
//	|区分{r2}|金額{c2}|         a table row, with row and column spans
//	図 ./pict/a.jpg             a figure
//	附則                        also 附則 令和五年六月一日法律第九百十号, and 抄 at the end
//	別表第一 （第二条関係）     an appendix; also 様式第一, 別記第一, 別図第一, 付録 and 附則別表
//	<Remarks>…</Remarks>        XML, copied as it is
//
// Within a sentence, ｜瑕疵《かし》 is ruby.
func LawXML(title, text string) []byte {
	return Revision{LawID: "502AC0000000999", Title: title, Enforced: "2020-04-01", Text: text}.Bytes()
}

// Depths of the elements that stay open from line to line. Opening one closes all as deep or deeper.
const (
	depthBlock     = 0 // 本則, 附則 or an appendix
	depthDivision  = 1 // to 5
	depthArticle   = 6
	depthParagraph = 7
	depthItem      = 8 // to 10
	depthTable     = 11
)

const (
	kanjiNum = `[一二三四五六七八九十百千]+`
	branches = `(?:の` + kanjiNum + `)*`
	iroha    = "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
)

var (
	divisionLabel  = regexp.MustCompile(`^第` + kanjiNum + `([編章節款目])` + branches + `$`)
	articleLabel   = regexp.MustCompile(`^(第` + kanjiNum + `条` + branches + `)(?:(?:から|及び)(第` + kanjiNum + `条` + branches + `)(?:まで)?)?$`)
	paragraphLabel = regexp.MustCompile(`^[0-9０-９]+$`)
	appendixLabel  = regexp.MustCompile(`^(附則別表|別表|様式|別記|別図|付録)(?:第` + kanjiNum + `号?` + branches + `)?$`)
	itemLabels     = []*regexp.Regexp{
		regexp.MustCompile(`^` + kanjiNum + branches + `$`), regexp.MustCompile(`^[` + iroha + `]$`), regexp.MustCompile(`^（[０-９]+）$`),
	}
	digits = regexp.MustCompile(`[0-9]+`)
)

// nest writes XML whose elements are closed by the opening of the next.
type nest struct {
	strings.Builder
	ends [depthTable + 1]string
}

func (n *nest) closeTo(depth int) {
	for d := depthTable; d >= depth; d-- {
		n.WriteString(n.ends[d])
		n.ends[d] = ""
	}
}

func (n *nest) open(depth int, tag, attrs, head string) {
	n.closeTo(depth)
	n.WriteString("<" + tag + attrs + ">" + head + "\n")
	n.ends[depth] = "</" + tag + ">\n"
}

type typesetter struct {
	nest
	toc        nest
	tocAt      int // where the 目次 goes, or -1
	block      string
	caption    string
	paragraphs int
}

func typeset(text string) string {
	t := &typesetter{tocAt: -1}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			t.line(line)
		}
	}
	t.enterMain()
	t.closeTo(depthBlock)
	body := t.String()
	if t.tocAt < 0 {
		return body
	}
	t.toc.closeTo(depthBlock)
	return body[:t.tocAt] + element("TOC", "", element("TOCLabel", "", "目次")+t.toc.String()) + "\n" + body[t.tocAt:]
}

func (t *typesetter) line(line string) {
	words := strings.Fields(line)
	label, rest := words[0], strings.Join(words[1:], "　")
	itemLevel := slices.IndexFunc(itemLabels, func(re *regexp.Regexp) bool { return re.MatchString(label) })
	switch {
	case line[0] == '|':
		t.row(line)
	case line[0] == '<':
		t.closeTo(depthTable)
		t.WriteString(line + "\n")
	case label == "図":
		t.figure(rest)
	case label == "目次":
		t.tocAt = t.Len()
	case label == "制定文":
		t.WriteString(element("EnactStatement", "", inline(rest)) + "\n")
	case label == "前文":
		t.WriteString(`<Preamble><Paragraph Num="1"><ParagraphNum/>` + element("ParagraphSentence", "", sentences(rest)) + "</Paragraph></Preamble>\n")
	case label == "附則":
		t.supplement(words[1:])
	case appendixLabel.MatchString(label):
		t.appendix(label, rest)
	case divisionLabel.MatchString(label):
		t.division(label, rest)
	case articleLabel.MatchString(label):
		t.article(label, rest)
	case paragraphLabel.MatchString(label):
		t.paragraph(label, rest)
	case itemLevel >= 0:
		t.item(itemLevel, label, words[1:])
	case strings.HasPrefix(line, "（") && strings.HasSuffix(line, "）"):
		t.caption = line
	default:
		t.paragraph("", line)
	}
}

func (t *typesetter) enterMain() {
	if t.block == "" {
		t.block = "MainProvision"
		t.open(depthBlock, t.block, "", "")
	}
}

func (t *typesetter) supplement(words []string) {
	t.enterMain()
	var attrs string
	for _, word := range words {
		if word == "抄" {
			attrs += ` Extract="true"`
		} else {
			attrs += attr("AmendLawNum", word)
		}
	}
	t.block, t.paragraphs = "SupplProvision", 0
	t.open(depthBlock, t.block, attrs, element("SupplProvisionLabel", "", "附　則"))
}

var appendixTags = map[string][2]string{
	"別表": {"AppdxTable", "AppdxTableTitle"}, "様式": {"AppdxStyle", "AppdxStyleTitle"}, "別記": {"AppdxNote", "AppdxNoteTitle"},
	"別図": {"AppdxFig", "AppdxFigTitle"}, "付録": {"Appdx", "ArithFormulaNum"},
	"附則別表": {"SupplProvisionAppdxTable", "SupplProvisionAppdxTableTitle"},
}

func (t *typesetter) appendix(label, related string) {
	t.enterMain()
	kind := appendixLabel.FindStringSubmatch(label)[1]
	tags, depth := appendixTags[kind], depthBlock
	if kind == "附則別表" {
		depth = depthDivision
	}
	t.block = tags[0]
	t.open(depth, t.block, "", element(tags[1], "", label)+optional("RelatedArticleNum", related))
}

func (t *typesetter) division(label, title string) {
	t.enterMain()
	level := slices.Index(law.DivisionUnits, divisionLabel.FindStringSubmatch(label)[1])
	tag, num := law.DivisionTags[level], attr("Num", numOf(label))
	head := element(tag+"Title", "", inline(label+"　"+title))
	t.open(depthDivision+level, tag, num, head)
	if t.block == "MainProvision" {
		t.toc.open(depthDivision+level, "TOC"+tag, num, head)
	}
}

func (t *typesetter) article(label, text string) {
	t.enterMain()
	ends := articleLabel.FindStringSubmatch(label)
	num := numOf(ends[1])
	if ends[2] != "" {
		num += ":" + numOf(ends[2])
	}
	t.open(depthArticle, "Article", attr("Num", num), optional("ArticleCaption", t.caption)+element("ArticleTitle", "", label))
	t.caption, t.paragraphs = "", 0
	t.paragraph("", text)
}

func (t *typesetter) paragraph(label, text string) {
	t.enterMain()
	t.paragraphs++
	t.open(depthParagraph, "Paragraph", attr("Num", cmp.Or(numOf(label), strconv.Itoa(t.paragraphs))),
		optional("ParagraphCaption", t.caption)+element("ParagraphNum", "", label)+element("ParagraphSentence", "", sentences(text)))
	t.caption = ""
}

func (t *typesetter) item(level int, label string, columns []string) {
	tag, num := []string{"Item", "Subitem1", "Subitem2"}[level], numOf(label)
	if level == 1 {
		num = strconv.Itoa(strings.Index(iroha, label)/len("イ") + 1)
	}
	body := sentences(strings.Join(columns, ""))
	if len(columns) > 1 {
		body = ""
		for i, column := range columns {
			body += element("Column", fmt.Sprintf(` Num="%d"`, i+1), sentences(column))
		}
	}
	t.open(depthItem+level, tag, attr("Num", num), element(tag+"Title", "", label)+element(tag+"Sentence", "", body))
}

var spans = regexp.MustCompile(`^(.*?)(?:\{r(\d+)\})?(?:\{c(\d+)\})?$`)

func (t *typesetter) row(line string) {
	if t.ends[depthTable] == "" {
		t.WriteString("<TableStruct><Table>\n")
		t.ends[depthTable] = "</Table></TableStruct>\n"
	}
	var cells string
	for cell := range strings.SplitSeq(strings.TrimSuffix(line[1:], "|"), "|") {
		m := spans.FindStringSubmatch(cell)
		cells += element("TableColumn", attr("rowspan", m[2])+attr("colspan", m[3]), sentences(m[1]))
	}
	t.WriteString(element("TableRow", "", cells) + "\n")
}

func (t *typesetter) figure(src string) {
	t.closeTo(depthTable)
	fig := "<Fig" + attr("src", src) + "/>"
	if t.block == "AppdxStyle" {
		t.WriteString(element("StyleStruct", "", element("Style", "", fig)) + "\n")
	} else {
		t.WriteString(element("FigStruct", "", fig) + "\n")
	}
}

// numOf turns 第三条の二 into 3_2.
func numOf(label string) string {
	return strings.Join(digits.FindAllString(law.Arabic(law.Narrow(label)), -1), "_")
}
