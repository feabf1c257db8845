package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type listChangesArgs struct {
	From             law.Day  `json:"from"`
	To               law.Day  `json:"to"`
	LawNames         []string `json:"law_names"`
	WithSubordinates bool     `json:"with_subordinates"`
	LawType          law.Type `json:"law_type"`
	PromulgatedSince law.Day  `json:"promulgated_since"`
	AmendingLaw      string   `json:"amending_law"`
	Save             bool     `json:"save"`
	Cursor           string   `json:"cursor"`
}

type listChangesResponse struct {
	From  law.Day `json:"from,omitempty"`
	To    law.Day `json:"to,omitempty"`
	Total int     `json:"total"`
	// Complete is false when entries may be missing.
	Complete     bool           `json:"complete"`
	Changes      []listedChange `json:"changes"`
	UnknownNames []string       `json:"unknown_names,omitempty"`
	NextCursor   string         `json:"next_cursor,omitempty"`
	Saved        *savedFile     `json:"saved,omitempty"`
	Note         string         `json:"note,omitempty"`
	Meta         callMeta       `json:"meta"`
	standing
}

func listChangesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "list_changes",
		Title: "改正・新法・廃止の一覧",
		Description: "改正・新法・廃止を、変わる条とその見出しとともに施行日の順に返します。from と to、promulgated_since、amending_law のどれかが必要です。" +
			"articles が null なら直前の版が手元にありません。law_names を省くにはミラーが必要です。条文は compare_revisions（from に previous_revision_id、to に law_revision_id）で読めます。",
		SavesFiles: true,
		Schema: mcp.Schema{
			mcp.Date("from", "施行日の範囲の初日（YYYY-MM-DD）"),
			mcp.Date("to", "施行日の範囲の末日（YYYY-MM-DD）。この日を含む"),
			LawNames(),
			mcp.Boolean("with_subordinates", "law_names の法令に基づく政省令も含める"),
			LawType(),
			mcp.Date("promulgated_since", "この日以後に公布されたものに絞る（YYYY-MM-DD）"),
			mcp.String("amending_law", "この改正法令（法令番号・題名・法令 ID）による改正に絞る"),
			mcp.Boolean("save", "全件を Excel（.xlsx）でサーバー側に保存し、saved.path を返します"),
			mcp.Cursor(),
		},
	}, listChanges)
}

// echoedNameChars is as much of an unknown name as is given back.
const echoedNameChars = 100

// overviewChars is the size of a page when no law is named. A calendar of every law runs to dozens of
// pages, so its caller narrows it or saves it, and a full page would be wasted.
const overviewChars = 7_800

func listChanges(ctx context.Context, r request, args listChangesArgs) (response listChangesResponse, err error) {
	c, err := r.calendar(ctx, args)
	if err != nil {
		return response, err
	}
	var unknownNames []string
	for i := range c.Unknown {
		c.Unknown[i].Name = law.Clip(c.Unknown[i].Name, echoedNameChars)
		unknownNames = append(unknownNames, c.Unknown[i].Name)
	}
	response = listChangesResponse{
		From: args.From, To: args.To, Total: len(c.Entries), Complete: c.Complete(), UnknownNames: unknownNames,
		Note: wording.CalendarScope(r.Session, c), Meta: r.callMeta("", c.Provenance),
		standing: standing{Freshness: r.freshness(), Notices: r.notices(wording.CalendarNotices(r.Session, c)...)},
	}
	if args.Save {
		if response.Saved, err = r.saveCalendar(ctx, c); err != nil {
			return response, err
		}
	}
	list := partedList[listedChange]{mark: c.Mark(), count: len(c.Entries), chars: mcp.MaxAnswerChars}
	if len(args.LawNames) == 0 && c.AmendingLaw == "" {
		list.chars = overviewChars
	}
	list.parts = func(i int) ([]listedChange, error) {
		provisions, known, err := c.Provisions(c.Entries[i])
		open, openErr := c.Unsettled(c.Entries[i])
		parts := listedChanges(c.Entries[i], provisions, known)
		if open != nil {
			parts[0].Notices = r.notices(wording.Composed(open))
		}
		return parts, cmp.Or(err, openErr, ctx.Err())
	}
	return pageOfParts(list, args.Cursor, func(changes []listedChange, nextCursor string) listChangesResponse {
		response.Changes, response.NextCursor = append([]listedChange{}, changes...), nextCursor
		return response
	})
}

// calendar makes the calendar that the arguments ask for.
func (r request) calendar(ctx context.Context, args listChangesArgs) (*history.Calendar, error) {
	q := history.Query{
		From: args.From, To: args.To, LawNames: args.LawNames, WithSubordinates: args.WithSubordinates,
		LawType: args.LawType, PromulgatedSince: args.PromulgatedSince, AmendingLaw: source.CleanName(args.AmendingLaw),
	}
	if err := checkQuery(q); err != nil {
		return nil, err
	}
	if r.Mirror == nil && q.NeedsMirror() {
		return nil, r.needMirror()
	}
	c, err := history.ListChanges(ctx, r.Session, q)
	e, ok := errors.AsType[*history.AmendingLawError](err)
	if !ok {
		return c, err
	}
	message, hint := wording.AmendingLawFailure(e)
	failure := mcp.Errorf(mcp.CodeLawNotFound, "%s", message).WithHint(hint).WithRetryable(false)
	for _, a := range e.Candidates[:min(len(e.Candidates), wording.MaxAlternatives)] {
		failure.WithActions(r.Again(a.Num+"を指すなら、この法令 ID で呼び直せます", "amending_law", a.ID))
	}
	return nil, failure
}

func checkQuery(q history.Query) error {
	const required = "promulgated_since か amending_law が無いときは必須です"
	narrowed := q.PromulgatedSince != "" || q.AmendingLaw != ""
	switch {
	case !narrowed && q.From == "":
		return mcp.Invalid("期間の指定がありません", mcp.Issue{Path: "from", Message: required})
	case !narrowed && q.To == "":
		return mcp.Invalid("期間の末日の指定がありません", mcp.Issue{Path: "to", Message: required})
	case q.To != "" && q.From > q.To:
		return mcp.Invalid("from が to より後の日です", mcp.Issue{Path: "from", Message: "to と同じ日か、それより前の日を指定してください"})
	case q.WithSubordinates && len(q.LawNames) == 0:
		return mcp.Invalid("with_subordinates には law_names も必要です", mcp.Issue{Path: "law_names", Message: "この呼び出しでは必須です"})
	}
	return nil
}

// saveCalendar writes the whole calendar, whichever page of it the response has. Another query, or the
// same on another day, gets another file.
func (r request) saveCalendar(ctx context.Context, c *history.Calendar) (*savedFile, error) {
	book, err := wording.Workbook(ctx, r.Session, c)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("changes_%s_%08x.xlsx", r.Today.Compact(), xxh3.HashString(fmt.Sprint(c.Query))>>32)
	saved, err := r.save("changes", name, book, "")
	return &savedFile{saved.Path, saved.Bytes}, err
}
