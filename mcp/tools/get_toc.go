package tools

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getTOCArgs struct {
	LawName         string  `json:"law_name"`
	At              law.Day `json:"at"`
	Depth           int     `json:"depth"`
	Suppl           string  `json:"suppl"`
	WithAmendTitles bool    `json:"with_amend_titles"`
}

type getTOCResponse struct {
	Markdown        string       `json:"markdown"`
	TOC             []*tocNode   `json:"toc"`
	SupplProvisions []tocSuppl   `json:"suppl_provisions"`
	Suppl           supplSummary `json:"suppl"`
	OtherProvisions []tocOther   `json:"other_provisions,omitempty"`
	Meta            lawMeta      `json:"meta"`
	NodeCount       int          `json:"node_count"`
	Truncated       bool         `json:"truncated"`
	TruncatedBy     *string      `json:"truncated_by"`
	// Depth and Note are set when the contents were cut to fit.
	Depth      int    `json:"depth,omitempty"`
	Note       string `json:"note,omitempty"`
	NextCursor string `json:"next_cursor,omitempty"`
	standing
}

type supplSummary struct {
	Mode           string       `json:"mode"`
	Count          int          `json:"count"`
	ArticleCount   int          `json:"article_count"`
	Note           string       `json:"note"`
	AmendLawTitles *amendTitles `json:"amend_law_titles,omitempty"`
}

type amendTitles struct {
	Matched   int    `json:"matched"`
	Unmatched int    `json:"unmatched"`
	Revisions int    `json:"revisions"`
	Source    string `json:"source"`
}

func getTOCTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_toc",
		Title:       "目次",
		Description: "法令の目次（編・章・節と条の見出し、附則、別表）を返します。path は get_law_range に渡せます。",
		Core:        true,
		Schema: mcp.Schema{
			LawName(),
			At(),
			mcp.Integer("depth", "返す階層の数。省くと、1 回の応答に収まる深さまで"),
			mcp.Enum("suppl", "附則の扱い。list は一覧、full は条まで、none は省略", supplList, supplFull, supplNone).Or(supplList),
			mcp.Boolean("with_amend_titles", "各附則に改正法の題名を付けます"),
			mcp.Cursor(),
			mcp.MaxChars(),
		},
	}, getTOC)
}

func getTOC(ctx context.Context, r request, args getTOCArgs) (response getTOCResponse, err error) {
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	c := newContents(text, args.Suppl)
	summary := supplSummary{Mode: args.Suppl, Count: len(text.Suppls), ArticleCount: c.supplArticles}
	summary.Note = fmt.Sprintf("附則は %d 本（条 %d 件）です。", summary.Count, summary.ArticleCount)
	switch {
	case summary.Count == 0:
		summary.Note = "この法令に附則はありません。"
	case args.Suppl == supplList:
		summary.Note += `附則の条まで見るには suppl: "full" を指定してください。`
	case args.Suppl == supplNone:
		summary.Note += "この応答では省いています。"
	}
	notices := r.lawNotices(text)
	if args.WithAmendTitles && args.Suppl != supplNone {
		if history, err := r.History(ctx, text.Identity); err != nil {
			summary.Note += "改正履歴を取得できないため、改正法の題名は付けていません: " + err.Error()
		} else {
			summary.addTitles(c.suppls, history)
			notices = append(notices, r.notices(wording.PartialHistory(r.Session, history)...)...)
		}
	}
	return pagedContents(r, c, args.Depth, func(page contentsPage) getTOCResponse {
		response := getTOCResponse{
			TOC: page.main, SupplProvisions: page.pageSuppls, Suppl: summary, OtherProvisions: page.others, Meta: r.meta(text),
			NodeCount: page.nodes, Truncated: page.cut, Note: page.note(), NextCursor: page.span.NextCursor, standing: standing{r.freshness(), notices},
		}
		if page.cut {
			response.TruncatedBy = orNull("depth")
		}
		if page.shortened {
			response.Depth = page.depth
		}
		response.Markdown = r.page(page.heading(), page.markdown(), response.Note, response.Meta, response.Notices)
		return response
	})
}

// addTitles gives each 附則 the title of the law that added it, where the history has that law.
func (s *supplSummary) addTitles(suppls []tocSuppl, history *source.History) {
	titles := map[string]string{}
	for _, revision := range history.Revisions {
		if revision.AmendmentLawTitle != "" {
			titles[law.LawNumKey(revision.AmendmentLawNum)] = revision.AmendmentLawTitle
		}
	}
	counts := &amendTitles{Revisions: len(history.Revisions), Source: "law_revisions"}
	if history.Origin == source.FromMirror {
		counts.Source = string(source.FromMirror)
	}
	for i := range suppls {
		suppl := &suppls[i]
		if suppl.AmendLawNum == "" {
			continue
		}
		suppl.AmendLawTitle = titles[law.LawNumKey(suppl.AmendLawNum)]
		if suppl.AmendLawTitle != "" {
			counts.Matched++
		} else {
			counts.Unmatched++
		}
	}
	s.AmendLawTitles = counts
	if counts.Unmatched > 0 {
		s.Note += fmt.Sprintf("%d 本は改正法が改正履歴に無いため、題名を付けていません。", counts.Unmatched)
	}
}
