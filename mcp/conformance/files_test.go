package conformance

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const (
	current     = egovtest.SampleActCurrent
	attachments = api + "attachment/" + current
	figureAct   = "図面法"
)

// figureWorld has a law with a figure in every kind of place, and one with files of one name.
func figureWorld() *egovtest.World {
	fig := func(name string) string { return `<FigStruct><Fig src="./pict/` + name + `"/></FigStruct>` }
	appendix := func(tag, title, name string) string {
		return fmt.Sprintf("<%s><%s>　別　　紙 </%[2]s><RelatedArticleNum>（第一条関係）</RelatedArticleNum>%s</%[1]s>", tag, title, fig(name))
	}
	paragraph := func(name string) string { return `<Paragraph Num="1"><ParagraphNum/>` + fig(name) + `</Paragraph>` }
	article := func(name string) string {
		return `<Article Num="30_2"><ArticleCaption>（図）</ArticleCaption><ArticleTitle>第三十条の二</ArticleTitle>` + paragraph(name) + `</Article>`
	}
	xml := `<?xml version="1.0"?><Law Era="Heisei" Year="30" Num="941" LawType="Act"><LawNum>平成三十年法律第九百四十一号</LawNum><LawBody><LawTitle>図面法</LawTitle>` +
		`<Preamble>` + paragraph("preamble.jpg") + `</Preamble><MainProvision>` + article("article.jpg") + `</MainProvision>` +
		`<SupplProvision AmendLawNum="令和元年法律第一号">` + paragraph("loose.jpg") + article("suppl.jpg") +
		appendix("SupplProvisionAppdxStyle", "SupplProvisionAppdxStyleTitle", "style.pdf") + `</SupplProvision>` +
		appendix("Appdx", "ArithFormulaNum", "formula.jpg") + appendix("AppdxFig", "AppdxFigTitle", "article.jpg") + `</LawBody></Law>`
	namesakes := map[string][]byte{}
	for i := range 11 {
		namesakes[fmt.Sprintf("./%02d/a.pdf", i)] = fmt.Appendf(nil, "file %d", i)
	}
	w := world()
	w.Add(egovtest.Revision{LawID: "430AC0000000941", Title: figureAct, Enforced: "2018-04-01", XML: []byte(xml),
		Attachments: map[string][]byte{"./pict/article.jpg": []byte("jpg"), `./unused/..\a b:c.pdf`: make([]byte, 1536)}},
		egovtest.Revision{LawID: "430AC0000000942", Title: "同名法", Enforced: "2018-04-01", Text: "第一条 文。", Attachments: namesakes})
	return w
}

func TestListAttachments(t *testing.T) {
	fromEither(t, "list_attachments",
		c("SPEC-EGOV-LIST-ATTACHMENTS-001 SPEC-EGOV-LIST-ATTACHMENTS-002 SPEC-EGOV-LIST-ATTACHMENTS-015", of(), want{
			"count": "2", "meta.law_revision_id": current, "meta.title": act, "note": "~2 件（jpg 1 件、pdf 1 件）", "notices": absent,
			"attachments.*.file_name": "H27HO901-001.jpg,H27HO901-002.pdf", "attachments.*.content_type": "image/jpeg,application/pdf", "attachments.*.file_type": "jpg,pdf",
			"attachments.0.url": attachments + "?src=.%2Fpict%2FH27HO901-001.jpg", "attachments.0.updated": "2023-06-01T16:01:00+09:00",
			"attachments.0.location": `{"related_article":"（第三条関係）","tag":"AppdxNote","title":"別記第一"}`,
		}),
		c("SPEC-EGOV-LIST-ATTACHMENTS-005 SPEC-EGOV-LIST-ATTACHMENTS-006 SPEC-EGOV-LIST-ATTACHMENTS-016", args{"law_name": "星保法"}, want{
			"zip_url": attachments, "next_actions.*.action": "get_attachment,pdf-reader-mcp:read_url",
			"next_actions.0.example": `{"law_name":"星保法","save":true,"src":"./pict/H27HO901-001.jpg"}`, "next_actions.1.example.url": "~002.pdf",
		}),
		c("SPEC-EGOV-LIST-ATTACHMENTS-008", of("at", "2021-01-01"), want{"meta.law_revision_id": egovtest.SampleActPast, "next_actions.0.example.at": "2021-01-01"}),
		c("SPEC-EGOV-LIST-ATTACHMENTS-007", args{"law_name": "消法"}, want{"count": "0", "attachments": "[]", "zip_url": "null", "next_actions": absent, "note": "~ありません"}),
	)
	r := mcptest.Live(t, figureWorld())
	figures := args{"law_name": figureAct}
	r.Run(t, "list_attachments", []mcptest.Case{
		c("SPEC-EGOV-LIST-ATTACHMENTS-010 SPEC-EGOV-LIST-ATTACHMENTS-011", figures, want{
			"attachments.*.file_name": "article.jpg,a b:c.pdf,preamble.jpg,loose.jpg,suppl.jpg,style.pdf,formula.jpg", "attachments.0.used_in.*.article": "30の2,別表(1)",
		}),
		c("SPEC-EGOV-LIST-ATTACHMENTS-003 SPEC-EGOV-LIST-ATTACHMENTS-004", figures, want{"attachments.1.location": "null", "note": "~1 件は本文に", "attachments.2.updated": absent}),
		c("SPEC-EGOV-LIST-ATTACHMENTS-012 SPEC-EGOV-LIST-ATTACHMENTS-013 SPEC-EGOV-LIST-ATTACHMENTS-014 SPEC-EGOV-LIST-ATTACHMENTS-025", figures, want{
			"attachments.0.location": `{"article":"30_2","tag":"Article","title":"第三十条の二（図）"}`,
			"attachments.2.location": `{"tag":"Law"}`,
			"attachments.3.location": `{"amend_law_num":"令和元年法律第一号","tag":"SupplProvision"}`,
			"attachments.4.location": `{"amend_law_num":"令和元年法律第一号","article":"30_2","tag":"Article","title":"第三十条の二（図）"}`,
			"attachments.5.location": `{"amend_law_num":"令和元年法律第一号","related_article":"（第一条関係）","tag":"SupplProvisionAppdxStyle","title":"別 紙"}`,
			"attachments.6.location": `{"related_article":"（第一条関係）","tag":"Appdx","title":"別 紙"}`,
		}),
	})
	r.EGov.Fail(egovtest.Fault{Body: `{"law_info":{},"revision_info":{},"law_full_text":"PExhdy8+"}`})
	r.Run(t, "list_attachments", []mcptest.Case{c("SPEC-EGOV-LIST-ATTACHMENTS-017", args{"law_name": "消法", "at": "2020-01-01"}, want{
		"code": "SOURCE_API_ERROR", "retryable": "false", "detail.url": api + "law_data/" + taxAct,
	})})
	mcptest.Mirrored(t, world(), mcptest.Offline).Call(t, "list_attachments", of()).Check(want{"count": "2", "notices.*.kind": "incomplete", "attachments.0.updated": absent})
}

func TestGetAttachment(t *testing.T) {
	r := mcptest.Mirrored(t, figureWorld())
	base := r.Source.Files.Dir
	zip := want{"kind": "zip", "src": "null", "location": "null", "updated": absent, "file_name": current + ".zip", "content_type": "application/zip", "url": attachments, "note": "~2 件", "next_actions": absent}
	r.Run(t, "get_attachment", []mcptest.Case{
		c("SPEC-EGOV-GET-ATTACHMENT-001 SPEC-EGOV-GET-ATTACHMENT-012 SPEC-EGOV-GET-ATTACHMENT-022", of("src", egovtest.SampleJPG), want{
			"kind": "file", "file_type": "jpg", "location.title": "別記第一", "updated": "~2023-06-01", "saved": absent, "note": "~" + base, "next_actions": absent,
		}),
		c("SPEC-EGOV-GET-ATTACHMENT-002 SPEC-EGOV-GET-ATTACHMENT-011", of("src", " H27HO901-002.pdf"), want{"src": egovtest.SamplePDF, "next_actions.*.action": "pdf-reader-mcp:read_url"}),
		c("SPEC-EGOV-GET-ATTACHMENT-007 SPEC-EGOV-GET-ATTACHMENT-013", of(), zip),
		c("SPEC-EGOV-GET-ATTACHMENT-025", of("src", "   "), zip),
		c("SPEC-EGOV-GET-ATTACHMENT-009 SPEC-EGOV-GET-ATTACHMENT-017", args{"law_name": "消法"}, want{"code": "ATTACHMENT_NOT_FOUND", "next_actions.*.action": "get_law_revisions"}),
		c("SPEC-EGOV-GET-ATTACHMENT-008", of("src", "nope.jpg", "at", "2025-01-01"), want{
			"code": "ATTACHMENT_NOT_FOUND", "error": "~" + current, "hint": "~" + egovtest.SamplePDF, "retryable": absent, "next_actions.*.example": asJSON(t, of("at", "2025-01-01")),
		}),
		c("SPEC-EGOV-GET-ATTACHMENT-015", args{"law_name": "同名法", "src": "b.pdf"}, want{"code": "ATTACHMENT_NOT_FOUND", "hint": "~./09/a.pdf、…"}),
		c("SPEC-EGOV-GET-ATTACHMENT-029", args{"law_name": "同名法", "src": "a.pdf", "save": true}, want{
			"code": "INVALID_ARGUMENT", "tool": "get_attachment", "retryable": "false", "detail.issues.*.path": "src", "error": "~11 件", "next_actions.#": "10",
			"next_actions.1.example": `{"law_name":"同名法","save":true,"src":"./01/a.pdf"}`,
		}),
	})
	requests(t, r, "/attachment/", 0)
	path := filepath.Join(base, current, "H27HO901-002.pdf")
	r.Run(t, "get_attachment", []mcptest.Case{
		c("SPEC-EGOV-GET-ATTACHMENT-003 SPEC-EGOV-GET-ATTACHMENT-004 SPEC-EGOV-GET-ATTACHMENT-006", of("src", egovtest.SamplePDF, "save", true), want{
			"saved.path": path, "saved.bytes": "31", "saved.response_content_type": "application/octet-stream", "content_type": "application/pdf",
			"note": "~（31 B）", "next_actions.0.action": "pdf-reader-mcp:read_text", "next_actions.0.example.path": path,
		}),
		c("SPEC-EGOV-GET-ATTACHMENT-021", of("src", egovtest.SamplePDF, "save", true), want{"saved.path": path, "meta.source": "cache"}),
		c("SPEC-EGOV-GET-ATTACHMENT-014", of("save", true, "at", "2021-01-01"), want{"saved.path": filepath.Join(base, egovtest.SampleActPast, egovtest.SampleActPast+".zip")}),
		c("SPEC-EGOV-GET-ATTACHMENT-005", args{"law_name": figureAct, "src": "a b:c.pdf", "save": true}, want{
			"saved.path": filepath.Join(base, "430AC0000000941_20180401_000000000000000", "a_b_c.pdf"), "note": "~1.5 KB",
		}),
		c("SPEC-EGOV-GET-ATTACHMENT-010", args{"law_name": figureAct, "src": "loose.jpg", "save": true}, want{"code": "ATTACHMENT_NOT_FOUND", "detail.status": "400", "detail.cause": `~"code":"404003"`}),
	})
	requests(t, r, url.QueryEscape(egovtest.SamplePDF), 1)
	first := r.Call(t, "get_attachment", args{"law_name": "同名法", "src": "./00/a.pdf", "save": true}).Get("saved.path")
	second := r.Call(t, "get_attachment", args{"law_name": "同名法", "src": "./01/a.pdf", "save": true}).Get("saved.path")
	if !strings.Contains(read(t, path), "identity card") || read(t, first) != "file 0" || read(t, second) != "file 1" {
		t.Errorf("a saved file has the wrong content: %s, %s, %s", path, first, second)
	}
}

func TestDownloadFailures(t *testing.T) {
	tooLarge := egovtest.Fault{Body: "x", Header: map[string]string{"Content-Length": "52428801"}}
	refusal := want{"code": "FILE_TOO_LARGE", "retryable": "false", "detail.bytes": "52428801", "detail.url": "~" + api, "hint": "保存せず url をそのまま使ってください"}
	attachment, file := of("src", egovtest.SampleJPG, "save", true), of("file_type", "rtf", "save", true)
	for _, row := range []struct {
		name, tool string
		args       args
		fault      egovtest.Fault
		want       want
	}{
		{"SPEC-EGOV-COMMON-ERRORS-030 SPEC-EGOV-GET-ATTACHMENT-027", "get_attachment", attachment, tooLarge, refusal},
		{"SPEC-EGOV-COMMON-ERRORS-030 SPEC-EGOV-GET-LAW-FILE-021", "get_law_file", file, tooLarge, refusal},
		{"SPEC-EGOV-GET-LAW-FILE-021 no length", "get_law_file", file, egovtest.Fault{Body: strings.Repeat("x", 52428801)}, refusal},
		{"SPEC-EGOV-GET-ATTACHMENT-018 404", "get_attachment", attachment, egovtest.Fault{Status: 404, Body: `{"code":"404004"}`}, want{"code": "SOURCE_API_ERROR", "retryable": "false", "detail.cause": `{"code":"404004"}`}},
		{"SPEC-EGOV-GET-ATTACHMENT-018 410", "get_attachment", attachment, egovtest.Fault{Status: 410}, want{"code": "SOURCE_API_ERROR", "detail.status": "410", "detail.cause": absent}},
		{"SPEC-EGOV-GET-ATTACHMENT-019", "get_attachment", attachment, egovtest.Fault{Status: 429}, want{"code": "SOURCE_RATE_LIMITED", "detail.url": "~" + attachments}},
		{"another law's file", "get_law_file", file, named(`attachment; filename="` + taxAct + `_19890401_000000000000000.rtf"`), want{"code": "SOURCE_API_ERROR"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := mcptest.Live(t, world())
			row.fault.Match = map[string]string{"get_attachment": "/attachment/", "get_law_file": "/law_file/"}[row.tool]
			r.EGov.Fail(row.fault)
			r.Call(t, row.tool, row.args).Check(row.want)
			if saved, _ := os.ReadDir(r.Source.Files.Dir); len(saved) > 0 {
				t.Errorf("saved %v", saved)
			}
		})
	}
	t.Run("a folder that cannot be made", func(t *testing.T) {
		r := mcptest.Live(t, world())
		if err := os.WriteFile(r.Source.Files.Dir, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		r.Call(t, "get_law_file", file).Check(want{"code": "INTERNAL_ERROR", "hint": "~HOUKI_EGOV_FILES_DIR"})
	})
	t.Run("a file that only e-Gov's list has", func(t *testing.T) {
		r := mcptest.Mirrored(t, figureWorld())
		r.EGov.Fail(egovtest.Fault{Status: 503})
		for range 2 {
			if code := r.Call(t, "get_attachment", args{"law_name": "同名法"}).Get("code"); !strings.HasPrefix(code, "SOURCE_") {
				t.Errorf("code = %s", code)
			}
		}
	})
}

func named(disposition string) egovtest.Fault {
	return egovtest.Fault{Match: "/law_file/", Body: "content", Header: map[string]string{"Content-Disposition": disposition}}
}

func TestGetLawFileGivesAURL(t *testing.T) {
	unasked(t, "get_law_file",
		c("SPEC-EGOV-GET-LAW-FILE-007", of("file_type", "txt"), want{"code": "INVALID_ARGUMENT", "error": "~xml・json・html・rtf・docx"}),
		c("SPEC-EGOV-GET-LAW-FILE-013", args{"law_name": "所基通", "file_type": "txt"}, invalid("file_type")),
		c("SPEC-EGOV-GET-LAW-FILE-001 SPEC-EGOV-GET-LAW-FILE-008", args{"law_name": "消法", "file_type": "docx"}, want{
			"url": api + "law_file/docx/" + taxAct, "content_type": "~wordprocessingml.document", "saved": absent, "meta.title": "消費税法", "meta.law_revision_id": absent,
		}),
	)
	fromEither(t, "get_law_file",
		c("SPEC-EGOV-GET-LAW-FILE-002 SPEC-EGOV-GET-LAW-FILE-010", of("file_type", "html", "at", "2021-01-01"), want{
			"url": api + "law_file/html/427AC0000000901?asof=2021-01-01", "content_type": "text/html", "note": "~（2021-01-01 以前で最新の履歴）", "next_actions": absent,
		}),
		c("SPEC-EGOV-GET-LAW-FILE-010 today", of("file_type", "rtf"), want{"note": "~（現時点で最新の履歴）。ディスクに置くには save: true", "content_type": "application/rtf"}),
		c("SPEC-EGOV-GET-LAW-FILE-006", of("file_type", "xml"), want{"next_actions.*.example": asJSON(t, of("article", "1")), "content_type": "application/xml"}),
		c("SPEC-EGOV-GET-LAW-FILE-009", of("file_type", "json", "at", "2021-01-01"), want{"next_actions.*.example": asJSON(t, of("article", "1", "at", "2021-01-01"))}),
		c("a day that e-Gov refuses", args{"law_name": egovtest.SampleAct, "file_type": "xml", "at": "2016-05-01"}, invalid("at")),
		c("an id of no law", args{"law_name": "999AC0000000999", "file_type": "xml"}, want{"code": "LAW_NOT_FOUND"}),
		c("a revision id", args{"law_name": egovtest.SampleActPast, "file_type": "html", "save": true}, want{"url": api + "law_file/html/" + egovtest.SampleActPast, "saved.law_revision_id": egovtest.SampleActPast}),
	)
}

func TestGetLawFileSaves(t *testing.T) {
	live, mirrored := mcptest.Live(t, world()), mcptest.Mirrored(t, world(), mcptest.Offline)
	for _, fileType := range []string{"xml", "json"} {
		t.Run("SPEC-EGOV-GET-LAW-FILE-003 SPEC-EGOV-GET-LAW-FILE-011 SPEC-EGOV-GET-LAW-FILE-017 "+fileType, func(t *testing.T) {
			var contents []string
			for _, r := range []*mcptest.Rig{live, live, mirrored} {
				name := current + "." + fileType
				path := filepath.Join(r.Source.Files.Dir, current, name)
				answer := r.Call(t, "get_law_file", of("file_type", fileType, "save", true))
				answer.Check(want{"saved.path": path, "saved.file_name": name, "saved.law_revision_id": current, "saved.bytes": fmt.Sprint(len(read(t, path))), "note": "~ KB）を " + path})
				contents = append(contents, read(t, path))
				if err := os.WriteFile(path, []byte("edited"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if contents[0] != contents[1] || contents[0] != contents[2] {
				t.Error("e-Gov's file, the cached one and the mirror's differ")
			}
			requests(t, live, "/law_file/"+fileType, 1)
		})
	}
	mirrored.Call(t, "get_law_file", of("file_type", "docx", "save", true)).Check(want{"code": "SOURCE_UNAVAILABLE", "retryable": "false", "hint": "~xml と json"})
	for _, row := range []struct{ name, disposition, fileName, saved string }{
		{"SPEC-EGOV-GET-LAW-FILE-004", `attachment; filename="a.xml"; filename*=UTF-8''b%20c.xml`, "b c.xml", "b_c.xml"},
		{"SPEC-EGOV-GET-LAW-FILE-004 unquoted", `attachment; filename=a.xml`, "a.xml", "a.xml"},
		{"SPEC-EGOV-GET-LAW-FILE-003 no name", "inline", "null", taxAct + ".xml"},
		{"SPEC-EGOV-GET-LAW-FILE-005", `attachment; filename="../../passwd"`, "../../passwd", "passwd"},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := mcptest.Live(t, world())
			r.EGov.Fail(named(row.disposition))
			r.Call(t, "get_law_file", args{"law_name": "消法", "file_type": "xml", "save": true}).Check(want{
				"saved.path": filepath.Join(r.Source.Files.Dir, taxAct, row.saved), "saved.file_name": row.fileName, "saved.law_revision_id": "null", "note": "~（7 B）",
			})
		})
	}
}

func TestRemoteCallersCannotFillTheDisk(t *testing.T) {
	r := mcptest.Live(t, world(), func(_ *egov.Options, config *source.Config) { config.Files.MaxTotalBytes = 40 })
	all := tools.All(r.Source)
	tool := all[slices.IndexFunc(all, func(tool mcp.Tool) bool { return tool.Name == "get_attachment" })]
	for _, src := range []string{egovtest.SamplePDF, egovtest.SampleJPG} {
		answer, err := tool.Run(t.Context(), mcp.Call{Tool: tool.Name, Remote: true, Args: mcp.Example("law_name", act).With("src", src).With("save", true)})
		if err != nil || !strings.Contains(asJSON(t, answer), "サーバー側のパス") {
			t.Fatalf("%v: %s", err, asJSON(t, answer))
		}
	}
	if kept, err := os.ReadDir(filepath.Join(r.Source.Files.Dir, current)); err != nil || len(kept) != 1 || kept[0].Name() != "H27HO901-001.jpg" {
		t.Errorf("kept %v, %v", kept, err)
	}
}
