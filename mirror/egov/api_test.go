package egov_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

func serve(t *testing.T, w *egovtest.World, changes ...func(*egov.Options)) (*egovtest.Server, *egov.Client) {
	t.Helper()
	s, err := w.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	o := s.Options()
	for _, change := range changes {
		change(&o)
	}
	return s, egov.New(o)
}

func failure(t *testing.T, err error) *egov.Error {
	t.Helper()
	e, ok := errors.AsType[*egov.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *egov.Error", err)
	}
	return e
}

func TestLaws(t *testing.T) {
	_, c := serve(t, egovtest.Sample())
	for _, tc := range []struct {
		query egov.Query
		total int
		want  []string
	}{
		{egov.Query{Title: "星空保全法", Type: "Act"}, 2, []string{"離島星空保全法", "星空保全法"}},
		{egov.Query{Title: "星空保全法", Limit: 1}, 4, []string{"離島星空保全法"}},
		{egov.Query{Title: "星保法"}, 1, []string{"星空保全法"}},
		{egov.Query{Title: "伝書鳩"}, 1, []string{"飛行郵便事業法"}},
		{egov.Query{ID: egovtest.SampleRenamed, AsOf: "2020-01-01"}, 1, []string{"伝書鳩通信事業法"}},
		{egov.Query{Num: "平成五年法律第九百八号"}, 1, []string{"夜間広告塔臨時措置法"}},
		{egov.Query{Title: "星&law_title=#"}, 0, nil},
	} {
		list, err := c.Laws(t.Context(), tc.query)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, l := range list.Laws {
			got = append(got, l.Revision.Title)
		}
		if list.Total != tc.total || !slices.Equal(got, tc.want) {
			t.Errorf("%+v: got %d %v", tc.query, list.Total, got)
		}
	}
}

func TestLawsReadsEveryPageOrFails(t *testing.T) {
	w := egovtest.New("2026-01-01")
	for i := range 2001 {
		w.Add(egovtest.Revision{LawID: fmt.Sprintf("502AC%010d", i+1), Title: "法", Enforced: "2020-04-01"})
	}
	_, c := serve(t, w)
	list, err := c.Laws(t.Context(), egov.Query{})
	if err != nil || len(list.Laws) != 2001 || list.Laws[2000].Info.ID != "502AC0000002001" || w.Count("") != 2 {
		t.Fatalf("error %v after %v", err, w.Requests())
	}
	w.Fail(egovtest.Fault{Match: "offset=2000", Body: `{"total_count":0,"count":0,"laws":[]}`})
	if _, err := c.Laws(t.Context(), egov.Query{}); !failure(t, err).Retryable {
		t.Errorf("a list that ends early gave %v", err)
	}
}

func TestRevisions(t *testing.T) {
	_, c := serve(t, egovtest.Sample())
	h, err := c.Revisions(t.Context(), "平成二十七年法律第九百一号")
	if err != nil || len(h.Revisions) != 5 {
		t.Fatal(h, err)
	}
	if r := h.Revisions[0]; r.ID != egovtest.SampleActProvisional || r.Scheduled != "2027-12-09" || r.Comment == "" || r.Status != "UnEnforced" {
		t.Errorf("newest: %+v", r)
	}
	if r := h.Revisions[2]; r.ID != egovtest.SampleActCurrent || r.Status != "PreviousEnforced" || r.Ended() {
		t.Errorf("current: %+v", r)
	}
	if _, err := c.Revisions(t.Context(), "../laws"); egov.CodeOf(err) != egov.CodeNoResult {
		t.Errorf("a key that looks like a path: %v", err)
	}
}

func TestLawData_SPEC_EGOV_COMMON_ERRORS_033(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	s.Add(egovtest.Revision{LawID: "503AC0000000950", Title: "新法", Enforced: "2021-09-01"})
	texts := map[string][]byte{}
	for _, r := range s.Revisions(egovtest.SampleAct) {
		texts[r.ID()] = r.Bytes()
	}
	for _, tc := range []struct {
		key            string
		asOf           law.Day
		revision, code string
	}{
		{egovtest.SampleAct, "", egovtest.SampleActCurrent, ""},
		{egovtest.SampleAct, "2020-03-31", egovtest.SampleActFirst, ""},
		{egovtest.SampleAct, "2020-04-01", egovtest.SampleActPast, ""},
		{egovtest.SampleAct, "2030-01-01", egovtest.SampleActProvisional, ""},
		{egovtest.SampleActPending, "2018-01-01", egovtest.SampleActPending, ""},
		{egovtest.SampleAct, "2017-03-31", "", egov.CodeAsOfTooEarly},
		{"503AC0000000950", "2018-01-01", "", egov.CodeNoLawText},
		{"599AC0000000999", "", "", egov.CodeNoLawText},
	} {
		d, err := c.LawData(t.Context(), tc.key, tc.asOf)
		if egov.CodeOf(err) != tc.code || (err == nil) != (tc.code == "") {
			t.Errorf("%+v: %v", tc, err)
		} else if err == nil && (d.Revision.ID != tc.revision || !bytes.Equal(d.XML, texts[tc.revision]) || len(d.Attachments) != 2) {
			t.Errorf("%+v: got %s with %v", tc, d.Revision.ID, d.Attachments)
		}
	}
}

func TestFiles(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	pdf, err := c.Attachment(t.Context(), egovtest.SampleActCurrent, egovtest.SamplePDF)
	if err != nil || !bytes.HasPrefix(pdf.Body, []byte("%PDF")) || pdf.ContentType != "application/octet-stream" {
		t.Fatal(pdf, err)
	}
	all, err := c.Attachment(t.Context(), egovtest.SampleActCurrent, "")
	if err != nil {
		t.Fatal(err)
	}
	if z, err := zip.NewReader(bytes.NewReader(all.Body), int64(len(all.Body))); err != nil || len(z.File) != 2 {
		t.Errorf("zip of all: %v", err)
	}
	if _, err := c.Attachment(t.Context(), egovtest.SampleActCurrent, "nope.jpg"); egov.CodeOf(err) != egov.CodeNoAttachment {
		t.Errorf("missing attachment: %v", err)
	}
	for _, fileType := range []string{"xml", "json", "html", "rtf", "docx"} {
		if f, err := c.LawFile(t.Context(), fileType, egovtest.SampleAct, "2021-01-01"); err != nil || f.Name != egovtest.SampleActPast+"."+fileType {
			t.Errorf("%s: %v", fileType, err)
		}
	}
	s.Fail(egovtest.Fault{Status: 200})
	if _, err := c.Attachment(t.Context(), egovtest.SampleActCurrent, egovtest.SamplePDF); !failure(t, err).Retryable {
		t.Errorf("a page in place of a file: %v", err)
	}
}

func TestFilesCutShortAreFetchedAgain(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	for _, what := range []string{"xml", "json", "rtf", "docx", egovtest.SampleJPG, egovtest.SamplePDF, ""} {
		s.ResetRequests()
		s.Fail(egovtest.Fault{Truncate: true, Times: 1})
		s.Fail(egovtest.Fault{Cut: true, Times: 1})
		var err error
		if what == "" || what[0] == '.' {
			_, err = c.Attachment(t.Context(), egovtest.SampleActCurrent, what)
		} else {
			_, err = c.LawFile(t.Context(), what, egovtest.SampleAct, "")
		}
		if err != nil || s.Count("") != 3 {
			t.Errorf("%q: %v after %d requests", what, err, s.Count(""))
		}
		s.Heal()
	}
	s.Fail(egovtest.Fault{Header: map[string]string{"Transfer-Encoding": "identity"}})
	if _, err := c.LawFile(t.Context(), "xml", egovtest.SampleAct, ""); err != nil {
		t.Errorf("a whole body that ends by closing: %v", err)
	}
}

func TestFileName_SPEC_EGOV_GET_LAW_FILE_004(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	for header, want := range map[string]string{
		`attachment; filename="a.xml"; filename*=UTF-8''b%20c.xml`: "b c.xml",
		`attachment; filename*=UTF-8''b%20c.xml; filename="a.xml"`: "b c.xml",
		`attachment; filename=a.xml`:                               "a.xml",
		`inline`:                                                   "",
	} {
		s.Fail(egovtest.Fault{Times: 1, Body: "x", Header: map[string]string{"Content-Disposition": header}})
		if f, err := c.LawFile(t.Context(), "xml", egovtest.SampleAct, ""); err != nil || f.Name != want {
			t.Errorf("%s: %+v, %v", header, f, err)
		}
	}
}

func TestFileSizeLimit_SPEC_EGOV_COMMON_ERRORS_030(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	body := string(make([]byte, egov.MaxFileBytes+1))
	for want, fault := range map[int64]egovtest.Fault{
		0:                     {Body: body[1:]},
		egov.MaxFileBytes + 1: {Body: body},
		99_000_000:            {Body: "x", Header: map[string]string{"Content-Length": "99000000"}},
	} {
		fault.Times = 1
		s.Fail(fault)
		_, err := c.Attachment(t.Context(), egovtest.SampleActCurrent, egovtest.SamplePDF)
		if want == 0 && err == nil {
			continue
		}
		if e := failure(t, err); e.Kind != egov.TooLarge || e.Bytes != want || e.Retryable {
			t.Errorf("want %d: %+v", want, e)
		}
	}
}

func TestPublicURLs(t *testing.T) {
	for got, want := range map[string]string{
		site.LawURL("A"):                            "/law/A",
		site.RevisionURL("A_20200401_B"):            "/law/A/20200401_B",
		site.AttachmentURL("R", "./pict/a.jpg"):     "/api/2/attachment/R?src=.%2Fpict%2Fa.jpg",
		site.AttachmentURL("R", "a b+c"):            "/api/2/attachment/R?src=a%20b%2Bc",
		site.AttachmentURL("R", ""):                 "/api/2/attachment/R",
		site.LawFileURL("docx", "A", "2020-04-01"):  "/api/2/law_file/docx/A?asof=2020-04-01",
		site.LawFileURL("xml", "../laws?x=1#y", ""): "/api/2/law_file/xml/..%2Flaws%3Fx=1%23y",
	} {
		if got != "https://laws.e-gov.go.jp"+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
