package sync

import (
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

// transitions is the derived table of the transitional rules in each law's 附則.
type transitions struct{}

type lawTransitions struct{ *transition.Reader }

func (transitions) rules(rec *mirror.Record) (int, *int) {
	return transition.Rules, &rec.TransitionRules
}
func (transitions) name() string { return "経過措置の表" }
func (transitions) empty() row   { return lawTransitions{transition.NewReader()} }

func (transitions) analysed(store *mirror.Store, id string) ([]mirror.Analysed, error) {
	stored, err := store.Transitions(id)
	return stored.Revisions, err
}

func (transitions) resume(store *mirror.Store, l *mirror.Law) (row, error) {
	stored, err := store.Transitions(l.ID)
	if err != nil {
		return nil, err
	}
	reader := transition.NewReader()
	reader.Rules = stored.ByKey
	return lawTransitions{reader}, eachAnalysed(store, l, stored.Revisions, reader.Skip)
}

func (t lawTransitions) add(r *mirror.Revision, doc *law.Document) error {
	return t.Read(doc, r.RefLaw())
}

func (t lawTransitions) put(draft *mirror.Draft, id string, revisions []mirror.Analysed) error {
	return draft.PutTransitions(id, &mirror.Transitions{Revisions: revisions, ByKey: t.Rules})
}
