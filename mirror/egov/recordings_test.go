package egov_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// replay returns a client whose every request gets a recorded answer of the real service.
func replay(t *testing.T, name string) *egov.Client {
	t.Helper()
	file, err := os.ReadFile("../../../shared/egov/responses/" + name)
	if err != nil {
		t.Skipf("the recordings of e-Gov are not here: %v", err)
	}
	recording := struct {
		Status int
		Body   json.RawMessage
	}{Body: file}
	if strings.Contains(name, ".envelope.") {
		if err := json.Unmarshal(bytes.Clone(file), &recording); err != nil {
			t.Fatal(err)
		}
	}
	s, c := serve(t, egovtest.New("2026-10-01"))
	s.Fail(egovtest.Fault{Status: recording.Status, Body: string(recording.Body)})
	return c
}

func TestRecordedLaws(t *testing.T) {
	list, err := replay(t, "transcribed/laws_category_023_limit1.json").Laws(t.Context(), egov.Query{Limit: 1})
	if err != nil || list.Total != 110 || list.Laws[0].Info.Promulgated != "1896-02-21" || list.Laws[0].Revision.Title != "国債証券買入銷却法" {
		t.Errorf("one page: %+v, %v", list, err)
	}
	list, err = replay(t, "laws_title_tokkyoho.json").Laws(t.Context(), egov.Query{Title: "特許法"})
	if err != nil || list.Total < 2 || len(list.Laws) != list.Total {
		t.Errorf("by title: %+v, %v", list, err)
	}
	list, err = replay(t, "transcribed/laws_no_match.envelope.json").Laws(t.Context(), egov.Query{Title: "架空"})
	if err != nil || len(list.Laws) != 0 {
		t.Errorf("no match: %+v, %v", list, err)
	}
}

func TestRecordedHistory(t *testing.T) {
	h, err := replay(t, "transcribed/law_revisions_415AC0000000058_repealed.envelope.json").Revisions(t.Context(), "415AC0000000058")
	if err != nil || !h.Revisions[0].Ended() || h.Revisions[0].RepealDate != "2022-04-01" || h.Revisions[1].Ended() {
		t.Errorf("repealed: %+v, %v", h, err)
	}
	h, err = replay(t, "transcribed/law_revisions_322AC0000000049.envelope.json").Revisions(t.Context(), "322AC0000000049")
	if err != nil || h.Revisions[0].Title != "労働基準法" || h.Revisions[0].Enforced < h.Revisions[1].Enforced {
		t.Errorf("in force: %+v, %v", h, err)
	}
}

func TestRecordedLawData(t *testing.T) {
	d, err := replay(t, "law_data_334AC0000000121.json").LawData(t.Context(), "334AC0000000121", "")
	if err != nil {
		t.Fatal(err)
	}
	f, err := law.Split(string(d.XML))
	if err != nil || f.Title != "特許法" || f.Num != d.Info.Num || len(f.Provisions) < 200 {
		t.Errorf("%s: %v", d.Revision.ID, err)
	}
	_, err = replay(t, "transcribed/law_data_bad_elm_400.envelope.json").LawData(t.Context(), "341AC0000000132", "")
	if e := failure(t, err); e.Status != 400 || e.Code != "400021" || e.Retryable || !strings.Contains(e.Message, "要素") {
		t.Errorf("refusal: %+v", e)
	}
}
