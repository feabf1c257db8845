package tools

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type findArticlesArgs struct {
	Question string   `json:"question"`
	LawNames []string `json:"law_names"`
	LawType  law.Type `json:"law_type"`
	Limit    int      `json:"limit"`
	At       law.Day  `json:"at"`
}

type findArticlesResponse struct {
	Question    string       `json:"question"`
	Count       int          `json:"count"`
	Hits        []answerHit  `json:"hits"`
	LawScope    []scopedLaw  `json:"law_scope,omitempty"`
	NamedLaws   []scopedLaw  `json:"named_laws,omitempty"`
	Note        string       `json:"note,omitempty"`
	NextActions []mcp.Action `json:"next_actions,omitempty"`
	Meta        callMeta     `json:"meta"`
	standing
	found []query.Hit
}

type answerHit struct {
	LawID      string  `json:"law_id"`
	LawTitle   string  `json:"law_title"`
	ArticleNum string  `json:"article_num"`
	Caption    string  `json:"caption,omitempty"`
	Snippet    string  `json:"snippet"`
	Score      float64 `json:"score"`
	hitStanding
}

const (
	maxQuestion = 2000
	// mostToBrowse bounds the tables of contents that an answer suggests.
	mostToBrowse = 5
)

func findArticlesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "find_articles",
		Title: "質問から条文を探す",
		Description: "普通の日本語の質問に答えていそうな条文を、施行中の全法令から有力な順に返します（例: 残業代の割増率は？）。" +
			"法令名や条番号が分かれば質問に含めてください。候補なので、本文は get_law で確かめます。ミラーが必要です。",
		Schema: mcp.Schema{
			mcp.String("question", "質問。論点は 1 回に 1 つ").NotBlank("知りたいことを文で指定してください（例: 敷金はいつ返してもらえますか）").UpTo(maxQuestion),
			LawNames(), LawType(),
			mcp.Integer("limit", "返す件数").Between(1, 30).Or(10),
			At(),
		},
	}, findArticles)
}

func findArticles(ctx context.Context, r request, args findArticlesArgs) (response findArticlesResponse, err error) {
	if err := r.needMirror(); err != nil {
		return response, err
	}
	scope, err := query.Resolve(ctx, r.Session, args.LawNames, args.At)
	if err != nil {
		return response, err
	}
	if err := r.needDay(args.At, query.IDs(scope)); err != nil {
		return response, err
	}
	question := strings.TrimSpace(args.Question)
	answers, err := query.Find(ctx, r.Session, question, scope, query.Options{At: args.At, LawType: args.LawType, Limit: args.Limit})
	if err != nil {
		return response, err
	}
	response = findArticlesResponse{
		Question: question, LawScope: scopedLaws(scope), NamedLaws: scopedLaws(answers.Named),
		Meta:     r.callMeta(args.At, source.Provenance{Origin: source.FromMirror}),
		standing: standing{r.freshness(), r.notices(wording.Coverage(answers.Coverage, args.At)...)},
	}
	toBrowse := answers.Unsearched
	if len(answers.Hits) == 0 {
		response.Note, toBrowse = wording.NoClue, slices.Concat(scope, answers.Named)
	}
	for _, l := range toBrowse[:min(len(toBrowse), mostToBrowse)] {
		response.NextActions = append(response.NextActions, *r.action(new(wording.Browse(l, args.At))))
	}
	return mcp.Fit(len(answers.Hits), func(count int) (findArticlesResponse, error) {
		response.found, response.Count, response.Hits = answers.Hits[:count], count, answerHits(answers.Hits[:count])
		return response, nil
	})
}

func answerHits(found []query.Hit) []answerHit {
	hits := make([]answerHit, len(found))
	for i, h := range found {
		hits[i] = answerHit{h.LawID, h.Selection.Revision.Title, h.Place.String(), h.Caption, h.Snippet, math.Round(h.Score*1e3) / 1e3, standingOfHit(h)}
	}
	return hits
}

// Text lays the answer out for the command line.
func (response findArticlesResponse) Text() string {
	return hitsText(response.found, response.Notices) + response.Note
}
