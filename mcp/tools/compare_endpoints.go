package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// endpoint is one side of a comparison: a day, a revision, or when zero, today.
type endpoint struct {
	day      law.Day
	revision law.RevisionID
}

func parseEndpoint(name, value string) (endpoint, error) {
	typed := source.CleanName(value)
	if id, ok := law.ParseRevisionID(law.Narrow(typed)); ok || typed == "" {
		return endpoint{revision: id}, nil
	}
	day, err := law.ParseWrittenDay(typed)
	if err != nil {
		return endpoint{}, mcp.Invalid(fmt.Sprintf("%s を日付としても法令履歴 ID としても読めません: %s", name, value), mcp.Issue{Path: name, Message: "YYYY-MM-DD か法令履歴 ID を指定してください"})
	}
	return endpoint{day: day}, nil
}

// timeline loads the texts of one law.
type timeline struct {
	request
	id source.Identity
}

func (t timeline) load(ctx context.Context, e endpoint) (*source.Text, error) {
	t.id.Revision = e.revision
	return t.Load(ctx, t.id, e.day)
}

// endpoints returns the two texts to compare. A side that is not given is today's text or, where that
// would not be on its side, the neighbour of the other.
func (r request) endpoints(ctx context.Context, args compareArgs) (from, to *source.Text, err error) {
	var ends [2]endpoint
	for i, arg := range []mcp.Arg{{Name: "from", Value: args.From}, {Name: "to", Value: args.To}} {
		if ends[i], err = parseEndpoint(arg.Name, fmt.Sprint(arg.Value)); err != nil {
			return nil, nil, err
		}
	}
	t := timeline{request: r}
	if t.id, err = r.Resolve(ctx, args.LawName, ""); err != nil {
		return nil, nil, err
	}
	for i, name := range []string{"from", "to"} {
		if id := ends[i].revision; id != "" && id.LawID() != t.id.ID {
			return nil, nil, mcp.Invalid(fmt.Sprintf("%s は別の法令（%s）の版です", id, id.LawID()), mcp.Issue{Path: name, Message: "law_name の法令の版を指定してください"})
		}
	}
	if ends[1] == (endpoint{}) {
		ends[1].revision = t.id.Revision
	}
	hasFrom, hasTo := ends[0] != endpoint{}, ends[1] != endpoint{}
	if from, err = t.load(ctx, ends[0]); err != nil {
		return nil, nil, err
	}
	if to = from; hasFrom || hasTo {
		if to, err = t.load(ctx, ends[1]); err != nil {
			return nil, nil, err
		}
	}
	switch order := t.order(from.Revision, to.Revision); {
	case hasFrom && hasTo && order > 0:
		return nil, nil, mcp.Invalid("from が to より後の版です", mcp.Issue{Path: "from", Message: "改正前の時点を指定してください"}).
			WithActions(mcp.Suggest(r.Tool, "from と to を入れ替えて比べられます", r.Args.With("from", to.Revision.ID).With("to", from.Revision.ID)))
	case hasFrom && hasTo, order < 0:
		return from, to, nil
	case !hasTo:
		next, err := t.next(ctx, from)
		if next != nil || err != nil || hasFrom {
			return from, next, t.orNoOther(next, err, "より後")
		}
	}
	from, err = t.previous(ctx, to, ends[1].revision != "")
	return from, to, t.orNoOther(from, err, "より前")
}

// order compares two revisions by when they apply. Within a day it is 0 unless the mirror has both.
func (t timeline) order(a, b *mirror.Revision) int {
	if l := t.id.Law; l != nil && a.Date() == b.Date() && l.Revision(a.ID) != nil && l.Revision(b.ID) != nil {
		at := func(r *mirror.Revision) int {
			return slices.IndexFunc(l.Revisions, func(other mirror.Revision) bool { return other.ID == r.ID })
		}
		return at(a) - at(b)
	}
	return a.Date().Sub(b.Date())
}

func (t timeline) orNoOther(found *source.Text, err error, side string) error {
	if found != nil || err != nil {
		return err
	}
	return mcp.Invalid("この法令には、比べる相手になる版（その版" + side + "の版）がありません").WithRetryable(false).
		WithActions(mcp.Suggest("get_law_revisions", "この法令の版を確かめられます", mcp.Example("law_name", t.id.ID)))
}

// next returns the text on the next day on which the law changes, with all that day's amendments, or nil.
func (t timeline) next(ctx context.Context, text *source.Text) (*source.Text, error) {
	var later []law.RevisionID // oldest first
	if l := t.id.Law; text.Origin == source.FromMirror {
		today := t.Mirror.Record.Select(l, t.When(""))
		for _, r := range today.Pending {
			if today.Revision != nil && today.Revision.ID == text.Revision.ID || t.order(text.Revision, r) < 0 {
				later = append(later, r.ID)
			}
		}
	} else {
		history, own, err := t.history(ctx, text)
		if err != nil {
			return nil, err
		}
		for _, info := range slices.Backward(history.Revisions[:max(own, 0)]) {
			if id, ok := law.ParseRevisionID(info.ID); ok {
				later = append(later, id)
			}
		}
	}
	if len(later) == 0 {
		return nil, nil
	}
	for len(later) > 1 && later[1].Date() == later[0].Date() {
		later = later[1:]
	}
	return t.load(ctx, endpoint{revision: later[0]})
}

// previous returns the text of the day before another's, or with sameDay the revision directly before
// it. It is nil for a law's first text. An older revision that happens to be held is never taken for it.
func (t timeline) previous(ctx context.Context, text *source.Text, sameDay bool) (*source.Text, error) {
	date := text.Revision.Date()
	if l := t.id.Law; l != nil && l.Revision(text.Revision.ID) != nil {
		before := t.Mirror.Record.Before(l, l.Revision(text.Revision.ID))
		for steps := len(l.Revisions); before != nil && !sameDay && before.Date() == date && steps > 0; steps-- {
			before = t.Mirror.Record.Before(l, before)
		}
		if before != nil {
			return t.load(ctx, endpoint{revision: before.ID})
		}
	}
	history, own, err := t.history(ctx, text)
	switch {
	case err != nil:
		return nil, err
	case history.Partial && text.Revision.ID.AmendingID() == "" && own == len(history.Revisions)-1:
		return nil, nil
	case history.Partial || own < 0:
		return t.load(ctx, endpoint{day: date.Add(-1)})
	}
	for _, info := range history.Revisions[own+1:] {
		if id, ok := law.ParseRevisionID(info.ID); ok && (sameDay || id.Date() < date) {
			return t.load(ctx, endpoint{revision: id})
		}
	}
	return nil, nil
}

// history returns the law's history, and where in it a text is, or -1.
func (t timeline) history(ctx context.Context, text *source.Text) (*source.History, int, error) {
	history, err := t.History(ctx, t.id)
	if err != nil {
		return nil, -1, err
	}
	return history, slices.IndexFunc(history.Revisions, func(info egov.RevisionInfo) bool {
		id, _ := law.ParseRevisionID(info.ID)
		return id == text.Revision.ID
	}), nil
}
