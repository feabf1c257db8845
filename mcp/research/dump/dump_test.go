package dump_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/dump"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

const (
	kiteID    = "502AC0000000901"
	lanternID = "502AC0000000902"
)

var kite = egovtest.Revision{LawID: kiteID, Title: "凧揚げ法", Enforced: "2020-04-01", Text: `第一章 総則
（目的）
第一条 この法律は、凧揚げの安全を目的とする。
第二条 凧を揚げる者は、三月前に届け出なければならない。
２ 前項の届出には、灯籠法（令和二年法律第九百二号）第一条第一項及び前条の規定を準用する。
第三条 風車法（令和八年法律第九百三号）第一条に規定する風車の近くでは、凧を揚げてはならない。
第四条 糸は、百メートルまでとする。
第二章 雑則
第五条 前章及び附則第一項の規定は、第三条から第四条までの凧に適用する。
附則
この法律は、公布の日から施行する。
附則 令和三年六月一日法律第九百十号
第一条 この法律は、公布の日から施行する。
附則 令和四年六月一日法律第九百十一号
第一条 この法律は、令和四年七月一日から施行する。
第一条 この条は、番号が重なる。
別表第二 （第二条関係）
|区分|金額|
`}

var lantern = egovtest.Revision{LawID: lanternID, Title: "灯籠法", Enforced: "2020-04-01", Text: `第一条 灯籠は、川に流すことができる。
第二条 流した灯籠は、回収する。
`}

func write(t *testing.T, rig *mcptest.Rig, since law.Day) (string, dump.Summary) {
	t.Helper()
	session := rig.Source.Begin()
	defer session.End()
	var out bytes.Buffer
	summary, err := dump.Write(t.Context(), session, &out, since)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), summary
}

func provisions(t *testing.T, rig *mcptest.Rig) (all []dump.Provision) {
	t.Helper()
	lines, _ := write(t, rig, "")
	for line := range strings.Lines(lines) {
		var p dump.Provision
		if err := json.Unmarshal([]byte(line), &p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

func TestALineHasWhatGetLawGives(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", kite, lantern), mcptest.Offline)
	all := provisions(t, rig)
	want := dump.Provision{
		ID: kiteID + "/1", LawID: kiteID, LawTitle: "凧揚げ法", LawType: "Act", LawRevisionID: law.RevisionID(kite.ID()), EnforcedOn: "2020-04-01",
		Article: "1", Caption: "（目的）", Path: []string{"第一章　総則"}, Text: "この法律は、凧揚げの安全を目的とする。", Cites: []dump.Cite{},
	}
	if !reflect.DeepEqual(all[0], want) {
		t.Errorf("got  %+v\nwant %+v", all[0], want)
	}
	wantCites := []dump.Cite{{LawID: lanternID, Article: "1", Paragraph: 1}, {LawID: kiteID, Article: "1"}}
	if !slices.Equal(all[1].Cites, wantCites) || len(all[2].Cites) != 0 {
		t.Errorf("cites %+v and %+v", all[1].Cites, all[2].Cites)
	}
	wantCites = []dump.Cite{
		{LawID: kiteID, Division: "第1章"}, {LawID: kiteID, Article: "附則(1)", Paragraph: 1}, {LawID: kiteID, Article: "3", ThroughArticle: "4"},
	}
	if !slices.Equal(all[4].Cites, wantCites) {
		t.Errorf("cites %+v", all[4].Cites)
	}
	for _, p := range all {
		answer := rig.Call(t, "get_law", mcptest.Args{"law_name": p.LawID, "article": p.Article})
		quoted, _ := json.Marshal(p.Text)
		if !strings.HasSuffix(p.ID, "~2") && !strings.Contains(answer.JSON, strings.Trim(string(quoted), `"`)) {
			t.Errorf("%s has %s, but get_law gives %s", p.ID, quoted, answer.JSON)
		}
	}
}

func TestIDsOutlastAChangeOfPosition(t *testing.T) {
	const weeded = "附則 令和三年六月一日法律第九百十号\n第一条 この法律は、公布の日から施行する。\n"
	world := egovtest.New("2026-03-10", kite)
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	articles := func() map[string]string {
		byID := map[string]string{}
		for _, p := range provisions(t, rig) {
			byID[strings.TrimPrefix(p.ID, kiteID+"/")] = p.Article
		}
		return byID
	}
	before := articles()
	world.Add(kite.Change(amendment(1), "2026-03-10", weeded, "", "別表第二", "別表第一\n|風速|上限|\n別表第二"))
	advance(rig, "2026-03-11")
	after := articles()
	for id, want := range map[string][2]string{
		"2":    {"2", "2"},
		"附則":   {"附則(1)", "附則(1)"},
		"別表第二": {"別表(1)", "別表(2)"},
		"附則:令和三年六月一日法律第九百十号/1":    {"附則(2) 1", ""},
		"附則:令和四年六月一日法律第九百十一号/1":   {"附則(3) 1", "附則(2) 1"},
		"附則:令和四年六月一日法律第九百十一号/1~2": {"附則(3) 1", "附則(2) 1"},
	} {
		if got := [2]string{before[id], after[id]}; got != want {
			t.Errorf("%s is %q, want %q", id, got, want)
		}
	}
}

func TestUncertainTextHasCaveats(t *testing.T) {
	deadline := lantern.Change(amendment(1), "2026-04-01", "回収", "焼却")
	deadline.AmendPromulgated, deadline.Comment = "2026-01-05", "公布の日から起算して三月を超えない範囲内において政令で定める日"
	guess := deadline
	guess.Comment = "条約が効力を生ずる日"
	for _, c := range []struct {
		name      string
		revisions []egovtest.Revision
		id, words string
		want      dump.Caveat
	}{
		{"a deadline has passed", []egovtest.Revision{lantern, deadline}, lanternID + "/2", "焼却", dump.ProvisionalDate},
		{"a guessed date has passed", []egovtest.Revision{lantern, guess}, lanternID + "/2", "回収", dump.MaybeSuperseded},
		{"the revision is behind", []egovtest.Revision{kite, pendingKite(), overtakingKite("2026-03-01")}, kiteID + "/1", "振興", dump.Composed},
	} {
		rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", c.revisions...), mcptest.Offline)
		rig.EGov.SetToday("2026-04-02")
		all := provisions(t, rig)
		p := all[slices.IndexFunc(all, func(p dump.Provision) bool { return p.ID == c.id })]
		if !strings.Contains(p.Text, c.words) || !slices.Contains(p.Caveats, c.want) {
			t.Errorf("%s: %+v", c.name, p)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailures(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	run := func(ctx context.Context, rig *mcptest.Rig, w io.Writer, since law.Day) error {
		session := rig.Source.Begin()
		defer session.End()
		_, err := dump.Write(ctx, session, w, since)
		return err
	}
	if err := run(t.Context(), mcptest.Live(t, egovtest.Sample()), io.Discard, ""); !errors.Is(err, mirror.ErrNoMirror) {
		t.Errorf("with no mirror: %v", err)
	}
	rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", kite, lantern), mcptest.Offline)
	if err := run(t.Context(), rig, fullDisk{}, ""); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("with a full disk: %v", err)
	}
	if err := run(cancelled, rig, io.Discard, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
	for since, refused := range map[law.Day]bool{"2026-03-08": true, "2026-03-09": false, "2026-03-10": false, "2026-03-11": true} {
		err := run(t.Context(), rig, io.Discard, since)
		if _, is := errors.AsType[*dump.SinceError](err); is != refused {
			t.Errorf("since %s: %v", since, err)
		}
	}
}

func amendment(n int) egovtest.Amendment {
	return egovtest.Amendment{AmendID: fmt.Sprintf("508AC%010d", 920+n)}
}

// pendingKite is announced in January for 2026-04-01, and overtakingKite takes effect before it.
func pendingKite() egovtest.Revision {
	by := amendment(2)
	by.AmendPromulgated = "2026-01-05"
	return kite.Change(by, "2026-04-01", "三月", "六月", "第四条 糸は、百メートルまでとする。\n", "")
}

func overtakingKite(day law.Day) egovtest.Revision {
	return kite.Change(amendment(3), day, "安全", "振興")
}

// advance moves the calendar, and imports the daily zips up to the day before.
func advance(rig *mcptest.Rig, today law.Day) {
	for day := rig.EGov.Today(); day < today; day = day.Add(1) {
		rig.EGov.SetToday(day.Add(1))
		if daily := rig.EGov.Daily(day); len(daily.Rows) > 0 {
			rig.Import(daily)
		} else if _, err := syncer(rig).Import(context.Background(), nil, []law.Day{day}); err != nil {
			panic(err)
		}
	}
}

func syncer(rig *mcptest.Rig) *sync.Syncer {
	return &sync.Syncer{Dir: rig.Source.Dir, Client: egov.New(rig.EGov.Options()), Now: rig.EGov.Now, Observer: sync.Silent{}, LimitDays: 90}
}
