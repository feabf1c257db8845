package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// supplKey names a 附則 in every revision, whatever its position. The zero value is outside them all.
type supplKey struct {
	origin string // the amending law's law.LawNumKey, or "" for the law's own
	nth    int    // among those of that origin, from 1
}

// key names a provision in every revision.
type key struct {
	suppl supplKey
	kind  law.Kind
	name  string // an article's number, or an appendix's printed name
	nth   int    // among those of that name, from 0
}

// side is a text whose provisions can be found by key.
type side struct {
	*law.Document
	keys    []key // for each provision
	indices map[key]int
	suppls  map[supplKey]bool
	distant bool // as in Base
}

func newSide(doc *law.Document) (*side, error) {
	s := &side{Document: doc, indices: make(map[key]int, len(doc.Provisions)), suppls: map[supplKey]bool{}}
	suppls := make([]supplKey, 1, len(doc.Suppls)+1)
	for _, suppl := range doc.Suppls {
		k := supplKey{law.LawNumKey(suppl.AmendLawNum), 1}
		for s.suppls[k] {
			k.nth++
		}
		s.suppls[k] = true
		suppls = append(suppls, k)
	}
	for i, p := range doc.Provisions {
		k := key{suppl: suppls[p.Suppl], kind: p.Kind, name: string(p.Num)}
		if p.Kind == law.Appendix {
			head, err := doc.Head(i)
			if err != nil {
				return nil, err
			}
			k.name = law.Fold(law.AppendixName(head))
		}
		for s.has(k) {
			k.nth++
		}
		s.indices[k] = i
		s.keys = append(s.keys, k)
	}
	return s, nil
}

func (s *side) has(k key) bool { return s.index(k) != diff.None }

// index returns the position of a provision, or diff.None.
func (s *side) index(k key) int {
	if i, ok := s.indices[k]; ok {
		return i
	}
	return diff.None
}

// sameWords reports whether a provision reads the same in two texts, or is in neither.
func sameWords(a, b *side, k key) (bool, error) {
	i, j := a.index(k), b.index(k)
	if i == diff.None || j == diff.None {
		return i == j, nil
	}
	if a.Provisions[i].Sum == b.Provisions[j].Sum {
		return true, nil
	}
	x, err := a.Node(i)
	if err != nil {
		return false, err
	}
	y, err := b.Node(j)
	if err != nil {
		return false, err
	}
	return diff.Words(x) == diff.Words(y), nil
}

// mergeOrder returns the provisions of both texts in document order. One that only added has comes
// after the one that it follows there, and after any lower number that the other text put in the same gap.
func mergeOrder(kept, added *side) []key {
	keys := slices.Clone(kept.keys)
	at := 0
	for _, k := range added.keys {
		if kept.has(k) {
			at = positionFrom(keys, k, at) + 1
			continue
		}
		for at < len(keys) && precedes(keys[at], k) {
			at++
		}
		keys = slices.Insert(keys, at, k)
		at++
	}
	return inSections(keys)
}

// positionFrom finds k, which is nearly always at from or just after it.
func positionFrom(keys []key, k key, from int) int {
	if i := slices.Index(keys[from:], k); i >= 0 {
		return from + i
	}
	return slices.Index(keys, k)
}

func precedes(a, b key) bool {
	return a.suppl == b.suppl && a.kind == law.Article && b.kind == law.Article && law.Num(a.name).Compare(law.Num(b.name)) < 0
}

// inSections sorts provisions into the 本則, each 附則 in one piece, and the appendices.
func inSections(keys []key) []key {
	ranks := map[supplKey]int{{}: 0}
	for _, k := range keys {
		if _, ok := ranks[k.suppl]; !ok {
			ranks[k.suppl] = len(ranks)
		}
	}
	rank := func(k key) int {
		if k.kind == law.Appendix && k.suppl.nth == 0 {
			return math.MaxInt
		}
		return ranks[k.suppl]
	}
	slices.SortStableFunc(keys, func(a, b key) int { return cmp.Compare(rank(a), rank(b)) })
	return keys
}
