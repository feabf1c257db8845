package index

import (
	"math"
	"unicode/utf8"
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

// cursor walks postings in order of group.
type cursor []posting

// advance drops the postings before a group, and returns its levels.
func (c *cursor) advance(group uint32) levels {
	for len(*c) > 0 && (*c)[0].group < group {
		*c = (*c)[1:]
	}
	if len(*c) == 0 || (*c)[0].group != group {
		return 0
	}
	return (*c)[0].levels
}

// cursors are the postings of several words in one field of one segment.
type cursors []cursor

func (l *lookup) words(words []string) (found cursors, err error) {
	found = make(cursors, len(words))
	for i := 0; i < len(words) && err == nil; i++ {
		found[i], err = l.word(words[i])
	}
	return found, err
}

// advance drops the postings before a group, and returns its members that have all the words, and
// those that have some.
func (cs cursors) advance(group uint32) (all, some levels) {
	all = lowBits
	for i := range cs {
		present := cs[i].advance(group).present()
		all, some = all&present, some|present
	}
	return all, some
}

// meet reports whether any provision has all the words.
func (cs cursors) meet() bool {
	rest := append(cursors(nil), cs...)
	for _, p := range cs[0] {
		if all, _ := rest.advance(p.group); all != 0 {
			return true
		}
	}
	return false
}

// segmentMatches is what a segment has of a query's words.
type segmentMatches struct {
	text, caption cursors
	// These have each word's first character after a caption's bracket, and its last before one.
	starts, ends cursors
}

func (l *lookup) match(s *segment, words []string) (m segmentMatches, err error) {
	if err = l.turnTo(s, textField); err == nil {
		m.text, err = l.words(words)
	}
	if err != nil || !m.text.meet() {
		return m, err
	}
	if err = l.turnTo(s, captionField); err == nil {
		m.caption, err = l.words(words)
	}
	if err != nil || !m.caption.meet() {
		return m, err
	}
	var starts, ends []string
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		last, _ := utf8.DecodeLastRuneInString(word)
		starts, ends = append(starts, "（"+string(first)), append(ends, string(last)+"）")
	}
	if m.starts, err = l.words(starts); err == nil {
		m.ends, err = l.words(ends)
	}
	return m, err
}

// match is a provision that has every bigram of every word.
type match struct {
	indexed
	bm25    float32
	signals Signals // of its caption
}

// manyMatches is the number from which scoring them is worth waking another thread.
const manyMatches = 2000

// matchAll visits the provisions that match all the folded words, from several workers at once. Their
// scores do not depend on how the index happens to be grouped or segmented.
func (ix *Index) matchAll(words []string, visit func(worker int, m match)) error {
	matches := make([]segmentMatches, len(ix.segments))
	var lookups [maxWorkers]lookup
	err := inParallel(maxWorkers, len(ix.segments), func(worker, i int) (err error) {
		matches[i], err = lookups[worker].match(&ix.segments[i], words)
		return err
	})
	if err != nil {
		return err
	}
	weights, workers := make([]float32, len(words)), maxWorkers
	for w := range words {
		matching := 0
		for i := range matches {
			for _, p := range matches[i].text[w] {
				matching += p.levels.count()
			}
		}
		if weights[w] = inverseFrequency(ix.provisions, matching); matching < manyMatches {
			workers = 1
		}
	}
	return inParallel(workers, len(ix.segments), func(worker, i int) error {
		found := &matches[i]
		for _, first := range found.text[0] {
			all, _ := found.text.advance(first.group)
			if all == 0 {
				continue
			}
			captions, _ := found.caption.advance(first.group)
			_, starts := found.starts.advance(first.group)
			_, ends := found.ends.advance(first.group)
			for member := range all.members() {
				m := match{indexed: ix.segments[i].groups[first.group][member]}
				if captions.of(member) != 0 {
					m.signals = CaptionMatch | Signals(starts.of(member))*CaptionStart | Signals(ends.of(member))*CaptionEnd
				}
				for w, postings := range found.text {
					m.bm25 += weights[w] * ix.termWeight(postings[0].levels.of(member), m.length)
				}
				visit(worker, m)
			}
		}
		return nil
	})
}
