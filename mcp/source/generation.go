package source

import (
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Generation is a published generation, open for as long as a call uses it. What only searches need
// is opened or built by the first of them.
type Generation struct {
	Store  *mirror.Store
	Record *mirror.Record
	// Laws returns every law, in order of id. The caller must not change them.
	Laws func() ([]*mirror.Law, error)

	// Catalog returns the laws as references look them up.
	Catalog func() (*ref.Laws, error)

	names         *lru.Cache[law.RevisionID, ref.Names]
	users         atomic.Int64
	indexPath     string
	titles        func() ([]titleEntry, error)
	abbreviations func() (*ref.Laws, error)

	mu    sync.Mutex
	index *index.Index
	views *lru.Cache[mirror.When, *index.View]
}

func openGeneration(dir mirror.Dir) (*Generation, error) {
	state, err := dir.ReadState()
	if err != nil {
		return nil, err
	}
	store, err := dir.OpenStore(state.Generation)
	if err != nil {
		return nil, err
	}
	g := &Generation{Store: store, Record: &state.Record, Laws: sync.OnceValues(store.Laws), indexPath: dir.IndexPath(state.Generation)}
	g.titles = sync.OnceValues(g.listTitles)
	g.abbreviations = sync.OnceValues(g.listAbbreviations)
	g.Catalog = sync.OnceValues(g.newCatalog)
	g.names, _ = lru.New[law.RevisionID, ref.Names](64) // only a size under 1 fails
	g.users.Store(1)
	g.views, err = lru.New[mirror.When, *index.View](2) // today, and one other day
	return g, err
}

// View returns what is searchable on a day.
func (g *Generation) View(when mirror.When) (*index.View, error) {
	if view, ok := g.views.Get(when); ok {
		return view, nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if view, ok := g.views.Get(when); ok {
		return view, nil
	}
	go func() { _, _ = g.Laws() }() // alongside the index; awaited below
	var indexErr error
	if g.index == nil {
		g.index, indexErr = index.Open(g.indexPath)
	}
	laws, err := g.Laws()
	if indexErr != nil {
		return nil, indexErr
	} else if err != nil {
		return nil, err
	}
	view, err := g.index.NewView(g.Store, g.Record, laws, when)
	if err == nil {
		g.views.Add(when, view)
	}
	return view, err
}

// release closes the generation after its last user. It may be called on nil.
func (g *Generation) release() {
	if g == nil || g.users.Add(-1) > 0 {
		return
	}
	if g.index != nil {
		if err := g.index.Close(); err != nil {
			slog.Warn("検索索引を閉じられません", "error", err)
		}
	}
	if err := g.Store.Close(); err != nil {
		slog.Warn("ミラーを閉じられません", "error", err)
	}
}

// generations follows sync_state.json. Each call costs one stat, and sees what was published before
// it began. Between calls a timer does the same stat, so that an idle server does not keep a replaced
// generation on disk.
type generations struct {
	dir mirror.Dir

	mu      sync.Mutex
	seen    os.FileInfo
	current *Generation
	watch   *time.Timer // runs while current is set
}

const watchInterval = time.Second

// dropIfReplaced lets go of the current generation once it is no longer the published one. The next
// call opens that.
func (gs *generations) dropIfReplaced() {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	if info, _ := os.Stat(gs.dir.StatePath()); gs.current != nil && sameFile(info, gs.seen) {
		gs.watch.Reset(watchInterval)
		return
	}
	gs.drop()
}

func (gs *generations) drop() {
	if gs.current != nil {
		gs.watch.Stop()
		gs.current.release()
		gs.current = nil
	}
}

func (gs *generations) acquire() (*Generation, error) {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	for attempt := 0; ; attempt++ {
		info, err := os.Stat(gs.dir.StatePath())
		if err == nil && gs.current != nil && sameFile(info, gs.seen) {
			break
		}
		next, err := openGeneration(gs.dir)
		if err != nil && info != nil && attempt < 3 {
			// A writer may have removed the generation between our reading its name and opening it.
			if now, _ := os.Stat(gs.dir.StatePath()); !sameFile(info, now) {
				continue
			}
		}
		if gs.drop(); err != nil {
			return nil, err
		}
		gs.current, gs.seen, gs.watch = next, info, time.AfterFunc(watchInterval, gs.dropIfReplaced)
		break
	}
	gs.current.users.Add(1)
	return gs.current, nil
}

func sameFile(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (gs *generations) close() {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	gs.drop()
}
