package tools

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// definitionEntry is a definition in find_definitions and explain_article.
type definitionEntry struct {
	Term string `json:"term"`
	quotedProvision
	Scope string `json:"scope"`
	// Basis is absent for a definition whose own scope takes in the place.
	Basis       string            `json:"basis,omitempty"`
	Via         *quotedProvision  `json:"via,omitempty"`
	Adjusts     *quotedProvision  `json:"adjusts,omitempty"`
	Delegations []quotedProvision `json:"delegations,omitempty"`
	Note        string            `json:"note,omitempty"`
}

type quotedProvision struct {
	LawID    string `json:"law_id"`
	LawTitle string `json:"law_title"`
	addressFields
	Text string `json:"text"`
	// Truncated says that Text is only the start, and that get_law has the rest.
	Truncated bool `json:"truncated,omitempty"`

	label string
}

// How much of a definition is quoted, in characters, and how much of what it leads to.
const (
	definitionChars = 6000
	asideChars      = 400
	mostDelegations = 8
)

func (q quotedProvision) clipped(limit int) quotedProvision {
	if pieces := mcp.Pieces(q.Text, limit); len(pieces) > 1 {
		q.Text, q.Truncated = pieces[0], true
	}
	return q
}

func quoteDefinition(d *terms.Definition, limit int) *quotedProvision {
	if d == nil {
		return nil
	}
	return new(quotedProvision{LawID: d.LawID, LawTitle: d.LawTitle, addressFields: fieldsOf(d.Address), Text: d.Text, label: d.Label()}.clipped(limit))
}

func newDefinitionEntry(d *terms.Definition) definitionEntry {
	entry := definitionEntry{
		Term: d.Term, quotedProvision: *quoteDefinition(d, definitionChars), Scope: wording.Scope(d),
		Via: quoteDefinition(d.Via, asideChars), Adjusts: quoteDefinition(d.Adjusts, asideChars), Note: wording.DefinitionNote(d),
	}
	if d.Basis != terms.Own {
		entry.Basis = d.Basis.String()
	}
	for i, delegate := range d.Delegates {
		quoted := quotedProvision{LawID: delegate.LawID, LawTitle: delegate.LawTitle, addressFields: fieldsOf(delegate.Address), Text: delegate.Text, label: delegate.Label()}.clipped(asideChars)
		if i >= mostDelegations {
			quoted.Text, quoted.Truncated = "", true
		}
		entry.Delegations = append(entry.Delegations, quoted)
	}
	return entry
}

// describe writes the entry as lines for people.
func (d definitionEntry) describe() string {
	lines := "「" + d.Term + "」（範囲: " + d.Scope + "）\n" + d.line("")
	if d.Via != nil {
		lines += d.Via.line("引用元: ")
	}
	if d.Adjusts != nil {
		lines += d.Adjusts.line("元の定義: ")
	}
	for _, delegation := range d.Delegations {
		lines += delegation.line("委任先: ")
	}
	if d.Note != "" {
		lines += "  " + d.Note + "\n"
	}
	return lines
}

func (q quotedProvision) line(role string) string {
	text := strings.ReplaceAll(q.Text, "\n", "\n    ")
	if q.Truncated {
		text += "…"
	}
	return "  " + role + q.LawTitle + " " + q.label + "　" + text + "\n"
}
