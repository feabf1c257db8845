package sync

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"runtime"
	"slices"
	gosync "sync"

	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// graph keeps the citation graph in step with an update. It is settled once, at the commit, from the
// store: so it is the same whatever the order in which laws arrived.
type graph struct {
	// listed is the catalog of a first import's list. With it, each law is analysed while its
	// provisions are still parsed, and the commit redoes only what the stored titles make different.
	listed *ref.Laws
	early  map[string]*lawGraph
	// rebuild says that the stored graph follows other rules, so the commit derives all of it again.
	rebuild bool

	mu    gosync.Mutex
	cited map[string]bool // the laws whose counts are out of date
}

// startEarly lets the first archive of a new mirror be analysed as it is stored.
func (u *Update) startEarly(byLaw map[string][]*Row) {
	if u.graph.early = nil; u.writer.State.Generation != 0 || u.graph.listed != nil {
		return
	}
	laws := make([]*mirror.Law, 0, len(byLaw))
	for id, rows := range byLaw {
		l := &mirror.Law{ID: id}
		for _, row := range rows {
			l.Revisions = append(l.Revisions, mirror.Revision{ID: row.ID, Listing: row.Listing, Header: row.Header})
		}
		slices.SortFunc(l.Revisions, func(a, b mirror.Revision) int { return cmp.Compare(a.ID, b.ID) })
		laws = append(laws, l)
	}
	u.graph.listed = mirror.NewCatalog(laws)
	u.graph.early = make(map[string]*lawGraph, len(byLaw))
	for id := range byLaw {
		u.graph.early[id] = &lawGraph{catalog: u.graph.listed}
	}
}

// analyseEarly analyses a revision that has just been stored, or leaves it to the commit.
func (u *Update) analyseEarly(r *mirror.Revision, file *law.File) error {
	g := u.graph.early[r.ID.LawID()]
	if g == nil || g.catalog == nil {
		return nil
	}
	if g.Citations == nil {
		g.Citations = mirror.NewCitations()
	}
	return g.add(r, file.Document)
}

// finishEarly saves what analyseEarly found, once the law has all its revisions.
func (u *Update) finishEarly(l *mirror.Law) error {
	g := u.graph.early[l.ID]
	if g == nil || g.Citations == nil {
		return nil
	}
	defer func() { *g = lawGraph{} }()
	for i := range g.Revisions {
		g.Revisions[i].Hash = l.Revision(g.Revisions[i].ID).Hash
	}
	return u.putGraph(l.ID, g)
}

func (u *Update) putGraph(id string, g *lawGraph) error {
	cited, err := u.draft.PutCitations(id, g.Citations)
	u.graph.mu.Lock()
	defer u.graph.mu.Unlock()
	if u.graph.cited == nil {
		u.graph.cited = map[string]bool{}
	}
	for _, id := range cited {
		u.graph.cited[id] = true
	}
	return err
}

// settleGraph analyses the text that is new, and again the laws that name a law that is new or renamed.
func (u *Update) settleGraph(ctx context.Context) error {
	store, err := u.draft.Store()
	if err != nil {
		return err
	}
	afresh := map[string]bool{} // the laws to analyse, and whether from nothing
	var before []*mirror.Law
	renamed := false
	err = u.draft.EachChangedLaw(func(was, is *mirror.Law) error {
		before = append(before, was)
		analysed, err := store.Analysed(is.ID)
		if len(unanalysed(is, analysed)) > 0 {
			afresh[is.ID] = false
		}
		renamed = renamed || len(is.Revisions) > 0 && (len(was.Revisions) == 0 || !reflect.DeepEqual(was.RefLaw(), is.RefLaw()))
		return err
	})
	if err != nil {
		return err
	}
	if len(afresh) == 0 && !renamed && !u.graph.rebuild {
		return nil
	}
	laws, err := store.Laws()
	if err != nil {
		return err
	}
	catalog := mirror.NewCatalog(laws)
	if renamed {
		old := u.graph.listed
		if old == nil {
			old = mirror.NewCatalog(asTheyWere(laws, before))
		}
		stale, err := store.Probed(ref.Changes(old, catalog))
		if err != nil {
			return err
		}
		for _, id := range stale {
			afresh[id] = true
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for _, l := range laws {
		if again, due := afresh[l.ID]; due || u.graph.rebuild {
			group.Go(func() error { return u.analyse(ctx, store, catalog, l, again || u.graph.rebuild) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return u.draft.CountCitations(slices.Sorted(maps.Keys(u.graph.cited)))
}

// asTheyWere returns the laws, which are in order of id, with the changed ones as they were.
func asTheyWere(laws, before []*mirror.Law) []*mirror.Law {
	laws = slices.Clone(laws)
	for _, l := range before {
		if i, found := slices.BinarySearchFunc(laws, l.ID, func(l *mirror.Law, id string) int { return cmp.Compare(l.ID, id) }); found {
			laws[i] = l
		}
	}
	return laws
}

func unanalysed(l *mirror.Law, analysed []mirror.Analysed) (due []*mirror.Revision) {
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if r.Stored() && !slices.ContainsFunc(analysed, func(a mirror.Analysed) bool { return a.ID == r.ID && a.Hash == r.Hash }) {
			due = append(due, r)
		}
	}
	return due
}

func (u *Update) analyse(ctx context.Context, store *mirror.Store, catalog *ref.Laws, l *mirror.Law, afresh bool) error {
	citations, err := store.Citations(l.ID)
	if err != nil {
		return err
	}
	if afresh {
		citations.Clear()
	}
	g := &lawGraph{Citations: citations, catalog: catalog}
	for _, r := range unanalysed(l, citations.Revisions) {
		doc, err := store.Document(r.ID)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := g.add(r, doc); err != nil {
			return err
		}
	}
	return u.putGraph(l.ID, g)
}
