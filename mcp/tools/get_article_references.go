package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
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
	if at, err = r.locate(text, args.LawName, addressArgs{Article: args.Article, Paragraph: args.Paragraph}); err != nil {
		return nil, at, meta, s, err
	}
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
	var analysis ref.Analysis
	for i, p := range text.Provisions {
		if p.Place != text.Provisions[at.Index].Place {
			continue
		}
		own, err := r.References(ctx, text, i, at.Paragraph)
		if err != nil {
			return response, err
		}
		analysis.References, analysis.Delegations = append(analysis.References, own.References...), append(analysis.Delegations, own.Delegations...)
	}
	response = referencesResponse{Meta: meta, standing: state, References: []referenceEntry{}, Coverage: r.referenceCoverage()}
	links := linker{request: r, text: text, from: at.Place, cited: map[string]citedLaw{}}
	for i := range analysis.References {
		entry, err := links.entry(&analysis.References[i])
		if err != nil {
			return response, err
		}
		response.References = append(response.References, entry)
	}
	if response.Delegations, err = r.delegations(ctx, text, at, analysis.Delegations); err != nil {
		return response, err
	}
	response.NextActions = distinctActions(append(links.actions, delegationActions(text, at, response.Delegations)...))
	return response, nil
}

func (r request) referenceCoverage() coverage {
	note := "本文の書き方との照合で見つけたものだけで、網羅は保証しません。前項・同法などの相対参照と法令名は、確実に決まるものだけを解決し、残りは resolved: false です。"
	if r.Mirror == nil {
		note += fmt.Sprintf("ミラーが無いため、委任先は法令までで、条は示しません。e-Gov に問い合わせる法令名と法令番号は各 %d 件までです。", source.MaxLookups)
	} else {
		note += "委任先の articles は、この条を引いて委任を受けている条です。この条を引かずに定めるものと告示は含みません。"
	}
	return coverage{Method: "regex", Note: note}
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
