package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type listChangesArgs struct {
	From     law.Day  `json:"from"`
	To       law.Day  `json:"to"`
	LawNames []string `json:"law_names"`
	LawType  string   `json:"law_type"`
	Cursor   string   `json:"cursor"`
}

type listChangesResponse struct {
	From  law.Day `json:"from"`
	To    law.Day `json:"to"`
	Total int     `json:"total"`
	// Complete is false when revisions that took effect in the period may be missing.
	Complete   bool           `json:"complete"`
	Changes    []listedChange `json:"changes"`
	NextCursor string         `json:"next_cursor,omitempty"`
	Note       string         `json:"note"`
	Meta       callMeta       `json:"meta"`
	standing
}

type listedChange struct {
	LawID       string         `json:"law_id"`
	Title       string         `json:"title"`
	RevisionID  law.RevisionID `json:"law_revision_id"`
	EnforcedOn  law.Day        `json:"enforced_on"`
	Provisional bool           `json:"provisional"`
	Condition   string         `json:"enforcement_comment,omitempty"`
	Amendment   *string        `json:"amendment_law_title"`
	// Articles are those of the 本則, and the appendices, under their old and new numbers.
	Articles      []string       `json:"articles"`
	SupplArticles []string       `json:"suppl_articles,omitempty"`
	Previous      law.RevisionID `json:"previous_revision_id,omitempty"`
}

func listChangesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "list_changes",
		Title:       "期間内に施行される改正",
		Description: "期間内に施行される（された）改正を、変わる条の番号とともに施行日の順に返します。law_names を省くにはミラーが必要です。",
		Schema: mcp.Schema{
			mcp.Date("from", "期間の初日（YYYY-MM-DD）").Required(),
			mcp.Date("to", "期間の末日（YYYY-MM-DD）。この日を含む").Required(),
			LawNames(), LawType(), mcp.Cursor(),
		},
	}, listChanges)
}

func listChanges(ctx context.Context, r request, args listChangesArgs) (response listChangesResponse, err error) {
	if args.From > args.To {
		return response, mcp.Invalid("from が to より後の日です", mcp.Issue{Path: "from", Message: "to と同じ日か、それより前の日を指定してください"})
	}
	query := history.Query{From: args.From, To: args.To, LawNames: args.LawNames, LawType: law.Type(args.LawType)}
	if r.Mirror == nil && query.NeedsMirror() {
		return response, r.needMirror()
	}
	c, err := history.ListChanges(ctx, r.Session, query)
	if err != nil {
		return response, err
	}
	response = listChangesResponse{
		From: args.From, To: args.To, Total: len(c.Entries), Complete: c.Complete(), Meta: r.callMeta("", c.Provenance),
		Note:     "articles が null のものは、直前の版がミラーにないか、直前だと確かめられないものです。中身は compare_revisions（from に previous_revision_id、to に law_revision_id）で読めます。",
		standing: standing{Freshness: r.freshness(), Notices: append(r.staleNotices(c.Provenance), r.notices(wording.CalendarNotices(r.Session, c)...)...)},
	}
	if c.Origin == source.FromMirror {
		response.Note += string(r.Mirror.Record.DataDate()) + " より後に公布された改正と、法令の廃止は含みません。"
	}
	list := partedList[listedChange]{count: len(c.Entries), chars: mcp.MaxAnswerChars}
	for _, e := range c.Entries {
		list.mark += string(e.Revision.ID)
	}
	list.parts = func(i int) ([]listedChange, error) {
		provisions, known, err := c.Provisions(c.Entries[i])
		return []listedChange{listChange(c.Entries[i], provisions, known)}, cmp.Or(err, ctx.Err())
	}
	return pageOfParts(list, args.Cursor, func(changes []listedChange, nextCursor string) listChangesResponse {
		response.Changes, response.NextCursor = append([]listedChange{}, changes...), nextCursor
		return response
	})
}

func listChange(e history.Entry, provisions []history.Provision, known bool) listedChange {
	v := e.Revision
	entry := listedChange{
		LawID: v.ID.LawID(), Title: v.Title, RevisionID: v.ID, EnforcedOn: v.Date(), Provisional: e.Provisional,
		Amendment: orNull(history.AmendingTitle(v)), Previous: e.Previous,
	}
	if v.Provisional() {
		entry.Condition = v.Note
	}
	if known {
		entry.Articles = []string{}
	}
	for _, p := range provisions {
		if p.Kind == diff.Renumbered {
			entry.name(p.Old)
		}
		entry.name(p.Subject())
	}
	return entry
}

func (c *listedChange) name(a law.Address) {
	list := &c.Articles
	if a.Suppl > 0 {
		list = &c.SupplArticles
	}
	if !slices.Contains(*list, a.Article()) {
		*list = append(*list, a.Article())
	}
}
