package index

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"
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

// gather weighs the clues by their rarity, and adds up the evidence for each provision, by id. It
// returns the clues that some provision has.
func (ix *Index) gather(ctx context.Context, clues []clue) ([]clue, []evidence, error) {
	clues, err := ix.mostTelling(ctx, clues)
	if err != nil {
		return nil, nil, err
	}
	// Words such as 前項 and 法律 tell little and cost most of the time, so they serve only for want of others.
	found, all, err := ix.accumulate(ctx, clues, max(ix.provisions/12, commonFrom))
	if err == nil && len(found) == 0 {
		return ix.accumulate(ctx, clues, ix.provisions)
	}
	return found, all, err
}

// accumulate passes over the clues that more than that many provisions have.
func (ix *Index) accumulate(ctx context.Context, clues []clue, common int) ([]clue, []evidence, error) {
	all := make([]evidence, ix.provisions)
	text, caption := ix.newTally(), ix.newTally()
	var found []clue
	for _, c := range clues {
		if err := cmp.Or(ctx.Err(), text.count(textField, c)); err != nil {
			return nil, nil, err
		}
		if text.provisions == 0 || text.provisions > common {
			continue
		}
		if err := caption.count(captionField, c); err != nil {
			return nil, nil, err
		}
		c.weight *= text.rarity()
		found = append(found, c)
		perCharacter := saturation * questionLengthWeight / ix.meanLength
		for s := range ix.segments {
			for group, inText := range text.levels[s] {
				if inText == 0 {
					continue
				}
				for member := range inText.members() {
					p, count := ix.segments[s].groups[group][member], float32(levelStarts[inText.of(member)])
					all[p.id].text += c.weight * count / (count + saturation*(1-questionLengthWeight) + perCharacter*float32(p.length))
					if caption.levels[s][group].of(member) != 0 {
						all[p.id].caption += c.weight
					}
				}
			}
		}
	}
	return found, all, nil
}

func (ix *Index) mostTelling(ctx context.Context, clues []clue) ([]clue, error) {
	if len(clues) <= maxClues {
		return clues, nil
	}
	type weighed struct {
		clue
		worth float32
	}
	var all []weighed
	text := ix.newTally()
	for _, c := range clues {
		if err := cmp.Or(ctx.Err(), text.count(textField, c)); err != nil {
			return nil, err
		}
		if text.provisions > 0 {
			all = append(all, weighed{c, c.weight * text.rarity()})
		}
	}
	slices.SortStableFunc(all, func(a, b weighed) int { return cmp.Compare(b.worth, a.worth) })
	var kept []clue
	for _, w := range all[:min(len(all), maxClues)] {
		kept = append(kept, w.clue)
	}
	return kept, nil
}

// tally says which provisions have one clue. Its memory serves one clue after another.
type tally struct {
	ix         *Index
	levels     [][]levels // by segment and group
	provisions int
	lookup     lookup
}

func (ix *Index) newTally() *tally {
	t := &tally{ix: ix}
	for _, s := range ix.segments {
		t.levels = append(t.levels, make([]levels, len(s.groups)))
	}
	return t
}

func (t *tally) rarity() float32 {
	return min(inverseFrequency(t.ix.provisions, t.provisions), maxRarity)
}

func (t *tally) count(field string, c clue) error {
	t.provisions = 0
	for i, groups := range t.levels {
		clear(groups)
		if err := t.lookup.turnTo(&t.ix.segments[i], field); err != nil {
			return err
		}
		for _, word := range c.words {
			if err := t.lookup.unite(groups, word); err != nil {
				return err
			}
		}
		for _, l := range groups {
			t.provisions += l.count()
		}
	}
	return nil
}

// unite raises the levels of the groups to those of a word. A lone kanji counts only before hiragana,
// where it is a word or the stem of one and not a part of a compound.
func (l *lookup) unite(groups []levels, word string) error {
	switch utf8.RuneCountInString(word) {
	case 1:
		return l.raise(groups, word+"ぁ", word+"ゖ")
	case 2:
		return l.eachPosting(word, func(group uint32, frequency uint64) { groups[group] = groups[group].most(levelsOf(frequency)) })
	}
	postings, err := l.word(word)
	for _, p := range postings {
		groups[p.group] = groups[p.group].most(p.levels)
	}
	return err
}
