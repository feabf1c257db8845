package mirror

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Draft is the next generation while it is being written. Nothing is copied until something
// changes, and nobody sees it until Writer.Publish names it. It is safe for concurrent use, so long
// as each law is changed by one goroutine at a time.
type Draft struct {
	// Generation is the number that it will have.
	Generation int

	dir      Dir
	baseGen  int
	base     *Store // the published store; nil for a first import
	prepared func() error

	mu       sync.Mutex
	store    *Store            // the copy, once there is one
	laws     map[string][]byte // the laws changed so far
	queue    []entry
	held     []entry // queued by Store: written together and in order, they fill their pages
	queued   int     // bytes
	finished bool

	provisions provisionTable
}

type entry struct {
	bucket, key string
	value       []byte // nil deletes the key
}

// flushBytes bounds the memory of one bbolt transaction.
const flushBytes = 16 << 20

// Begin starts the next generation. Call Close when done, whether or not it was published.
func (w *Writer) Begin() (*Draft, error) { return w.BeginFrom(w.State.Generation) }

// BeginFrom is Begin with that generation as its start, or with nothing if it is 0.
func (w *Writer) BeginFrom(base int) (*Draft, error) {
	d := &Draft{dir: w.Dir, baseGen: base, laws: map[string][]byte{}}
	d.Generation = slices.Max(append(w.Dir.generations(), w.State.Generation)) + 1
	d.prepared = sync.OnceValue(d.prepare)
	if d.baseGen == 0 {
		return d, d.prepared()
	}
	err := w.Dir.Verify(base)
	if err != nil {
		return d, err
	}
	d.base, err = w.Dir.OpenStore(d.baseGen)
	return d, err
}

// prepare makes the generation's folder and its copy of the store.
func (d *Draft) prepare() error {
	if err := os.Mkdir(d.dir.GenerationPath(d.Generation), 0o755); err != nil {
		return err
	}
	path := d.dir.StorePath(d.Generation)
	if d.base != nil {
		if err := durable.Copy(d.dir.StorePath(d.baseGen), path); err != nil {
			return err
		}
	}
	// Large pages waste less around values of a few kilobytes. Finish does the one fsync.
	store, err := openStore(path, &bbolt.Options{PageSize: 32 << 10, NoSync: true, NoGrowSync: true})
	d.store = store
	return err
}

// Touch makes the draft a generation of its own even if the store does not change.
func (d *Draft) Touch() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.prepared()
}

// Changed reports whether the draft differs from the published generation.
func (d *Draft) Changed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.store != nil || len(d.queue) > 0
}

// Store returns a store that has everything written so far. It is good until Finish or Close.
func (d *Draft) Store() (*Store, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queue, d.held = append(d.queue, d.held...), nil
	err := d.flush()
	return cmp.Or(d.store, d.base), err
}

// put queues a value, which it keeps. A nil value deletes the key.
func (d *Draft) put(bucket, key string, value []byte) error {
	if value != nil {
		value = binary.LittleEndian.AppendUint32(value, checksum([]byte(key), value))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.queue = append(d.queue, entry{bucket, key, value})
	if d.queued += len(key) + cap(value); d.queued < flushBytes {
		return nil
	}
	return d.flush()
}

func (d *Draft) flush() (err error) {
	if len(d.queue) == 0 {
		return nil
	}
	if err := d.prepared(); err != nil {
		return err
	}
	defer Guard(&err)()
	queue := d.queue
	d.queue, d.queued = nil, 0
	slices.SortStableFunc(queue, func(a, b entry) int { return cmp.Or(cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.key, b.key)) })
	defer d.store.skeletons.Purge()
	return d.store.db.Update(func(tx *bbolt.Tx) error {
		for _, e := range queue {
			b, err := tx.CreateBucketIfNotExists([]byte(e.bucket))
			if err != nil {
				return err
			}
			if b.FillPercent = 0.95; e.value == nil {
				err = b.Delete([]byte(e.key))
			} else {
				err = b.Put([]byte(e.key), e.value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// encodedLaw returns the law as the draft has it so far, or nil.
func (d *Draft) encodedLaw(id string) ([]byte, error) {
	d.mu.Lock()
	data, changed := d.laws[id]
	d.mu.Unlock()
	if changed || d.base == nil {
		return data, nil
	}
	err := d.base.get(lawsBucket, id, func(v []byte) error { data = bytes.Clone(v); return nil })
	if errors.Is(err, ErrNotStored) {
		return nil, nil
	}
	return data, err
}

// Law returns a copy of a law to change and pass to PutLaw. An unknown law has no revisions.
func (d *Draft) Law(id string) (*Law, error) {
	l := &Law{ID: id}
	data, err := d.encodedLaw(id)
	if data == nil {
		return l, err
	}
	return l, decode(data, l.fields)
}

// PutLaw saves a law, unless it is as it was.
func (d *Draft) PutLaw(l *Law) error {
	l.sort()
	data := encode(l.fields)
	if before, err := d.encodedLaw(l.ID); err != nil || bytes.Equal(data, before) {
		return err
	}
	d.mu.Lock()
	d.laws[l.ID] = data
	d.mu.Unlock()
	for _, key := range l.nameKeys() {
		if err := d.put(namesBucket, key+"\x00"+l.ID, []byte{}); err != nil {
			return err
		}
	}
	return d.put(lawsBucket, l.ID, bytes.Clone(data))
}

// Finish makes the store durable and closes it.
func (d *Draft) Finish() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.flush(); err != nil || d.store == nil {
		return err
	}
	d.finished = true
	if err := errors.Join(d.store.db.Sync(), d.store.Close()); err != nil {
		return err
	}
	return errors.Join(durable.SyncDir(d.dir.GenerationPath(d.Generation)), durable.SyncDir(string(d.dir)))
}

// Close releases the draft's files, and removes them unless the state on disk names them.
func (d *Draft) Close() error {
	var errs []error
	if d.base != nil {
		errs = append(errs, d.base.Close())
	}
	if d.store != nil {
		errs = append(errs, d.store.Close())
	}
	// A commit can fail after its rename, so only the file itself can say that the draft is unused.
	state, err := d.dir.ReadState()
	if !d.finished || errors.Is(err, ErrNoMirror) || err == nil && state.Generation != d.Generation {
		errs = append(errs, os.RemoveAll(d.dir.GenerationPath(d.Generation)))
	}
	return errors.Join(errs...)
}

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
	var b block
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
		b = block{xml: b.xml[:0]}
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
		if t.ids = map[shortHash]ProvisionID{}; d.base != nil {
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
		if ids[i], known = t.ids[shorten(span.Hash)]; !known {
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
		if ids[i], known = t.ids[shorten(file.Spans[i].Hash)]; !known {
			ids[i], t.ids[shorten(file.Spans[i].Hash)] = t.next, t.next
			t.next++
			fresh = append(fresh, i)
		}
	}
	return fresh, nil
}
