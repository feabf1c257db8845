package cache

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Export passes visit each entry that was written or used at or after since (the zero time for
// all), as a name such as pinned/3fa9… and content for Import. Damaged entries are left out.
func (c *Cache) Export(since time.Time, visit func(name string, content []byte) error) error {
	for _, shelf := range shelves {
		files, err := c.list(shelf)
		if err != nil {
			return fmt.Errorf("キャッシュを読めません: %w", err)
		}
		for _, f := range files {
			if f.ModTime().Before(since) {
				continue
			}
			record := c.read(shelf, f.Name())
			if record == nil {
				continue
			}
			if _, usable := dataOf(record); usable {
				if err := visit(shelf+"/"+f.Name(), record); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// IsPinned reports whether a name from Export is that of a pinned entry.
func IsPinned(name string) bool { return strings.HasPrefix(name, pinned+"/") }

// Import adds an entry from Export. It never replaces an entry by an older one, nor unpins one, and
// repeating it changes nothing. A bad name or bad content is ErrDamaged. The size cap is applied
// at the next fetch, so that a mirror behind an air gap keeps all that it was sent.
func (c *Cache) Import(name string, content io.Reader) error {
	shelf, file, _ := strings.Cut(name, "/")
	if !slices.Contains(shelves, shelf) || !entryName.MatchString(file) {
		return fmt.Errorf("%w: 名前 %q", ErrDamaged, name)
	}
	record, err := io.ReadAll(io.LimitReader(content, maxEntryBytes))
	if err != nil {
		return err
	}
	if !intact(file, record) {
		return fmt.Errorf("%w: %s", ErrDamaged, name)
	}
	if heldOn, held := c.newest(file); held != nil && !fetchedAt(record).After(fetchedAt(held)) {
		if heldOn == pinned || shelf == recent {
			return nil
		}
		record = held
	}
	return c.store(file, record, shelf == pinned)
}
