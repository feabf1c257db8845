package index

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// posting is a group with a member that has all of a word's bigrams. The level of the word is that of
// its scarcest bigram.
type posting struct {
	group  uint32
	levels levels
}

// lookup reads postings from one field of one segment at a time. It hands bleve's objects back to it
// for reuse, since making them costs more than reading a short list. It is not safe for concurrent use.
type lookup struct {
	dictionary segmentapi.TermDictionary
	groups     int
	lists      []segmentapi.PostingsList
	iterator   segmentapi.PostingsIterator
	key        []byte
}

// turnTo chooses the field and segment that the other methods read.
func (l *lookup) turnTo(s *segment, field string) (err error) {
	l.groups = len(s.groups)
	l.dictionary, err = s.Dictionary(field)
	return err
}

// fetch returns the lists of those terms, shortest first, or nil if the field lacks any of them.
func (l *lookup) fetch(terms ...string) (lists []segmentapi.PostingsList, err error) {
	for i, term := range terms {
		if i == len(l.lists) {
			l.lists = append(l.lists, nil)
		}
		l.key = append(l.key[:0], term...)
		if l.lists[i], err = l.dictionary.PostingsList(l.key, nil, l.lists[i]); err != nil || l.lists[i].Count() == 0 {
			return nil, err
		}
	}
	lists = l.lists[:len(terms)]
	slices.SortFunc(lists, func(a, b segmentapi.PostingsList) int { return cmp.Compare(a.Count(), b.Count()) })
	return lists, nil
}

// eachPosting visits the groups that have a term, in order.
func (l *lookup) eachPosting(term string, visit func(group uint32, frequency uint64)) error {
	lists, err := l.fetch(term)
	if lists == nil {
		return err
	}
	for l.iterator = lists[0].Iterator(true, false, false, l.iterator); ; {
		next, err := l.iterator.Next()
		if next == nil {
			return err
		}
		visit(uint32(next.Number()), next.Frequency())
	}
}

// raise lifts the levels of each group to those of any term from first up to, but not including, end.
func (l *lookup) raise(groups []levels, first, end string) error {
	for entries := l.dictionary.AutomatonIterator(nil, []byte(first), []byte(end)); ; {
		entry, err := entries.Next()
		if entry == nil {
			return err
		}
		err = l.eachPosting(entry.Term, func(group uint32, frequency uint64) { groups[group] = groups[group].most(levelsOf(frequency)) })
		if err != nil {
			return err
		}
	}
}

// word returns the postings of a folded word, in order of group.
func (l *lookup) word(word string) ([]posting, error) {
	pairs := pairsOf(word)
	if len(pairs) == 0 {
		return l.character(word)
	}
	slices.Sort(pairs)
	lists, err := l.fetch(slices.Compact(pairs)...)
	if lists == nil {
		return nil, err
	}
	groups := l.bitmapOf(lists[0])
	for _, list := range lists[1:] {
		groups = roaring.And(groups, l.bitmapOf(list))
	}
	found := make([]posting, 0, groups.GetCardinality())
	groups.Iterate(func(group uint32) bool {
		found = append(found, posting{group, lowBits * maxLevel})
		return true
	})
	for i := 0; i < len(lists) && len(found) > 0; i++ {
		l.iterator = lists[i].Iterator(true, false, false, l.iterator)
		kept := found[:0]
		for _, p := range found {
			next, err := l.iterator.Advance(uint64(p.group))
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

// character unites the terms that begin with a character.
func (l *lookup) character(character string) (found []posting, err error) {
	groups := make([]levels, l.groups)
	err = l.raise(groups, character, character+"\xff")
	for group, has := range groups {
		if has != 0 {
			found = append(found, posting{uint32(group), has})
		}
	}
	return found, err
}

// bitmapOf returns the groups of a postings list that is not empty. The bitmap must not be changed.
func (l *lookup) bitmapOf(list segmentapi.PostingsList) *roaring.Bitmap {
	l.iterator = list.Iterator(false, false, false, l.iterator)
	postings := l.iterator.(segmentapi.OptimizablePostingsIterator) //nolint:errcheck // zap's are
	if group, single := postings.DocNum1Hit(); single {
		return roaring.BitmapOf(uint32(group))
	}
	return postings.ActualBitmap()
}
