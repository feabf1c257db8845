package sync

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Row is one revision in an archive's list.
type Row struct {
	ID law.RevisionID
	mirror.Listing
	// These stand in for what the XML lacks, or for all of it when it cannot be read.
	Header law.Header
	// lost says that the row could not be read, and only its file gives the id.
	lost bool
}

// listColumns are the columns that are read. They are found by name, in any order.
var listColumns = []string{"法令種別", "法令番号", "法令名", "法令名読み", "旧法令名", "公布日", "改正法令名", "改正法令番号", "改正法令公布日", "施行日備考", "本文URL", "未施行"}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// listReader reads a CSV within the limits. The CSV reader keeps some 40 bytes for each cell, so it is
// never shown more than one row may hold.
type listReader struct {
	*csv.Reader
	rest  *io.LimitedReader
	lines int
}

func newListReader(text string) *listReader {
	rest := &io.LimitedReader{R: strings.NewReader(lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")))}
	reader := csv.NewReader(rest)
	reader.FieldsPerRecord = -1
	return &listReader{Reader: reader, rest: rest}
}

// next returns the next row that is not blank, or io.EOF.
func (r *listReader) next() ([]string, error) {
	for {
		r.rest.N = maxRowBytes
		record, err := r.Read()
		switch {
		case r.rest.N == 0:
			return nil, fmt.Errorf("1 行の長さが上限の %d KB を超えています", maxRowBytes>>10)
		case r.lines > maxLines:
			return nil, fmt.Errorf("空の行を含む行の数が上限の %d を超えています", maxLines)
		case errors.Is(err, io.EOF):
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("CSV として読めません: %w", err)
		}
		r.lines++
		if strings.TrimSpace(strings.Join(record, "")) != "" {
			return record, nil
		}
	}
}

// parseList reads an archive's CSV. A row that names no revision is skipped and described.
func parseList(text string) (rows []Row, skipped []string, err error) {
	if !utf8.ValidString(text) {
		return nil, nil, errors.New("文字コードが UTF-8 ではありません。表計算ソフトで保存し直した場合は、元のファイルを使ってください")
	}
	reader := newListReader(text)
	var columns map[string]int
	ofLaw := map[string]int{}
	for {
		record, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		if columns == nil {
			if columns, err = findColumns(record); err != nil {
				return nil, nil, err
			}
			continue
		}
		line, _ := reader.FieldPos(0)
		row, err := parseRow(record, columns)
		switch {
		case errors.Is(err, errNoRevision):
			skipped = append(skipped, fmt.Sprintf("%d 行目: %v", line, err))
		case err != nil:
			return nil, nil, fmt.Errorf("%d 行目: %w", line, err)
		default:
			rows = append(rows, row)
			ofLaw[row.ID.LawID()]++
			if len(rows) > maxRows || ofLaw[row.ID.LawID()] > maxRowsOfALaw {
				return nil, nil, fmt.Errorf("%d 行目: 版の数が上限（全体で %d、1 法令で %d）を超えています", line, maxRows, maxRowsOfALaw)
			}
		}
		if len(skipped) > maxSkippedRows {
			return nil, nil, fmt.Errorf("読めない行が上限の %d を超えています（%s）", maxSkippedRows, skipped[0])
		}
	}
	if len(rows) == 0 {
		return nil, nil, errors.New("法令の行がありません")
	}
	return rows, skipped, nil
}

func findColumns(header []string) (map[string]int, error) {
	columns := map[string]int{}
	for _, name := range listColumns {
		at := slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(law.Narrow(cell), name) })
		if at < 0 {
			return nil, fmt.Errorf("先頭の行に「%s」の列がありません。カンマ区切りで、先頭の行が見出しである必要があります", name)
		}
		columns[name] = at
	}
	return columns, nil
}

var errNoRevision = errors.New("列が足りないか、本文URL から法令履歴 ID を読めません")

func parseRow(record []string, columns map[string]int) (Row, error) {
	if columns["本文URL"] >= len(record) {
		return Row{}, errNoRevision
	}
	cell := func(name string) string { return strings.TrimSpace(record[columns[name]]) }
	address, _, _ := strings.Cut(cell("本文URL"), "#")
	address, _, _ = strings.Cut(address, "?")
	parts := strings.Split(strings.TrimRight(address, "/"), "/")
	id, ok := law.ParseRevisionID(strings.Join(parts[max(0, len(parts)-2):], "_"))
	if !ok {
		return Row{}, errNoRevision
	}
	for _, name := range listColumns {
		// Reading a lost flag as empty would put a future text in force, and skipping the row would
		// leave a past one there.
		if columns[name] >= len(record) {
			return Row{}, fmt.Errorf("「%s」の列が欠けています。編集していない元のファイルを使ってください", name)
		}
	}
	row := Row{ID: id, Header: law.Header{Title: cell("法令名"), Kana: cell("法令名読み"), Num: cell("法令番号")}}
	row.Header.Type = cmp.Or(law.TypeNamed(cell("法令種別")), law.Act)
	switch flag := cell("未施行"); flag {
	case "":
	case "○", "〇", "◯", "未施行":
		row.Flagged = true
	default:
		return Row{}, fmt.Errorf("「未施行」の列が ○ でも空でもありません: %.20s", flag)
	}
	row.Note = cell("施行日備考")
	row.Amendment = mirror.Amendment{Title: cell("改正法令名"), Num: cell("改正法令番号")}
	// Real lists have blanks and stray values in these two columns.
	row.Header.Promulgated, _ = law.ParseWrittenDay(cell("公布日"))
	row.Amendment.Promulgated, _ = law.ParseWrittenDay(cell("改正法令公布日"))
	for title := range strings.SplitSeq(cell("旧法令名"), ",") {
		title = strings.TrimSpace(title)
		if title != "" {
			row.FormerTitles = append(row.FormerTitles, title)
		}
	}
	return row, nil
}
