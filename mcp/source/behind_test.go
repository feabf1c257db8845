package source_test

import (
	"os"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type (
	args = mcptest.Args
	want = mcptest.Want
)

const lanterns = "420AC0000000950"

// lanternWorld has a law whose pending revision was prepared before the amendment in force. That
// amendment changes 第一条, 第三条 and the title, and adds 第二条の二. The pending one changes 第二条 and 第三条.
func lanternWorld(today law.Day) (world *egovtest.World, current, pending egovtest.Revision) {
	first := egovtest.Revision{LawID: lanterns, Title: "提灯法", Enforced: "2018-04-01", Text: `（目的）
第一条 この法律は、提灯の普及を目的とする。
（届出）
第二条 提灯を掲げる者は、三日以内に届け出る。
（罰則）
第三条 届出を怠つた甲は、一万円の過料に処する。
附則
この法律は、公布の日から施行する。
`}
	pending = first.Change(egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-05-01"}, "2026-10-01", "三日", "七日", "一万円", "五万円")
	current = first.Change(egovtest.Amendment{AmendID: "507AC0000000952", AmendPromulgated: "2025-06-01"}, "2025-10-01",
		"普及を目的", "継承を使命", "（罰則）", "（点検）\n第二条の二 第一条の提灯は、毎年点検する。\n（罰則）", "甲", "乙")
	current.Title, current.FormerTitles = "提灯継承法", []string{first.Title}
	return egovtest.New(today, first, current, pending), current, pending
}

func article(n string, more ...any) args {
	a := args{"law_name": lanterns, "article": n}
	for i := 0; i < len(more); i += 2 {
		a[more[i].(string)] = more[i+1] //nolint:errcheck // a mistake in the test
	}
	return a
}

func TestARevisionThatIsBehindIsSettledByTheTextBeforeTheAmendment(t *testing.T) {
	starts := map[string]func(*egovtest.World) *mcptest.Rig{
		"live":                              func(w *egovtest.World) *mcptest.Rig { return mcptest.Live(t, w) },
		"e-Gov gives what the mirror lacks": func(w *egovtest.World) *mcptest.Rig { return mcptest.Mirrored(t, w) },
		"the mirror holds it": func(w *egovtest.World) *mcptest.Rig {
			rig := mcptest.Mirrored(t, w, mcptest.Offline)
			rig.Import(w.Full("2025-05-20"))
			return rig
		},
	}
	for name, start := range starts {
		t.Run(name, func(t *testing.T) {
			world, _, _ := lanternWorld("2026-03-10")
			rig := start(world)
			rig.Call(t, "get_law", article("2の2")).Check(want{"markdown": "!~削除"})
			for _, today := range []law.Day{"2026-03-10", "2026-11-01"} {
				world.SetToday(today)
				on := func(n string) args { return article(n, "at", "2026-11-01") }
				rig.Run(t, "get_law", []mcptest.Case{
					{Name: "the missing amendment's", Args: on("1"), Want: want{"markdown": "~使命", "notices.*.kind": "composed", "meta.title": "提灯継承法"}},
					{Name: "its own amendment's", Args: on("2"), Want: want{"markdown": "~七日", "notices.*.kind": "composed"}},
					{Name: "added by the missing one", Args: on("2の2"), Want: want{"markdown": "~毎年点検"}},
					{Name: "changed by both", Args: on("3"), Want: want{"markdown": "~乙は、一万円", "notices.*.kind": "composed,revision_behind"}},
				})
				other := rig.Call(t, "get_law", on("3")).Get("notices.1.next_action.example")
				rig.Call(t, "get_law", other).Check(want{"markdown": "~甲は、五万円", "notices.*.kind": "~revision_behind"})
			}
		})
	}
}

func TestWithoutTheEarlierTextTheWordingInForceStays(t *testing.T) {
	world, _, pending := lanternWorld("2026-03-10")
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	rig.Call(t, "get_law", article("2")).Check(want{"notices.*.kind": "revision_behind", "notices.0.message": "~変わるかは確かめられません"})
	world.SetToday("2026-11-01")
	rig.Import(world.Full("2026-10-31")) // e-Gov confirms the same XML
	rig.Call(t, "get_law", article("1")).Check(want{"markdown": "~使命", "meta.basis": "confirmed", "notices.*.kind": "composed,revision_behind"})
	rig.Call(t, "get_law", article("2")).Check(want{"markdown": "~三日", "notices.*.kind": "composed,revision_behind"})
	rig.Call(t, "get_toc", args{"law_name": "提灯継承法"}).Check(want{"suppl.count": "3"})
	rig.Call(t, "get_law_range", args{"law_name": lanterns, "path": "MainProvision"}).Check(want{"markdown": "~毎年点検", "notices.*.kind": "~revision_behind"})
	rig.Call(t, "search_fulltext", args{"keyword": "使命"}).Check(want{"hits.*.article_num": "1", "notices.0.message": "~提灯継承法: "})
	rig.Call(t, "search_fulltext", args{"keyword": "普及"}).Check(want{"hits": "[]"})
	rig.Call(t, "get_citing_articles", article("1")).Check(want{"citing.*.article_num": "2の2"})

	saved := rig.Call(t, "get_law_file", args{"law_name": lanterns, "file_type": "xml", "save": true}).
		Check(want{"notices.*.kind": "revision_behind", "notices.0.message": "~配布されたまま"}).Get("saved.path")
	if xml, err := os.ReadFile(saved); err != nil || string(xml) != string(pending.Bytes()) {
		t.Errorf("the saved file is not e-Gov's: %v", err)
	}
}

func TestCorrectedXMLEndsTheMatter(t *testing.T) {
	world, current, pending := lanternWorld("2026-09-30")
	mirrored, offline := mcptest.Mirrored(t, world), mcptest.Mirrored(t, world, mcptest.Offline)
	world.SetToday("2026-11-01")
	world.Correct(pending.ID(), current.Change(pending.Amendment, pending.Enforced, "三日", "七日", "一万円", "五万円").Text)
	world.SetToday("2026-11-03")
	offline.Import(world.Full("2026-11-02"))
	for _, rig := range []*mcptest.Rig{mirrored, offline} {
		rig.Call(t, "get_law", article("3")).Check(want{"markdown": "~乙は、五万円", "notices": mcptest.Absent})
	}
}

func TestARevisionIsRightToLackSomeAmendments(t *testing.T) {
	const text = "第一条 甲は、届け出る。\n第二条 乙は、届け出る。\n附則\n公布の日から施行する。\n"
	first := egovtest.Revision{LawID: lanterns, Title: "提灯法", Enforced: "2018-04-01", Text: text}
	own := egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-05-01"}
	other := first.Change(egovtest.Amendment{AmendID: "507AC0000000952", AmendPromulgated: "2025-06-01"}, "2026-06-01", "甲", "丙")
	guessed := other
	guessed.Comment, guessed.Overdue = "条約が効力を生ずる日", true
	weeded := first
	weeded.Text += "附則 昭和二八年八月一日法律第九五三号\n公布の日から施行する。\n"
	for name, earlier := range map[string][]egovtest.Revision{"one whose date is a guess": {first, guessed}, "an old 附則 that e-Gov drops": {weeded}} {
		t.Run(name, func(t *testing.T) {
			world := egovtest.New("2026-03-10", append(earlier, first.Change(own, "2026-10-01", "乙", "丁"))...)
			rig := mcptest.Mirrored(t, world, mcptest.Offline)
			world.SetToday("2026-11-01")
			rig.Call(t, "get_law", article("2")).Check(want{"markdown": "~丁は", "notices.*.kind": "!~composed"})
		})
	}
}

func TestAStageThatLeavesNoMarkInTheSupplIsMissedToo(t *testing.T) {
	first := egovtest.Revision{LawID: lanterns, Title: "提灯法", Enforced: "2018-04-01", Text: "第一条 甲は、届け出る。\n第二条 乙は、届け出る。\n第三条 丙は、届け出る。\n"}
	later := egovtest.Amendment{AmendID: "507AC0000000952", AmendPromulgated: "2025-06-01"}
	current := first.Change(later, "2025-10-01")
	stage := current.Amend(later, "2026-06-01")
	stage.Text = strings.NewReplacer("甲", "丁", "乙", "戊").Replace(stage.Text)
	own := egovtest.Amendment{AmendID: "507AC0000000951", AmendPromulgated: "2025-05-01"}
	for name, c := range map[string]struct {
		pending egovtest.Revision
		want    want
	}{
		"all of it is taken back":  {current.Change(own, "2026-10-01", "丙", "己"), want{"markdown": "~丁は", "notices.*.kind": "composed"}},
		"one change is taken back": {stage.Change(own, "2026-10-01", "丁", "甲"), want{"markdown": "~甲は", "notices": mcptest.Absent}},
	} {
		t.Run(name, func(t *testing.T) {
			rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", first, current, stage, c.pending), mcptest.Offline)
			rig.Call(t, "get_law", article("1", "at", "2026-11-01")).Check(c.want)
		})
	}
}
