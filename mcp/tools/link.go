package tools

import (
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// viewTools are the tools that show each view.
var viewTools = map[wording.View]struct {
	name string
	core bool
}{
	wording.ViewText:         {"get_law", true},
	wording.ViewContents:     {"get_toc", true},
	wording.ViewSuppl:        {"get_law_range", true},
	wording.ViewRevisions:    {"get_law_revisions", true},
	wording.ViewComparison:   {"compare_revisions", false},
	wording.ViewExplanation:  {"explain_article", false},
	wording.ViewTransitional: {"explain_article", false},
	wording.ViewReadAs:       {"read_as_applied", false},
}

// action returns the call that follows a link. It is nil for no link, and for a tool that is not served.
func (r request) action(link *wording.Link) *mcp.Action {
	if link == nil || r.Core && !viewTools[link.View].core {
		return nil
	}
	example := mcp.Example("law_name", link.Law)
	if link.View == wording.ViewComparison {
		example = example.With("from", link.From).With("to", link.To)
	}
	if link.View == wording.ViewSuppl {
		example = example.With("suppl_index", link.Address.Suppl)
	} else {
		example = withAddress(example, link.Address)
	}
	if link.View == wording.ViewTransitional {
		example = example.With("include", []string{"transitional"})
	}
	return new(mcp.Suggest(viewTools[link.View].name, link.Label, onDay(example, link.At)))
}

// actions returns the calls that follow those links that can be followed.
func (r request) actions(links []wording.Link) []mcp.Action {
	var actions []mcp.Action
	for i := range links {
		if action := r.action(&links[i]); action != nil {
			actions = append(actions, *action)
		}
	}
	return actions
}

// withAddress adds the arguments that name an address, unless it is zero.
func withAddress(example mcp.Args, a law.Address) mcp.Args {
	if a == (law.Address{}) {
		return example
	}
	example = example.With("article", a.Article())
	if a.Paragraph > 0 {
		example = example.With("paragraph", a.Paragraph)
	}
	if a.Item != "" {
		example = example.With("item", a.Item.String()+a.Subitem)
	}
	return example
}

// onDay adds a day, unless it is "", to a suggested call, which would otherwise read today's law.
func onDay(example mcp.Args, at law.Day) mcp.Args {
	if at == "" {
		return example
	}
	return example.With("at", at)
}
