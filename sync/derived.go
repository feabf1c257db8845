package sync

import (
	"context"
	"errors"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// table is a table that is derived from the stored text. It is settled once, at the commit, from the
// store alone, so it is the same whatever the order in which laws arrived.
type table interface {
	// rules returns the version of this program's rules, and the record's field for that of the stored table.
	rules(rec *mirror.Record) (current int, stored *int)
	// settle brings the table in step with the draft's store: all of it, if it follows other rules.
	settle(ctx context.Context, store *mirror.Store, rebuild bool) error
	// check returns what is wrong with the table's rows for one law.
	check(store *mirror.Store, l *mirror.Law) error

	// The rest spare settle a second reading of a new mirror's first archive. start is given its laws,
	// add each revision while that is still parsed, and finish each law once it has all its revisions.
	// Different laws come from different goroutines.
	start(byLaw map[string][]*Row)
	add(r *mirror.Revision, doc *law.Document) error
	finish(l *mirror.Law) error
}

// newTables returns every derived table. A check, which writes nothing, has no draft.
func newTables(draft *mirror.Draft) []table {
	return []table{&graph{draft: draft}, &perLaw{rowKind: terms{}, draft: draft}, &perLaw{rowKind: transitions{}, draft: draft}}
}

func outdated(t table, rec *mirror.Record) bool {
	current, stored := t.rules(rec)
	return *stored != current
}

// TablesAreCurrent reports whether this program would derive the same tables as a record's generation has.
func TablesAreCurrent(rec *mirror.Record) bool {
	return !slices.ContainsFunc(newTables(nil), func(t table) bool { return outdated(t, rec) })
}

// startEarly lets the first archive of a new mirror be analysed as it is stored.
func (u *Update) startEarly(byLaw map[string][]*Row) {
	u.early = nil
	if u.writer.State.Generation == 0 && !u.started {
		u.early, u.started = u.tables, true
	}
	for _, t := range u.early {
		t.start(byLaw)
	}
}

func (u *Update) analyseEarly(r *mirror.Revision, file *law.File) (err error) {
	for _, t := range u.early {
		err = errors.Join(err, t.add(r, file.Document))
	}
	return err
}

func (u *Update) finishEarly(l *mirror.Law) (err error) {
	for _, t := range u.early {
		err = errors.Join(err, t.finish(l))
	}
	return err
}

// checkTables returns the first fault in a law's rows of the tables that follow this program's rules.
func checkTables(store *mirror.Store, rec *mirror.Record, l *mirror.Law) (err error) {
	for _, t := range newTables(nil) {
		if err == nil && !outdated(t, rec) {
			err = t.check(store, l)
		}
	}
	return err
}

// unanalysed returns the stored revisions of a law that a table lacks.
func unanalysed(l *mirror.Law, analysed []mirror.Analysed) (due []*mirror.Revision) {
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if r.Stored() && !slices.ContainsFunc(analysed, func(a mirror.Analysed) bool { return a.ID == r.ID && a.Hash == r.Hash }) {
			due = append(due, r)
		}
	}
	return due
}
