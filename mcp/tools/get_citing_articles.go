package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type citingArgs struct {
	articleArgs
	Relation string `json:"relation"`
	Limit    int    `json:"limit"`
	Cursor   string `json:"cursor"`
}

type citingResponse struct {
	Meta       articleMeta   `json:"meta"`
	Total      int           `json:"total"`
	Citing     []citingEntry `json:"citing"`
	NextCursor string        `json:"next_cursor,omitempty"`
	Note       string        `json:"note"`
	standing
}

type citingEntry struct {
	implementingArticle
	Paragraph int    `json:"paragraph,omitempty"`
	Relation  string `json:"relation"`
	Snippet   string `json:"snippet"`
}

// citingSnippet is the length of a snippet, in characters.
const citingSnippet = 44

func getCitingArticlesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_citing_articles",
		Title: "この条を引く条文",
		Description: "ある条を、条番号・範囲・章節（前款など）で引いている現行の条文を、すべての法令から返します。relation は implements（委任を受けた政省令）、applies（準用）、penalty（罰則）、cites の順です。" +
			"ミラーが必要です。",
		Schema: append(articleSchema("項番号。その項か条の全体を引くものに絞る"),
			mcp.Enum("relation", "この関係だけに絞る", "implements", "applies", "penalty", "cites"),
			mcp.Integer("limit", "1 回に返す件数の上限").UpTo(200).Or(25),
		),
	}, getCitingArticles)
}

func getCitingArticles(ctx context.Context, r request, args citingArgs) (response citingResponse, err error) {
	if err := r.needDay(args.At, nil); err != nil {
		return response, err
	}
	text, at, meta, state, err := r.openArticle(ctx, args.articleArgs)
	if err != nil {
		return response, err
	}
	if !at.IsMainArticle() {
		return response, mcp.Invalid("引用元を調べられるのは本則の条だけです", mcp.Issue{Path: "article", Message: "本則の条番号を指定してください"})
	}
	if text.Identity.Revision != "" && !text.Searchable {
		// Other laws cite by the numbers of their own day, which that revision may not have.
		return response, mcp.Invalid("現行でない版の引用元は、法令履歴 ID では調べられません", mcp.Issue{Path: "law_name", Message: "法令名と at で指定してください"})
	}
	all, err := cites.Incoming(r.Session, text, at)
	if err != nil {
		return response, err
	}
	if args.Relation != "" {
		all = slices.DeleteFunc(all, func(c cites.Citing) bool { return c.Relation.String() != args.Relation })
	}
	mark := listMark(text, at, all)
	from, err := mcp.ParseCursor(args.Cursor, mark, len(all), 1)
	if err != nil {
		return response, err
	}
	response = citingResponse{Meta: meta, Total: len(all), standing: state, Note: wording.CitingCoverage(r.Mirror.Record.GraphIsCurrent())}
	entries := []citingEntry{}
	for _, c := range all[from[0]:min(from[0]+args.Limit, len(all))] {
		_, sentence, err := c.Read(r.Session)
		if err != nil {
			return response, err
		}
		entries = append(entries, citingEntry{articleOf(&c), c.FromParagraph, c.Relation.String(), wording.Around(sentence, c.Offset, citingSnippet)})
	}
	return mcp.Fit(len(entries), func(count int) (citingResponse, error) {
		response.Citing, response.NextCursor = entries[:count], ""
		if end := from[0] + count; end < len(all) {
			response.NextCursor = mcp.FormatCursor(mark, end)
		}
		return response, nil
	})
}

// listMark ties a cursor to its list, so that a sync between two pages can neither skip nor repeat.
func listMark(text *source.Text, at law.Found, all []cites.Citing) []byte {
	mark := []byte(text.Identity.ID + at.Label())
	for _, p := range all {
		mark = append(mark, p.Revision.ID.LawID()+p.From.String()...)
	}
	return mark
}

// Text renders the response for the command line.
func (response citingResponse) Text() string {
	var out strings.Builder
	for _, c := range response.Citing {
		fmt.Fprintf(&out, "%-10s %s %s\n           %s\n", c.Relation, c.LawTitle, c.ArticleNum, c.Snippet)
	}
	fmt.Fprintf(&out, "全 %d 件。%s\n", response.Total, response.Note)
	return out.String() + pageFooter(response.Notices, response.NextCursor)
}
