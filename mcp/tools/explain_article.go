package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type explainArgs struct {
	LawName string `json:"law_name"`
	addressArgs
	Include []explain.Section `json:"include"`
	At      law.Day           `json:"at"`
}

// explainResponse leaves out a section that was not asked for. One that has nothing on this page is empty.
type explainResponse struct {
	addressFields
	Caption string `json:"caption,omitempty"`
	Body    string `json:"text"`
	// TextContinues says that the next pages have more of the text.
	TextContinues bool                    `json:"text_continues,omitempty"`
	Penalties     []penaltyEntry          `json:"penalties,omitzero"`
	Definitions   []definitionEntry       `json:"definitions,omitzero"`
	Delegations   []implementerEntry      `json:"delegations,omitzero"`
	AppliedBy     []applierEntry          `json:"applied_by,omitzero"`
	Transitional  []ruleEntry             `json:"transitional,omitzero"`
	Totals        map[explain.Section]int `json:"totals"`
	// Searched says what was looked for, in each section that is empty or may be short of something.
	Searched   map[explain.Section]string `json:"searched,omitempty"`
	NextCursor string                     `json:"next_cursor,omitempty"`
	Meta       lawMeta                    `json:"meta"`
	standing

	label string
}

func explainArticleTool(src *source.Source) mcp.Tool {
	var sections []string
	for _, section := range explain.Sections {
		sections = append(sections, string(section))
	}
	return reading(src, mcp.Tool{
		Name:  "explain_article",
		Title: "条文と、その罰則・定義・経過措置",
		Description: "条文とともに、罰則（法定刑・両罰規定・前提となる命令）、使われている用語の定義、委任先の政省令、準用・読替えをする規定、附則の経過措置を 1 回で返します。" +
			"見つからない項目は、searched に探した範囲を示します。",
		Schema: mcp.Schema{
			LawName(),
			mcp.String("article", "条番号（例: 57の2、附則(51) 10）").NotBlank("条番号（例: 57の2）を指定してください"),
			mcp.Integer("paragraph", "項番号。省くと条の全体"),
			mcp.NumberOrString("item", "号番号（例: 8、8の2）"),
			mcp.Array("include", "返す項目。省くとすべて", len(sections), mcp.Enum("", "", sections...)),
			At(),
			mcp.Cursor(),
		},
	}, explainArticle)
}

func explainArticle(ctx context.Context, r request, args explainArgs) (response explainResponse, err error) {
	text, err := r.Open(ctx, args.LawName, args.At)
	if err != nil {
		return response, err
	}
	all, err := provision.Find(ctx, r.Session, text, args.citation())
	if err != nil {
		return response, err
	}
	found := all.Best()
	sections := slices.DeleteFunc(slices.Clone(explain.Sections), func(s explain.Section) bool {
		return len(args.Include) > 0 && !slices.Contains(args.Include, s)
	})
	e, err := explain.Explain(ctx, r.Session, text, found, sections)
	if err != nil {
		return response, err
	}
	response = explainResponse{addressFields: fieldsOf(found.Address), Caption: law.Caption(found.Provision), Meta: r.meta(text), label: found.Label()}
	response.standing = standing{r.freshness(), r.notices(append(wording.Notices(e.Notes, false), wording.UnreadLaws(e.Unread())...)...)}
	response.Totals, response.Searched = map[explain.Section]int{}, map[explain.Section]string{}
	for _, section := range sections {
		response.Totals[section] = e.Count(section)
		if searched := wording.Searched(e, section); searched != "" {
			response.Searched[section] = searched
		}
	}
	entries := newExplained(r, e, sections, mcp.Pieces(matchesMarkdown(all), maxLineChars))
	mark := fmt.Sprint(text.Revision.ID, text.Provisions[found.Index].Sum, found.Address, response.Totals)
	return mcp.Paged(r.Call, mark, len(entries.order), func(page mcp.Page) (explainResponse, error) {
		return entries.fill(ctx, response, page)
	})
}
