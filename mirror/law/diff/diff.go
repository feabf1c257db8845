// Package diff compares two revisions of a law as a 新旧対照表 does: which provisions were added,
// deleted, reworded or renumbered, and within one, which lines and words. Only words count, so a
// change of markup, ruby or spacing is none. Its work is bounded and deterministic, and it does no I/O.
package diff

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Kind says what became of a provision.
type Kind string

// The kinds of change. A provision that reads 削除 counts as absent.
const (
	Added      Kind = "added"
	Deleted    Kind = "deleted"
	Modified   Kind = "modified"
	Renumbered Kind = "renumbered"
)

// None is the index of a provision that a revision does not have.
const None = -1

// Change is one provision that differs.
type Change struct {
	Kind     Kind
	Old, New int // indices into each revision's Provisions, or None
	// Reworded says that a provision which both revisions have differs in more than its number.
	Reworded bool
}

// Result is the difference between two revisions. It refers to neither, so it can be kept.
type Result struct {
	// Changes are in the order of the new revision, with what was deleted where it stood.
	Changes []Change
	// Figures are the new revision's provisions whose words are the same but whose pictures have other
	// file names. The XML does not say whether those show something else.
	Figures []int
	// Suppls gives, for the position of each 附則 in the old revision, its position in the new one or
	// None. Position 0 is the rest of the law.
	Suppls []int

	partner []int32 // for each old provision, the new one that it became, or None
}

// OfOld returns what became of a provision of the old revision. If nothing did, the change has no Kind.
func (r *Result) OfOld(i int) Change {
	if at := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Old == i }); at >= 0 {
		return r.Changes[at]
	}
	return Change{Old: i, New: int(r.partner[i])}
}

// OfNew is OfOld for a provision of the new revision.
func (r *Result) OfNew(i int) Change {
	if at := slices.IndexFunc(r.Changes, func(c Change) bool { return c.New == i }); at >= 0 {
		return r.Changes[at]
	}
	return Change{Old: slices.Index(r.partner, int32(i)), New: i}
}

// group is the provisions that may be each other's counterparts.
type group struct {
	suppl int // in the new revision; negative for a 附則 that only the old one has
	kind  law.Kind
}

// Compare returns what changed from one revision to another. Provisions whose bytes are the same in
// both are not read.
func Compare(before, after *law.Document) (*Result, error) {
	r := &Result{Suppls: MatchSuppls(before.Outline, after.Outline)}
	r.partner = slices.Repeat([]int32{None}, len(before.Provisions))
	oldGroup := func(i int) group {
		p := before.Provisions[i]
		if r.Suppls[p.Suppl] == None {
			return group{-p.Suppl, p.Kind}
		}
		return group{r.Suppls[p.Suppl], p.Kind}
	}
	newGroup := func(i int) group { return group{after.Provisions[i].Suppl, after.Provisions[i].Kind} }

	type bytes struct {
		suppl int
		sum   uint64
	}
	restOld, restNew := pairEqual(indices(len(before.Provisions)), indices(len(after.Provisions)),
		func(i int) bytes { return bytes{oldGroup(i).suppl, before.Provisions[i].Sum} },
		func(i int) bytes { return bytes{newGroup(i).suppl, after.Provisions[i].Sum} },
		func(i, j int) { r.partner[i] = int32(j) })
	olds, err := readLive(before, restOld, oldGroup)
	if err != nil {
		return nil, err
	}
	news, err := readLive(after, restNew, newGroup)
	if err != nil {
		return nil, err
	}
	r.match(olds, news, len(after.Provisions))
	r.sort()
	return r, nil
}

// match pairs provisions by the strongest evidence first.
func (r *Result) match(olds, news []*provision, count int) {
	type key struct {
		group
		name  string
		words uint64
	}
	whole := func(p *provision) key { return key{p.group, "", p.whole} }
	olds, news = pairEqual(olds, news, whole, whole, func(a, b *provision) {
		r.partner[a.index] = int32(b.index)
		if a.figures != b.figures {
			r.Figures = append(r.Figures, b.index)
		}
	})
	r.markRuns(olds, news, count)

	name := func(p *provision) key { return key{p.group, p.name, 0} }
	pairEqual(olds, news, name, name, func(a, b *provision) {
		if a.staysAs(b) {
			r.pair(a, b)
		}
	})
	// What is paired by its caption stays in its run, where it keeps its neighbours in line.
	oldRuns, newRuns := byRun(unpaired(olds)), byRun(unpaired(news))
	r.pairByCaption(unpaired(olds), unpaired(news))
	for run, a := range oldRuns {
		b := newRuns[run]
		for _, p := range align(len(a), len(b), func(i, j int) float32 { return a[i].likeness(b[j]) }) {
			if !a[p.old].paired && !b[p.new].paired {
				r.pair(a[p.old], b[p.new])
			}
		}
	}
	// Otherwise, what moved past unchanged provisions is recognised only word for word.
	body := func(p *provision) key { return key{p.group, "", p.body} }
	olds, news = unpaired(olds), unpaired(news)
	pairEqual(olds, news, body, body, func(a, b *provision) {
		if !a.blank {
			r.pair(a, b)
		}
	})
	olds, news = pairEqual(unpaired(olds), unpaired(news), name, name, r.pair)
	for _, p := range olds {
		r.Changes = append(r.Changes, Change{Kind: Deleted, Old: p.index, New: None})
	}
	for _, p := range news {
		r.Changes = append(r.Changes, Change{Kind: Added, Old: None, New: p.index})
	}
}

func (r *Result) pair(a, b *provision) {
	change := Change{Kind: Modified, Old: a.index, New: b.index, Reworded: true}
	if a.name != b.name && (a.title != b.title || a.title == "") {
		change.Kind, change.Reworded = Renumbered, a.body != b.body
	}
	a.paired, b.paired = true, true
	r.partner[a.index] = int32(b.index)
	r.Changes = append(r.Changes, change)
}

// markRuns tells each changed provision how many unchanged ones precede it. An amendment renumbers
// within such a run, and a lookalike in another chapter is not a move.
func (r *Result) markRuns(olds, news []*provision, count int) {
	unchangedOld, unchangedNew := make([]bool, len(r.partner)), make([]bool, count)
	for i, j := range r.partner {
		if j != None {
			unchangedOld[i], unchangedNew[j] = true, true
		}
	}
	mark := func(changed []*provision, unchanged []bool) {
		passed, at := 0, 0
		for _, p := range changed {
			for ; at < p.index; at++ {
				if unchanged[at] {
					passed++
				}
			}
			p.run = passed
		}
	}
	mark(olds, unchangedOld)
	mark(news, unchangedNew)
}

type run struct {
	group
	number int
}

func byRun(provisions []*provision) map[run][]*provision {
	runs := map[run][]*provision{}
	for _, p := range provisions {
		runs[run{p.group, p.run}] = append(runs[run{p.group, p.run}], p)
	}
	return runs
}

func unpaired(provisions []*provision) []*provision {
	return slices.DeleteFunc(slices.Clone(provisions), func(p *provision) bool { return p.paired })
}

func (r *Result) sort() {
	follows := slices.Clone(r.partner) // the new provision after which an old one would stand
	for i := 1; i < len(follows); i++ {
		if follows[i] == None {
			follows[i] = follows[i-1]
		}
	}
	position := func(change Change) int {
		if change.Kind == Deleted {
			return 2*int(follows[change.Old]) + 1
		}
		return 2 * change.New
	}
	slices.SortFunc(r.Changes, func(a, b Change) int { return cmp.Or(position(a)-position(b), a.Old-b.Old) })
	slices.Sort(r.Figures)
}

// MatchSuppls returns Result.Suppls. It pairs 附則 by their amending law, since one that takes effect
// late is inserted among the others. Two from the same law are told apart by their first provisions.
func MatchSuppls(before, after *law.Outline) []int {
	positions := slices.Repeat([]int{None}, len(before.Suppls)+1)
	positions[0] = 0
	pair := func(i, j int) { positions[i+1] = j + 1 }
	type key struct {
		origin string
		first  uint64
	}
	exact := func(o *law.Outline) func(int) key {
		first := make([]uint64, len(o.Suppls)+1)
		for _, p := range slices.Backward(o.Provisions) {
			first[p.Suppl] = p.Sum
		}
		return func(i int) key { return key{o.Suppls[i].AmendLawNum, first[i+1]} }
	}
	origin := func(o *law.Outline) func(int) string {
		return func(i int) string { return law.LawNumKey(o.Suppls[i].AmendLawNum) }
	}
	olds, news := pairEqual(indices(len(before.Suppls)), indices(len(after.Suppls)), exact(before), exact(after), pair)
	pairEqual(olds, news, origin(before), origin(after), pair)
	return positions
}
