package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getLawRangeArgs struct {
	LawName string `json:"law_name"`
	selector
	FromArticle *string `json:"from_article"`
	MaxChars    int     `json:"max_chars"`
	At          law.Day `json:"at"`
}

type getLawRangeResponse struct {
	Markdown string         `json:"markdown"`
	Range    rangeSummary   `json:"range"`
	Articles []rangeArticle `json:"articles"`
	Meta     lawMeta        `json:"meta"`
	standing
}

type rangeSummary struct {
	Path       string   `json:"path,omitempty"`
	SupplIndex int      `json:"suppl_index,omitempty"`
	Titles     []string `json:"titles"`
	Tag        string   `json:"tag"`
	// StartsIn are the headings, below Titles, under which the page begins.
	StartsIn        []string     `json:"starts_in,omitempty"`
	ArticleCount    int          `json:"article_count"`
	ReturnedCount   int          `json:"returned_count"`
	SkippedCount    int          `json:"skipped_count"`
	Truncated       bool         `json:"truncated"`
	BodyChars       int          `json:"body_chars"`
	MaxChars        int          `json:"max_chars"`
	FirstArticle    string       `json:"first_article,omitempty"`
	LastArticle     string       `json:"last_article,omitempty"`
	NextFromArticle string       `json:"next_from_article,omitempty"`
	Note            string       `json:"note"`
	NextActions     []mcp.Action `json:"next_actions,omitempty"`
}

type rangeArticle struct {
	Num     law.Num `json:"num"`
	Label   string  `json:"label"`
	Caption string  `json:"caption,omitempty"`
}

func getLawRangeTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_law_range",
		Title:       "章・節・附則を読む",
		Description: "編・章・節・款・目、本則の全体、または 1 つの附則の条文をまとめて返します。範囲は、番号（part など）、path、suppl_index のどれか 1 通りで指定します。長いときは range.next_from_article から続きを読めます。",
		Core:        true,
		Schema: mcp.Schema{
			LawName(),
			mcp.NumberOrString("part", "編の番号（例: 3、第三編）"),
			mcp.NumberOrString("chapter", "章の番号（例: 2、2の2）"),
			mcp.NumberOrString("section", "節の番号"),
			mcp.NumberOrString("subsection", "款の番号"),
			mcp.NumberOrString("division", "目の番号"),
			mcp.String("path", "get_toc の path（例: Part3/Chapter2）。MainProvision は本則の全体"),
			mcp.Integer("suppl_index", "附則の番号（get_toc の suppl_provisions[].index）"),
			mcp.String("from_article", "この条から返します。続きを読むときは range.next_from_article の値"),
			mcp.Integer("max_chars", "本文の文字数の上限。省くと、応答が 20000 字に収まるまで").Between(2000, 120000),
			At(),
		},
	}, getLawRange)
}

func getLawRange(ctx context.Context, r request, args getLawRangeArgs) (response getLawRangeResponse, err error) {
	steps, err := args.steps(args.LawName)
	if err != nil {
		if _, scope := r.ResolveLocally(args.LawName, args.At); errors.As(scope, new(*source.OutOfScopeError)) {
			return response, scope
		}
		return response, err
	}
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	e, err := args.find(r, text, steps)
	if err != nil {
		return response, err
	}
	reader := &rangeReader{request: r, text: text, extent: e, maxChars: args.MaxChars}
	if args.FromArticle != nil {
		if reader.next, err = e.resume(text, *args.FromArticle); err != nil {
			return response, err
		}
	}
	if err := reader.read(); err != nil {
		return response, err
	}
	answer := func(count int) (getLawRangeResponse, error) { return reader.answer(ctx, count) }
	if args.MaxChars > mcp.MaxAnswerChars {
		return answer(len(reader.blocks))
	}
	return mcp.Fit(len(reader.blocks), answer)
}

// answer returns the response for the first blocks that were read.
func (r *rangeReader) answer(ctx context.Context, count int) (getLawRangeResponse, error) {
	text, blocks := r.text, r.blocks[:count]
	response := getLawRangeResponse{Articles: []rangeArticle{}, Meta: r.meta(text), standing: standing{r.freshness(), r.lawNotices(text)}}
	summary := rangeSummary{Path: r.path, SupplIndex: r.suppl, Titles: r.titles, Tag: r.tag, MaxChars: r.bodyLimit(), BodyChars: bodyChars(blocks)}
	summary.ArticleCount = r.articlesBefore(len(r.provisions))
	for i, b := range blocks {
		if b.Kind == law.Article && (i == 0 || b.at.line == 0) {
			response.Articles = append(response.Articles, rangeArticle{b.Num, b.Num.Label("条"), law.Caption(b.Provision)})
		}
	}
	summary.ReturnedCount = len(response.Articles)
	if summary.ReturnedCount > 0 {
		summary.FirstArticle, summary.LastArticle = response.Articles[0].Label, response.Articles[summary.ReturnedCount-1].Label
	}
	if count > 0 {
		summary.SkippedCount = r.articlesBefore(blocks[0].at.provision)
	}
	if next := r.after(count); next.provision < len(r.provisions) {
		summary.Truncated, summary.NextFromArticle = true, r.cursor(text, next)
		summary.NextActions = []mcp.Action{r.continuation(summary.NextFromArticle)}
	}
	notices, err := r.rangeNotices(ctx, blocks)
	response.Notices = append(response.Notices, notices...)
	var body string
	body, summary.StartsIn = r.body(blocks, !summary.Truncated)
	summary.Note = summary.note()
	response.Range = summary
	response.Markdown = r.page("# "+text.Revision.Title+" "+strings.Join(r.titles, " "), body, summary.Note, response.Meta, response.Notices)
	return response, err
}

// continuation is the call for the next page.
func (r *rangeReader) continuation(from string) mcp.Action {
	next := mcp.Example("law_name", r.text.Identity.Name).With("path", r.path)
	if r.suppl > 0 {
		next = next.Without("path").With("suppl_index", r.suppl)
	}
	next = next.With("from_article", from)
	if r.maxChars > 0 {
		next = next.With("max_chars", r.maxChars)
	}
	return mcp.Suggest(r.Tool, "続きを読めます", onDay(next, r.text.At))
}

func (s *rangeSummary) note() string {
	note := fmt.Sprintf("この範囲の %d 条のうち %d 条", s.ArticleCount, s.ReturnedCount)
	if s.ArticleCount == 0 {
		note = "この範囲は条に分かれていないため、項をそのまま"
	} else if s.ReturnedCount > 0 {
		note += "（" + s.FirstArticle + "〜" + s.LastArticle + "）を"
	} else {
		note = "この範囲の、条に続く別表などを"
	}
	note += fmt.Sprintf("返しました（%d 字、上限 %d 字）。", s.BodyChars, s.MaxChars)
	if len(s.StartsIn) > 0 {
		note += "先頭は「" + strings.Join(s.StartsIn, " ") + "」にあります。"
	}
	if s.SkippedCount > 0 {
		note += fmt.Sprintf("from_article より前の %d 条は省いています。", s.SkippedCount)
	}
	if s.Truncated {
		note += fmt.Sprintf("上限に達したため途中までです。続きは from_article: %q で読めます。", s.NextFromArticle)
	}
	return note
}
