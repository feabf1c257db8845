package sync

import (
	"cmp"
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// Update is one all-or-nothing change to the mirror. Until Commit returns, readers see none of it.
type Update struct {
	// Record starts as the published sync record, and is published with the generation.
	Record mirror.Record

	writer *mirror.Writer
	draft  *mirror.Draft
	index  *index.Writer
	room   room
	// early is the tables while a new mirror's first archive is stored, and started says that it has begun.
	tables, early []table
	started       bool
	// fresh says that it starts from nothing, and badIndex that it starts from a store without a usable index.
	fresh, badIndex bool
}

// Begin starts an update. Call Close when done, whether or not it was committed.
// It refuses a damaged store, and builds a damaged index or an outdated table again.
func Begin(w *mirror.Writer) (*Update, error) { return beginFrom(w, w.State.Generation) }

func beginFrom(w *mirror.Writer, generation int) (*Update, error) {
	indexed := make(chan bool, 1)
	go func() {
		indexed <- generation != 0 && !index.Outdated(w.Dir.IndexPath(generation)) && checkIndex(w.Dir, generation) == nil
	}()
	draft, err := w.BeginFrom(generation)
	u := &Update{Record: w.State.Record, writer: w, draft: draft, tables: newTables(draft), room: newRoom(), fresh: generation == 0}
	base := ""
	if <-indexed {
		base = w.Dir.IndexPath(generation)
	}
	u.badIndex = base == "" && !u.fresh
	if err == nil && (base == "" || !TablesAreCurrent(&u.Record)) {
		err = draft.Touch()
	}
	if err != nil {
		return nil, errors.Join(err, draft.Close())
	}
	u.index = index.NewWriter(base, w.Dir.IndexPath(draft.Generation))
	return u, nil
}

// Commit publishes the update. If no law changed, it writes only the sync record.
func (u *Update) Commit(ctx context.Context) error {
	for _, t := range u.tables {
		current, stored := t.rules(&u.Record)
		*stored = current
	}
	next := mirror.Snapshot{Generation: u.writer.State.Generation, Record: u.Record}
	if u.badIndex {
		if err := u.reindex(ctx); err != nil {
			return err
		}
	}
	if u.draft.Changed() {
		if err := u.finish(ctx); err != nil {
			return err
		}
		next.Generation = u.draft.Generation
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return u.writer.Publish(next)
}

// finish makes the draft a whole generation. The index's last segment is built meanwhile.
func (u *Update) finish(ctx context.Context) error {
	store, err := u.draft.Store()
	if err != nil {
		return err
	}
	provisions, err := store.CountProvisions()
	if err != nil {
		return err
	}
	indexed := make(chan error, 1)
	go func() { indexed <- u.index.Finish(ctx, provisions) }()
	for _, t := range u.tables {
		if err == nil {
			err = t.settle(ctx, store, outdated(t, &u.writer.State.Record) && !u.fresh)
		}
	}
	if err == nil {
		err = u.draft.Finish()
	}
	if err := cmp.Or(err, <-indexed); err != nil {
		return err
	}
	return u.draft.Seal(u.Record)
}

// Close releases the update's files, and discards them unless it was committed.
func (u *Update) Close() error { return errors.Join(u.index.Close(), u.draft.Close()) }
