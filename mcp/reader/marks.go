package reader

import (
	"html"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// marker turns the references and defined terms of a page's provisions into marks.
type marker struct {
	*visit
	text   *source.Text
	linker *cites.Linker
	figure func(src string) (source.File, error)
	marks  map[*law.Node][]mark
	// definitions are those of the marked terms, each once, and positions their indexes.
	definitions []entry
	positions   map[definitionKey]int
}

type definitionKey struct {
	term, lawID string
	law.Address
	basis terms.Basis
}

func (v *visit) newMarker(text *source.Text) *marker {
	return &marker{
		visit: v, text: text, linker: cites.NewLinker(v.Session, text), figure: v.figureReader(text),
		marks: map[*law.Node][]mark{}, positions: map[definitionKey]int{},
	}
}

func (m *marker) typesetter() *typesetter {
	return &typesetter{marks: m.marks, figure: m.figureURL}
}

func anchor(start, end int, class, href, more string) mark {
	return mark{start, end, `<a class="` + class + `" href="` + html.EscapeString(href) + `"` + more + ">", "a"}
}

// markReferences marks the references of the ith provision, and returns its delegations.
func (m *marker) markReferences(i int) ([]ref.Delegation, error) {
	links, delegations, err := m.linker.Links(m.ctx, i)
	for _, l := range links {
		m.marks[l.Node] = append(m.marks[l.Node], m.referenceMarks(l)...)
	}
	return delegations, err
}

// referenceMarks keeps a bracket out of a link, where it could not be shaded or folded: in
// 民法（明治二十九年法律第八十九号）第一条, the name leads to the law and the number to the article.
func (m *marker) referenceMarks(l cites.Link) []mark {
	if !l.AtHand && m.Offline() {
		return []mark{{l.Start, l.End, `<span class="unheld" title="この時点の本文は手元にありません">`, "span"}}
	}
	t := m.beside(m.text, l.Law.ID)
	href := t.article(l.To)
	switch {
	case l.To == law.Address{}:
		href = t.law()
	case l.Division != "":
		href = t.lawFrom(l.To.Place)
	}
	name, _, numbered := strings.Cut(l.Sentence[l.Start:max(l.ChainStart, l.Start)], "（")
	if !numbered {
		return []mark{anchor(l.Start, l.End, "ref", href, "")}
	}
	return []mark{anchor(l.Start, l.Start+len(name), "ref", t.law(), ""), anchor(l.ChainStart, l.End, "ref", href, "")}
}

// markDelegations links each 政令で定める of a provision to the section that has what fills it in.
func (m *marker) markDelegations(provision *law.Node, delegations []ref.Delegation) {
	if len(delegations) == 0 {
		return
	}
	provision.Walk(func(n *law.Node) bool {
		if n.Tag != "Sentence" {
			return true
		}
		words := n.Text()
		for _, d := range delegations {
			if d.Start < len(words) && strings.HasPrefix(words[d.Start:], d.Raw) {
				m.marks[n] = append(m.marks[n], anchor(d.Start, d.Start+len(d.Raw), "delegation", "#delegations", ""))
			}
		}
		return false
	})
}

// markTerms marks the uses of defined terms. A reference that is already marked wins over a term within it.
func (m *marker) markTerms(uses []terms.Use) {
	for _, use := range uses {
		key := definitionKey{use.Term, use.LawID, use.Address, use.Basis}
		position, known := m.positions[key]
		if !known {
			position = len(m.definitions)
			m.positions[key] = position
			m.definitions = append(m.definitions, m.definition(use.Definition, "d"+strconv.Itoa(position)))
		}
		d := &m.definitions[position]
		term := anchor(0, 0, "term", d.Source.Href, ` data-definition="`+d.ID+`"`)
		for _, span := range use.Spans {
			term.start, term.end = span.Start, span.End
			m.marks[span.Sentence] = append(m.marks[span.Sentence], term)
		}
	}
}

func (m *marker) definition(d *terms.Definition, id string) entry {
	e := entry{ID: id, Lead: d.Term, Source: m.cite(m.text, d.LawID, d.LawTitle, d.Address), Words: d.Text, Note: wording.DefinitionNote(d)}
	e.Facts = []fact{{Name: "範囲", Words: wording.Scope(d)}}
	if base := d.Adjusts; base != nil {
		e.Facts = append(e.Facts, fact{"もとの定義", base.Text, m.cite(m.text, base.LawID, base.LawTitle, base.Address)})
	}
	for _, delegate := range d.Delegates {
		e.Facts = append(e.Facts, fact{Name: "委任先", Source: m.cite(m.text, delegate.LawID, delegate.LawTitle, delegate.Address)})
	}
	return e
}
