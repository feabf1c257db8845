package tools

import (
	"cmp"
	"context"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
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

func searchLaw(ctx context.Context, r request, args searchLawArgs) (response searchLawResponse, err error) {
	keyword := source.CleanName(args.Keyword)
	response = searchLawResponse{Results: []searchLawResult{}, NextActions: []mcp.Action{}, standing: standing{Freshness: r.freshness()}}
	response.Query.Keyword, response.Query.LawType = args.Keyword, args.LawType
	if entry, _, ok := abbrev.Lookup(keyword); ok && !entry.InScope() {
		return response, &source.OutOfScopeError{Entry: entry}
	} else if ok {
		response.Query.Resolved = entry.Title
	}
	searched := cmp.Or(response.Query.Resolved, keyword)
	found, err := r.SearchTitles(ctx, searched, args.LawType, args.Limit)
	if err == nil && found.Total == 0 && found.Origin == source.FromMirror {
		// A law number, an id, or a dictionary title that is newer than the mirror.
		if id, err := r.ResolveLocally(keyword, ""); err == nil && id.Law != nil && id.Type.Is(args.LawType) {
			found.Laws, found.Total = []source.Listed{id.Listed}, 1
		}
	}
	if err != nil {
		return response, err
	}
	response.TotalCount, response.Meta, response.Notices = found.Total, r.callMeta("", found.Provenance), r.staleNotices(found.Provenance)
	for _, l := range found.Laws {
		response.Results = append(response.Results, searchLawResult{l.ID, l.Title, l.Num, l.Type, l.Promulgated, egov.LawURL(l.ID), standingKinds[l.Standing]})
	}
	if found.Total > 0 {
		return response, nil
	}
	hint := "「" + searched + "」を題名に含む法令は e-Gov にありません。search_law は法令の題名だけを探します。" +
		"条文の本文にある語なら search_fulltext、略称なら resolve_abbreviation を試してください"
	if found.Origin == source.FromMirror {
		hint += "（探したのは " + string(r.Mirror.Record.DataDate()) + " 時点のミラーで、それより前に廃止された法令は含まないことがあります）"
	} else if len(strings.Fields(searched)) > 1 {
		hint += "（空白で区切った語は、1 語ずつ試してください）"
	}
	response.Hint = &hint
	if args.LawType != "" {
		response.NextActions = append(response.NextActions, mcp.Suggest("search_law", "法令種別を外して探せます", r.Args.Without("law_type", "offset", "scan_body", "at")))
	}
	response.NextActions = append(response.NextActions,
		mcp.Suggest("search_fulltext", "条文の本文から語を探せます（ローカル DB がある場合）", mcp.Example("keyword", keyword)),
		mcp.Suggest("resolve_abbreviation", "略称・通称かどうかを確かめられます", mcp.Example("abbr", keyword)))
	return response, nil
}
