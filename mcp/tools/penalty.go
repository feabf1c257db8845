package tools

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/penalties"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// penaltyEntry is a penalty in explain_article.
type penaltyEntry struct {
	LawID string `json:"law_id"`
	addressFields
	Sentence string `json:"sentence"`
	Conduct  string `json:"conduct"`
	Offender string `json:"offender,omitempty"`
	Proviso  string `json:"proviso,omitempty"`
	// Via is the article of the order that must be disobeyed first. Note names its paragraphs.
	Via       string          `json:"via,omitempty"`
	General   bool            `json:"general,omitempty"`
	Corporate *corporateEntry `json:"corporate,omitempty"`
	// OtherCorporate are further 両罰規定: for other bodies, or for the cases that Corporate leaves out.
	OtherCorporate []corporateEntry `json:"other_corporate,omitempty"`
	Note           string           `json:"note,omitempty"`

	label string
}

type corporateEntry struct {
	addressFields
	Party    string `json:"party,omitempty"`
	Sentence string `json:"sentence"`
	Limit    string `json:"limit,omitempty"`
	Proviso  string `json:"proviso,omitempty"`

	label string
}

// conductChars is more than all but a few lists of provisions take.
const conductChars = 2000

func newPenaltyEntry(p *penalties.Penalty) penaltyEntry {
	entry := penaltyEntry{
		LawID: p.LawID, addressFields: fieldsOf(p.Address), Sentence: p.Sentence, Conduct: law.Clip(p.Conduct, conductChars),
		Offender: law.Clip(p.Offender, asideChars), Proviso: p.Proviso, General: p.General, Note: wording.PenaltyNote(p),
		label: p.Label(),
	}
	if len(p.Via) > 0 {
		entry.Via = p.Via[0].Article()
	}
	for i := range p.Corporate {
		c := &p.Corporate[i]
		corporate := corporateEntry{fieldsOf(c.Address), c.Party, wording.CorporateSentence(c), c.Limit, c.Proviso, c.Label()}
		if i == 0 {
			entry.Corporate = &corporate
		} else {
			entry.OtherCorporate = append(entry.OtherCorporate, corporate)
		}
	}
	return entry
}

// describe writes the entry as lines for people.
func (p penaltyEntry) describe() string {
	lines := p.label + "　" + p.Sentence + "\n  " + p.Conduct + "\n"
	if p.Proviso != "" {
		lines += "  " + p.Proviso + "\n"
	}
	if p.Corporate != nil {
		for _, c := range append([]corporateEntry{*p.Corporate}, p.OtherCorporate...) {
			lines += "  両罰規定（" + c.label + "）: " + strings.TrimSpace(c.Party+"　"+c.Sentence)
			if c.Limit != "" {
				lines += "。対象は " + c.Limit
			}
			lines += "\n"
		}
	}
	if p.Note != "" {
		lines += "  " + p.Note + "\n"
	}
	return lines
}
