package dump_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/dump"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// table is a pipeline's copy of the dump: lines by id.
type table map[string]string

// with returns the table after a dump, applied as the manual says, and the laws that the dump touched.
func (old table) with(t *testing.T, lines string) (next table, touched []string) {
	t.Helper()
	next = table{}
	maps.Copy(next, old)
	for line := range strings.Lines(lines) {
		var d dump.Deletion
		if err := json.Unmarshal([]byte(line), &d); err != nil {
			t.Fatal(err)
		}
		touched = append(touched, d.LawID)
		switch {
		case d.WholeLaw:
			maps.DeleteFunc(next, func(id, _ string) bool { return strings.HasPrefix(id, d.LawID+"/") })
		case d.Deleted:
			delete(next, d.ID)
		default:
			next[d.ID] = line
		}
	}
	return next, slices.Compact(touched)
}

// snapshot is a full dump with its data date.
type snapshot struct {
	table
	dataDate law.Day
}

func take(t *testing.T, rig *mcptest.Rig) snapshot {
	t.Helper()
	lines, summary := write(t, rig, "")
	all, _ := table{}.with(t, lines)
	if len(all) != summary.Provisions {
		t.Fatalf("%d ids for %d provisions", len(all), summary.Provisions)
	}
	return snapshot{all, summary.DataDate}
}

// catchUp checks that the changes since a day turn the snapshot into want, and returns the laws in them.
func (s snapshot) catchUp(t *testing.T, rig *mcptest.Rig, since law.Day, want table) []string {
	t.Helper()
	lines, _ := write(t, rig, since)
	got, touched := s.with(t, lines)
	for _, id := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[id] != want[id] {
			t.Fatalf("on %s, since %s, %s is\n%s\nwant\n%s", rig.EGov.Today(), since, id, got[id], want[id])
		}
	}
	return touched
}

func importFull(rig *mcptest.Rig, today law.Day) {
	rig.EGov.SetToday(today)
	rig.Import(rig.EGov.Full(today.Add(-1)))
}

func TestAFullDumpAndItsChangesEqualANewOne(t *testing.T) {
	const windmillID = "508AC0000000903"
	for _, c := range []struct {
		name    string
		happen  func(*mcptest.Rig)
		touched []string
	}{
		{"nothing", func(rig *mcptest.Rig) { advance(rig, "2026-03-12") }, nil},
		{"a full archive with nothing new", func(rig *mcptest.Rig) { importFull(rig, "2026-03-20") }, nil},
		{"an amendment that removes an article", func(rig *mcptest.Rig) {
			rig.EGov.Add(lantern.Change(amendment(1), "2026-03-10", "第二条 流した灯籠は、回収する。\n", ""))
			advance(rig, "2026-03-11")
		}, []string{lanternID}},
		{"a correction under the same id that removes an article", func(rig *mcptest.Rig) {
			rig.EGov.Replace(lantern.ID(), func(r *egovtest.Revision) { r.Text = "第一条 灯籠は、海に流すことができる。\n" })
			advance(rig, "2026-03-11")
		}, []string{kiteID, lanternID}},
		{"a repeal", func(rig *mcptest.Rig) {
			rig.EGov.Repeal(lanternID, amendment(1), "2026-03-12")
			importFull(rig, "2026-03-20")
		}, []string{lanternID}},
		{"a scheduled revision with no sync", func(rig *mcptest.Rig) { rig.EGov.SetToday("2026-04-01") }, []string{kiteID}},
		{"a revision that is overtaken and so behind", func(rig *mcptest.Rig) {
			rig.EGov.Add(overtakingKite("2026-03-10"))
			advance(rig, "2026-03-11")
			rig.EGov.SetToday("2026-04-01")
		}, []string{kiteID}},
		{"a new law that an old one cites", func(rig *mcptest.Rig) {
			rig.EGov.Add(egovtest.Revision{LawID: windmillID, Title: "風車法", Enforced: "2026-03-10", Text: "第一条 風車は、回る。\n"})
			advance(rig, "2026-03-11")
		}, []string{kiteID, windmillID}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", kite, pendingKite(), lantern, bystander(0), bystander(1)), mcptest.Offline)
			first := take(t, rig)
			c.happen(rig)
			want := take(t, rig).table
			if changed := !maps.Equal(first.table, want); changed != (c.touched != nil) {
				t.Errorf("the dump changed: %v", changed)
			}
			for _, since := range []law.Day{first.dataDate, "2026-03-10"} { // its data date, and the day it was made
				if touched := first.catchUp(t, rig, since, want); !slices.Equal(touched, c.touched) {
					t.Errorf("since %s has %v, want %v", since, touched, c.touched)
				}
			}
		})
	}
}

func TestALawThatReturnsToTheArchiveIsSentAgain(t *testing.T) {
	rig := mcptest.Mirrored(t, egovtest.New("2026-03-10", lantern, bystander(0), bystander(1)), mcptest.Offline)
	rig.EGov.SetToday("2026-03-20")
	incomplete := rig.EGov.Full("2026-03-19")
	incomplete.Rows = slices.DeleteFunc(incomplete.Rows, func(r egovtest.Row) bool { return r.LawID == lanternID })
	rig.Import(incomplete)
	without := take(t, rig)
	importFull(rig, "2026-03-30")
	if touched := without.catchUp(t, rig, without.dataDate, take(t, rig).table); !slices.Equal(touched, []string{lanternID}) {
		t.Errorf("sent %v", touched)
	}
}

func bystander(n int) egovtest.Revision {
	return egovtest.Revision{
		LawID: fmt.Sprintf("502AC%010d", 950+n), Title: fmt.Sprintf("第%d号風鈴法", n), Enforced: "2020-04-01",
		Text: "第一条 風鈴は、夏に吊るす。\n第二条 冬には外す。\n",
	}
}

// Every earlier dump catches up, whatever e-Gov does and however the mirror follows it.
func TestEveryEarlierDumpCatchesUp(t *testing.T) {
	const laws, days = 4, 14
	seeds := []uint64{1, 6, 20} // in the last two, a revision ceases to be behind
	for n := range *moreSeeds {
		seeds = append(seeds, 100+n)
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			world := egovtest.New("2026-03-10", kite, lantern)
			for n := range laws {
				world.Add(bystander(n))
			}
			rig := mcptest.Mirrored(t, world, mcptest.Offline)
			earlier := []snapshot{take(t, rig)}
			dumpedOn := world.Today()
			for day := range days {
				disturb(world, random, bystander(random.IntN(laws)).LawID, day)
				tomorrow := world.Today().Add(1)
				switch online := seed%2 == 1; {
				case random.IntN(5) == 0:
					importFull(rig, tomorrow)
				case online:
					world.SetToday(tomorrow)
					if _, err := syncer(rig).CatchUp(t.Context()); err != nil {
						t.Fatal(err)
					}
				default:
					advance(rig, tomorrow)
				}
				dumpedOn = max(dumpedOn, tomorrow.Add(random.IntN(2)*random.IntN(4))) // the mirror may be some days old
				world.SetToday(dumpedOn)
				now := take(t, rig)
				for _, s := range earlier {
					s.catchUp(t, rig, s.dataDate, now.table)
				}
				earlier = append(earlier, now)
				world.SetToday(tomorrow)
			}
		})
	}
}

// disturb does something to a law today. n tells its words apart from those of other days.
func disturb(world *egovtest.World, random *rand.Rand, lawID string, n int) {
	today := world.Today()
	current, _ := world.InForce(lawID, today)
	revisions := world.Revisions(lawID)
	last := revisions[len(revisions)-1]
	if last.RepealStatus != "" {
		return
	}
	main := fmt.Sprintf("第一条 風鈴は、%d日に吊るす。\n第%s条 冬には外す。\n", n, []string{"二", "三", "四"}[random.IntN(3)])
	oldMain, _, _ := strings.Cut(current.Text, "附則")
	by := amendment(n)
	by.AmendPromulgated = today
	next := current.Change(by, today.Add(random.IntN(5)), oldMain, main)
	switch event := random.IntN(9); {
	case event == 0:
		world.Replace(current.ID(), func(r *egovtest.Revision) { r.Text = strings.Replace(r.Text, oldMain, main, 1) })
	case event == 1 && last.Enforced <= today:
		world.Repeal(lawID, by, today)
	case event == 2 && last.Enforced > today:
		world.Withdraw(last.ID())
	case event == 3 && last.Enforced > today && last.Comment != "":
		world.FixDate(last.ID(), today.Add(1))
	case event < 6 && next.Enforced > today:
		next.Comment = []string{"一月を超えない範囲内において政令で定める日", "条約が効力を生ずる日"}[random.IntN(2)]
		next.Overdue = random.IntN(2) == 0
		world.Add(next)
	default:
		world.Add(next)
	}
}

var moreSeeds = flag.Uint64("seeds", 0, "how many more random histories to try")
