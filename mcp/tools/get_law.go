package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getLawArgs struct {
	LawName string `json:"law_name"`
	addressArgs
	Format   string      `json:"format"`
	Rows     mcp.Numeral `json:"rows"`
	Brackets string      `json:"brackets"`
	At       law.Day     `json:"at"`
}

type getLawResponse struct {
	Format     string      `json:"format"`
	Markdown   string      `json:"markdown,omitempty"`
	Data       *getLawData `json:"data,omitempty"`
	NextCursor string      `json:"next_cursor,omitempty"`
	Meta       lawMeta     `json:"meta"`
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
		Description: "法令の 1 つの条・項・号、または別表を返します。削除・改正予定・経過措置があれば notices に示します。article を省くと目次を返します。長いときは next_cursor で続きを読めます。",
		Core:        true,
		Schema: mcp.Schema{
			LawName(),
			mcp.String("article", "条番号（例: 709、30の2、第三十条の二、附則第3条）、別表の題名（例: 別表第一）、本則、前文、または検索結果の article_num"),
			mcp.Integer("paragraph", "項番号。省くと条の全体"),
			mcp.NumberOrString("item", "号番号（例: 8、8の2、12の8ロ）。項が複数ある条では paragraph も必要"),
			mcp.Enum("format", "markdown は本文、json は XML の木、toc は目次", "markdown", "json", "toc").Or("markdown"),
			mcp.Integer("suppl_index", "附則の条を読むときの、附則の番号（get_toc の suppl_provisions[].index）。省くと「附則第3条」は制定時の附則"),
			At(),
			mcp.NumberOrString("rows", "表の行の番号（例: 24、二十四）か、行に含まれる語。その行と下位の行だけを返します"),
			mcp.Enum("brackets", "fold は、長いかっこ書きを〔番号〕に置き換えて本文の後に並べます（markdown のとき）", "inline", "fold").Or("inline"),
			mcp.Cursor(),
			mcp.MaxChars(),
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
		return r.lawContents(text, args, response)
	}
	all, err := provision.Find(ctx, r.Session, text, args.citation())
	if err != nil {
		return response, err
	}
	notes, err := provision.NotesWithEGov(ctx, r.Session, text, all.Best())
	if err != nil {
		return response, err
	}
	response.Notices = r.notices(wording.Notices(notes, r.Core)...)
	if all, err = onlyRows(all, args.Rows.Text); err != nil {
		return response, err
	}
	mark := fmt.Sprint(text.Revision.ID, text.Provisions[all[0].Index].Sum, all[0].Address, args.Format, args.Rows.Text, args.Brackets)
	if args.Format == "json" {
		return r.lawTree(text, all, args, mark, response)
	}
	return r.lawMarkdown(text, all, args, mark, response)
}

// articleOmitted checks the other arguments of a call that names no article. A paragraph of a law
// without articles is one of its 本則.
func (r request) articleOmitted(text *source.Text, args *getLawArgs) error {
	required := mcp.Issue{Path: "article", Message: "この呼び出しでは必須です"}
	inner := args.Paragraph > 0 || args.Item.Given || args.Rows.Text != ""
	switch {
	case args.SupplIndex > 0:
		return mcp.Invalid("suppl_index には article も必要です", required).
			WithHint("附則の全体は get_law_range で読めます").WithActions(*r.action(new(wording.WholeSuppl(text, args.SupplIndex))))
	case inner && text.Find(law.Place{Kind: law.Paragraphs}) >= 0:
		args.Article = "本則"
	case args.Rows.Text != "":
		return mcp.Invalid("rows には article（例: 別表第一）も必要です", required).WithActions(*r.action(new(wording.Contents(text))))
	case args.Format == "json":
		return mcp.Invalid(`format: "json" には article が必要です`, required).
			WithHint(`目次は format: "toc" か get_toc で取得できます`).WithActions(*r.action(new(wording.Contents(text))))
	}
	return nil
}

func (r request) lawContents(text *source.Text, args getLawArgs, response getLawResponse) (getLawResponse, error) {
	response.Format, response.Notices = "toc", r.lawNotices(text)
	if args.Format != "toc" && (args.Paragraph > 0 || args.Item.Given) {
		response.Notices = append(response.Notices, notice{Kind: wording.KindIncomplete, Message: "article が無いため、paragraph と item は使わずに目次を返しています"})
	}
	return pagedContents(r, newContents(text, supplList), 0, func(page contentsPage) getLawResponse {
		response.NextCursor = page.span.NextCursor
		response.Markdown = r.page(page.heading(), page.markdown(), page.note(), response.Meta, response.Notices)
		return response
	})
}

// onlyRows narrows what was found to the rows of its tables that a query names, unless that is blank.
func onlyRows(all law.Matches, query string) (law.Matches, error) {
	if strings.TrimSpace(query) == "" {
		return all, nil
	}
	var kept law.Matches
	for _, found := range all {
		found.Node = law.SelectRows(found.Node, query)
		if found.Node != nil {
			kept = append(kept, found)
		}
	}
	if kept == nil {
		return nil, mcp.Errorf(mcp.CodeArticleNotFound, "%sに、「%s」に当たる表の行はありません", law.Clip(all[0].Label(), 40), query).
			WithHint("行の番号（例: 24）か、行に書かれているとおりの語を指定してください。rows を省くと全体を返します")
	}
	return kept, nil
}

func (r request) lawTree(text *source.Text, all law.Matches, args getLawArgs, mark string, response getLawResponse) (getLawResponse, error) {
	first, own := all[0], text.Provisions[all[0].Index].Place
	data := getLawData{ArticleNum: string(own.Num), ParagraphNum: orNull(first.Paragraph), ItemNum: args.Item, SupplIndex: orNull(own.Suppl)}
	if own.Kind != law.Article {
		data.ArticleNum = own.String()
	}
	if !args.Item.Given && first.Item != "" {
		data.ItemNum = mcp.Numeral{Text: fieldsOf(first.Address).Item, Given: true}
	}
	trees, parts := make([]tree, len(all)), 0
	for i, found := range all {
		trees[i] = newTree(found.Node, parts)
		parts = trees[i].end
	}
	return mcp.Paged(r.Call, mark, parts, func(page mcp.Page) (getLawResponse, error) {
		var nodes []*law.Node
		for _, t := range trees {
			if node := t.page(page); node != nil {
				nodes = append(nodes, node)
			}
		}
		paged := data
		paged.Node, paged.OtherNodes = nodes[0], nodes[1:]
		response.Data, response.NextCursor = &paged, page.NextCursor
		return response, nil
	})
}

func (r request) lawMarkdown(text *source.Text, all law.Matches, args getLawArgs, mark string, response getLawResponse) (getLawResponse, error) {
	first := all[0]
	heading := "# " + text.Revision.Title + " " + first.Label()
	if first.Suppl > 0 {
		heading += "\n" + text.SupplTitle(first.Suppl)
	}
	if caption := law.Caption(first.Provision); caption != "" && first.Kind == law.Article {
		heading += "\n" + caption
	}
	var selection string
	if strings.TrimSpace(args.Rows.Text) != "" {
		selection = "表は「" + args.Rows.Text + "」に当たる行だけです。"
	}
	lines := newPassage(matchesMarkdown(all))
	if args.Brackets == "fold" {
		lines.fold()
	}
	return mcp.Paged(r.Call, mark, len(lines), func(page mcp.Page) (getLawResponse, error) {
		note := selection + pageNote(page, len(lines), "行")
		if page.From > 0 && lines[page.From].paragraph != "" {
			note += "先頭は" + lines[page.From].paragraph + "の途中です。"
		}
		response.NextCursor = page.NextCursor
		response.Markdown = r.page(heading, lines[page.From:page.To].markdown(), note, response.Meta, response.Notices)
		return response, nil
	})
}

// matchesMarkdown returns the body of everything that has one number.
func matchesMarkdown(all law.Matches) string {
	body := law.Markdown(all[0].Node)
	for _, other := range all[1:] {
		body += "\n\n" + namesakeHeading(other) + law.Markdown(other.Node)
	}
	return body
}

// namesakeHeading sets an article, paragraph or item off from an earlier one of the same number.
func namesakeHeading(found law.Found) string {
	switch found.Node.Tag {
	case "Article":
		return "## " + found.Node.Child("ArticleTitle").Text() + law.Caption(found.Node) + "（同じ条番号の別の条）\n\n"
	case "Paragraph", "Item":
		return "## " + found.Label() + "（同じ番号の別の規定）\n\n"
	}
	return ""
}
