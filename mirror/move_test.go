package mirror_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

func oldAndNew(t *testing.T) (from, to mirror.Dir) {
	t.Helper()
	from, to = mirror.Dir(filepath.Join(t.TempDir(), "mirror")), mirror.Dir(filepath.Join(t.TempDir(), "data", "mirror"))
	publishEmpty(t, from)
	return from, to
}

func wantMoved(t *testing.T, from, to mirror.Dir) {
	t.Helper()
	move := from.MoveTo(to)
	defer move.Release()
	_, store, err := to.OpenCurrent()
	succeed(t, move.Obstacle, err)
	succeed(t, store.Close())
	left, _ := filepath.Glob(string(from) + "*/*")
	partial, _ := filepath.Glob(string(to) + ".*")
	if move.Dir != to || len(left)+len(partial) > 0 {
		t.Errorf("%+v left %v %v", move, left, partial)
	}
}

func TestAMoveEndsWhereverAnEarlierOneWasKilled(t *testing.T) {
	copyTo := func(t *testing.T, from mirror.Dir, path string) { succeed(t, os.CopyFS(path, os.DirFS(string(from)))) }
	for name, killed := range map[string]func(t *testing.T, from, to mirror.Dir){
		"never":          func(*testing.T, mirror.Dir, mirror.Dir) {},
		"while copying":  func(t *testing.T, from, to mirror.Dir) { copyTo(t, from, string(to)+".moving") },
		"after the copy": func(t *testing.T, from, to mirror.Dir) { copyTo(t, from, string(to)) },
		"while removing": func(t *testing.T, from, to mirror.Dir) {
			copyTo(t, from, string(to))
			succeed(t, os.Rename(string(from), string(from)+".moved"))
		},
		"a download to the new place": func(t *testing.T, _, to mirror.Dir) {
			w, err := to.Lock()
			succeed(t, err, w.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := oldAndNew(t)
			killed(t, from, to)
			wantMoved(t, from, to)
		})
	}
}

func TestAMoveToAnotherFileSystem(t *testing.T) {
	memory, err := os.MkdirTemp("/dev/shm", "mirror") //nolint:usetesting // it must be on another file system
	if err != nil {
		t.Skip("no second file system")
	}
	t.Cleanup(func() { _ = os.RemoveAll(memory) })
	from, _ := oldAndNew(t)
	wantMoved(t, from, mirror.Dir(filepath.Join(memory, "mirror")))
}

func TestAMoveOfALinkKeepsItsTarget(t *testing.T) {
	elsewhere, to := oldAndNew(t)
	from := mirror.Dir(filepath.Join(filepath.Dir(string(elsewhere)), "link"))
	if err := os.Symlink("mirror", string(from)); err != nil {
		t.Skip(err)
	}
	wantMoved(t, from, to)
	wantGenerations(t, elsewhere, 1)
}

func TestAMoveLeavesOneFolderWithTwoNamesAlone(t *testing.T) {
	for name, linkIsOld := range map[string]bool{"the old place links to the new": true, "the new place links to the old": false} {
		t.Run(name, func(t *testing.T) {
			folder, _ := oldAndNew(t)
			link := filepath.Join(t.TempDir(), "link")
			if err := os.Symlink(filepath.Dir(string(folder)), link); err != nil {
				t.Skip(err)
			}
			from, to := folder, mirror.Dir(filepath.Join(link, "mirror"))
			if linkIsOld {
				from, to = to, from
			}
			move := from.MoveTo(to)
			defer move.Release()
			if move.Dir != to || move.Moved || move.Obstacle != nil {
				t.Errorf("%+v", move)
			}
			wantGenerations(t, to, 1)
		})
	}
}

func TestAMirrorInUseIsMovedLater(t *testing.T) {
	for name, use := range map[string]func(*testing.T, mirror.Dir) func(){
		"reader": func(t *testing.T, d mirror.Dir) func() {
			store, err := d.OpenStore(1)
			succeed(t, err)
			return func() { succeed(t, store.Close()) }
		},
		"writer": func(t *testing.T, d mirror.Dir) func() {
			w, err := d.Lock()
			succeed(t, err)
			return func() { succeed(t, w.Close()) }
		},
		"daemon": func(t *testing.T, d mirror.Dir) func() {
			release, err := d.LockDaemon()
			succeed(t, err)
			return release
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := oldAndNew(t)
			end := use(t, from)
			first := from.MoveTo(to)
			end()
			second := from.MoveTo(to) // the first is still running, though it has nothing open
			for _, move := range []mirror.Move{first, second} {
				move.Release()
				if move.Dir != from || !errors.Is(move.Obstacle, mirror.ErrBusy) {
					t.Errorf("%+v", move)
				}
			}
			wantMoved(t, from, to)
		})
	}
}

func TestAMirrorThatCannotMoveStaysWhole(t *testing.T) {
	for name, hinder := range map[string]func(from, to mirror.Dir) error{
		"the old place takes no lock":  func(from, _ mirror.Dir) error { return os.Symlink("no/such/folder", string(from)+".lock") },
		"the new place cannot be made": func(_, to mirror.Dir) error { return os.WriteFile(filepath.Dir(string(to)), nil, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			from, to := oldAndNew(t)
			if err := hinder(from, to); err != nil {
				t.Skip(err)
			}
			move := from.MoveTo(to)
			defer move.Release()
			if move.Dir != from || move.Obstacle == nil || !from.Exists() {
				t.Errorf("%+v", move)
			}
		})
	}
}

func TestAMoveLeavesTwoDifferentMirrorsAlone(t *testing.T) {
	from, to := oldAndNew(t)
	publishEmpty(t, from)
	publishEmpty(t, to)
	if move := from.MoveTo(to); move.Dir != to || !errors.Is(move.Obstacle, mirror.ErrTwoMirrors) {
		t.Errorf("%+v", move)
	}
	wantGenerations(t, from, 1, 2)
}
