package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type citingArgs struct {
	articleArgs
	Cursor string `json:"cursor"`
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
	Caption   string `json:"caption,omitempty"`
	Relation  string `json:"relation"`
	Snippet   string `json:"snippet"`
}

const citingPage = 50

func getCitingArticlesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_citing_articles",
		Title: "この条を引く条文",
		Description: "ある条を引いている現行の条文を、すべての法令から返します。relation は implements（委任を受けた政省令）、applies（準用）、penalty（罰則）、cites の順です。" +
			"ミラーが必要です。",
		Schema: append(articleSchema("項番号。その項か条の全体を引くものに絞る"), mcp.Cursor()),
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
	mark := listMark(text, at, all)
	from, err := mcp.ParseCursor(args.Cursor, mark, len(all), 1)
	if err != nil {
		return response, err
	}
	start := from[0]
	response = citingResponse{
		Meta: meta, Total: len(all), Citing: []citingEntry{}, standing: state,
		Note: wording.CitingCoverage(r.Mirror.Record.GraphIsCurrent()),
	}
	end := min(start+citingPage, len(all))
	for _, p := range all[start:end] {
		entry, err := r.citingEntry(&p)
		if err != nil {
			return response, err
		}
		response.Citing = append(response.Citing, entry)
	}
	if end < len(all) {
		response.NextCursor = mcp.FormatCursor(mark, end)
	}
	return response, nil
}

// listMark ties a cursor to its list, so that a sync between two pages can neither skip nor repeat.
func listMark(text *source.Text, at law.Found, all []cites.Citing) []byte {
	mark := []byte(text.Identity.ID + at.Label())
	for _, p := range all {
		mark = append(mark, p.Revision.ID.LawID()+p.From.String()...)
	}
	return mark
}

func (r request) citingEntry(c *cites.Citing) (citingEntry, error) {
	node, sentence, err := c.Read(r.Session)
	if node == nil {
		return citingEntry{}, err
	}
	return citingEntry{articleOf(c), c.FromParagraph, law.Caption(node), c.Relation.String(), wording.Around(sentence, c.Offset, 120)}, err
}
