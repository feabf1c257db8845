package mirror

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Stamp is how some files looked at one time. A missing file is nil.
type Stamp []os.FileInfo

// StampOf looks at files without reading them.
func StampOf(paths ...string) Stamp {
	stamp := make(Stamp, len(paths))
	for i, path := range paths {
		stamp[i], _ = os.Stat(path)
	}
	return stamp
}

// Same reports whether no file has been written, replaced, removed or added between two stamps.
func (s Stamp) Same(other Stamp) bool {
	return slices.EqualFunc(s, other, func(a, b os.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
	})
}

// IndexPaths returns the files of a generation's search index.
func (d Dir) IndexPaths(generation int) []string {
	paths := d.indexFiles(generation)
	for i, name := range paths {
		paths[i] = filepath.Join(d.IndexPath(generation), name)
	}
	return paths
}

// reverifyAfter bounds how long damage that leaves a file's time and size alone goes unnoticed.
const reverifyAfter = 24 * time.Hour

// Monitor says whether the published generation is as it was sealed. It reads the generation again only
// when one of its files has changed, when it is told to doubt, or after a day, so it can be asked often.
// It is safe for concurrent use.
type Monitor struct {
	Dir Dir
	// CheckIndex opens an index whose checksums match, and counts its provisions. It finds what format 1
	// has no checksum for, such as a missing segment.
	CheckIndex func(path string, provisions int) error

	doubted  atomic.Bool
	mu       sync.Mutex
	stamp    Stamp
	verified time.Time
	damage   error
}

// Doubt makes the next Check read the files, as when a call has met damage.
func (m *Monitor) Doubt() { m.doubted.Store(true) }

// Check returns why the mirror cannot be opened, or else its damage, or nil.
func (m *Monitor) Check() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	state, store, err := m.Dir.OpenCurrent()
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }() // until then, no writer removes the generation
	generation := state.Generation
	stamp := StampOf(append(m.Dir.IndexPaths(generation), m.Dir.StorePath(generation), m.Dir.sealPath(generation))...)
	doubted := m.doubted.Swap(false) && m.damage == nil
	if doubted || !stamp.Same(m.stamp) || time.Since(m.verified) > reverifyAfter {
		m.damage = m.verify(generation, store)
		m.stamp, m.verified = stamp, time.Now()
	}
	if m.damage != nil && !IsDamage(m.damage) {
		m.stamp = nil // such as too many open files, which may pass
	}
	return m.damage
}

func (m *Monitor) verify(generation int, store *Store) error {
	if err := errors.Join(m.Dir.Verify(generation), m.Dir.VerifyIndex(generation)); err != nil {
		return err
	}
	provisions, err := store.CountProvisions()
	if err != nil {
		return err
	}
	return asDamage(m.CheckIndex(m.Dir.IndexPath(generation), provisions))
}
