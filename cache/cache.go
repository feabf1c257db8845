// Package cache keeps e-Gov's answers on disk, and saves files for the user.
//
// A Cache is a store of bytes under keys, in a folder that several processes share without locks:
// each entry is one checksummed file, replaced whole.
package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// DefaultMaxBytes is the default cap on the entries that are not pinned.
const DefaultMaxBytes = 512 << 20

// Options configure a Cache. The zero value is usable.
type Options struct {
	MaxBytes int64
	Now      func() time.Time
	Logger   *slog.Logger
}

// Cache is safe for concurrent use.
type Cache struct {
	dir     string
	opts    Options
	flights singleflight.Group
	warn    sync.Once
}

// New returns the cache in a folder, which is created on the first write.
func New(dir string, o Options) *Cache {
	o.MaxBytes = cmp.Or(o.MaxBytes, DefaultMaxBytes)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Now == nil {
		o.Now = time.Now
	}
	return &Cache{dir: dir, opts: o}
}

// Request names an entry and says how to keep it.
type Request struct {
	Key string // any string
	// Lifetime is how long the entry is served without asking again. 0 is for ever, which suits
	// what is keyed by a revision id.
	Lifetime time.Duration
	Pin      bool // never evict the entry, and fail if it cannot be stored
}

// Entry is an answer. Its Data may be shared with other callers and must not be changed.
type Entry struct {
	Data    []byte
	Fetched time.Time
	Age     time.Duration
	Hit     bool // it came from disk, not from this call's fetch
	Stale   bool // it is past its lifetime, and is served because the fetch failed
}

// Fetch gets an entry's data from e-Gov.
type Fetch func(context.Context) ([]byte, error)

// Get returns an entry, fetching it if it is missing, damaged or past its lifetime. If that fetch
// fails, an expired entry is served as Stale, unless e-Gov itself answered with a refusal. Errors
// are not cached, and a folder that cannot be written fails nothing but a Pin.
//
// Concurrent calls for one key share a fetch, which goes on if a caller gives up.
func (c *Cache) Get(ctx context.Context, r Request, fetch Fetch) (Entry, error) {
	if err := ctx.Err(); err != nil {
		return Entry{}, err
	}
	entry, found := c.Peek(r.Key)
	if !found || r.Expired(entry) {
		fetched, err := c.share(ctx, r, fetch)
		switch {
		case err == nil:
			entry = fetched
		case !found || egov.CodeOf(err) != "" || errors.Is(ctx.Err(), context.Canceled):
			return Entry{}, err
		default:
			entry.Stale = true
		}
	}
	if r.Pin {
		if err := c.pin(r.Key, entry); err != nil {
			return Entry{}, fmt.Errorf("キャッシュに保存できません: %w", err)
		}
	}
	return entry, nil
}

// Expired reports whether an entry is past its lifetime. It distrusts one from the future, which a
// wrong clock would keep fresh for years.
func (r Request) Expired(e Entry) bool { return r.Lifetime != 0 && e.Age.Abs() >= r.Lifetime }

func (c *Cache) share(ctx context.Context, r Request, fetch Fetch) (Entry, error) {
	flight := c.flights.DoChan(r.Key, func() (_ any, err error) {
		// This goroutine is out of reach of the caller's own recovery.
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("取得中に予期しないエラーが起きました: %v", p)
			}
		}()
		// Another flight may have landed since the caller looked.
		if entry, found := c.Peek(r.Key); found && !r.Expired(entry) {
			return entry, nil
		}
		data, err := fetch(context.WithoutCancel(ctx))
		if err != nil {
			return nil, err
		}
		return c.Put(r.Key, data), nil
	})
	select {
	case result := <-flight:
		entry, _ := result.Val.(Entry)
		return entry, result.Err
	case <-ctx.Done():
		return Entry{}, ctx.Err()
	}
}

// Put stores data that has just been fetched, as when one answer also settles another key. A
// pinned key stays pinned. A failure to write is only logged.
func (c *Cache) Put(key string, data []byte) Entry {
	entry := Entry{Data: data, Fetched: c.opts.Now()}
	if err := c.store(fileName(key), encode(key, entry), false); err != nil {
		c.warn.Do(func() {
			c.opts.Logger.Warn("キャッシュに書き込めないため、保存せずに続けます", "dir", c.dir, "error", err)
		})
	}
	c.trim()
	return entry
}
