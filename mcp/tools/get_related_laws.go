package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

type relatedArgs struct {
	LawName string `json:"law_name"`
}

type relatedResponse struct {
	Law struct {
		LawID  string `json:"law_id"`
		Title  string `json:"title"`
		LawNum string `json:"law_num,omitempty"`
	} `json:"law"`
	Related     []relatedLaw  `json:"related"`
	NotFound    []cites.Guess `json:"not_found"`
	Method      string        `json:"method"`
	Note        string        `json:"note"`
	NextActions []mcp.Action  `json:"next_actions"`
	Meta        callMeta      `json:"meta"`
	// Total and NextCursor are set when the answer takes several pages.
	Total      int    `json:"total,omitempty"`
	NextCursor string `json:"next_cursor,omitempty"`
	standing
}

type relatedLaw struct {
	Relation cites.Kinship `json:"relation"`
	LawID    string        `json:"law_id"`
	Title    string        `json:"title"`
	LawNum   string        `json:"law_num"`
	LawType  law.Type      `json:"law_type"`
	Abbr     string        `json:"abbr,omitempty"`
	URL      string        `json:"url"`
	Via      string        `json:"via"`              // title or enacting_statement
	Status   wording.Kind  `json:"status,omitempty"` // absent while it is in force
}

func getRelatedLawsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "get_related_laws",
		Title:       "施行令・施行規則と根拠法",
		Description: "法律からはその施行令・施行規則と、その法律に基づく政省令を、政省令からは根拠の法令を返します。題名と制定文から調べます。",
		Core:        true,
		Schema:      mcp.Schema{LawName(), mcp.Cursor()},
	}, getRelatedLaws)
}

func getRelatedLaws(ctx context.Context, r request, args relatedArgs) (response relatedResponse, err error) {
	id, err := r.Resolve(ctx, args.LawName, "")
	if err != nil {
		return response, err
	}
	family, err := cites.FamilyOf(ctx, r.Session, id)
	if err != nil {
		return response, err
	}
	response = relatedResponse{
		NotFound: append([]cites.Guess{}, family.NotFound...), Method: "law_name_rule", Note: wording.FamilyCoverage(&family, r.Mirror != nil),
	}
	response.Law.LawID, response.Law.Title, response.Law.LawNum = family.Of.ID, family.Of.Title, family.Of.Num
	response.Meta, response.Freshness = r.callMeta("", source.Provenance{Origin: source.FromLive}), r.freshness()
	if family.Text != nil {
		response.Meta, response.Notices = r.callMeta("", family.Text.Provenance), r.lawNotices(family.Text)
	}
	all, mark := make([]suggesting[relatedLaw], len(family.Relatives)), family.Of.ID
	for i := range family.Relatives {
		l := &family.Relatives[i]
		all[i], mark = suggesting[relatedLaw]{relatedLawOf(l), r.actions([]wording.Link{wording.RelativeLink(l)})}, mark+l.ID
	}
	return mcp.Paged(r.Call, mark, len(all), func(page mcp.Page) (relatedResponse, error) {
		response.Related, response.NextActions = entriesAndActions(all[page.From:page.To])
		response.NextCursor, response.Total = page.NextCursor, 0
		if len(response.Related) < len(all) {
			response.Total = len(all)
		}
		return response, nil
	})
}

func relatedLawOf(l *cites.Relative) relatedLaw {
	via := "enacting_statement"
	if l.ByTitle {
		via = "title"
	}
	entry, _ := abbrev.ByTitle(l.Title)
	return relatedLaw{l.Kinship, l.ID, l.Title, l.Num, l.Type, entry.Abbr, site.LawURL(l.ID), via, standingKinds[l.Standing]}
}
