package mirror

import (
	"math"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// citationIndex says where each citation of one list starts and which articles it can take in, by citing
// law. With it, a question about one article decodes a few of 会社法's citations and not all of them. It is
// made by the first scan of a list, and never changed.
type citationIndex map[string][]indexedCitation

type indexedCitation struct {
	offset      uint32 // in the citing law's value
	first, last uint16 // numbers without their branches
}

// indexedLists is how many lists' indexes a published store keeps.
const indexedLists = 64

func indexedHead(n law.Num) uint16 { return uint16(min(n.Head(), math.MaxUint16)) }

func indexCitation(c *Citation, offset int) indexedCitation {
	entry := indexedCitation{offset: uint32(offset), last: math.MaxUint16}
	if c.Article != "" && c.Divisions.First == "" {
		entry.first = indexedHead(c.Article)
		entry.last = max(entry.first, indexedHead(c.ThroughArticle))
	}
	return entry
}

// scanCitations visits the citations of a list, law by law. Given an article, it may leave out those that
// name only other articles. The citation is reused between calls.
func (s *Store) scanCitations(list string, article law.Num, visit func(citing string, c *storedCitation)) error {
	var stored storedCitation
	head := indexedHead(article)
	if index, known := s.citationIndexes.Get(list); known && article != "" {
		return s.scanCiters(list, func(citing string, value []byte) error {
			entries := index[citing]
			for i, entry := range entries {
				if head < entry.first || entry.last < head {
					continue
				}
				end := len(value)
				if i+1 < len(entries) {
					end = int(entries[i+1].offset)
				}
				stored = storedCitation{}
				if err := decode(value[entry.offset:end], stored.fields); err != nil {
					return err
				}
				visit(citing, &stored)
			}
			return nil
		})
	}
	index, indexing := citationIndex{}, article != "" && s.tx != nil // a draft's lists still change
	err := s.scanCiters(list, func(citing string, value []byte) error {
		var entries []indexedCitation
		err := eachCitation(value, func(c *storedCitation, offset int) {
			if indexing {
				entries = append(entries, indexCitation(&c.Citation, offset))
			}
			visit(citing, c)
		})
		index[citing] = entries
		return err
	})
	if err == nil && indexing {
		s.citationIndexes.Add(list, index)
	}
	return err
}
