package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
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
	Hint         string       `json:"hint,omitempty"`
	NextActions  []mcp.Action `json:"next_actions,omitempty"`
	Expanded     *expansion   `json:"expanded_keywords,omitempty"`
	LawScope     []scopedLaw  `json:"law_scope,omitempty"`
	ShortTokens  *shortTokens `json:"short_tokens,omitempty"`
	Filters      filters      `json:"filters"`
	Meta         callMeta     `json:"meta"`
	standing
	found []query.Hit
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
	LawType      law.Type       `json:"law_type"`
	ArticleNum   *string        `json:"article_num"`
	Caption      *string        `json:"caption"`
	ChapterPath  *string        `json:"chapter_path"`
	Snippet      string         `json:"snippet"`
	Rank         float64        `json:"rank"`
	Score        float64        `json:"score"`
	ScoreReasons []string       `json:"score_reasons"`
	URL          string         `json:"url"`
	hitStanding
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
	k, err := query.ReadKeyword(r.Session, keyword, args.At)
	if err != nil {
		return nil, err
	}
	if r.mayDoWithoutMirror() {
		return r.searchTitlesInstead(ctx, keyword, args.searchLawArgs), nil
	}
	if err := r.needDay(args.At, query.IDs(k.Scope)); err != nil {
		return nil, err
	}
	found, err := query.Search(ctx, r.Session, k, query.Options{At: args.At, LawType: args.LawType, Offset: args.Offset, Limit: args.Limit})
	if err != nil {
		return nil, err
	}
	response := searchFulltextResponse{
		Keyword: keyword, Source: "bulk", Total: found.Total, TotalIsExact: found.Exact, Hint: wording.Operators(k.Operators),
		LawScope: scopedLaws(k.Scope), Meta: r.callMeta(args.At, source.Provenance{Origin: source.FromMirror}),
		standing: standing{r.freshness(), r.notices(wording.Coverage(found.Coverage, args.At)...)},
	}
	if found.Expanded != nil {
		response.Expanded = &expansion{keyword, strings.Join(found.Expanded, " ")}
	}
	response.Filters.LawType, response.Filters.Domain.Note = orNull(string(args.LawType)), "分野による絞り込みは行っていません"
	if found.Total == 0 && !r.Core {
		response.NextActions = []mcp.Action{mcp.Suggest("find_articles", "条文の言い回しと違う語でも、関係する条文を探せます", onDay(mcp.Example("question", keyword), args.At))}
	}
	hits := hitsOf(found.Hits)
	return mcp.Fit(len(hits), func(count int) (searchFulltextResponse, error) {
		page := response
		page.found, page.Count, page.Hits = found.Hits[:count], count, hits[:count]
		page.ShortTokens = shortTokensOf(found.Words, page.found)
		if next := args.Offset + count; next < found.Total && next <= maxOffset {
			page.NextActions = []mcp.Action{r.Again("続きを読めます", "offset", next)}
		}
		return page, nil
	})
}

// Text lays the answer out for the command line.
func (response searchFulltextResponse) Text() string {
	text := hitsText(response.found, response.Notices)
	if response.Expanded != nil {
		text = "「" + response.Expanded.To + "」でも探しました。\n\n" + text
	}
	bound := "全"
	if !response.TotalIsExact {
		bound = "多くて"
	}
	return fmt.Sprintf("%s%s %d 件のうち %d 件\n%s", text, bound, response.Total, response.Count, response.Hint)
}

func hitsOf(found []query.Hit) []hit {
	hits := make([]hit, len(found))
	for i, f := range found {
		r := f.Selection.Revision
		rank := math.Round(f.Rank*100) / 100
		base := "fts rank " + strconv.FormatFloat(rank, 'f', 2, 64) + " → base " + strconv.FormatFloat(f.Base(), 'f', 3, 64)
		hits[i] = hit{
			MatchType: "law_meta", LawID: f.LawID, RevisionID: r.ID, LawTitle: r.Title, LawNum: r.Num, LawType: r.Type,
			Caption: orNull(f.Caption), ChapterPath: orNull(f.Path), Snippet: f.Snippet, Rank: rank, Score: math.Round(f.Score*1e6) / 1e6,
			ScoreReasons: append([]string{base}, f.Signals.Names()...), URL: site.LawURL(f.LawID), hitStanding: standingOfHit(f),
		}
		if f.Place != nil {
			hits[i].MatchType, hits[i].ArticleNum = "article", orNull(f.Place.String())
		}
	}
	return hits
}

func shortTokensOf(words []string, hits []query.Hit) *shortTokens {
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
	missing := wording.NoMirror(r.Session)
	response := titleFallback{Keyword: keyword, Source: "api-fallback", Note: missing.Cause + "。本文ではなく、法令の題名だけを探しました。" + missing.Remedy}
	if missing.Download {
		response.NextActions = append(response.NextActions, r.downloadAction())
	}
	response.NextActions = append(response.NextActions, searchLawAction(keyword))
	var err error
	if response.Fallback, err = r.searchTitles(ctx, source.TitleQuery{Keyword: keyword, Type: args.LawType, Limit: args.Limit, Private: true}); err != nil {
		if failure, ok := errors.AsType[*mcp.Error](r.failure(err)); ok {
			response.Fallback = failure
		} else {
			response.Fallback = mcp.Internal(err.Error())
		}
	}
	return response
}
