package mirror

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

// RestoreState writes sync_state.json again from the newest sealed generation, and reports whether it
// did. It does so if the file is missing or damaged, or knows nothing of that generation, which a
// writer would therefore remove. Days without changes since that generation are forgotten.
func (d Dir) RestoreState() (restored bool, err error) {
	if len(d.generations()) == 0 || !d.stateIsLost() {
		return false, nil
	}
	lock, err := d.takeLock(writerLock)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if !d.stateIsLost() {
		return false, nil
	}
	state, err := d.ReadState()
	if _, badDate := errors.AsType[*BadDateError](err); badDate && !d.hasSealedBeyond(state) {
		return true, d.writeState(state)
	}
	sealed, unreadable, err := d.sealedGenerations()
	if len(sealed) == 0 || err != nil {
		return false, err
	}
	for _, generation := range unreadable {
		// Its laws may be whole, and are newer than those kept. No writer removes it under this name.
		if path := d.GenerationPath(generation); generation > sealed[0].Generation {
			if err := os.Rename(path, path+".kept"); err != nil {
				return false, err
			}
		}
	}
	state = State{Snapshot: sealed[0]}
	if len(sealed) > 1 {
		state.Previous = &sealed[1]
	}
	return true, d.writeState(state)
}

func (d Dir) stateIsLost() bool {
	state, err := d.ReadState()
	_, badDate := errors.AsType[*BadDateError](err)
	return badDate || errors.Is(err, ErrBadState) || errors.Is(err, ErrNoMirror) || err == nil && d.hasSealedBeyond(state)
}

// sealedGenerations returns the finished generations, newest first, and those whose seal is damaged.
func (d Dir) sealedGenerations() (sealed []Snapshot, unreadable []int, err error) {
	for _, generation := range slices.Backward(slices.Sorted(slices.Values(d.generations()))) {
		s, err := d.readSeal(generation)
		switch {
		case s.Format > Format:
			return nil, nil, ErrNewerFormat
		case err == nil && len(s.Record.Fulls) > 0:
			sealed = append(sealed, Snapshot{generation, s.Record})
		case !errors.Is(err, fs.ErrNotExist):
			unreadable = append(unreadable, generation)
		}
	}
	return sealed, unreadable, nil
}

// hasSealedBeyond reports whether a finished generation is newer than both that a state names.
func (d Dir) hasSealedBeyond(state State) bool {
	sealed, _, _ := d.sealedGenerations()
	return len(sealed) > 0 && sealed[0].Generation > state.Generation && (state.Previous == nil || sealed[0].Generation > state.Previous.Generation)
}
