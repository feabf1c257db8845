package reader_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
)

// docx returns a Word file with those paragraphs.
func docx(t *testing.T, paragraphs ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	part, err := archive.Create("word/document.xml")
	if err == nil {
		body := "<w:p><w:r><w:t>" + strings.Join(paragraphs, "</w:t></w:r></w:p><w:p><w:r><w:t>") + "</w:t></w:r></w:p>"
		_, err = io.WriteString(part, `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`+body+`</w:body></w:document>`)
	}
	if err := cmp.Or(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// submit sends the form with those fields. One with a dot in its name is a file of that name.
func submit(t *testing.T, site http.Handler, fields map[string]string) mcptest.Page {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range fields {
		create := form.CreateFormField
		if strings.Contains(name, ".") {
			create = func(name string) (io.Writer, error) { return form.CreateFormFile("file", name) }
		}
		part, err := create(name)
		if err == nil {
			_, err = io.WriteString(part, value)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := form.Close(); err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequest(http.MethodPost, "http://localhost/verify", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return mcptest.Send(t, site, request)
}

func TestVerify(t *testing.T) {
	_, site := offline(t)
	type form = map[string]string
	for _, c := range []struct {
		form   form
		status int
		want   has
	}{
		{form{"text": "𠮷田は、\r\n星空保全法第12条と星空保全法第99条による。"}, 200, has{".cited": "星空保全法第12条|星空保全法第99条", ".entries": "2 行目", ".counts": "存在しない 1"}},
		{form{"text": "</textarea><img src=x>星空法第12条"}, 200, has{".draft": "</textarea><img src=x>星空法第12条", "textarea": "</textarea><img src=x>"}},
		{form{"text": "星空保全法第15条", "written_on": "2026-03-09", "at": "2026-04-01"}, 200, has{".entries": "星空保全法第16条", ".when": "2026-04-01 時点"}},
		{form{"text": "貼った文", "規程.docx": docx(t, "前文", "星空保全法第6条による。")}, 200, has{".wrong": "星空保全法第6条", ".entries": "2 段落目", ".draft": "!貼った文"}},
		{form{"text": "引用の無い文"}, 200, has{".counts": "見つかりませんでした"}},
		{form{"text": " "}, 400, has{".grave": "文章がありません"}},
		{form{"規程.pdf": "%PDF-1.4"}, 400, has{".grave": "PDF"}},
		{form{"text": "星空保全法第1条", "written_on": "2030-01-01"}, 400, has{".grave": "書いた日", "textarea": "星空保全法第1条"}},
	} {
		check(t, submit(t, site, c.form), c.status, c.want)
	}
}

func TestADraftIsNotKept(t *testing.T) {
	rig := mcptest.Mirrored(t, world())
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	page := submit(t, rig.Site(""), map[string]string{"秘密.txt": "極秘計画法第1条と星空保全法第12条"})
	check(t, page, 200, has{".cited": "星空保全法第12条"})
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 || page.Header().Get("Cache-Control") != "no-store" {
		t.Errorf("left %v (%v), with Cache-Control %q", left, err, page.Header().Get("Cache-Control"))
	}
}
