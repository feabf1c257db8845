package ref

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Rules is the version of the rules of resolution. Raise it when a text may resolve differently, so
// that each mirror derives its citation graph again.
const Rules = 2

// Resolver reads the references of one revision of a law. It is not safe for concurrent use.
type Resolver struct {
	doc     *law.Document
	self    *Law
	catalog Catalog
	names   glossary
	read    int // the provisions before this one have had their definitions noted
	reader  reader
}

// NewResolver returns a resolver for a document, which is a revision of self.
func NewResolver(doc *law.Document, self *Law, catalog Catalog) *Resolver {
	r := &Resolver{doc: doc, self: self, catalog: catalog}
	r.reader.Resolver, r.reader.rank = r, self.Rank()
	return r
}

// Provision analyses the ith provision. The result is valid until the next call. Provisions are
// cheapest in document order, because each may use the short names that earlier ones define.
func (r *Resolver) Provision(i int) (*Analysis, error) {
	if i < r.read {
		r.names, r.read = glossary{}, 0
	}
	for ; r.read < i; r.read++ {
		if part := r.doc.Provisions[r.read].Suppl; part != 0 && part != r.doc.Provisions[i].Suppl && r.amends(part) {
			continue
		}
		xml, err := r.doc.XML(r.read)
		if err != nil {
			return nil, err
		}
		if phrase.Has(xml, "」と", "」ト", "号）", "をいう") {
			if err := r.analyse(r.read); err != nil {
				return nil, err
			}
		}
	}
	r.read++
	return &r.reader.Analysis, r.analyse(i)
}

// Names is the short names that a revision defines in its first provisions. It is never changed, so
// resolvers with the same catalog can share it.
type Names struct {
	defined []definition
	read    int
}

// Names returns what has been read so far. Outside the 附則 of amendments, it serves any provision.
func (r *Resolver) Names() Names { return Names{slices.Clip(r.names.all), r.read} }

// Reaches reports whether the names include all those defined before the ith provision.
func (n Names) Reaches(i int) bool { return n.read >= i }

// Resume spares a new resolver the reading of the provisions before the ith, as far as names go.
func (r *Resolver) Resume(names Names, i int) {
	r.read = min(names.read, i)
	for _, d := range names.defined {
		if d.provision < r.read {
			r.names.add(d)
		}
	}
}

func (r *Resolver) analyse(i int) error {
	node, err := r.doc.Node(i)
	if err == nil {
		r.reader.provision(i, node)
	}
	return err
}

// amends reports whether the nth 附則 came with an amending law.
func (r *Resolver) amends(n int) bool { return n > 0 && r.doc.Suppls[n-1].AmendLawNum != "" }

// Memo lets the revisions of one law share the analysis of their common provisions. T is what the
// caller keeps of an analysis. The zero value is ready for use.
type Memo[T any] struct {
	seen map[surroundings]memoEntry[T]
}

// surroundings is all that the analysis of a provision depends on, besides the catalog.
type surroundings struct {
	sum, names, neighbours, origin uint64
	place                          law.Place
}

type memoEntry[T any] struct {
	digest  T
	defined []definition
}

// Digest returns the digest of each provision of a revision, computing only those that differ, in
// their words or their surroundings, from every provision seen before. It leaves out the 附則 of
// amendments, which cite articles by the numbers of their own day.
func (m *Memo[T]) Digest(r *Resolver, digest func(i int, a *Analysis) T) ([]T, error) {
	if m.seen == nil {
		m.seen = make(map[surroundings]memoEntry[T], len(r.doc.Provisions))
	}
	r.names, r.read = glossary{}, len(r.doc.Provisions)
	digests := make([]T, len(r.doc.Provisions))
	for i, p := range r.doc.Provisions {
		if r.amends(p.Suppl) {
			continue
		}
		key := surroundings{sum: p.Sum, place: p.Place, names: r.names.fingerprint, origin: xxh3.HashString(r.self.Title)}
		for d := p.Division; d >= 0; d = r.doc.Divisions[d].Parent { // which この章 means
			key.origin = xxh3.HashStringSeed(string(r.doc.Divisions[d].Num), key.origin)
		}
		for _, offset := range [...]int{-reach, -1, 1} {
			key.neighbours = key.neighbours*0x9E3779B97F4A7C15 + xxh3.HashString(string(r.neighbour(i, offset)))
		}
		entry, ok := m.seen[key]
		if ok {
			for _, d := range entry.defined {
				d.provision = i
				r.names.add(d)
			}
		} else {
			before := len(r.names.all)
			r.reader.farSighted = false
			if err := r.analyse(i); err != nil {
				return nil, err
			}
			entry = memoEntry[T]{digest(i, &r.reader.Analysis), r.names.all[before:]}
			if !r.reader.farSighted {
				m.seen[key] = entry
			}
		}
		digests[i] = entry.digest
	}
	return digests, nil
}

// reach is how many articles back the key of a Memo looks.
const reach = 2

// scope returns the part within which the short names of a 附則 hold: the one that a law was enacted
// with shares those of the 本則.
func (r *Resolver) scope(suppl int) int {
	if r.amends(suppl) {
		return suppl
	}
	return 0
}

// neighbour returns the number of the article that many after the ith provision. It returns "" when
// there is none, or when an excerpt (抄) has left articles out in between.
func (r *Resolver) neighbour(i, offset int) law.Num {
	all := r.doc.Provisions
	if all[i].Kind != law.Article {
		return ""
	}
	direction := min(max(offset, -1), 1)
	n := all[i].Num.First()
	for ; offset != 0; offset -= direction {
		j := i + direction
		if j < 0 || j >= len(all) || all[j].Kind != law.Article || all[j].Suppl != all[i].Suppl {
			return ""
		}
		near, far := all[j].Num.Bounds()
		if direction < 0 {
			near, far = far, near
		}
		if (near.Head()-n.Head())*direction > 1 || near != far && offset != direction {
			return ""
		}
		i, n = j, near
	}
	return n
}

// Family returns the title that a 施行令 or 施行規則 is named after, and which of the two it is. Any
// other title comes back whole.
func Family(title string) (base, suffix string) {
	title = citedAs(title)
	cut := len(title) - phrase.SuffixSize(title, "施行令", "施行規則")
	if cut == 0 {
		return title, ""
	}
	return title[:cut], title[cut:]
}

// parent returns the law that 法 or 令 means in a 施行令 or 施行規則 that does not say, or nil.
func (r *Resolver) parent(name string) *Law {
	base, suffix := Family(r.self.Title)
	switch {
	case suffix == "":
		return nil
	case name == "法" && phrase.Ends(base, "法", "法律"), name == "令" && strings.HasSuffix(base, "令"):
		return r.titled(base)
	case name == "令" && suffix == "施行規則":
		return r.titled(base + "施行令")
	}
	return nil
}

// titled returns the law with that title, which has no ID if the catalog lacks it.
func (r *Resolver) titled(title string) *Law {
	if l := Named(r.catalog, title); l != nil {
		return l
	}
	return &Law{Title: title}
}

// Delegations returns those of the ith provision, which depend on nothing outside it.
func Delegations(doc *law.Document, i int) ([]Delegation, error) {
	r := NewResolver(doc, &Law{ID: "self"}, NewLaws(nil))
	err := r.analyse(i)
	return r.reader.Delegations, err
}
