package compose

import (
	"slices"
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// builder writes the outline of a Result, one provision after another.
type builder struct {
	Result
	last key   // of the provision that was added last
	open []int // the divisions around it, from the outermost
}

// build lays out the provisions as their verdicts say.
func (c *composer) build(keys []key) *Result {
	var b builder
	var path []law.Division
	for _, k := range keys {
		v := c.verdicts[k]
		from := c.behind
		if v&keepPrevious != 0 {
			from = c.previous
		}
		index := diff.None
		if from.has(k) {
			index = len(b.Provisions)
			if !c.staysInDivision(b.last, k) {
				path = c.headings(k)
			}
			b.add(k, from, path)
			b.Picks = append(b.Picks, Pick{from == c.behind, from.index(k)})
		}
		if v == undecided {
			b.Doubts = append(b.Doubts, Doubt{index, c.behind.index(k), k})
		} else if v != 0 {
			b.Settled++
		}
	}
	b.numberAppendices()
	return &b.Result
}

// staysInDivision reports whether a provision that only one text has shares a division there with
// the one before it. It then shares its headings too, whichever text those came from.
func (c *composer) staysInDivision(last, k key) bool {
	only := c.previous
	if c.behind.has(k) {
		only = c.behind
	}
	if c.behind.has(k) && c.previous.has(k) || !only.has(last) {
		return false
	}
	return only.Provisions[only.index(last)].Division == only.Provisions[only.index(k)].Division
}

// headings returns the divisions around a provision. They are weighed as its words are.
func (c *composer) headings(k key) []law.Division {
	same := func(a, b *side) bool {
		return slices.EqualFunc(a.path(k), b.path(k), func(x, y law.Division) bool { return x.Title == y.Title })
	}
	if !c.previous.has(k) || c.behind.has(k) && !same(c.previous, c.behind) && c.weigh(k, same) == takeBehind {
		return c.behind.path(k)
	}
	return c.previous.path(k)
}

func (s *side) path(k key) []law.Division {
	if !s.has(k) {
		return nil
	}
	return s.Ancestors(s.Provisions[s.index(k)].Division)
}

func (b *builder) add(k key, from *side, path []law.Division) {
	p := from.Provisions[from.index(k)]
	if k.suppl != b.last.suppl {
		b.open = nil
	}
	if p.Suppl > 0 {
		if k.suppl != b.last.suppl {
			b.Suppls = append(b.Suppls, from.Suppls[p.Suppl-1])
		}
		p.Suppl = len(b.Suppls)
	}
	shared := 0
	for shared < min(len(b.open), len(path)) && b.Divisions[b.open[shared]].Title == path[shared].Title {
		shared++
	}
	b.open = b.open[:shared]
	p.Division = -1
	for depth, d := range path {
		if depth >= shared {
			d.Parent, d.Suppl, d.First = p.Division, p.Suppl, len(b.Provisions)
			b.open = append(b.open, len(b.Divisions))
			b.Divisions = append(b.Divisions, d)
		}
		p.Division = b.open[depth]
		b.Divisions[p.Division].End = len(b.Provisions) + 1
	}
	b.Provisions = append(b.Provisions, p)
	b.last = k
}

// numberAppendices gives the appendices consecutive positions, in the order of those that they had.
func (b *builder) numberAppendices() {
	var appendices []*law.Provision
	for i := range b.Provisions {
		if b.Provisions[i].Kind == law.Appendix {
			appendices = append(appendices, &b.Provisions[i])
		}
	}
	slices.SortStableFunc(appendices, func(x, y *law.Provision) int { return x.Num.Compare(y.Num) })
	counts := map[int]int{}
	for _, p := range appendices {
		counts[p.Suppl]++
		p.Num = law.Num(strconv.Itoa(counts[p.Suppl]))
	}
}
