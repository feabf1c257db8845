// Package penalty links the penal provisions of a law (罰則) to the duties that they enforce. It does no I/O.
//
// Read finds a law's offences, the orders whose breach they punish, and its 両罰規定. Table.For then says
// which of them bear on one provision.
package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Offence is a paragraph or an item that punishes some conduct.
type Offence struct {
	law.Address
	// Sentence is the punishment in the statute's words: 五年以下の拘禁刑若しくは千万円以下の罰金. It is "" for an
	// attempt, which has that of the completed offence.
	Sentence string
	Conduct  string
	Offender string // the words before the punishment in an item's paragraph, where they say who is punished
	Proviso  string // the ただし書 of its paragraph

	point    clause.Point
	links    []link
	named    []namedLink
	bases    []target // the offences that it builds on: 過失により前項の罪を犯した者
	generals []general
}

// Penalty is an offence as it bears on one provision.
type Penalty struct {
	Offence
	// Cited is how the offence, or the order in Via, names the provision: 第三十九条（第七項を除く。）.
	Cited string
	// Via are the orders of which one must be disobeyed first. The breach alone is then not punished.
	Via []law.Address
	// Builds is the offence that this one extends to negligence, an attempt or a graver result, or nil.
	Builds *law.Address
	// General marks a clause that names no provision, and was matched by its subject.
	General bool
	// Itself marks an offence that stands in the provision asked about.
	Itself    bool
	Corporate []Corporate

	duty *clause.Point // what the offence names, for the limits of other provisions: 第五条に係る部分に限る
}

// Table is the penal provisions of one revision. It is never changed and keeps no part of the document,
// so it can be shared.
type Table struct {
	offences  []*Offence
	corporate []corporateRule
}

// Read finds the penal provisions of a law's 本則 and of the 附則 that it was enacted with.
func Read(l *clause.Law) (*Table, error) {
	t := &Table{}
	for i, p := range l.Doc.Provisions {
		if p.Kind != law.Article && p.Kind != law.Paragraphs || l.Amended(i) {
			continue
		}
		xml, err := l.Doc.XML(i)
		if err != nil {
			return nil, err
		}
		if !mayPunish(xml) {
			continue
		}
		clauses, err := l.Clauses(i)
		if err != nil {
			return nil, err
		}
		for _, c := range clauses {
			if c.Node.Tag == "Paragraph" && !c.InTable {
				t.read(paragraph{l, c, items(clauses, c)})
			}
		}
	}
	t.dropLinksBetweenOffences()
	slices.SortStableFunc(t.corporate, companiesFirst)
	if err := t.linkNames(l); err != nil {
		return nil, err
	}
	return t, t.readOrders(l)
}

// mayPunish looks for words of which every penal provision has one.
func mayPunish(xml string) bool {
	return phrase.Has(xml, "処す", "処し", "処ス", "處", "罰", "科す", "罪")
}

// Offences returns every offence, in text order.
func (t *Table) Offences() []*Offence { return t.offences }

// Unattached returns the provisions that have an offence which names none, and only describes the conduct:
// 著作権を侵害した者. For cannot tell what those bear on.
func (t *Table) Unattached() []law.Place {
	var places []law.Place
	for _, o := range t.offences {
		if !o.attached() {
			places = append(places, o.Place)
		}
	}
	return slices.Compact(places)
}

// For returns the penalties that bear on an article, paragraph or item: first its own offences and those
// that name it, then those that need an order, then general clauses. l is the revision that was read.
func (t *Table) For(l *clause.Law, p clause.Point) ([]Penalty, error) {
	clauses, err := l.Within(p)
	if err != nil || len(t.offences) == 0 {
		return nil, err
	}
	words := wordsOf(clauses)
	var direct, ordered, general []Penalty
	for _, o := range t.offences {
		if penalty, ok := o.naming(p); ok {
			direct = append(direct, penalty)
		} else if penalty, ok := o.ordering(p); ok {
			ordered = append(ordered, penalty)
		} else if !l.Amended(p.Provision) && !t.isPenal(p) && o.fitsGenerally(p, words) {
			general = append(general, Penalty{Offence: *o, General: true})
		}
	}
	penalties := slices.Concat(t.withExtensions(direct), t.withExtensions(ordered), general)
	for i := range penalties {
		penalties[i].Corporate = t.corporateFor(&penalties[i])
	}
	return penalties, nil
}

func (t *Table) isPenal(p clause.Point) bool {
	return slices.ContainsFunc(t.offences, func(o *Offence) bool { return p.Extent().Overlaps(o.point.Extent()) })
}

// naming returns the offence as a penalty for a provision that it names or stands in.
func (o *Offence) naming(p clause.Point) (Penalty, bool) {
	penalty := Penalty{Offence: *o, Itself: p.Extent().Overlaps(o.point.Extent())}
	var cited []string
	for i := range o.links {
		if link := &o.links[i]; !penalty.Itself && link.reach(p, nil) != none && !slices.Contains(cited, link.words) {
			cited = append(cited, link.words)
			penalty.duty = link.narrowed(p, penalty.duty)
		}
	}
	penalty.Cited = strings.Join(cited, "、")
	return penalty, penalty.Itself || cited != nil
}

// withExtensions puts after each penalty the offences that build on it.
func (t *Table) withExtensions(penalties []Penalty) []Penalty {
	for i := 0; i < len(penalties); i++ {
		base := penalties[i]
		at := i + 1
		for _, o := range t.offences {
			builds := slices.ContainsFunc(o.bases, func(b target) bool { return b.reach(base.point, base.duty) != none })
			if !builds || base.Itself && base.Builds != nil || slices.ContainsFunc(penalties, func(p Penalty) bool { return p.point == o.point && p.Conduct == o.Conduct }) {
				continue
			}
			extension := Penalty{Offence: *o, Via: base.Via, Builds: &base.Address, duty: base.duty}
			if extension.Sentence == "" {
				extension.Sentence = base.Sentence
			}
			penalties = slices.Insert(penalties, at, extension)
			at++
		}
	}
	for i := range penalties {
		if penalties[i].Sentence == "" {
			penalties[i].Sentence = t.sentenceOfBases(&penalties[i].Offence)
		}
	}
	return penalties
}

// sentenceOfBases returns the punishments of the offences that an attempt is of.
func (t *Table) sentenceOfBases(attempt *Offence) string {
	var sentences []string
	for _, o := range t.offences {
		builds := slices.ContainsFunc(attempt.bases, func(b target) bool { return b.reach(o.point, nil) != none })
		if builds && o.Sentence != "" && !slices.Contains(sentences, o.Sentence) {
			sentences = append(sentences, o.Sentence)
		}
	}
	return strings.Join(sentences, "／")
}
