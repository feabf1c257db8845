package sync_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

var years = flag.Uint64("years", 2, "how many seeds TestAYearOfEGov tries")

// year is a simulated e-Gov with a daemon's mirror of it. The model is the stand-in's own list of
// revisions: a law's text on a day is the last of them that had taken effect.
type year struct {
	*site
	rand   *rand.Rand
	today  law.Day
	laws   []string
	serial int
	// changed is the last day on which e-Gov learnt something new about a law.
	changed map[string]law.Day
	events  map[string]int
	// upset is how many more days the present trouble lasts.
	upset int
	// skew is how many days the machine's clock is ahead.
	skew int
	// silent is the last day on which a law changed with no daily zip, and heard the last on which a sync read the API through.
	silent    map[string]law.Day
	heard     law.Day
	withoutV1 bool

	lanterns    lanterns
	redLanterns [lanternArticles]bool // the articles that have been served as amended
}

func (y *year) chance(percent int) bool { return y.rand.IntN(100) < percent }

func (y *year) did(event string, lawID string) {
	y.events[event]++
	y.changed[lawID] = y.today
}

func (y *year) text() string {
	y.serial++
	return "第一条 星は、" + law.Kanji(y.serial) + "等星まで数える。"
}

func (y *year) enact(promulgated, enforced law.Day) {
	id := fmt.Sprintf("507AC%010d", len(y.laws)+1)
	r := egovtest.Revision{LawID: id, Title: "第" + law.Kanji(len(y.laws)+1) + "星座法", Promulgated: promulgated, Enforced: enforced, Text: y.text()}
	if enforced > promulgated && len(y.laws)%2 == 0 {
		r.Silent, y.silent[id] = true, promulgated
		y.events["new law in no zip"]++
	}
	y.egov.Add(r)
	y.laws = append(y.laws, id)
	y.changed[id] = promulgated
}

// legislate makes at most one change to a law, as the Diet and the Cabinet might.
func (y *year) legislate() {
	id := y.laws[y.rand.IntN(len(y.laws))]
	history := y.egov.Revisions(id)
	last := history[len(history)-1]
	current, _ := y.egov.InForce(id, y.today)
	undated := slices.IndexFunc(history, func(r egovtest.Revision) bool { return r.Comment != "" && (r.Overdue || r.Enforced > y.today) })
	by := egovtest.Amendment{AmendID: fmt.Sprintf("508AC%010d", y.serial), AmendPromulgated: y.today}
	switch {
	case last.RepealStatus != "" || history[0].Enforced >= y.today || y.changed[id] == y.today:
	case undated >= 0 && y.chance(70):
		if enforced := y.today.Add(y.rand.IntN(20)); enforced != history[undated].Enforced {
			y.egov.FixDate(history[undated].ID(), enforced)
			y.did("moved date", id)
		}
	case undated < 0 && last.Enforced < y.today && y.chance(8):
		y.serial++
		y.egov.Repeal(id, by, y.today.Add(y.rand.IntN(5)))
		y.did("repeal", id)
	case y.chance(8):
		y.egov.Replace(last.ID(), func(r *egovtest.Revision) { r.Text = y.text() })
		y.did("correction", id)
	case current.Enforced < y.today && y.chance(10):
		y.egov.Correct(current.ID(), y.text())
		y.silent[id] = y.today
		y.did("silent correction", id)
	default:
		r, event := history[0].Amend(by, y.today.Add(max(0, y.rand.IntN(50)-8))), "fixed date"
		switch r.Text = y.text(); {
		case r.Enforced <= y.today.Add(1):
			event = "immediate effect"
		case y.chance(25):
			r.Comment, event = deadlineNote, "deadline"
		case y.chance(15):
			r.Comment, r.Overdue, event = "条約が日本国について効力を生ずる日", true, "guessed date"
		case y.chance(30):
			r.Early, event = true, "early arrival"
		}
		y.egov.Add(r)
		y.did(event, id)
	}
}

// upsetOrHeal starts and ends e-Gov's troubles.
func (y *year) upsetOrHeal() {
	if y.upset = max(0, y.upset-1); y.upset > 0 {
		return
	}
	y.egov.Heal()
	y.egov.SetBuilt("")
	if y.withoutV1 {
		y.egov.Fail(egovtest.Fault{Match: "/api/1/", Status: 404})
	}
	if !y.chance(10) {
		return
	}
	y.upset = 1 + y.rand.IntN(5)
	troubles := []string{"late build", "file_section", "/api/1/", "/api/2/", "/"}
	trouble := troubles[y.events["trouble"]%len(troubles)]
	if y.events["trouble"]++; trouble == troubles[0] {
		y.egov.SetBuilt(y.today.Add(-2))
	} else {
		y.egov.Fail(egovtest.Fault{Match: trouble, Status: 500})
	}
}

// driftClock sets the machine's clock ahead now and then, and right again.
func (y *year) driftClock() {
	switch {
	case y.skew == 0 && y.chance(2):
		y.skew = 1 + y.rand.IntN(20)
		y.events["wrong clock"]++
	case y.chance(15):
		y.skew = 0
	}
}

// check compares the mirror with the model, for today, the data date and a day in the past.
func (y *year) check(store *mirror.Store, rec *mirror.Record, start law.Day, reconciled bool) {
	dataDate := rec.DataDate()
	for _, id := range y.laws {
		l, err := store.Law(id)
		unheard := y.silent[id] > y.heard // until the API answers, nothing can show it
		if err != nil {
			if first := y.egov.Revisions(id)[0]; reconciled || !unheard && first.Published <= dataDate && rec.Knows(first.Published) {
				y.Fatalf("%s: %s is missing: %v", y.today, id, err)
			}
			continue
		}
		for _, day := range []law.Day{y.today, dataDate, start.Add(y.rand.IntN(y.today.Sub(start)))} {
			if day > dataDate && y.changed[id] > dataDate || unheard && !reconciled {
				continue // the answer carries the data date, and this happened after it
			}
			got := rec.Select(l, mirror.When{Day: day})
			truth, started := y.egov.InForce(id, day)
			repealed := truth.RepealStatus != ""
			sure := got.Standing != mirror.Unproven && got.Overdue == nil && got.Basis != mirror.Provisional
			var right bool
			switch {
			case repealed: // only the API and a later full archive show it
				right = got.Standing == mirror.Repealed || got.Standing == mirror.NotListed || !reconciled
			case !started:
				right = got.Standing == mirror.NotYetInForce || got.Standing == mirror.NotEnacted
			default:
				right = got.Standing == mirror.InForce && string(got.Revision.ID) == truth.ID()
			}
			if sure && !right || day == dataDate && reconciled && !right {
				y.Fatalf("%s, data date %s: on %s the mirror has %+v\n%+v\nbut the law is %s %s", y.today, dataDate, day, got, got.Revision, truth.ID(), truth.RepealStatus)
			}
			y.events[fmt.Sprint("sure: ", sure)]++
			zipped := day == dataDate && y.changed[id] <= dataDate && rec.Knows(truth.Published)
			if right && started && !repealed && (zipped || day == y.today && reconciled) {
				if xml, err := store.XML(got.Revision.ID); err != nil || string(xml) != string(truth.Bytes()) {
					y.Fatalf("%s: the text of %s is not e-Gov's: %v", y.today, truth.ID(), err)
				}
			}
		}
	}
}

func TestAYearOfEGov(t *testing.T) {
	for seed := range *years {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			const start law.Day = "2026-01-05"
			y := &year{site: newSite(t, egovtest.New(start)), rand: rand.New(rand.NewPCG(seed, 1)), changed: map[string]law.Day{}, events: map[string]int{}}
			y.silent, y.withoutV1 = map[string]law.Day{}, seed%2 == 1
			y.syncer.Now = func() time.Time { return y.egov.Now().AddDate(0, 0, y.skew) }
			for range 10 {
				y.enact("2025-04-01", "2025-04-01")
			}
			y.enactLanterns()
			_, err := y.syncer.Refresh(t.Context())
			noError(t, err)
			away := 0
			for y.today = start.Add(1); y.today <= start.Add(365); y.today = y.today.Add(1) {
				y.egov.SetToday(y.today)
				if y.chance(35) {
					y.legislate()
				} else if y.chance(3) {
					y.enact(y.today, y.today.Add(y.rand.IntN(30)))
				}
				y.amendLanterns()
				y.upsetOrHeal()
				y.driftClock()
				if away = max(0, away-1); away == 0 && y.chance(5) {
					away = 1 + y.rand.IntN(12)
					y.events["missed run"]++
				}
				healthy := away == 0 && y.upset == 0
				if away == 0 {
					if _, err := y.syncer.Refresh(t.Context()); healthy {
						noError(t, err)
						y.wantDataDate(y.today.Add(-1))
						y.heard = y.today
					}
				}
				y.read(func(store *mirror.Store, rec *mirror.Record) {
					y.check(store, rec, start, healthy)
					y.checkLanterns(store, rec)
				})
			}
			for _, event := range []string{"fixed date", "immediate effect", "deadline", "guessed date", "early arrival", "moved date", "correction", "silent correction", "new law in no zip", "wrong clock", "behind", "repeal", "trouble", "missed run"} {
				if y.events[event] == 0 && seed < 2 {
					t.Errorf("the year had no %s", event)
				}
			}
			if sure, unsure := y.events["sure: true"], y.events["sure: false"]; sure < 5*cmp.Or(unsure, 1) {
				t.Errorf("the mirror was sure only %d times out of %d", sure, sure+unsure)
			}
			t.Log(y.events)
		})
	}
}
