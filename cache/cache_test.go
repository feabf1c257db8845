package cache_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

var errDown = errors.New("down")

func answer(data string, err error) cache.Fetch {
	return func(context.Context) ([]byte, error) { return []byte(data), err }
}

// noise does not compress, so its size on disk is known.
func noise(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

// ticking returns a cache whose clock advances each time that it is read.
func ticking(dir string, maxBytes int64) *cache.Cache {
	var ticks atomic.Int64
	return cache.New(dir, cache.Options{MaxBytes: maxBytes, Logger: slog.New(slog.DiscardHandler), Now: func() time.Time {
		return time.Unix(1_800_000_000+ticks.Add(2), 0)
	}})
}

func held(c *cache.Cache, keys string) (found string) {
	for _, key := range strings.Split(keys, "") {
		if _, ok := c.Peek(key); ok {
			found += key
		}
	}
	return found
}

func pin(t *testing.T, c *cache.Cache, key, data string) {
	t.Helper()
	if _, err := c.Get(t.Context(), cache.Request{Key: key, Pin: true}, answer(data, nil)); err != nil {
		t.Fatal(err)
	}
}

func TestLifetimes(t *testing.T) {
	gone := &egov.Error{Status: 404, Code: egov.CodeNoLawText}
	for name, tc := range map[string]struct {
		lifetime, age time.Duration
		fetchErr      error
		want          string
		stale         bool
	}{
		"immutable":            {0, 9999 * time.Hour, nil, "old", false},
		"fresh":                {time.Hour, time.Minute, nil, "old", false},
		"expired":              {time.Hour, time.Hour, nil, "new", false},
		"from the future":      {time.Hour, -48 * time.Hour, nil, "new", false},
		"expired in an outage": {time.Hour, 5 * time.Hour, errDown, "old", true},
		"expired and gone":     {time.Hour, 5 * time.Hour, gone, "", false},
	} {
		dir, start := t.TempDir(), time.Unix(1_800_000_000, 0)
		cache.New(dir, cache.Options{Now: func() time.Time { return start }}).Put("../key", []byte("old"))
		later := cache.New(dir, cache.Options{Now: func() time.Time { return start.Add(tc.age) }})
		e, err := later.Get(t.Context(), cache.Request{Key: "../key", Lifetime: tc.lifetime}, answer("new", tc.fetchErr))
		if string(e.Data) != tc.want || e.Stale != tc.stale || e.Hit != (tc.want == "old") || e.Hit && e.Age != tc.age || (err != nil) != (tc.want == "") {
			t.Errorf("%s: %+v, %v", name, e, err)
		}
	}
}

func TestFailuresAreNotCached(t *testing.T) {
	c := ticking(t.TempDir(), 0)
	for _, fetch := range []cache.Fetch{answer("partial", errDown), func(context.Context) ([]byte, error) { panic("bug") }} {
		if _, err := c.Get(t.Context(), cache.Request{Key: "a"}, fetch); err == nil || held(c, "a") != "" {
			t.Errorf("got %v", err)
		}
	}
}

func TestEviction(t *testing.T) {
	c := ticking(t.TempDir(), 3500)
	c.Put("p", []byte(noise(0, 1000)))
	pin(t, c, "p", "")
	pin(t, c, "q", noise(1, 9000))
	c.Put("p", []byte(noise(2, 1000)))
	for _, key := range []string{"a", "b", "c"} {
		c.Put(key, []byte(noise(key[0], 1000)))
	}
	c.Peek("a")
	c.Put("d", []byte(noise(3, 1000)))
	c.Put("x", []byte(noise(4, 9000)))
	if got := held(c, "abcdpqx"); got != "acdpq" {
		t.Errorf("held %s", got)
	}
}

func TestDamageIsRefetched(t *testing.T) {
	dir := t.TempDir()
	c := ticking(dir, 0)
	pin(t, c, "a", "text")
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	good, _ := os.ReadFile(paths[0])
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		for _, bad := range [][]byte{good[:i], flipped} {
			if err := os.WriteFile(paths[0], bad, 0o600); err != nil || held(c, "a") != "" {
				t.Fatalf("damage at byte %d went unseen (%v)", i, err)
			}
		}
	}
	if e, err := c.Get(t.Context(), cache.Request{Key: "a"}, answer("again", nil)); err != nil || string(e.Data) != "again" || held(c, "a") != "a" {
		t.Errorf("%+v, %v", e, err)
	}
}

func TestUnwritableFolderFailsOnlyAPin(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := ticking(filepath.Join(file, "cache"), 0)
	for _, pinned := range []bool{false, true} {
		if e, err := c.Get(t.Context(), cache.Request{Key: "a", Pin: pinned}, answer("text", nil)); (err != nil) != pinned || !pinned && string(e.Data) != "text" {
			t.Errorf("pin %v: %+v, %v", pinned, e, err)
		}
	}
}

func TestAPinKeepsTheAnswerThatItReturns(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	c, racer := ticking(dir, 500), ticking(other, 500)
	pin(t, c, "a", "old")
	for range 9 {
		racer.Put("a", []byte("newer"))
	}
	// Another process renewed the entry just as this one pinned it.
	if err := os.CopyFS(dir, os.DirFS(other)); err != nil {
		t.Fatal(err)
	}
	pin(t, c, "a", "not fetched")
	c.Put("b", []byte(noise(0, 420)))
	if a, _ := c.Peek("a"); string(a.Data) != "newer" {
		t.Errorf("after an eviction: %q", a.Data)
	}
}

func TestCallersShareAFetchThatOutlivesTheFirst(t *testing.T) {
	c := ticking(t.TempDir(), 0)
	c.Put("warm", nil) // the shared compressor must not be made inside the bubble
	c.Peek("warm")
	synctest.Test(t, func(t *testing.T) {
		var fetches atomic.Int32
		var calls sync.WaitGroup
		get := func(ctx context.Context, want string) {
			calls.Go(func() {
				e, err := c.Get(ctx, cache.Request{Key: "a"}, func(ctx context.Context) ([]byte, error) {
					fetches.Add(1)
					time.Sleep(time.Second)
					return []byte("text"), ctx.Err()
				})
				if string(e.Data) != want || (err != nil) != (want == "") {
					t.Errorf("%+v, %v", e, err)
				}
			})
			synctest.Wait()
		}
		first, cancel := context.WithCancel(t.Context())
		get(first, "")
		for range 8 {
			get(t.Context(), "text")
		}
		cancel()
		calls.Wait()
		if fetches.Load() != 1 {
			t.Errorf("%d fetches", fetches.Load())
		}
	})
}

// Caches share nothing but the folder, so these stand for processes.
func TestSharedFolder(t *testing.T) {
	dir := t.TempDir()
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			c, random := cache.New(dir, cache.Options{MaxBytes: 5000}), rand.New(rand.NewPCG(seed, 0))
			for range 40 {
				key := byte(random.IntN(10))
				want := noise(key, 1000)
				if e, err := c.Get(t.Context(), cache.Request{Key: string(key)}, answer(want, nil)); err != nil || string(e.Data) != want {
					t.Errorf("key %d: %v", key, err)
				}
			}
		})
	}
	workers.Wait()
	if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(files) > 4 {
		t.Errorf("%d files are past the cap", len(files))
	}
}

func TestExportAndImport(t *testing.T) {
	from, to := ticking(t.TempDir(), 0), ticking(t.TempDir(), 500)
	pin(t, from, "a", "old")
	since := from.Put("b", []byte("b")).Fetched
	for range 9 {
		to.Put("a", []byte("newer"))
	}
	var names []string
	var last []byte
	err := from.Export(time.Time{}, func(name string, content []byte) error {
		names, last = append(names, name), content
		return to.Import(name, bytes.NewReader(content))
	})
	if a, _ := to.Peek("a"); err != nil || string(a.Data) != "newer" || held(to, "b") != "b" {
		t.Fatalf("%+v, %v", a, err)
	}
	to.Put("c", []byte(noise(0, 420)))
	if got := held(to, "abc"); got != "ac" {
		t.Errorf("the pin did not carry over: %s", got)
	}
	count := 0
	if err := from.Export(since, func(string, []byte) error { count++; return nil }); err != nil || count != 1 {
		t.Errorf("since: %d, %v", count, err)
	}
	file := filepath.Base(names[1])
	for name, content := range map[string][]byte{
		names[0]: last, names[1]: last[:len(last)-1], "../" + file: last, "recent/../../" + file: last, file: last, "": last,
	} {
		if err := to.Import(name, bytes.NewReader(content)); !errors.Is(err, cache.ErrDamaged) {
			t.Errorf("%q: %v", name, err)
		}
	}
}
