package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type changeEntry struct {
	Kind       diff.Kind `json:"kind"`
	Article    string    `json:"article"`
	OldArticle string    `json:"old_article,omitempty"`
	SupplIndex int       `json:"suppl_index,omitempty"`
	Caption    string    `json:"caption,omitempty"`
	// Reworded is set on a renumbered provision whose words change too.
	Reworded bool   `json:"reworded,omitempty"`
	OldText  string `json:"old_text,omitempty"`
	NewText  string `json:"new_text,omitempty"`
	// Text is set when the texts are not whole: abridged, part or omitted.
	Text       string      `json:"text,omitempty"`
	NextAction *mcp.Action `json:"next_action,omitempty"`
}

// section is one change, laid out.
type section struct {
	Title string
	Rows  []diff.Row
	Note  string
	Suppl string // the title of the 附則 that it is in

	entry         changeEntry
	before, after *law.Node
}

var kindNames = map[diff.Kind]string{diff.Added: "新設", diff.Deleted: "削除", diff.Modified: "変更", diff.Renumbered: "移動"}

// labelOf is Place.Label with an appendix under its printed name.
func labelOf(place law.Place, provision *law.Node) string {
	if place.Kind == law.Appendix {
		return numberOf(place, provision)
	}
	return place.Label()
}

func nodeOf(text *source.Text, i int) (*law.Node, error) {
	if i == diff.None {
		return nil, nil
	}
	return text.Node(i)
}

// section names a change. layOut gives it its rows.
func (c *comparison) section(change diff.Change) (s section, err error) {
	if s.before, err = nodeOf(c.from, change.Old); err != nil {
		return s, err
	}
	if s.after, err = nodeOf(c.to, change.New); err != nil {
		return s, err
	}
	text, i := c.subject(change)
	place, node := text.Provisions[i].Place, cmp.Or(s.after, s.before)
	s.entry = changeEntry{Kind: change.Kind, Article: numberOf(place, node), SupplIndex: place.Suppl, Caption: law.Caption(node)}
	s.Title = labelOf(place, node)
	if place.Suppl > 0 {
		s.Suppl = "附則（" + text.Suppls[place.Suppl-1].Origin() + "）"
	}
	if change.Kind == diff.Renumbered {
		old := c.from.Provisions[change.Old].Place
		s.entry.OldArticle, s.entry.Reworded = numberOf(old, s.before), change.Reworded
		s.Title += " ← " + labelOf(old, s.before)
	}
	return s, nil
}

func (c *comparison) layOut(s *section, change diff.Change) error {
	s.Rows = diff.Rows(s.before, s.after)
	// Where 削除 holds or held the number, the table shows that, and not （削る） or （新設）.
	text, i := c.subject(change)
	other, place := c.from, text.Provisions[i].Place
	if change.Kind == diff.Deleted {
		other = c.to
	}
	if s.before != nil && s.after != nil || place.Kind != law.Article || place.Suppl > 0 || len(s.Rows) == 0 {
		return nil
	}
	holder, err := nodeOf(other, other.Find(place))
	if holder == nil || !law.IsDeleted(holder) {
		return err
	}
	cell := diff.Cell{{Text: holder.Child("ArticleTitle").Text() + "　削除", Changed: true}}
	if s.Rows[0].Mark = ""; change.Kind == diff.Deleted {
		s.Rows[0].New = cell
	} else {
		s.Rows[0].Old = cell
	}
	return nil
}

// The size of a response. Its texts are counted in bytes, at three for a Japanese character.
const (
	changesPerPage = 50
	pageBytes      = 120_000
	wholeTextBytes = 24_000 // a longer provision is abridged, unless it alone was asked for
)

// bookmark is where a page starts: a change, and a row of it.
type bookmark struct{ change, row int }

// sheet is one page of a comparison.
type sheet struct {
	sections []section
	entries  []changeEntry
	next     bookmark
}

// rowBytes is what a row adds to the Markdown and to the abridged texts.
func rowBytes(rows ...diff.Row) (size int) {
	for _, row := range rows {
		size += 16
		for _, cell := range []diff.Cell{row.Old, row.New} {
			for _, span := range cell {
				size += 2*len(span.Text) + 4
			}
		}
	}
	return size
}

// fill takes changes from start on until the page is full. Up to 50 changes always come in one page,
// where those that do not fit are named with the call that reads them. One provision on its own is
// paged by rows.
func (r request) fill(c *comparison, start bookmark) (sheet, error) {
	page := sheet{entries: []changeEntry{}, next: start}
	if start == (bookmark{}) && len(c.headings) > 0 {
		page.sections = append(page.sections, section{Title: "題名・章名など", Rows: c.headings})
	}
	room, alone := pageBytes, c.only != ""
	for ; page.next.change < len(c.changes) && len(page.entries) < changesPerPage; page.next = (bookmark{change: page.next.change + 1}) {
		change := c.changes[page.next.change]
		s, err := c.section(change)
		if err == nil {
			err = c.layOut(&s, change)
		}
		if err != nil {
			return page, err
		}
		s.Title += "（" + kindNames[change.Kind] + "）"
		first := min(page.next.row, len(s.Rows))
		s.entry.OldText, s.entry.NewText = diff.Text(s.before), diff.Text(s.after)
		whole, rows := len(s.entry.OldText)+len(s.entry.NewText), rowBytes(s.Rows...)
		size, end := whole+rows/2, len(s.Rows)
		if first > 0 || size > room && (alone || len(c.changes) <= changesPerPage) || whole > wholeTextBytes && !alone {
			size, s.entry.Text = rows, "abridged"
		}
		switch {
		case size <= room && first == 0:
		case len(page.entries) > 0 && (alone || len(c.changes) > changesPerPage && size <= pageBytes):
			return page, nil
		case alone:
			for end, size = first, 0; end < len(s.Rows) && (end == first || size+rowBytes(s.Rows[end]) <= room); end++ {
				size += rowBytes(s.Rows[end])
			}
			s.entry.Text, s.Note = "part", fmt.Sprintf("対照表の全 %d 行のうち %d 行目から %d 行目までです。", len(s.Rows), first+1, end)
		default:
			first, size, s.entry.Text, s.Note = end, 0, "omitted", "長いため、ここには載せていません。article を指定するか、save: true で読めます。"
		}
		more := end < len(s.Rows)
		if s.Rows = s.Rows[first:end]; s.entry.Text != "" {
			s.entry.OldText, s.entry.NewText = sides(s.Rows)
		}
		if s.entry.Text != "" && !alone {
			s.entry.NextAction = c.readAlone(s.entry)
		}
		page.sections, page.entries, room = append(page.sections, s), append(page.entries, s.entry), room-size
		if more {
			page.next.row = end
			break
		}
	}
	return page, nil
}

// readAlone suggests the call for one change. What went with its 附則 can only be read in the old text.
func (c *comparison) readAlone(e changeEntry) *mcp.Action {
	action := compareAction(c.to.Identity.ID, c.from.Revision.ID, c.to.Revision.ID, law.Place{})
	if e.Kind == diff.Deleted {
		action = new(mcp.Suggest("get_law", "削除される前の全文を読めます", mcp.Example("law_name", c.from.Revision.ID)))
	}
	if action.Example = action.Example.With("article", e.Article); e.SupplIndex > 0 {
		action.Example = action.Example.With("suppl_index", e.SupplIndex)
	}
	return action
}

// sides returns the two columns of some rows as plain text.
func sides(rows []diff.Row) (before, after string) {
	var olds, news []string
	for _, row := range rows {
		if len(row.Old) > 0 {
			olds = append(olds, row.Old.String())
		}
		if len(row.New) > 0 {
			news = append(news, row.New.String())
		}
	}
	return strings.Join(olds, "\n"), strings.Join(news, "\n")
}

// columns returns a row's cells in the official order, 改正後 first, with （新設） or （削る） opposite
// what only one side has.
func columns(row diff.Row) [2]diff.Cell {
	switch row.Mark {
	case diff.Added:
		row.Old = diff.Cell{{Text: "（新設）"}}
	case diff.Deleted:
		row.New = diff.Cell{{Text: "（削る）"}}
	default:
	}
	return [2]diff.Cell{row.New, row.Old}
}

var cellEscaper = strings.NewReplacer("|", `\|`, "<", "&lt;", "&", "&amp;", `\`, `\\`, "*", `\*`, "[", `\[`, "`", "\\`", "\n", " ")

func (s sheet) markdown() string {
	var out strings.Builder
	for _, section := range s.sections {
		out.WriteString("\n## " + cellEscaper.Replace(strings.TrimSpace(section.Title+" "+section.Suppl)) + "\n")
		if section.Note != "" {
			out.WriteString(section.Note + "\n")
		}
		if len(section.Rows) > 0 {
			out.WriteString("\n| 改正後 | 改正前 |\n| --- | --- |\n")
		}
		for _, row := range section.Rows {
			for _, cell := range columns(row) {
				out.WriteString("| " + strings.Repeat("　", row.Depth))
				for _, span := range cell {
					if text := cellEscaper.Replace(span.Text); span.Changed {
						out.WriteString("<u>" + text + "</u>")
					} else {
						out.WriteString(text)
					}
				}
				out.WriteByte(' ')
			}
			out.WriteString("|\n")
		}
	}
	return strings.Trim(out.String(), "\n")
}

// listSome joins the first few names, and counts the others.
func listSome(names []string) string {
	const shown = 20
	if len(names) > shown {
		return fmt.Sprintf("%s、ほか %d 件", strings.Join(names[:shown], "、"), len(names)-shown)
	}
	return strings.Join(names, "、")
}
