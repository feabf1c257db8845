package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	gosync "sync"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

// ErrNeedsFull is the state of a mirror whose repair could not bring back every law.
var ErrNeedsFull = errors.New("修復で戻せなかった法令があります。全件の zip かバンドルを取り込むと戻ります")

// ErrNothingLeft means that a repair could read no law at all, and so changed nothing.
var ErrNothingLeft = errors.New("読める法令が 1 つも残っていません")

// lostText is why a revision is unreadable after a repair. Like any such revision, a sync asks for it again.
const lostText = "保存した本文が壊れていました"

// Repaired is what a repair did.
type Repaired struct {
	// State says that sync_state.json was written again.
	State bool
	Found Health
	// Lost are the revisions whose text no generation could give.
	Lost   []law.RevisionID
	Record mirror.Record
}

// Repair mends what Check finds, with no network. A damaged index is built again from the store. A
// damaged store is replaced by one with all that it, or the previous generation, can still give.
func (s *Syncer) Repair(ctx context.Context) (done Repaired, err error) {
	if done.State, err = s.Dir.RestoreState(); err != nil {
		return done, err
	}
	if done.Found, err = s.Check(ctx); err != nil || done.Found.Sound() && TablesAreCurrent(&done.Found.Record) {
		done.Record = done.Found.Record
		return done, err
	}
	w, err := s.Dir.Lock()
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	base := w.State.Generation // the update sees to its index and graph
	if len(done.Found.Store) > 0 {
		base = 0
	}
	u, err := beginFrom(w, base)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, u.Close()) }()
	if u.fresh {
		if done.Lost, err = u.salvage(ctx); err != nil {
			return done, err
		}
	}
	err = u.Commit(ctx)
	done.Record = u.Record
	return done, err
}

// reindex gives a new index the provisions of the published store.
func (u *Update) reindex(ctx context.Context) (err error) {
	store, err := u.writer.Dir.OpenStore(u.writer.State.Generation)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	places, err := store.Places()
	if err != nil {
		return err
	}
	const perJob = 200
	group, ctx := newWorkers(ctx)
	for first := 0; first < len(places); first += perJob {
		group.Go(func() error {
			reader := store.Provisions()
			var provisions []mirror.NewProvision
			for i := first; i < min(first+perJob, len(places)); i++ {
				id := mirror.ProvisionID(i)
				xml, err := reader.XML(id)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				node, err := law.ParseProvision(xml, places[i])
				if err != nil {
					return err
				}
				provisions = append(provisions, mirror.NewProvision{ID: id, Node: node})
			}
			return u.index.Add(provisions...)
		})
	}
	return group.Wait()
}

// remains is what can be read of a generation that may be damaged. Its store is nil if it cannot be opened.
type remains struct {
	store *mirror.Store
	texts map[string][]law.RevisionID
	laws  map[string]*mirror.Law
	whole bool // no law's record is lost
}

func openRemains(dir mirror.Dir, generation int) *remains {
	w := &remains{laws: map[string]*mirror.Law{}}
	store, err := dir.OpenStore(generation)
	if err != nil {
		return w
	}
	w.store = store
	w.texts, w.whole = store.Inventory()
	w.whole = w.whole && dir.IsLatest(generation, store)
	for id := range w.texts {
		if l, err := store.Law(id); err == nil {
			w.laws[id] = l
		} else {
			w.whole = false
		}
	}
	return w
}

// salvage fills a fresh update from the published generation and the one before it.
func (u *Update) salvage(ctx context.Context) (lost []law.RevisionID, err error) {
	state := &u.writer.State
	current, previous := openRemains(u.writer.Dir, state.Generation), &remains{}
	if state.Previous != nil {
		previous = openRemains(u.writer.Dir, state.Previous.Generation)
	}
	var stores []*mirror.Store
	for _, w := range []*remains{current, previous} {
		if w.store != nil {
			stores = append(stores, w.store)
			defer func() { err = errors.Join(err, w.store.Close()) }()
		}
	}
	laws := current.laws
	switch {
	case current.whole:
	case previous.whole && state.Previous.Generation < state.Generation: // not one that was rolled back
		// Some laws are now as they were then, so only what was true then can be claimed.
		laws, u.Record = maps.Clone(previous.laws), state.Previous.Record
		maps.Copy(laws, current.laws)
	default:
		u.Record.Retreat()
	}
	if err := u.salvageRegister(current.store, previous.store); err != nil {
		return nil, err
	}
	for id, texts := range current.texts {
		if current.laws[id] == nil {
			laws[id] = withUnlisted(cmp.Or(laws[id], &mirror.Law{ID: id}), texts, current.store, u.Record.NewestFull())
		}
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(laws)), func(l *mirror.Law) bool { return len(l.Revisions) > 0 }) {
		return nil, fmt.Errorf("%w。%s は何も変えていません。バックアップを戻すか、HOUKI_EGOV_DB_PATH で別の場所を指定して、バンドルか全件の zip を取り込んでください", ErrNothingLeft, u.writer.Dir)
	}
	var mu gosync.Mutex
	group, ctx := newWorkers(ctx)
	for _, id := range slices.Sorted(maps.Keys(laws)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			gone, err := u.salvageLaw(laws[id], stores)
			mu.Lock()
			defer mu.Unlock()
			lost = append(lost, gone...)
			return err
		})
	}
	err = group.Wait()
	slices.Sort(lost)
	return lost, err
}

// salvageRegister carries over the list of all titles. One from the previous generation has no date,
// so the next sync reads it again.
func (u *Update) salvageRegister(stores ...*mirror.Store) error {
	for _, store := range stores {
		if store != nil {
			if register, err := store.Register(); err == nil && len(register) > 0 {
				return u.draft.PutRegister(register)
			}
		}
		u.Record.RegisterOn = ""
	}
	return nil
}

// withUnlisted adds the texts whose record is lost. Nothing says any more whether they took effect,
// so they count as withdrawn until an archive lists them again.
func withUnlisted(l *mirror.Law, texts []law.RevisionID, store *mirror.Store, heard law.Day) *mirror.Law {
	reader := store.NewPass().Law()
	for _, id := range texts {
		if l.Revision(id) != nil {
			continue
		}
		if pieces, err := reader.Read(id, law.Hash{}); err == nil {
			l.Revisions = append(l.Revisions, mirror.Revision{ID: id, Listing: mirror.Listing{Flagged: true}, FirstListed: heard, Text: mirror.Text{Hash: pieces.Hash}})
		}
	}
	return l
}

func (u *Update) salvageLaw(l *mirror.Law, stores []*mirror.Store) (lost []law.RevisionID, err error) {
	readers := make([]*mirror.PieceReader, len(stores))
	for i, store := range stores {
		readers[i] = store.NewPass().Law()
	}
	theirs, texts := &bundle.Law{Law: l, Enclosed: map[law.RevisionID]law.Day{}}, map[law.RevisionID]*mirror.Pieces{}
	for i := range l.Revisions {
		r := &l.Revisions[i]
		for n := 0; n < len(stores) && r.Stored() && texts[r.ID] == nil; n++ {
			texts[r.ID], _ = readers[n].Read(r.ID, r.Hash)
			theirs.Enclosed[r.ID], _ = stores[n].Arrival(r) // it has a safe default
		}
		if r.Stored() && texts[r.ID] == nil {
			r.Text, lost = mirror.Text{Unreadable: lostText, UnreadableOn: max(r.TextOn, r.UnreadableOn)}, append(lost, r.ID)
		}
	}
	_, err = u.mergeLaw(theirs, func(r *mirror.Revision) (string, error) { return texts[r.ID].XML(), nil })
	return lost, err
}
