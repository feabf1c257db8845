package index

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// View is the searchable law of one day: for each indexed provision, the places where it stands in
// a revision in force. The index itself knows nothing of dates, so an enforcement day changes only
// the view. It is safe for concurrent use.
type View struct {
	ix    *Index
	store *mirror.Store

	laws   []viewLaw // in order of id
	places []place   // by law, then in document order
	first  []int32   // by provision id: the index in places of one of its places, plus 1

	// segments are those of the index that hold any of its provisions. Past revisions fill the others.
	segments []int

	unreadable []*mirror.Revision // in force, and not in the store

	letters   *letterIndex
	standings []Signals // by law. A search reads one for every candidate, so they are kept compact
}

type viewLaw struct {
	id        string
	selection mirror.Selection
	names     string // folded: title, abbreviations and number, a line each
	headings  []string
	act       bool  // an Act or the Constitution
	core      bool  // in the dictionary of the laws that practitioners use
	basic     bool  // one of the basicCodes
	citers    int32 // for an Act, how many laws cite it
	first     int32 // its places are places[first:end]
	end       int32
}

// place is a provision standing in a revision.
type place struct {
	law     int32
	next    int32  // another place of the same provision, plus 1
	heading int32  // the division that it opens, as an index into its law's headings, plus 1
	number  uint32 // numberHash of an article's number
	cited   uint8  // in an Act, the number of bits in the count of the provisions that cite it
	suppl   bool
	kind    law.Kind
}

// numberHash stands for an article number in a quarter of the memory.
func numberHash(num law.Num) uint32 { return uint32(xxh3.HashString(string(num))) | 1 }

func numberHashes(nums []law.Num) (hashes []uint32) {
	for _, num := range nums {
		hashes = append(hashes, numberHash(num))
	}
	return hashes
}

// NewView lays out what is in force on a day. The laws are those of the store.
func (ix *Index) NewView(store *mirror.Store, record *mirror.Record, laws []*mirror.Law, when mirror.When) (*View, error) {
	v := &View{ix: ix, store: store, first: make([]int32, ix.provisions), laws: make([]viewLaw, 0, len(laws))}
	var places int32
	for _, l := range laws {
		s := record.Select(l, when)
		if s.Unreadable != nil && (s.Searchable || s.Revision == nil && !l.Status.Ended(when.Day)) {
			v.unreadable = append(v.unreadable, s.Unreadable)
		}
		if s.Searchable {
			units, err := store.Units(l, s.Revision)
			if err != nil {
				return nil, err
			}
			v.laws = append(v.laws, viewLaw{id: l.ID, selection: s, first: places, end: places + int32(units)})
			places += int32(units)
		}
	}
	v.places, v.standings = make([]place, places), make([]Signals, len(v.laws))
	ids := make([]mirror.ProvisionID, places)
	var skeletons [maxWorkers]mirror.Skeleton
	err := inParallel(maxWorkers, len(v.laws), func(worker, i int) error { // a process's first search waits for this
		l, skeleton := &v.laws[i], &skeletons[worker]
		if err := store.ReadSkeleton(l.selection.Revision.ID, skeleton); err != nil {
			return err
		}
		copy(ids[l.first:l.end], skeleton.IDs)
		return v.fill(int32(i), skeleton)
	})
	if err != nil {
		return nil, err
	}
	for at, id := range ids {
		if int(id) >= len(v.first) {
			return nil, ErrDamaged
		}
		v.places[at].next, v.first[id] = v.first[id], int32(at+1)
	}
	v.segments = ix.postings.SegmentsWith(func(id mirror.ProvisionID) bool { return v.first[id] != 0 })
	v.letters = newLetterIndex(v.laws)
	return v, nil
}

// fill describes one law and its places.
func (v *View) fill(lawIndex int32, skeleton *mirror.Skeleton) error {
	l := &v.laws[lawIndex]
	r, places := l.selection.Revision, v.places[l.first:l.end]
	if len(places) != len(skeleton.Provisions) {
		return fmt.Errorf("%w: %s の条文の数が合いません", mirror.ErrDamaged, r.ID)
	}
	l.names, l.act = law.Fold(r.Title+"\n"+r.Abbrev+"\n"+r.Num), r.Type.Is(law.Act) || r.Type.Is(law.Constitution)
	cited, err := v.weigh(l)
	if err != nil {
		return err
	}
	v.standings[lawIndex] = l.signals()
	for i := range places {
		p := &skeleton.Provisions[i]
		places[i] = place{law: lawIndex, suppl: p.Suppl > 0, kind: p.Kind}
		if p.Kind == law.Article {
			if places[i].number = numberHash(p.Num); p.Suppl == 0 && len(cited.Articles) > 0 {
				places[i].cited = citedLevel(cited.Article(p.Num))
			}
		}
	}
	for _, d := range skeleton.Divisions {
		if d.First == d.End {
			continue
		}
		opener := &places[d.First]
		if opener.heading == 0 {
			l.headings = append(l.headings, "")
			opener.heading = int32(len(l.headings))
		}
		_, title, _ := strings.Cut(d.Title, "　") // after 第五章
		l.headings[opener.heading-1] += law.Fold(title) + "\n"
	}
	return nil
}

// heading returns the folded titles of the divisions that a place opens, a line each.
func (v *View) heading(p *place) string { return v.laws[p.law].headings[p.heading-1] }

// lawIndex returns the position of a law in the view, or -1 if it is not searchable.
func (v *View) lawIndex(id string) int {
	i, found := slices.BinarySearchFunc(v.laws, id, func(l viewLaw, id string) int { return strings.Compare(l.id, id) })
	if !found {
		return -1
	}
	return i
}

// Searches reports whether the view has a law.
func (v *View) Searches(id string) bool { return v.lawIndex(id) >= 0 }

// Document returns the text of a law that the view Searches.
func (v *View) Document(id string) (*law.Document, error) {
	return v.store.Document(v.laws[v.lawIndex(id)].selection.Revision.ID)
}

// Cited is a provision that a query cites, as it was found in the view's Document.
type Cited struct {
	LawID string
	law.Found
}

// byPlace returns the cited provisions by their index in places.
func (v *View) byPlace(cited []Cited) map[int32]law.Found {
	found := make(map[int32]law.Found, len(cited))
	for _, c := range slices.Backward(cited) {
		found[v.laws[v.lawIndex(c.LawID)].first+int32(c.Index)] = c.Found
	}
	return found
}

// Scope limits a search to some laws. The zero Scope has them all.
type Scope struct {
	Laws    []string // ids
	LawType law.Type
}

func (s Scope) has(r *mirror.Revision) bool {
	return r.Type.Is(s.LawType) && (len(s.Laws) == 0 || slices.Contains(s.Laws, r.ID.LawID()))
}

// Unreadable returns the revisions in force, within a scope, whose text the mirror lacks.
func (v *View) Unreadable(scope Scope) []*mirror.Revision {
	return slices.DeleteFunc(slices.Clone(v.unreadable), func(r *mirror.Revision) bool { return !scope.has(r) })
}

// allowed returns, by position, the laws of a scope. It returns nil when every law is allowed.
func (v *View) allowed(scope Scope) []bool {
	if len(scope.Laws) == 0 && scope.LawType == "" {
		return nil
	}
	allowed := make([]bool, len(v.laws))
	for _, id := range scope.Laws {
		if i := v.lawIndex(id); i >= 0 {
			allowed[i] = scope.has(v.laws[i].selection.Revision)
		}
	}
	for i := 0; len(scope.Laws) == 0 && i < len(v.laws); i++ {
		allowed[i] = scope.has(v.laws[i].selection.Revision)
	}
	return allowed
}
