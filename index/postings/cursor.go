package postings

import segmentapi "github.com/blevesearch/scorch_segment_api/v2"

// cursor reads the postings of one field of one segment at a time. It hands bleve's objects back to
// bleve for reuse, since making them costs more than reading a short list.
type cursor struct {
	dictionary segmentapi.TermDictionary
	list       segmentapi.PostingsList
	iterator   segmentapi.PostingsIterator
	key        []byte
}

// turnTo chooses the field and segment that the other methods read.
func (c *cursor) turnTo(s *segment, field string) (err error) {
	c.dictionary, err = s.Dictionary(field)
	return err
}

// open returns the postings of a term, or nil if it has none. They last until the next call.
func (c *cursor) open(term string, withNumbers bool) (_ segmentapi.PostingsIterator, err error) {
	c.key = append(c.key[:0], term...)
	c.list, err = c.dictionary.PostingsList(c.key, nil, c.list)
	if err != nil || c.list.Count() == 0 {
		return nil, err
	}
	c.iterator = c.list.Iterator(true, false, withNumbers, c.iterator)
	return c.iterator, nil
}

// each visits the postings of a term, in order of group.
func (c *cursor) each(term string, withNumbers bool, visit func(segmentapi.Posting)) error {
	postings, err := c.open(term, withNumbers)
	if postings == nil {
		return err
	}
	for {
		p, err := postings.Next()
		if p == nil {
			return err
		}
		visit(p)
	}
}

// eachBetween visits the postings of every term from first up to, but not including, end.
func (c *cursor) eachBetween(first, end string, withNumbers bool, visit func(segmentapi.Posting)) error {
	entries := c.dictionary.AutomatonIterator(nil, []byte(first), []byte(end))
	for {
		entry, err := entries.Next()
		if entry == nil {
			return err
		}
		if err := c.each(entry.Term, withNumbers, visit); err != nil {
			return err
		}
	}
}

// numbersOf returns the list of numbers that a posting carries. It lasts until the next posting is read.
func numbersOf(p segmentapi.Posting) []uint64 { return p.Locations()[0].ArrayPositions() }
