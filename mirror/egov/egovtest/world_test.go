package egovtest_test

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// rows lists the enforcement days in an archive, with ○ for a flag.
func rows(a egovtest.Archive) string {
	var days []string
	for _, row := range a.Rows {
		days = append(days, string(row.Enforced[5:])+map[bool]string{true: "○"}[row.Flagged])
	}
	slices.Sort(days)
	return strings.Join(days, " ")
}

func TestLifeOfRevisions(t *testing.T) {
	first := egovtest.Revision{LawID: "508AC0000000901", Title: "試験法", Enforced: "2026-01-01", Text: "第一条 試す。"}
	by := egovtest.Amendment{AmendID: "508AC0000000902", AmendPromulgated: "2026-02-01"}
	fixed, early, guess := first.Amend(by, "2026-03-01"), first.Amend(by, "2026-04-01"), first.Amend(by, "2026-05-01")
	early.Early = true
	guess.Comment, guess.Overdue = "政令で定める日", true
	w := egovtest.New("2026-05-10", first, fixed, early, guess)
	w.FixDate(guess.ID(), "2026-06-01")
	w.Repeal(first.LawID, egovtest.Amendment{AmendID: "508AC0000000903"}, "2026-07-01")
	for _, tc := range []struct {
		day         law.Day
		daily, full string
	}{
		{"2026-01-01", "01-01", "01-01"},
		{"2026-02-01", "03-01○ 04-01○ 05-01○", "01-01 03-01○ 04-01○ 05-01○"},
		{"2026-03-01", "03-01", "03-01 04-01○ 05-01○"},
		{"2026-03-31", "04-01", "03-01 04-01 05-01○"},
		{"2026-04-01", "", "04-01 05-01○"},
		{"2026-05-01", "", "04-01 05-01○"},
		{"2026-05-10", "06-01○", "04-01 06-01○"},
		{"2026-06-01", "06-01", "06-01"},
		{"2026-07-01", "", ""},
	} {
		if daily, full := rows(w.Daily(tc.day)), rows(w.Full(tc.day)); daily != tc.daily || full != tc.full {
			t.Errorf("%s: daily %q, full %q", tc.day, daily, full)
		}
	}
}

func TestZipFromDiskHasTheRealLayout(t *testing.T) {
	path := filepath.Join(t.TempDir(), "day.zip")
	if err := egovtest.Sample().Daily("2026-04-01").WriteFile(path); err != nil {
		t.Fatal(err)
	}
	w := egovtest.New("2026-04-02")
	w.ServeDay("2026-04-01", path)
	out := httptest.NewRecorder()
	w.ServeHTTP(out, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/bulkdownload?file_section=3&update_date=20260401", nil))
	z, err := zip.NewReader(bytes.NewReader(out.Body.Bytes()), int64(out.Body.Len()))
	if err != nil || len(z.File) != 3 {
		t.Fatal(z, err)
	}
	const id = egovtest.SampleActPending
	for i, name := range []string{"R080401.csv", id + "/", id + "/" + id + ".xml"} {
		if f := z.File[i]; f.Name != name || f.Modified.Format("2006-01-02 15:04") != "2026-04-01 15:02" || len(f.Extra) > 0 {
			t.Errorf("entry %d: %+v", i, f.FileHeader)
		}
	}
	list, _ := z.File[0].Open()
	got, _ := io.ReadAll(list)
	const row = "法律,平成二十七年法律第九百一号,星空保全法,ほしぞらほぜんほう,,平成二十七年六月十日,星空保全法の一部を改正する法律,令和七年法律第九百十三号," +
		"令和七年五月二十三日,令和八年四月一日,,427AC0000000901,https://laws.e-gov.go.jp/law/427AC0000000901/20260401_507AC0000000913,\r\n"
	if !strings.HasPrefix(string(got), "\ufeff法令種別,") || !strings.HasSuffix(string(got), "未施行\r\n"+row) {
		t.Errorf("list: %s", got)
	}
}

func TestLawXML(t *testing.T) {
	for text, want := range map[string]string{
		"第二章の二 雑則\n第一条 甲":          `<Chapter Num="2_2"><ChapterTitle>第二章の二　雑則</ChapterTitle>`,
		"（見出し）\n第三十条の二 甲":          `<Article Num="30_2"><ArticleCaption>（見出し）</ArticleCaption>`,
		"第五条から第七条まで 削除":            `<Article Num="5:7">`,
		"第一条 甲\n１０ 乙":              `<Paragraph Num="10"><ParagraphNum>１０</ParagraphNum>`,
		"第一条 甲（乙。）。ただし、丙。":         `<Sentence Function="proviso" Num="2" WritingMode="vertical">ただし、丙。`,
		"第一条 甲\n一 乙\nハ 丙 丁":        `<Subitem1 Num="3"><Subitem1Title>ハ</Subitem1Title><Subitem1Sentence><Column Num="1">`,
		"第一条 ｜瑕疵《かし》<&":            `<Ruby>瑕疵<Rt>かし</Rt></Ruby>&lt;&amp;`,
		"第一条 甲\n|乙{r2}{c3}|":       `<TableColumn rowspan="2" colspan="3">`,
		"甲\n附則 令和元年五月一日法律第一号 抄\n乙": `<SupplProvision AmendLawNum="令和元年五月一日法律第一号" Extract="true">`,
	} {
		xml := string(egovtest.LawXML("試験法", text))
		if _, err := law.Parse([]byte(xml)); err != nil || !strings.Contains(xml, want) {
			t.Errorf("%q: %v\n%s", text, err, xml)
		}
	}
}

func TestSampleParses(t *testing.T) {
	w := egovtest.Sample()
	var ids []string
	for _, r := range w.Revisions(egovtest.SampleAct) {
		ids = append(ids, r.ID())
	}
	if !slices.Equal(ids, []string{egovtest.SampleActFirst, egovtest.SampleActPast, egovtest.SampleActCurrent, egovtest.SampleActPending, egovtest.SampleActProvisional}) {
		t.Errorf("revisions: %v", ids)
	}
	for day, want := range map[law.Day]int{"2019-01-01": 9, w.Built(): 10} {
		a := w.Full(day)
		if len(a.Rows) != want {
			t.Errorf("%s: %d rows", day, len(a.Rows))
		}
		for _, row := range a.Rows {
			_, treeErr := law.Parse(row.Bytes())
			f, err := law.Split(string(row.Bytes()))
			if treeErr != nil || err != nil || f.Title != row.Title || f.Promulgated != row.Promulgated || len(f.Provisions) < 2 {
				t.Errorf("%s: %v, %v", row.ID(), treeErr, err)
			}
		}
	}
}
