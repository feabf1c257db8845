package source_test

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestManyAttachmentsComeInPages(t *testing.T) {
	const count = 150
	forms := egovtest.Revision{LawID: lanterns, Title: "提灯法", Enforced: "2018-04-01", Text: "第一条 様式を定める。\n"}
	for i := range count {
		forms.Text += fmt.Sprintf("様式第%s\n図 ./pict/%d.pdf\n", law.Kanji(i+1), i)
	}
	rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", forms), mcptest.Offline)
	var srcs []string
	for call := (args{"law_name": lanterns}); call["cursor"] != mcptest.Absent; {
		page := rig.Call(t, "list_attachments", call).Check(want{"count": fmt.Sprint(count)})
		if size := utf8.RuneCountInString(page.JSON); size > mcp.MaxAnswerChars {
			t.Fatalf("a page has %d characters", size)
		}
		srcs = append(srcs, page.List("attachments.*.src")...)
		call["cursor"] = page.Get("next_cursor")
	}
	if len(srcs) != count || srcs[count-1] != "./pict/149.pdf" {
		t.Errorf("the pages have %d files: %v", len(srcs), srcs)
	}
}

func TestAFigureOfAComposedTextComesFromItsOwnRevision(t *testing.T) {
	const src = "./pict/a.pdf"
	first := egovtest.Revision{
		LawID: lanterns, Title: "提灯法", Enforced: "2018-04-01", Text: "第一条 甲は、届け出る。\n第二条 旧様式による。\n図 " + src + "\n",
		Attachments: map[string][]byte{src: []byte("%PDF-1.4 old")},
	}
	pending := first.Change(egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-05-01"}, "2026-10-01", "甲", "乙")
	current := first.Change(egovtest.Amendment{AmendID: "507AC0000000952", AmendPromulgated: "2025-06-01"}, "2025-10-01", "旧様式", "新様式")
	current.Attachments = map[string][]byte{src: []byte("%PDF-1.4 the new one")}
	rig := mcptest.Live(t, egovtest.New("2026-11-01", first, current, pending))
	rig.Call(t, "get_attachment", args{"law_name": lanterns, "src": src, "save": true}).Check(want{"url": "~" + current.ID(), "saved.bytes": "20"})
}
