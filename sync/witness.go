package sync

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// isUnsettled reports whether the law has a revision that is behind, which the texts in the mirror do
// not settle, and which has come since its history was read.
func (r *run) isUnsettled(store *mirror.Store, l *mirror.Law) (bool, error) {
	settler := r.Record.NewSettler(l, func(rev *mirror.Revision) (*law.Document, error) { return store.Document(rev.ID) })
	for i := range l.Revisions {
		rev := &l.Revisions[i]
		if !rev.Stored() || rev.LastListed < max(l.History.On, r.Record.NewestFull()) || !rev.MayBeBehind() {
			continue
		}
		composed, err := settler.Settle(rev)
		if err != nil || composed != nil && len(composed.Unsettled) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// witnesses returns the past revisions by which the law's revisions that are behind can be settled.
func (r *run) witnesses(store *mirror.Store, l *mirror.Law, history *egov.History, revisions []*described) ([]law.RevisionID, error) {
	whole, record := mirror.FromHistory(history, r.today)
	settler := record.NewSettler(whole, nil)
	var ids []law.RevisionID
	for _, said := range revisions {
		held := l.Revision(said.ID)
		if said.past || held == nil || !held.Stored() || !held.MayBeBehind() || whole.Revision(said.ID) == nil {
			continue
		}
		skeleton, err := store.Skeleton(said.ID)
		if err != nil {
			return nil, err
		}
		for _, witness := range settler.Witnesses(whole.Revision(said.ID), &skeleton.Outline) {
			if !slices.Contains(ids, witness.ID) {
				ids = append(ids, witness.ID)
			}
		}
	}
	return ids, nil
}
