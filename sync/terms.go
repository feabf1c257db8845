package sync

import (
	"maps"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/define"
)

// terms is the derived table of who defines each term.
type terms struct{}

// lawTerms has the terms of one law under the sum of each provision read, even if that defines nothing.
type lawTerms map[uint64][]define.Head

func (terms) rules(rec *mirror.Record) (int, *int) { return define.Rules, &rec.TermRules }
func (terms) name() string                         { return "用語の表" }
func (terms) empty() row                           { return lawTerms{} }

func (terms) analysed(store *mirror.Store, id string) ([]mirror.Analysed, error) {
	stored, err := store.Terms(id)
	return stored.Revisions, err
}

func (terms) resume(store *mirror.Store, l *mirror.Law) (row, error) {
	stored, err := store.Terms(l.ID)
	if err != nil {
		return nil, err
	}
	read := lawTerms{}
	return read, eachAnalysed(store, l, stored.Revisions, func(o *law.Outline) {
		for _, p := range o.Provisions {
			read[p.Sum] = stored.BySum[p.Sum]
		}
	})
}

func (read lawTerms) add(_ *mirror.Revision, doc *law.Document) error {
	for i, p := range doc.Provisions {
		if _, done := read[p.Sum]; done {
			continue
		}
		heads, err := define.Heads(doc, i)
		if err != nil {
			return err
		}
		read[p.Sum] = heads
	}
	return nil
}

func (read lawTerms) put(draft *mirror.Draft, id string, revisions []mirror.Analysed) error {
	maps.DeleteFunc(read, func(_ uint64, heads []define.Head) bool { return len(heads) == 0 })
	return draft.PutTerms(id, &mirror.Terms{Revisions: revisions, BySum: read})
}
