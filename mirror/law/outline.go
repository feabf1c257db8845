package law

import (
	"slices"
	"strconv"
	"strings"
)

// Kind says what a provision is.
type Kind uint8

// The kinds of provision. Between them they hold every sentence of a law.
const (
	Article    Kind = iota // 条
	Paragraphs             // the 項 of a 本則 or 附則 that stand outside any article
	Appendix               // 別表, 様式, 別記, 別図, 付録
	Preamble               // 前文
	Enactment              // 制定文
)

// Place names a provision within a revision.
type Place struct {
	Kind  Kind
	Suppl int // the nth 附則, from 1; 0 outside them
	Num   Num // an article's number, or an appendix's position
}

// Provision is the unit that is stored, indexed and compared.
type Provision struct {
	Place
	Division int    // the innermost division around it, as an index into Outline.Divisions, or -1
	Sum      uint64 // a hash of its XML: equal sums mean an unchanged provision
}

// Division is a 編, 章, 節, 款 or 目.
type Division struct {
	Tag    string // Part, Chapter, Section, Subsection or Division
	Num    Num
	Title  string
	Parent int // index into Outline.Divisions, or -1
	Suppl  int
	// The division holds Provisions[First:End].
	First, End int
}

// Suppl is one 附則.
type Suppl struct {
	Label       string // as printed: 附　則
	AmendLawNum string // the law that added it, or "" for the original enactment
	Extract     bool   // 抄
}

// Outline is a revision's structure without its text, in document order.
type Outline struct {
	Provisions []Provision
	Divisions  []Division
	Suppls     []Suppl
}

// String returns the name that responses use and ParsePlace accepts: 57の2, 本則, 附則(3) 5, 別表(2).
func (p Place) String() string {
	var name string
	switch p.Kind {
	case Article:
		name = p.Num.String()
	case Appendix:
		name = "別表(" + string(p.Num) + ")"
	case Preamble:
		name = "前文"
	case Enactment:
		name = "制定文"
	case Paragraphs:
		if p.Suppl == 0 {
			name = "本則"
		}
	}
	return p.inSuppl(name)
}

// Label returns the name for a heading: 第57条の2, 附則(3) 第5条.
func (p Place) Label() string {
	if p.Kind == Article {
		return p.inSuppl(p.Num.Label("条"))
	}
	return p.String()
}

func (p Place) inSuppl(name string) string {
	if p.Suppl == 0 {
		return name
	}
	return strings.TrimSpace("附則(" + strconv.Itoa(p.Suppl) + ") " + name)
}

// ParsePlace reads an article number in any form that ParseNumOrRange takes, or any name that
// Place.String or Place.Label writes.
func ParsePlace(s string) (Place, error) {
	var p Place
	rest := strings.NewReplacer("（", "(", "）", ")").Replace(Narrow(Typed(s)))
	if n, tail, ok := cutOrdinal(rest, "附則("); ok {
		if p.Suppl, rest = n, tail; rest == "" {
			p.Kind = Paragraphs
			return p, nil
		}
	}
	if n, tail, ok := cutOrdinal(rest, "別表("); ok && tail == "" {
		p.Kind, p.Num = Appendix, Num(strconv.Itoa(n))
		return p, nil
	}
	for _, kind := range []Kind{Paragraphs, Preamble, Enactment} {
		if rest == (Place{Kind: kind}).String() && p.Suppl == 0 {
			return Place{Kind: kind}, nil
		}
	}
	var err error
	p.Num, err = ParseNumOrRange(strings.ReplaceAll(rest, "條", "条"), "条")
	return p, err
}

func cutOrdinal(s, prefix string) (n int, tail string, ok bool) {
	if s, ok = strings.CutPrefix(s, prefix); !ok {
		return 0, "", false
	}
	n, size := ScanNumber(s)
	tail, ok = strings.CutPrefix(s[size:], ")")
	return n, strings.TrimSpace(tail), ok && n > 0
}

// Find returns the index of the provision at that place or, failing that, of the merged range of
// deleted articles that covers it. It returns -1 when there is none.
func (o *Outline) Find(place Place) int {
	for i := range o.Provisions {
		if o.Provisions[i].Place == place {
			return i
		}
	}
	return slices.IndexFunc(o.Provisions, func(p Provision) bool {
		return p.Kind == Article && place.Kind == Article && p.Suppl == place.Suppl && p.Num.Covers(place.Num)
	})
}

// SupplsWith returns the positions of the 附則 that have an article of that number.
func (o *Outline) SupplsWith(num Num) []int {
	var found []int
	for _, p := range o.Provisions {
		if p.Suppl > 0 && p.Kind == Article && (p.Num == num || p.Num.Covers(num)) {
			found = append(found, p.Suppl)
		}
	}
	return slices.Compact(found)
}

// Ancestors returns the divisions from the outermost down to the one at that index, which may be -1.
func (o *Outline) Ancestors(division int) []Division {
	var path []Division
	for ; division >= 0; division = o.Divisions[division].Parent {
		path = append(path, o.Divisions[division])
	}
	slices.Reverse(path)
	return path
}

// SupplTitle names the nth 附則: 附則(27) 平成八年六月一四日法律第八二号（抄）.
func (o *Outline) SupplTitle(n int) string {
	s := o.Suppls[n-1]
	title := Place{Suppl: n}.inSuppl(s.Origin())
	if s.Extract {
		title += "（抄）"
	}
	return title
}

// Origin returns the amending law's number, or 制定時 for the original enactment.
func (s Suppl) Origin() string {
	if s.AmendLawNum == "" {
		return "制定時"
	}
	return s.AmendLawNum
}
