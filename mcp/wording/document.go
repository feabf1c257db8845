package wording

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify/document"
)

var formatNames = map[string]string{
	".pdf": "PDF（.pdf）", ".doc": "旧形式の Word（.doc）か、パスワード付きの Office ファイル", ".rtf": "リッチテキスト（.rtf）",
	".xlsx": "Excel（.xlsx）", ".xls": "Excel（.xls）", ".pptx": "PowerPoint（.pptx）", ".jtd": "一太郎（.jtd）",
	".html": "HTML（.html）", ".zip": "Word 文書ではない zip 形式",
}

// UnreadableDocument says why a file could not be read, and what to do.
func UnreadableDocument(err error) string {
	if e, ok := errors.AsType[*document.FormatError](err); ok {
		name, known := formatNames[e.Format]
		if !known {
			name = e.Format + " 形式"
		}
		return name + "は読めません。.docx、.txt、.md のどれかで保存してください"
	}
	e, misencoded := errors.AsType[*document.EncodingError](err)
	switch {
	case misencoded && e.Encoding != "":
		return "文字コードが " + e.Encoding + " とみられ、読めません。UTF-8 で保存してください"
	case misencoded:
		return "UTF-8 のテキストではありません（BOM の無い UTF-16 やバイナリなど）。UTF-8 で保存してください"
	case errors.Is(err, document.ErrTooLarge):
		return fmt.Sprintf("大きすぎます（上限は %d MB、%d 万字）。分けて確かめてください", document.MaxBytes>>20, document.MaxLength/10_000)
	case errors.Is(err, document.ErrDamaged):
		return "Word 文書（.docx）として読めません。壊れていないか、Word で開いて確かめてください"
	case errors.Is(err, fs.ErrNotExist):
		return "ファイルがありません"
	case errors.Is(err, fs.ErrPermission):
		return "読む権限がありません"
	}
	return err.Error()
}

// DocumentPart names the note, header or footer that a position is in, or is "" for the body.
func DocumentPart(at document.Position) string {
	switch at.Part {
	case document.Footnote:
		return fmt.Sprintf("脚注 %d", at.Note)
	case document.Endnote:
		return fmt.Sprintf("文末脚注 %d", at.Note)
	case document.Header:
		return "ヘッダー"
	case document.Footer:
		return "フッター"
	default:
		return ""
	}
}
