package tools

import (
	"context"
	"errors"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// This file serves the tools that do not yet call package provision themselves.

const maxSuggestions = wording.MaxAlternatives

func (r request) locate(text *source.Text, name string, args addressArgs) (law.Found, error) {
	all, err := r.locateAll(text, name, args)
	return all.Best(), err
}

func (r request) locateAll(text *source.Text, name string, args addressArgs) (law.Matches, error) {
	named := *text
	named.Identity.Name = name
	all, err := provision.Find(context.Background(), r.Session, &named, args.citation())
	if e, ok := errors.AsType[*provision.MissingError](err); ok {
		return law.Matches{e.Reached}, r.failure(err)
	} else if e, ok := errors.AsType[*provision.UnreadableError](err); ok {
		return law.Matches{e.Reached}, r.failure(err)
	} else if err != nil {
		return law.Matches{{}}, r.failure(err)
	}
	return all, nil
}

func (r request) provisionNotices(text *source.Text, at law.Found) ([]notice, error) {
	notes, err := provision.NotesOn(context.Background(), r.Session, text, at)
	if err != nil {
		return nil, err
	}
	return r.notices(wording.Notices(notes, r.Core)...), nil
}

func withDay(example mcp.Args, text *source.Text) mcp.Args { return onDay(example, text.At) }

func tocAction(text *source.Text, name string) mcp.Action {
	return mcp.Suggest("get_toc", "目次で条番号を確かめられます", withDay(mcp.Example("law_name", name), text))
}

func takesEffect(r *mirror.Revision) string { return wording.TakesEffect(r) }

func listSome(names []string) string { return wording.ListSome(names) }
