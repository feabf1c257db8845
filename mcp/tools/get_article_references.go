package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// articleArgs name an article, or a paragraph of it, on a day.
type articleArgs struct {
	LawName   string  `json:"law_name"`
	Article   string  `json:"article"`
	Paragraph int     `json:"paragraph"`
	At        law.Day `json:"at"`
}

func articleSchema(paragraph string) mcp.Schema {
	return mcp.Schema{
		LawName(),
		mcp.String("article", "本則の条番号（例: 57の2、第五十七条の二）").NotBlank("条番号（例: 57の2）を指定してください"),
		mcp.Integer("paragraph", paragraph),
		At(),
		mcp.Cursor(),
	}
}

type articleMeta struct {
	lawMeta
	Article   string `json:"article"`
	Paragraph *int   `json:"paragraph"`
}

// openArticle loads and locates what the arguments name.
func (r request) openArticle(ctx context.Context, args articleArgs) (text *source.Text, at law.Found, meta articleMeta, s standing, err error) {
	if text, err = r.Open(ctx, args.LawName, args.At); err != nil {
		return nil, at, meta, s, err
	}
	all, err := provision.Find(ctx, r.Session, text, provision.Citation{Article: args.Article, Paragraph: args.Paragraph})
	if err != nil {
		return nil, at, meta, s, err
	}
	at = all.Best()
	notes, err := provision.NotesOn(ctx, r.Session, text, at)
	if err != nil {
		return nil, at, meta, s, err
	}
	s = standing{r.freshness(), r.notices(wording.Notices(notes, r.Core)...)}
	return text, at, articleMeta{r.meta(text), at.String(), orNull(cmp.Or(at.Paragraph, args.Paragraph))}, s, nil
}

type referencesResponse struct {
	Meta        articleMeta       `json:"meta"`
	References  []referenceEntry  `json:"references"`
	Delegations []delegationEntry `json:"delegations"`
	Coverage    coverage          `json:"coverage"`
	NextActions []mcp.Action      `json:"next_actions"`
	// Totals and NextCursor are set when the answer takes several pages.
	Totals     *referenceTotals `json:"totals,omitempty"`
	NextCursor string           `json:"next_cursor,omitempty"`
	standing
}

type referenceTotals struct {
	References  int `json:"references"`
	Delegations int `json:"delegations"`
}

type coverage struct {
	Method string `json:"method"`
	Note   string `json:"note"`
}

func getArticleReferencesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_article_references",
		Title: "条文の参照先と委任先",
		Description: "1 つの条（または項）が引く条文と、政令・省令への委任を返します。前項・同法・略称も参照先を示し、確実でないものは resolved: false とします。" +
			"ミラーがあれば、委任を受けた条（delegations[].articles）も返します。",
		Core:   true,
		Schema: articleSchema("項番号。省くと条の全体"),
	}, getArticleReferences)
}

func getArticleReferences(ctx context.Context, r request, args articleArgs) (response referencesResponse, err error) {
	text, at, meta, state, err := r.openArticle(ctx, args)
	if err != nil {
		return response, err
	}
	references, delegations, err := cites.Outgoing(ctx, r.Session, text, at)
	if err != nil {
		return response, err
	}
	response = referencesResponse{Meta: meta, standing: state, Coverage: coverage{"regex", wording.ReferenceCoverage(r.Mirror != nil)}}
	suggested := suggestions{}
	var cited []suggesting[referenceEntry]
	for i := range references {
		entry := suggesting[referenceEntry]{entry: referenceEntryOf(&references[i])}
		if action := r.action(wording.ReferenceLink(&references[i], text, at.Place)); action != nil {
			entry.actions = suggested.unseen(*action)
		}
		cited = append(cited, entry)
	}
	delegated := r.delegationEntries(delegations, text, at.Place, suggested)
	total := len(delegated) + len(cited)
	return mcp.Paged(r.Call, fmt.Sprint(text.Revision.ID, at.Label(), total), total, func(page mcp.Page) (referencesResponse, error) {
		response.NextCursor, response.Totals = page.NextCursor, nil
		if page.To-page.From < total {
			response.Totals = &referenceTotals{len(references), len(delegations)}
		}
		var own, others []mcp.Action
		response.Delegations, others = entriesAndActions(takePart(&page, delegated))
		response.References, own = entriesAndActions(takePart(&page, cited))
		response.Delegations = joinDelegations(response.Delegations)
		response.NextActions = append(own, others...)
		return response, nil
	})
}

// delegationEntries returns the delegations, each cut into pieces that have few enough articles for a page.
func (r request) delegationEntries(all []cites.Delegation, text *source.Text, from law.Place, suggested suggestions) (entries []suggesting[delegationEntry]) {
	const articlesInPiece = 40
	for i := range all {
		whole := delegationEntryOf(&all[i], text.Identity.ID)
		actions := r.actions(wording.DelegationLinks(&all[i], text.At))
		if keyword, label := wording.DelegationSearch(&all[i], text, from); keyword != "" {
			actions = append(actions, mcp.Suggest("search_fulltext", label, onDay(mcp.Example("keyword", keyword), text.Day())))
		}
		for first := 0; first == 0 || first < len(whole.Articles); first += articlesInPiece {
			piece := whole
			piece.Articles = whole.Articles[first:min(first+articlesInPiece, len(whole.Articles))]
			entries = append(entries, suggesting[delegationEntry]{piece, suggested.unseen(actions...)})
		}
	}
	return entries
}

// joinDelegations puts together the pieces of each delegation that are on one page.
func joinDelegations(pieces []delegationEntry) []delegationEntry {
	joined := []delegationEntry{}
	for _, piece := range pieces {
		if n := len(joined); n > 0 && joined[n-1].Raw == piece.Raw {
			joined[n-1].Articles = slices.Concat(joined[n-1].Articles, piece.Articles)
		} else {
			joined = append(joined, piece)
		}
	}
	return joined
}

// suggesting is an entry with the calls that go on the same page.
type suggesting[T any] struct {
	entry   T
	actions []mcp.Action
}

func entriesAndActions[T any](all []suggesting[T]) ([]T, []mcp.Action) {
	entries, actions := []T{}, []mcp.Action{}
	for _, s := range all {
		entries, actions = append(entries, s.entry), append(actions, s.actions...)
	}
	return entries, actions
}

// suggestions holds the examples of the calls that have been suggested.
type suggestions map[string]bool

// unseen returns those of the actions whose examples are new, and notes them.
func (seen suggestions) unseen(actions ...mcp.Action) (fresh []mcp.Action) {
	for _, a := range actions {
		if key := fmt.Sprint(a.Example); !seen[key] {
			seen[key], fresh = true, append(fresh, a)
		}
	}
	return fresh
}
