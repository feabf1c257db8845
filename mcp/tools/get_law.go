package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getLawArgs struct {
	LawName string `json:"law_name"`
	addressArgs
	Format string  `json:"format"`
	At     law.Day `json:"at"`
}

type getLawResponse struct {
	Format   string      `json:"format"`
	Markdown string      `json:"markdown,omitempty"`
	Data     *getLawData `json:"data,omitempty"`
	Meta     lawMeta     `json:"meta"`
	standing
}

type getLawData struct {
	ArticleNum   string      `json:"article_num"`
	ParagraphNum *int        `json:"paragraph_num"`
	ItemNum      mcp.Numeral `json:"item_num"`
	SupplIndex   *int        `json:"suppl_index"`
	Node         *law.Node   `json:"node"`
	// OtherNodes are the rest of those that have the same number.
	OtherNodes []*law.Node `json:"other_nodes,omitempty"`
}

func getLawTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_law",
		Title:       "条文を読む",
		Description: "法令の 1 つの条・項・号、または別表を返します。削除・改正予定・経過措置があれば notices に示します。article を省くと目次を返します。",
		Core:        true,
		Schema: mcp.Schema{
			LawName(),
			mcp.String("article", "条番号（例: 709、30の2、第三十条の二、附則第3条）、別表の題名（例: 別表第一）、本則、前文、または検索結果の article_num"),
			mcp.Integer("paragraph", "項番号。省くと条の全体"),
			mcp.NumberOrString("item", "号番号（例: 8、8の2）。項が複数ある条では paragraph も必要"),
			mcp.Enum("format", "markdown は本文、json は XML の木、toc は目次", "markdown", "json", "toc").Or("markdown"),
			mcp.Integer("suppl_index", "附則の条を読むときの、附則の番号（get_toc の suppl_provisions[].index）。省くと「附則第3条」は制定時の附則"),
			At(),
		},
	}, getLaw)
}

func getLaw(ctx context.Context, r request, args getLawArgs) (response getLawResponse, err error) {
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	response = getLawResponse{Format: args.Format, Meta: r.meta(text), standing: standing{Freshness: r.freshness()}}
	if args.Format != "toc" && args.Article == "" {
		if err := r.articleOmitted(text, &args); err != nil {
			return response, err
		}
	}
	if args.Format == "toc" || args.Article == "" {
		contents, err := tableOfContents(text, 0, supplList)
		response.Format, response.Notices = "toc", r.lawNotices(text)
		if args.Format != "toc" && (args.Paragraph > 0 || args.Item.Given) {
			response.Notices = append(response.Notices, notice{Kind: wording.KindIncomplete, Message: "article が無いため、paragraph と item は使わずに目次を返しています"})
		}
		response.Markdown = r.page(contents.heading, contents.markdown(), "", response.Meta, response.Notices)
		return response, err
	}
	all, err := provision.Find(ctx, r.Session, text, args.citation())
	if err != nil {
		return response, err
	}
	notes, err := provision.NotesWithEGov(ctx, r.Session, text, all.Best())
	if err != nil {
		return response, err
	}
	transitional, err := r.transitionalNotices(text, all.Best())
	if err != nil {
		return response, err
	}
	response.Notices = append(r.notices(wording.Notices(notes, r.Core)...), transitional...)
	at := all[0]
	if args.Format == "json" {
		own := text.Provisions[at.Index].Place
		number := string(own.Num)
		if own.Kind != law.Article {
			number = own.String()
		}
		item := args.Item
		if !item.Given && at.Item != "" {
			item = mcp.Numeral{Text: at.Item.String() + at.Subitem, Given: true}
		}
		response.Data = &getLawData{number, orNull(at.Paragraph), item, orNull(own.Suppl), at.Node, nil}
		for _, other := range all[1:] {
			response.Data.OtherNodes = append(response.Data.OtherNodes, other.Node)
		}
		return response, nil
	}
	heading := "# " + text.Revision.Title + " " + at.Label()
	if at.Place.Suppl > 0 {
		heading += "\n" + text.SupplTitle(at.Place.Suppl)
	}
	if caption := law.Caption(at.Provision); caption != "" && at.Place.Kind == law.Article {
		heading += "\n" + caption
	}
	body := law.Markdown(at.Node)
	for _, other := range all[1:] {
		body += "\n\n" + namesakeHeading(other) + law.Markdown(other.Node)
	}
	response.Markdown = r.page(heading, body, "", response.Meta, response.Notices)
	return response, nil
}

// articleOmitted checks the other arguments of a call that names no article. A paragraph of a law
// without articles is one of its 本則.
func (r request) articleOmitted(text *source.Text, args *getLawArgs) error {
	const missing = "この呼び出しでは必須です"
	inner := args.Paragraph > 0 || args.Item.Given
	switch {
	case args.SupplIndex > 0:
		return mcp.Invalid("suppl_index には article も必要です", mcp.Issue{Path: "article", Message: missing}).
			WithHint("附則の全体は get_law_range で読めます").WithActions(*r.action(new(wording.WholeSuppl(text, args.SupplIndex))))
	case inner && text.Find(law.Place{Kind: law.Paragraphs}) >= 0:
		args.Article = "本則"
	case args.Format == "json":
		return mcp.Invalid(`format: "json" には article が必要です`, mcp.Issue{Path: "article", Message: missing}).
			WithHint(`目次は format: "toc" か get_toc で取得できます`).WithActions(tocAction(text, args.LawName))
	}
	return nil
}

// namesakeHeading sets an article, paragraph or item off from an earlier one of the same number.
func namesakeHeading(l law.Found) string {
	switch l.Node.Tag {
	case "Article":
		return "## " + l.Node.Child("ArticleTitle").Text() + law.Caption(l.Node) + "（同じ条番号の別の条）\n\n"
	case "Paragraph", "Item":
		return "## " + l.Label() + "（同じ番号の別の規定）\n\n"
	}
	return ""
}
