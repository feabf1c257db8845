package acceptance

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

func TestVerifyTextOnRealWriting(t *testing.T) {
	rig := reference(t)
	for text, wanted := range map[string]string{
		"民法（以下「法」という。）について、平成29年改正法第1条を見る。":                        "not_checked",
		"労働契約法（平成30年法律第71号による改正前のもの。以下同じ。）20条を検討する。労働契約法20条に違反する。": "not_checked; not_checked",
		"刑訴法４０\n\n５条":          "found 刑事訴訟法 405",
		"刑訴法４０\n\n- 3 -\n\n５条": "found 刑事訴訟法 405",
		"刑訴法４０\n2\n５条":         "found 刑事訴訟法 405",
		"労働基準法第32条の2を引く。前条第2項の例外であり、同条第1項の時間も超えられる。": "found 労働基準法 32の2; found 労働基準法 32-2; found 労働基準法 32-1",
		"消費税法第2条第1項第8号ハ 参照":                               "not_found 消費税法 2-1-8ハ",
		"消費税法第2条㊱、民法709条後段":                               "not_found 消費税法 2-36; not_found 民法 709",
		"刑法54条1項後段、240条後段、憲法14条1項後段":                      "found 刑法 54-1; found 刑法 240; found 日本国憲法 14-1",
		"民訴法61条により主文第1項のとおり判決する。":                         "found 民事訴訟法 61",
		"第2章 給与の支払方法\n第3章 手当":                             "",
		"働き方改革を推進するための関係法律の整備に関する法律（平成30年法律第71号）第1条":      "not_checked",
		"青空町公印規則（平成10年青空町規則第2号）第4条":                       "not_checked",
		"廃止前の行政機関の保有する個人情報の保護に関する法律8条":                    "not_checked",
		"民法の代理を学ぶ。公示送達は民事訴訟法の規定に従う。\n\n### 第107条（代理権の濫用）": "found 民法 107",
		"右民法709条; 所論憲法21条":                                "found 民法 709; found 日本国憲法 21",
		"消費税法第30条の帳簿（法30⑧、令49①）; 民法第三十二十条":                "found 消費税法 30; ambiguous; ambiguous; ambiguous 民法",
		"法法2十二の十九、4、138":                                  "found 法人税法 2-1-12の19; found 法人税法 4; found 法人税法 138",
		"「規則」　労働基準法施行規則（昭和22年厚生省令第23号）\n…規則第5条":           "found 労働基準法施行規則; found 労働基準法施行規則 5",
		"労働基準法第32条の労働時間、第34条の休憩を守る。":                      "found 労働基準法 32; found 労働基準法 34",
		"会社法の施行に伴う関係法律の整備等に関する法律86条":                      "not_checked 会社法の施行に伴う関係法律の整備等に関する法律 86",
		"労働基準法137条": "found 労働基準法 137",
		"消法301":     "ambiguous 消費税法 301",
		"執行法第152条":  "ambiguous",
		"国税の滞納処分は徴収法第32条による":             "ambiguous",
		"印紙税法別表第一課税物件表第17号文書、同法別表第一第99号": "found 印紙税法 別表(1)--17; not_checked 印紙税法 別表(1)--99",
	} {
		if checked := verifyText(t, rig, text); checked.String() != wanted {
			t.Errorf("%s\n got %s\nwant %s\n%+v", text, checked, wanted, checked.Citations)
		}
	}
	rig.Call(t, "verify_text", args{"text": "関税暫定措置法別表第一の二"}).Check(want{"citations.*.status": "deleted"})
}

func TestVerifyTextSeesThatANumberHasPassedOn(t *testing.T) {
	rig := reference(t)
	rig.EGov.SetToday("2027-01-04")
	const text = "母性健康管理については男女雇用機会均等法第12条による。"
	rig.Call(t, "verify_text", args{"text": text, "omit_found": true}).Check(want{
		"citations.*.status": "found", "citations.0.notices.0.kind": "number_reassigned", "citations.0.notices.0.message": "~第17条",
	})
	rig.Call(t, "verify_text", args{"text": text, "written_on": "2026-04-01"}).Check(want{"citations.*.status": "moved", "citations.0.now.article": "17"})
}

// TestTaxShorthandIsRead goes by the names that are read, since the corpus lacks some of these laws.
func TestTaxShorthandIsRead(t *testing.T) {
	file, err := os.Open(corpus.Path(t, "texts/tax-citations.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	session := reference(t).Source.Begin()
	defer session.End()
	names, err := session.Names()
	if err != nil {
		t.Fatal(err)
	}
	labelled, read := 0, 0
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var line struct {
			Text string
			Gold []struct {
				LawID   string `json:"law_id"`
				Article string
			}
		}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			t.Fatal(err)
		}
		citations := prose.Scan(line.Text, names).Citations
		for _, gold := range line.Gold {
			labelled++
			if slices.ContainsFunc(citations, func(c prose.Citation) bool {
				entry, _, _ := abbrev.Lookup(c.Name)
				return c.Kind == prose.Statute && c.Confidence == prose.Stated && entry.LawID == gold.LawID && c.Article() == gold.Article
			}) {
				read++
			} else {
				t.Logf("%v is not read in %s", gold, line.Text)
			}
		}
	}
	t.Logf("%d of %d labelled articles are read", read, labelled)
	if labelled < 300 || 100*read < 97*labelled {
		t.Error("fewer than 97% are read")
	}
}

func TestEveryRenumberedArticleIsFollowed(t *testing.T) {
	rig := reference(t)
	session := rig.Source.Begin()
	defer session.End()
	laws, err := session.Mirror.Laws()
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, l := range laws {
		texts := textsByDay(t, session, l)
		for i := 1; i < len(texts); i++ {
			before, after := texts[i-1], texts[i]
			moves := renumbered(t, before, after)
			if len(moves) == 0 {
				continue
			}
			var draft strings.Builder
			for from := range moves {
				draft.WriteString(before.Revision.Num + from.Label() + "。\n")
			}
			checked := verifyCall(t, rig, args{"text": draft.String(), "written_on": after.At.Add(-1), "at": after.At})
			for _, c := range checked.Citations {
				from := law.Place{Num: law.Num(strings.ReplaceAll(c.Article, "の", "_"))}
				if c.SupplIndex != 0 {
					from.Suppl = law.OwnSuppl
				}
				if to := moves[from]; c.Status != "moved" || c.Now.Article != to.String() {
					t.Errorf("%s on %s: %+v, want %s", before.Revision.Title, after.At, c, to)
				}
			}
			total += len(moves)
			if len(checked.Citations) != len(moves) {
				t.Errorf("%s: %d of %d citations are read", before.Revision.Title, len(checked.Citations), len(moves))
			}
		}
	}
	t.Logf("%d renumbered articles", total)
	if total < 600 {
		t.Error("too few to be all")
	}
}

// textsByDay returns a law's text on the archive's date and on each later day that changes it.
func textsByDay(t *testing.T, session *source.Session, l *mirror.Law) (texts []*source.Text) {
	t.Helper()
	days := []law.Day{referenceDay}
	for i := range l.Revisions {
		days = append(days, max(l.Revisions[i].Date(), referenceDay))
	}
	slices.Sort(days)
	days = slices.Compact(days)
	if len(days) == 1 {
		return nil
	}
	for _, day := range days {
		text, err := session.Open(t.Context(), l.ID, day)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text)
	}
	return texts
}

// renumbered returns the new number of each article of the 本則, or of the law's own 附則, that a
// comparison of two texts moves.
func renumbered(t *testing.T, before, after *source.Text) map[law.Place]law.Place {
	t.Helper()
	result, err := diff.Compare(before.Document, after.Document)
	if err != nil {
		t.Fatal(err)
	}
	moves := map[law.Place]law.Place{}
	for _, c := range result.Changes {
		if c.Kind != diff.Renumbered {
			continue
		}
		from, to := before.Provisions[c.Old], after.Provisions[c.New]
		if from.Suppl != 0 && from.Suppl == before.OwnSuppl() {
			from.Suppl = law.OwnSuppl
		}
		if from.Kind == law.Article && from.Suppl <= 0 && from.Num == from.Num.First() {
			moves[from.Place] = to.Place
		}
	}
	return moves
}
