package index

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/index/postings"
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

	// parts are the segments of the index that hold any of its provisions. Past revisions fill the others.
	parts []postings.Part

	gaps Gaps

	// These are made by the first question.
	families func() []family // by law
	ahead    func() (*aheadView, error)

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
	main      int32 // how many of its places are outside 附則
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
	general uint8  // under a heading of general rules, how many stand there; else 0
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
	var changing, searchable []*mirror.Law
	covered := record.Covers(when.Day)
	for _, l := range laws {
		s := record.Select(l, when)
		v.noteGap(l, s, when.Day, covered)
		if len(s.Pending) > 0 || s.Standing == mirror.NotYetInForce {
			changing = append(changing, l)
		}
		if s.Searchable {
			v.laws, searchable = append(v.laws, viewLaw{id: l.ID, selection: s}), append(searchable, l)
		}
	}
	places, err := v.allotPlaces(searchable)
	if err != nil {
		return nil, err
	}
	v.places, v.standings = make([]place, places), make([]Signals, len(v.laws))
	ids := make([]mirror.ProvisionID, places)
	var skeletons [maxWorkers]mirror.Skeleton
	err = inParallel(maxWorkers, len(v.laws), func(worker, i int) error { // a process's first search waits for this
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
	v.parts = ix.postings.PartsWith(func(id mirror.ProvisionID) bool { return v.first[id] != 0 })
	v.letters = newLetterIndex(v.laws)
	v.families = sync.OnceValue(v.listFamilies)
	v.ahead = sync.OnceValues(func() (*aheadView, error) { return v.lookAhead(record, changing) })
	return v, nil
}

// allotPlaces gives each of the view's laws its range of places, and returns how many there are. It uses
// several workers because the store may have to compose a law's text to count its provisions.
func (v *View) allotPlaces(laws []*mirror.Law) (places int32, err error) {
	units := make([]int, len(laws))
	err = inParallel(maxWorkers, len(laws), func(_, i int) (err error) {
		units[i], err = v.store.Units(laws[i], v.laws[i].selection.Revision)
		return err
	})
	for i, count := range units {
		v.laws[i].first, v.laws[i].end = places, places+int32(count)
		places = v.laws[i].end
	}
	return places, err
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
			places[i].number = numberHash(p.Num)
		}
		if p.Suppl > 0 {
			continue
		}
		l.main++
		if p.Kind == law.Article {
			places[i].cited = cited[p.Num]
		}
	}
	l.noteHeadings(places, skeleton.Divisions)
	return nil
}

// fewGeneralRules is the most articles that a heading such as 総則 has when it marks general rules. The
// 総則 of a whole code has hundreds.
const fewGeneralRules = 30

// noteHeadings describes the divisions that the law's places open or stand in.
func (l *viewLaw) noteHeadings(places []place, divisions []law.Division) {
	for _, d := range divisions {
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
		general := strings.HasSuffix(title, "総則") || strings.HasSuffix(title, "通則")
		for i := d.First; general && d.End-d.First <= fewGeneralRules && i < d.End; i++ {
			places[i].general = uint8(d.End - d.First)
		}
	}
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
