package diff

import (
	"math"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// pairEqual pairs the elements of two lists that have equal keys, in order, and returns the others.
func pairEqual[T any, K comparable](olds, news []T, oldKey, newKey func(T) K, pair func(a, b T)) (restOld, restNew []T) {
	first := make(map[K]int, len(news)) // counted from 1, as are the links in next
	next, taken := make([]int, len(news)), make([]bool, len(news))
	for j, b := range slices.Backward(news) {
		key := newKey(b)
		next[j], first[key] = first[key], j+1
	}
	for _, a := range olds {
		key := oldKey(a)
		if j := first[key] - 1; j >= 0 {
			first[key], taken[j] = next[j], true
			pair(a, news[j])
		} else {
			restOld = append(restOld, a)
		}
	}
	for j, b := range news {
		if !taken[j] {
			restNew = append(restNew, b)
		}
	}
	return restOld, restNew
}

type pair struct{ old, new int }

// maxScores bounds the pairs that one alignment weighs.
const maxScores = 1 << 16

// align returns the pairs, in order on both sides, whose scores add up to the most. A score of 0 is no
// pair. Lists too long to weigh in full are halved, which can cost the pairs that cross the cut.
func align(n, m int, score func(i, j int) float32) []pair {
	if n == 0 || m == 0 {
		return nil
	}
	if n*m > maxScores && n > 1 && m > 1 {
		pairs := align(n/2, m/2, score)
		for _, p := range align(n-n/2, m-m/2, func(i, j int) float32 { return score(i+n/2, j+m/2) }) {
			pairs = append(pairs, pair{p.old + n/2, p.new + m/2})
		}
		return pairs
	}
	best := make([]float32, (n+1)*(m+1)) // for the lists from i and j on
	at := func(i, j int) *float32 { return &best[i*(m+1)+j] }
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			*at(i, j) = max(*at(i+1, j), *at(i, j+1), *at(i+1, j+1)+score(i, j))
		}
	}
	var pairs []pair
	for i, j := 0, 0; i < n && j < m; {
		switch s := score(i, j); {
		case s > 0 && *at(i, j) == *at(i+1, j+1)+s:
			pairs = append(pairs, pair{i, j})
			i, j = i+1, j+1
		case *at(i+1, j) >= *at(i, j+1):
			i++
		default:
			j++
		}
	}
	return pairs
}

// hunks returns where two sequences differ. The library gives up after 100 edits and leaves the middle
// as one hunk, so that is asked about again, a bounded number of times.
func hunks(a, b []string) []lcs.Diff {
	rounds := 200
	var find func(whole lcs.Diff) []lcs.Diff
	find = func(whole lcs.Diff) (found []lcs.Diff) {
		for _, d := range lcs.DiffLines(a[whole.Start:whole.End], b[whole.ReplStart:whole.ReplEnd]) {
			d = lcs.Diff{Start: d.Start + whole.Start, End: d.End + whole.Start, ReplStart: d.ReplStart + whole.ReplStart, ReplEnd: d.ReplEnd + whole.ReplStart}
			if d != whole && rounds > 0 && min(d.End-d.Start, d.ReplEnd-d.ReplStart) > 8 {
				rounds--
				found = append(found, find(d)...)
			} else {
				found = append(found, d)
			}
		}
		return found
	}
	return find(lcs.Diff{End: len(a), ReplEnd: len(b)})
}

// sketchSize is how many of a passage's character trigrams stand for it: those with the least hashes.
const sketchSize = 128

// passage is words that can be compared with many others, each in constant time.
type passage struct {
	words  string
	sketch []uint32
}

func (p *passage) sketched() []uint32 {
	if p.sketch != nil {
		return p.sketch
	}
	p.sketch = make([]uint32, 0, min(len(p.words)/2, 2*sketchSize))
	ceiling := uint32(math.MaxUint32)
	trim := func() {
		slices.Sort(p.sketch)
		p.sketch = slices.Compact(p.sketch)
		if len(p.sketch) >= sketchSize {
			p.sketch, ceiling = p.sketch[:sketchSize], p.sketch[sketchSize-1]
		}
	}
	var window uint64
	for _, r := range p.words {
		window = (window<<21 | uint64(r)) & (1<<63 - 1)
		if hash := uint32(window * 0x9E3779B97F4A7C15 >> 32); hash < ceiling {
			p.sketch = append(p.sketch, hash)
			if len(p.sketch) == 2*sketchSize {
				trim()
			}
		}
	}
	trim()
	return p.sketch
}

// similarity estimates the share of trigrams that two passages have in common (Dice's coefficient).
func (p *passage) similarity(other *passage) float32 {
	if p.words == other.words {
		return 1
	}
	a, b := p.sketched(), other.sketched()
	i, j, shared := 0, 0, 0
	for i < len(a) && j < len(b) {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	// A sketch that is not full is the whole passage, so the rest of the other is known not to be in it.
	if i == len(a) && len(a) < sketchSize {
		j = len(b)
	} else if j == len(b) && len(b) < sketchSize {
		i = len(a)
	}
	return 2 * float32(shared) / float32(max(i+j, 1))
}
