package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

func (g *Generation) newCatalog() (*ref.Laws, error) {
	laws, err := g.Laws()
	return mirror.NewCatalog(laws), err
}

// Self returns the law as its own references know it.
func (t *Text) Self() *ref.Law {
	return &ref.Law{ID: t.Identity.ID, Num: t.Revision.Num, Title: t.Revision.Title}
}

// MaxLookups is how many law numbers, and how many titles, one call asks e-Gov about.
const MaxLookups = 20

// References resolves what the ith provision of a text cites, or one paragraph of it unless that is
// 0. Other laws are looked up in the mirror or, only when there is none, on e-Gov.
func (s *Session) References(ctx context.Context, text *Text, i, paragraph int) (*ref.Analysis, error) {
	if s.Mirror != nil {
		return s.Mirror.references(text, i, paragraph)
	}
	live := liveCatalog{session: s, at: text.Day(), laws: []ref.Law{*text.Self()}, asked: map[egov.Query]bool{}}
	for { // 同法施行令 can be asked about only once 同法 is known
		a, err := inParagraph(ref.NewResolver(text.Document, text.Self(), live.catalog()), i, paragraph)
		if err != nil {
			return nil, err
		}
		known := len(live.laws)
		if err := live.learn(ctx, a.References); err != nil {
			return nil, &LoadError{At: text.At, Err: err}
		}
		if len(live.laws) == known {
			return a, nil
		}
	}
}

// references remembers the short names of the revisions that it reads, because finding them means
// reading every article before the one asked about.
func (g *Generation) references(text *Text, i, paragraph int) (*ref.Analysis, error) {
	catalog, err := g.Catalog()
	if err != nil {
		return nil, err
	}
	resolver := ref.NewResolver(text.Document, text.Self(), catalog)
	if !text.InStore() {
		return inParagraph(resolver, i, paragraph)
	}
	names, _ := g.names.Get(text.Revision.ID)
	if text.Provisions[i].InSuppl() { // each 附則 has names of its own, so only those of the 本則 are shared
		firstSuppl := slices.IndexFunc(text.Provisions, func(p law.Provision) bool { return p.InSuppl() })
		if firstSuppl > 0 && !names.Reaches(firstSuppl-1) {
			if _, err := g.references(text, firstSuppl-1, 0); err != nil {
				return nil, err
			}
			names, _ = g.names.Get(text.Revision.ID)
		}
		resolver.Resume(names, firstSuppl)
		return inParagraph(resolver, i, paragraph)
	}
	resolver.Resume(names, i)
	a, err := inParagraph(resolver, i, paragraph)
	if err == nil && !names.Reaches(i) {
		g.names.Add(text.Revision.ID, resolver.Names())
	}
	return a, err
}

func inParagraph(resolver *ref.Resolver, i, paragraph int) (*ref.Analysis, error) {
	a, err := resolver.Provision(i)
	if err == nil && paragraph > 0 {
		a.References = slices.DeleteFunc(a.References, func(r ref.Reference) bool { return r.From.Paragraph != paragraph })
		a.Delegations = slices.DeleteFunc(a.Delegations, func(d ref.Delegation) bool { return d.From.Paragraph != paragraph })
	}
	return a, err
}

// liveCatalog is what e-Gov has said of the laws that a provision names.
type liveCatalog struct {
	session         *Session
	at              law.Day
	laws            []ref.Law
	asked           map[egov.Query]bool
	numbers, titles int
}

func (c *liveCatalog) has(id string) bool {
	return slices.ContainsFunc(c.laws, func(l ref.Law) bool { return l.ID == id })
}

// catalog adds the dictionary's laws, which cost no request.
func (c *liveCatalog) catalog() ref.Catalog {
	laws := slices.Clone(c.laws)
	for _, e := range abbrev.All() {
		if e.LawID != "" && !slices.ContainsFunc(laws, func(l ref.Law) bool { return l.ID == e.LawID || l.Num == e.LawNum || l.Title == e.Title }) {
			laws = append(laws, ref.Law{ID: e.LawID, Num: e.LawNum, Title: e.Title})
		}
	}
	return ref.NewLaws(laws)
}

// learn asks about the unknown laws among the references. Partial matches are kept too: the resolver
// takes only whole names, and finds たばこ税法 among the answers for 税法.
func (c *liveCatalog) learn(ctx context.Context, references []ref.Reference) error {
	for i := range references {
		query, count := c.query(&references[i])
		if count == nil || c.asked[query] || *count == MaxLookups {
			continue
		}
		*count++
		c.asked[query] = true
		list, _, err := c.session.liveLaws(ctx, query)
		if err != nil {
			return err
		}
		for _, l := range list.Laws {
			listed := listedLive(l, c.session.When(c.at).Day)
			if !c.has(listed.ID) && (query.Num != "" || listed.Standing == mirror.InForce) {
				c.laws = append(c.laws, ref.Law{ID: listed.ID, Num: listed.Num, Title: listed.Title})
			}
		}
	}
	return nil
}

// query returns what to ask about a reference and the count that this adds to, or a nil count.
func (c *liveCatalog) query(r *ref.Reference) (egov.Query, *int) {
	if r.Doubt != ref.UnknownLaw {
		return egov.Query{}, nil
	}
	if r.Law.Num != "" {
		return egov.Query{Num: r.Law.Num, AsOf: c.at}, &c.numbers
	}
	title := r.Law.Title
	if title == "" {
		title = r.Name
	}
	stem := strings.TrimRight(title, "法律政省府令規則施行") // these alone would match thousands
	if stem == "" || stem == title || stem == "同" {
		return egov.Query{}, nil
	}
	return egov.Query{Title: title, AsOf: c.at}, &c.titles
}

// Titled finds the one law that has, or once had, exactly that title. With a mirror it makes no request.
func (s *Session) Titled(ctx context.Context, title string, at law.Day) (found Listed, ok bool, err error) {
	var id Identity
	if s.Mirror == nil {
		id, err = s.resolveLive(ctx, title, title, at)
	} else if claims, claimsErr := s.mirrorClaims(title, at); claimsErr != nil {
		return found, false, claimsErr
	} else {
		id, err = choose(title, title, claims)
	}
	if _, unknown := errors.AsType[*NameError](err); unknown {
		return found, false, nil
	}
	return id.Listed, err == nil && id.Via != ViaAbbreviation && id.Standing != mirror.NotEnacted, err
}

// Cited describes a law that a reference leads to, as it stood on a day. The document is nil unless
// the mirror has that day's text.
func (s *Session) Cited(l *ref.Law, at law.Day) (Listed, *law.Document, error) {
	id, err := s.identify(l.ID, at)
	if err != nil || id.Law == nil {
		return Listed{ID: l.ID, Header: law.Header{Title: l.Title, Num: l.Num, Type: law.TypeOfID(l.ID)}}, nil, err
	}
	selection := s.Mirror.Record.Select(id.Law, s.When(at))
	if selection.Revision == nil {
		return id.Listed, nil, nil
	}
	doc, err := s.Mirror.store.Document(selection.Revision.ID)
	return id.Listed, doc, err
}

// Parents returns the laws that a text's 制定文 gives as its authority.
func (s *Session) Parents(ctx context.Context, text *Text) (parents []Listed, err error) {
	var laws []*ref.Law
	if text.InStore() {
		ids, err := s.Mirror.store.Parents(text.Revision.ID)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			laws = append(laws, &ref.Law{ID: id})
		}
	} else if i := text.Find(law.Place{Kind: law.Enactment}); i >= 0 {
		a, err := s.References(ctx, text, i, 0)
		if err != nil {
			return nil, err
		}
		laws = a.Parents()
	}
	parents = make([]Listed, len(laws))
	for i := 0; i < len(laws) && err == nil; i++ {
		parents[i], _, err = s.Cited(laws[i], "")
	}
	return parents, err
}
