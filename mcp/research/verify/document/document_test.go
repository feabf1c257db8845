package document_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify/document"
)

// docx packs XML files, given as name and content in turn.
func docx(t *testing.T, parts ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		file, err := archive.Create("word/" + parts[i] + ".xml")
		if err == nil {
			_, err = file.Write([]byte(`<w:root xmlns:w="w" xmlns:mc="mc">` + parts[i+1] + `</w:root>`))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func run(text string) string  { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func para(runs string) string { return "<w:p>" + runs + "</w:p>" }
func cell(text string) string { return "<w:tc>" + para(run(text)) + "</w:tc>" }

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	out, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRead(t *testing.T) {
	box := "<w:txbxContent>" + para(run("★箱")) + "</w:txbxContent>"
	note := `<w:r><w:footnoteReference w:id="7"/></w:r>`
	for name, c := range map[string]struct {
		data, text string
		star       document.Position // where ★ stands
	}{
		"runs": {docx(t, "document", para(run("前文"))+para(run("★星空")+run("法第")+run("3条"))), "前文\n\n★星空法第3条\n\n", document.Position{Line: 2}},
		"tracked changes": {
			docx(t, "document", para(run("★第")+"<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:moveFrom>"+run("8")+"</w:moveFrom><w:ins>"+run("3")+"</w:ins>"+run("条"))),
			"★第3条\n\n", document.Position{Line: 1}},
		"a deleted paragraph mark": {
			docx(t, "document", para("<w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>"+run("星空"))+para(run("法★"))),
			"星空法★\n\n", document.Position{Line: 2}},
		"a table": {
			docx(t, "document", "<w:tbl><w:tr>"+cell("星空法")+cell("3条")+"</w:tr><w:tr>"+cell("★")+"</w:tr></w:tbl>"),
			"星空法 | 3条\n\n★\n\n", document.Position{Line: 3}},
		"ruby and fields": {
			docx(t, "document", para("<w:ruby><w:rt>"+run("ほし")+"</w:rt><w:rubyBase>"+run("星")+"</w:rubyBase></w:ruby><w:instrText>REF a</w:instrText><w:tab/>"+run("★"))),
			"星\t★\n\n", document.Position{Line: 1}},
		"a footnote": {
			docx(t, "document", para("")+para(run("3条")+note+run("、4条。次の文")), "footnotes", `<w:footnote w:id="7">`+para(run("★注")+note)+"</w:footnote>"),
			"\n\n3条、4条。〘★注〘〙\n\n〙次の文\n\n", document.Position{Line: 2, Part: document.Footnote, Note: 1}},
		"a text box": {
			docx(t, "document", para(run("本文")+"<mc:Choice>"+box+"</mc:Choice><mc:Fallback>"+box+"</mc:Fallback>")),
			"本文〘★箱\n\n〙\n\n", document.Position{Line: 1}},
		"a header":   {docx(t, "document", para(run("本文")), "header1", para(run("★"))), "本文\n\n★\n\n", document.Position{Line: 1, Part: document.Header}},
		"line ends":  {"一\r\n二\r三\n★", "一\r\n二\r三\n★", document.Position{Line: 4}},
		"UTF-8 mark": {"\ufeff★", "★", document.Position{Line: 1}},
		"UTF-16":     {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "星\n★"), "星\n★", document.Position{Line: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := document.Read("", strings.NewReader(c.data))
			if err != nil || d.Text != c.text {
				t.Fatalf("read %+v, %v; want %q", d, err, c.text)
			}
			before, _, _ := strings.Cut(d.Text, "★")
			if got := d.Position(utf8.RuneCountInString(before)); got != c.star {
				t.Errorf("★ is at %+v, want %+v", got, c.star)
			}
		})
	}
}

func TestReadNamesWhatItRefuses(t *testing.T) {
	const text = "星空法第3条による。"
	for _, c := range []struct {
		name, data string
		want       error
	}{
		{"a.PDF", text, &document.FormatError{Format: ".pdf"}},
		{"a.txt", "%PDF-1.7", &document.FormatError{Format: ".pdf"}},
		{"a.docx", "\xd0\xcf\x11\xe0", &document.FormatError{Format: ".doc"}},
		{"a.docx", docx(t, "sheet", ""), &document.FormatError{Format: ".zip"}},
		{"a.txt", encoded(t, japanese.ShiftJIS, text), &document.EncodingError{Encoding: "Shift_JIS"}},
		{"a.txt", encoded(t, japanese.EUCJP, text), &document.EncodingError{Encoding: "EUC-JP"}},
		{"a.txt", encoded(t, japanese.ISO2022JP, text), &document.EncodingError{Encoding: "ISO-2022-JP"}},
		{"a.txt", "a\x00b\x00", &document.EncodingError{}},
		{"a.docx", text, document.ErrDamaged},
		{"a.docx", docx(t, "document", "<w:p>"), document.ErrDamaged},
		{"a.txt", strings.Repeat("a", document.MaxLength+1), document.ErrTooLarge},
	} {
		_, err := document.Read(c.name, strings.NewReader(c.data))
		if !errors.Is(err, c.want) && !reflect.DeepEqual(err, c.want) {
			t.Errorf("%s of %.20q: %v, want %v", c.name, c.data, err, c.want)
		}
	}
}
