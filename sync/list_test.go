package sync

import (
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func TestListReadsQuotedCellsAndAddresses(t *testing.T) {
	header, _, _ := strings.Cut(string(egovtest.Archive{}.CSV()), "\r\n")
	rows, skipped, err := parseList(header + "\r\n" +
		`閣令,番号,"星の""日""法",よみ,"旧法,古法",明治五年十一月九日,,,,令和八年四月一日,"政令で` + "\r\n" + `定める日",x,https://example.test/law/105DF0000000901/20260401_000000000000000/?tab=1#a,○`)
	if err != nil || len(rows) != 1 || skipped != nil {
		t.Fatal(rows, skipped, err)
	}
	want := law.Header{Title: `星の"日"法`, Kana: "よみ", Num: "番号", Type: "CabinetOrder", Promulgated: "1872-11-09"}
	if r := rows[0]; r.ID != "105DF0000000901_20260401_000000000000000" || r.Header != want || !r.Flagged || r.Note != "政令で\n定める日" || len(r.FormerTitles) != 2 {
		t.Errorf("%+v", r)
	}
}

func FuzzParseList(f *testing.F) {
	list := string(egovtest.Sample().Full(egovtest.SampleToday).CSV())
	for _, seed := range []string{list, list[:len(list)-30], strings.ReplaceAll(list, ",", `","`), "", "\ufeff\"", "a,b\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, err := parseList(text)
		if (err == nil) != (len(rows) > 0) {
			t.Fatalf("%d rows, error %v", len(rows), err)
		}
		for _, row := range rows {
			if id, ok := law.ParseRevisionID(string(row.ID)); !ok || id != row.ID {
				t.Errorf("bad id %q", row.ID)
			}
			if _, err := law.ParseDay(string(row.ID.Date())); err != nil {
				t.Errorf("id %q: %v", row.ID, err)
			}
		}
	})
}
