package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type getLawRevisionsArgs struct {
	LawName string `json:"law_name"`
	Latest  int    `json:"latest"`
	Article string `json:"article"`
}

type getLawRevisionsResponse struct {
	Meta    lawMeta         `json:"meta"`
	Total   int             `json:"total"`
	Current *law.RevisionID `json:"current_revision_id"`
	// ArticleHistory is nil unless an article was asked about.
	ArticleHistory []articleStep   `json:"article_history,omitzero"`
	Unseen         []unseenDays    `json:"unseen,omitempty"`
	Revisions      []revisionEntry `json:"revisions"`
	// Provisional are the revisions shown whose enforcement date is a deadline or a guess.
	Provisional []string `json:"provisional_revision_ids,omitempty"`
	NextCursor  string   `json:"next_cursor,omitempty"`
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

type articleStep struct {
	ID         law.RevisionID `json:"law_revision_id"`
	EnforcedOn law.Day        `json:"enforced_on"`
	Kind       diff.Kind      `json:"kind"`
	addressFields
	OldArticle   string `json:"old_article,omitempty"`
	OldParagraph int    `json:"old_paragraph,omitempty"`
	OldItem      string `json:"old_item,omitempty"`
	// Reworded is set on a move that changes the words too.
	Reworded bool `json:"reworded,omitempty"`
	// Since is the last revision that was read before this one, if others may have come between. The
	// change was then made by any of them.
	Since law.RevisionID `json:"since_revision_id,omitempty"`

	change history.Change
}

type unseenDays struct {
	From law.Day `json:"from,omitempty"`
	To   law.Day `json:"to,omitempty"`
}

func getLawRevisionsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "get_law_revisions",
		Title: "改正履歴",
		Description: "法令の改正履歴を、未施行の改正も含めて施行日の新しい順に返します。現行の版は current_revision_id です。" +
			"current_revision_status は e-Gov の値（CurrentEnforced は現行、PreviousEnforced は過去、UnEnforced は未施行）です。law_revision_id は law_name に渡せます。",
		Core: true,
		Schema: mcp.Schema{
			LawName(),
			mcp.Integer("latest", "先頭から返す件数。省くとすべて"),
			mcp.String("article", "この条（現行の番号。項・号・別表も可）を変えた改正だけを、番号の移動をたどって article_history に返す。読めなかった期間は unseen"),
			mcp.Cursor(),
		},
	}, getLawRevisions)
}

func getLawRevisions(ctx context.Context, r request, args getLawRevisionsArgs) (response getLawRevisionsResponse, err error) {
	id, err := r.Resolve(ctx, args.LawName, "")
	if err != nil {
		return response, err
	}
	h, err := r.History(ctx, id)
	if err != nil {
		return response, err
	}
	response = getLawRevisionsResponse{
		Meta: r.identityMeta(h.Identity, "", h.Provenance), Total: len(h.Revisions), Current: orNull(h.Current),
		standing: standing{r.freshness(), r.notices(wording.RevisionsNotices(r.Session, h)...)},
	}
	var steps []history.Step
	var shown []int // indexes of h.Revisions
	if strings.TrimSpace(args.Article) != "" {
		if steps, err = r.addTimeline(ctx, &response, h, args.Article); err != nil {
			return response, err
		}
	}
	for i, v := range h.Revisions {
		if response.ArticleHistory == nil || len(stepsOf(steps, v.ID)) > 0 {
			shown = append(shown, i)
		}
	}
	if args.Latest > 0 {
		shown = shown[:min(args.Latest, len(shown))]
	}
	return mcp.Paged(r.Call, fmt.Sprint(h.Revisions, shown), len(shown), func(p mcp.Page) (getLawRevisionsResponse, error) {
		page := response
		page.Revisions, page.NextCursor = []revisionEntry{}, p.NextCursor
		for _, i := range shown[p.From:p.To] {
			v := h.Revisions[i]
			page.ArticleHistory = append(page.ArticleHistory, stepsOf(steps, v.ID)...)
			page.Revisions = append(page.Revisions, revisionEntry{
				orNull(v.ID), orNull(v.AmendmentPromulgated), orNull(v.Enforced), orNull(v.Comment),
				orNull(v.AmendmentLawNum), orNull(v.AmendmentLawTitle), orNull(v.AmendmentLawID), orNull(v.Status),
			})
			if v.Scheduled != "" {
				page.Provisional = append(page.Provisional, v.ID)
			}
		}
		return page, nil
	})
}

// addTimeline adds what there is to say about an article's timeline, and returns its steps. The number is
// that of today's text, or of the revision whose id named the law.
func (r request) addTimeline(ctx context.Context, response *getLawRevisionsResponse, h *source.History, article string) ([]history.Step, error) {
	text, err := r.Load(ctx, h.Identity, "")
	if err != nil {
		return nil, err
	}
	found, missing, err := r.findInAny(ctx, text, provision.Citation{Article: article})
	if err != nil {
		return nil, err
	}
	line, err := history.Fetched(ctx, r.Session, text, h)
	if err != nil {
		return nil, err
	}
	timeline, exists, err := line.Timeline(ctx, found)
	if err != nil || !exists {
		return nil, cmp.Or(err, missing)
	}
	response.ArticleHistory = []articleStep{}
	response.Meta.RevisionID, response.Meta.EnforcedOn, response.Meta.Basis = text.Revision.ID, text.Revision.Date(), text.Basis
	for _, period := range timeline.Unseen {
		response.Unseen = append(response.Unseen, unseenDays(period))
	}
	response.Notices = append(response.Notices, r.notices(wording.Timeline(text, timeline, r.Command("--prefetch "+text.Identity.ID))...)...)
	return timeline.Steps, nil
}

// stepsOf returns those of some steps that one revision makes.
func stepsOf(steps []history.Step, revisionID string) []articleStep {
	var entries []articleStep
	for _, s := range steps {
		if !strings.EqualFold(string(s.After.ID), revisionID) {
			continue
		}
		entry := articleStep{ID: s.After.ID, EnforcedOn: s.After.Date(), Kind: s.Kind, addressFields: fieldsOf(s.Subject()), change: s.Change}
		if s.Kind == diff.Renumbered {
			old := fieldsOf(s.Old)
			entry.OldArticle, entry.OldParagraph, entry.OldItem, entry.Reworded = old.Article, old.Paragraph, old.Item, s.Reworded
		}
		if !s.Direct {
			entry.Since = s.Before.ID
		}
		entries = append(entries, entry)
	}
	return entries
}

// Text lays the answer out for the command line.
func (response getLawRevisionsResponse) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s（全 %d 版）\n", response.Meta.Title, response.Total)
	for _, v := range response.Revisions {
		id := orZero(v.ID)
		fmt.Fprintf(&out, "%s %s %s", orZero(v.Enforced), id, orZero(v.LawTitle))
		if id == string(orZero(response.Current)) {
			out.WriteString("［現行］")
		}
		if slices.Contains(response.Provisional, id) {
			out.WriteString("［暫定の日付］")
		}
		for _, step := range response.ArticleHistory {
			if strings.EqualFold(string(step.ID), id) {
				out.WriteString("\n  " + wording.ChangeTitle(step.change))
			}
		}
		out.WriteString("\n")
	}
	if response.ArticleHistory != nil && len(response.Revisions) == 0 {
		out.WriteString("読めた版の中に、この規定を変えた改正はありません\n")
	}
	return out.String() + pageFooter(response.Notices, response.NextCursor)
}

// orZero undoes orNull.
func orZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
