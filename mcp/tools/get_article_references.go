package tools

import (
	"cmp"
	"context"
	"fmt"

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
	s.Freshness = r.freshness()
	s.Notices, err = r.provisionNotices(text, at)
	return text, at, articleMeta{r.meta(text), at.Place.String(), orNull(cmp.Or(at.Paragraph, args.Paragraph))}, s, err
}

type referencesResponse struct {
	Meta        articleMeta       `json:"meta"`
	References  []referenceEntry  `json:"references"`
	Delegations []delegationEntry `json:"delegations"`
	Coverage    coverage          `json:"coverage"`
	NextActions []mcp.Action      `json:"next_actions"`
	standing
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
	response = referencesResponse{
		Meta: meta, standing: state, References: []referenceEntry{}, Delegations: []delegationEntry{},
		Coverage: coverage{"regex", wording.ReferenceCoverage(r.Mirror != nil)},
	}
	var actions, searches []mcp.Action
	for i := range references {
		response.References = append(response.References, referenceEntryOf(&references[i]))
		if action := r.action(wording.ReferenceLink(&references[i], text, at.Place)); action != nil {
			actions = append(actions, *action)
		}
	}
	for i := range delegations {
		response.Delegations = append(response.Delegations, delegationEntryOf(&delegations[i], text.Identity.ID))
		actions = append(actions, r.actions(wording.DelegationLinks(&delegations[i], text.At))...)
		if keyword, label := wording.DelegationSearch(&delegations[i], text, at.Place); keyword != "" {
			searches = append(searches, mcp.Suggest("search_fulltext", label, onDay(mcp.Example("keyword", keyword), text.Day())))
		}
	}
	response.NextActions = distinctActions(append(actions, searches...))
	return response, err
}

// distinctActions keeps the first of the actions that have the same example.
func distinctActions(actions []mcp.Action) []mcp.Action {
	distinct, seen := []mcp.Action{}, map[string]bool{}
	for _, a := range actions {
		if key := fmt.Sprint(a.Example); !seen[key] {
			seen[key], distinct = true, append(distinct, a)
		}
	}
	return distinct
}
