package law

import (
	"fmt"
	"strings"
)

// Header is what a law's XML says about the law itself.
type Header struct {
	Title       string
	Kana        string
	Abbrev      string // e-Gov's abbreviations, joined by commas
	Num         string // 法令番号
	Type        Type
	Promulgated Day
}

// Abbreviations returns e-Gov's own short names for the law.
func (h Header) Abbreviations() []string {
	return strings.FieldsFunc(h.Abbrev, func(c rune) bool { return c == ',' || c == '，' })
}

// Document is one revision of a law, whose provisions are parsed as they are read. The mirror, the
// cache and the live API all yield one. It is not safe for concurrent use.
type Document struct {
	*Outline
	// ReadFrame, if set, returns XML that has the elements around the provisions.
	ReadFrame func() (string, error)

	xml     func(i int) (string, error)
	nodes   map[int]*Node
	excerpt *bool // nil until MainIsExcerpt has looked
}

// NewDocument returns a document whose ith provision has the XML that the function returns.
func NewDocument(outline *Outline, xml func(i int) (string, error)) *Document {
	return &Document{Outline: outline, xml: xml, nodes: map[int]*Node{}}
}

// XML returns the source of the ith provision.
func (d *Document) XML(i int) (string, error) { return d.xml(i) }

// Node returns the tree of the ith provision: its Article, Preamble or appendix element. Loose
// paragraphs come inside a MainProvision or SupplProvision, and 制定文 inside a LawBody.
func (d *Document) Node(i int) (*Node, error) {
	if n, ok := d.nodes[i]; ok {
		return n, nil
	}
	xml, err := d.xml(i)
	if err != nil {
		return nil, err
	}
	n, err := ParseProvision(xml, d.Provisions[i].Place)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Provisions[i].Label(), err)
	}
	d.nodes[i] = n
	return n, nil
}

// ParseProvision parses the XML of the provision at that place, as Document.Node does.
func ParseProvision(xml string, place Place) (*Node, error) {
	p := parser{src: xml}
	top, err := p.fragment()
	switch {
	case err != nil:
		return nil, err
	case place.Kind == Enactment:
		top.Tag = "LawBody"
	case place.Kind == Paragraphs && place.Suppl == 0:
		top.Tag = "MainProvision"
	case place.Kind == Paragraphs:
		top.Tag = "SupplProvision"
	case len(top.Children) != 1:
		return nil, p.fail("要素が 1 つではありません")
	default:
		return top.Children[0], nil
	}
	return top, nil
}

// MainIsEmpty reports whether the 本則 has no words. e-Gov lists a new law so until it takes effect.
func (d *Document) MainIsEmpty() (bool, error) {
	for i, p := range d.Provisions {
		if p.Suppl != 0 || p.Kind != Article && p.Kind != Paragraphs {
			continue
		}
		if n, err := d.Node(i); err != nil || Markdown(n) != "" {
			return false, err
		}
	}
	return true, nil
}

// MainIsExcerpt reports whether e-Gov has only an excerpt (抄) of the 本則.
func (d *Document) MainIsExcerpt() (bool, error) {
	if d.excerpt == nil && d.ReadFrame != nil {
		frame, err := d.ReadFrame()
		if err != nil {
			return false, err
		}
		_, attrs, _ := strings.Cut(frame, "<MainProvision")
		d.excerpt = new((&Node{attrs: attrs}).Attr("Extract") == "true")
	}
	return d.excerpt != nil && *d.excerpt, nil
}

// Head returns the ith provision with only its title and caption, which is much quicker than Node.
func (d *Document) Head(i int) (*Node, error) {
	if kind := d.Provisions[i].Kind; kind != Article && kind != Appendix {
		return &Node{}, nil
	}
	xml, err := d.xml(i)
	if err != nil {
		return nil, err
	}
	p := parser{src: xml, nodes: make([]Node, 8), links: make([]*Node, 8)}
	p.skip = func(parent, n *Node, _ int, _ bool) (int, error) {
		if p.pending[0] == parent && !isHeading(n.Tag) { // the body starts here, so go to the end tag
			return strings.LastIndex(xml, "</"), nil
		}
		return 0, nil
	}
	return p.document()
}
