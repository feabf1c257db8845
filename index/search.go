package index

import (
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
	reader   *mirror.ProvisionReader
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
	s := search{View: v, reader: v.store.Provisions(), certain: true, confirmedLaws: map[int32]bool{}}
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
		if err := ctx.Err(); err != nil {
			return result, err
		}
		c := s.queue.pop()
		onPage := result.Total >= q.Offset
		hit, ok, err := s.confirm(c, onPage)
		if err != nil {
			return result, err
		}
		if ok && onPage {
			result.Hits = append(result.Hits, hit)
		}
		if ok {
			result.count(c)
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

// confirm checks a candidate against the stored text. The hit is filled in only if it is wanted.
func (s *search) confirm(c candidate, wanted bool) (hit Hit, ok bool, err error) {
	if c.signals&LawName != 0 {
		return s.confirmLaw(c)
	}
	if s.certain && !wanted {
		return hit, true, nil
	}
	hit, text, err := s.read(s.reader, c)
	if err != nil {
		return hit, false, err
	}
	if s.wordings == nil {
		hit.Snippet = snippet(text, hit.Caption, "", nil)
		return hit, true, nil
	}
	folded := law.Fold(text)
	for _, words := range s.wordings {
		if containsAll(folded, words) {
			if s.confirmedLaws[s.places[c.at].law] = true; wanted {
				hit.Snippet = snippet(text, hit.Caption, folded, words)
			}
			return hit, true, nil
		}
	}
	return hit, false, nil
}

// confirmLaw accepts a hit on a law's name if none of the law's provisions is a hit.
func (s *search) confirmLaw(c candidate) (Hit, bool, error) {
	l := &s.laws[^c.at]
	hit := c.hit(l)
	hit.Snippet = l.selection.Revision.Title
	if s.confirmedLaws[^c.at] {
		return hit, false, nil
	}
	for _, other := range s.queue {
		if other.at >= l.first && other.at < l.end {
			if _, ok, err := s.confirm(other, false); ok || err != nil {
				return hit, false, err
			}
		}
	}
	return hit, true, nil
}

// read returns the hit for a candidate provision, without its snippet, and its SearchText.
func (v *View) read(reader *mirror.ProvisionReader, c candidate) (Hit, string, error) {
	l := &v.laws[v.places[c.at].law]
	hit := c.hit(l)
	skeleton, err := v.store.Skeleton(l.selection.Revision.ID)
	if err != nil {
		return hit, "", err
	}
	i := c.at - l.first
	p := skeleton.Provisions[i]
	xml, err := reader.XML(skeleton.IDs[i])
	if err != nil {
		return hit, "", err
	}
	node, err := law.ParseProvision(xml, p.Place)
	if err != nil {
		return hit, "", err
	}
	hit.Place, hit.Caption = &p.Place, law.Caption(node)
	switch {
	case p.Suppl > 0:
		hit.Path = skeleton.Suppls[p.Suppl-1].Label
	case p.Kind == law.Appendix && hit.Caption == "":
		hit.Path = "別表"
	case p.Kind == law.Appendix:
		hit.Path = hit.Caption
	default:
		var titles []string
		for _, d := range skeleton.Ancestors(p.Division) {
			titles = append(titles, d.Title)
		}
		hit.Path = strings.Join(titles, " ")
	}
	return hit, SearchText(node), nil
}
