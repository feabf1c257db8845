package mirror

import (
	"maps"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Cited says how much a law is cited, by any stored revision of any law. It is for ranking.
type Cited struct {
	Laws     int            // how many other laws cite it
	Articles []CitedArticle // the cited articles of its 本則, in order
}

// CitedArticle counts the provisions that cite an article. A range counts for its two ends.
type CitedArticle struct {
	Number      law.Num
	Own, Others int // in the same law, and in others
}

func (c *Cited) fields(k *codec) {
	k.int(&c.Laws)
	list(k, &c.Articles, func(a *CitedArticle) {
		k.number(&a.Number)
		k.int(&a.Own)
		k.int(&a.Others)
	})
}

// Cited returns how much a law is cited. It reads one record.
func (s *Store) Cited(id string) (*Cited, error) {
	c := &Cited{}
	return c, optional(s.get(citedBucket, id, func(v []byte) error { return decode(v, c.fields) }))
}

// CountCitations brings the Cited of those laws up to date with what PutCitations has saved.
func (d *Draft) CountCitations(ids []string) error {
	store, err := d.Store()
	if err != nil {
		return err
	}
	type pair struct {
		from law.Place
		to   law.Num
	}
	for _, id := range ids {
		if strings.ContainsAny(id, appliedSuffix+rewordedSuffix+"#") {
			continue
		}
		var cited Cited
		counts := map[law.Num]CitedArticle{}
		err := store.scanCiters(id, func(citing string, value []byte) error {
			if citing != id {
				cited.Laws++
			}
			seen := map[pair]bool{}
			return eachCitation(value, func(c *storedCitation, _ int) {
				if c.Article == "" || seen[pair{c.From, c.Article}] {
					return
				}
				seen[pair{c.From, c.Article}] = true
				count := counts[c.Article]
				count.Number = c.Article
				if citing == id {
					count.Own++
				} else {
					count.Others++
				}
				counts[c.Article] = count
			})
		})
		if err != nil {
			return err
		}
		cited.Articles = slices.SortedFunc(maps.Values(counts), func(a, b CitedArticle) int { return a.Number.Compare(b.Number) })
		if err := d.put(citedBucket, id, encode(cited.fields)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) scanCiters(id string, read func(citing string, value []byte) error) error {
	prefix := Link(id).key("")
	return s.scan(citationsBucket, prefix, func(k, v []byte) error { return read(string(k[len(prefix):]), v) })
}
