package mirror

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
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
	laws     map[string][]byte // the laws changed so far; nil for one that is in the store by now
	queue    []entry
	queued   int     // bytes
	links    backlog // queued by Store
	finished bool

	provisions provisionTable
}

type entry struct {
	Bucket, Key string
	Value       []byte // nil deletes the key
}

// newEntry adds the checksum to a value, which it keeps.
func newEntry(bucket, key string, value []byte) entry {
	if value != nil {
		value = binary.LittleEndian.AppendUint32(value, checksum([]byte(key), value))
	}
	return entry{bucket, key, value}
}

// size estimates the entry's memory.
func (e entry) size() int { return 64 + len(e.Key) + cap(e.Value) }

// flushBytes bounds the memory of one bbolt transaction, and of the links that wait for theirs.
const flushBytes = 16 << 20

// Begin starts the next generation. Call Close when done, whether or not it was published.
func (w *Writer) Begin() (*Draft, error) { return w.BeginFrom(w.State.Generation) }

// BeginFrom is Begin with that generation as its start, or with nothing if it is 0.
func (w *Writer) BeginFrom(base int) (*Draft, error) {
	d := &Draft{dir: w.Dir, baseGen: base, laws: map[string][]byte{}}
	d.Generation = slices.Max(append(w.Dir.generations(), w.State.Generation)) + 1
	d.links = backlog{dir: w.Dir.GenerationPath(d.Generation), limit: flushBytes}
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
	err := d.links.drain(d.enqueue)
	if err == nil {
		err = d.flush()
	}
	return cmp.Or(d.store, d.base), err
}

// put queues a value, which it keeps. A nil value deletes the key.
func (d *Draft) put(bucket, key string, value []byte) error {
	e := newEntry(bucket, key, value)
	d.mu.Lock()
	defer d.mu.Unlock()
	if bucket == lawsBucket {
		d.laws[key] = value
	}
	return d.enqueue(e)
}

// putLink is put for a link of the citation graph, whose keys come in no order.
func (d *Draft) putLink(key string, value []byte) error {
	e := newEntry(citationsBucket, key, value)
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.prepared(); err != nil {
		return err
	}
	return d.links.add(e)
}

func (d *Draft) enqueue(e entry) error {
	d.queue = append(d.queue, e)
	d.queued += e.size()
	if d.queued < flushBytes {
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
	slices.SortStableFunc(queue, byKey)
	defer d.store.skeletons.Purge()
	return d.store.db.Update(func(tx *bbolt.Tx) error {
		for _, e := range queue {
			b, err := tx.CreateBucketIfNotExists([]byte(e.Bucket))
			if err != nil {
				return err
			}
			if e.Bucket == lawsBucket {
				d.laws[e.Key] = nil
			}
			b.FillPercent = 0.95
			if e.Value == nil {
				err = b.Delete([]byte(e.Key))
			} else {
				err = b.Put([]byte(e.Key), e.Value)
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
	store := d.base
	if changed {
		store = d.store
	}
	d.mu.Unlock()
	if data != nil || store == nil {
		return data, nil
	}
	err := store.get(lawsBucket, id, func(v []byte) error { data = bytes.Clone(v); return nil })
	return data, optional(err)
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
	for _, key := range l.nameKeys() {
		if err := d.put(namesBucket, key+"\x00"+l.ID, []byte{}); err != nil {
			return err
		}
	}
	return d.put(lawsBucket, l.ID, data)
}

// EachChangedLaw visits each law that the draft has changed, as it was and as it is. A new law had
// no revisions.
func (d *Draft) EachChangedLaw(visit func(was, is *Law) error) error {
	d.mu.Lock()
	ids := slices.Sorted(maps.Keys(d.laws))
	d.mu.Unlock()
	for _, id := range ids {
		was := &Law{ID: id}
		is, err := d.Law(id)
		if err == nil && d.base != nil {
			err = optional(d.base.get(lawsBucket, id, func(v []byte) error { return decode(v, was.fields) }))
		}
		if err == nil {
			err = visit(was, is)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
	errs := []error{d.links.close()}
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
