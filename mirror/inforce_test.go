package mirror_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const inventedLaw = "420AC0000000901"

// revisionID expands "03-01a": a revision of 2026-03-01 by the amending law a. The letter z is the
// law's first text.
func revisionID(short string) law.RevisionID {
	by := fmt.Sprintf("507AC%010d", short[5])
	if short[5] == 'z' {
		by = strings.Repeat("0", 15)
	}
	return law.RevisionID(inventedLaw + "_2026" + short[:2] + short[3:5] + "_" + by)
}

func shortID(r *mirror.Revision) string {
	for letter := 'a'; letter <= 'z'; letter++ {
		if short := string(r.Date()[5:]) + string(letter); revisionID(short) == r.ID {
			return short
		}
	}
	return string(r.ID)
}

// sorted returns the law as the store would keep it.
func sorted(t *testing.T, laws ...*mirror.Law) {
	t.Helper()
	w, err := mirror.Dir(t.TempDir()).Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	draft, err := w.Begin()
	defer func() { _ = draft.Close() }()
	for i := 0; err == nil && i < len(laws); i++ {
		err = draft.PutLaw(laws[i])
	}
	if err != nil {
		t.Fatal(err)
	}
}

// hear takes in what e-Gov said on days of 2026, each as "SOURCE DAY REVISION...". After a revision,
// ○ is the flag, < a deadline, ? any other note, _ an empty 本則 and ! unreadable XML.
func hear(t *testing.T, words []string) (*mirror.Record, *mirror.Law) {
	t.Helper()
	rec, l := &mirror.Record{}, &mirror.Law{ID: inventedLaw}
	for _, word := range words {
		fields := strings.Fields(word)
		source, day, revisions := fields[0], law.Day("2026-"+fields[1]), fields[2:]
		switch source {
		case "full":
			rec.AddFull(day)
		case "daily":
			rec.AddDays(day, day)
		case "quiet-until":
			rec.AddDays(rec.DataDate().Add(1), day)
		case "history":
			l.History, revisions = mirror.History{On: day}, nil
			for _, short := range fields[2:] {
				l.History.Order = append(l.History.Order, revisionID(short))
			}
		case "status":
			l.Status, rec.StatusesOn, revisions = mirror.Status{Repeal: fields[2], RepealedOn: day, RemainInForce: len(fields) > 3}, day, nil
		}
		for _, short := range revisions {
			listing := mirror.Listing{Flagged: strings.ContainsAny(short, "○<?")}
			if strings.Contains(short, "<") {
				listing.Note = "一年を超えない範囲内において政令で定める日"
			} else if strings.Contains(short, "?") {
				listing.Note = "条約の効力発生の日"
			}
			r := l.Observe(revisionID(short), listing, day)
			if r.Promulgated, r.EmptyMain = "2026-01-01", strings.Contains(short, "_"); strings.Contains(short, "!") {
				r.Unreadable = "cut short"
			} else {
				r.Hash.Lo = 1
			}
		}
	}
	sorted(t, l)
	return rec, l
}

func describe(s mirror.Selection) string {
	parts := []string{[]string{"in force", "not yet", "repealed", "not listed", "not enacted", "unproven"}[s.Standing]}
	if s.Revision != nil {
		parts = append(parts, shortID(s.Revision), string(s.Basis))
		if !s.Searchable {
			parts = append(parts, "unsearched")
		}
	}
	for i, r := range append([]*mirror.Revision{s.Overdue, s.Includes, s.Unreadable}, s.Pending...) {
		if r != nil {
			parts = append(parts, []string{"overdue:", "includes:", "unreadable:", "then:"}[min(i, 3)]+shortID(r))
		}
	}
	return strings.Join(parts, " ")
}

func TestWhichTextIsInForce(t *testing.T) {
	for _, c := range []struct{ name, heard, day, want string }{
		{"the day before", "full 03-01 01-05a 04-01b○", "03-31", "in force 01-05a confirmed then:04-01b"},
		{"a fixed date comes without a sync", "full 03-01 01-05a 04-01b○", "04-01", "in force 04-01b scheduled"},
		{"redistribution", "full 03-31 01-05a 04-01b○; daily 04-01 04-01b", "04-01", "in force 04-01b confirmed"},
		{"an older zip restores no flag", "daily 04-01 04-01b; full 03-31 01-05a 04-01b○", "04-01", "in force 04-01b confirmed"},
		{"an early arrival waits", "full 03-30 01-05a; daily 03-31 04-01b", "03-31", "in force 01-05a confirmed then:04-01b"},
		{"an early arrival alone proves nothing", "full 03-31 04-01b", "03-31", "unproven then:04-01b"},
		{"a postponement", "full 03-31 01-05a 04-01b; daily 04-01 04-01b?", "04-02", "in force 01-05a confirmed overdue:04-01b then:04-01b"},
		{"a deadline after the data date", "full 03-01 01-05a 04-01b<", "04-01", "in force 04-01b provisional"},
		{"a deadline that passed on a synced day", "full 03-01 01-05a 04-01b<; quiet-until 04-01", "04-02", "in force 01-05a confirmed overdue:04-01b then:04-01b"},
		{"a guess", "full 03-01 01-05a 04-01b?", "05-01", "in force 01-05a confirmed overdue:04-01b then:04-01b"},
		{"a guess, foreseen", "full 03-01 01-05a 04-01b?", "05-01 foresee", "in force 04-01b provisional"},
		{"scheduled after a guess", "full 03-01 01-05a 04-01b? 05-01c○", "05-01", "in force 05-01c scheduled includes:04-01b"},
		{"a guess behind a confirmed text", "full 04-20 04-01b? 04-10a 05-01c○", "05-01", "in force 05-01c scheduled"},
		{"a new id casts doubt", "full 03-01 01-05a 04-01b<; daily 03-02 06-01b○", "04-01", "in force 01-05a confirmed overdue:04-01b then:04-01b then:06-01b"},
		{"stages promulgated together", "full 03-01 01-05a; daily 03-02 04-01b○ 06-01b○", "04-01", "in force 04-01b scheduled then:06-01b"},
		{"the history lifts the doubt", "full 03-01 01-05a 04-01b○; daily 03-02 06-01b○; history 03-03 06-01b 04-01b 01-05a", "04-01", "in force 04-01b scheduled then:06-01b"},
		{"the history withdraws", "full 03-01 01-05a 04-01b○; history 03-03 01-05a", "04-01 foresee", "in force 01-05a confirmed"},
		{"a newer zip outranks the history", "full 03-01 01-05a; history 03-02 01-05a; daily 03-02 04-01b○", "04-01", "in force 04-01b scheduled"},
		{"a full archive withdraws", "full 03-01 01-05a 04-01b○; full 03-10 01-05a", "04-01", "in force 01-05a confirmed"},
		{"an omitted id with a later date", "full 03-01 02-20a; full 03-10 01-05a", "03-10", "in force 01-05a confirmed"},
		{"the API's order", "full 03-01 02-01a 02-01b; history 03-02 02-01a 02-01b", "03-02", "in force 02-01a confirmed"},
		{"a new law", "full 03-01 04-01z○ 06-01z○", "03-02", "not yet 04-01z scheduled unsearched then:06-01z"},
		{"a new law with an empty 本則", "full 03-01 02-01z_ 04-01z<", "03-02", "not yet 02-01z confirmed then:04-01z"},
		{"left the archive", "full 03-01 01-05a; full 03-10", "03-11", "not listed 01-05a confirmed unsearched"},
		{"left the archive, but in force", "full 03-01 01-05a; full 03-10; status 03-11 None", "03-11", "not listed 01-05a confirmed"},
		{"repealed", "full 03-01 01-05a; status 03-05 Repeal", "03-05", "repealed 01-05a confirmed unsearched"},
		{"repealed, but remains in force", "full 03-01 01-05a; status 03-05 Repeal remains", "03-05", "repealed 01-05a confirmed"},
		{"before the repeal", "full 03-01 01-05a; status 03-05 Expire", "03-04", "in force 01-05a confirmed"},
		{"suspended", "full 03-01 01-05a; status 03-05 Suspend", "03-05", "in force 01-05a confirmed"},
		{"unreadable", "full 03-01 01-05a; daily 03-02 03-02b!", "03-02", "in force 01-05a confirmed unreadable:03-02b"},
		{"since a current revision's date", "full 03-01 01-05a", "01-05", "in force 01-05a confirmed"},
		{"before that date", "full 03-01 01-05a", "01-04", "unproven"},
		{"a guess that had not come yet", "full 03-01 01-05a 02-20b?", "02-01", "in force 01-05a confirmed then:02-20b"},
		{"between two archives", "full 03-01 01-05a; full 09-01 08-01c", "05-01", "unproven"},
		{"between two archives, the second unreadable", "full 03-01 01-05a; full 09-01 08-01c!", "05-01", "unproven"},
		{"the day of the first", "full 03-01 01-05a; full 09-01 08-01c", "03-01", "in force 01-05a confirmed then:08-01c"},
		{"synced days extend the proof", "full 03-01 01-05a; quiet-until 05-01; full 09-01 08-01c", "05-01", "in force 01-05a confirmed then:08-01c"},
	} {
		rec, l := hear(t, strings.Split(c.heard, "; "))
		when := mirror.When{Day: law.Day("2026-" + c.day[:5]), Foresee: strings.HasSuffix(c.day, "foresee")}
		if got := describe(rec.Select(l, when)); got != c.want {
			t.Errorf("%s: %s\nwant %s", c.name, got, c.want)
		}
	}
	rec, l := hear(t, []string{"full 03-01 01-05z"})
	if got := describe(rec.Select(l, mirror.When{Day: "2025-12-31"})); got != "not enacted" {
		t.Errorf("before promulgation: %s", got)
	}
}

func TestTheDataDateMovesOnlyThroughConsecutiveDays(t *testing.T) {
	for heard, want := range map[string]string{
		"full 03-01; daily 03-02; daily 03-03":              "2026-03-03 []",
		"daily 03-03; daily 03-02; full 03-01":              "2026-03-03 []",
		"full 03-01; daily 03-03; daily 03-07":              "2026-03-01 [{2026-03-02 2026-03-02} {2026-03-04 2026-03-06}]",
		"full 03-01; daily 03-03; daily 03-07; full 03-06":  "2026-03-07 []",
		"full 03-05; full 03-01; daily 03-02; daily 02-01":  "2026-03-05 []",
		"full 02-27; daily 02-28; daily 03-01; daily 03-01": "2026-03-01 []",
	} {
		if rec, _ := hear(t, strings.Split(heard, "; ")); fmt.Sprint(rec.DataDate(), " ", rec.Gaps()) != want {
			t.Errorf("%s: %s %v, want %s", heard, rec.DataDate(), rec.Gaps(), want)
		}
	}
}

// The file keeps the API's order, newest first, within each date.
func TestTheOrderOfRealRevisionsOfOneDay(t *testing.T) {
	type revision struct {
		RevisionID    law.RevisionID
		PromulgatedAt law.Day
	}
	var histories []struct {
		LawID        string
		Past, Future []revision
		Current      *revision
	}
	data, err := os.ReadFile(corpus.Path(t, "egov/lists/revision_histories_301_laws.json"))
	if err == nil {
		err = json.Unmarshal(data, &histories)
	}
	if err != nil {
		t.Fatal(err)
	}
	var guessed, told []*mirror.Law
	for _, h := range histories {
		if h.Current != nil {
			h.Past = append(h.Past, *h.Current)
		}
		l := mirror.Law{ID: h.LawID}
		var order []law.RevisionID
		for _, r := range slices.Concat(h.Past, h.Future) {
			l.Observe(r.RevisionID, mirror.Listing{Amendment: mirror.Amendment{Promulgated: r.PromulgatedAt}}, "2026-07-01")
			order = append(order, r.RevisionID)
		}
		guessed = append(guessed, &l)
		told = append(told, &mirror.Law{ID: l.ID, Revisions: slices.Clone(l.Revisions), History: mirror.History{Order: order}})
	}
	sorted(t, slices.Concat(guessed, told)...)
	agreeing := func(laws []*mirror.Law) (right, pairs int) {
		for n, l := range laws {
			place := func(id law.RevisionID) int {
				return slices.IndexFunc(l.Revisions, func(r mirror.Revision) bool { return r.ID == id })
			}
			for i, order := 1, told[n].History.Order; i < len(order); i++ {
				if order[i-1].Date() != order[i].Date() {
					continue
				}
				if pairs++; place(order[i-1]) > place(order[i]) {
					right++
				}
			}
		}
		return right, pairs
	}
	right, pairs := agreeing(guessed)
	t.Logf("the rule orders %d of %d pairs as the API does", right, pairs)
	if withAPI, _ := agreeing(told); pairs < 500 || right < pairs*98/100 || withAPI != pairs {
		t.Errorf("of %d pairs, %d are right by the rule and %d with the API's order", pairs, right, withAPI)
	}
}
