package tools

import (
	"bytes"
	_ "embed" // the page's template
	"html/template"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

//go:embed compare_page.html
var comparisonHTML string

var comparisonTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"columns": columns}).Parse(comparisonHTML))
})

// comparisonPage is what the template shows.
type comparisonPage struct {
	Title    string
	Sides    [2]pageSide // 改正後, then 改正前
	Sections []section
	DataDate law.Day
	Response compareResponse
}

type pageSide struct {
	Date, Condition, Amendment string
}

func sideOf(text *source.Text) pageSide {
	side := pageSide{Date: text.Revision.Date().Era(), Amendment: amendmentTitle(text.Revision)}
	if text.Revision.Provisional() {
		side.Condition = text.Revision.Note
	}
	return side
}

// savePage writes the whole comparison, whichever page of it the response has.
func (r request) savePage(c *comparison, response compareResponse) (*savedPage, error) {
	page := comparisonPage{Title: c.title(), Sides: [2]pageSide{sideOf(c.to), sideOf(c.from)}, Response: response}
	if c.to.Origin == source.FromMirror {
		page.DataDate = r.Mirror.Record.DataDate()
	}
	if len(c.headings) > 0 {
		page.Sections = append(page.Sections, section{Suppl: "題名・章名など", Rows: c.headings})
	}
	part := page.Title // never a part's name
	for _, change := range c.changes {
		s, err := c.section(change)
		if err == nil {
			err = c.layOut(&s, change)
		}
		if err != nil {
			return nil, err
		}
		// A part of the law is named once, above its first change.
		if text, i := c.subject(change); s.Suppl == "" {
			if s.Suppl = "本則"; text.Provisions[i].Kind == law.Appendix {
				s.Suppl = "別表など"
			}
		}
		if s.Suppl == part {
			s.Suppl = ""
		} else {
			part = s.Suppl
		}
		page.Sections = append(page.Sections, s)
	}
	var out bytes.Buffer
	if err := comparisonTemplate().Execute(&out, page); err != nil {
		return nil, err
	}
	name := "compare" + strings.TrimPrefix(string(c.from.Revision.ID), c.from.Revision.ID.LawID())
	if c.only != "" {
		name += "_" + c.only
	}
	saved, err := r.save(string(c.to.Revision.ID), name+".html", out.Bytes(), "")
	return &savedPage{saved.Path, saved.Bytes}, err
}
