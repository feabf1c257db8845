package index

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// aheadView has the laws that are to change, as they will read once all that is promulgated is in force.
type aheadView struct {
	*View
	fresh []bool // by place: its provision is not in force on the day that looks ahead
}

const lastDay law.Day = "9999-12-31"

// lookAhead lays out what is to come of those laws.
func (v *View) lookAhead(record *mirror.Record, changing []*mirror.Law) (*aheadView, error) {
	later, err := v.ix.NewView(v.store, record, changing, mirror.When{Day: lastDay, Foresee: true})
	if err != nil {
		return nil, err
	}
	ahead := &aheadView{later, make([]bool, len(later.places))}
	for id, next := range later.first {
		for ; next != 0 && v.first[id] == 0; next = later.places[next-1].next {
			ahead.fresh[next-1] = true
		}
	}
	return ahead, nil
}

func (a *aheadView) isNew(at int32) bool { return a.fresh[at] }

// SearchAhead returns the best provision that has the words and is promulgated but not in force, or nil.
func (v *View) SearchAhead(ctx context.Context, words []string, scope Scope) (*Hit, error) {
	ahead, err := v.ahead()
	if err != nil {
		return nil, err
	}
	found, err := ahead.Search(ctx, Query{Words: words, Scope: scope, Limit: 1, onlyAt: ahead.isNew})
	if err != nil || len(found.Hits) == 0 {
		return nil, err
	}
	return &found.Hits[0], nil
}
