package tools

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type searchFulltextArgs struct {
	searchLawArgs
	Offset int     `json:"offset"`
	At     law.Day `json:"at"`
}

type searchFulltextResponse struct {
	Keyword      string       `json:"keyword"`
	Source       string       `json:"source"`
	Count        int          `json:"count"`
	Total        int          `json:"total"`
	TotalIsExact bool         `json:"total_is_exact"`
	Hits         []hit        `json:"hits"`
	NextActions  []mcp.Action `json:"next_actions,omitempty"`
	Expanded     *expansion   `json:"expanded_keywords,omitempty"`
	LawScope     []scopedLaw  `json:"law_scope,omitempty"`
	ShortTokens  *shortTokens `json:"short_tokens,omitempty"`
	Filters      filters      `json:"filters"`
	Meta         callMeta     `json:"meta"`
	standing
}

// titleFallback is the response when there is no mirror to search.
type titleFallback struct {
	Keyword     string       `json:"keyword"`
	Source      string       `json:"source"`
	Note        string       `json:"note"`
	NextActions []mcp.Action `json:"next_actions"`
	Freshness   freshness    `json:"freshness"`
	Fallback    any          `json:"fallback"` // search_law's response or error
}

type hit struct {
	MatchType    string         `json:"match_type"`
	LawID        string         `json:"law_id"`
	RevisionID   law.RevisionID `json:"law_revision_id"`
	LawTitle     string         `json:"law_title"`
	LawNum       string         `json:"law_num"`
	LawType      string         `json:"law_type"`
	ArticleNum   *string        `json:"article_num"`
	Caption      *string        `json:"caption"`
	ChapterPath  *string        `json:"chapter_path"`
	Snippet      string         `json:"snippet"`
	Rank         float64        `json:"rank"`
	Score        float64        `json:"score"`
	ScoreReasons []string       `json:"score_reasons"`
	URL          string         `json:"url"`
	Basis        mirror.Basis   `json:"basis,omitempty"`  // absent when confirmed
	Status       wording.Kind   `json:"status,omitempty"` // absent when the text is known to be in force
}

type expansion struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type filters struct {
	LawType *string `json:"law_type"`
	Domain  struct {
		Requested *string `json:"requested"`
		Applied   bool    `json:"applied"`
		Note      string  `json:"note"`
	} `json:"domain"`
}

// shortTokens is kept for clients of the TypeScript server, whose index cannot hold short words.
type shortTokens struct {
	Tokens     []string `json:"tokens"`
	MinLength  int      `json:"fts_min_token_length"`
	BodySearch string   `json:"body_search"`
	Truncated  bool     `json:"truncated"`
	Hits       struct {
		Article int `json:"article"`
		LawMeta int `json:"law_meta"`
	} `json:"hits_by_match_type"`
	Note string `json:"note"`
}

// maxOffset bounds the hits that one call confirms only to skip them.
const maxOffset = 10_000

func searchFulltextTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "search_fulltext",
		Title: "本文の語句検索",
		Description: "語句をそのまま含む条文を、施行中の全法令から探します。空白区切りは AND で、法令名を添えるとその法令に絞ります（例: 民法 相殺）。" +
			"条文の言い回しが分からない質問には find_articles を使います。",
		Core: true,
		Schema: mcp.Schema{
			mcp.String("keyword", "探す語句。法令名や条番号を添えられます").NotBlank("条文にある語句を指定してください（例: 相殺、民法 不法行為）"),
			LawType(),
			mcp.Integer("limit", "返す件数").Between(1, 30).Or(10),
			mcp.Boolean("scan_body", "結果に影響しません。短い語も常に本文から探します"),
			mcp.Integer("offset", "読み飛ばす件数").Between(0, maxOffset),
			At(),
		},
	}, searchFulltext)
}

func searchFulltext(ctx context.Context, r request, args searchFulltextArgs) (any, error) {
	keyword := strings.TrimSpace(args.Keyword)
	k, err := r.readKeyword(law.Typed(keyword), args.At)
	if err != nil {
		return nil, err
	}
	if r.mayDoWithoutMirror() {
		return r.searchTitlesInstead(ctx, keyword, args.searchLawArgs), nil
	}
	view, err := r.view(args.At, k.Laws)
	if err != nil {
		return nil, err
	}
	k.LawType, k.Offset, k.Limit = args.LawType, args.Offset, args.Limit
	result, err := view.Search(ctx, k.Query)
	response := searchFulltextResponse{
		Keyword: keyword, Source: "bulk", LawScope: k.scope, Meta: r.callMeta(args.At, source.Provenance{Origin: source.FromMirror}),
		standing: standing{Freshness: r.freshness()},
	}
	also := k.Or
	if err == nil && k.instead != nil && result.Provisions == 0 {
		k.Words, also = k.instead, k.instead
		result, err = view.Search(ctx, k.Query)
	}
	if err != nil {
		return nil, err
	}
	if also != nil {
		response.Expanded = &expansion{keyword, strings.Join(also, " ")}
	}
	response.Hits = hitsOf(result.Hits)
	response.Count, response.Total, response.TotalIsExact = len(result.Hits), result.Total, result.Exact
	response.Filters.LawType, response.Filters.Domain.Note = orNull(args.LawType), "分野による絞り込みは行っていません"
	response.ShortTokens = shortTokensOf(k.Words, result.Hits)
	switch next := args.Offset + response.Count; {
	case result.Total == 0 && !r.Core:
		example := mcp.Example("question", keyword)
		if args.At != "" {
			example = example.With("at", args.At)
		}
		response.NextActions = []mcp.Action{mcp.Suggest("find_articles", "条文の言い回しと違う語でも、関係する条文を探せます", example)}
	case next < result.Total && next <= maxOffset:
		response.NextActions = []mcp.Action{r.Again("続きを読めます", "offset", next)}
	}
	return response, nil
}

func hitsOf(found []index.Hit) []hit {
	hits := make([]hit, len(found))
	for i, f := range found {
		r := f.Selection.Revision
		rank := math.Round(f.Rank*100) / 100
		base := "fts rank " + strconv.FormatFloat(rank, 'f', 2, 64) + " → base " + strconv.FormatFloat(index.Base(f.Rank), 'f', 3, 64)
		hits[i] = hit{
			MatchType: "law_meta", LawID: f.LawID, RevisionID: r.ID, LawTitle: r.Title, LawNum: r.Num, LawType: r.Type,
			Caption: orNull(f.Caption), ChapterPath: orNull(f.Path), Snippet: f.Snippet, Rank: rank, Score: math.Round(f.Score*1e6) / 1e6,
			ScoreReasons: append([]string{base}, f.Signals.Names()...), URL: egov.LawURL(f.LawID), Status: standingKinds[f.Selection.Standing],
		}
		if f.Place != nil {
			hits[i].MatchType, hits[i].ArticleNum = "article", orNull(f.Place.String())
		}
		if f.Selection.Basis != mirror.Confirmed {
			hits[i].Basis = f.Selection.Basis
		}
		if f.Selection.Unreadable != nil {
			hits[i].Status = wording.KindIncomplete
		} else if f.Selection.Overdue != nil {
			hits[i].Status = wording.KindProvisionalDate
		}
	}
	return hits
}

func shortTokensOf(words []string, hits []index.Hit) *shortTokens {
	short := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return utf8.RuneCountInString(w) != 2 })
	if len(short) == 0 {
		return nil
	}
	s := &shortTokens{Tokens: short, MinLength: 3, BodySearch: "indexed", Note: "短い語も、すべての本文を索引で検索しています"}
	for _, h := range hits {
		if h.Place != nil {
			s.Hits.Article++
		} else {
			s.Hits.LawMeta++
		}
	}
	return s
}

func (r request) searchTitlesInstead(ctx context.Context, keyword string, args searchLawArgs) titleFallback {
	missing := r.noMirror()
	response := titleFallback{Keyword: keyword, Source: "api-fallback", Note: missing.cause + "。本文ではなく、法令の題名だけを探しました。" + missing.remedy}
	if missing.download {
		response.NextActions = append(response.NextActions, r.downloadAction())
	}
	response.NextActions = append(response.NextActions, searchLawAction(keyword))
	args.Keyword = keyword
	var err error
	if response.Fallback, err = searchLaw(ctx, r, args); err != nil {
		if failure, ok := errors.AsType[*mcp.Error](r.failure(err)); ok {
			response.Fallback = failure
		} else {
			response.Fallback = mcp.Internal(err.Error())
		}
	}
	return response
}
