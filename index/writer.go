package index

import (
	"context"
	"errors"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"

	"github.com/houki-egov/houki-egov-mcp/index/postings"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const (
	// groupBytes is how much text makes a group. A search decodes a pair's positions in a whole group
	// or not at all, so smaller groups are quicker to search, and larger ones take less disk.
	groupBytes = 1152 << 10
	// Each batch becomes one segment. Merging segments costs as much as building them, so a full import
	// leaves them as they are, and makes them as large as its memory allows: about 16 bytes a character.
	batchGroups   = postings.FullSegment * 5 / 4
	batchBuilders = 2
	// Past this many, the import's own tables need the memory, and batches are built one at a time.
	manyProvisions = 1_200_000
)

// Writer adds provisions to the index of an unpublished generation. It is safe for concurrent use.
type Writer struct {
	path    string
	extends bool
	builder *postings.Builder
	room    *semaphore.Weighted // for building batches

	mu           sync.Mutex
	waiting      []postings.Text // for their group to fill
	waitingBytes int
	batch        []*postings.Group
}

// NewWriter returns a writer for an index at path that starts as a copy of the one at base, or empty
// if base is "". The base must not be Outdated. It touches no file until it has something to write.
func NewWriter(base, path string) *Writer {
	return &Writer{path: path, extends: base != "", builder: postings.NewBuilder(base, path), room: semaphore.NewWeighted(batchBuilders)}
}

// Add indexes provisions. A call that fills a batch also writes it.
func (w *Writer) Add(provisions ...mirror.NewProvision) error {
	texts := make([]postings.Text, len(provisions))
	for i, p := range provisions {
		texts[i] = postings.Text{ID: p.ID, Text: law.CaptionAndBody(p.Node), Caption: utf8.RuneCountInString(law.Caption(p.Node))}
	}
	for _, group := range w.fillGroups(texts) {
		full, room := w.enqueue(postings.Analyze(group), group[0].ID)
		if full == nil {
			continue
		}
		err := w.builder.Write(full)
		w.room.Release(room)
		if err != nil {
			return err
		}
	}
	return nil
}

// fillGroups adds texts to those that wait, and returns the groups that are then full.
func (w *Writer) fillGroups(texts []postings.Text) (full [][]postings.Text) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range texts {
		w.waiting = append(w.waiting, t)
		w.waitingBytes += len(t.Text) + 1
		if w.waitingBytes >= groupBytes {
			full = append(full, slices.Clip(w.waiting))
			w.waiting, w.waitingBytes = nil, 0
		}
	}
	return full
}

// enqueue adds a group to the batch. If that fills it, it waits for room to build it, and returns
// both. It holds the lock meanwhile, so that no further batch piles up.
func (w *Writer) enqueue(g *postings.Group, id mirror.ProvisionID) (full []*postings.Group, room int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batch = append(w.batch, g)
	if len(w.batch) < batchGroups {
		return nil, 0
	}
	room = 1
	if id > manyProvisions {
		room = batchBuilders
	}
	_ = w.room.Acquire(context.Background(), room) // a build takes a second or two
	full, w.batch = w.batch, nil
	return full, room
}

// Finish writes what is left and closes the index. It then opens it again, as a reader would, and
// checks that it holds that many provisions.
func (w *Writer) Finish(ctx context.Context, provisions int) error {
	err := w.writeRest(ctx)
	if err == nil {
		err = w.builder.Finish(provisions)
	}
	if err := errors.Join(err, w.Close(), ctx.Err()); err != nil {
		return err
	}
	ix, err := Open(w.path)
	if err != nil {
		return err
	}
	return errors.Join(ix.expect(provisions), ix.Close())
}

func (w *Writer) writeRest(ctx context.Context) error {
	if len(w.waiting) > 0 {
		w.batch = append(w.batch, postings.Analyze(w.waiting))
	}
	if len(w.batch) == 0 {
		return nil
	}
	if err := w.builder.Write(w.batch); err != nil || !w.extends {
		return err
	}
	return w.builder.Merge(ctx)
}

// Close releases the index without finishing it. It may be called more than once.
func (w *Writer) Close() error { return w.builder.Close() }
