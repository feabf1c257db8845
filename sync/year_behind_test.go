package sync_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// lanterns is a law of the simulated year whose pending revisions fall behind. Its nth amendment
// changes its nth article and no other, so the true text of any day is known article by article.
type lanterns struct {
	first      egovtest.Revision
	amendments []egovtest.Revision
}

const lanternArticles = 40

func lanternWords(n int, amended bool) string {
	if amended {
		return fmt.Sprintf("提灯%dは、赤とする。", n)
	}
	return fmt.Sprintf("提灯%dは、白とする。", n)
}

func (y *year) enactLanterns() {
	text := ""
	for n := 1; n <= lanternArticles; n++ {
		text += "第" + law.Kanji(n) + "条 " + lanternWords(n, false) + "\n"
	}
	y.lanterns.first = egovtest.Revision{LawID: "420AC0000000950", Title: "提灯法", Enforced: "2018-04-01", Text: text + "附則\nこの法律は、公布の日から施行する。"}
	y.egov.Add(y.lanterns.first)
}

// prepare returns the revision of the ith amendment, with all that is known to take effect by its day.
func (l *lanterns) prepare(i int) egovtest.Revision {
	r := l.first
	byDate := slices.SortedFunc(slices.Values(l.amendments), func(a, b egovtest.Revision) int { return cmp.Compare(a.Enforced, b.Enforced) })
	for _, a := range byDate {
		if a.Enforced <= l.amendments[i].Enforced {
			n := 1 + slices.IndexFunc(l.amendments, func(other egovtest.Revision) bool { return other.AmendID == a.AmendID })
			r = r.Change(a.Amendment, a.Enforced, lanternWords(n, false), lanternWords(n, true))
		}
	}
	return r
}

// amendLanterns now and then promulgates an amendment, which leaves the later pending revisions
// behind, or prepares one revision again.
func (y *year) amendLanterns() {
	l := &y.lanterns
	n, enforced := len(l.amendments), y.today.Add(1+y.rand.IntN(90))
	dayIsTaken := slices.ContainsFunc(l.amendments, func(a egovtest.Revision) bool { return a.Enforced == enforced })
	switch {
	case n < lanternArticles && !dayIsTaken && y.chance(6):
		l.amendments = append(l.amendments, l.first.Amend(egovtest.Amendment{AmendID: fmt.Sprintf("508AC%010d", 900+n), AmendPromulgated: y.today}, enforced))
		y.egov.Add(l.prepare(n))
	case n > 0 && y.chance(3):
		i := y.rand.IntN(n)
		y.egov.Replace(l.amendments[i].ID(), func(r *egovtest.Revision) { r.Text = l.prepare(i).Text })
	}
}

// checkLanterns requires each article to read as the amendments up to the data date leave it. Only one
// that the mirror calls unsettled may still lack its amendment, and none ever loses it again.
func (y *year) checkLanterns(store *mirror.Store, rec *mirror.Record) {
	store.Settle(rec)
	l, err := store.Law(y.lanterns.first.LawID)
	noError(y.T, err)
	day := rec.DataDate()
	served := rec.Select(l, mirror.When{Day: day})
	if served.Unreadable != nil {
		return
	}
	doc, err := store.Document(served.Revision.ID)
	noError(y.T, err)
	composed, err := store.Composition(served.Revision.ID)
	noError(y.T, err)
	if composed != nil {
		y.events["behind"]++
	}
	for i := range lanternArticles {
		amended := i < len(y.lanterns.amendments) && y.lanterns.amendments[i].Enforced <= day
		xml, err := doc.XML(i)
		noError(y.T, err)
		switch {
		case strings.Contains(xml, lanternWords(i+1, amended)):
			y.redLanterns[i] = amended
		case amended && composed.UnsettledAt(i) != nil && !y.redLanterns[i]:
			y.events["unsettled"]++
		default:
			y.Fatalf("%s: on %s, %s has %s; amended: %v, composed: %+v", y.today, day, served.Revision.ID, xml, amended, composed)
		}
	}
}
