package index_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	kiteAct   = "430AC0000000981"
	kiteOrder = "430CO0000000982"
)

func kiteView(t *testing.T) *index.View {
	t.Helper()
	act := egovtest.Revision{LawID: kiteAct, Title: "凧揚げ法", Enforced: "2018-04-01", Text: `（定義）
第一条 この法律において「大凧」とは、一辺が二メートルを超える凧をいう。
２ この法律において「糸巻」とは、凧の糸を巻く道具をいう。
（大凧の届出）
第二条 大凧を揚げる者は、届け出る。第一条第二項の糸巻についても、同様とする。
（禁止区域）
第三条 空港の近くでは、第二条第一項の大凧を揚げてはならない。
附則
（大凧の届出に関する経過措置）
第九条 大凧の届出は、当分の間、口頭でできる。
別表第一 （第二条関係）
|角凧の手数料|三百円|
|連凧の手数料|五百円|`}
	pending := act.Amend(egovtest.Amendment{AmendID: "507AC0000000983", AmendPromulgated: "2025-06-01"}, "2026-10-01")
	pending.Text = strings.Replace(act.Text, "附則\n", "（夜間の発光装置）\n第四条 夜間に揚げる凧には、発光装置を付ける。\n附則\n", 1)
	order := egovtest.Revision{LawID: kiteOrder, Type: "CabinetOrder", Title: "凧揚げ法施行令", Enforced: "2018-04-01", Text: "第一条 大凧の届出は、書面でする。"}
	session := mcptest.Mirrored(t, egovtest.New("2026-03-10", act, pending, order), mcptest.Offline).Source.Begin()
	t.Cleanup(session.End)
	view, err := session.Mirror.View(session.When(""))
	if err != nil {
		t.Fatal(err)
	}
	return view
}

// namesOf calls the provisions of the Act by their numbers, and those of its order 令1 and so on.
func namesOf(hits []index.Hit) (names []string) {
	for _, h := range hits {
		names = append(names, map[string]string{kiteOrder: "令"}[h.LawID]+h.Place.String())
	}
	return names
}

func TestSearchCountsExactly(t *testing.T) {
	view := kiteView(t)
	for _, c := range []struct {
		name  string
		query index.Query
		want  []string
		total int
	}{
		{"a caption first and a 附則 last", index.Query{Words: []string{"届出"}, Limit: 9}, []string{"2", "令1", "附則(1) 9"}, 3},
		{"a page", index.Query{Words: []string{"届出"}, Offset: 1, Limit: 1}, []string{"令1"}, 3},
		{"every word", index.Query{Words: []string{"大凧", "空港", "大凧"}, Limit: 9}, []string{"3"}, 1},
		{"a phrase whose pairs another has", index.Query{Words: []string{"第一条第二項"}, Limit: 1}, []string{"2"}, 1},
		{"a phrase that only its pairs spell", index.Query{Words: []string{"第二条第二項"}, Limit: 1}, nil, 0},
		{"either wording", index.Query{Words: []string{"空港"}, Or: []string{"書面"}, Offset: 2, Limit: 1}, nil, 2},
		{"a type", index.Query{Words: []string{"届出"}, Scope: index.Scope{LawType: law.CabinetOrder}, Limit: 9}, []string{"令1"}, 1},
		{"a text to come", index.Query{Words: []string{"発光"}, Limit: 9}, nil, 0},
	} {
		found, err := view.Search(t.Context(), c.query)
		if got := namesOf(found.Hits); err != nil || !slices.Equal(got, c.want) || found.Total != c.total || !found.Exact {
			t.Errorf("%s: %v of %d (exact: %v, error: %v), want %v of %d", c.name, got, found.Total, found.Exact, err, c.want, c.total)
		}
	}
}

func TestFindChoosesTheProvisionAndItsPassage(t *testing.T) {
	view := kiteView(t)
	for _, c := range []struct{ question, first, snippet, upcoming string }{
		{"大凧の届出は必要ですか", "2", "届け出る", ""},
		{"竹の枠は糸巻に該当しますか", "1", "道具をいう", ""},
		{"大凧の届出の経過措置", "附則(1) 9", "口頭", ""},
		{"連凧の手数料はいくら", "別表(1)", "五百円", ""},
		{"夜間に大凧へ発光装置を付けるのか", "", "", "4"},
	} {
		found, err := view.Find(t.Context(), index.Question{Text: c.question, Limit: 3})
		if err != nil || len(found.Hits) == 0 {
			t.Fatalf("%s: no hits (%v)", c.question, err)
		}
		if got := namesOf(found.Hits)[0]; c.first != "" && (got != c.first || !strings.Contains(found.Hits[0].Snippet, c.snippet)) {
			t.Errorf("%s: %s %q, want %s with %s", c.question, got, found.Hits[0].Snippet, c.first, c.snippet)
		}
		if (found.Upcoming == nil) != (c.upcoming == "") || found.Upcoming != nil && found.Upcoming.Place.String() != c.upcoming {
			t.Errorf("%s: upcoming %+v, want %q", c.question, found.Upcoming, c.upcoming)
		}
	}
}

func TestASearchStopsWhenItsCallerDoes(t *testing.T) {
	view := kiteView(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, searchErr := view.Search(ctx, index.Query{Words: []string{"の"}, Limit: 1})
	_, findErr := view.Find(ctx, index.Question{Text: "大凧の届出", Limit: 1})
	if !errors.Is(searchErr, context.Canceled) || !errors.Is(findErr, context.Canceled) {
		t.Errorf("the search gave %v, and the question %v", searchErr, findErr)
	}
}
