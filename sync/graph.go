package sync

import (
	"cmp"
	"context"
	"fmt"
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

// graph is the citation graph as a derived table.
type graph struct {
	draft *mirror.Draft
	// listed is the catalog of a first import's list. With it, each law is analysed while its
	// provisions are still parsed, and the commit redoes only what the stored titles make different.
	listed *ref.Laws
	early  map[string]*lawGraph

	mu    gosync.Mutex
	cited map[string]bool // the laws whose counts are out of date
}

func (*graph) rules(rec *mirror.Record) (int, *int) { return ref.Rules, &rec.CitationRules }

func (*graph) check(store *mirror.Store, l *mirror.Law) error {
	citations, err := store.Citations(l.ID)
	if err != nil {
		return fmt.Errorf("%s の参照関係: %w", l.ID, err)
	}
	if due := unanalysed(l, citations.Revisions); len(due) > 0 {
		return fmt.Errorf("%s の参照関係がありません", due[0].ID)
	}
	return nil
}

func (t *graph) start(byLaw map[string][]*Row) {
	laws := make([]*mirror.Law, 0, len(byLaw))
	for id, rows := range byLaw {
		l := &mirror.Law{ID: id}
		for _, row := range rows {
			l.Revisions = append(l.Revisions, mirror.Revision{ID: row.ID, Listing: row.Listing, Header: row.Header})
		}
		slices.SortFunc(l.Revisions, func(a, b mirror.Revision) int { return cmp.Compare(a.ID, b.ID) })
		laws = append(laws, l)
	}
	t.listed = mirror.NewCatalog(laws)
	t.early = make(map[string]*lawGraph, len(byLaw))
	for id := range byLaw {
		t.early[id] = &lawGraph{catalog: t.listed}
	}
}

func (t *graph) add(r *mirror.Revision, doc *law.Document) error {
	g := t.early[r.ID.LawID()]
	if g == nil || g.catalog == nil {
		return nil
	}
	if g.Citations == nil {
		g.Citations = mirror.NewCitations()
	}
	return g.add(r, doc)
}

func (t *graph) finish(l *mirror.Law) error {
	g := t.early[l.ID]
	if g == nil || g.Citations == nil {
		return nil
	}
	defer func() { *g = lawGraph{} }()
	for i := range g.Revisions {
		g.Revisions[i].Hash = l.Revision(g.Revisions[i].ID).Hash
	}
	return t.put(l.ID, g)
}

func (t *graph) put(id string, g *lawGraph) error {
	cited, err := t.draft.PutCitations(id, g.Citations)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cited == nil {
		t.cited = map[string]bool{}
	}
	for _, id := range cited {
		t.cited[id] = true
	}
	return err
}

// settle analyses the text that is new, and again the laws that name a law that is new or renamed.
func (t *graph) settle(ctx context.Context, store *mirror.Store, rebuild bool) error {
	afresh := map[string]bool{} // the laws to analyse, and whether from nothing
	var before []*mirror.Law
	renamed := false
	err := t.draft.EachChangedLaw(func(was, is *mirror.Law) error {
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
	if len(afresh) == 0 && !renamed && !rebuild {
		return nil
	}
	laws, err := store.Laws()
	if err != nil {
		return err
	}
	catalog := mirror.NewCatalog(laws)
	if renamed {
		old := t.listed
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
		if again, due := afresh[l.ID]; due || rebuild {
			group.Go(func() error { return t.analyse(ctx, store, catalog, l, again || rebuild) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return t.draft.CountCitations(slices.Sorted(maps.Keys(t.cited)))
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

func (t *graph) analyse(ctx context.Context, store *mirror.Store, catalog *ref.Laws, l *mirror.Law, afresh bool) error {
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
	return t.put(l.ID, g)
}
