package mirror

import (
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Pieces is a revision's file as it is stored: Between[0], Provisions[0], Between[1] and so on.
type Pieces struct {
	Between, Provisions []string
	IDs                 []ProvisionID // for each provision
	Hash                law.Hash      // of the whole
}

// XML returns the file.
func (p *Pieces) XML() string {
	var xml []byte
	for i, provision := range p.Provisions {
		xml = append(append(xml, p.Between[i]...), provision...)
	}
	return string(append(xml, p.Between[len(p.Provisions)]...))
}

// Pass is a reading of many laws. It is safe for concurrent use.
type Pass struct {
	store *Store
	// borrowed has provisions that lie in another law's blocks. An amending law's 附則 stands in every
	// law that it amends, and would cost a block each time.
	borrowed *lru.Cache[ProvisionID, string]
}

// NewPass starts a pass.
func (s *Store) NewPass() *Pass {
	borrowed, _ := lru.New[ProvisionID, string](1 << 15) // only a size under 1 fails
	return &Pass{s, borrowed}
}

// PieceReader reads the revisions of one law, and decompresses what they share once. It is not safe
// for concurrent use.
type PieceReader struct {
	*Pass
	own, other *ProvisionReader
	seen       map[ProvisionID]string
	next       ProvisionID // follows the last one read from own
}

// Law returns a reader for the next law.
func (p *Pass) Law() *PieceReader {
	return &PieceReader{Pass: p, own: p.store.Provisions(), other: p.store.Provisions(), seen: map[ProvisionID]string{}}
}

// provision reads the first of ids. A law's own provisions were numbered in order, so it reads them
// as a run, and does not leave that run's block for one that stands alone.
func (r *PieceReader) provision(ids []ProvisionID) (string, error) {
	id := ids[0]
	if xml, ok := r.borrowed.Get(id); ok {
		return xml, nil
	}
	const run = 8
	if id == r.next || r.own.last.has(id) || len(ids) > run && ids[run] == id+run {
		r.next = id + 1
		return r.own.XML(id)
	}
	xml, err := r.other.XML(id)
	if err == nil && len(xml) <= blockBytes {
		r.borrowed.Add(id, xml)
	}
	return xml, err
}

// Read returns a revision's file, which must have that hash unless it is zero. Any failure is ErrDamaged.
func (r *PieceReader) Read(id law.RevisionID, want law.Hash) (*Pieces, error) {
	p, err := r.read(id)
	if err == nil && want != (law.Hash{}) && p.Hash != want {
		err = fmt.Errorf("%w: XML のハッシュが合いません", ErrDamaged)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, asDamage(err))
	}
	return p, nil
}

func (r *PieceReader) read(id law.RevisionID) (*Pieces, error) {
	var skeleton Skeleton
	if err := r.store.readPublished(id, &skeleton); err != nil {
		return nil, err
	}
	frame, err := r.store.frame(id)
	if err != nil {
		return nil, err
	}
	p := &Pieces{IDs: skeleton.IDs, Provisions: make([]string, len(skeleton.IDs))}
	if p.Between, err = law.SplitFrame(frame, len(p.IDs)); err != nil {
		return nil, err
	}
	hash := xxh3.New()
	for i, provision := range p.IDs {
		xml, seen := r.seen[provision]
		if !seen {
			if xml, err = r.provision(p.IDs[i:]); err != nil {
				return nil, err
			}
			r.seen[provision] = xml
		}
		p.Provisions[i] = xml
		_, _ = hash.WriteString(p.Between[i])
		_, _ = hash.WriteString(xml)
	}
	_, _ = hash.WriteString(p.Between[len(p.IDs)])
	p.Hash = hash.Sum128()
	return p, nil
}

// Places returns, by id, a place in which each distinct provision can be parsed.
func (s *Store) Places() ([]law.Place, error) {
	count, err := s.CountProvisions()
	if err != nil {
		return nil, err
	}
	places := make([]law.Place, count)
	for i := range places {
		places[i].Kind = law.Paragraphs // takes any XML: a provision of a replaced text is in no skeleton
	}
	var skeleton Skeleton
	return places, s.scan(skeletonsBucket, "", func(_, v []byte) error {
		err := decode(v, skeleton.fields)
		for i, id := range skeleton.IDs {
			places[id] = law.Place{Kind: skeleton.Provisions[i].Kind, Suppl: skeleton.Provisions[i].Suppl}
		}
		return err
	})
}

// arrivalsBucket maps a revision id to the first data date at which the mirror surely had its text.
// The revision's own dates cannot say: each full archive renews them, and a late zip's lie in the past.
const arrivalsBucket = "arrivals"

// PutArrival records the day on which a revision's text came in.
func (d *Draft) PutArrival(id law.RevisionID, day law.Day) error {
	return d.put(arrivalsBucket, string(id), append([]byte{}, day...))
}

// Arrival returns what PutArrival recorded or, failing that, the latest day that it can have been.
func (s *Store) Arrival(r *Revision) (law.Day, error) {
	day := r.TextOn
	err := s.get(arrivalsBucket, string(r.ID), func(v []byte) error { day = law.Day(v); return nil })
	return day, optional(err)
}
