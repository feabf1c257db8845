package tools

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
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
		Revisions: make([]revisionEntry, len(shown)), standing: standing{r.freshness(), r.historyNotices(history)},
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

// historyNotices keeps current_revision_id from passing for law in force when it is not.
func (r request) historyNotices(history *source.History) []notice {
	var notices []notice
	ended := history.Identity.Standing == mirror.Repealed
	early := history.Identity.Standing == mirror.NotYetInForce
	for _, v := range history.Revisions {
		if v.ID == string(history.Current) {
			ended, early = ended || v.Ended(), early || v.Enforced > r.Today
		}
	}
	switch {
	case ended:
		notices = []notice{{Kind: wording.KindRepealed, Message: "この法令は廃止・失効しています。current_revision_id は最後の版です"}}
	case early:
		notices = []notice{{Kind: wording.KindNotYetInForce, Message: "この法令の本則はまだ施行されていません"}}
	case history.Identity.Standing == mirror.NotListed:
		notices = []notice{{Kind: wording.KindNotListed, Message: "この法令は e-Gov の現行法令の一覧から外れています。廃止・失効した可能性があります"}}
	}
	if history.Partial {
		return append(notices, r.partialNotices(history)...)
	}
	return append(notices, r.staleNotices(history.Provenance)...)
}

func (r request) partialNotices(history *source.History) []notice {
	if !history.Partial {
		return nil
	}
	return []notice{{Kind: wording.KindPartialHistory, Message: fmt.Sprintf(
		"e-Gov の改正履歴を取得できないため、手元（ミラーは %s 時点）にある %d 版だけに基づいています。過去の改正のすべてではありません",
		r.Mirror.Record.DataDate(), len(history.Revisions))}}
}
