package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// An entry is on one of two shelves. A file's modification time is its last use.
const (
	pinned = "pinned"
	recent = "recent"
)

var (
	shelves   = []string{pinned, recent}
	entryName = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (c *Cache) path(shelf, name string) string { return filepath.Join(c.dir, shelf, name) }

// read returns an entry's file, or nil if it is missing or damaged.
func (c *Cache) read(shelf, name string) []byte {
	record, err := os.ReadFile(c.path(shelf, name))
	if err != nil || !intact(name, record) {
		return nil
	}
	return record
}

// newest looks on both shelves, as a process that pins an entry may race with one that renews it.
func (c *Cache) newest(name string) (shelf string, record []byte) {
	for _, s := range shelves {
		if r := c.read(s, name); r != nil && (record == nil || fetchedAt(r).After(fetchedAt(record))) {
			shelf, record = s, r
		}
	}
	return shelf, record
}

// Peek returns an entry of any age, and never fetches.
func (c *Cache) Peek(key string) (Entry, bool) {
	name := fileName(key)
	shelf, record := c.newest(name)
	if record == nil {
		return Entry{}, false
	}
	data, usable := dataOf(record)
	if !usable {
		_ = remove(c.path(shelf, name))
		return Entry{}, false
	}
	c.touch(shelf, name)
	fetched := fetchedAt(record)
	return Entry{Data: data, Fetched: fetched, Age: c.opts.Now().Sub(fetched), Hit: true}, true
}

// touch fails on read-only media, where nothing is evicted either.
func (c *Cache) touch(shelf, name string) {
	_ = os.Chtimes(c.path(shelf, name), time.Time{}, c.opts.Now())
}

func remove(path string) error {
	// A read-only file system refuses even to remove what is not there.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (c *Cache) pin(key string, e Entry) error {
	if held := c.read(pinned, fileName(key)); held != nil && !fetchedAt(held).Before(e.Fetched) {
		return nil
	}
	return c.store(fileName(key), encode(key, e), true)
}

// Pin stores data that has just been fetched, and never evicts it.
func (c *Cache) Pin(key string, data []byte) error {
	return c.store(fileName(key), encode(key, Entry{Data: data, Fetched: c.opts.Now()}), true)
}

// Unpin lets an entry be evicted. Like Remove, it leaves alone a folder that it cannot write.
func (c *Cache) Unpin(key string) {
	name := fileName(key)
	if _, err := os.Stat(c.path(pinned, name)); err == nil && os.MkdirAll(c.path(recent, ""), 0o755) == nil {
		_ = os.Rename(c.path(pinned, name), c.path(recent, name))
	}
}

// Remove deletes an entry.
func (c *Cache) Remove(key string) {
	for _, shelf := range shelves {
		_ = os.Remove(c.path(shelf, fileName(key)))
	}
}

func (c *Cache) store(name string, record []byte, pin bool) error {
	shelf := recent
	if _, err := os.Stat(c.path(pinned, name)); pin || err == nil {
		shelf = pinned
	}
	if shelf == recent && int64(len(record)) > c.opts.MaxBytes {
		return remove(c.path(recent, name)) // keeping it would evict everything else
	}
	if err := writeFile(c.path(shelf, name), record); err != nil {
		return err
	}
	c.touch(shelf, name)
	if shelf == pinned {
		return remove(c.path(recent, name))
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return durable.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// list returns the entries on a shelf, and clears away what killed writers have left there.
func (c *Cache) list(shelf string) ([]fs.FileInfo, error) {
	dir, err := os.ReadDir(c.path(shelf, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []fs.FileInfo
	for _, item := range dir {
		info, err := item.Info()
		switch {
		case err != nil || !info.Mode().IsRegular(): // another process has just evicted it
		case entryName.MatchString(info.Name()):
			files = append(files, info)
		case durable.IsTemp(info.Name()) && time.Since(info.ModTime()) > time.Hour:
			_ = os.Remove(c.path(shelf, info.Name()))
		}
	}
	return files, err
}

// trim evicts the least recently used entries until the rest fit. It counts from the folder each
// time, because other processes write there too, and a write has just waited for the network anyway.
func (c *Cache) trim() {
	files, _ := c.list(recent)
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, f := range files {
		total += f.Size()
		if total > c.opts.MaxBytes {
			_ = os.Remove(c.path(recent, f.Name()))
		}
	}
}
