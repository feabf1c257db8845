package tools

import (
	"context"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type getLawRevisionsArgs struct {
	LawName string `json:"law_name"`
	Latest  int    `json:"latest"`
}

type getLawRevisionsResponse struct {
	Meta      lawMeta         `json:"meta"`
	Total     int             `json:"total"`
	Current   *law.RevisionID `json:"current_revision_id"`
	Revisions []revisionEntry `json:"revisions"`
	// Provisional are the revisions shown whose enforcement date is a deadline or a guess.
	Provisional []string `json:"provisional_revision_ids,omitempty"`
	standing
}

type revisionEntry struct {
	ID          *string  `json:"law_revision_id"`
	Promulgated *law.Day `json:"amendment_promulgate_date"`
	Enforced    *law.Day `json:"amendment_enforcement_date"`
	Comment     *string  `json:"amendment_enforcement_comment"`
	LawNum      *string  `json:"amendment_law_num"`
	LawTitle    *string  `json:"amendment_law_title"`
	LawID       *string  `json:"amendment_law_id"`
	Status      *string  `json:"current_revision_status"`
}

func getLawRevisionsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_law_revisions",
		Title: "改正履歴",
		Description: "法令の改正履歴を、未施行の改正も含めて施行日の新しい順に返します。現行の版は current_revision_id です。" +
			"current_revision_status は e-Gov の値（CurrentEnforced は現行、PreviousEnforced は過去、UnEnforced は未施行）です。law_revision_id は law_name に渡せます。",
		Core:   true,
		Schema: mcp.Schema{LawName(), mcp.Integer("latest", "先頭から返す件数。省くとすべて")},
	}, getLawRevisions)
}

func getLawRevisions(ctx context.Context, r request, args getLawRevisionsArgs) (response getLawRevisionsResponse, err error) {
	id, err := r.Resolve(ctx, args.LawName, "")
	if err != nil {
		return response, err
	}
	history, err := r.History(ctx, id)
	if err != nil {
		return response, err
	}
	shown := history.Revisions
	if args.Latest > 0 {
		shown = shown[:min(args.Latest, len(shown))]
	}
	response = getLawRevisionsResponse{
		Meta: r.identityMeta(history.Identity, "", history.Provenance), Total: len(history.Revisions), Current: orNull(history.Current),
		Revisions: make([]revisionEntry, len(shown)), standing: standing{r.freshness(), r.notices(wording.RevisionsNotices(r.Session, history)...)},
	}
	for i, v := range shown {
		response.Revisions[i] = revisionEntry{
			orNull(v.ID), orNull(v.AmendmentPromulgated), orNull(v.Enforced), orNull(v.Comment),
			orNull(v.AmendmentLawNum), orNull(v.AmendmentLawTitle), orNull(v.AmendmentLawID), orNull(v.Status),
		}
		if v.Scheduled != "" {
			response.Provisional = append(response.Provisional, v.ID)
		}
	}
	return response, nil
}
