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

func inverseFrequency(documents, matching int) float32 {
	return float32(math.Log(1 + (float64(documents-matching)+0.5)/(float64(matching)+0.5)))
}

// termWeight is BM25's factor for a word that occurs that often in a provision of that length.
func (ix *Index) termWeight(count float32, length uint32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*float32(length)/ix.meanLength))
}

// wordMatch is the documents of one segment that have all of a word's bigrams.
type wordMatch struct {
	documents *roaring.Bitmap
	rarest    segmentapi.PostingsList // its frequencies stand for the word's
	counts    []uint8                 // instead, for a word of one character, by document number
}

// matchWord looks a folded word up in a field of the segment.
func (s *segment) matchWord(dictionary segmentapi.TermDictionary, word string) (wordMatch, error) {
	pairs := pairsOf(word)
	if len(pairs) == 0 {
		return s.matchCharacter(dictionary, word)
	}
	lists := make([]segmentapi.PostingsList, len(pairs))
	for i, pair := range pairs {
		var err error
		if lists[i], err = dictionary.PostingsList([]byte(pair), nil, nil); err != nil || lists[i].Count() == 0 {
			return wordMatch{documents: roaring.New()}, err
		}
	}
	slices.SortStableFunc(lists, func(a, b segmentapi.PostingsList) int { return cmp.Compare(a.Count(), b.Count()) })
	m := wordMatch{documents: bitmapOf(lists[0]), rarest: lists[0]}
	for _, list := range lists[1:] {
		m.documents = roaring.And(m.documents, bitmapOf(list))
	}
	return m, nil
}

// matchCharacter unites the terms that begin with a character, and counts them as its frequency.
func (s *segment) matchCharacter(dictionary segmentapi.TermDictionary, character string) (wordMatch, error) {
	m := wordMatch{documents: roaring.New(), counts: make([]uint8, len(s.provisions))}
	entries := dictionary.AutomatonIterator(nil, []byte(character), []byte(character+"\xff"))
	var list segmentapi.PostingsList
	numbers := make([]uint32, 512)
	for {
		entry, err := entries.Next()
		if err != nil {
			return m, err
		} else if entry == nil {
			break
		}
		if list, err = dictionary.PostingsList([]byte(entry.Term), nil, list); err != nil {
			return m, err
		}
		many := bitmapOf(list).ManyIterator()
		for n := many.NextMany(numbers); n > 0; n = many.NextMany(numbers) {
			for _, number := range numbers[:n] {
				m.counts[number] = min(m.counts[number]+1, maxCount)
			}
		}
	}
	numbers = numbers[:0]
	for number, count := range m.counts {
		if count > 0 {
			numbers = append(numbers, uint32(number))
		}
	}
	m.documents.AddMany(numbers)
	return m, nil
}

// bitmapOf returns the documents of a postings list. The bitmap must not be changed.
func bitmapOf(list segmentapi.PostingsList) *roaring.Bitmap {
	postings, ok := list.Iterator(false, false, false, nil).(segmentapi.OptimizablePostingsIterator)
	if ok {
		if number, single := postings.DocNum1Hit(); single {
			return roaring.BitmapOf(uint32(number))
		} else if documents := postings.ActualBitmap(); documents != nil {
			return documents
		}
	}
	return roaring.New()
}

// addScores adds the word's BM25 score, at that weight, to the score of each of the documents, which
// are among its own and in order.
func (ix *Index) addScores(s *segment, m wordMatch, weight float32, numbers []uint32, scores []float32) error {
	var postings segmentapi.PostingsIterator
	if m.rarest != nil {
		postings = m.rarest.Iterator(true, false, false, nil)
	}
	for i, number := range numbers {
		var count uint64
		if postings == nil {
			count = uint64(m.counts[number])
		} else if posting, err := postings.Advance(uint64(number)); err != nil {
			return err
		} else {
			count = max(posting.Frequency(), 1)
		}
		scores[i] += weight * ix.termWeight(float32(count), s.provisions[number].length)
	}
	return nil
}

// match is a provision that has every bigram of every word.
type match struct {
	indexed
	bm25    float32
	caption bool // its caption has them too
}

// matchAll visits the provisions that match all the folded words and that wanted accepts.
func (ix *Index) matchAll(words []string, wanted func(indexed) bool, visit func(match)) error {
	matches := make([][]wordMatch, len(ix.segments))
	matching := make([]int, len(words))
	for i := range ix.segments {
		var err error
		if matches[i], err = ix.segments[i].matchWords(textField, words); err != nil {
			return err
		}
		for w, m := range matches[i] {
			matching[w] += int(m.documents.GetCardinality())
		}
	}
	for i := range ix.segments {
		s := &ix.segments[i]
		numbers := slices.DeleteFunc(intersect(matches[i]).ToArray(), func(n uint32) bool { return !wanted(s.provisions[n]) })
		if len(numbers) == 0 {
			continue
		}
		scores := make([]float32, len(numbers))
		for w, m := range matches[i] {
			if err := ix.addScores(s, m, inverseFrequency(ix.documents, matching[w]), numbers, scores); err != nil {
				return err
			}
		}
		inCaptions, err := s.matchWords(captionField, words)
		if err != nil {
			return err
		}
		captions := intersect(inCaptions)
		for n, number := range numbers {
			visit(match{s.provisions[number], scores[n], captions.Contains(number)})
		}
	}
	return nil
}

func (s *segment) matchWords(field string, words []string) ([]wordMatch, error) {
	dictionary, err := s.Dictionary(field)
	matches := make([]wordMatch, len(words))
	for i := 0; i < len(words) && err == nil; i++ {
		matches[i], err = s.matchWord(dictionary, words[i])
	}
	return matches, err
}

func intersect(matches []wordMatch) *roaring.Bitmap {
	all := matches[0].documents
	for _, m := range matches[1:] {
		all = roaring.And(all, m.documents)
	}
	return all
}
