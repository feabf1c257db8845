package law

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// File is a law's XML, cut into provisions. Only what lies between the provisions has been parsed,
// so a provision whose bytes are known from another revision need never be.
type File struct {
	Header
	*Document
	Spans []Span // for each provision

	src string
}

// Hash is the address of a provision's bytes.
type Hash = xxh3.Uint128

// Span says where a provision stands in the file.
type Span struct {
	Start, End int
	Hash       Hash
}

// Len returns the provision's size in bytes.
func (s Span) Len() int { return s.End - s.Start }

// Split reads a file of 法令標準XML. It checks everything but the inside of the provisions, which
// Document.Node checks. The result refers to xml, as do the strings in it.
func Split(xml string) (*File, error) {
	s := splitter{parser: parser{src: xml}, cuts: map[*Node]Span{}}
	s.opaque = hasSpecialMarkup(xml)
	s.skip = s.cut
	root, err := s.document()
	if err != nil {
		return nil, err
	}
	body := root.Child("LawBody")
	title := body.Child("LawTitle")
	f := &File{src: xml, Header: Header{
		Title: title.Text(), Num: root.Child("LawNum").Text(), Type: Type(root.Attr("LawType")), Promulgated: promulgated(root),
	}}
	if root.Tag != "Law" || body == nil || f.Num == "" {
		return nil, fmt.Errorf("%w: Law、LawNum、LawBody のどれかがありません", ErrMalformed)
	}
	if title != nil {
		f.Kana, f.Abbrev = title.Attr("Kana"), title.Attr("Abbrev")
	}
	s.collect(body, 0, -1)
	s.numberAppendices()
	for i := range s.spans {
		span := &s.spans[i]
		span.Hash = xxh3.HashString128(xml[span.Start:span.End])
		s.outline.Provisions[i].Sum = span.Hash.Lo
	}
	outline := s.outline
	f.Spans = s.spans
	f.Document = NewDocument(&outline, func(i int) (string, error) { return xml[f.Spans[i].Start:f.Spans[i].End], nil })
	f.ReadFrame = func() (string, error) { return xml, nil }
	return f, nil
}

// frameHole stands for a provision in a frame. XML cannot contain it.
const frameHole = "\x00"

// Frame returns the file with a hole in place of each provision.
func (f *File) Frame() string {
	var out strings.Builder
	done := 0
	for _, span := range f.Spans {
		out.WriteString(f.src[done:span.Start])
		out.WriteString(frameHole)
		done = span.End
	}
	out.WriteString(f.src[done:])
	return out.String()
}

// SplitFrame returns what stands before, between and after that many provisions.
func SplitFrame(frame string, provisions int) ([]string, error) {
	between := strings.Split(frame, frameHole)
	if len(between) != provisions+1 {
		return nil, fmt.Errorf("%w: 条文の数が枠と合いません", ErrMalformed)
	}
	return between, nil
}

// Assemble puts a document's provisions back into its frame, giving the original file.
func Assemble(frame string, d *Document) ([]byte, error) {
	between, err := SplitFrame(frame, len(d.Provisions))
	if err != nil {
		return nil, err
	}
	out := []byte(between[0])
	for i, after := range between[1:] {
		xml, err := d.XML(i)
		if err != nil {
			return nil, err
		}
		out = append(append(out, xml...), after...)
	}
	return out, nil
}

type splitter struct {
	parser
	opaque  bool // comments or CDATA may hide tags, so an end tag cannot simply be searched for
	cuts    map[*Node]Span
	outline Outline
	spans   []Span
	tags    []string // for each provision
}

func hasSpecialMarkup(xml string) bool {
	for _, mark := range []byte{'!', '?'} { // both are rare in statutes, so IndexByte is quick
		for at := min(len("\ufeff<?"), len(xml)); ; at++ {
			i := strings.IndexByte(xml[at:], mark)
			if i < 0 {
				break
			}
			at += i
			if xml[at-1] == '<' {
				return true
			}
		}
	}
	return false
}

func holdsProvisions(tag string) bool {
	return tag == "LawBody" || tag == "MainProvision" || tag == "SupplProvision" || slices.Contains(DivisionTags, tag)
}

// cut notes where a provision's element ends, without parsing its content.
func (s *splitter) cut(parent, n *Node, start int, empty bool) (int, error) {
	if !holdsProvisions(parent.Tag) || holdsProvisions(n.Tag) ||
		n.Tag == "TOC" || n.Tag == "SupplProvisionLabel" || strings.HasSuffix(n.Tag, "Title") {
		return 0, nil
	}
	if len(s.cuts) == maxProvisions {
		return 0, s.fail("条や別表の数が上限の %d を超えています", maxProvisions)
	}
	var err error
	if !empty {
		err = s.skipContent(n)
	}
	s.cuts[n] = Span{Start: start, End: s.pos}
	return s.pos, err
}

func (s *splitter) skipContent(n *Node) error {
	if s.opaque {
		inner := parser{src: s.src, pos: s.pos, elements: s.elements}
		err := inner.content(&Node{Tag: n.Tag}, 1)
		s.pos, s.elements = inner.pos, inner.elements
		return err
	}
	for at, depth := s.pos, 1; ; {
		i := strings.Index(s.src[at:], n.Tag)
		if i < 0 {
			return s.fail("<%s> が閉じる前に終わっています", n.Tag)
		}
		name := at + i
		at = name + len(n.Tag)
		if nameLength(s.src[at:min(at+1, len(s.src))]) > 0 {
			continue
		}
		switch {
		case s.src[name-2:name] == "</":
			depth--
			if depth == 0 {
				s.pos = name - 2
				return s.endTag(n.Tag)
			}
		case s.src[name-1] == '<': // quoted in an amendment or a table
			rest := s.src[at:]
			for {
				_, _, tail, ok := nextAttr(rest)
				if !ok {
					break
				}
				rest = tail
			}
			at = len(s.src) - len(rest)
			if !strings.HasPrefix(trimLeft(rest), "/") {
				depth++
			}
		}
	}
}

func kindOf(tag string) Kind {
	switch {
	case tag == "Article":
		return Article
	case tag == "Preamble":
		return Preamble
	case tag == "EnactStatement":
		return Enactment
	case strings.Contains(tag, "Appdx"):
		return Appendix
	}
	return Paragraphs
}

// collect adds the provisions and divisions under n to the outline.
func (s *splitter) collect(n *Node, suppl, division int) {
	o := &s.outline
	inRun := false // the previous sibling was a provision
	for _, c := range n.Children {
		span, isProvision := s.cuts[c]
		switch {
		case isProvision:
			s.add(c, span, Provision{Place: Place{Kind: kindOf(c.Tag), Suppl: suppl}, Division: division}, inRun)
		case c.Tag == "MainProvision":
			s.collect(c, 0, -1)
		case c.Tag == "SupplProvision":
			o.Suppls = append(o.Suppls, Suppl{
				Label: c.Child("SupplProvisionLabel").Text(), AmendLawNum: c.Attr("AmendLawNum"), Extract: c.Attr("Extract") == "true",
			})
			s.collect(c, len(o.Suppls), -1)
		case slices.Contains(DivisionTags, c.Tag):
			index := len(o.Divisions)
			o.Divisions = append(o.Divisions, Division{
				Tag: c.Tag, Num: Num(c.Attr("Num")), Title: c.Child(c.Tag + "Title").Text(),
				Parent: division, Suppl: suppl, First: len(o.Provisions),
			})
			s.collect(c, suppl, index)
			o.Divisions[index].End = len(o.Provisions)
		}
		inRun = isProvision
	}
}

func (s *splitter) add(n *Node, span Span, p Provision, inRun bool) {
	last := len(s.spans) - 1
	if inRun && (p.Kind == Paragraphs || p.Kind == Enactment) && s.outline.Provisions[last].Kind == p.Kind {
		s.spans[last].End = span.End
		return
	}
	if p.Kind == Article {
		p.Num = articleNum(n.Attr("Num"), s.src[span.Start:span.End])
	}
	s.outline.Provisions = append(s.outline.Provisions, p)
	s.spans = append(s.spans, span)
	s.tags = append(s.tags, n.Tag)
}

// articleNum is the Num attribute, unless the article is printed under another plain number, which is
// the one that people cite. e-Gov has a 第百四十二条 with Num="7".
func articleNum(attr, xml string) Num {
	_, title, _ := strings.Cut(xml, "<ArticleTitle>第")
	printed, size := ScanNumber(title)
	if own, err := strconv.Atoi(attr); err == nil && printed > 0 && own != printed && strings.HasPrefix(title[size:], "条</") &&
		!strings.Contains(xml[:len(xml)-len(title)], "<Paragraph") { // else the title is a quoted article's
		return Num(strconv.Itoa(printed))
	}
	return Num(attr)
}

// numberAppendices counts appendices by kind and then in document order, as the TypeScript server
// does, so that 別表(2) means the same in both. Each 附則 counts its own.
func (s *splitter) numberAppendices() {
	order := []string{"AppdxTable", "AppdxNote", "AppdxFig", "AppdxStyle", "AppdxFormat", "Appdx"}
	var appendices []int
	for i, p := range s.outline.Provisions {
		if p.Kind == Appendix {
			appendices = append(appendices, i)
		}
	}
	slices.SortStableFunc(appendices, func(a, b int) int {
		return cmp.Compare(slices.Index(order, s.tags[a]), slices.Index(order, s.tags[b]))
	})
	counts := map[int]int{}
	for _, i := range appendices {
		p := &s.outline.Provisions[i]
		counts[p.Suppl]++
		p.Num = Num(strconv.Itoa(counts[p.Suppl]))
	}
}
