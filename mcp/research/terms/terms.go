// Package terms says what a word means in a law: which definition governs a place, which defined terms a
// provision uses, and which laws define a term. The governing definition may be in another law.
package terms

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Basis says why a definition governs the place that was asked about.
type Basis uint8

// The bases.
const (
	Own      Basis = iota // the place is within its scope
	Cited                 // the place, or the definition in Via, cites it: 会社法第二条に規定する子会社
	Adopted               // the law says that it uses the other law's terms: 法において使用する用語の例による
	Presumed              // the law is made under the other law, and does not define the term itself
)

func (b Basis) String() string { return [...]string{"own", "cited", "adopted", "parent"}[b] }

// Definition is a definition, with what it leads to.
type Definition struct {
	Term            string
	Form            define.Form
	LawID, LawTitle string
	law.Address
	Scope define.Scope
	Text  string
	Basis Basis
	// Via is the nearer definition that only points to this one, or nil.
	Via *Definition
	// Adjusts is the definition that this one widens or narrows, or nil.
	Adjusts *Definition
	// Issuers are those to whom it leaves a part (政令, 法務省令), and Delegates the provisions in the mirror
	// that fill that in.
	Issuers   []string
	Delegates []Delegate

	in          *book
	source      *define.Definition
	delegations []ref.Delegation
}

// reader is one call's reading of a law, and of the laws that its terms lead to.
type reader struct {
	*source.Session
	ctx    context.Context // a reader lasts for one call
	day    law.Day
	books  map[string]*book // by law id; nil for a law that could not be had
	unread []string

	stored  map[law.RevisionID]*clause.Law
	filling map[paragraphKey][]*cites.Implementer
}

func newReader(ctx context.Context, s *source.Session, day law.Day) *reader {
	return &reader{
		Session: s, ctx: ctx, day: day, books: map[string]*book{},
		stored: map[law.RevisionID]*clause.Law{}, filling: map[paragraphKey][]*cites.Implementer{},
	}
}

// book is one law with its definitions.
type book struct {
	*define.Glossary
	text       *source.Text
	references map[int][]ref.Reference
}

func (r *reader) add(text *source.Text) (*book, error) {
	index, err := r.TermIndex(text)
	if err != nil {
		return nil, err
	}
	b := &book{define.NewGlossary(clause.NewLaw(text.Document, text.Self()), index), text, map[int][]ref.Reference{}}
	r.books[text.Identity.ID] = b
	return b, nil
}

// open returns another law as it stood on the same day. It is nil, and noted as unread, when neither the
// mirror nor e-Gov can give that text.
func (r *reader) open(id, title string) (*book, error) {
	if b, tried := r.books[id]; tried {
		return b, nil
	}
	text, err := r.Open(r.ctx, id, r.day)
	if r.missed(err, title) {
		r.books[id] = nil
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return r.add(text)
}

// missed reports whether an error only says that another law is out of reach, and notes its title if so.
func (r *reader) missed(err error, title string) bool {
	if r.ctx.Err() != nil || !source.NotHad(err) {
		return false
	}
	if title != "" && !slices.Contains(r.unread, title) {
		r.unread = append(r.unread, title)
	}
	return true
}

// references returns those of a book's ith provision, with other laws looked up where that can be done.
func (r *reader) references(b *book, s *clause.Sentence) ([]ref.Reference, error) {
	i := s.Clause.Provision
	if references, ok := b.references[i]; ok {
		return references, nil
	}
	analysis, err := r.References(r.ctx, b.text, i, 0)
	if r.missed(err, "") {
		analysis, err = b.Analysis(s), nil
	}
	if err != nil {
		return nil, err
	}
	b.references[i] = analysis.References
	return analysis.References, nil
}

// describe returns the facts of one of the book's definitions.
func (b *book) describe(d *define.Definition, basis Basis) *Definition {
	described := &Definition{
		Term: d.Term, Form: d.Form, LawID: b.Self.ID, LawTitle: b.Self.Title, Address: b.Address(d.Point()),
		Scope: *b.Scope(d), Text: d.Text(), Basis: basis, in: b, source: d,
	}
	described.findDelegations()
	return described
}
