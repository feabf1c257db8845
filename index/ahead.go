package index

import (
	"context"
	"slices"
	"sync/atomic"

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
	// Laying out what is to come takes as long as a hundred searches, so it waits until it may matter.
	var outside atomic.Bool
	err := v.ix.matchAll(ctx, v.ix.parts, distinctWords(words), func(_ int, m match) {
		if v.first[m.id] == 0 {
			outside.Store(true)
		}
	})
	if err != nil || !outside.Load() {
		return nil, err
	}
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

const (
	// aheadShortlist is how many provisions to come are read.
	aheadShortlist = 8
	// aheadMargin is how much better than today's best one of them must score. It keeps quiet about a
	// provision that an amendment only touches.
	aheadMargin = 1
	// They are looked at only if some provision outside the view has promising times the text evidence
	// of each of the first few in force.
	promising = 1.1
	firstFew  = 5
)

// findAhead returns a provision to come that fits better than those in force, which are ranked, or nil.
func (s *survey) findAhead(ctx context.Context, scope Scope, inForce []contender) (*Hit, error) {
	var toBeat float32
	for _, c := range inForce[:min(len(inForce), firstFew)] {
		toBeat = max(toBeat, promising*s.evidence[c.at].text)
	}
	if !slices.ContainsFunc(s.outside, func(text float32) bool { return text > toBeat }) {
		return nil, nil
	}
	ahead, err := s.ahead()
	if err != nil {
		return nil, err
	}
	later, release := s.newSurvey(ahead.View)
	defer release()
	allowed := ahead.allowed(scope)
	if s.scale.text == 0 {
		s.scale = later.most(allowed)
	}
	toCome := later.propose(aheadShortlist, allowed, ahead.isNew)
	if err := s.examineAll(ctx, toCome); err != nil {
		return nil, err
	}
	s.settle(toCome)
	toCome = ranked(toCome)
	if len(toCome) == 0 || len(inForce) > 0 && toCome[0].score <= inForce[0].score+aheadMargin {
		return nil, nil
	}
	return new(s.hitOf(&toCome[0])), nil
}
