package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// reader holds the state of reading one provision.
type reader struct {
	*Resolver
	Analysis
	rank Rank

	index      int
	place      law.Place
	root       *law.Node
	paragraph  *law.Node
	item       *law.Node
	here       law.Address
	farSighted bool // the analysis looked further than a Memo's key does

	setting
	lead         string // the sentences of the paragraph, before its items and tables
	leadStart    int    // the paragraph's first reference
	leadMentions int
	inLead       bool
	penal        bool
	term         string // the first column of an item, which the second may define

	node     *law.Node // the sentence
	text     string
	frames   []frame
	mentions []mention
	memory   memory
}

// setting is what the structure around a sentence says about the bare numbers in it.
type setting struct {
	inTable bool // where 第二号 may be a row
	// When borrowed, bare numbers are not this law's but those of lender, or of nobody knows which.
	borrowed Doubt
	lender   *Law
	// A cell of a 読替え table may hold words of the provision that reference row names, or -1.
	rereads  bool
	wording  bool
	original bool // the words that stand there now
	row      int
}

func (r *reader) provision(i int, node *law.Node) {
	r.Analysis, r.mentions = Analysis{node, r.References[:0], r.Delegations[:0], r.Mentions[:0]}, r.mentions[:0]
	r.index, r.place, r.root = i, r.doc.Provisions[i].Place, node
	r.here, r.setting, r.paragraph, r.item = law.Address{Place: r.place}, setting{row: -1}, nil, nil
	r.startParagraph()
	r.here.Num = r.place.Num.First()
	if r.place.Kind == law.Appendix {
		r.inTable = true
		if !strings.HasSuffix(node.Tag, "AppdxTable") {
			r.borrowed = Ambiguous // forms reprint the articles of other laws
		}
	}
	r.children(node)
}

func (r *reader) startParagraph() {
	r.memory, r.lead, r.leadStart, r.penal, r.term = blank, "", len(r.References), false, ""
	r.leadMentions = len(r.mentions)
}

func (r *reader) children(n *law.Node) {
	for _, c := range n.Children {
		r.walk(c)
	}
}

func (r *reader) walk(n *law.Node) {
	if isSentence(n.Tag) {
		r.sentence(n, n.Text())
		return
	}
	switch n.Tag {
	case "", "ArticleTitle", "ArticleCaption", "ParagraphNum", "ParagraphCaption", "ItemTitle":
	case "Paragraph":
		r.walkParagraph(n)
	case "ParagraphSentence":
		r.walkLead(n)
	case "ItemSentence":
		r.term = ""
		if len(n.Children) == 2 && n.Children[0].Tag == "Column" {
			r.term = firstText(n.Children[0])
		}
		r.children(n)
	case "Table":
		r.walkTable(n)
	case "AmendProvision", "NewProvision":
		outer := r.setting
		r.setting = setting{inTable: true, borrowed: Quoted, wording: true, row: -1}
		r.children(n)
		r.setting = outer
	case "Item", "Subitem1", "Subitem2", "Subitem3":
		r.walkItem(n)
	default:
		r.children(n)
	}
}

func (r *reader) walkParagraph(n *law.Node) {
	if r.inTable {
		r.children(n)
		return
	}
	r.startParagraph()
	r.paragraph, r.item, r.here.Item = n, nil, ""
	r.here.Paragraph = n.Number().Head()
	outer := r.setting
	r.children(n)
	if r.borrowed != AmendingLaw { // which lasts through the article
		r.setting = outer
	}
}

func (r *reader) walkLead(n *law.Node) {
	if r.inTable {
		r.children(n)
		return
	}
	for _, c := range n.Children {
		text := c.Text()
		r.inLead = r.lead == ""
		if r.inLead {
			r.lead = text
			r.penal = phrase.Ends(text, "に処する。", "ニ処ス", "ニ處ス", "を科する。", "を併科する。")
		} else if strings.Contains(text, "次の") {
			r.lead = text
		}
		r.sentence(c, text)
		if phrase.Ends(text, "次のように改正する。", "次のように改める。") {
			r.borrowed = AmendingLaw
		}
	}
	r.inLead = false
	// 次に掲げる会社法の規定: the items are bare numbers of that law.
	if _, after, ok := strings.Cut(r.lead, "に掲げる"); ok && r.borrowed == None {
		if name, _, ok := strings.Cut(after, "の規定"); ok {
			if m, found := r.lawEndingAt(name); found && m.start == 0 && m.law.ID != r.self.ID {
				r.borrow(m)
			}
		}
	}
}

func (r *reader) borrow(m mention) {
	r.borrowed, r.lender = m.doubt, nil
	if m.doubt == None {
		r.borrowed, r.lender = Ambiguous, m.law
	}
}

// walkItem reads an item as an aside: 同項 in the next item looks first to the words above both.
func (r *reader) walkItem(n *law.Node) {
	outer, before := r.setting, r.memory
	if n.Tag == "Item" && !r.inTable {
		r.item = n
		r.here.Item = n.Number().First()
	}
	r.children(n)
	r.setting, r.memory = outer, before.after(r.memory, earlierItem)
}

// sibling returns the number of the paragraph or item that many after the current one, or "". An
// offset of 0 means the first.
func (r *reader) sibling(level law.Level, offset int) law.Num {
	if level == law.ParagraphLevel {
		if offset == 0 {
			return "1"
		}
		if n := law.WholeNum(r.here.Paragraph + offset); r.here.Paragraph != 0 && (offset < 0 || r.root.Numbered("Paragraph", n) != nil) {
			return n
		}
		return ""
	}
	if r.item == nil {
		return ""
	}
	items := r.paragraph.Children
	for i, c := range items {
		if c.Tag != "Item" || offset != 0 && c != r.item {
			continue
		}
		i += offset
		if i < 0 || i >= len(items) || items[i].Tag != "Item" {
			break
		}
		first, last := items[i].Number().Bounds()
		if offset < 0 && (r.here.Item.Head()-last.Head() > -offset || first != last) {
			break // an excerpt, or deleted items
		}
		return first
	}
	return ""
}

// firstText returns the words of a column's first sentence.
func firstText(column *law.Node) string { return column.Child("Sentence").Text() }
