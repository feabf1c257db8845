package diff

import (
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// provision is what matching needs to know about one whose bytes are not in the other revision.
type provision struct {
	group
	index   int
	name    string // its number, or an appendix's printed name
	title   string // an article's number as printed, which outweighs a mistaken Num attribute
	caption string
	passage

	whole, body uint64 // hashes of its words, with and without its name
	figures     uint64
	deleted     bool
	blank       bool // it has no words but its name

	run    int
	paired bool
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func read(d *law.Document, i int) (*provision, error) {
	node, err := d.Node(i)
	if err != nil {
		return nil, err
	}
	p := &provision{index: i, caption: squeeze(law.Caption(node)), deleted: law.IsDeleted(node)}
	scratch, _ := buffers.Get().(*[]byte)
	*scratch = appendWords((*scratch)[:0], node, &p.figures)
	p.whole, p.words = xxh3.Hash(*scratch), string(*scratch)
	buffers.Put(scratch)
	switch place := d.Provisions[i].Place; place.Kind {
	case law.Article:
		p.name, p.title = string(place.Num), squeeze(node.Child("ArticleTitle").Text())
		p.words = strings.TrimPrefix(p.words, p.title)
		if p.title == "" {
			p.whole = xxh3.HashStringSeed(p.name, p.whole)
		}
	case law.Appendix:
		p.name = law.AppendixName(node)
		p.words, p.caption = strings.Replace(p.words, p.name, "", 1), strings.TrimPrefix(p.caption, p.name)
	}
	p.body, p.blank = xxh3.HashString(p.words), p.words == ""
	return p, nil
}

// readLive reads those of the provisions that do not read 削除.
func readLive(d *law.Document, indices []int, groupOf func(int) group) ([]*provision, error) {
	var live []*provision
	for _, i := range indices {
		p, err := read(d, i)
		if err != nil {
			return nil, err
		}
		p.group = groupOf(i)
		if !p.deleted {
			live = append(live, p)
		}
	}
	return live, nil
}

// staysAs reports whether a provision of the same number is beyond doubt the same one.
func (p *provision) staysAs(other *provision) bool {
	return p.caption != "" && p.caption == other.caption && p.similarity(&other.passage) >= 0.5
}

// likeness scores two provisions as counterparts, with 0 for "they are not". Unrelated articles share
// up to about a third of their wording.
func (p *provision) likeness(other *provision) float32 {
	score := p.similarity(&other.passage)
	if p.caption != "" && p.caption == other.caption {
		score += 0.35
	}
	if p.name == other.name {
		return score + 0.1
	} else if score < 0.6 {
		return 0
	}
	return score
}

// Words returns the characters under a node, without ruby readings and white space. Two nodes read the
// same if these are equal.
func Words(n *law.Node) string { return string(appendWords(nil, n, new(uint64))) }

func appendWords(dst []byte, n *law.Node, figures *uint64) []byte {
	switch n.Tag {
	case "":
		return appendSqueezed(dst, n.Data)
	case "Rt":
		return dst
	case "Fig":
		*figures = xxh3.HashStringSeed(n.Attr("src"), *figures)
	case "TableColumn": // the same printed lines are paragraphs in one revision and sentences in another
		n.Walk(func(c *law.Node) bool {
			if c.Tag == "" || c.Tag == "Fig" {
				dst = appendWords(dst, c, figures)
			}
			return c.Tag != "Rt"
		})
		return dst
	}
	// e-Gov has moved captions from one side of the number to the other, so their order is fixed here.
	first := ""
	switch n.Tag {
	case "Article":
		first = "ArticleTitle"
		dst = appendSqueezed(dst, n.Child(first).Text())
	case "Paragraph":
		first = "ParagraphCaption"
		dst = append(appendSqueezed(dst, n.Child(first).Text()), paragraphNumber(n)...)
	}
	for _, c := range n.Children {
		if c.Tag != "ParagraphNum" && (first == "" || c.Tag != first) {
			dst = appendWords(dst, c, figures)
		}
	}
	return dst
}

// paragraphNumber returns a paragraph's number, or "" for the first, which has none in print.
func paragraphNumber(n *law.Node) string {
	if printed := n.Child("ParagraphNum").Text(); strings.Contains(printed, "。") { // its sentence was typed there
		return squeeze(printed)
	}
	if number := n.Number(); number != "1" {
		return string(number)
	}
	return ""
}

func squeeze(s string) string { return string(appendSqueezed(nil, s)) }

func appendSqueezed(dst []byte, s string) []byte {
	start := 0
	for i := 0; i < len(s); i++ {
		if s[i] <= ' ' {
			dst, start = append(dst, s[start:i]...), i+1
		} else if s[i] == 0x80 && i >= 2 && s[i-2:i+1] == "　" {
			dst, start = append(dst, s[start:i-2]...), i+1
		}
	}
	return append(dst, s[start:]...)
}
