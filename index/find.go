package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Question is a search for the provisions that answer a question in ordinary Japanese.
type Question struct {
	// Text is the question without the names of laws and the citations that the fields below hold.
	Text string

	Scope

	// Named are the laws that the question names, and Related those made under them or on its topic.
	Named, Related []string
	// Cited are the provisions that it cites, and Implementing those that fill in what they delegate.
	Cited        []Cited
	Implementing []mirror.Citer
	// Articles are the numbers that it gives without a law.
	Articles []law.Num

	Limit int
}

// shortlist is how many provisions are read. It does not depend on the limit, so neither does the order.
const shortlist = 80

// contender is a provision that may answer.
type contender struct {
	candidate
	fit     fit
	hit     Hit
	passage string // its text, from the line that fits best
}

// finder is the state of one question.
type finder struct {
	*View
	reading
	total     float32  // the weight of all the clues
	inTitle   []uint64 // by law, a bit for each clue that its names have
	byLaw     []Signals
	byPlace   map[int32]Signals
	pointedTo []bool // by provision id, for those in byPlace
	numbers   []uint32
}

// Find returns the provisions that fit a question best. The index proposes a shortlist, which is
// then read and ranked. Scores compare the hits of one question only.
func (v *View) Find(ctx context.Context, q Question) (hits []Hit, err error) {
	f := finder{View: v, reading: readQuestion(q.Text)}
	if err := f.mark(q); err != nil {
		return nil, err
	}
	var all []evidence
	if f.clues, all, err = v.gather(ctx, f.clues); err != nil {
		return nil, err
	}
	f.inTitle = make([]uint64, len(f.laws))
	for n, c := range f.clues {
		f.total += c.weight
		for _, word := range c.words {
			for i := range f.letters.lawsWith(word) {
				if strings.Contains(f.laws[i].names, word) {
					f.inTitle[i] |= 1 << n
				}
			}
		}
	}
	best := f.propose(all, v.allowed(q.Scope))
	// In order of place, neighbours share a block of the store.
	slices.SortFunc(best, func(a, b contender) int { return cmp.Compare(a.at, b.at) })
	var readers [maxWorkers]*mirror.ProvisionReader
	err = inParallel(maxWorkers, len(best), func(worker, i int) error {
		if readers[worker] == nil {
			readers[worker] = v.store.Provisions()
		}
		return cmp.Or(ctx.Err(), f.examine(readers[worker], &best[i]))
	})
	if err != nil {
		return nil, err
	}
	best = slices.DeleteFunc(best, func(c contender) bool { return c.score == 0 })
	f.settle(best)
	words := slices.DeleteFunc(f.words, func(word string) bool { return utf8.RuneCountInString(word) == 1 })
	for _, c := range best[:min(len(best), q.Limit)] {
		c.hit.Rank, c.hit.Signals = -10*float64(c.score), c.signals
		c.hit.Score = c.hit.Base()
		c.hit.Snippet = snippet(c.passage, "", law.Fold(c.passage), words)
		hits = append(hits, c.hit)
	}
	return hits, nil
}

// mark notes the laws and places that the question points to.
func (f *finder) mark(q Question) error {
	f.byLaw, f.byPlace = make([]Signals, len(f.laws)), map[int32]Signals{}
	f.pointedTo = make([]bool, len(f.first))
	for signal, ids := range map[Signals][]string{NamedLaw: q.Named, RelatedLaw: q.Related} {
		for _, id := range ids {
			if i := f.lawIndex(id); i >= 0 {
				f.byLaw[i] |= signal
			}
		}
	}
	for _, c := range q.Cited {
		if err := f.point(c.LawID, CitedInQuestion, func(*law.Outline) int { return c.Index }); err != nil {
			return err
		}
	}
	for _, citer := range q.Implementing {
		for _, c := range citer.Citations {
			if err := f.point(citer.Law.ID, Implements, func(o *law.Outline) int { return o.Find(c.From) }); err != nil {
				return err
			}
		}
	}
	f.numbers = numberHashes(q.Articles)
	return nil
}

// propose returns the shortlist.
func (f *finder) propose(all []evidence, allowed []bool) []contender {
	var most evidence
	for id, e := range all {
		if e.text > most.text || e.caption > most.caption {
			for at := f.first[id]; at != 0; at = f.places[at-1].next {
				if allowed == nil || allowed[f.places[at-1].law] {
					most = evidence{max(most.text, e.text), max(most.caption, e.caption)}
				}
			}
		}
	}
	perText, perCaption := ratio(1, most.text), ratio(1, max(most.caption, most.text/2))
	priors := make([]float32, len(f.laws))
	for i := range f.laws {
		m := f.lawFit(i)
		priors[i] = m.score()
	}
	var best []candidate
	var floor float32
	trim := func() {
		slices.SortFunc(best, candidate.compare)
		if len(best) >= shortlist {
			best, floor = best[:shortlist], best[shortlist-1].score
		}
	}
	// Most provisions fall short of the floor in any law, and are passed over by their id alone.
	ceiling := slices.Max(append(priors, 0)) + placeScore(&place{cited: math.MaxUint8}, 0)
	pointed := len(f.byPlace) > 0 || len(f.numbers) > 0
	for id, e := range all {
		text := e.text * perText
		words := proposalText*text + proposalCaption*perCaption*e.caption
		if (text == 0 || ceiling+words < floor) && len(f.numbers) == 0 && !f.pointedTo[id] {
			continue
		}
		for next := f.first[id]; next != 0; next = f.places[next-1].next {
			at, p := next-1, &f.places[next-1]
			if allowed != nil && !allowed[p.law] {
				continue
			}
			signals := f.byLaw[p.law]
			if pointed {
				signals |= f.pointers(at)
			}
			if e.text == 0 && signals&pointing == 0 {
				continue
			}
			score := priors[p.law] + placeScore(p, signals) + words
			if score < floor {
				continue
			}
			if best = append(best, candidate{at: at, score: score, bm25: text, signals: signals}); len(best) == 4*shortlist {
				trim()
			}
		}
	}
	trim()
	contenders := make([]contender, len(best))
	for i, c := range best {
		contenders[i] = contender{candidate: c, fit: f.lawFit(int(f.places[c.at].law))}
		contenders[i].fit[textFit] = c.bm25
	}
	return contenders
}

// pointing are the signals that make a provision a hit whatever its words.
const pointing = CitedInQuestion | Implements | ArticleMatch

func (f *finder) pointers(at int32) (signals Signals) {
	p := &f.places[at]
	if f.byLaw[p.law] != 0 {
		signals = f.byPlace[at]
	}
	if !p.suppl && slices.Contains(f.numbers, p.number) {
		signals |= ArticleMatch
	}
	return signals
}

// examine reads a contender. Its score becomes 0 if its text does not bear the index out.
func (f *finder) examine(reader *mirror.ProvisionReader, c *contender) error {
	hit, text, err := f.read(reader, c.candidate)
	if err != nil {
		return err
	}
	c.hit = hit
	if body, ok := strings.CutPrefix(text, hit.Caption+"\n"); ok && body != "" {
		text = body
	}
	for range f.measure(c, law.Fold(hit.Caption), law.Fold(hit.Path), law.Fold(text)) {
		_, text, _ = strings.Cut(text, "\n")
	}
	c.passage = text
	if c.fit[passageFit] == 0 && c.signals&pointing == 0 {
		c.score = 0
	}
	return nil
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// point marks the provision of a law that find chooses, if there is one.
func (f *finder) point(lawID string, signal Signals, find func(*law.Outline) int) error {
	l := f.lawIndex(lawID)
	if l < 0 {
		return nil
	}
	skeleton, err := f.store.Skeleton(f.laws[l].selection.Revision.ID)
	if err != nil {
		return err
	}
	if i := find(&skeleton.Outline); i >= 0 {
		f.byLaw[l] |= RelatedLaw
		f.byPlace[f.laws[l].first+int32(i)] |= signal
		f.pointedTo[skeleton.IDs[i]] = true
	}
	return nil
}
