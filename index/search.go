package index

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Query is a search for words.
type Query struct {
	// Words must all occur in a provision, as substrings of its folded text. With none, the query
	// finds the main-provision Articles of the Laws.
	Words []string
	// Or, if set, is another list of words that may match instead.
	Or []string

	Laws    []string // law ids; none means all
	LawType string

	// These raise a hit's score.
	Articles           []law.Num
	TitleOf, AbbrevFor []string // ids of the laws whose title, or abbreviation, is the query

	Offset, Limit int
}

// Result is one page of hits, best first.
type Result struct {
	Hits []Hit
	// Total counts all hits if Exact is set. Otherwise it includes candidates that were not
	// confirmed, and is an upper bound.
	Total int
	Exact bool
	// Provisions is the part of Total that is not laws matched by name.
	Provisions int
}

// Hit is a provision that matches or, if Place is nil, a law whose name does.
type Hit struct {
	LawID     string
	Selection mirror.Selection
	Place     *law.Place
	Caption   string
	Path      string // the headings above it
	Snippet   string
	Rank      float64 // BM25, negated
	Score     float64
	Signals   Signals
}

// search is the state of one query.
type search struct {
	*View
	wordings [][]string // folded
	readers  [maxWorkers]*mirror.ProvisionReader
	queue    queue
	// certain says that the index alone decides a match, as it does for words of one bigram.
	certain bool
	// confirmedLaws are the laws of the provisions confirmed so far, by position.
	confirmedLaws map[int32]bool
}

// queues keeps the memory of past searches: a common word has 100,000 candidates.
var queues = sync.Pool{New: func() any { return new(queue) }}

// Search returns a page of confirmed hits. The order does not depend on the page.
func (v *View) Search(ctx context.Context, q Query) (result Result, err error) {
	defer mirror.Guard(&err)()
	s := search{View: v, certain: true, confirmedLaws: map[int32]bool{}}
	spare := queues.Get().(*queue) //nolint:errcheck // the pool holds nothing else
	s.queue = (*spare)[:0]
	defer func() { *spare = s.queue; queues.Put(spare) }()
	for _, words := range [][]string{q.Words, q.Or} {
		var folded []string
		for _, word := range words {
			folded = append(folded, strings.Fields(law.Fold(word))...)
		}
		if folded != nil {
			s.wordings = append(s.wordings, folded)
			s.certain = s.certain && !slices.ContainsFunc(folded, func(w string) bool { return utf8.RuneCountInString(w) > 2 })
		}
	}
	if err := s.collect(q); err != nil {
		return result, err
	}
	heap.Init(&s.queue)
	for len(s.queue) > 0 && len(result.Hits) < q.Limit {
		// As many as would fill the page if every one were a hit.
		batch := make([]verdict, min(q.Offset+q.Limit-result.Total, len(s.queue), maxBatch))
		for i := range batch {
			batch[i] = verdict{candidate: s.queue.pop(), wanted: result.Total+i >= q.Offset}
		}
		if err := cmp.Or(ctx.Err(), s.confirm(batch)); err != nil {
			return result, err
		}
		for _, v := range batch {
			if v.ok && result.Total >= q.Offset {
				result.Hits = append(result.Hits, v.hit)
			}
			if v.ok {
				result.count(v.candidate)
			}
		}
	}
	for _, c := range s.queue {
		result.count(c)
	}
	result.Exact = s.certain || len(s.queue) == 0
	return result, nil
}

func (r *Result) count(c candidate) {
	if r.Total++; c.signals&LawName == 0 {
		r.Provisions++
	}
}

// collect fills the queue with every candidate.
func (s *search) collect(q Query) error {
	r, err := s.newRanker(q, s.wordings)
	if err != nil {
		return err
	}
	allowed := s.allowed(q.Laws, q.LawType)
	if s.wordings == nil {
		for _, at := range r.articles {
			if p := s.places[at]; !p.suppl && (allowed == nil || allowed[p.law]) {
				s.queue = append(s.queue, r.rank(at, match{bm25: lookupRank}))
			}
		}
		return nil
	}
	hasCandidate := make([]bool, len(s.laws))
	for _, words := range s.wordings {
		err := s.ix.matchAll(words, func(m match) {
			for at := s.first[m.id]; at != 0; at = s.places[at-1].next {
				if l := s.places[at-1].law; allowed == nil || allowed[l] {
					s.queue = append(s.queue, r.rank(at-1, m))
					hasCandidate[l] = true
				}
			}
		})
		if err != nil {
			return err
		}
	}
	if len(s.wordings) > 1 { // keep the better of a provision's two matches
		slices.SortFunc(s.queue, func(a, b candidate) int {
			if a.at != b.at {
				return int(a.at - b.at)
			}
			return a.compare(b)
		})
		s.queue = slices.CompactFunc(s.queue, func(a, b candidate) bool { return a.at == b.at })
	}
	for _, l := range s.lawsNamed() {
		if (allowed == nil || allowed[l]) && (!s.certain || !hasCandidate[l]) {
			s.queue = append(s.queue, r.rankLaw(l))
		}
	}
	return nil
}

// lawsNamed returns the laws whose title, abbreviations or number have the words.
func (s *search) lawsNamed() []int32 {
	var found []int32
	for _, words := range s.wordings {
		letters := lettersOf(strings.Join(words, ""))
		for i := range s.laws {
			if s.letters[i].hasAll(&letters) && containsAll(s.laws[i].names, words) {
				found = append(found, int32(i))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func containsAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
