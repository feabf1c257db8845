package wording

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// HeadingsTitle heads the rows for a changed title and for changed 編, 章 and so on.
const HeadingsTitle = "題名・章名など"

var kindNames = map[diff.Kind]string{diff.Added: "新設", diff.Deleted: "削除", diff.Modified: "変更", diff.Renumbered: "移動"}

// ChangeKindName names a kind of change: 新設.
func ChangeKindName(kind diff.Kind) string { return kindNames[kind] }

// ComparisonTitle names what is compared: 民法 第819条.
func ComparisonTitle(c *history.Comparison) string {
	if c.Only != nil {
		return c.To.Revision.Title + " " + c.Only.Label()
	}
	return c.To.Revision.Title
}

// ComparisonSummary counts the changes of a comparison.
func ComparisonSummary(s history.Summary) string {
	if s.Total == 0 {
		return "条文の文言に違いはありません"
	}
	return fmt.Sprintf("新設 %d、削除 %d、変更 %d、番号の移動 %d（計 %d 件、うち附則 %d 件）",
		s.Kinds[diff.Added], s.Kinds[diff.Deleted], s.Kinds[diff.Modified], s.Kinds[diff.Renumbered], s.Total, s.InSuppl)
}

// ComparisonHeading opens the Markdown of a comparison.
func ComparisonHeading(c *history.Comparison) string {
	heading := "# " + ComparisonTitle(c) + " 新旧対照表\n" + TakesEffect(c.From.Revision) + " → " + TakesEffect(c.To.Revision) + " 施行"
	if summary := c.Summary(); c.Only == nil || summary.Total == 0 {
		heading += "\n" + ComparisonSummary(summary)
	}
	return heading
}

// ComparisonFailure words an error of history.Compare's own. It is "" for any other.
func ComparisonFailure(err error) string {
	if e, ok := errors.AsType[*history.OtherLawError](err); ok {
		return fmt.Sprintf("%s は別の法令（%s）の版です", e.Revision, e.Revision.LawID())
	}
	if _, ok := errors.AsType[*history.BackwardsError](err); ok {
		return "from が to より後の版です"
	}
	e, ok := errors.AsType[*history.NoNeighbourError](err)
	switch {
	case !ok:
		return ""
	case e.After:
		return "この法令には、比べる相手になる版（その版より後の版）がありません"
	}
	return "この法令には、比べる相手になる版（その版より前の版）がありません"
}

// ChangeTitle names one change: 第31条 ← 第30条の2（移動）.
func ChangeTitle(c history.Change) string {
	title := c.Subject().Label()
	if c.Kind == diff.Renumbered {
		title += " ← " + c.Old.Label()
	}
	return title + "（" + kindNames[c.Kind] + "）"
}

// SectionTitle is ChangeTitle with the law that added the change's 附則.
func SectionTitle(s history.Section) string {
	if s.Suppl != nil {
		return ChangeTitle(s.Change) + " " + s.Suppl.Origin()
	}
	return ChangeTitle(s.Change)
}

// ComparisonNotices returns what there is to say about a comparison.
func ComparisonNotices(s *source.Session, c *history.Comparison) ([]Notice, error) {
	var notices []Notice
	for _, text := range []*source.Text{c.From, c.To} {
		for _, n := range LawNotices(provision.NotesOnLaw(s, text)) {
			// That one of the two is not today's text is the point of a comparison.
			if n.Kind == KindSuperseded || n.Kind == KindRenamed || n.Kind == KindNotYetInForce && text == c.From {
				continue
			}
			if n.Kind != KindRepealed && n.Kind != KindNotListed {
				n.Message = string(text.Revision.Date()) + " の版: " + n.Message
			}
			if !slices.ContainsFunc(notices, func(other Notice) bool { return other.Message == n.Message }) {
				notices = append(notices, n)
			}
		}
	}
	for _, id := range slices.Compact(c.Withdrawn) {
		notices = append(notices, Notice{Kind: KindNotListed, Message: "版 " + string(id) + " は、未施行のまま e-Gov の一覧から外れています"})
	}
	figures, err := c.Figures()
	if len(figures) == 0 {
		return notices, err
	}
	labels := make([]string, len(figures))
	for i, address := range figures {
		labels[i] = address.Label()
	}
	see := &Link{Label: "図のファイル名を確かめられます", Law: string(c.To.Revision.ID), Address: figures[0]}
	return append(notices, Notice{KindIncomplete, "図の中身は比べていません。次の規定は文言が同じで、図のファイル名が違います: " + ListSome(labels), see}), nil
}

// Columns returns a row's cells in the official order, 改正後 first, with （新設） or （削る） opposite
// what only one side has.
func Columns(row diff.Row) [2]diff.Cell {
	switch row.Mark {
	case diff.Added:
		row.Old = diff.Cell{{Text: "（新設）"}}
	case diff.Deleted:
		row.New = diff.Cell{{Text: "（削る）"}}
	default:
	}
	return [2]diff.Cell{row.New, row.Old}
}

var markdownEscaper = strings.NewReplacer("|", `\|`, "<", "&lt;", "&", "&amp;", `\`, `\\`, "*", `\*`, "[", `\[`, "`", "\\`", "\n", " ")

// MarkdownTableHead opens the table of one section of a 新旧対照表.
func MarkdownTableHead(title string) string {
	return "\n## " + markdownEscaper.Replace(title) + "\n\n| 改正後 | 改正前 |\n| --- | --- |\n"
}

// MarkdownRows writes rows of a 新旧対照表, with the changed words underlined. A row with a very long cell
// goes on in further lines, so that a page can end inside it.
func MarkdownRows(rows []diff.Row) []string {
	var lines []string
	for _, row := range rows {
		columns := Columns(row)
		after, before := markdownCell(columns[0], row.Depth), markdownCell(columns[1], row.Depth)
		count := max(len(after), len(before))
		after = append(after, make([]string, count-len(after))...)
		before = append(before, make([]string, count-len(before))...)
		for i := range count {
			lines = append(lines, "| "+after[i]+" | "+before[i]+" |\n")
		}
	}
	return lines
}

// cellChars is the most characters that a cell has in one line.
const cellChars = 3000

func markdownCell(cell diff.Cell, depth int) []string {
	var lines []string
	used := 0
	for _, span := range cell {
		for piece := range slices.Chunk([]rune(span.Text), cellChars) {
			text := markdownEscaper.Replace(string(piece))
			if span.Changed {
				text = "<u>" + text + "</u>"
			}
			size := utf8.RuneCountInString(text)
			if lines == nil || used+size > cellChars {
				lines, used = append(lines, strings.Repeat("　", depth)), 0
			}
			lines[len(lines)-1] += text
			used += size
		}
	}
	return lines
}
