package mirror_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// publishEmpty publishes one more generation, with nothing in it.
func publishEmpty(t *testing.T, dir mirror.Dir) {
	t.Helper()
	w, err := dir.Lock()
	succeed(t, err)
	draft, err := w.Begin()
	succeed(t, err)
	next := mirror.Snapshot{Generation: draft.Generation}
	next.AddFull("2026-03-01")
	succeed(t, draft.Touch(), draft.Finish(), w.Publish(next), draft.Close(), w.Close())
}

func wantGenerations(t *testing.T, dir mirror.Dir, want ...int) {
	t.Helper()
	got, err := filepath.Glob(filepath.Join(string(dir), "gen-*"))
	if err != nil || !slices.EqualFunc(got, want, func(path string, n int) bool { return path == dir.GenerationPath(n) }) {
		t.Fatalf("generations %v (%v), want %v", got, err, want)
	}
}

func TestAWriterKeepsTheCurrentThePreviousAndTheOpenGenerations(t *testing.T) {
	dir := mirror.Dir(t.TempDir())
	publishEmpty(t, dir)
	reader, err := dir.OpenStore(1)
	succeed(t, err)
	for range 3 {
		publishEmpty(t, dir)
	}
	wantGenerations(t, dir, 1, 3, 4)
	mine := filepath.Join(string(dir), "notes.txt")
	succeed(t, reader.Close(), os.Mkdir(dir.GenerationPath(5), 0o750), os.WriteFile(mine, nil, 0o600))
	publishEmpty(t, dir)
	wantGenerations(t, dir, 4, 5)
	_, err = os.Stat(mine)
	succeed(t, err)
}

func TestAWriterLeavesAloneAMirrorWithoutItsState(t *testing.T) {
	dir := mirror.Dir(t.TempDir())
	publishEmpty(t, dir)
	publishEmpty(t, dir)
	succeed(t, os.Remove(dir.StatePath()))
	if _, err := dir.Lock(); !errors.Is(err, mirror.ErrBadState) {
		t.Errorf("error %v", err)
	}
	wantGenerations(t, dir, 1, 2)
}
