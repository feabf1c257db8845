package wording

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// worksheet is a table whose cells are strings or law.Days.
type worksheet struct {
	name    string
	columns []column
	rows    [][]any
}

type column struct {
	head  string
	width float64
}

// Workbook returns a whole calendar as an .xlsx file: a sheet with a row for each entry, one with a row
// for each changed provision, and one that says what was asked for and what may be missing.
func Workbook(ctx context.Context, s *source.Session, c *history.Calendar) ([]byte, error) {
	entries := worksheet{name: "改正一覧", columns: []column{
		{"施行日", 12}, {"暫定", 8}, {"種類", 12}, {"法令名", 40}, {"改正法令", 40}, {"改正法令番号", 28}, {"公布日", 12},
		{"変わる規定", 80}, {"施行日の備考", 40}, {"法令 ID", 18}, {"法令履歴 ID", 44}, {"注意", 60},
	}}
	provisions := worksheet{name: "規定別", columns: []column{
		{"施行日", 12}, {"法令名", 40}, {"種類", 18}, {"規定", 22}, {"改正前の番号", 22}, {"見出し", 50}, {"改正法令番号", 28}, {"法令履歴 ID", 44},
	}}
	for _, e := range c.Entries {
		changed, known, err := c.Provisions(e)
		open, openErr := c.Unsettled(e)
		if err := cmp.Or(err, openErr, ctx.Err()); err != nil {
			return nil, err
		}
		var caution string
		if open != nil {
			caution = Composed(open).Message
		}
		entries.rows = append(entries.rows, append(entryRow(e, changed, known), caution))
		for _, p := range changed {
			provisions.rows = append(provisions.rows, provisionRow(e, p))
		}
	}
	return writeWorkbook(entries, provisions, conditions(s, c))
}

// shownProvisions is how many provisions one cell names. Excel refuses a cell of over 32,767 characters.
const shownProvisions = 100

func entryRow(e history.Entry, changed []history.Provision, known bool) []any {
	var names []string
	for _, p := range changed[:min(len(changed), shownProvisions)] {
		names = append(names, kindNames[p.Kind]+" "+ChangedProvision(p))
	}
	switch {
	case len(changed) > shownProvisions:
		names = append(names, "ほか（「規定別」シートを参照）")
	case !known && e.Kind == history.Amended:
		names = []string{UnknownProvisions}
	}
	var provisional, revision string
	if e.Provisional {
		provisional = "暫定"
	}
	if e.Revision != nil {
		revision = string(e.Revision.ID)
	}
	by := e.By()
	return []any{e.Day, provisional, EntryKindName(e.Kind), e.Law.Title, by.Title, by.Num, by.Promulgated, strings.Join(names, "、"), EntryCondition(e), e.Law.ID, revision}
}

func provisionRow(e history.Entry, p history.Provision) []any {
	kind, old := kindNames[p.Kind], ""
	if p.Kind == diff.Renumbered {
		old = p.Old.Label()
	}
	if p.Kind == diff.Renumbered && p.Reworded {
		kind += "・変更"
	}
	return []any{e.Day, e.Law.Title, kind, p.Subject().Label(), old, p.Caption, e.By().Num, string(e.Revision.ID)}
}

func conditions(s *source.Session, c *history.Calendar) worksheet {
	sheet := worksheet{name: "条件と注意", columns: []column{{"項目", 18}, {"内容", 120}}}
	add := func(name string, value any) {
		if value != "" && value != law.Day("") {
			sheet.rows = append(sheet.rows, []any{name, value})
		}
	}
	add("作成日", s.Today)
	add("施行日（から）", c.From)
	add("施行日（まで）", c.To)
	add("公布日（から）", c.PromulgatedSince)
	add("改正法令", c.AmendingLaw)
	add("法令の種別", c.LawType.Name())
	for _, name := range c.LawNames {
		add("対象の法令", name)
	}
	add("範囲", CalendarScope(s, c))
	for _, n := range CalendarNotices(s, c) {
		add("注意", n.Message)
	}
	add("出典", "e-Gov法令検索（デジタル庁）の法令データから機械的に作成")
	return sheet
}

func writeWorkbook(sheets ...worksheet) (_ []byte, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := book.SetSheetName(book.GetSheetName(0), sheets[0].name); err != nil {
		return nil, err
	}
	for _, sheet := range sheets {
		if err := sheet.write(book); err != nil {
			return nil, err
		}
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// write adds the sheet with a frozen head row and a filter.
func (w worksheet) write(book *excelize.File) error {
	_, err := book.NewSheet(w.name)
	bold, boldErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	date, dateErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd"), Alignment: &excelize.Alignment{Horizontal: "left"}})
	errs := []error{err, boldErr, dateErr}
	for x, c := range w.columns {
		letter := string(rune('A' + x))
		errs = append(errs, book.SetColWidth(w.name, letter, letter, c.width), book.SetCellStr(w.name, cellName(x, 0), c.head))
	}
	for y, row := range w.rows {
		for x, value := range row {
			if err := w.setCell(book, cellName(x, y+1), value, date); err != nil {
				return err
			}
		}
	}
	last := len(w.columns) - 1
	return errors.Join(append(errs,
		book.SetCellStyle(w.name, "A1", cellName(last, 0), bold),
		book.SetPanes(w.name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		book.AutoFilter(w.name, "A1:"+cellName(last, len(w.rows)), nil))...)
}

// setCell writes a day as a date. A string is written as text, whatever it begins with.
func (w worksheet) setCell(book *excelize.File, cell string, value any, dateStyle int) error {
	day, isDay := value.(law.Day)
	switch {
	case value == "", isDay && day == "":
		return nil
	case !isDay:
		return book.SetCellValue(w.name, cell, value)
	case day < "1900-03-01": // Excel's calendar is right from this day on
		return book.SetCellStr(w.name, cell, string(day))
	}
	midnight, err := time.Parse(time.DateOnly, string(day))
	return errors.Join(err, book.SetCellValue(w.name, cell, midnight), book.SetCellStyle(w.name, cell, cell, dateStyle))
}

// cellName names the cell in a column and a row, both counted from 0.
func cellName(x, y int) string {
	name, _ := excelize.CoordinatesToCellName(x+1, y+1) // a row beyond Excel's last gives "", which every setter refuses
	return name
}
