package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type definitionsArgs struct {
	Term    string `json:"term"`
	LawName string `json:"law_name"`
	addressArgs
	At law.Day `json:"at"`
}

type definitionsResponse struct {
	Meta         any               `json:"meta"` // a lawMeta with law_name, or else a callMeta
	Total        int               `json:"total"`
	Definitions  []definitionEntry `json:"definitions"`
	NextCursor   string            `json:"next_cursor,omitempty"`
	SimilarTerms []string          `json:"similar_terms,omitempty"`
	Note         string            `json:"note,omitempty"`
	standing
}

func findDefinitionsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "find_definitions",
		Title: "用語の定義",
		Description: "用語の定義を、及ぶ範囲（scope）と委任先の政省令つきで返します。law_name と article を付けると、その条で効く定義だけです（親の法律や引用先の定義を含む）。" +
			"law_name を省くと全法令から基本的な法律の順に返します（ミラーが必要）。",
		Schema: mcp.Schema{
			mcp.String("term", "用語（例: 子会社）").NotBlank("用語（例: 子会社）を指定してください"),
			mcp.String("law_name", "法令名、略称または法令 ID"),
			mcp.String("article", "用語が使われている条（例: 135、135条2項）"),
			mcp.Integer("paragraph", "項番号"),
			At(),
			mcp.Cursor(),
		},
	}, findDefinitions)
}

func findDefinitions(ctx context.Context, r request, args definitionsArgs) (response definitionsResponse, err error) {
	term := terms.Typed(args.Term)
	inLaw, inArticle := strings.TrimSpace(args.LawName) != "", strings.TrimSpace(args.Article) != ""
	switch {
	case term == "":
		return response, mcp.Invalid("用語がありません", mcp.Issue{Path: "term", Message: "用語（例: 子会社）を指定してください"})
	case inArticle && !inLaw:
		return response, mcp.Invalid("article には law_name が必要です", mcp.Issue{Path: "law_name", Message: "法令名を指定してください"})
	case args.Paragraph > 0 && !inArticle:
		return response, mcp.Invalid("paragraph には article が必要です", mcp.Issue{Path: "article", Message: "条番号を指定してください"})
	}
	var list *terms.List
	var where string
	if inLaw {
		list, where, err = r.definitionsInLaw(ctx, term, args, &response)
	} else if err = r.needDay(args.At, nil); err == nil {
		response.Meta = r.callMeta(args.At, source.Provenance{Origin: source.FromMirror})
		list, err = terms.Everywhere(ctx, r.Session, args.At, term)
	}
	if err != nil {
		return response, err
	}
	response.Total, response.Freshness = list.Len(), r.freshness()
	response.Notices = append(response.Notices, r.notices(wording.UnreadLaws(list.Unread)...)...)
	if list.Len() == 0 {
		response.SimilarTerms = list.Similar
		response.Note = wording.NoDefinition(law.Clip(term, asideChars), where) + wording.DefinedElsewhere(list.Elsewhere)
	}
	return mcp.Paged(r.Call, list.Mark, list.Len(), func(page mcp.Page) (definitionsResponse, error) {
		definitions, err := list.Slice(page.From, page.To)
		response.Definitions, response.NextCursor = []definitionEntry{}, page.NextCursor
		for _, d := range definitions {
			response.Definitions = append(response.Definitions, newDefinitionEntry(d))
		}
		return response, err
	})
}

// definitionsInLaw lists a law's definitions, or those that govern one of its provisions, and names that
// place. It gives the response its meta and notices.
func (r request) definitionsInLaw(ctx context.Context, term string, args definitionsArgs, response *definitionsResponse) (*terms.List, string, error) {
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return nil, "", err
	}
	response.Meta, response.Notices = r.meta(text), r.lawNotices(text)
	if strings.TrimSpace(args.Article) == "" {
		list, err := terms.InLaw(ctx, r.Session, text, term)
		return list, text.Revision.Title, err
	}
	found, err := provision.Find(ctx, r.Session, text, args.citation())
	if err != nil {
		return nil, "", err
	}
	list, err := terms.Governing(ctx, r.Session, text, found.Best(), term)
	return list, text.Revision.Title + found.Best().Label(), err
}

// Text renders the response for the command line.
func (response definitionsResponse) Text() string {
	var out strings.Builder
	for _, d := range response.Definitions {
		out.WriteString(d.describe() + "\n")
	}
	if response.Note != "" {
		out.WriteString(response.Note + "\n")
	}
	if len(response.SimilarTerms) > 0 {
		out.WriteString("似た用語: " + strings.Join(response.SimilarTerms, "、") + "\n")
	}
	for _, n := range response.Notices {
		out.WriteString("注意: " + n.Message + "\n")
	}
	if response.NextCursor != "" {
		fmt.Fprintf(&out, "全 %d 件。続き: cursor=%s\n", response.Total, response.NextCursor)
	}
	return out.String()
}
