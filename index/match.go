package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/index/postings"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthWeight = 0.75
	// mostCounted keeps a table that repeats a word from outranking the rule about it.
	mostCounted = 20
)

func inverseFrequency(provisions, matching int) float32 {
	return float32(math.Log(1 + (float64(provisions-matching)+0.5)/(float64(matching)+0.5)))
}

// weighedWord is a word of a query with its BM25 weight.
type weighedWord struct {
	postings.Word
	weight float32
}

// weigh returns the folded words, the scarcest first, or nil if no provision has one of them.
func (ix *Index) weigh(ctx context.Context, words []string) ([]weighedWord, error) {
	reader := ix.postings.Reader()
	defer reader.Release()
	weighed := make([]weighedWord, len(words))
	for i, text := range words {
		w, err := reader.Word(text)
		if err := cmp.Or(ctx.Err(), damaged(err)); err != nil || w.AtMost == 0 {
			return nil, err
		}
		if w.AtMost < 0 { // a single character, which is taken to be common
			w.AtMost = ix.provisions/4 + 1
		}
		weighed[i] = weighedWord{w, inverseFrequency(ix.provisions, w.AtMost)}
	}
	slices.SortStableFunc(weighed, func(a, b weighedWord) int { return cmp.Compare(a.AtMost, b.AtMost) })
	return weighed, nil
}

// match is a provision that has every word.
type match struct {
	id      mirror.ProvisionID
	bm25    float32
	signals Signals // of its caption
}

// matcher is the memory with which one worker matches the words in one segment after another.
type matcher struct {
	found, next []postings.Match
	scores      []float32 // for each of found
}

var spareMatchers = sync.Pool{New: func() any { return new(matcher) }}

// manyMatches is the number from which finding them is worth waking another thread.
const manyMatches = 1000

// matchAll visits the provisions of some segments that have all the folded words, from several workers at once. Their
// scores do not depend on how the index happens to be grouped or segmented.
func (ix *Index) matchAll(ctx context.Context, parts []postings.Part, texts []string, visit func(worker int, m match)) error {
	words, err := ix.weigh(ctx, texts)
	if len(words) == 0 {
		return err
	}
	workers := 1
	if words[len(words)-1].AtMost >= manyMatches {
		workers = maxWorkers
	}
	return inParallel(workers, len(parts), func(worker, i int) error {
		m := spareMatchers.Get().(*matcher) //nolint:errcheck // the pool holds nothing else
		defer spareMatchers.Put(m)
		if err := m.run(ctx, ix, parts[i], words); err != nil {
			return err
		}
		for i, found := range m.found {
			visit(worker, match{found.ID, m.scores[i], captionSignals(found.Caption)})
		}
		return nil
	})
}

// run leaves in m.found the provisions of a segment that have all the words.
func (m *matcher) run(ctx context.Context, ix *Index, part postings.Part, words []weighedWord) (err error) {
	reader := ix.postings.Reader()
	defer reader.Release()
	m.found, err = reader.Matches(m.found, part.Segment, words[0].Word, part.Near)
	m.scores = m.scores[:0]
	for _, found := range m.found {
		m.scores = append(m.scores, words[0].weight*ix.termWeight(found))
	}
	for i := 1; i < len(words) && len(m.found) > 0 && err == nil && ctx.Err() == nil; i++ {
		m.next, err = reader.Matches(m.next, part.Segment, words[i].Word, m.found)
		m.intersect(ix, words[i].weight)
	}
	return cmp.Or(ctx.Err(), damaged(err))
}

// intersect keeps those of m.found that are in m.next, the matches of a word of that weight.
func (m *matcher) intersect(ix *Index, weight float32) {
	kept, next := 0, m.next
	for i, found := range m.found {
		for len(next) > 0 && next[0].Member < found.Member {
			next = next[1:]
		}
		if len(next) == 0 || next[0].Member != found.Member {
			continue
		}
		// The caption must have every word, and any of them may begin or end it.
		both := found.Caption & next[0].Caption & postings.InCaption
		found.Caption = (found.Caption|next[0].Caption)&^postings.InCaption | both
		m.found[kept], m.scores[kept] = found, m.scores[i]+weight*ix.termWeight(next[0])
		kept++
	}
	m.found, m.scores = m.found[:kept], m.scores[:kept]
}

// termWeight is BM25's factor for a word in a provision.
func (ix *Index) termWeight(m postings.Match) float32 {
	count := float32(min(m.Count, mostCounted))
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*float32(m.Length)/ix.meanLength))
}

func captionSignals(c postings.Caption) Signals {
	if c&postings.InCaption == 0 {
		return 0
	}
	signals := CaptionMatch
	if c&postings.BeginsCaption != 0 {
		signals |= CaptionStart
	}
	if c&postings.EndsCaption != 0 {
		signals |= CaptionEnd
	}
	return signals
}
