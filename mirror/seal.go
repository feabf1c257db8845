package mirror

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// seal is the last file written into a generation. bbolt has no checksum over its tree or its free
// list, and a writer that trusted a damaged one would spoil every later generation.
type seal struct {
	Format   int    `json:"format"`
	StoreCRC uint32 `json:"store_crc32c"`
	// Record is the sync record as first published. It stands in for a lost sync_state.json.
	Record Record `json:"record"`
}

func (d Dir) sealPath(generation int) string {
	return filepath.Join(d.GenerationPath(generation), "seal.json")
}

func (d Dir) storeCRC(generation int) (uint32, error) {
	f, err := os.Open(d.StorePath(generation))
	if err != nil {
		return 0, err
	}
	defer func() { _ = f.Close() }()
	sum := crc32.New(castagnoli)
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{f}, make([]byte, 256<<10))
	return sum.Sum32(), err
}

// Seal records a finished draft's checksum, and the record with which it is about to be published.
func (d *Draft) Seal(rec Record) error {
	sum, err := d.dir.storeCRC(d.Generation)
	if err != nil {
		return err
	}
	return durable.Write(d.dir.sealPath(d.Generation), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(seal{Format, sum, rec})
	})
}

func (d Dir) readSeal(generation int) (s seal, err error) {
	data, err := os.ReadFile(d.sealPath(generation))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}

// Verify compares a generation's store with its seal. Without a seal, only a missing store fails.
func (d Dir) Verify(generation int) error {
	sum, err := d.storeCRC(generation)
	if err != nil {
		return asDamage(err)
	}
	s, err := d.readSeal(generation)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return asDamage(fmt.Errorf("%s: %w", d.sealPath(generation), err))
	}
	if s.StoreCRC != sum {
		return fmt.Errorf("%w: %s のチェックサムが合いません", ErrDamaged, d.StorePath(generation))
	}
	return nil
}

// asDamage marks a failure to read a generation's file, unless the file is not to blame.
func asDamage(err error) error {
	other := []error{ErrDamaged, fs.ErrPermission, berrors.ErrTimeout, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.ENOLCK, syscall.ENODEV}
	if err == nil || slices.ContainsFunc(other, func(cause error) bool { return errors.Is(err, cause) }) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// RestoreState writes a missing or unreadable sync_state.json again, from the newest sealed
// generation, and reports whether it did. Days without changes since that generation are forgotten.
func (d Dir) RestoreState() (restored bool, err error) {
	lost := func() bool {
		_, err := d.ReadState()
		_, badDate := errors.AsType[*BadDateError](err)
		return badDate || errors.Is(err, ErrBadState) || errors.Is(err, ErrNoMirror)
	}
	if !lost() || len(d.generations()) == 0 {
		return false, nil
	}
	lock, err := d.takeLock(writerLock)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if !lost() {
		return false, nil
	}
	state, err := d.ReadState()
	if _, badDate := errors.AsType[*BadDateError](err); badDate {
		state.AddFull(state.NewestFull())
		return true, d.writeState(state)
	}
	var sealed []Snapshot
	for _, generation := range slices.Backward(slices.Sorted(slices.Values(d.generations()))) {
		if s, err := d.readSeal(generation); s.Format > Format {
			return false, ErrNewerFormat
		} else if err == nil && len(s.Record.Fulls) > 0 {
			sealed = append(sealed, Snapshot{generation, s.Record})
		}
	}
	if len(sealed) == 0 {
		return false, nil
	}
	if state = (State{Snapshot: sealed[0]}); len(sealed) > 1 {
		state.Previous = &sealed[1]
	}
	return true, d.writeState(state)
}

// OpenCurrent opens the published generation, whatever a writer does meanwhile.
func (d Dir) OpenCurrent() (State, *Store, error) {
	for {
		state, err := d.ReadState()
		if errors.Is(err, ErrNoMirror) {
			_, lost := d.stateToWrite()
			err = cmp.Or(lost, err)
		}
		if err != nil {
			return state, nil, err
		}
		store, err := d.OpenStore(state.Generation)
		// Once it is open no writer removes it, but one may have been about to.
		if now, _ := d.ReadState(); now.Generation == state.Generation {
			return state, store, err
		}
		if err == nil {
			_ = store.Close()
		}
	}
}
