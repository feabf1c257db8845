package sync

import (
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
	graph  graph
}

// Begin starts an update. Call Close when done, whether or not it was committed.
func Begin(w *mirror.Writer) (*Update, error) {
	draft, err := w.Begin()
	if err != nil {
		return nil, errors.Join(err, draft.Close())
	}
	base := ""
	if w.State.Generation != 0 {
		base = w.Dir.IndexPath(w.State.Generation)
	}
	return &Update{Record: w.State.Record, writer: w, draft: draft, index: index.NewWriter(base, w.Dir.IndexPath(draft.Generation))}, nil
}

// Commit publishes the update. If no law changed, it writes only the sync record.
func (u *Update) Commit(ctx context.Context) error {
	next := mirror.Snapshot{Generation: u.writer.State.Generation, Record: u.Record}
	if u.draft.Changed() {
		if err := u.settleGraph(ctx); err != nil {
			return err
		}
		store, err := u.draft.Store()
		if err != nil {
			return err
		}
		provisions, err := store.CountProvisions()
		if err != nil {
			return err
		}
		stored := make(chan error, 1)
		go func() { stored <- u.draft.Finish() }() // one waits for the disk while the other computes
		if err := errors.Join(u.index.Finish(ctx, provisions), <-stored); err != nil {
			return err
		}
		next.Generation = u.draft.Generation
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return u.writer.Publish(next)
}

// Close releases the update's files, and discards them unless it was committed.
func (u *Update) Close() error { return errors.Join(u.index.Close(), u.draft.Close()) }
