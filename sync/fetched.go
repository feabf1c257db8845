package sync

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	gosync "sync"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// TakePrefetched moves the texts of those laws from the cache into the mirror. It waits for another
// writer to finish.
func (s *Syncer) TakePrefetched(ctx context.Context, lawIDs []string) error {
	result, err := s.writeWhenFree(ctx, func(r *run) error {
		r.readClock()
		return r.takeHistories(ctx, s.Cache, lawIDs)
	})
	for _, id := range result.stored {
		s.Cache.Remove(cache.XMLKey(id))
	}
	return err
}

// unpin lets the cache evict the texts that the mirror now has. They are not removed, since another
// mirror may share the cache and be yet to take them.
func (s *Syncer) unpin(stored []law.RevisionID) {
	if s.Cache == nil {
		return
	}
	for _, id := range stored {
		s.Cache.Unpin(cache.XMLKey(id))
	}
}

// takePinned takes in every law that has been prefetched into a cache, which may be nil.
func (r *run) takePinned(ctx context.Context, from *cache.Cache) error {
	if from == nil {
		return nil
	}
	return r.takeHistories(ctx, from, from.PinnedLaws())
}

// takeBundledPins is takePinned for the cache in a bundle, as a format-1 mirror wrote it. The real
// cache cannot be rolled back, and so is left alone until the update is published.
func (r *run) takeBundledPins(ctx context.Context, b *bundleFile) error {
	var pins *cache.Cache
	var folder string
	defer func() { _ = os.RemoveAll(folder) }()
	err := b.EachCached(ctx, func(name string, content io.Reader) (err error) {
		if !cache.IsPinned(name) {
			return nil
		}
		if pins == nil {
			if folder, err = os.MkdirTemp(r.TempDir, r.tempPattern("pins")); err != nil {
				return err
			}
			pins = cache.New(folder, cache.Options{})
		}
		return pins.Import(name, content)
	})
	if err != nil {
		return err
	}
	return r.takePinned(ctx, pins)
}

// takeHistories takes in the histories of those laws, and their texts, as far as a cache has them.
func (r *run) takeHistories(ctx context.Context, from *cache.Cache, lawIDs []string) error {
	var mu gosync.Mutex
	group, groupCtx := newWorkers(ctx)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(lawIDs))) {
		group.Go(func() error {
			stored, err := r.takeHistory(groupCtx, from, id)
			mu.Lock()
			defer mu.Unlock()
			r.result.stored = append(r.result.stored, stored...)
			return err
		})
	}
	return group.Wait()
}

// cachedHistory returns a law's history from a cache, with the day on which it was read.
func cachedHistory(from *cache.Cache, lawID string) (history *egov.History, on law.Day) {
	entry, ok := from.Peek(cache.HistoryKey(lawID))
	if !ok || json.Unmarshal(entry.Data, &history) != nil {
		return nil, ""
	}
	return history, law.DayOf(entry.Fetched)
}

// takeHistory takes in one law, and returns the revisions of its history whose text is now stored.
func (r *run) takeHistory(ctx context.Context, from *cache.Cache, lawID string) (stored []law.RevisionID, err error) {
	history, on := cachedHistory(from, lawID)
	l, err := r.draft.Law(lawID)
	if err != nil || history == nil {
		return nil, err
	}
	on = min(on, r.today)
	revisions := describeHistory(history, on, r.Record.NewestFull())
	if !r.takeOrder(l, revisions, on) || len(l.Revisions) == 0 && !canStandAlone(from, history, revisions[0], on) {
		return nil, nil
	}
	for _, said := range revisions {
		if err := cmp.Or(ctx.Err(), r.takeCachedText(from, l, said, on)); err != nil {
			return nil, err
		}
		if !said.needsText(l) {
			stored = append(stored, said.ID)
		}
	}
	if end := endOf(history, on); end != nil && l.Status.On <= on {
		r.takeStatus(l, mirror.StatusOf(*end))
	}
	return stored, r.draft.PutLaw(l)
}

// canStandAlone reports whether a law that no archive has can be kept without passing an earlier text
// off as its last. newest is the newest of its revisions.
func canStandAlone(from *cache.Cache, history *egov.History, newest *described, on law.Day) bool {
	if !newest.past {
		return true
	}
	_, cached := from.Peek(cache.XMLKey(newest.ID))
	return cached && endOf(history, on) != nil
}

// takeCachedText stores a revision's text if the law needs it and the cache has it.
func (r *run) takeCachedText(from *cache.Cache, l *mirror.Law, said *described, on law.Day) error {
	if !said.needsText(l) {
		return nil
	}
	entry, cached := from.Peek(cache.XMLKey(said.ID))
	fetchedOn := min(law.DayOf(entry.Fetched), r.today)
	current := cached && fetchedOn >= dayOfUpdate(said.Updated)
	held := l.Revision(said.ID)
	switch {
	case current, cached && (held == nil || !held.Stored()):
		defer r.room.forBytes(int64(len(entry.Data)))()
		rev := said.enter(l)
		rev.Updated = ""
		if current {
			rev.Updated = said.Updated
		}
		_, err := r.takeFetched(rev, entry.Data, fetchedOn)
		return err
	case !said.past:
		said.await(l, on)
	}
	return nil
}
