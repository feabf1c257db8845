package mirror

import (
	"maps"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

// transitionsBucket is the table of transitional rules: law id → Transitions. It is derived from the
// stored text.
const transitionsBucket = "transitions"

// TransitionsAreCurrent reports whether the generation has the table of transitional rules that this
// program would derive.
func (rec *Record) TransitionsAreCurrent() bool { return rec.TransitionRules == transition.Rules }

// Transitions is the transitional rules of one law, in any of its revisions.
type Transitions struct {
	Revisions []Analysed
	// ByKey has each distinct rule under its transition.Key.
	ByKey map[uint64]transition.Rule
}

func (t *Transitions) fields(c *codec) {
	analysedFields(&t.Revisions)(c)
	keys := slices.Sorted(maps.Keys(t.ByKey))
	list(c, &keys, func(key *uint64) {
		rule := t.ByKey[*key]
		c.uint64(key)
		text(c, &rule.Subject)
		c.int(&rule.General)
		c.int(&rule.Year)
		c.int(&rule.Years)
		list(c, &rule.Cites, func(cite *transition.Cite) { citeFields(c, cite) })
		t.ByKey[*key] = rule
	})
}

func citeFields(c *codec, cite *transition.Cite) {
	c.int(&cite.In)
	for _, end := range []*law.Address{&cite.First, &cite.Last} {
		c.number(&end.Num)
		c.int(&end.Paragraph)
	}
	text(c, &cite.First.Title)
	c.bool(&cite.Former)
	c.bool(&cite.Lasting)
}

// Transitions returns a law's transitional rules. It is empty for a law that has not been analysed.
func (s *Store) Transitions(id string) (*Transitions, error) {
	t := &Transitions{ByKey: map[uint64]transition.Rule{}}
	return t, optional(s.get(transitionsBucket, id, func(value []byte) error { return decode(value, t.fields) }))
}

// PutTransitions saves a law's transitional rules.
func (d *Draft) PutTransitions(id string, t *Transitions) error {
	return d.put(transitionsBucket, id, encode(t.fields))
}

// RefLaw returns the law as this revision's own 附則 know it: by its title and its former ones.
func (r *Revision) RefLaw() ref.Law {
	return ref.Law{ID: r.ID.LawID(), Num: r.Num, Title: r.Title, OtherNames: r.FormerTitles}
}
