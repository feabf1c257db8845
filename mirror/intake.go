package mirror

import (
	"fmt"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// provisionTable gives each distinct provision its id.
type provisionTable struct {
	load sync.Once
	err  error

	mu   sync.Mutex
	ids  map[shortHash]ProvisionID
	next ProvisionID
}

// shortHash is 96 bits of a hash. With an id it fills 16 bytes, where the whole hash would take 24.
type shortHash [3]uint32

func shorten(h law.Hash) shortHash { return shortHash{uint32(h.Lo), uint32(h.Lo >> 32), uint32(h.Hi)} }

// NewProvision is a provision that the store did not hold before.
type NewProvision struct {
	ID   ProvisionID
	Node *law.Node
}

// PutText stores a revision's file, and returns its skeleton and the provisions that are new to the
// store. Only those are parsed. If one is malformed (law.ErrMalformed), nothing is stored.
func (d *Draft) PutText(id law.RevisionID, file *law.File) (*Skeleton, []NewProvision, error) {
	skeleton := &Skeleton{Outline: *file.Outline, IDs: make([]ProvisionID, len(file.Spans))}
	fresh, err := d.claim(file, skeleton.IDs)
	if err != nil {
		return nil, nil, err
	}
	added := make([]NewProvision, len(fresh))
	b := block{xml: make([]byte, 0, blockBytes)}
	for n, i := range fresh {
		xml, _ := file.XML(i)   // a File is in memory
		node, _ := file.Node(i) // claim has parsed it
		added[n] = NewProvision{skeleton.IDs[i], node}
		if len(b.ends) == 0 {
			b.first = skeleton.IDs[i]
		}
		b.add(file.Spans[i].Hash, xml)
		if n+1 < len(fresh) && len(b.xml)+file.Spans[fresh[n+1]].Len() <= blockBytes {
			continue
		}
		if err := d.put(blocksBucket, blockKey(b.first), b.encode()); err != nil {
			return nil, nil, err
		}
		b = block{hashes: b.hashes[:0], ends: b.ends[:0], xml: b.xml[:0]}
	}
	if err := d.put(framesBucket, string(id), zstdEncoder().EncodeAll([]byte(file.Frame()), nil)); err != nil {
		return nil, nil, err
	}
	return skeleton, added, d.put(skeletonsBucket, string(id), encode(skeleton.fields))
}

// claim fills in ids and returns the positions of the provisions that this caller must store. They
// are parsed before they are claimed, so that no revision comes to rely on one that is malformed.
func (d *Draft) claim(file *law.File, ids []ProvisionID) (fresh []int, err error) {
	t := &d.provisions
	t.load.Do(func() {
		t.ids = map[shortHash]ProvisionID{}
		if d.base != nil {
			t.err = d.base.scanHashes(func(id ProvisionID, hash law.Hash) { t.ids[shorten(hash)], t.next = id, id+1 })
		}
	})
	if t.err != nil {
		return nil, fmt.Errorf("保存済みの条文を読めません: %w", t.err)
	}
	var unknown []int
	var known bool
	t.mu.Lock()
	for i, span := range file.Spans {
		ids[i], known = t.ids[shorten(span.Hash)]
		if !known {
			unknown = append(unknown, i)
		}
	}
	t.mu.Unlock()
	for _, i := range unknown {
		if _, err := file.Node(i); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, i := range unknown {
		ids[i], known = t.ids[shorten(file.Spans[i].Hash)]
		if !known {
			ids[i], t.ids[shorten(file.Spans[i].Hash)] = t.next, t.next
			t.next++
			fresh = append(fresh, i)
		}
	}
	return fresh, nil
}
