// Package tools holds the MCP tools, one file each. A tool only translates: arguments in, a research
// call, a response out.
package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
)

// Instructions tell the client's model how to choose among the tools. Here and in descriptions, a
// tool that is not core has a sentence to itself, which a server without that tool drops.
const Instructions = `日本の法令（e-Gov 法令検索）を読むサーバーです。通達・判例・条例はありません。
- 法令名と条が分かる: get_law。章ごと: get_toc → get_law_range。
- 法令名を探す: search_law。語句そのものを探す: search_fulltext。質問から条文を探す: find_articles。
- 条文の罰則・定義・委任先・経過措置をまとめて: explain_article。用語の定義: find_definitions。準用・読替え後の条文: read_as_applied。
- 参照先・委任先: get_article_references。引用元: get_citing_articles。
- 改正履歴: get_law_revisions。新旧対照: compare_revisions。期間内の改正: list_changes。
- 過去や将来の条文は at（YYYY-MM-DD）で指定します
条文は記憶からではなく、取得した本文から引用してください。notices（削除・廃止・未施行・改正予定・経過措置）と freshness.warning は利用者に伝えてください。回答の引用は verify_text で確かめられます。`

// All returns the tools in the order of tools/list: the TypeScript server's 14 in its order, then ours.
func All(src *source.Source) []mcp.Tool {
	return []mcp.Tool{
		searchLawTool(src),
		getLawTool(src),
		getTOCTool(src),
		getLawRangeTool(src),
		searchFulltextTool(src),
		resolveAbbreviationTool(src),
		getLawRevisionsTool(src),
		ExplainLawType(),
		getRelatedLawsTool(src),
		getArticleReferencesTool(src),
		heavy(verifyCitationsTool(src)),
		listAttachmentsTool(src),
		getAttachmentTool(src),
		getLawFileTool(src),

		findArticlesTool(src),
		heavy(compareRevisionsTool(src)),
		heavy(listChangesTool(src)),
		heavy(getCitingArticlesTool(src)),
		heavy(verifyTextTool(src)),
		heavy(readAsAppliedTool(src)),
		heavy(findDefinitionsTool(src)),
		explainArticleTool(src),
	}
}

// heavy makes a tool's calls wait in the server's queue.
func heavy(t mcp.Tool) mcp.Tool {
	t.Heavy = true
	return t
}

// request is a call together with its view of the mirror and e-Gov.
type request struct {
	mcp.Call
	*source.Session
}

// reading is New for a tool that reads law. It gives run a session, and turns the errors of the
// source into the protocol's.
func reading[A, R any](src *source.Source, t mcp.Tool, run func(context.Context, request, A) (R, error)) mcp.Tool {
	return mcp.NewTool(t, func(ctx context.Context, call mcp.Call, args A) (R, error) {
		r := request{call, src.Begin()}
		defer r.End()
		response, err := run(ctx, r, args)
		if err != nil {
			err = r.failure(err)
		}
		return response, err
	})
}
