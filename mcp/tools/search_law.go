package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type searchLawArgs struct {
	Keyword string   `json:"keyword"`
	LawType law.Type `json:"law_type"`
	Limit   int      `json:"limit"`
}

type searchLawResponse struct {
	Query struct {
		Keyword  string   `json:"keyword"`
		LawType  law.Type `json:"law_type,omitempty"`
		Resolved string   `json:"resolved,omitempty"`
	} `json:"query"`
	TotalCount  int               `json:"total_count"`
	Results     []searchLawResult `json:"results"`
	Hint        *string           `json:"hint"`
	NextActions []mcp.Action      `json:"next_actions"`
	Meta        callMeta          `json:"meta"`
	standing
}

type searchLawResult struct {
	LawID       string       `json:"law_id"`
	Title       string       `json:"title"`
	LawNum      string       `json:"law_num"`
	LawType     law.Type     `json:"law_type"`
	Promulgated law.Day      `json:"promulgation_date,omitempty"`
	URL         string       `json:"url"`
	Status      wording.Kind `json:"status,omitempty"` // absent for a law in force
}

var standingKinds = map[mirror.Standing]wording.Kind{
	mirror.NotYetInForce: wording.KindNotYetInForce, mirror.Repealed: wording.KindRepealed, mirror.NotListed: wording.KindNotListed,
}

func searchLawTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "search_law",
		Title:       "法令名の検索",
		Description: "題名の一部や略称から法令を探します。本文は探しません（本文は search_fulltext）。",
		Core:        true,
		Schema: mcp.Schema{
			mcp.String("keyword", "題名の一部か略称（例: 労働基準、消法）").NotBlank(`探したい法令名・略称・キーワードを指定してください（例: "消費税"、"労基"）`),
			LawType(),
			mcp.Integer("limit", "返す件数").Between(1, 50).Or(10),
		},
	}, searchLaw)
}

func searchLaw(ctx context.Context, r request, args searchLawArgs) (searchLawResponse, error) {
	return r.searchTitles(ctx, source.TitleQuery{Keyword: args.Keyword, Type: args.LawType, Limit: args.Limit})
}

func (r request) searchTitles(ctx context.Context, q source.TitleQuery) (response searchLawResponse, err error) {
	found, err := r.SearchTitles(ctx, q)
	if err != nil {
		return response, err
	}
	response = searchLawResponse{TotalCount: found.Total, Results: []searchLawResult{}, NextActions: []mcp.Action{}, Meta: r.callMeta("", found.Provenance)}
	response.Query.Keyword, response.Query.LawType, response.Query.Resolved = q.Keyword, q.Type, found.Resolved
	response.standing = standing{r.freshness(), append(r.staleNotices(found.Provenance), r.notices(wording.TitleNotices(found)...)...)}
	for _, l := range found.Laws {
		response.Results = append(response.Results, searchLawResult{l.ID, l.Title, l.Num, l.Type, l.Promulgated, site.LawURL(l.ID), standingKinds[l.Standing]})
	}
	if found.Total > 0 {
		return response, nil
	}
	similar, err := r.Similar(q.Keyword)
	if err != nil {
		return response, err
	}
	response.Hint = new(wording.NoTitle(found) + "。" + wording.SimilarNames(similar) + "search_law は法令の題名だけを探します。" +
		"条文の本文にある語なら search_fulltext、略称なら resolve_abbreviation を試してください" + wording.TitleSearchLimits(found))
	if q.Type != "" {
		response.NextActions = append(response.NextActions, mcp.Suggest("search_law", "法令種別を外して探せます", r.Args.Without("law_type", "offset", "scan_body", "at")))
	}
	keyword := source.CleanName(q.Keyword)
	response.NextActions = append(response.NextActions,
		mcp.Suggest("search_fulltext", "条文の本文から語を探せます（ローカル DB がある場合）", mcp.Example("keyword", keyword)),
		mcp.Suggest("resolve_abbreviation", "略称・通称かどうかを確かめられます", mcp.Example("abbr", keyword)))
	return response, nil
}
