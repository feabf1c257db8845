package source

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Generation is a published generation, open for as long as a call uses it. What only searches need
// is opened or built by the first of them.
type Generation struct {
	Holdings
	Record *mirror.Record
	// Laws returns every law, in order of id. The caller must not change them.
	Laws func() ([]*mirror.Law, error)

	// Catalog returns the laws as references look them up.
	Catalog func() (*ref.Laws, error)

	store         *mirror.Store
	names         *lru.Cache[law.RevisionID, ref.Names]
	users         atomic.Int64
	register      func() (*register, error)
	titles        func() ([]titleEntry, error)
	abbreviations func() (*ref.Laws, error)

	search searchIndex
}

func newGeneration(dir mirror.Dir, state mirror.State, store *mirror.Store) *Generation {
	store.Settle(&state.Record)
	g := &Generation{Holdings: store, store: store, Record: &state.Record, Laws: sync.OnceValues(store.Laws)}
	g.search.dir, g.search.generation = dir, state.Generation
	g.register = sync.OnceValues(g.readRegister)
	g.titles = sync.OnceValues(g.listTitles)
	g.abbreviations = sync.OnceValues(g.listAbbreviations)
	g.Catalog = sync.OnceValues(g.newCatalog)
	g.names, _ = lru.New[law.RevisionID, ref.Names](64) // only a size under 1 fails
	g.users.Store(1)
	return g
}

// release closes the generation after its last user. It may be called on nil.
func (g *Generation) release() {
	if g == nil || g.users.Add(-1) > 0 {
		return
	}
	if err := g.search.close(); err != nil {
		slog.Warn("検索索引を閉じられません", "error", err)
	}
	if err := g.store.Close(); err != nil {
		slog.Warn("ミラーを閉じられません", "error", err)
	}
}

// generations follows sync_state.json. Each call looks at that file and at the store, so it sees what
// was published before it began, and opens again a store that has been damaged or restored. Between
// calls a timer does the same, so that an idle server does not keep a replaced generation on disk.
type generations struct {
	dir mirror.Dir

	mu      sync.Mutex
	paths   []string // sync_state.json and the current store
	seen    mirror.Stamp
	current *Generation
	watch   *time.Timer // runs while current is set
}

const watchInterval = time.Second

// dropIfReplaced lets go of the current generation once it is no longer the published one. The next
// call opens that.
func (gs *generations) dropIfReplaced() {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	if gs.upToDate() {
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
	if !gs.upToDate() {
		gs.drop()
		before := mirror.StampOf(gs.dir.StatePath()) // a later one could hide a change made while opening
		state, store, err := gs.dir.OpenCurrent()
		if err != nil {
			return nil, err
		}
		gs.paths = []string{gs.dir.StatePath(), gs.dir.StorePath(state.Generation)}
		gs.seen = append(before, mirror.StampOf(gs.paths[1])...)
		gs.current = newGeneration(gs.dir, state, store)
		gs.watch = time.AfterFunc(watchInterval, gs.dropIfReplaced)
	}
	gs.current.users.Add(1)
	return gs.current, nil
}

func (gs *generations) upToDate() bool {
	return gs.current != nil && gs.seen.Same(mirror.StampOf(gs.paths...))
}

func (gs *generations) close() {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	gs.drop()
}
