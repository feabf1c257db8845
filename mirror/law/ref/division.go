package ref

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// DivisionPath names a 編, 章, 節, 款 or 目 of a 本則, with as many of those above it as are known:
// 第2編第4章第1節.
type DivisionPath string

func pathOf(names []law.DivisionName) (path DivisionPath) {
	for _, name := range names {
		path += DivisionPath(name.Label())
	}
	return path
}

func depthOf(tag string) int { return slices.Index(law.DivisionTags, tag) }

// With returns the path of a citation that is written in the context of p. 第三節 beside 第二章第一節 is
// 第2章第3節, and so is 同章第三節.
func (p DivisionPath) With(written string) DivisionPath {
	outer, depth := law.ScanDivisions(string(p)), 0
	if step := strings.IndexAny(written, "編章節款目"); step >= 0 && !strings.HasPrefix(written, "第") {
		depth, written = 1+slices.Index(law.DivisionUnits, written[step:step+wide]), written[step+wide:]
	}
	names := law.ScanDivisions(written)
	if depth == 0 && len(names) > 0 {
		depth = depthOf(names[0].Tag)
	}
	outer = slices.DeleteFunc(outer, func(name law.DivisionName) bool { return depthOf(name.Tag) >= depth })
	return pathOf(append(outer, names...))
}

// in returns the index of the one division that the path names, or -1.
func (p DivisionPath) in(o *law.Outline) int {
	if found := o.FindDivisions(law.ScanDivisions(string(p))); len(found) == 1 {
		return found[0]
	}
	return -1
}

// DivisionRange is one division, named twice, or a run of them.
type DivisionRange struct{ First, Last DivisionPath }

// In returns the indexes of the first and last provisions of the range in a law.
func (d DivisionRange) In(o *law.Outline) (first, last int, ok bool) {
	from := d.First.in(o)
	to := from
	if d.Last != d.First {
		to = d.Last.in(o)
	}
	if from < 0 || to < 0 {
		return 0, 0, false
	}
	first, last = o.Divisions[from].First, o.Divisions[to].End-1
	return first, last, first <= last
}

// DivisionAround returns the division of one unit, such as 款, that holds the ith provision, or the one
// that many after it under the same heading. It returns "" when there is none.
func DivisionAround(o *law.Outline, i int, unit string, offset int) DivisionPath {
	tag := law.DivisionTags[slices.Index(law.DivisionUnits, unit)]
	own := o.Provisions[i].Division
	for own >= 0 && o.Divisions[own].Tag != tag {
		own = o.Divisions[own].Parent
	}
	if own < 0 || o.Divisions[own].Suppl != 0 {
		return ""
	}
	var siblings []int
	for j, d := range o.Divisions {
		if d.Parent == o.Divisions[own].Parent && d.Tag == tag && d.Suppl == 0 {
			siblings = append(siblings, j)
		}
	}
	n := slices.Index(siblings, own) + offset
	if n < 0 || n >= len(siblings) {
		return ""
	}
	return pathTo(o, siblings[n])
}

func pathTo(o *law.Outline, division int) DivisionPath {
	var names []law.DivisionName
	for _, d := range o.Ancestors(division) {
		if depthOf(d.Tag) >= 0 {
			names = append(names, law.DivisionName{Tag: d.Tag, Num: d.Num.First()})
		}
	}
	return pathOf(names)
}

// division works out which divisions a reference names. What it leaves out of their path is that of the
// member before it, of the division that its brackets follow or, in this law, of the citing provision.
func (r *reader) division(ref *Reference, c *law.Chain, previous *Reference) {
	var context DivisionPath
	last := context
	own := ref.Law == r.self
	switch host := r.top().host; {
	case c.Step == law.Same:
		if meant, _ := r.choose(divisionSlot); meant >= 0 {
			context = r.References[meant].Divisions.Last
		}
	case c.Step != law.Absolute:
		context, last = r.neighbouringDivisions(ref.Division, c)
	case previous != nil && previous.Law == ref.Law && previous.Division != "":
		context = previous.Divisions.Last
	case host >= 0 && r.References[host].Law == ref.Law && r.References[host].Division != "":
		context = r.References[host].Divisions.Last
	case own && ref.Start == ref.ChainStart:
		context = pathTo(r.doc.Outline, r.doc.Provisions[r.index].Division)
	}
	r.farSighted = r.farSighted || own
	path := context.With(ref.Division)
	if own && c.Step == law.Absolute && path.in(r.doc.Outline) < 0 {
		path = DivisionPath("").With(ref.Division)
	}
	ref.Divisions = DivisionRange{path, path}
	if last != context && last != "" {
		ref.Divisions.Last = last
	}
	if path == "" && ref.Certain() {
		ref.Doubt = NoAntecedent
	}
}

// neighbouringDivisions returns the ends of 前款, 次章 or 前二節.
func (r *reader) neighbouringDivisions(written string, c *law.Chain) (first, last DivisionPath) {
	at := strings.IndexAny(written, "編章節款目")
	unit, from, to := written[at:at+wide], -c.Count, -1
	if c.Step == law.Next {
		from, to = 1, c.Count
	}
	if c.Count == 0 { // 前各節
		for from = -1; DivisionAround(r.doc.Outline, r.index, unit, from-1) != ""; {
			from--
		}
	}
	return DivisionAround(r.doc.Outline, r.index, unit, from), DivisionAround(r.doc.Outline, r.index, unit, to)
}
