package source

import (
	"errors"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// keptViews is how many days stay ready to search. A view of all laws takes about 30 MB.
const keptViews = 8

// searchIndex is a generation's index. It is verified and opened by the first search, and again by the
// first search after one of its files has changed.
type searchIndex struct {
	dir        mirror.Dir
	generation int

	mu      sync.Mutex
	current *openIndex
	opened  []*index.Index // a running search may still use an earlier one
}

// openIndex is an index whose files matched their checksums, with the views built on it.
type openIndex struct {
	*index.Index
	paths []string
	seen  mirror.Stamp
	// views has a function for each day, so that building one day's view holds up no other day.
	views *lru.Cache[mirror.When, func() (*index.View, error)]
}

// View returns what is searchable on a day.
func (g *Generation) View(when mirror.When) (*index.View, error) {
	ix, err := g.search.open(g)
	if err != nil {
		return nil, err
	}
	build, kept := ix.views.Get(when)
	if !kept {
		build = sync.OnceValues(func() (*index.View, error) {
			laws, err := g.Laws()
			if err != nil {
				return nil, err
			}
			return ix.NewView(g.store, g.Record, laws, when)
		})
		if earlier, raced, _ := ix.views.PeekOrAdd(when, build); raced {
			build = earlier
		}
	}
	view, err := build()
	if err != nil {
		ix.views.Remove(when)
	}
	return view, err
}

func (s *searchIndex) open(g *Generation) (*openIndex, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && s.current.seen.Same(mirror.StampOf(s.current.paths...)) {
		return s.current, nil
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() { _, _ = g.Laws() }) // alongside the index, for the first view
	next := &openIndex{paths: s.dir.IndexPaths(s.generation)}
	next.seen = mirror.StampOf(next.paths...)
	err := s.dir.VerifyIndex(s.generation)
	if err != nil {
		return nil, err
	}
	if next.Index, err = index.Open(s.dir.IndexPath(s.generation)); err != nil {
		return nil, err
	}
	next.views, _ = lru.New[mirror.When, func() (*index.View, error)](keptViews) // only a size under 1 fails
	s.current, s.opened = next, append(s.opened, next.Index)
	return next, nil
}

func (s *searchIndex) close() (err error) {
	for _, ix := range s.opened {
		err = errors.Join(err, ix.Close())
	}
	return err
}
