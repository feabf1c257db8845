package cache

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// The ledger lists the files saved under a cap, oldest first. The folder may be the user's own, so
// being in it is no proof that a file is ours. A cleaned name never begins with a dot.
const (
	ledgerName = ".saved.json"
	lockName   = ".saved.lock"
)

type savedFile struct {
	Folder   string    `json:"folder"`
	Name     string    `json:"name"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified"`
}

// untouched returns the file's path, and whether it is still as it was saved.
func (s savedFile) untouched(dir string) (string, bool) {
	path, err := s.path(dir)
	if err != nil {
		return "", false
	}
	info, err := os.Lstat(path)
	return path, err == nil && info.Size() == s.Bytes && info.ModTime().Equal(s.Modified)
}

func (f Files) saveWithinCap(file savedFile, path string, data []byte) error {
	if err := os.MkdirAll(f.Dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(f.Dir, lockName))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	var ledger []savedFile
	ledgerPath := filepath.Join(f.Dir, ledgerName)
	if text, err := os.ReadFile(ledgerPath); err == nil {
		_ = json.Unmarshal(text, &ledger) // without it, older files are left alone
	}
	ledger, err := f.makeRoom(ledger, path, int64(len(data)))
	if err != nil {
		return err
	}
	if err := writeFile(path, data); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	file.Bytes, file.Modified = info.Size(), info.ModTime()
	text, err := json.Marshal(append(ledger, file))
	if err == nil {
		err = writeFile(ledgerPath, text)
	}
	if err != nil {
		_ = os.Remove(path) // it would never be counted
	}
	return err
}

// makeRoom removes the oldest files until one of that size fits at incoming, and returns the rest.
func (f Files) makeRoom(ledger []savedFile, incoming string, size int64) ([]savedFile, error) {
	var kept []savedFile
	for _, file := range slices.Backward(ledger) {
		path, ours := file.untouched(f.Dir)
		if !ours || path == incoming {
			continue
		}
		size += file.Bytes
		if size <= f.MaxTotalBytes {
			kept = append(kept, file)
			continue
		}
		if err := remove(path); err != nil {
			return nil, err
		}
		_ = os.Remove(filepath.Dir(path)) // only if it is now empty
	}
	slices.Reverse(kept)
	return kept, nil
}
