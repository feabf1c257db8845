package clause

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Division returns the extent of the 編, 章, 節, 款 or 目 around the ith provision.
func (l *Law) Division(i int, unit string) (Extent, bool) {
	d := l.around(l.Doc.Provisions[i].Division, unit)
	if d < 0 {
		return Extent{}, false
	}
	return l.divisionExtent(d), true
}

func (l *Law) divisionExtent(d int) Extent {
	return Provisions(l.Doc.Divisions[d].First, l.Doc.Divisions[d].End)
}

// around returns the division of that unit which is, or holds, division d, or -1.
func (l *Law) around(d int, unit string) int {
	level := slices.Index(law.DivisionUnits, unit)
	for d >= 0 && (level < 0 || l.Doc.Divisions[d].Tag != law.DivisionTags[level]) {
		d = l.Doc.Divisions[d].Parent
	}
	return d
}

// citedDivisions returns the first and last divisions that words such as 第二章第一節 or 前二款 name, read
// from inside division d. They are -1 when there is none.
func (l *Law) citedDivisions(words string, d int) (first, last int) {
	chain := law.ScanChain(words, law.Statute)
	if chain.Step == law.Absolute {
		d = l.numberedDivision(words, d)
		return d, d
	}
	d = l.around(d, words[len(words)-phrase.Wide:])
	if d < 0 || chain.Step == law.Same {
		return -1, -1
	}
	var siblings []int
	for j, other := range l.Doc.Divisions {
		if other.Tag == l.Doc.Divisions[d].Tag && (chain.Count > 0 || other.Parent == l.Doc.Divisions[d].Parent) {
			siblings = append(siblings, j)
		}
	}
	here := slices.Index(siblings, d)
	first, last = here-chain.Count, here-1
	if chain.Step == law.Next {
		first, last = here+1, here+chain.Count
	} else if chain.Count == 0 {
		first = 0
	}
	if first < 0 || first > last || last >= len(siblings) {
		return -1, -1
	}
	return siblings[first], siblings[last]
}

// numberedDivision takes the outer levels that the words leave out from division d.
func (l *Law) numberedDivision(words string, d int) int {
	path := law.ScanDivisions(words)
	if len(path) == 0 {
		return -1
	}
	var outer []law.DivisionName
	for _, ancestor := range l.Doc.Ancestors(d) {
		if slices.Index(law.DivisionTags, ancestor.Tag) < slices.Index(law.DivisionTags, path[0].Tag) {
			outer = append(outer, law.DivisionName{Tag: ancestor.Tag, Num: ancestor.Num})
		}
	}
	if found := l.Doc.FindDivisions(append(outer, path...)); len(found) == 1 {
		return found[0]
	}
	return -1
}
