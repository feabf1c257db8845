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
	Suppl int // the nth 附則, from 1; 0 outside them; or, in an address, OwnSuppl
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

// String returns the name that responses use and ParseAddress accepts: 57の2, 本則, 附則(3) 5, 別表(2).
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
	return p.prefixed(name)
}

// Label returns the name for a heading: 第57条の2, 附則(3) 第5条.
func (p Place) Label() string {
	if p.Kind == Article && p.Num != "" {
		return p.prefixed(p.Num.Label("条"))
	}
	return p.String()
}

// InSuppl reports whether the place is in a 附則.
func (p Place) InSuppl() bool { return p.Suppl != 0 }

// IsMainArticle reports whether the place is an article of the 本則.
func (p Place) IsMainArticle() bool { return p.Kind == Article && p.Suppl == 0 && p.Num != "" }

// prefixed puts the place's 附則, if any, before a name.
func (p Place) prefixed(name string) string {
	switch p.Suppl {
	case 0:
		return name
	case OwnSuppl:
		return "附則" + name
	}
	return strings.TrimSpace("附則(" + strconv.Itoa(p.Suppl) + ") " + name)
}

// Find returns the index of the provision at that place or, failing that, of the merged range of deleted
// articles that covers it. An article that the 本則 lacks is also looked for in a 附則 that is numbered on
// from it. Find returns -1 when there is none.
func (o *Outline) Find(place Place) int {
	if place.Suppl == OwnSuppl {
		place.Suppl = o.OwnSuppl()
		if place.Suppl == 0 {
			return -1
		}
	}
	for i := range o.Provisions {
		if o.Provisions[i].Place == place {
			return i
		}
	}
	if place.Kind != Article {
		return -1
	}
	i := slices.IndexFunc(o.Provisions, func(p Provision) bool {
		return p.Kind == Article && p.Suppl == place.Suppl && p.Num.Covers(place.Num)
	})
	if i < 0 && place.Suppl == 0 && o.numbersOn() {
		place.Suppl = OwnSuppl
		return o.Find(place)
	}
	return i
}

// OwnSuppl returns the position of the 附則 that the law was enacted with, or 0 if e-Gov omits it.
func (o *Outline) OwnSuppl() int {
	return 1 + slices.IndexFunc(o.Suppls, func(s Suppl) bool { return s.AmendLawNum == "" })
}

// numbersOn reports whether the law's own 附則 continues the numbers of the 本則, as those of older laws
// do. Such an article is cited without the word 附則: 労働基準法137条.
func (o *Outline) numbersOn() bool {
	own := o.OwnSuppl()
	var lastMain Num
	for _, p := range o.Provisions {
		switch {
		case p.Kind != Article:
		case p.Suppl == 0:
			_, lastMain = p.Num.Bounds()
		case p.Suppl == own:
			return lastMain != "" && lastMain.Before(p.Num)
		}
	}
	return false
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

// SupplTitle names the nth 附則: 附則(27) 平成八年六月一四日法律第八二号（抄）.
func (o *Outline) SupplTitle(n int) string {
	s := o.Suppls[n-1]
	title := Place{Suppl: n}.prefixed(s.Origin())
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
