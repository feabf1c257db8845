package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type findArticlesArgs struct {
	Question string   `json:"question"`
	LawNames []string `json:"law_names"`
	LawType  string   `json:"law_type"`
	Limit    int      `json:"limit"`
	At       law.Day  `json:"at"`
}

type findArticlesResponse struct {
	Question    string       `json:"question"`
	Count       int          `json:"count"`
	Hits        []hit        `json:"hits"`
	LawScope    []scopedLaw  `json:"law_scope,omitempty"`
	NamedLaws   []scopedLaw  `json:"named_laws,omitempty"`
	Note        string       `json:"note,omitempty"`
	NextActions []mcp.Action `json:"next_actions,omitempty"`
	Meta        callMeta     `json:"meta"`
	standing
}

const maxQuestion = 2000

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
	var scope []string
	for _, name := range args.LawNames {
		id, err := r.Resolve(ctx, name, args.At)
		if err != nil {
			return response, err
		}
		if !slices.Contains(scope, id.ID) {
			scope, response.LawScope = append(scope, id.ID), append(response.LawScope, scopedLaw{name, id.Title, id.ID})
		}
	}
	// A process's first question waits for both the view and the names of the laws.
	var names errgroup.Group
	names.Go(func() error { _, err := r.Names(); return err })
	view, err := r.view(args.At, scope)
	if err := cmp.Or(err, names.Wait()); err != nil {
		return response, err
	}
	response.Question = strings.TrimSpace(args.Question)
	q, err := r.readQuestion(response.Question, args.At)
	if err != nil {
		return response, err
	}
	q.Laws, q.LawType, q.Limit = scope, args.LawType, args.Limit
	hits, err := view.Find(ctx, q.Question)
	if err != nil {
		return response, err
	}
	response.Hits, response.Count, response.NamedLaws = hitsOf(hits), len(hits), q.named
	response.Meta, response.Freshness = r.callMeta(args.At, source.Provenance{Origin: source.FromMirror}), r.freshness()
	if len(hits) == 0 {
		response.Note = "手がかりになる語を含む条文がありません。何についての質問かを、具体的な言葉で書いてください"
	}
	err = response.reportGaps(view, q, args.At)
	return response, err
}

// reportGaps says which laws and articles were asked for and could not be searched. Otherwise the
// hits from elsewhere would pass for them.
func (response *findArticlesResponse) reportGaps(view *index.View, q questionReading, at law.Day) error {
	var seen, unsearched, missing []string
	for _, l := range slices.Concat(response.LawScope, q.named) {
		if slices.Contains(seen, l.LawID) {
			continue
		}
		seen = append(seen, l.LawID)
		if !view.Searches(l.LawID) {
			unsearched = append(unsearched, l.LawTitle)
		} else if response.Count > 0 {
			continue
		}
		example := mcp.Example("law_name", l.LawID)
		if at != "" {
			example = example.With("at", at)
		}
		response.NextActions = append(response.NextActions, mcp.Suggest("get_toc", l.LawTitle+"の目次から探せます", example))
	}
	for _, c := range q.citations {
		held, err := view.Holds(c.Provision)
		if err != nil {
			return err
		}
		if !held && (c.LawID == "" || view.Searches(c.LawID)) && !slices.Contains(missing, c.raw) {
			missing = append(missing, c.raw)
		}
	}
	if len(unsearched) > 0 {
		response.Notices = append(response.Notices, notice{Kind: wording.KindIncomplete, Message: listSome(unsearched) + "は、その時点で施行中の本文がミラーにないため、探していません"})
	}
	if len(missing) > 0 {
		response.Notices = append(response.Notices, notice{Kind: wording.KindIncomplete, Message: "質問にある " + listSome(missing) + " は、ミラーの施行中の条文に見当たりません。結果は別の条文です"})
	}
	return nil
}
