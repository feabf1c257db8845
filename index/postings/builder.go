package postings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	bleveapi "github.com/blevesearch/bleve_index_api"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// FullSegment is the number of groups from which a segment is left alone. Smaller ones, such as a
// daily sync adds, are merged, so that search time does not grow with the number of syncs.
const FullSegment = 32

var smallSegments = mergeplan.MergePlanOptions{
	MaxSegmentsPerTier: 2, MaxSegmentSize: 2 * FullSegment, TierGrowth: 4, SegmentsPerMergeTask: 10,
	FloorSegmentSize: FullSegment, MaxSegmentFileSize: mergeplan.DefaultMergePlanOptions.MaxSegmentFileSize,
}

// Builder writes an index. Write is safe for concurrent use.
type Builder struct {
	path  string
	open  func() (*scorch.Scorch, error)
	index bleve.Index
}

// NewBuilder returns a builder for an index at path that starts as a copy of the one at base, or empty
// if base is "". The base must not be Legacy. It touches no file until it has something to write.
func NewBuilder(base, path string) *Builder {
	b := &Builder{path: path}
	b.open = sync.OnceValues(func() (engine *scorch.Scorch, err error) {
		defer mirror.Guard(&err)()
		index, err := openForWriting(base, path)
		if err != nil {
			return nil, fmt.Errorf("検索索引を用意できません: %w", err)
		}
		b.index = index
		return engineOf(index)
	})
	return b
}

func openForWriting(base, path string) (bleve.Index, error) {
	// With this segment size none is eligible, so merges happen only when Merge asks.
	config := map[string]any{"scorchMergePlanOptions": map[string]any{"MaxSegmentSize": 2}}
	if base == "" {
		return bleve.NewUsing(path, bleve.NewIndexMapping(), scorch.Name, scorch.Name, config)
	}
	if err := clone(base, path); err != nil {
		return nil, err
	}
	return bleve.OpenUsing(path, config)
}

// clone copies an index. Segments never change, so they are linked where the file system allows.
func clone(base, path string) error {
	return filepath.WalkDir(base, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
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

// Write adds the groups as one segment.
func (b *Builder) Write(groups []*Group) error {
	engine, err := b.open()
	if err != nil {
		return err
	}
	var shared scratch
	batch := bleveapi.NewBatch()
	for _, g := range groups {
		batch.Update(&document{field{g, &shared}})
	}
	if err := engine.Batch(batch); err != nil {
		return fmt.Errorf("検索索引に書き込めません: %w", err)
	}
	return nil
}

// mergeDoneKey names, in a context, the channel on which bleve reports a merge's end. When a merge
// fails, as on a full disk, ForceMerge itself says nothing and waits until the index is closed.
const mergeDoneKey = "mergeDone"

// Merge joins the small segments.
func (b *Builder) Merge(ctx context.Context) error {
	engine, err := b.open()
	if err != nil {
		return err
	}
	merged, refused := make(chan error, 1), make(chan error, 1)
	ctx = context.WithValue(ctx, mergeDoneKey, merged) //nolint:staticcheck,revive // bleve's key is a plain string
	go func() { refused <- engine.ForceMerge(ctx, &smallSegments) }()
	select {
	case err := <-merged:
		return err
	case err := <-refused:
		return err
	}
}

// Finish records that the index holds that many provisions, closes it, and flushes it to the disk.
func (b *Builder) Finish(provisions int) error {
	engine, err := b.open()
	if err != nil {
		return err
	}
	batch := bleveapi.NewBatch()
	batch.SetInternal([]byte(versionKey), []byte(version))
	batch.SetInternal([]byte(provisionsKey), []byte(strconv.Itoa(provisions)))
	err = engine.Batch(batch) // waits until any merge is on disk
	if err := errors.Join(err, b.Close()); err != nil {
		return err
	}
	return b.seal()
}

// seal flushes what bleve does not, and lets whoever may read the store read the index: bleve
// creates its files for their owner alone, but a server often runs as another user than the sync.
func (b *Builder) seal() error {
	parent, err := os.Stat(filepath.Dir(b.path))
	if err != nil {
		return err
	}
	return filepath.WalkDir(b.path, func(path string, entry fs.DirEntry, err error) error {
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
func (b *Builder) Close() error {
	index := b.index
	if index == nil {
		return nil
	}
	b.index = nil
	return index.Close()
}
