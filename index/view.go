package index

import (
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

	laws     []viewLaw // in order of id
	places   []place   // by law, then in document order
	first    []int32   // by provision id: the index in places of one of its places, plus 1
	headings []string  // folded titles of divisions
}

type viewLaw struct {
	id        string
	selection mirror.Selection
	names     string // folded: title, abbreviations and number, a line each
	letters   letterSet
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
	heading int32  // the division that it opens, as an index into headings, plus 1
	number  uint32 // numberHash of an article's number
	cited   uint8  // in an Act, the number of bits in the count of the provisions that cite it
	suppl   bool
	kind    law.Kind
}

// numberHash stands for an article number in a quarter of the memory.
func numberHash(num law.Num) uint32 { return uint32(xxh3.HashString(string(num))) | 1 }

// letterSet is a Bloom filter over characters. It spares a search from reading 9,000 titles.
type letterSet [4]uint64

func lettersOf(s string) (set letterSet) {
	for _, r := range s {
		bit := uint32(r) * 0x9E3779B1 >> 24
		set[bit>>6] |= 1 << (bit & 63)
	}
	return set
}

func (set *letterSet) hasAll(other *letterSet) bool {
	return other[0]&^set[0]|other[1]&^set[1]|other[2]&^set[2]|other[3]&^set[3] == 0
}

// NewView lays out what is in force on a day. The laws are those of the store.
func (ix *Index) NewView(store *mirror.Store, record *mirror.Record, laws []*mirror.Law, when mirror.When) (*View, error) {
	v := &View{ix: ix, store: store, first: make([]int32, ix.provisions)}
	places := 0
	for _, l := range laws {
		if s := record.Select(l, when); s.Searchable {
			r := s.Revision
			names := law.Fold(r.Title + "\n" + r.Abbrev + "\n" + r.Num)
			v.laws = append(v.laws, viewLaw{id: l.ID, selection: s, names: names, letters: lettersOf(names), act: r.Type == "Act" || r.Type == "Constitution"})
			places += r.Units
		}
	}
	v.places = make([]place, 0, places)
	var skeleton mirror.Skeleton
	for i := range v.laws {
		if err := store.ReadSkeleton(v.laws[i].selection.Revision.ID, &skeleton); err != nil {
			return nil, err
		}
		if err := v.add(int32(i), &skeleton); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *View) add(lawIndex int32, skeleton *mirror.Skeleton) error {
	l := &v.laws[lawIndex]
	l.first = int32(len(v.places))
	cited, err := v.weigh(l)
	if err != nil {
		return err
	}
	for i, id := range skeleton.IDs {
		if int(id) >= len(v.first) {
			return ErrDamaged
		}
		p := &skeleton.Provisions[i]
		v.places = append(v.places, place{law: lawIndex, next: v.first[id], suppl: p.Suppl > 0, kind: p.Kind})
		v.first[id] = int32(len(v.places))
		if p.Kind == law.Article {
			v.places[len(v.places)-1].number = numberHash(p.Num)
			if p.Suppl == 0 && len(cited.Articles) > 0 {
				v.places[len(v.places)-1].cited = citedLevel(cited.Article(p.Num))
			}
		}
	}
	l.end = int32(len(v.places))
	for _, d := range skeleton.Divisions {
		if d.First == d.End {
			continue
		}
		opener := &v.places[int(l.first)+d.First]
		if opener.heading == 0 {
			v.headings = append(v.headings, "")
			opener.heading = int32(len(v.headings))
		}
		_, title, _ := strings.Cut(d.Title, "　") // after 第五章
		v.headings[opener.heading-1] += law.Fold(title) + "\n"
	}
	return nil
}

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

// allowed returns, by position, the laws among ids (or all, if there are none) that have that type
// (or any, if it is ""). It returns nil when every law is allowed.
func (v *View) allowed(ids []string, lawType string) []bool {
	if len(ids) == 0 && lawType == "" {
		return nil
	}
	allowed := make([]bool, len(v.laws))
	allow := func(i int) { allowed[i] = lawType == "" || v.laws[i].selection.Revision.Type == lawType }
	for _, id := range ids {
		if i := v.lawIndex(id); i >= 0 {
			allow(i)
		}
	}
	for i := 0; len(ids) == 0 && i < len(v.laws); i++ {
		allow(i)
	}
	return allowed
}
