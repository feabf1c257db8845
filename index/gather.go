package index

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/index/postings"
)

const (
	// maxClues bounds the work of a long question. Its most telling clues are kept.
	maxClues = 64
	// maxRarity keeps one odd word from outweighing the rest of a question.
	maxRarity = 8
	// commonFrom is the number of provisions below which no word counts as common, in a small mirror.
	commonFrom = 1000
	// A long article is as likely to be the answer as a short one, so length counts less than in BM25.
	questionLengthWeight = 0.4
)

// evidence is what the index knows of how well a provision fits a question.
type evidence struct{ text, caption float32 }

// sought is a clue with the plans for looking up its words, and then the provisions that have any.
type sought struct {
	clue
	plans  []postings.Word
	atMost int
	found  []postings.Match
}

// gather weighs the clues by their rarity, and adds up the evidence for each provision, by id. It
// returns the clues that some provision has.
func (v *View) gather(ctx context.Context, clues []clue) ([]clue, []evidence, error) {
	ix := v.ix
	planned, err := ix.plan(ctx, clues)
	if err != nil {
		return nil, nil, err
	}
	// Words such as 前項 and 法律 tell little and cost most of the time, so they serve only for want of others.
	found, all, err := v.accumulate(ctx, planned, max(ix.provisions/12, commonFrom))
	if err == nil && len(found) == 0 {
		return v.accumulate(ctx, planned, ix.provisions)
	}
	return found, all, err
}

// plan returns the maxClues most telling of the clues that some provision may have.
func (ix *Index) plan(ctx context.Context, clues []clue) ([]sought, error) {
	reader := ix.postings.Reader()
	defer reader.Release()
	var all []sought
	for _, c := range clues {
		s := sought{clue: c}
		for _, word := range c.words {
			plan, err := reader.Word(word)
			if err := cmp.Or(ctx.Err(), damaged(err)); err != nil {
				return nil, err
			}
			if plan.AtMost < 0 {
				plan = postings.Stem(word)
				plan.AtMost = ix.provisions/50 + 1 // a guess
			}
			s.plans, s.atMost = append(s.plans, plan), max(s.atMost, plan.AtMost)
		}
		if s.atMost > 0 {
			all = append(all, s)
		}
	}
	if len(all) > maxClues {
		slices.SortStableFunc(all, func(a, b sought) int {
			return cmp.Compare(b.weight*ix.rarity(b.atMost), a.weight*ix.rarity(a.atMost))
		})
	}
	return all[:min(len(all), maxClues)], nil
}

func (ix *Index) rarity(provisions int) float32 {
	return min(inverseFrequency(ix.provisions, provisions), maxRarity)
}

// accumulate passes over the clues that more than that many provisions have.
func (v *View) accumulate(ctx context.Context, planned []sought, common int) ([]clue, []evidence, error) {
	ix := v.ix
	err := inParallel(maxWorkers, len(planned), func(_, i int) error {
		s := &planned[i]
		if s.atMost > common && utf8.RuneCountInString(s.words[0]) == 2 {
			return nil
		}
		return cmp.Or(ctx.Err(), v.lookUp(s))
	})
	if err != nil {
		return nil, nil, err
	}
	all := make([]evidence, ix.provisions)
	perCharacter := saturation * questionLengthWeight / ix.meanLength
	var found []clue
	for _, s := range planned {
		if len(s.found) == 0 || len(s.found) > common {
			continue
		}
		s.weight *= ix.rarity(len(s.found))
		found = append(found, s.clue)
		for _, m := range s.found {
			count := float32(min(m.Count, mostCounted))
			all[m.ID].text += s.weight * count / (count + saturation*(1-questionLengthWeight) + perCharacter*float32(m.Length))
			if m.Caption != 0 {
				all[m.ID].caption += s.weight
			}
		}
	}
	return found, all, nil
}

// lookUp finds the provisions that have any word of a clue.
func (v *View) lookUp(s *sought) (err error) {
	reader := v.ix.postings.Reader()
	defer reader.Release()
	s.found = nil
	var matches []postings.Match
	for _, segment := range v.segments {
		var some []postings.Match
		for _, plan := range s.plans {
			if matches, err = reader.Matches(matches, segment, plan, nil); err != nil {
				return damaged(err)
			}
			some = unite(some, matches)
		}
		s.found = append(s.found, some...)
	}
	return nil
}

// unite returns, in new memory, the provisions that are in either of two lists from one segment.
func unite(a, b []postings.Match) []postings.Match {
	united := make([]postings.Match, 0, len(a)+len(b))
	for _, m := range a {
		for len(b) > 0 && b[0].Member < m.Member {
			united, b = append(united, b[0]), b[1:]
		}
		if len(b) > 0 && b[0].Member == m.Member {
			m.Count, m.Caption, b = max(m.Count, b[0].Count), m.Caption|b[0].Caption, b[1:]
		}
		united = append(united, m)
	}
	return append(united, b...)
}
