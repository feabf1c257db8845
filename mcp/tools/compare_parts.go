package tools

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type changeEntry struct {
	Kind       diff.Kind `json:"kind"`
	Article    string    `json:"article"`
	OldArticle string    `json:"old_article,omitempty"`
	SupplIndex int       `json:"suppl_index,omitempty"`
	// Reworded is set on a renumbered provision whose words change too.
	Reworded bool `json:"reworded,omitempty"`
}

const (
	// changesAtOnce is how many changes are named together, ahead of their tables. One long table then
	// does not hide what else changed.
	changesAtOnce = 50
	// tablePartChars is the length up to which one change's table is kept on one page.
	tablePartChars = 4000
)

// tablePart is some rows of one change's table. Its exported fields count towards the size of a page.
type tablePart struct {
	Changes []changeEntry `json:",omitempty"`
	Rows    string
	title   string
	resumes bool // it is not the first part of its table
}

// comparisonParts lists the changed headings, and then each change.
func comparisonParts(c *history.Comparison) partedList[tablePart] {
	total := c.Summary().Total
	parts := func(i int) ([]tablePart, error) {
		var changes []changeEntry
		if i%changesAtOnce == 0 {
			for n := i; n < min(i+changesAtOnce, total); n++ {
				change, err := c.Change(n)
				if err != nil {
					return nil, err
				}
				changes = append(changes, entryOf(change))
			}
		}
		var parts []tablePart
		if i == 0 && len(c.Headings) > 0 {
			parts = tableParts(wording.HeadingsTitle, c.Headings)
		}
		if i < total {
			section, err := c.Section(i)
			if err != nil {
				return nil, err
			}
			parts = append(parts, tableParts(wording.SectionTitle(section), section.Rows)...)
		}
		if parts != nil {
			parts[0].Changes = changes
		}
		return parts, nil
	}
	return partedList[tablePart]{mark: c.Mark(), count: max(total, 1), parts: parts, chars: mcp.MaxAnswerChars}
}

func entryOf(change history.Change) changeEntry {
	entry := changeEntry{Kind: change.Kind, Article: history.Number(change.Subject()), SupplIndex: change.Subject().Suppl}
	if change.Kind == diff.Renumbered {
		entry.OldArticle, entry.Reworded = history.Number(change.Old), change.Reworded
	}
	return entry
}

func tableParts(title string, rows []diff.Row) []tablePart {
	parts := []tablePart{{title: title}}
	chars := 0
	for _, line := range wording.MarkdownRows(rows) {
		size := mcp.Chars(line)
		if chars > 0 && chars+size > tablePartChars {
			parts, chars = append(parts, tablePart{title: title, resumes: true}), 0
		}
		parts[len(parts)-1].Rows += line
		chars += size
	}
	return parts
}

// joinParts returns the changes that a page names, and its tables.
func joinParts(parts []tablePart) (changes []changeEntry, markdown string) {
	changes = []changeEntry{}
	var out strings.Builder
	for i, part := range parts {
		changes = append(changes, part.Changes...)
		if !part.resumes {
			out.WriteString(wording.MarkdownTableHead(part.title))
		} else if i == 0 {
			out.WriteString(wording.MarkdownTableHead(part.title + "（続き）"))
		}
		out.WriteString(part.Rows)
	}
	return changes, strings.Trim(out.String(), "\n")
}
