package sync

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
)

// terms is the derived table of who defines each term. A provision's terms depend on its own words alone,
// so each distinct provision of a law is read once.
type terms struct {
	draft *mirror.Draft
	early map[string]*lawTerms
}

// lawTerms gathers the terms of one law: under the sum of each provision read, even if it defines nothing.
type lawTerms struct {
	read map[uint64][]define.Head
}

func (*terms) rules(rec *mirror.Record) (int, *int) { return define.Rules, &rec.TermRules }

func (*terms) check(store *mirror.Store, l *mirror.Law) error {
	stored, err := store.Terms(l.ID)
	if err != nil {
		return fmt.Errorf("%s の用語の表: %w", l.ID, err)
	}
	if due := unanalysed(l, stored.Revisions); len(due) > 0 {
		return fmt.Errorf("%s の用語の表がありません", due[0].ID)
	}
	return nil
}

func (t *terms) start(byLaw map[string][]*Row) {
	t.early = make(map[string]*lawTerms, len(byLaw))
	for id := range byLaw {
		t.early[id] = &lawTerms{}
	}
}

func (t *terms) add(r *mirror.Revision, doc *law.Document) error {
	if gathered := t.early[r.ID.LawID()]; gathered != nil {
		return gathered.add(doc)
	}
	return nil
}

func (t *terms) finish(l *mirror.Law) error {
	gathered := t.early[l.ID]
	if gathered == nil || gathered.read == nil {
		return nil
	}
	defer func() { gathered.read = nil }()
	return t.put(l, gathered)
}

func (g *lawTerms) add(doc *law.Document) error {
	if g.read == nil {
		g.read = make(map[uint64][]define.Head, len(doc.Provisions))
	}
	for i, p := range doc.Provisions {
		if _, done := g.read[p.Sum]; done {
			continue
		}
		heads, err := define.Heads(doc, i)
		if err != nil {
			return err
		}
		g.read[p.Sum] = heads
	}
	return nil
}

// put saves the terms of a law, all of whose stored revisions have been read.
func (t *terms) put(l *mirror.Law, gathered *lawTerms) error {
	table := &mirror.Terms{BySum: gathered.read}
	maps.DeleteFunc(table.BySum, func(_ uint64, heads []define.Head) bool { return len(heads) == 0 })
	for _, r := range unanalysed(l, nil) {
		table.Revisions = append(table.Revisions, mirror.Analysed{ID: r.ID, Hash: r.Hash})
	}
	return t.draft.PutTerms(l.ID, table)
}

func (t *terms) settle(ctx context.Context, store *mirror.Store, rebuild bool) error {
	var laws []*mirror.Law
	var err error
	if rebuild {
		laws, err = store.Laws()
	} else {
		err = t.draft.EachChangedLaw(func(_, is *mirror.Law) error {
			laws = append(laws, is)
			return nil
		})
	}
	if err != nil {
		return err
	}
	group, ctx := newWorkers(ctx)
	for _, l := range laws {
		group.Go(func() error { return t.settleLaw(ctx, store, l, rebuild) })
	}
	return group.Wait()
}

// settleLaw reads the provisions that no analysed revision has.
func (t *terms) settleLaw(ctx context.Context, store *mirror.Store, l *mirror.Law, afresh bool) error {
	stored := &mirror.Terms{}
	if !afresh {
		var err error
		if stored, err = store.Terms(l.ID); err != nil {
			return err
		}
	}
	due := unanalysed(l, stored.Revisions)
	if len(due) == 0 {
		return nil
	}
	gathered := &lawTerms{read: map[uint64][]define.Head{}}
	var skeleton mirror.Skeleton
	for _, done := range stored.Revisions {
		if r := l.Revision(done.ID); r == nil || r.Hash != done.Hash {
			continue
		}
		if err := store.ReadSkeleton(done.ID, &skeleton); err != nil {
			return err
		}
		for _, p := range skeleton.Provisions {
			gathered.read[p.Sum] = stored.BySum[p.Sum]
		}
	}
	for _, r := range due {
		doc, err := store.Document(r.ID)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := gathered.add(doc); err != nil {
			return err
		}
	}
	return t.put(l, gathered)
}
