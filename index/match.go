package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

func inverseFrequency(provisions, matching int) float32 {
	return float32(math.Log(1 + (float64(provisions-matching)+0.5)/(float64(matching)+0.5)))
}

// termWeight is BM25's factor for a word at that level in a provision of that length.
func (ix *Index) termWeight(level levels, length uint32) float32 {
	count := float32(levelStarts[level])
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*float32(length)/ix.meanLength))
}

// posting is a group with a member that has all of a word's bigrams. The level of the word is that of
// its scarcest bigram.
type posting struct {
	group  uint32
	levels levels
}

// matchWord looks a folded word up in a field of the segment. The result is in order of group.
func (s *segment) matchWord(dictionary segmentapi.TermDictionary, word string) ([]posting, error) {
	pairs := pairsOf(word)
	if len(pairs) == 0 {
		return s.matchCharacter(dictionary, word)
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	lists := make([]segmentapi.PostingsList, len(pairs))
	for i, pair := range pairs {
		var err error
		if lists[i], err = dictionary.PostingsList([]byte(pair), nil, nil); err != nil || lists[i].Count() == 0 {
			return nil, err
		}
	}
	slices.SortFunc(lists, func(a, b segmentapi.PostingsList) int { return cmp.Compare(a.Count(), b.Count()) })
	groups := bitmapOf(lists[0])
	for _, list := range lists[1:] {
		groups = roaring.And(groups, bitmapOf(list))
	}
	found := make([]posting, 0, groups.GetCardinality())
	groups.Iterate(func(group uint32) bool {
		found = append(found, posting{group, lowBits * maxLevel})
		return true
	})
	var postings segmentapi.PostingsIterator
	for i := 0; i < len(lists) && len(found) > 0; i++ {
		postings = lists[i].Iterator(true, false, false, postings)
		kept := found[:0]
		for _, p := range found {
			next, err := postings.Advance(uint64(p.group))
			if err != nil {
				return nil, err
			}
			if p.levels = p.levels.least(levelsOf(next.Frequency())); p.levels != 0 {
				kept = append(kept, p)
			}
		}
		found = kept
	}
	return found, nil
}

// matchCharacter unites the terms that begin with a character.
func (s *segment) matchCharacter(dictionary segmentapi.TermDictionary, character string) ([]posting, error) {
	found := make([]posting, len(s.groups))
	for entries := dictionary.AutomatonIterator(nil, []byte(character), []byte(character+"\xff")); ; {
		entry, err := entries.Next()
		if entry == nil {
			return slices.DeleteFunc(found, func(p posting) bool { return p.levels == 0 }), err
		}
		err = eachPosting(dictionary, entry.Term, func(group uint32, frequency uint64) {
			found[group] = posting{group, found[group].levels.most(levelsOf(frequency))}
		})
		if err != nil {
			return nil, err
		}
	}
}

// bitmapOf returns the groups of a postings list that is not empty. The bitmap must not be changed.
func bitmapOf(list segmentapi.PostingsList) *roaring.Bitmap {
	postings := list.Iterator(false, false, false, nil).(segmentapi.OptimizablePostingsIterator) //nolint:errcheck // zap's are
	if group, single := postings.DocNum1Hit(); single {
		return roaring.BitmapOf(uint32(group))
	}
	return postings.ActualBitmap()
}

// wordMatches are the postings of several words in one field of one segment.
type wordMatches [][]posting

func (s *segment) matchWords(field string, words []string) (wordMatches, error) {
	dictionary, err := s.Dictionary(field)
	matches := make(wordMatches, len(words))
	for i := 0; i < len(words) && err == nil; i++ {
		matches[i], err = s.matchWord(dictionary, words[i])
	}
	return matches, err
}

// advance drops the postings before a group, and returns the members of it that have all the words.
func (m wordMatches) advance(group uint32) levels {
	all := lowBits
	for i, postings := range m {
		for len(postings) > 0 && postings[0].group < group {
			postings = postings[1:]
		}
		if m[i] = postings; len(postings) == 0 || postings[0].group != group {
			return 0
		}
		all &= postings[0].levels.present()
	}
	return all
}

// match is a provision that has every bigram of every word.
type match struct {
	indexed
	bm25    float32
	caption bool // its caption has them too
}

// matchAll visits the provisions that match all the folded words. Their scores do not depend on how
// the index happens to be grouped or segmented.
func (ix *Index) matchAll(words []string, visit func(match)) error {
	matches := make([]wordMatches, len(ix.segments))
	matching := make([]int, len(words))
	err := inParallel(len(ix.segments), func(_, i int) (err error) {
		matches[i], err = ix.segments[i].matchWords(textField, words)
		return err
	})
	if err != nil {
		return err
	}
	for i := range ix.segments {
		for w, postings := range matches[i] {
			for _, p := range postings {
				matching[w] += p.levels.count()
			}
		}
	}
	weights := make([]float32, len(words))
	for w := range words {
		weights[w] = inverseFrequency(ix.provisions, matching[w])
	}
	for i, inText := range matches {
		s := &ix.segments[i]
		var inCaption wordMatches
		for _, first := range inText[0] {
			all := inText.advance(first.group)
			if all == 0 {
				continue
			}
			if inCaption == nil {
				var err error
				if inCaption, err = s.matchWords(captionField, words); err != nil {
					return err
				}
			}
			captions := inCaption.advance(first.group)
			for member := range all.members() {
				m := match{indexed: s.groups[first.group][member], caption: captions.of(member) != 0}
				for w, postings := range inText {
					m.bm25 += weights[w] * ix.termWeight(postings[0].levels.of(member), m.length)
				}
				visit(m)
			}
		}
	}
	return nil
}
