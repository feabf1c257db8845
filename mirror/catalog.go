// Package mirror is the local copy of e-Gov's laws: immutable generations of a bbolt store, the
// sync record that says how far they reach, and the rule for which revision is in force on a day.
package mirror

import (
	"cmp"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Law is all that e-Gov has said about one law. Each fact carries the day on which it was said, so
// that archives can be applied in any order with the same result.
type Law struct {
	ID        string
	Revisions []Revision // oldest first; among those of one date, the one on top is last
	History   History
	Status    Status
}

// Revision is one version of a law's text.
type Revision struct {
	ID law.RevisionID
	Listing
	// FirstListed and LastListed are the first and last days on which an archive, or else the API,
	// had it as current or pending. They are "" for a revision that is known only as past.
	FirstListed, LastListed law.Day
	// APIOnly says that the API gave it, and that no archive has listed it since.
	APIOnly bool

	law.Header
	Text
}

// Listing is what the newest archive's list says about a revision.
type Listing struct {
	Flagged      bool   // 未施行
	Note         string // 施行日備考: how a date that is not yet fixed will be
	FormerTitles []string
	Amendment    Amendment
}

// Amendment is the amending law (改正法令) that made a revision.
type Amendment struct {
	Title, Num  string
	Promulgated law.Day
}

// Text describes a revision's stored XML.
type Text struct {
	Hash      law.Hash // of the whole file; zero when none is stored
	TextOn    law.Day  // the last day on which an archive or the API had these bytes
	Units     int      // the number of provisions
	EmptyMain bool     // the 本則 has no words
	// Updated is the API's `updated` for a text that was fetched from there, and otherwise "".
	Updated string

	// Unreadable says why the newest XML under this id could not be stored, and UnreadableOn gives
	// the date of its archive.
	Unreadable   string
	UnreadableOn law.Day
}

// History is what /law_revisions said.
type History struct {
	On    law.Day          // the day on which it was asked, or "" if never
	Order []law.RevisionID // newest first, as the API gives them
}

// Status is what /laws said.
type Status struct {
	Repeal        string // None, Repeal, Expire, Suspend or LossOfEffectiveness; "" if unknown, or for a listed law that has not ended
	RepealedOn    law.Day
	RemainInForce bool
	On            law.Day // the day on which this was first said
}

// Ended reports whether the law had been repealed, or had lapsed, by that day. A suspended one has not.
func (s Status) Ended(day law.Day) bool {
	return s.Repeal != "" && s.Repeal != "None" && s.Repeal != "Suspend" && s.RepealedOn <= day
}

// Stored reports whether the mirror holds the revision's text.
func (t Text) Stored() bool { return t.Hash != law.Hash{} }

// Date returns the enforcement date, which is provisional while the revision is flagged with a note.
func (r *Revision) Date() law.Day { return r.ID.Date() }

// Provisional reports whether the revision's date is still to be fixed.
func (r *Revision) Provisional() bool { return r.Flagged && r.Note != "" }

// Revision returns the revision with that id, or nil.
func (l *Law) Revision(id law.RevisionID) *Revision {
	for i := range l.Revisions {
		if l.Revisions[i].ID == id {
			return &l.Revisions[i]
		}
	}
	return nil
}

// Observe records that the archive of that date lists a revision, and returns the revision. Word
// older than what is known adds the revision to history and changes nothing else. The pointer is
// good until the law is next changed or saved.
func (l *Law) Observe(id law.RevisionID, listing Listing, on law.Day) *Revision {
	r := l.Revision(id)
	if r == nil {
		l.Revisions = append(l.Revisions, Revision{ID: id, Listing: listing, FirstListed: on, LastListed: on})
		return &l.Revisions[len(l.Revisions)-1]
	}
	if on > r.LastListed || on == r.LastListed && (r.Flagged || !listing.Flagged) {
		r.Listing, r.LastListed = listing, on
	}
	r.FirstListed = min(r.FirstListed, on)
	return r
}

// sort puts the revisions in order. Within a date the later-promulgated amending law is on top,
// except where the API has given its own order.
func (l *Law) sort() {
	slices.SortFunc(l.Revisions, func(a, b Revision) int {
		return cmp.Or(cmp.Compare(a.Date(), b.Date()),
			cmp.Compare(a.Amendment.Promulgated, b.Amendment.Promulgated), cmp.Compare(a.ID, b.ID))
	})
	position := func(r Revision) int { return slices.Index(l.History.Order, r.ID) }
	for first := 0; first < len(l.Revisions); {
		end := first + 1
		for end < len(l.Revisions) && l.Revisions[end].Date() == l.Revisions[first].Date() {
			end++
		}
		// Those that the API knows are reordered among their own places; the others keep theirs.
		var places []int
		var known []Revision
		for i := first; i < end; i++ {
			if position(l.Revisions[i]) >= 0 {
				places, known = append(places, i), append(known, l.Revisions[i])
			}
		}
		slices.SortFunc(known, func(a, b Revision) int { return position(b) - position(a) })
		for n, i := range places {
			l.Revisions[i] = known[n]
		}
		first = end
	}
}

// nameKeys returns the keys under which the law can be looked up.
func (l *Law) nameKeys() []string {
	var keys []string
	for i := range l.Revisions {
		r := &l.Revisions[i]
		keys = append(keys, law.LawNumKey(r.Num))
		for _, name := range slices.Concat([]string{r.Title, law.InnerTitle(r.Title)}, r.Abbreviations(), r.FormerTitles) {
			keys = append(keys, law.NameKey(name))
		}
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" || len(key) > maxNameBytes })
}

// maxNameBytes keeps names within bbolt's key size. The longest real title has under 1,000 bytes.
const maxNameBytes = 8 << 10
