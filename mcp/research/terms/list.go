package terms

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// List is the definitions of one term. Each is read when it is first asked for, because a common term has
// thousands. It is good until its session ends.
type List struct {
	// Mark stands for the list's content.
	Mark string
	// Similar are the commonest other defined terms that contain the term.
	Similar []string
	Unread  []string // as in Usage
	// Elsewhere are the law's definitions of the term when none of them governs the place asked about.
	Elsewhere []*Definition

	reader  *reader
	entries []entry
}

// entry is a definition, or where to find it: the nth in a provision.
type entry struct {
	definition *Definition
	revision   *mirror.Revision
	provision  int
	nth        int
	tier       int
}

// Typed returns the term in what someone typed: 子会社 from 「子会社」とは.
func Typed(typed string) string {
	term := strings.TrimSpace(law.Typed(typed))
	term = phrase.TrimEnd(strings.TrimRight(term, "?？。"), "とは", "の定義", "の意義")
	return strings.Trim(term, "「」『』\"'“” ")
}

// Len returns the number of definitions.
func (l *List) Len() int { return len(l.entries) }

// Slice returns the definitions from one position up to, but not including, another.
func (l *List) Slice(from, to int) ([]*Definition, error) {
	var definitions, fresh []*Definition
	for i := from; i < to; i++ {
		e := &l.entries[i]
		if e.definition == nil {
			if err := l.read(e); err != nil {
				return nil, err
			}
			fresh = append(fresh, e.definition)
		}
		definitions = append(definitions, e.definition)
	}
	return definitions, l.reader.fillDelegates(fresh)
}

func (l *List) read(e *entry) error {
	stored, err := l.reader.read(e.revision)
	if err != nil {
		return err
	}
	b := &book{Glossary: define.NewGlossary(stored, nil)}
	all, err := b.In(e.provision)
	if err != nil {
		return err
	}
	if e.nth >= len(all) {
		return fmt.Errorf("%w: %s", mirror.ErrDamaged, e.revision.ID)
	}
	e.definition = b.describe(all[e.nth], Own)
	return nil
}

// all returns the book's definitions of a typed term, in text order.
func (b *book) all(typed string) ([]*Definition, error) {
	var described []*Definition
	for _, term := range b.Spellings(typed) {
		definitions, err := b.Of(term)
		if err != nil {
			return nil, err
		}
		for _, d := range definitions {
			described = append(described, b.describe(d, Own))
		}
	}
	return described, nil
}

// InLaw returns one law's definitions of a term in text order. If it has none, they are those that hold
// throughout the laws whose terms it shares.
func InLaw(ctx context.Context, s *source.Session, text *source.Text, typed string) (*List, error) {
	r := newReader(ctx, s, text.Day())
	own, err := r.add(text)
	if err != nil {
		return nil, err
	}
	definitions, err := own.all(typed)
	if len(definitions) == 0 && err == nil {
		definitions, err = r.shared(own, typed)
	}
	if err != nil {
		return nil, err
	}
	return r.listOf(own, typed, definitions)
}

// listOf returns a list of definitions that have been read for a question about one law.
func (r *reader) listOf(own *book, typed string, definitions []*Definition) (*List, error) {
	similar := similarTerms{key: define.Key(typed), counts: map[string]int{}}
	for _, term := range own.Terms() {
		similar.matches(term)
	}
	list := &List{Mark: string(own.text.Revision.ID) + similar.key, Similar: similar.commonest(), Unread: r.unread, reader: r}
	for _, d := range definitions {
		list.entries = append(list.entries, entry{definition: d})
	}
	return list, r.fillDelegates(definitions)
}

func (r *reader) shared(b *book, typed string) ([]*Definition, error) {
	if len(b.Doc.Provisions) == 0 {
		return nil, nil
	}
	clauses, err := b.Clauses(0)
	sentences := sentencesOf(clauses)
	if len(sentences) == 0 {
		return nil, err
	}
	lenders, err := r.lenders(b, sentences[0])
	if err != nil {
		return nil, err
	}
	var shared []*Definition
	for _, l := range lenders {
		definitions, err := l.all(typed)
		if err != nil {
			return nil, err
		}
		for _, d := range definitions {
			d.Basis = l.basis
			if !d.InSuppl() {
				shared = append(shared, d)
			}
		}
	}
	return shared, nil
}

// Everywhere returns the definitions of a term in all the laws in force on a day, basic Acts first. It
// needs a mirror.
func Everywhere(ctx context.Context, s *source.Session, at law.Day, typed string) (*List, error) {
	similar := similarTerms{key: define.Key(typed), counts: map[string]int{}}
	list := &List{reader: newReader(ctx, s, at)}
	err := s.Definers(ctx, similar.key, at, func(d source.Definer) {
		for nth, head := range d.Heads {
			if similar.matches(head.Term) {
				list.entries = append(list.entries, entry{revision: d.Revision, provision: d.Index, nth: nth, tier: tierOf(d, head)})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if err := list.rank(); err != nil {
		return nil, err
	}
	var mark strings.Builder
	for _, e := range list.entries {
		mark.WriteString(string(e.revision.ID))
	}
	list.Mark, list.Similar = similar.key+mark.String(), similar.commonest()
	return list, nil
}

// tierOf orders definitions: those of a 本則 before those of a 附則, then Acts before orders before ordinances,
// then formal ones before those made in passing.
func tierOf(d source.Definer, head define.Head) int {
	tier := 2 * int((&ref.Law{Num: d.Revision.Num}).Rank())
	if !head.Formal {
		tier++
	}
	if d.InSuppl() {
		tier += 2 * (int(ref.Ordinance) + 1)
	}
	return tier
}

// rank sorts the entries by tier, and within one by how basic the law is: the dictionary's laws come first,
// and then those that more laws cite.
func (l *List) rank() error {
	const inDictionary = 1 << 20
	weights := map[*mirror.Revision]int{}
	for _, e := range l.entries {
		if _, known := weights[e.revision]; known {
			continue
		}
		cited, err := l.reader.Mirror.Cited(e.revision.ID.LawID())
		if err != nil {
			return err
		}
		weights[e.revision] = cited.Laws
		if abbrev.IsBasic(e.revision.ID.LawID()) {
			weights[e.revision] += inDictionary
		}
	}
	slices.SortStableFunc(l.entries, func(a, b entry) int {
		return cmp.Or(a.tier-b.tier, weights[b.revision]-weights[a.revision])
	})
	return nil
}

// similarTerms counts the terms that contain a key.
type similarTerms struct {
	key    string
	counts map[string]int
}

// matches reports whether a term has the key, and counts it if it only contains that.
func (s similarTerms) matches(term string) bool {
	key := define.Key(term)
	if key != s.key && strings.Contains(key, s.key) {
		s.counts[term]++
	}
	return key == s.key
}

const mostSimilar = 10

func (s similarTerms) commonest() []string {
	terms := slices.SortedFunc(maps.Keys(s.counts), func(a, b string) int {
		return cmp.Or(s.counts[b]-s.counts[a], len(a)-len(b), strings.Compare(a, b))
	})
	return terms[:min(len(terms), mostSimilar)]
}
