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
	maxClues = 96
	// fewClues bounds that of a question with only common words.
	fewClues = 8
	// maxRarity keeps one odd word from outweighing the rest of a question.
	maxRarity = 8
	// commonFrom is the number of provisions below which no word counts as common, in a small mirror.
	commonFrom = 1000
)

// sought is a clue, and what the index says of it.
type sought struct {
	clue
	plans  []postings.Word
	atMost int
	found  []postings.Match // the provisions that have any of its words
	worth  float32          // its weight times its rarity
	// sharp is its worth if rarity counted twice, and without a limit. By it one rare word outweighs several common ones.
	sharp float32
}

// gather looks the clues up, and returns the ones that tell something.
func (v *View) gather(ctx context.Context, clues []clue) ([]sought, error) {
	planned, err := v.ix.plan(ctx, clues)
	if err != nil {
		return nil, err
	}
	// Words such as 前項 and 法律 tell little and cost most of the time, so they serve only for want of others.
	common, budget := max(v.ix.provisions/12, commonFrom), max(v.ix.provisions*2/3, commonFrom*maxClues)
	var telling []sought
	for _, s := range planned {
		cost := s.atMost
		if utf8.RuneCountInString(s.words[0]) > 2 {
			cost /= 2 // a phrase is in far fewer provisions than its scarcest pair
		}
		if cost <= min(common, budget) && len(telling) < maxClues {
			telling, budget = append(telling, s), budget-cost
		}
	}
	if telling == nil {
		telling = planned[:min(len(planned), fewClues)]
	}
	return v.lookUp(ctx, telling)
}

// plan returns the clues that some provision may have, the most telling first.
func (ix *Index) plan(ctx context.Context, clues []clue) ([]sought, error) {
	all := make([]sought, len(clues))
	err := inParallel(maxWorkers, len(clues), func(_, i int) error {
		reader := ix.postings.Reader()
		defer reader.Release()
		s := &all[i]
		s.clue = clues[i]
		for _, word := range s.words {
			planFor := reader.Word
			if utf8.RuneCountInString(word) == 1 {
				planFor = reader.Stem
			}
			plan, err := planFor(word)
			if err != nil {
				return damaged(err)
			}
			s.plans, s.atMost = append(s.plans, plan), max(s.atMost, plan.AtMost)
		}
		s.worth = s.weight * rarity(ix.provisions, s.atMost)
		return ctx.Err()
	})
	all = slices.DeleteFunc(all, func(s sought) bool { return s.atMost == 0 })
	slices.SortStableFunc(all, func(a, b sought) int { return cmp.Compare(b.worth, a.worth) })
	return all, err
}

func rarity(provisions, matching int) float32 {
	return min(inverseFrequency(provisions, matching), maxRarity)
}

// lookUp finds the provisions that have each clue, and returns the clues that some have.
func (v *View) lookUp(ctx context.Context, clues []sought) ([]sought, error) {
	var matches [maxWorkers][]postings.Match
	err := inParallel(maxWorkers, len(clues), func(worker, i int) (err error) {
		reader := v.ix.postings.Reader()
		defer reader.Release()
		s := &clues[i]
		s.found = make([]postings.Match, 0, min(s.atMost, 4096))
		for _, part := range v.ix.parts {
			start := len(s.found)
			for _, plan := range s.plans {
				if matches[worker], err = reader.Matches(matches[worker], part.Segment, plan, nil); err != nil {
					return damaged(err)
				}
				s.found = append(s.found[:start], unite(s.found[start:], matches[worker])...)
			}
		}
		var inForce int
		for _, m := range s.found {
			if v.first[m.ID] != 0 {
				inForce++
			}
		}
		unbounded := inverseFrequency(len(v.places), inForce)
		s.sharp = s.weight * s.weight * unbounded * unbounded
		s.worth = s.weight * rarity(len(v.places), inForce)
		return ctx.Err()
	})
	return slices.DeleteFunc(clues, func(s sought) bool { return len(s.found) == 0 }), err
}

// unite returns the provisions that are in either of two lists from one segment.
func unite(a, b []postings.Match) []postings.Match {
	if len(a) == 0 {
		return b
	}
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
