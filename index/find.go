package index

import (
	"cmp"
	"context"
	"slices"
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

// Answers are the provisions that fit a question, best first. Their scores compare them only with each other.
type Answers struct {
	Hits []Hit
	// Upcoming is a provision that is promulgated but not in force, and fits better than any that is. It
	// is nil if there is none.
	Upcoming *Hit
}

// shortlist is how many provisions are read. A limit below it does not change the order.
const shortlist = 100

// finder is the state of one question.
type finder struct {
	reading
	named, related map[string]bool // by law id
	numbers        []uint32

	clues []sought
	worth float32 // of all the clues
	// shares are each clue's part of that worth, and askedShares its part among the clues that are asked.
	// sharpShares favour the rarest.
	shares, askedShares, sharpShares [setSize]float32
	// lexicon numbers the clues from 0 and the phrases from setSize.
	lexicon lexicon

	// These are set by the provisions in force, so that one to come is measured against them.
	scale        scale
	best         Fit
	phraseWorths [setSize]float32
}

// pointer says how a question points to a place.
type pointer struct {
	cited      *law.Found
	implements bool
}

// Find returns the provisions that fit a question best. The index scores every law and provision and
// proposes a shortlist, which is then read and ranked.
func (v *View) Find(ctx context.Context, q Question) (answers Answers, err error) {
	f := newFinder(q)
	f.clues, err = v.gather(ctx, f.reading.clues)
	if err != nil {
		return answers, err
	}
	f.weighClues()
	today, release := f.newSurvey(v)
	defer release()
	if err := today.point(q); err != nil {
		return answers, err
	}
	allowed := v.allowed(q.Scope)
	f.scale = today.most(allowed)
	inForce := today.propose(max(shortlist, q.Limit), allowed, func(int32) bool { return true })
	if err := f.examineAll(ctx, inForce); err != nil {
		return answers, err
	}
	f.settle(inForce)
	inForce = ranked(inForce)
	for i := range inForce[:min(len(inForce), q.Limit)] {
		answers.Hits = append(answers.Hits, f.hitOf(&inForce[i]))
	}
	answers.Upcoming, err = today.findAhead(ctx, q.Scope, inForce)
	return answers, err
}

func newFinder(q Question) *finder {
	f := &finder{reading: readQuestion(q.Text), named: map[string]bool{}, related: map[string]bool{}, numbers: numberHashes(q.Articles)}
	for _, id := range q.Named {
		f.named[id] = true
	}
	for _, id := range q.Related {
		f.related[id] = true
	}
	for _, c := range q.Cited {
		f.named[c.LawID] = true
	}
	for _, citer := range q.Implementing {
		f.related[citer.Law.ID] = true
	}
	return f
}

// weighClues prepares the clues that the index has, and the phrases, for reading texts.
func (f *finder) weighClues() {
	var asked float32
	for _, c := range f.clues {
		f.worth, asked = f.worth+c.worth, asked+c.worth*oneIf(c.asked)
	}
	for i, c := range f.clues {
		f.shares[i], f.askedShares[i] = c.worth/f.worth, ratio(c.worth*oneIf(c.asked), asked)
		f.sharpShares[i] = c.sharp
		for _, word := range c.words {
			f.lexicon.add(word, i)
		}
	}
	// The end of a long question is what asks.
	for i, phrase := range f.phrases[max(0, len(f.phrases)-setSize):] {
		f.lexicon.add(phrase, setSize+i)
	}
}

// point notes the places that a question points to.
func (s *survey) point(q Question) error {
	for at, found := range s.byPlace(q.Cited) {
		s.pointers[at] = pointer{cited: &found}
	}
	for _, citer := range q.Implementing {
		l := s.lawIndex(citer.Law.ID)
		if l < 0 {
			continue
		}
		skeleton, err := s.store.Skeleton(s.laws[l].selection.Revision.ID)
		if err != nil {
			return err
		}
		for _, c := range citer.Citations {
			if i := skeleton.Find(c.From); i >= 0 {
				at := s.laws[l].first + int32(i)
				s.pointers[at] = pointer{cited: s.pointers[at].cited, implements: true}
			}
		}
	}
	return nil
}

func (f *finder) examineAll(ctx context.Context, all []contender) error {
	// In order of place, neighbours share a block of the store.
	inOrder := make([]*contender, len(all))
	for i := range all {
		inOrder[i] = &all[i]
	}
	slices.SortFunc(inOrder, func(a, b *contender) int { return cmp.Compare(a.at, b.at) })
	var readers [maxWorkers]*mirror.ProvisionReader
	return inParallel(maxWorkers, len(all), func(worker, i int) error {
		if readers[worker] == nil {
			readers[worker] = inOrder[i].survey.store.Provisions()
		}
		return cmp.Or(ctx.Err(), f.examine(readers[worker], inOrder[i]))
	})
}

// crowding is what a hit loses for each better one in its law, unless that is a law that people use
// or that the question names. One special Act on the very words would otherwise fill the list.
const crowding = 0.5

// ranked returns the contenders whose text bears the index out, best first.
func ranked(all []contender) []contender {
	all = slices.DeleteFunc(all, func(c contender) bool { return c.fit[passageFit] == 0 && !c.fit.pointedTo() })
	byScore := func(a, b contender) int { return a.compare(b.candidate) }
	slices.SortFunc(all, byScore)
	better := map[string]float32{}
	for i := range all {
		if c := &all[i]; c.fit[coreLaw]+c.fit[namedLaw]+c.fit[relatedLaw] == 0 {
			c.score -= crowding * better[c.hit.LawID]
			better[c.hit.LawID]++
		}
	}
	slices.SortFunc(all, byScore)
	return all
}

func (f *finder) hitOf(c *contender) Hit {
	hit := c.hit
	hit.Fit, hit.Score = &c.fit, base(float64(max(c.score, 0.01)))
	if cited := c.survey.pointers[c.at].cited; cited != nil && cited.Node != cited.Provision {
		hit.Snippet = partSnippet(*cited)
		return hit
	}
	words := slices.DeleteFunc(slices.Clone(f.words), func(word string) bool { return utf8.RuneCountInString(word) == 1 })
	text := c.text[:skip(c.text, snippetSearch)]
	hit.Snippet = snippet(text, "", law.Fold(text), words)
	return hit
}

// snippetSearch is how many characters from its best passage on may give a hit its snippet.
const snippetSearch = 3000
