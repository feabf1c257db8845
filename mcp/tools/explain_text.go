package tools

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
)

// Text renders the response for the command line.
func (response explainResponse) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s %s\n%s\n\n%s\n\n", response.Meta.Title, response.label, response.Caption, response.Body)
	for _, n := range response.Notices {
		out.WriteString("> **注意** " + n.Message + "\n\n")
	}
	for _, section := range explain.Sections {
		if total, asked := response.Totals[section]; asked {
			fmt.Fprintf(&out, "## %s（%d 件）\n\n%s\n\n", wording.SectionTitles[section], total, strings.TrimSpace(response.describe(section)+response.Searched[section]))
		}
	}
	out.WriteString("---\n" + response.Meta.revisionLine() + "\n")
	if response.NextCursor != "" {
		out.WriteString("続き: cursor=" + response.NextCursor)
	}
	return out.String()
}

// describe writes a section's entries as lines for people.
func (response explainResponse) describe(section explain.Section) string {
	var lines []string
	switch section {
	case explain.Definitions:
		for _, d := range response.Definitions {
			lines = append(lines, d.describe())
		}
	case explain.Delegations:
		for _, d := range response.Delegations {
			lines = append(lines, strings.TrimSpace(d.line(""))+"\n")
		}
	case explain.AppliedBy:
		for _, a := range response.AppliedBy {
			if a.ChangesWords {
				a.label += "（読替えあり）"
			}
			lines = append(lines, a.LawTitle+" "+a.label+"\n")
		}
	case explain.Penalties:
		for _, p := range response.Penalties {
			lines = append(lines, p.describe())
		}
	case explain.Transitional:
		for _, rule := range response.Transitional {
			lines = append(lines, fmt.Sprintf("%s%s %s %s\n  %s\n", rule.Article, rule.Caption, rule.Amendment, rule.Note, strings.ReplaceAll(rule.Text, "\n", "\n  ")))
		}
	}
	if lines == nil {
		return ""
	}
	return "- " + strings.Join(lines, "- ")
}
