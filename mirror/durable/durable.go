// Package durable replaces a file so that a reader, or a restart after a crash, finds either the
// whole old content or the whole new one.
package durable

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix = ".tmp-"

// Write replaces the file at path with what fill writes. The folder must exist. If fill or the
// disk fails, the old file stays and the temporary one is removed.
func Write(path string, fill func(io.Writer) error) error {
	dir := filepath.Dir(path)
	temp := filepath.Join(dir, tempPrefix+rand.Text())
	// Unlike os.CreateTemp, this leaves it to the umask whether other users may read the file.
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer func() {
		_ = f.Close()
		_ = os.Remove(temp)
	}()
	w := bufio.NewWriterSize(f, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := rename(temp, path); err != nil {
		return err
	}
	return SyncDir(dir)
}

// IsTemp reports whether a file name is one that Write uses while it works. Such a file outlives
// the call only when its process is killed.
func IsTemp(name string) bool { return strings.HasPrefix(name, tempPrefix) }
