package index

import (
	"cmp"
	"math/bits"
	"slices"
)

// Signals are the reasons, besides BM25, for a hit's score.
type Signals uint32

// The signals. Their weights are in signalWeights.
const (
	TitleMatch Signals = 1 << iota
	AbbrevMatch
	ArticleMatch
	CaptionMatch
	HeadingMatch
	InAct
	InSuppl
	LawName
	CaptionEnd
	CaptionStart
	CoreLaw
	BasicCode
	CitedLaw
	CitedArticle
)

// signalWeights gives each signal's name in responses and what it adds to the score.
var signalWeights = []struct {
	signal Signals
	name   string
	weight float32
}{
	{TitleMatch, "title_exact_match", 0.3},
	{AbbrevMatch, "abbrev_match", 0.2},
	{ArticleMatch, "article_num_match", 0.3},
	{CaptionMatch, "article_caption_match", 0.1},
	// The first article under a heading usually states the rule that the rest qualify.
	{HeadingMatch, "opens_matching_heading", 0.1},
	{InAct, "act", 0.03},
	{InSuppl, "supplementary_provision", -0.15},
	{LawName, "law_meta (法令名・略称・番号でヒット)", 0},
	// Japanese puts the head of a phrase last: 債権等の消滅時効 is about 時効, and 時効の援用 a little less.
	{CaptionEnd, "caption_ends_with_word", 0.04},
	{CaptionStart, "caption_starts_with_word", 0.02},
	{CoreLaw, "core_law", 0.06},
	{BasicCode, "basic_code", 0.06},
	{CitedLaw, "widely_cited_law", 0.02},
	{CitedArticle, "often_cited_article", 0.02},
}

var weightOfBit = func() (weights [32]float32) {
	for _, w := range signalWeights {
		weights[bits.TrailingZeros32(uint32(w.signal))] = w.weight
	}
	return weights
}()

// Names returns the names of the signals that are set.
func (s Signals) Names() []string {
	var names []string
	for _, w := range signalWeights {
		if s&w.signal != 0 {
			names = append(names, w.name)
		}
	}
	return names
}

// Ranks for hits that have no BM25 score.
const (
	lookupRank  = 30 // a law's name with an article number
	lawNameRank = 5
)

// base maps a BM25 score into 0..1.
func base(bm25 float64) float64 { return bm25 / (bm25 + 10) }

// candidate is a possible hit.
type candidate struct {
	at          int32 // an index into View.places, or the complement of one into View.laws
	score, bm25 float32
	signals     Signals
}

func newCandidate(at int32, bm25 float32, signals Signals) candidate {
	score := float32(base(float64(bm25)))
	for rest := signals; rest != 0; rest &= rest - 1 {
		score += weightOfBit[bits.TrailingZeros32(uint32(rest))]
	}
	return candidate{at: at, score: min(max(score, 0), 1), bm25: bm25, signals: signals}
}

// compare puts the better candidate first. Ties go by law and position, never by provision id, so
// that replicas agree.
func (c candidate) compare(other candidate) int {
	if c.score != other.score {
		return cmp.Compare(other.score, c.score)
	}
	return cmp.Or(cmp.Compare(other.bm25, c.bm25), cmp.Compare(c.at, other.at))
}

func (c candidate) hit(l *viewLaw) Hit {
	return Hit{LawID: l.id, Selection: l.selection, Rank: -float64(c.bm25), Score: float64(c.score), Signals: c.signals}
}

// order moves the n best candidates to the front, best first. A common word has 100,000, and only
// those that may reach the page are ever sorted.
func order(candidates []candidate, n int) {
	held, trimmed := 0, false
	for i, c := range candidates {
		if trimmed && (c.score < candidates[n-1].score || c.compare(candidates[n-1]) > 0) {
			continue
		}
		candidates[held], candidates[i] = c, candidates[held]
		held++
		if held == 2*n {
			slices.SortFunc(candidates[:held], candidate.compare)
			held, trimmed = n, true
		}
	}
	slices.SortFunc(candidates[:held], candidate.compare)
}

// ranker scores the candidates of one query.
type ranker struct {
	*View
	wordings            [][]string
	titled, abbreviated int32 // the laws that the query names, or -1
	numbers             []uint32
}

func (v *View) newRanker(q Query, wordings [][]string) *ranker {
	return &ranker{v, wordings, int32(v.lawIndex(q.TitleOf)), int32(v.lawIndex(q.AbbrevFor)), numberHashes(q.Articles)}
}

func (r *ranker) lawSignals(l int32) Signals {
	switch l {
	case r.titled:
		return r.standings[l] | TitleMatch
	case r.abbreviated:
		return r.standings[l] | AbbrevMatch
	}
	return r.standings[l]
}

func (r *ranker) rank(at int32, m match) candidate {
	p := &r.places[at]
	signals := r.lawSignals(p.law) | p.signals() | m.signals
	for _, words := range r.wordings {
		if p.heading != 0 && containsAll(r.heading(p), words) {
			signals |= HeadingMatch
		}
	}
	if slices.Contains(r.numbers, p.number) {
		signals |= ArticleMatch
	}
	return newCandidate(at, m.bm25, signals)
}

func (r *ranker) rankLaw(l int32) candidate {
	return newCandidate(^l, lawNameRank, r.lawSignals(l)|LawName)
}
