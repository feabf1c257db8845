package query

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Answers are the provisions that may answer a question, best first.
type Answers struct {
	Hits []Hit
	// Named are the laws that the question names.
	Named []Law
	Coverage
}

// Resolve returns the laws of those names, each once. A name that the mirror lacks may be asked of e-Gov.
func Resolve(ctx context.Context, s *source.Session, names []string, at law.Day) (laws []Law, err error) {
	for _, name := range names {
		id, err := s.Resolve(ctx, name, at)
		if err != nil {
			return nil, err
		}
		laws = withLaw(laws, Law{name, id.Title, id.ID})
	}
	return laws, nil
}

// Find answers a question in ordinary Japanese from the laws of the scope or, if it is empty, from all.
// The session must have a mirror.
func Find(ctx context.Context, s *source.Session, text string, scope []Law, o Options) (answers Answers, err error) {
	// A process's first question waits for both the view and the names of the laws.
	var names errgroup.Group
	names.Go(func() error { _, err := s.Names(); return err })
	view, err := s.Mirror.View(s.When(o.At))
	if err := cmp.Or(err, names.Wait()); err != nil {
		return answers, err
	}
	q := question{session: s, at: o.At}
	if err := q.read(text); err != nil {
		return answers, err
	}
	q.Scope, q.Limit = index.Scope{Laws: IDs(scope), LawType: o.LawType}, o.Limit
	answers.Named = q.named
	answers.Coverage, q.Cited, err = cover(view, q.Scope, slices.Concat(scope, q.named), q.citations)
	if err != nil {
		return answers, err
	}
	found, err := view.Find(ctx, q.Question)
	if err != nil {
		return answers, err
	}
	answers.Hits = found.Hits
	err = answers.noteHits(s, found.Hits, found.Upcoming, o.At)
	return answers, err
}
