package wording

import (
	"bytes"
	_ "embed" // the page's template
	"html/template"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

//go:embed comparison_page.html
var comparisonHTML string

var comparisonTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"columns": Columns, "amendingTitle": history.AmendingTitle}
	return template.Must(template.New("").Funcs(functions).Parse(comparisonHTML))
})

// Sheet is a whole 新旧対照表, ready for a template.
type Sheet struct {
	Title, Summary string
	Sides          [2]*source.Text // 改正後, then 改正前
	Sections       []SheetSection
	Notices        []Notice
	DataDate       law.Day // of the mirror, if the texts are from it
}

// SheetSection is one change. Part names the 本則 or 附則, above its first change only.
type SheetSection struct {
	Part string
	Rows []diff.Row
}

// NewSheet lays out a whole comparison.
func NewSheet(s *source.Session, c *history.Comparison, notices []Notice) (Sheet, error) {
	summary := c.Summary()
	sheet := Sheet{Title: ComparisonTitle(c), Summary: ComparisonSummary(summary), Sides: [2]*source.Text{c.To, c.From}, Notices: notices}
	if c.To.Origin == source.FromMirror {
		sheet.DataDate = s.Mirror.Record.DataDate()
	}
	if len(c.Headings) > 0 {
		sheet.Sections = append(sheet.Sections, SheetSection{HeadingsTitle, c.Headings})
	}
	last := ""
	for i := range summary.Total {
		section, err := c.Section(i)
		if err != nil {
			return sheet, err
		}
		laidOut := SheetSection{Rows: section.Rows}
		if part := partName(section); part != last {
			laidOut.Part, last = part, part
		}
		sheet.Sections = append(sheet.Sections, laidOut)
	}
	return sheet, nil
}

func partName(s history.Section) string {
	switch {
	case s.Suppl != nil:
		return "附則（" + s.Suppl.Origin() + "）"
	case s.Subject().Kind == law.Appendix:
		return "別表など"
	}
	return "本則"
}

// HTML returns the sheet as one page that has no script and loads nothing.
func (s Sheet) HTML() ([]byte, error) {
	var out bytes.Buffer
	err := comparisonTemplate().Execute(&out, s)
	return out.Bytes(), err
}
