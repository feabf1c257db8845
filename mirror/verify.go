package mirror

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"
	"golang.org/x/sync/errgroup"
)

var errChecksum = errors.New("チェックサムが合いません")

// ErrStoreIncomplete is a store that is missing or cut short, as one is while it is being copied.
var ErrStoreIncomplete = fmt.Errorf("%w: mirror.db がないか、途中で切れています", ErrDamaged)

// OpenCurrent opens the published generation, whatever a writer does meanwhile. It checks all that
// every read of the store relies on, which takes only a few pages.
func (d Dir) OpenCurrent() (State, *Store, error) {
	for {
		before := StampOf(d.StatePath())
		state, store, err := d.openPublished()
		// Once it is open no writer removes it, but one may have been about to.
		if before.Same(StampOf(d.StatePath())) {
			return state, store, err
		}
		if err == nil {
			_ = store.Close()
		}
	}
}

func (d Dir) openPublished() (State, *Store, error) {
	state, err := d.ReadState()
	if errors.Is(err, ErrNoMirror) {
		_, lost := d.stateToWrite()
		err = cmp.Or(lost, d.building(), err)
	}
	if err != nil {
		return state, nil, err
	}
	store, err := d.OpenStore(state.Generation)
	if err != nil {
		if info, statErr := os.Stat(d.StorePath(state.Generation)); errors.Is(statErr, fs.ErrNotExist) || statErr == nil && info.Size() < minStoreBytes {
			err = ErrStoreIncomplete
		}
		return state, nil, err
	}
	if err := d.verifyRoot(state.Generation, store); err != nil {
		return state, nil, errors.Join(err, store.Close())
	}
	return state, store, nil
}

// minStoreBytes is what the four pages of an empty store take.
const minStoreBytes = 4 * 32 << 10

// format1Buckets are all that a store has whose seal does not cover them.
var format1Buckets = []string{"laws", "names", "skeletons", "frames", "blocks", "arrivals", "citations", "citers", "links", "cited"}

// verifyRoot checks that a store has its full length and that its list of buckets is the sealed one.
func (d Dir) verifyRoot(generation int, store *Store) error {
	if info, err := store.pages.file.Stat(); err == nil && info.Size() < store.pages.fileSize {
		return ErrStoreIncomplete
	}
	s, err := d.readSeal(generation)
	if errors.Is(err, fs.ErrNotExist) {
		s, err = seal{}, nil
	}
	if err != nil {
		return asDamage(err)
	}
	sum, err := store.bucketsCRC()
	sound := sum == s.BucketsCRC
	if s.Index == nil {
		sound = store.pages.metaIsWhole()
		headers, _ := store.pages.buckets()
		for name := range headers {
			sound = sound && (s.Format != 1 || slices.Contains(format1Buckets, name))
		}
	}
	if err == nil && !sound {
		err = errChecksum
	}
	if err != nil {
		return asDamage(fmt.Errorf("%s の先頭: %w", d.StorePath(generation), err))
	}
	return nil
}

// IsLatest reports whether a store is open at its last transaction, which damage to its first pages
// can hide. The store is that generation's.
func (d Dir) IsLatest(generation int, store *Store) bool {
	return store.pages.metaIsWhole() || d.verifyRoot(generation, store) == nil
}

// Verify compares all of a generation's store with its seal. Without a seal, only a missing store fails.
func (d Dir) Verify(generation int) error {
	sum, err := fileCRC(d.StorePath(generation))
	if err != nil {
		return asDamage(err)
	}
	s, err := d.readSeal(generation)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && s.StoreCRC != sum:
		err = fmt.Errorf("%s の%w", d.StorePath(generation), errChecksum)
	}
	return asDamage(err)
}

// VerifyIndex checks every byte of a generation's search index against the seal. Without sealed
// checksums, it checks each segment against the one at its end.
func (d Dir) VerifyIndex(generation int) error {
	s, err := d.readSeal(generation)
	names, check := slices.Sorted(maps.Keys(s.Index)), func(name, path string) error {
		sum, err := fileCRC(path)
		if err == nil && sum != s.Index[name] {
			return errChecksum
		}
		return err
	}
	if err != nil || s.Index == nil {
		names, check = d.indexFiles(generation), verifySegment
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range names {
		group.Go(func() error {
			path := filepath.Join(d.IndexPath(generation), name)
			if err := check(name, path); err != nil {
				return asDamage(fmt.Errorf("検索索引が壊れています: %s: %w", path, err))
			}
			return nil
		})
	}
	return group.Wait()
}

// verifySegment compares a bleve segment with the CRC-32 in its last four bytes. Other files pass.
func verifySegment(name, path string) error {
	if filepath.Ext(name) != ".zap" {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	sum, err := readCRC(io.LimitReader(f, info.Size()-crc32.Size), crc32.IEEETable)
	var written uint32
	if err = cmp.Or(err, binary.Read(f, binary.BigEndian, &written)); err == nil && written != sum {
		return errChecksum
	}
	return err
}

// asDamage marks a failure to read a generation's file, unless the file is not to blame.
func asDamage(err error) error {
	other := []error{ErrDamaged, fs.ErrPermission, berrors.ErrTimeout, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.ENOLCK, syscall.ENODEV}
	if err == nil || slices.ContainsFunc(other, func(cause error) bool { return errors.Is(err, cause) }) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}
