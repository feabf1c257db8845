package mirror

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
)

// termsBucket is the table of defined terms: law id → Terms. It is derived from the stored text. One value
// for each law keeps it small enough to search from end to end, so it needs no index by term.
const termsBucket = "terms"

// TermsAreCurrent reports whether the generation has the table of terms that this program would derive.
func (rec *Record) TermsAreCurrent() bool { return rec.TermRules == define.Rules }

// Terms is what the provisions of one law define, in any of its revisions.
type Terms struct {
	Revisions []Analysed
	// BySum has the define.Heads of each distinct provision that has any, under its law.Provision.Sum.
	BySum map[uint64][]define.Head
}

// The marks that end a stored term, and a formal one. They cannot occur in XML.
const (
	termEnd   = "\x00"
	formalEnd = "\x01"
)

func joinHeads(heads []define.Head) string {
	var joined strings.Builder
	for _, head := range heads {
		joined.WriteString(head.Term)
		if head.Formal {
			joined.WriteString(formalEnd)
		}
		joined.WriteString(termEnd)
	}
	return joined.String()
}

func splitHeads(joined string) []define.Head {
	heads := make([]define.Head, 0, strings.Count(joined, termEnd))
	for stored := range strings.SplitSeq(strings.TrimSuffix(joined, termEnd), termEnd) {
		term, formal := strings.CutSuffix(stored, formalEnd)
		heads = append(heads, define.Head{Term: term, Formal: formal})
	}
	return heads
}

type storedTerms struct {
	sum   uint64
	terms string
}

// termFields ends with the keys of the terms that differ from their keys, which only a search reads.
func termFields(revisions *[]Analysed, provisions *[]storedTerms, keys *string) func(*codec) {
	return func(c *codec) {
		analysedFields(revisions)(c)
		list(c, provisions, func(p *storedTerms) {
			c.uint64(&p.sum)
			text(c, &p.terms)
		})
		text(c, keys)
	}
}

// decodeTerms keeps the provisions whose joined terms keep accepts.
func decodeTerms(value []byte, keep func(joined string) bool) (*Terms, error) {
	t := &Terms{BySum: map[uint64][]define.Head{}}
	var provisions []storedTerms
	err := decode(value, termFields(&t.Revisions, &provisions, new(string)))
	for _, p := range provisions {
		if keep(p.terms) {
			t.BySum[p.sum] = splitHeads(p.terms)
		}
	}
	return t, err
}

// Terms returns what a law defines. It is empty for a law that has not been analysed.
func (s *Store) Terms(id string) (*Terms, error) {
	t := &Terms{BySum: map[uint64][]define.Head{}}
	err := s.get(termsBucket, id, func(value []byte) (err error) {
		t, err = decodeTerms(value, func(string) bool { return true })
		return err
	})
	return t, optional(err)
}

// TermsWith visits, in order of id, the laws that may have a term whose define.Key contains a key. Terms
// has only the provisions that may have one.
func (s *Store) TermsWith(key string, visit func(id string, t *Terms) error) error {
	found := map[string]*Terms{}
	err := s.scan(termsBucket, "", func(id, value []byte) (err error) {
		if bytes.Contains(value, []byte(key)) {
			found[string(id)], err = decodeTerms(value, func(joined string) bool {
				return strings.Contains(joined, key) || strings.Contains(define.Key(joined), key)
			})
		}
		return err
	})
	for _, id := range slices.Sorted(maps.Keys(found)) {
		if err == nil {
			err = visit(id, found[id])
		}
	}
	return err
}

// PutTerms saves what a law defines.
func (d *Draft) PutTerms(id string, t *Terms) error {
	var provisions []storedTerms
	var keys string
	for _, sum := range slices.Sorted(maps.Keys(t.BySum)) {
		provisions = append(provisions, storedTerms{sum, joinHeads(t.BySum[sum])})
		for _, head := range t.BySum[sum] {
			if key := define.Key(head.Term); key != head.Term && !strings.Contains(keys, key) {
				keys += key + termEnd
			}
		}
	}
	return d.put(termsBucket, id, encode(termFields(&t.Revisions, &provisions, &keys)))
}
