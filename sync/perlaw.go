package sync

import (
	"cmp"
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// perLaw is a derived table with one row for each law, which depends on that law's own text alone.
type perLaw struct {
	rowKind
	draft *mirror.Draft
	early map[string]*row
}

// rowKind is what sets one perLaw table apart from another.
type rowKind interface {
	rules(rec *mirror.Record) (current int, stored *int)
	// name is the table's name in a message.
	name() string
	// analysed returns the revisions that a law's stored row was made from.
	analysed(store *mirror.Store, id string) ([]mirror.Analysed, error)
	// empty returns a row that has read nothing, and resume the one that is stored for a law.
	empty() row
	resume(store *mirror.Store, l *mirror.Law) (row, error)
}

// row gathers what the revisions of one law hold, reading each distinct provision once.
type row interface {
	add(r *mirror.Revision, doc *law.Document) error
	put(draft *mirror.Draft, id string, revisions []mirror.Analysed) error
}

func (t *perLaw) check(store *mirror.Store, l *mirror.Law) error {
	analysed, err := t.analysed(store, l.ID)
	if err != nil {
		return fmt.Errorf("%s の%s: %w", l.ID, t.name(), err)
	}
	if due := unanalysed(l, analysed); len(due) > 0 {
		return fmt.Errorf("%s の%sがありません", due[0].ID, t.name())
	}
	return nil
}

func (t *perLaw) start(byLaw map[string][]*Row) {
	t.early = make(map[string]*row, len(byLaw))
	for id := range byLaw {
		t.early[id] = new(row)
	}
}

func (t *perLaw) add(r *mirror.Revision, doc *law.Document) error {
	gathered := t.early[r.ID.LawID()]
	if gathered == nil {
		return nil
	}
	if *gathered == nil {
		*gathered = t.empty()
	}
	return (*gathered).add(r, doc)
}

func (t *perLaw) finish(l *mirror.Law) error {
	gathered := t.early[l.ID]
	if gathered == nil || *gathered == nil {
		return nil
	}
	defer func() { *gathered = nil }()
	return t.put(l, *gathered)
}

// put saves the row of a law, all of whose stored revisions have been read.
func (t *perLaw) put(l *mirror.Law, gathered row) error {
	var revisions []mirror.Analysed
	for _, r := range unanalysed(l, nil) {
		revisions = append(revisions, mirror.Analysed{ID: r.ID, Hash: r.Hash})
	}
	return gathered.put(t.draft, l.ID, revisions)
}

func (t *perLaw) settle(ctx context.Context, store *mirror.Store, rebuild bool) error {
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

// settleLaw reads the revisions that a law's row lacks.
func (t *perLaw) settleLaw(ctx context.Context, store *mirror.Store, l *mirror.Law, afresh bool) (err error) {
	var analysed []mirror.Analysed
	if !afresh {
		if analysed, err = t.analysed(store, l.ID); err != nil {
			return err
		}
	}
	due := unanalysed(l, analysed)
	if len(due) == 0 {
		return nil
	}
	gathered := t.empty()
	if len(analysed) > 0 {
		if gathered, err = t.resume(store, l); err != nil {
			return err
		}
	}
	for _, r := range due {
		doc, err := store.Document(r.ID)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := gathered.add(r, doc); err != nil {
			return err
		}
	}
	return t.put(l, gathered)
}

// eachAnalysed visits the outline of every revision that a row was made from, and that has not changed since.
func eachAnalysed(store *mirror.Store, l *mirror.Law, analysed []mirror.Analysed, visit func(*law.Outline)) error {
	var skeleton mirror.Skeleton
	for _, done := range analysed {
		if r := l.Revision(done.ID); r == nil || r.Hash != done.Hash {
			continue
		}
		if err := store.ReadSkeleton(done.ID, &skeleton); err != nil {
			return err
		}
		visit(&skeleton.Outline)
	}
	return nil
}
