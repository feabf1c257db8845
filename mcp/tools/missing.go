package tools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// citationParts are the argument for each part of a citation, and how to write it.
var citationParts = map[provision.Part]struct{ argument, advice string }{
	provision.ArticlePart: {"article", "709、30の2、第30条の2、第三十条の二、第30条の2第1項、附則第3条、別表第一、本則、前文 のように、" +
		"1 つの条だけを指定してください。法令名・見出し・ただし書などは含めません"},
	provision.ParagraphPart: {argument: "paragraph"},
	provision.ItemPart:      {"item", `8、"8の2"、"第八号の二"、"12の8ロ" のように指定してください`},
	provision.SupplPart:     {argument: "suppl_index"},
}

// citationFailure gives a code to an error of package provision. It returns nil for any other.
func (r request) citationFailure(err error) *mcp.Error {
	if e, ok := errors.AsType[*provision.UnreadableError](err); ok {
		return mcp.Errorf(mcp.CodeInvalidArticleNum, "%s", wording.Unreadable(e)).WithHint(citationParts[e.Part].advice)
	}
	if e, ok := errors.AsType[*provision.ConflictError](err); ok {
		argument := citationParts[e.Part].argument
		return mcp.Invalid("article と "+argument+" の番号が食い違っています", mcp.Issue{Path: argument, Message: "article に書かれた番号と違います"})
	}
	if e, ok := errors.AsType[*provision.MissingError](err); ok {
		return r.missing(e)
	}
	return nil
}

// problem words a failure, with advice on the arguments after its details.
func (r request) problem(code mcp.Code, p wording.Problem, advice string) *mcp.Error {
	hint := strings.Trim(strings.Join(p.Details, "。")+"。"+advice, "。")
	return mcp.Errorf(code, "%s", p.Message).WithHint(hint).WithActions(r.actions(p.Links)...)
}

func (r request) missing(e *provision.MissingError) *mcp.Error {
	p := wording.Missing(e)
	switch e.Miss {
	case law.NoSuppl:
		if len(e.Text.Suppls) == 0 {
			return r.problem(mcp.CodeRangeNotFound, p, "")
		}
		return r.problem(mcp.CodeRangeNotFound, p, fmt.Sprintf("suppl_index は 1 から %d までです", len(e.Text.Suppls)))
	case law.SeveralArticles:
		return r.problem(mcp.CodeInvalidArticleNum, p, "条ごとに呼び出すか、章や節を get_law_range で読んでください")
	case law.SeveralAppendices:
		return r.problem(mcp.CodeInvalidArgument, p, "")
	case law.SeveralParagraphs:
		return r.problem(mcp.CodeInvalidArgument, p, "paragraph に項番号を指定してください").
			WithDetail(mcp.Detail{Issues: []mcp.Issue{{Path: "paragraph", Message: "item を指定するときは必須です"}}})
	case law.NoParagraph:
		return r.problem(mcp.CodeArticleNotFound, p, "paragraph を省くと全体を返します")
	case law.NoItem, law.NoSubitem:
		return r.problem(mcp.CodeArticleNotFound, p, "item を省くと全体を返します")
	case law.NoAppendix:
		return r.problem(mcp.CodeArticleNotFound, p, "")
	default:
		return r.missingProvision(e, p)
	}
}

func (r request) missingProvision(e *provision.MissingError, p wording.Problem) *mcp.Error {
	switch {
	case e.StartsWith != nil:
		return r.problem(mcp.CodeArticleNotFound, p, "施行後の条文は next_actions の呼び出しで読めます")
	case len(e.Suppls) > 0:
		failure := r.problem(mcp.CodeArticleNotFound, p, "附則の条なら suppl_index を指定してください。一覧は get_toc にあります")
		for i, suppl := range e.Suppls[:min(len(e.Suppls), wording.MaxAlternatives)] {
			// The TypeScript server names the 附則 by suppl_index, and get_law repeats the caller's arguments.
			example := failure.NextActions[i].Example.With("article", e.Asked.Num.String())
			if r.Tool == "get_law" {
				example = r.Args
			}
			failure.NextActions[i].Example = example.With("suppl_index", suppl)
		}
		return failure
	case e.Loose && e.Asked.Suppl == 0:
		return r.problem(mcp.CodeArticleNotFound, p, "article に 本則 を指定してください")
	case e.Asked.Kind == law.Paragraphs:
		return r.problem(mcp.CodeArticleNotFound, p, "条番号を指定するか、全体を get_law_range で読んでください")
	}
	return r.problem(mcp.CodeArticleNotFound, p, "目次で条番号を確かめてください")
}
