package mirror

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Check reads all of the store, and returns what is wrong with it in a fixed order. derived checks
// a law's rows in the derived tables.
func (s *Store) Check(ctx context.Context, derived func(*Law) error) (faults []error) {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	check := func(part func() error) {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			if err := part(); err != nil {
				mu.Lock()
				defer mu.Unlock()
				faults = append(faults, asDamage(err))
			}
			return nil
		})
	}
	check(func() error { return s.EachProvision(func(ProvisionID, string) error { return ctx.Err() }) })
	for _, bucket := range []string{lawsBucket, namesBucket, skeletonsBucket, framesBucket, arrivalsBucket, registerBucket, citationsBucket, citersBucket, linksBucket, citedBucket, termsBucket, transitionsBucket} {
		check(func() error { return s.scan(bucket, "", func(_, _ []byte) error { return nil }) })
	}
	inventory, _ := s.Inventory() // the scans report what it could not walk
	pass := s.NewPass()
	for _, id := range slices.Sorted(maps.Keys(inventory)) {
		check(func() error { return s.checkLaw(id, inventory[id], pass.Law(), derived) })
	}
	_ = group.Wait()
	slices.SortFunc(faults, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })
}

// checkLaw returns the first fault in a law, its texts, its names or its derived rows.
func (s *Store) checkLaw(id string, texts []law.RevisionID, pieces *PieceReader, derived func(*Law) error) error {
	l, err := s.Law(id)
	if err != nil {
		return err
	}
	for _, text := range texts {
		if r := l.Revision(text); r == nil || !r.Stored() {
			return fmt.Errorf("%s の本文はありますが、法令の記録に載っていません", text)
		}
	}
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if !r.Stored() {
			continue
		}
		if _, err := pieces.Read(r.ID, r.Hash); err != nil {
			return fmt.Errorf("%s %w", r.Title, err)
		}
	}
	for _, key := range l.nameKeys() {
		if err := s.get(namesBucket, key+"\x00"+id, func([]byte) error { return nil }); err != nil {
			return fmt.Errorf("%s を名前 %q で引けません", id, key)
		}
	}
	return derived(l)
}

// Inventory returns the id of every law of which a store has a trace, with the revisions that have a
// skeleton. It passes over damage, and says whether it saw the list of laws to its end.
func (s *Store) Inventory() (laws map[string][]law.RevisionID, whole bool) {
	laws = map[string][]law.RevisionID{}
	whole = s.eachKey(lawsBucket, func(key string) {
		if law.IsID(key) {
			laws[key] = nil
		}
	})
	s.eachKey(skeletonsBucket, func(key string) {
		if id, ok := law.ParseRevisionID(key); ok && !slices.Contains(laws[id.LawID()], id) {
			// A key that fails its checksum may name a law that never was.
			if s.get(skeletonsBucket, key, func([]byte) error { return nil }) == nil {
				laws[id.LawID()] = append(laws[id.LawID()], id)
			}
		}
	})
	return laws, whole
}

// eachKey walks a bucket. If a damaged page stops it, it also walks from the other end.
func (s *Store) eachKey(bucket string, visit func(key string)) (whole bool) {
	walk := func(first, next func(*bbolt.Cursor) (key, value []byte)) error {
		return s.cursor(bucket, func(c *bbolt.Cursor) error {
			for k, _ := first(c); k != nil; k, _ = next(c) {
				if len(k) > bbolt.MaxKeySize {
					return ErrDamaged
				}
				visit(string(k))
			}
			return nil
		})
	}
	err := walk((*bbolt.Cursor).First, (*bbolt.Cursor).Next)
	if errors.Is(err, ErrDamaged) {
		_ = walk((*bbolt.Cursor).Last, (*bbolt.Cursor).Prev)
	}
	return err == nil
}
