package reader

import (
	"html"
	"html/template"
	"path"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// typesetter writes a provision's tree as HTML. It is code and not a template because a page has tens of
// thousands of elements. Everything that comes from the law goes through text.
type typesetter struct {
	out   strings.Builder
	marks map[*law.Node][]mark
	// figure returns the URL of a figure, or "" if it cannot be had. It may be nil.
	figure func(src string) string
	// titleHref, if set, makes the provision's title a link.
	titleHref string
	// ids, unless it is nil, gives paragraphs and items ids, and holds those that are taken.
	ids    map[string]bool
	window window

	label     string // HTML that goes before the next line: 第四条, ２, イ
	paragraph int
	quoting   int // how many tables and quotations are open. Their paragraphs are not the provision's own
	inLink    bool
}

// typeset returns the HTML of a provision, paragraph or item.
func (t *typesetter) typeset(n *law.Node) template.HTML {
	t.out.Reset()
	t.block(n)
	return template.HTML(t.out.String())
}

func (t *typesetter) raw(parts ...string) {
	for _, part := range parts {
		t.out.WriteString(part)
	}
}

func (t *typesetter) text(s string) { t.out.WriteString(html.EscapeString(s)) }

func (t *typesetter) block(n *law.Node) {
	if isLabel(n) {
		t.addLabel(n)
		return
	}
	whole := isLine(n) || n.Tag == "Fig"
	end, shown := t.window.enter(n, whole)
	switch {
	case !shown:
		t.label = ""
	case n.Tag == "Table":
		t.table(n)
	case whole:
		t.line(n)
	default:
		t.container(n)
	}
	t.window.position = end
}

// isLabel reports whether a node is the number that opens a line.
func isLabel(n *law.Node) bool {
	switch n.Tag {
	case "ArticleTitle", "ParagraphNum", "ItemTitle", "ClassTitle", "RemarksLabel":
		return true
	}
	return strings.HasPrefix(n.Tag, "Subitem") && strings.HasSuffix(n.Tag, "Title")
}

// isLine reports whether a node holds words, and not further lines.
func isLine(n *law.Node) bool {
	if n.Tag == "" || n.Tag == "Column" || strings.HasSuffix(n.Tag, "Sentence") {
		return true
	}
	for _, c := range n.Children {
		if c.Tag == "" || inlineTags[c.Tag] != "" {
			return true
		}
	}
	return false
}

func (t *typesetter) addLabel(n *law.Node) {
	words := html.EscapeString(n.Text())
	switch {
	case words == "":
	case n.Tag != "ArticleTitle" || t.quoting > 0:
		t.label += `<span class="num">` + words + "</span>　"
	case t.titleHref != "":
		t.label += `<a class="title" href="` + html.EscapeString(t.titleHref) + `">` + words + "</a>　"
	default:
		t.label += `<b class="title">` + words + "</b>　"
	}
}

func (t *typesetter) line(n *law.Node) {
	class := "line"
	if strings.HasSuffix(n.Tag, "Caption") || strings.HasSuffix(n.Tag, "Title") || n.Tag == "RelatedArticleNum" {
		class = "caption"
	}
	label := ""
	if n.Tag != "ParagraphCaption" { // it stands above the number
		label, t.label = t.label, ""
	}
	t.raw(`<div class="`, class, `">`, label)
	t.inline(n)
	t.raw("</div>")
}

// flushLabel gives a waiting label a line of its own.
func (t *typesetter) flushLabel() {
	if t.label != "" {
		t.raw(`<div class="line">`, t.label, "</div>")
		t.label = ""
	}
}

func (t *typesetter) container(n *law.Node) {
	class, id := "", ""
	switch tag := n.Tag; {
	case tag == "Paragraph":
		class, id = "paragraph", t.startParagraph(n)
	case tag == "Item":
		t.flushLabel()
		class, id = "item", partID(t.paragraph, n.Number())
	case strings.HasPrefix(tag, "Subitem"), strings.HasPrefix(tag, "Sublist"), tag == "List", tag == "Class":
		t.flushLabel()
		class = "item"
	case tag == "AmendProvision", tag == "NewProvision", tag == "Remarks":
		t.flushLabel()
		class = "inset"
		t.quoting++
		defer func() { t.quoting-- }()
	}
	t.raw(`<div class="`, class, `"`)
	if t.claim(id) {
		t.raw(` id="`, html.EscapeString(id), `" data-part="`, html.EscapeString(t.partLabel(n)), `"`)
	}
	t.raw(">")
	if id != "" {
		t.mergedIDs(n)
	}
	for _, c := range n.Children {
		t.block(c)
	}
	t.flushLabel()
	t.raw("</div>")
}

// claim reports whether an id may be written, and then takes it.
func (t *typesetter) claim(id string) bool {
	if id == "" || t.ids == nil || t.quoting > 0 || t.ids[id] {
		return false
	}
	t.ids[id] = true
	return true
}

// mergedIDs lets a link to the third or fourth item land on 二から四まで　略.
func (t *typesetter) mergedIDs(n *law.Node) {
	for _, num := range n.Number().Rest() {
		id := partID(t.paragraph, num)
		if n.Tag == "Paragraph" {
			id = partID(num.Head(), "")
		}
		if t.claim(id) {
			t.raw(`<span class="merged" id="`, html.EscapeString(id), `"></span>`)
		}
	}
}

// startParagraph returns a paragraph's id. Old laws print no numbers, so it supplies one.
func (t *typesetter) startParagraph(n *law.Node) string {
	if t.quoting > 0 {
		return ""
	}
	t.paragraph = n.Number().Head()
	if t.paragraph > 1 && n.Child("ParagraphNum").Text() == "" {
		t.label += `<span class="num supplied" title="原文には項番号がありません">` + html.EscapeString(string(n.Number())) + "</span>　"
	}
	return partID(t.paragraph, "")
}

func (t *typesetter) partLabel(n *law.Node) string {
	a := law.Address{Paragraph: t.paragraph}
	if n.Tag == "Item" {
		a.Item = n.Number()
	}
	return a.PartLabel()
}

// inlineTags are the elements within a sentence that HTML has too.
var inlineTags = map[string]string{"Ruby": "ruby", "Rt": "rt", "Sup": "sup", "Sub": "sub", "Line": "u"}

// inline writes a node within a line.
func (t *typesetter) inline(n *law.Node) {
	switch element := inlineTags[n.Tag]; {
	case n.Tag == "":
		t.text(n.Text())
	case n.Tag == "Fig":
		t.fig(n.Attr("src"))
	case element != "":
		t.raw("<", element, ">")
		t.inlineChildren(n)
		t.raw("</", element, ">")
	case n.Tag == "Sentence", n.Tag == "EnactStatement", n.Tag == "TableHeaderColumn":
		t.sentence(n)
	case n.Tag == "ArithFormula", isLine(n):
		t.inlineChildren(n)
	default: // a table or a provision that the sentence quotes
		outer := t.window
		t.window = window{}
		t.quoting++
		t.block(n)
		t.quoting--
		t.window = outer
	}
}

func (t *typesetter) inlineChildren(n *law.Node) {
	for i, c := range n.Children {
		if c.Tag == "Column" && i > 0 {
			t.raw("　")
		}
		t.inline(c)
	}
}

func (t *typesetter) fig(src string) {
	href, name := "", html.EscapeString(path.Base(src))
	if t.figure != nil && !t.inLink && src != "" {
		href = html.EscapeString(t.figure(src))
	}
	switch {
	case href == "":
		t.raw(`<span class="figure">［図 `, name, ` はここには表示できません］</span>`)
	case strings.HasPrefix(figureType(src), "image/"):
		t.raw(`<a class="figure" href="`, href, `"><img loading="lazy" src="`, href, `" alt="図 `, name, `"></a>`)
	default:
		t.raw(`<a class="figure" href="`, href, `">［図 `, name, ` を開く］</a>`)
	}
}
