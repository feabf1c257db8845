package tools

import (
	"context"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/transitional"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type implementerEntry struct {
	quotedProvision
	// Under names the provision of a 政令 that this one fills in, if it does not fill in the article itself.
	Under string `json:"under,omitempty"`
}

type applierEntry struct {
	LawID    string `json:"law_id"`
	LawTitle string `json:"law_title"`
	addressFields
	ChangesWords bool `json:"changes_words"`

	label string
}

type ruleEntry struct {
	Article    string  `json:"article"`
	Amendment  string  `json:"amendment"`
	Caption    string  `json:"caption"`
	Text       string  `json:"text"`
	Truncated  bool    `json:"truncated,omitempty"`
	EnforcedOn law.Day `json:"enforced_on,omitempty"`
	BySubject  bool    `json:"by_subject,omitempty"`
	// NumberThen is the number by which the rule cites the article, if that is not today's.
	NumberThen string `json:"number_then,omitempty"`
	Note       string `json:"note,omitempty"`
}

// quotedChars is how much of an order's article or a transitional rule an explanation quotes.
const quotedChars = 1200

// perRound is how many entries of each section are taken in turn, so that a first page that cannot hold
// everything has the head of every section.
var perRound = map[explain.Section]int{explain.Penalties: 6, explain.Definitions: 3, explain.Delegations: 2, explain.AppliedBy: 8, explain.Transitional: 1}

// explained is the entries of an explanation in the order of its pages.
type explained struct {
	request
	*explain.Explanation
	sections []explain.Section
	pieces   []string // of the provision's text
	order    []explainedEntry
}

// explainedEntry is the nth entry of a section or, without one, the nth piece of the text.
type explainedEntry struct {
	section explain.Section
	n       int
	// add puts it into a response. It is made when a page first has it.
	add func(*explainResponse)
}

func newExplained(r request, e *explain.Explanation, sections []explain.Section, pieces []string) *explained {
	x := &explained{request: r, Explanation: e, sections: sections, pieces: pieces}
	for round, more := 0, true; more; round++ {
		before := len(x.order)
		if round < len(pieces) {
			x.order = append(x.order, explainedEntry{n: round})
		}
		for _, section := range sections {
			for n := round * perRound[section]; n < min((round+1)*perRound[section], e.Count(section)); n++ {
				x.order = append(x.order, explainedEntry{section: section, n: n})
			}
		}
		more = len(x.order) > before
	}
	return x
}

// fill adds a page's entries to a response.
func (x *explained) fill(ctx context.Context, response explainResponse, page mcp.Page) (explainResponse, error) {
	response.NextCursor = page.NextCursor
	for _, section := range x.sections {
		response.open(section)
	}
	for i := range x.order[page.From:] {
		entry := &x.order[page.From+i]
		if page.From+i >= page.To {
			response.TextContinues = response.TextContinues || entry.section == ""
			continue
		}
		if entry.add == nil {
			var err error
			if entry.add, err = x.read(ctx, entry.section, entry.n); err != nil {
				return response, err
			}
		}
		entry.add(&response)
	}
	return response, nil
}

// open makes a section appear, as an empty list.
func (response *explainResponse) open(section explain.Section) {
	switch section {
	case explain.Definitions:
		response.Definitions = []definitionEntry{}
	case explain.Delegations:
		response.Delegations = []implementerEntry{}
	case explain.AppliedBy:
		response.AppliedBy = []applierEntry{}
	case explain.Penalties:
		response.Penalties = []penaltyEntry{}
	case explain.Transitional:
		response.Transitional = []ruleEntry{}
	}
}

func (x *explained) read(ctx context.Context, section explain.Section, n int) (add func(*explainResponse), err error) {
	switch section {
	case explain.Definitions:
		entry := newDefinitionEntry(x.Terms.Uses[n].Definition)
		return func(r *explainResponse) { r.Definitions = append(r.Definitions, entry) }, nil
	case explain.Delegations:
		entry, err := x.implementer(x.Filling.Implementers[n])
		return func(r *explainResponse) { r.Delegations = append(r.Delegations, entry) }, err
	case explain.AppliedBy:
		a := &x.Appliers[n]
		entry := applierEntry{a.Revision.ID.LawID(), a.Revision.Title, fieldsOf(a.Address()), a.ChangesWords, a.Address().Label()}
		return func(r *explainResponse) { r.AppliedBy = append(r.AppliedBy, entry) }, nil
	case explain.Penalties:
		entry := newPenaltyEntry(&x.Enforcement.Penalties[n])
		return func(r *explainResponse) { r.Penalties = append(r.Penalties, entry) }, nil
	case explain.Transitional:
		entry, err := x.rule(ctx, x.Transitional[n])
		return func(r *explainResponse) { r.Transitional = append(r.Transitional, entry) }, err
	}
	return func(r *explainResponse) { r.Body += x.pieces[n] }, nil
}

func (x *explained) implementer(i *cites.Implementer) (entry implementerEntry, err error) {
	node, _, err := i.Read(x.Session)
	if err != nil {
		return entry, err
	}
	quoted := quotedProvision{LawID: i.Revision.ID.LawID(), LawTitle: i.Revision.Title, Text: law.Markdown(node), label: i.From.Label()}
	quoted.addressFields = fieldsOf(law.Address{Place: i.From})
	// Of a long article, the paragraph that fills in the delegation is worth more than the first.
	paragraph := node.Numbered("Paragraph", law.WholeNum(i.FromParagraph))
	if paragraph != nil && i.FromParagraph > 1 && quoted.clipped(quotedChars).Truncated {
		quoted.Paragraph, quoted.Text = i.FromParagraph, law.Markdown(paragraph)
	}
	entry.quotedProvision = quoted.clipped(quotedChars)
	if i.Under != nil {
		entry.Under = i.Under.Revision.Title + i.Under.From.Label()
	}
	return entry, nil
}

func (x *explained) rule(ctx context.Context, rule transitional.Rule) (ruleEntry, error) {
	text := x.Law.Text
	reading, err := transitional.Read(ctx, x.Session, text, rule)
	var parts []string
	for _, paragraph := range reading.Parts {
		parts = append(parts, law.Markdown(paragraph))
	}
	quoted := quotedProvision{Text: strings.Join(parts, "\n\n")}.clipped(quotedChars)
	return ruleEntry{
		Article: rule.Place.String(), Amendment: text.Suppls[rule.Place.Suppl-1].Origin(), Caption: reading.Caption,
		Text: quoted.Text, Truncated: quoted.Truncated, EnforcedOn: rule.EnforcedOn, BySubject: rule.Basis == transitional.SubjectOnly,
		NumberThen: rule.NumberThen.String(), Note: strings.Trim(wording.RuleBasis(rule)+"。"+wording.RuleAhead(reading), "。"),
	}, err
}
