package mirror

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// A move leaves a whole mirror under one of its two names at every instant. Within a file system it is
// one rename. Otherwise the copy is made under movingSuffix, compared, and renamed into place, and only
// then is the original renamed to movedSuffix and removed. The next move finishes a killed one.
const (
	movingSuffix = ".moving"
	movedSuffix  = ".moved"
	// moveLockSuffix names a lock beside the old folder. A move holds it alone, and every process that
	// goes on using the old folder shares it.
	moveLockSuffix = ".lock"
)

// ErrTwoMirrors means that a move found another mirror in the new place, and left both alone.
var ErrTwoMirrors = errors.New("新しい場所にも別のミラーがあります")

// Exists reports whether the folder holds a mirror, even a damaged one.
func (d Dir) Exists() bool {
	_, err := os.Stat(d.StatePath())
	return err == nil || slices.ContainsFunc(d.generations(), func(generation int) bool {
		_, err := os.Stat(d.sealPath(generation))
		return err == nil
	})
}

// Or returns d, unless only the other folder holds a mirror or is getting its first.
func (d Dir) Or(other Dir) Dir {
	if !d.Exists() && (other.Exists() || other.isLocked(writerLock)) {
		return other
	}
	return d
}

// Move is how Dir.MoveTo ended.
type Move struct {
	// Dir is the folder to use. If it is the old one, no process moves it until Release.
	Dir   Dir
	Moved bool
	// Obstacle is why a mirror is still in the old folder, or nil. ErrBusy means that it is in use.
	Obstacle error

	lock *flock.Flock
}

// Release ends the use of the folder.
func (m Move) Release() {
	if m.lock != nil {
		_ = m.lock.Unlock()
	}
}

// MoveTo moves the mirror in d, if there is one, to another folder. A mirror that cannot be moved now
// stays whole and usable where it is. If another process is moving it, MoveTo waits for that.
func (d Dir) MoveTo(to Dir) Move {
	_ = os.RemoveAll(string(d) + movedSuffix)
	if !d.Exists() && !d.isLocked(writerLock) || d.isSameFolder(to) {
		return Move{Dir: to}
	}
	m := Move{Obstacle: ErrBusy, lock: flock.New(string(d)+moveLockSuffix, flock.SetPermissions(0o644))}
	alone, err := m.lock.TryLock()
	switch {
	case err != nil:
		m.Obstacle = err
	case alone && d.Exists():
		m.Obstacle = d.moveTo(to)
		m.Moved = m.Obstacle == nil
	}
	m.Release()
	_ = m.lock.RLock() // where that cannot be taken, nobody can move it either
	m.Dir = to.Or(d)
	if m.Dir == to {
		m.Release()
	}
	if m.Dir == to && !d.Exists() {
		m.Obstacle = nil
	}
	return m
}

// isSameFolder reports whether a link or a mount makes two paths one folder. Neither is then a copy
// that can be removed.
func (d Dir) isSameFolder(other Dir) bool {
	one, oneErr := os.Stat(string(d))
	two, twoErr := os.Stat(string(other))
	return oneErr == nil && twoErr == nil && os.SameFile(one, two)
}

func (d Dir) moveTo(to Dir) error {
	if d.isLocked(daemonLock) || slices.ContainsFunc(d.generations(), d.hasReader) {
		return ErrBusy
	}
	// A release that knows nothing of moves takes this lock too.
	writing, err := d.takeLock(writerLock)
	if err != nil {
		return err
	}
	defer func() { _ = writing.Unlock() }()
	if to.Exists() {
		if compareTrees(string(d), string(to)) != nil {
			return ErrTwoMirrors
		}
	} else if renamed, err := d.placeAt(to); renamed || err != nil {
		return err
	}
	_ = writing.Unlock() // Windows renames no folder with an open file
	if err := os.Rename(string(d), string(d)+movedSuffix); err != nil {
		return err
	}
	return os.RemoveAll(string(d) + movedSuffix)
}

// placeAt makes the mirror appear in the other folder, and says whether that took it from d.
func (d Dir) placeAt(to Dir) (renamed bool, err error) {
	parent, partial := filepath.Dir(string(to)), string(to)+movingSuffix
	if err := errors.Join(os.MkdirAll(parent, 0o755), os.RemoveAll(partial), to.vacate()); err != nil {
		return false, err
	}
	if target, err := os.Readlink(string(d)); err == nil { // the user keeps it elsewhere, so only the link moves
		if !filepath.IsAbs(target) {
			target, _ = filepath.EvalSymlinks(string(d))
		}
		return false, os.Symlink(target, string(to))
	}
	if os.Rename(string(d), string(to)) == nil {
		return true, durable.SyncDir(parent)
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := copyTree(string(d), partial); err != nil {
		return false, err
	}
	if err := compareTrees(string(d), partial); err != nil {
		return false, err
	}
	if err := os.Rename(partial, string(to)); err != nil {
		return false, err
	}
	return false, durable.SyncDir(parent)
}

// vacate removes a folder that holds no more than the locks of a download that failed.
func (d Dir) vacate() error {
	if d.isLocked(writerLock) || d.isLocked(daemonLock) {
		return ErrBusy
	}
	_ = os.Remove(filepath.Join(string(d), writerLock))
	_ = os.Remove(filepath.Join(string(d), daemonLock))
	if err := os.Remove(string(d)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d Dir) isLocked(name string) bool { return isLocked(filepath.Join(string(d), name)) }

// eachFile calls do for everything in a folder but its locks, with the same path under another folder.
func eachFile(from, to string, do func(from, to string, isDir bool) error) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) == ".lock" {
			return err
		}
		return do(filepath.Join(from, name), filepath.Join(to, name), entry.IsDir())
	})
}

func copyTree(from, to string) error {
	var folders []string
	err := eachFile(from, to, func(from, to string, isDir bool) error {
		if !isDir {
			return durable.Copy(from, to)
		}
		folders = append(folders, to)
		return os.Mkdir(to, 0o755)
	})
	for _, folder := range folders {
		err = errors.Join(err, durable.SyncDir(folder))
	}
	return err
}

// compareTrees checks that every file of one folder is also in another.
func compareTrees(from, to string) error {
	return eachFile(from, to, func(from, to string, isDir bool) error {
		if isDir {
			return nil
		}
		want, fromErr := fileCRC(from)
		got, toErr := fileCRC(to)
		if err := errors.Join(fromErr, toErr); err != nil || got == want {
			return err
		}
		return fmt.Errorf("%s の%w", to, errChecksum)
	})
}
