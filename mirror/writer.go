package mirror

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// ErrBusy means that another process is writing the mirror.
var ErrBusy = errors.New("別のプロセスがこのミラーを更新中です。終わってからやり直してください")

const (
	writerLock = "writer.lock"
	daemonLock = "daemon.lock"
)

// Writer holds a mirror's one write lock. The kernel releases it if the process dies.
type Writer struct {
	Dir Dir
	// State is the published state. Its Generation is 0 until the first is published.
	State State

	lock, announcing *flock.Flock
}

// Lock takes the write lock or fails at once with ErrBusy, and removes what an interrupted writer
// left. It creates the folder if need be, but leaves alone a mirror that it cannot read.
func (d Dir) Lock() (*Writer, error) {
	if _, err := d.stateToWrite(); err != nil {
		return nil, err
	}
	lock, err := d.tryLock(writerLock)
	if err != nil {
		return nil, err
	}
	w := &Writer{Dir: d, lock: lock}
	if w.State, err = d.stateToWrite(); err == nil && w.State.Generation == 0 {
		// A sealed first generation is whole, and may have lost its state rather than never had one.
		if s, unsealed := d.readSeal(1); unsealed == nil && s.Format <= Format && len(s.Record.Fulls) > 0 {
			err = w.Publish(Snapshot{1, s.Record})
		}
	}
	if err != nil {
		return nil, errors.Join(err, w.lock.Unlock())
	}
	w.sweep()
	return w, nil
}

// LockDaemon claims the mirror for one daemon, or fails at once with ErrBusy. It keeps no writer out.
func (d Dir) LockDaemon() (release func(), err error) {
	if _, err := d.stateToWrite(); err != nil && !IsDamage(err) { // a daemon repairs damage
		return nil, err
	}
	lock, err := d.tryLock(daemonLock)
	return func() { _ = lock.Unlock() }, err
}

func (d Dir) tryLock(name string) (*flock.Flock, error) {
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return nil, fmt.Errorf("ミラーのフォルダーを作れません: %w", err)
	}
	return d.takeLock(name)
}

func (d Dir) takeLock(name string) (*flock.Flock, error) {
	// Opening it for writing is what shows a read-only mirror before any work is done.
	lock := flock.New(filepath.Join(string(d), name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("ミラーに書き込めません: %w", err)
	} else if !locked {
		return nil, ErrBusy
	}
	return lock, nil
}

func (d Dir) stateToWrite() (State, error) {
	state, err := d.ReadState()
	var badDate *BadDateError
	switch {
	case errors.As(err, &badDate): // ReadState has derived it again, so the next write mends it
	case errors.Is(err, ErrNoMirror):
		// Generation 1 may be an interrupted first import. A later one was published, and sweeping
		// it away for want of its state would lose history that cannot be downloaded again.
		for _, generation := range d.generations() {
			if generation > 1 {
				return state, fmt.Errorf("%w: %s があるのに、このファイルがありません", ErrBadState, d.GenerationPath(generation))
			}
		}
	case err != nil:
		return state, err
	}
	return state, nil
}

// Close releases the lock.
func (w *Writer) Close() error {
	w.endAnnouncing()
	return w.lock.Unlock()
}

// Publish commits a generation with its record. With the current generation, it writes nothing but
// sync_state.json.
func (w *Writer) Publish(next Snapshot) error { return w.commit(w.stateAfter(next)) }

func (w *Writer) stateAfter(next Snapshot) State {
	state := State{Format: Format, Snapshot: next, Previous: w.State.Previous, RolledBackAt: w.State.RolledBackAt}
	if current := w.State.Snapshot; current.Generation != 0 && current.Generation != next.Generation {
		state.Previous = &current
	}
	return state
}

// Rollback returns to the previous generation. The one that it leaves becomes the previous, so a
// second rollback undoes the first.
func (w *Writer) Rollback(now time.Time) error {
	if w.State.Previous == nil {
		return errors.New("戻れる前の世代がありません")
	}
	if err := w.Dir.Verify(w.State.Previous.Generation); err != nil {
		return fmt.Errorf("前の世代に戻れません: %s", err.Error()) // not ErrDamaged: the published one may be sound
	}
	store, err := w.Dir.OpenStore(w.State.Previous.Generation)
	if err != nil {
		return fmt.Errorf("前の世代に戻れません: %w", err)
	}
	state := w.stateAfter(*w.State.Previous)
	state.RolledBackAt = Timestamp(now)
	return errors.Join(w.commit(state), store.Close())
}

func (w *Writer) commit(state State) error {
	if err := w.Dir.writeState(state); err != nil {
		return err
	}
	w.State = state
	w.sweep()
	return nil
}

func (d Dir) generations() []int {
	entries, _ := os.ReadDir(string(d)) // a folder that cannot be listed has nothing to sweep
	var found []int
	for _, entry := range entries {
		var generation int
		if _, err := fmt.Sscanf(entry.Name(), "gen-%d", &generation); err == nil && filepath.Base(d.GenerationPath(generation)) == entry.Name() {
			found = append(found, generation)
		}
	}
	return found
}

// sweep removes every generation but the current one, the previous one and those that a reader
// holds open. What it cannot remove is left for the next writer.
func (w *Writer) sweep() {
	const trash = ".removed"
	for _, generation := range w.Dir.generations() {
		if generation == w.State.Generation || w.State.Previous != nil && generation == w.State.Previous.Generation {
			continue
		}
		if !w.Dir.hasReader(generation) {
			_ = os.Rename(w.Dir.GenerationPath(generation), w.Dir.GenerationPath(generation)+trash)
		}
	}
	entries, _ := os.ReadDir(string(w.Dir))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "gen-") && strings.HasSuffix(name, trash) || durable.IsTemp(name) {
			_ = os.RemoveAll(filepath.Join(string(w.Dir), name))
		}
	}
}

// hasReader reports whether a generation's store is open, as bbolt then holds a shared lock on it.
// On Windows it is renaming the folder that fails.
func (d Dir) hasReader(generation int) bool { return isLocked(d.StorePath(generation)) }

func isLocked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	locked, err := probe.TryLock()
	_ = probe.Unlock()
	return !locked && err == nil
}
