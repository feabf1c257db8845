package ref

import (
	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Probe stands for a question that was put to a catalog. The probes of an analysis say which changes
// to the catalog could change it, so that a new law costs the re-reading of only those that name it.
type Probe uint32

// Trace is a Catalog that notes its probes. It is not safe for concurrent use.
type Trace struct {
	Laws   *Laws
	Probes map[Probe]struct{}
}

// The kinds of probe, which are mixed into their hashes.
const (
	reachedNode = iota
	missingNode
	lawNumber
)

func probe(kind, hash uint64) Probe { return Probe(hash>>32 + kind) } //nolint:gosec // a hash

// ByNumber implements Catalog.
func (t *Trace) ByNumber(number string) *Law {
	asked := number
	if !officialForm(number) {
		asked = law.LawNumKey(number)
	}
	t.Probes[probe(lawNumber, xxh3.HashString(asked))] = struct{}{}
	return t.Laws.ByNumber(number)
}

// EndingAt implements Catalog.
func (t *Trace) EndingAt(text string) (*Law, int) {
	value, size, reached, last := t.Laws.names.longest(text)
	t.Probes[probe(reachedNode, reached)] = struct{}{}
	t.Probes[probe(missingNode, last)] = struct{}{}
	if size == 0 {
		return nil, 0
	}
	return t.Laws.named[value], size
}

// Changes returns the probes that the two catalogs may answer differently.
func Changes(before, after *Laws) map[Probe]bool {
	changed := map[Probe]bool{}
	for _, c := range [...]*Laws{before, after} {
		for number := range c.numbers {
			if !sameLaw(before.numbers[number], after.numbers[number]) {
				changed[probe(lawNumber, xxh3.HashString(number))] = true
				changed[probe(lawNumber, xxh3.HashString(law.LawNumKey(number)))] = true
			}
		}
	}
	for node := range after.names {
		if _, existed := before.names[node]; !existed {
			changed[probe(missingNode, node)] = true
		}
	}
	for _, l := range before.laws {
		for _, name := range append([]string{l.Title}, l.OtherNames...) {
			// Whoever got as far as a node that is gone, or names another law, or beyond it.
			var node uint64
			for differs, rest := false, citedAs(name); rest != ""; {
				r, size := lastRune(rest)
				node, rest = step(node, r), rest[:len(rest)-size]
				old := before.names[node]
				now, exists := after.names[node]
				differs = differs || !exists || (old == 0) != (now == 0) || old != 0 && !sameLaw(before.named[old-1], after.named[now-1])
				if differs {
					changed[probe(reachedNode, node)] = true
				}
			}
		}
	}
	return changed
}

func sameLaw(a, b *Law) bool {
	return a == b || a != nil && b != nil && a.ID == b.ID && a.Num == b.Num && citedAs(a.Title) == citedAs(b.Title)
}
