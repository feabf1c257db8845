package source_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

const maintenancePage = "<!DOCTYPE html><html><body>システムメンテナンス中です</body></html>"

func lawFile(fileType string) mcptest.Args {
	return mcptest.Args{"law_name": "星空保全法", "file_type": fileType, "save": true}
}

func TestAPageWithStatus200IsNoFile(t *testing.T) {
	pages := map[string]egovtest.Fault{
		"maintenance":       {Body: maintenancePage, Header: map[string]string{"Content-Type": "text/html"}},
		"mislabelled":       {Body: "\uFEFF\n" + maintenancePage, Header: map[string]string{"Content-Type": "application/octet-stream"}},
		"echoing the URL":   {Body: "<html>Blocked: /law_file/html/" + egovtest.SampleActCurrent + "</html>"},
		"plain text":        {Body: "Service Unavailable", Header: map[string]string{"Content-Type": "text/plain"}},
		"JSON":              {Body: `{"message":"blocked"}`, Header: map[string]string{"Content-Type": "application/json"}},
		"under a file name": {Body: maintenancePage, Header: map[string]string{"Content-Disposition": `attachment; filename="a.pdf"`}},
		"XHTML":             {Body: `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>`},
	}
	calls := []struct {
		tool, match string
		args        mcptest.Args
	}{
		{"get_law_file", "/law_file/", lawFile("html")},
		{"get_law_file", "/law_file/", lawFile("rtf")},
		{"get_law_file", "/law_file/", lawFile("docx")},
		{"get_attachment", "/attachment/", mcptest.Args{"law_name": "星空保全法", "src": egovtest.SamplePDF, "save": true}},
		{"get_attachment", "/attachment/", mcptest.Args{"law_name": "星空保全法", "save": true}},
	}
	for name, page := range pages {
		t.Run(name, func(t *testing.T) {
			rig := mcptest.Live(t, egovtest.Sample())
			for _, call := range calls {
				page.Match = call.match
				rig.EGov.Fail(page)
				rig.Call(t, call.tool, call.args).Check(mcptest.Want{"code": "SOURCE_API_ERROR", "retryable": "true"})
				rig.EGov.Heal()
				rig.Call(t, call.tool, call.args).Check(mcptest.Want{"saved.path": "~" + egovtest.SampleActCurrent})
			}
		})
	}
}

func TestALawsHTMLIsTakenWithoutItsName(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.Sample())
	rig.EGov.Fail(egovtest.Fault{Match: "/law_file/", Body: "<html><h1>星空保全法</h1></html>"})
	rig.Call(t, "get_law_file", lawFile("html")).Check(mcptest.Want{"saved.bytes": "37"})
}

func TestACachedPageIsNeitherServedNorExported(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.Sample())
	session := rig.Source.Begin()
	defer session.End()
	l, err := session.Mirror.Law(egovtest.SampleAct)
	if err != nil {
		t.Fatal(err)
	}
	exported := func() (entries int) {
		if err := rig.Cache.Export(time.Time{}, func(string, []byte) error { entries++; return nil }); err != nil {
			t.Fatal(err)
		}
		return entries
	}
	key := fmt.Sprintf("file/%s/%x/html", egovtest.SampleActCurrent, l.Revision(egovtest.SampleActCurrent).Hash.Lo)
	rig.Cache.Put(key, cache.EncodeFile(egov.File{Body: []byte(maintenancePage), ContentType: "text/html"}))
	if exported() != 0 {
		t.Error("the page was exported")
	}
	rig.Call(t, "get_law_file", lawFile("html")).Check(mcptest.Want{"saved.file_name": egovtest.SampleActCurrent + ".html"})
	if _, cached := rig.Cache.Peek(key); !cached || exported() != 1 {
		t.Error("the law's file did not take the page's place")
	}
}
