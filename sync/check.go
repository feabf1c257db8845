package sync

import (
	"context"
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// Health is what a check found in the published generation.
type Health struct {
	mirror.Snapshot
	Census mirror.Census
	// Store is the damage to the store, which includes the derived tables, and Index to the search index.
	Store []error
	Index error
}

// Sound reports whether nothing is damaged.
func (h *Health) Sound() bool { return len(h.Store) == 0 && h.Index == nil }

// Check reads all of the published generation. It takes no lock and writes nothing.
func (s *Syncer) Check(ctx context.Context) (h Health, err error) {
	state, store, err := s.Dir.OpenCurrent()
	h.Snapshot = state.Snapshot
	if errors.Is(err, mirror.ErrDamaged) {
		h.Store = []error{err}
		return h, nil
	} else if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	files := make(chan error, 1)
	go func() {
		// If the provisions cannot be counted, the store is damaged and its repair builds a new index.
		if provisions, err := store.CountProvisions(); err == nil {
			h.Index = verifyIndex(s.Dir, state.Generation, provisions)
		}
		files <- s.Dir.Verify(state.Generation)
	}()
	faults := store.Check(ctx, func(l *mirror.Law) error { return checkTables(store, &state.Record, l) })
	if err := <-files; err != nil {
		faults = append(faults, err)
	}
	if laws, err := store.Laws(); err == nil {
		h.Census = state.Census(laws)
	}
	h.Store = faults
	return h, ctx.Err()
}

// Rollback returns to the previous generation, unless its store is damaged.
func (s *Syncer) Rollback() (state mirror.State, err error) {
	if _, err := s.Dir.ReadState(); errors.Is(err, mirror.ErrNoMirror) {
		return state, err
	}
	w, err := s.Dir.Lock()
	if err != nil {
		return state, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := w.Rollback(s.Now()); err != nil {
		return w.State, err
	}
	// Generations share their index segments, and so their damage.
	if err := checkIndex(s.Dir, w.State.Generation); err != nil {
		s.Observer.Warn(fmt.Errorf("戻した世代では検索できません。--repair で直ります: %w", err))
	}
	return w.State, nil
}

func checkIndex(dir mirror.Dir, generation int) error {
	store, err := dir.OpenStore(generation)
	if err != nil {
		return err
	}
	provisions, err := store.CountProvisions()
	if err = errors.Join(err, store.Close()); err != nil {
		return err
	}
	return verifyIndex(dir, generation, provisions)
}

// verifyIndex compares the checksums first, because bleve trusts what it opens.
func verifyIndex(dir mirror.Dir, generation, provisions int) error {
	if err := dir.VerifyIndex(generation); err != nil {
		return err
	}
	return index.Check(dir.IndexPath(generation), provisions)
}
