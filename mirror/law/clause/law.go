package clause

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Law is one revision, whose provisions are read once each, when they are first needed. It is not safe
// for concurrent use.
type Law struct {
	Doc  *law.Document
	Self *ref.Law

	clauses  map[int][]*Clause
	analyses map[int]*ref.Analysis
}

// NewLaw returns a reader of a document, which is a revision of self.
func NewLaw(doc *law.Document, self *ref.Law) *Law {
	return &Law{Doc: doc, Self: self, clauses: map[int][]*Clause{}, analyses: map[int]*ref.Analysis{}}
}

// Clauses returns those of the ith provision, as Read does.
func (l *Law) Clauses(i int) ([]*Clause, error) {
	if clauses, ok := l.clauses[i]; ok {
		return clauses, nil
	}
	node, err := l.Doc.Node(i)
	if err != nil {
		return nil, err
	}
	l.clauses[i] = Read(i, node)
	return l.clauses[i], nil
}

// Within returns the clauses that stand at a point or under it.
func (l *Law) Within(p Point) ([]*Clause, error) {
	all, err := l.Clauses(p.Provision)
	var clauses []*Clause
	for _, c := range all {
		if p.Extent().Covers(c.Point) {
			clauses = append(clauses, c)
		}
	}
	return clauses, err
}

// Analysis returns what the provision of a sentence cites and delegates, as ref.Alone finds it.
func (l *Law) Analysis(s *Sentence) *ref.Analysis {
	i := s.Clause.Provision
	if l.analyses[i] == nil {
		l.analyses[i], _ = ref.Alone(l.Doc, l.Self, i) // the provision has been parsed, so nothing can fail
	}
	return l.analyses[i]
}

// Body returns the extent of the words that were enacted together with the ith provision: one
// amendment's 附則, or else the whole law. Amended reports which.
func (l *Law) Body(i int) Extent {
	all := l.Doc.Provisions
	if !l.Amended(i) {
		return Provisions(0, len(all))
	}
	first, end := i, i
	for first > 0 && all[first-1].Suppl == all[i].Suppl {
		first--
	}
	for end < len(all) && all[end].Suppl == all[i].Suppl {
		end++
	}
	return Provisions(first, end)
}

// Amended reports whether the ith provision is in the 附則 of an amending law.
func (l *Law) Amended(i int) bool {
	suppl := l.Doc.Provisions[i].Suppl
	return suppl > 0 && l.Doc.Suppls[suppl-1].AmendLawNum != ""
}

// Division returns the extent of the 編, 章, 節, 款 or 目 around the ith provision.
func (l *Law) Division(i int, unit string) (Extent, bool) {
	if !slices.Contains(law.DivisionUnits, unit) {
		return Extent{}, false
	}
	path := ref.DivisionAround(l.Doc.Outline, i, unit, 0)
	return l.divisions(ref.DivisionRange{First: path, Last: path})
}

func (l *Law) divisions(cited ref.DivisionRange) (Extent, bool) {
	first, last, found := cited.In(l.Doc.Outline)
	return Provisions(first, last+1), found
}
