package index

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Query is a search for words.
type Query struct {
	// Words must all occur in a provision, as substrings of its folded text.
	Words []string
	// Or, if set, is another list of words that may match instead.
	Or []string
	// Cited are hits whatever their words.
	Cited []Cited
	Scope

	// These raise a hit's score.
	Articles           []law.Num
	TitleOf, AbbrevFor string // the id of the law whose title, or abbreviation, is the query

	Offset, Limit int

	// onlyAt, if set, keeps the hits in some places, and none on the name of a law.
	onlyAt func(at int32) bool
}

// Result is one page of hits, best first.
type Result struct {
	Hits []Hit
	// Total counts all hits if Exact is set. It is unset only by an Outdated index, and Total then
	// includes candidates that were not confirmed.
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
	Index     int // of the provision in its revision
	Caption   string
	Path      string // the headings above it
	Snippet   string
	Deleted   bool    // all that is left of it is the word 削除
	Rank      float64 // BM25, negated
	Score     float64
	Signals   Signals
	// Fit is what Find measured. It sets neither Rank nor Signals.
	Fit *Fit
}

// Base returns the part of Score that comes from Rank.
func (h Hit) Base() float64 { return base(-h.Rank) }

// search is the state of one query.
type search struct {
	*View
	wordings [][]string // folded
	cited    map[int32]law.Found
	readers  [maxWorkers]*mirror.ProvisionReader
	queue    []candidate // those still to be confirmed
	// certain says that the index alone decides a match, as it does unless it is outdated.
	certain bool
	// confirmedLaws are the laws of the provisions confirmed so far, by position.
	confirmedLaws map[int32]bool
}

// shares are the candidates that each worker has found. The padding gives each a cache line of its own.
type shares [maxWorkers]struct {
	found []candidate
	_     [64]byte
}

// spareShares keeps the memory of past searches: a common word has 100,000 candidates.
var spareShares = sync.Pool{New: func() any { return new(shares) }}

// Search returns a page of confirmed hits. The order does not depend on the page.
func (v *View) Search(ctx context.Context, q Query) (result Result, err error) {
	s := search{View: v, cited: v.byPlace(q.Cited), certain: true, confirmedLaws: map[int32]bool{}}
	spare := spareShares.Get().(*shares) //nolint:errcheck // the pool holds nothing else
	defer spareShares.Put(spare)
	for _, words := range [][]string{q.Words, q.Or} {
		if folded := distinctWords(words); len(folded) > 0 {
			s.wordings = append(s.wordings, folded)
			long := slices.ContainsFunc(folded, func(w string) bool { return utf8.RuneCountInString(w) > 2 })
			s.certain = s.certain && (!long || !v.ix.postings.Legacy())
		}
	}
	if err := s.collect(ctx, q, spare); err != nil {
		return result, err
	}
	for taken, ordered := 0, 0; len(s.queue) > 0 && len(result.Hits) < q.Limit; {
		// As many as would fill the page if every one were a hit.
		batch := make([]verdict, min(q.Offset+q.Limit-result.Total, len(s.queue), maxBatch))
		if ordered < len(batch) {
			ordered = 2 * (taken + len(batch))
			order(s.queue, ordered)
		}
		for i := range batch {
			batch[i] = verdict{candidate: s.queue[i], wanted: result.Total+i >= q.Offset}
		}
		s.queue, taken, ordered = s.queue[len(batch):], taken+len(batch), ordered-len(batch)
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

// distinctWords returns the folded words, each once.
func distinctWords(words []string) []string {
	folded := strings.FieldsFunc(law.Fold(strings.Join(words, " ")), func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) })
	slices.Sort(folded)
	return slices.Compact(folded)
}

func (r *Result) count(c candidate) {
	r.Total++
	if c.signals&LawName == 0 {
		r.Provisions++
	}
}

// collect fills the queue with every candidate.
func (s *search) collect(ctx context.Context, q Query, spare *shares) error {
	r, allowed := s.newRanker(q, s.wordings), s.allowed(q.Scope)
	for i := range spare {
		spare[i].found = spare[i].found[:0]
	}
	for _, words := range s.wordings {
		err := s.ix.matchAll(ctx, s.parts, words, func(worker int, m match) {
			for at := s.first[m.id]; at != 0; at = s.places[at-1].next {
				if allowed == nil || allowed[s.places[at-1].law] {
					spare[worker].found = append(spare[worker].found, r.rank(at-1, m))
				}
			}
		})
		if err != nil {
			return err
		}
	}
	for i := 1; i < len(spare); i++ {
		spare[0].found = append(spare[0].found, spare[i].found...)
	}
	s.queue = spare[0].found
	for at := range s.cited {
		if allowed == nil || allowed[s.places[at].law] {
			s.queue = append(s.queue, r.rank(at, match{bm25: lookupRank, signals: ArticleMatch}))
		}
	}
	if len(s.wordings) > 1 || len(s.cited) > 0 { // keep the better of a provision's two matches
		slices.SortFunc(s.queue, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.at, b.at), a.compare(b)) })
		s.queue = slices.CompactFunc(s.queue, func(a, b candidate) bool { return a.at == b.at })
	}
	if q.onlyAt != nil {
		s.queue = slices.DeleteFunc(s.queue, func(c candidate) bool { return !q.onlyAt(c.at) })
		return nil
	}
	s.collectLaws(r, allowed)
	return nil
}

// collectLaws adds the laws whose names have the words, but for those that are known to have a hit.
func (s *search) collectLaws(r *ranker, allowed []bool) {
	named := s.lawsNamed()
	if len(named) == 0 {
		return
	}
	hasHit := make([]bool, len(s.laws))
	for i := 0; s.certain && i < len(s.queue); i++ {
		hasHit[s.places[s.queue[i].at].law] = true
	}
	for _, l := range named {
		if (allowed == nil || allowed[l]) && !hasHit[l] {
			s.queue = append(s.queue, r.rankLaw(l))
		}
	}
}

// lawsNamed returns the laws whose title, abbreviations or number have the words.
func (s *search) lawsNamed() []int32 {
	var found []int32
	for _, words := range s.wordings {
		for i := range s.letters.lawsWith(strings.Join(words, "")) {
			if containsAll(s.laws[i].names, words) {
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
