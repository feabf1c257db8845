package source_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestResolve(t *testing.T) {
	for name, start := range everySource {
		t.Run(name, func(t *testing.T) {
			session := start(t, egovtest.Sample()).Source.Begin()
			defer session.End()
			for _, c := range []struct {
				name, want string
				via        source.Via
			}{
				{"「星空保全法」", egovtest.SampleAct, source.ViaTitle},
				{"４２７ac0000000901", egovtest.SampleAct, source.ViaID},
				{"平成27年法律第901号", egovtest.SampleAct, source.ViaVariant},
				{"星保法", egovtest.SampleAct, source.ViaAbbreviation},
				{"伝書鳩通信事業法", egovtest.SampleRenamed, source.ViaFormerTitle},
				{"夜間広告塔臨時措置法", egovtest.SampleRepealed, source.ViaTitle},
				{"労基法施行規則", "322M40000100023", source.ViaDictionary},
				{"インボイス", "363AC0000000108", source.ViaTopic},
			} {
				if id, err := session.Resolve(t.Context(), c.name, ""); err != nil || id.ID != c.want || id.Via != c.via {
					t.Errorf("%s = %s via %d (%v), want %s via %d", c.name, id.ID, id.Via, err, c.want, c.via)
				}
			}
		})
	}
}

func TestASlipOfThePenGetsCandidatesAndNoLaw(t *testing.T) {
	session := mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline).Source.Begin()
	defer session.End()
	for name, want := range map[string]string{
		"労働基凖法": "労働基準法", "労動契約法": "労働契約法", "個人情報保譲法": "個人情報の保護に関する法律",
		"星空保善法": "星空保全法", "星空保全全法": "星空保全法", "飛行便事業法": "飛行郵便事業法",
		"屋外照明の明かるさの測定方法を決める省令": "屋外照明の明るさの測定方法を定める省令",
		"青空法": "", "青空製薬買収法": "", "平成27年法律第900号": "",
	} {
		_, err := session.Resolve(t.Context(), name, "")
		unknown, ok := errors.AsType[*source.NameError](err)
		if !ok {
			t.Fatalf("%s: %v", name, err)
		}
		var titles []string
		for _, l := range unknown.Similar {
			titles = append(titles, l.Title)
		}
		if got := strings.Join(titles, ","); got != want {
			t.Errorf("%s is like %q, want %q", name, got, want)
		}
	}
	for _, start := range everySource {
		rig := start(t, egovtest.Sample())
		rig.Call(t, "search_law", args{"keyword": "労働基凖法"}).Check(want{"total_count": "0", "hint": "~労働基準法"})
		rig.Call(t, "resolve_abbreviation", args{"abbr": "労働基凖法"}).Check(want{"resolved": "null", "candidates.*.formal": "労働基準法"})
		rig.Call(t, "get_law", args{"law_name": "労働基凖法", "article": "32"}).Check(want{
			"code": "LAW_NOT_FOUND", "hint": "~労働基準法", "next_actions.0.example": `{"article":"32","law_name":"労働基準法"}`,
		})
	}
}

func TestAnOrderWithTheForceOfAnActIsFoundUnderBothTypes(t *testing.T) {
	order := egovtest.Revision{LawID: "321IO0000000960", Type: "Act,ImperialOrder", Title: "灯油統制令", Enforced: "1946-03-03", Text: "第一条 灯油の価格は、統制する。"}
	amended := order.Change(egovtest.Amendment{AmendID: "507AC0000000961", AmendPromulgated: "2025-06-01"}, "2026-06-01", "統制する", "届け出る")
	for name, start := range everySource {
		t.Run(name, func(t *testing.T) {
			rig := start(t, egovtest.New("2026-03-10", order, amended))
			for lawType, count := range map[string]string{"Act": "1", "ImperialOrder": "1", "CabinetOrder": "0"} {
				rig.Call(t, "search_law", args{"keyword": "灯油", "law_type": lawType}).Check(want{"total_count": count})
				if name == "no mirror" {
					continue
				}
				rig.Call(t, "search_fulltext", args{"keyword": "価格", "law_type": lawType}).Check(want{"hits.#": count})
				rig.Call(t, "find_articles", args{"question": "灯油の価格", "law_type": lawType}).Check(want{"hits.#": count})
				rig.Call(t, "list_changes", args{"from": "2026-04-01", "to": "2026-12-31", "law_type": lawType}).Check(want{"changes.#": count})
			}
			rig.Call(t, "search_law", args{"keyword": "灯油"}).Check(want{"results.0.law_type": order.Type})
			rig.Call(t, "explain_law_type", args{"name": order.Type}).Check(want{"info.name": "法律"})
		})
	}
}

func TestALawThatIsYetToStartIsFound(t *testing.T) {
	world := func() *egovtest.World {
		w := egovtest.Sample()
		w.Add(egovtest.Revision{LawID: "508AC0000000962", Title: "月光利用促進法", Promulgated: "2026-01-15", Enforced: "2027-04-01", Text: "第一条 月光を使う。"})
		return w
	}
	search := args{"keyword": "月光"}
	for name, start := range everySource {
		t.Run(name, func(t *testing.T) {
			start(t, world()).Call(t, "search_law", search).Check(want{"results.*.status": "not_yet_in_force", "notices": mcptest.Absent})
		})
	}
	synced(t, world(), mcptest.Offline).Call(t, "search_law", args{"keyword": "夜間広告"}).Check(want{"results.*.status": "repealed", "notices": mcptest.Absent})
	mcptest.Mirrored(t, world(), mcptest.Offline).Call(t, "search_law", search).Check(want{
		"total_count": "0", "hint": "!~e-Gov にありません", "notices.*.kind": "incomplete", "notices.0.message": "~まだ施行されていない新法",
	})
}
