package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	bleveapi "github.com/blevesearch/bleve_index_api"
	"golang.org/x/sync/semaphore"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Each batch becomes one segment. Merging segments costs as much as building them, so a full import
// leaves them as they are, and makes them as large as its memory allows: about 70 bytes a posting.
const (
	batchPostings = 3_000_000
	batchBuilders = 2
	// Past this many, the import's own tables need the memory, and batches are built one at a time.
	manyProvisions = 1_200_000
)

// smallSegments merges what daily syncs add, so that search time does not grow with their number,
// and leaves the segments of a full import alone.
var smallSegments = mergeplan.MergePlanOptions{
	MaxSegmentsPerTier: 2, MaxSegmentSize: 1000, TierGrowth: 4, SegmentsPerMergeTask: 10,
	FloorSegmentSize: 30, MaxSegmentFileSize: mergeplan.DefaultMergePlanOptions.MaxSegmentFileSize,
}

// Writer adds provisions to the index of an unpublished generation. It is safe for concurrent use.
type Writer struct {
	path    string
	extends bool
	open    func() (*scorch.Scorch, error)
	index   bleve.Index
	room    *semaphore.Weighted // for building batches

	mu       sync.Mutex
	waiting  []member
	batch    []*document
	postings int
}

// NewWriter returns a writer for an index at path that starts as a copy of the one at base, or empty
// if base is "". It touches no file until it has something to write.
func NewWriter(base, path string) *Writer {
	w := &Writer{path: path, extends: base != "", room: semaphore.NewWeighted(batchBuilders)}
	w.open = sync.OnceValues(func() (engine *scorch.Scorch, err error) {
		defer mirror.Guard(&err)()
		if w.index, err = openForWriting(base, path); err != nil {
			return nil, fmt.Errorf("検索索引を用意できません: %w", err)
		}
		return engineOf(w.index)
	})
	return w
}

func openForWriting(base, path string) (bleve.Index, error) {
	// With this segment size none is eligible, so merges happen only when Finish asks.
	config := map[string]any{"scorchMergePlanOptions": map[string]any{"MaxSegmentSize": 2}}
	if base == "" {
		return bleve.NewUsing(path, bleve.NewIndexMapping(), scorch.Name, scorch.Name, config)
	}
	if err := clone(base, path); err != nil {
		return nil, err
	}
	return bleve.OpenUsing(path, config)
}

func engineOf(index bleve.Index) (*scorch.Scorch, error) {
	advanced, err := index.Advanced()
	engine, ok := advanced.(*scorch.Scorch)
	if err != nil || !ok {
		return nil, errors.Join(ErrDamaged, err)
	}
	return engine, nil
}

// clone copies an index. Segments never change, so they are linked where the file system allows.
func clone(base, path string) error {
	return filepath.WalkDir(base, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return errors.Join(ErrDamaged, err)
		}
		to := path + from[len(base):]
		if entry.IsDir() {
			return os.MkdirAll(to, 0o755)
		}
		if filepath.Ext(from) == ".zap" && os.Link(from, to) == nil {
			return nil
		}
		return durable.Copy(from, to)
	})
}

// Add indexes provisions. A call that fills a batch also writes it.
func (w *Writer) Add(provisions ...mirror.NewProvision) error {
	members := make([]member, len(provisions))
	for i, p := range provisions {
		members[i] = member{p.ID, law.CaptionAndBody(p.Node), strings.Clone(law.Caption(p.Node))}
	}
	w.mu.Lock()
	members = append(w.waiting, members...)
	grouped := len(members) - len(members)%groupSize
	w.waiting = slices.Clone(members[grouped:])
	w.mu.Unlock()
	for group := range slices.Chunk(members[:grouped], groupSize) {
		if full, room := w.enqueue(newDocument(group), group[0].id); full != nil {
			err := w.write(full)
			if w.room.Release(room); err != nil {
				return err
			}
		}
	}
	return nil
}

// enqueue adds a document to the batch. If that fills it, it waits for room to build it, and returns
// both. It holds the lock meanwhile, so that no further batch piles up.
func (w *Writer) enqueue(d *document, id mirror.ProvisionID) (full []*document, room int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batch = append(w.batch, d)
	if w.postings += d.text.count + d.caption.count + d.members.count; w.postings < batchPostings {
		return nil, 0
	}
	if room = 1; id > manyProvisions {
		room = batchBuilders
	}
	_ = w.room.Acquire(context.Background(), room) // a build takes seconds
	full, w.batch, w.postings = w.batch, nil, 0
	return full, room
}

func (w *Writer) write(documents []*document) error {
	if len(documents) == 0 {
		return nil
	}
	engine, err := w.open()
	if err != nil {
		return err
	}
	var text, caption, members scratch
	batch := bleveapi.NewBatch()
	for _, d := range documents {
		d.text.scratch, d.caption.scratch, d.members.scratch = &text, &caption, &members
		batch.Update(d)
	}
	if err := engine.Batch(batch); err != nil {
		return fmt.Errorf("検索索引に書き込めません: %w", err)
	}
	return nil
}

// Finish writes what is left and closes the index. It then opens it again, as a reader would, and
// checks that it holds that many provisions.
func (w *Writer) Finish(ctx context.Context, provisions int) error {
	if len(w.waiting) > 0 {
		w.batch = append(w.batch, newDocument(w.waiting))
	}
	engine, err := w.open()
	if err == nil {
		err = w.write(w.batch)
	}
	if err == nil && w.extends && len(w.batch) > 0 {
		err = merge(ctx, engine)
	}
	if err == nil { // waits until the merge is on disk
		err = w.index.SetInternal([]byte("provisions"), fmt.Append(nil, provisions))
	}
	if err = errors.Join(err, w.Close(), ctx.Err()); err != nil {
		return err
	}
	if err := w.seal(); err != nil {
		return err
	}
	ix, err := Open(w.path)
	if err != nil {
		return err
	}
	return errors.Join(ix.expect(provisions), ix.Close())
}

// merge joins the small segments. When a merge fails, as on a full disk, ForceMerge says nothing and
// waits until the index is closed; the error goes only to a channel under this key.
func merge(ctx context.Context, engine *scorch.Scorch) error {
	merged, refused := make(chan error, 1), make(chan error, 1)
	ctx = context.WithValue(ctx, "mergeDone", merged) //nolint:staticcheck,revive // bleve's key is a plain string
	go func() { refused <- engine.ForceMerge(ctx, &smallSegments) }()
	select {
	case err := <-merged:
		return err
	case err := <-refused:
		return err
	}
}

// seal flushes what bleve does not, and lets whoever may read the store read the index: bleve
// creates its files for their owner alone, but a server often runs as another user than the sync.
func (w *Writer) seal() error {
	parent, err := os.Stat(filepath.Dir(w.path))
	if err != nil {
		return err
	}
	return filepath.WalkDir(w.path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			_ = os.Chmod(path, parent.Mode().Perm()) // some file systems have no permissions
			return durable.SyncDir(path)
		}
		_ = os.Chmod(path, parent.Mode().Perm()&0o666)
		if filepath.Ext(path) != ".json" {
			return nil
		}
		f, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
}

// Close releases the index without finishing it. It may be called more than once.
func (w *Writer) Close() error {
	index := w.index
	if w.index = nil; index == nil {
		return nil
	}
	return index.Close()
}
