package clause

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Point is an address that has been found in one revision, so that points can be put in order. What
// it does not name is zero: a point without a Paragraph is the whole provision.
type Point struct {
	Provision int // an index into the outline
	Paragraph int
	Item      law.Num
	Subitem   string // イ; deeper levels are not told apart
}

const iroha = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"

// IsSubitemLabel reports whether a character can label a sub-item.
func IsSubitemLabel(r rune) bool { return strings.ContainsRune(iroha, r) }

// compare orders two points down to the levels that both name, so it returns 0 when one holds the other.
func (p Point) compare(q Point) int {
	order := cmp.Compare(p.Provision, q.Provision)
	if order != 0 || p.Paragraph == 0 || q.Paragraph == 0 {
		return order
	}
	order = cmp.Compare(p.Paragraph, q.Paragraph)
	if order != 0 || p.Item == "" || q.Item == "" {
		return order
	}
	order = p.Item.Compare(q.Item)
	if order != 0 || p.Subitem == "" || q.Subitem == "" {
		return order
	}
	return cmp.Compare(strings.Index(iroha, p.Subitem), strings.Index(iroha, q.Subitem))
}

// Depth counts the levels that the point names below the provision.
func (p Point) Depth() int {
	switch {
	case p.Paragraph == 0:
		return 0
	case p.Item == "":
		return 1
	case p.Subitem == "":
		return 2
	}
	return 3
}

// Up returns the point cut down to a depth.
func (p Point) Up(depth int) Point {
	if depth < 3 {
		p.Subitem = ""
	}
	if depth < 2 {
		p.Item = ""
	}
	if depth < 1 {
		p.Paragraph = 0
	}
	return p
}

// PointOf returns the point of what Locate has found.
func PointOf(found law.Found) Point {
	p := Point{Provision: found.Index, Paragraph: found.Paragraph, Item: found.Item}
	if label, _ := utf8.DecodeRuneInString(found.Subitem); IsSubitemLabel(label) {
		p.Subitem = string(label)
	}
	return p
}

// Extent returns the extent that is just this point.
func (p Point) Extent() Extent { return Extent{p, p} }

// Extent is a run of a law, with both its ends.
type Extent struct{ From, To Point }

// Provisions returns the extent of the provisions from first up to, but not including, end.
func Provisions(first, end int) Extent {
	return Extent{Point{Provision: first}, Point{Provision: end - 1}}
}

// Overlaps reports whether the extents have any words in common.
func (e Extent) Overlaps(other Extent) bool {
	return e.From.compare(other.To) <= 0 && other.From.compare(e.To) <= 0
}

// Covers reports whether the extent holds all of a point.
func (e Extent) Covers(p Point) bool {
	from, to := e.From.compare(p), p.compare(e.To)
	return (from < 0 || from == 0 && e.From.Depth() <= p.Depth()) && (to < 0 || to == 0 && e.To.Depth() <= p.Depth())
}

// Address returns the address of a point. An article of one paragraph is cited without it.
func (l *Law) Address(p Point) law.Address {
	address := law.Address{Place: l.Doc.Provisions[p.Provision].Place, Paragraph: p.Paragraph, Item: p.Item, Subitem: p.Subitem}
	node, err := l.Doc.Node(p.Provision)
	if err == nil && address.Kind == law.Article && len(node.All("Paragraph")) == 1 {
		address.Paragraph = 0
	}
	return address
}

// Label cites a point as a statute does: 第百三十五条第二項第一号, 附則第三条.
func (l *Law) Label(p Point) string {
	address := l.Address(p)
	var label string
	if address.Suppl > 0 {
		label = "附則"
	}
	switch address.Kind {
	case law.Article:
		label += address.Num.KanjiLabel("条")
	case law.Appendix:
		head, _ := l.Doc.Head(p.Provision) // a provision that cannot be read has no title
		if head != nil {
			label = law.AppendixName(head)
		}
	case law.Preamble, law.Enactment:
		return address.String()
	case law.Paragraphs:
	}
	if address.Paragraph > 0 {
		label += law.WholeNum(address.Paragraph).KanjiLabel("項")
	}
	if address.Item != "" {
		label += address.Item.KanjiLabel("号")
	}
	return cmp.Or(label+p.Subitem, address.String())
}
