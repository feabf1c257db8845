package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type compareArgs struct {
	LawName    string `json:"law_name"`
	From       string `json:"from"`
	To         string `json:"to"`
	Article    string `json:"article"`
	SupplIndex int    `json:"suppl_index"`
	Save       bool   `json:"save"`
	Cursor     string `json:"cursor"`
}

type compareResponse struct {
	From       comparedRevision `json:"from"`
	To         comparedRevision `json:"to"`
	Summary    compareSummary   `json:"summary"`
	Markdown   string           `json:"markdown"`
	Changes    []changeEntry    `json:"changes"`
	NextCursor string           `json:"next_cursor,omitempty"`
	Saved      *savedFile       `json:"saved,omitempty"`
	Meta       lawMeta          `json:"meta"`
	standing
}

// comparedRevision leaves out what meta, which describes the later text, says already.
type comparedRevision struct {
	ID          law.RevisionID `json:"law_revision_id"`
	EnforcedOn  law.Day        `json:"enforced_on"`
	Provisional bool           `json:"provisional,omitempty"`
	Basis       mirror.Basis   `json:"basis,omitempty"`
	Source      source.Origin  `json:"source,omitempty"`
	Title       string         `json:"title,omitempty"`
	Amendment   string         `json:"amendment_law_title,omitempty"`
}

// compareSummary counts the changes of all pages.
type compareSummary struct {
	Total      int `json:"total"`
	Added      int `json:"added"`
	Deleted    int `json:"deleted"`
	Modified   int `json:"modified"`
	Renumbered int `json:"renumbered"`
	InSuppl    int `json:"in_suppl,omitempty"`
	Headings   int `json:"headings"`
}

type savedFile struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func compareRevisionsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "compare_revisions",
		Title: "新旧対照表",
		Description: "法令の 2 つの版を比べ、新設・削除・変更・番号の移動の一覧を changes に、新旧対照表を markdown に返します。" +
			"from と to を省くと、現行と次の改正（なければ前の版と現行）を比べます。",
		SavesFiles: true,
		Schema: mcp.Schema{
			LawName(),
			mcp.String("from", "改正前の時点（YYYY-MM-DD）か法令履歴 ID"),
			mcp.String("to", "改正後の時点（YYYY-MM-DD）か法令履歴 ID"),
			mcp.String("article", "この条・別表だけを比べる（新旧どちらの番号でも可）"),
			mcp.Integer("suppl_index", "article が附則の条のとき、改正後の版での附則の番号"),
			mcp.Boolean("save", "印刷できる HTML の新旧対照表をサーバー側に保存し、saved.path を返します"),
			mcp.Cursor(),
		},
	}, compareRevisions)
}

func compareRevisions(ctx context.Context, r request, args compareArgs) (response compareResponse, err error) {
	c, err := r.comparison(ctx, args)
	if err != nil {
		return response, err
	}
	notices, err := wording.ComparisonNotices(r.Session, c)
	if err != nil {
		return response, err
	}
	summary := c.Summary()
	response = compareResponse{
		From: compared(c.From, c.To), To: compared(c.To, c.To), Meta: r.meta(c.To),
		Summary: compareSummary{
			summary.Total, summary.Kinds[diff.Added], summary.Kinds[diff.Deleted], summary.Kinds[diff.Modified], summary.Kinds[diff.Renumbered],
			summary.InSuppl, len(c.Headings),
		},
		standing: standing{Freshness: r.freshness(), Notices: r.notices(notices...)},
	}
	if args.Save {
		if response.Saved, err = r.saveComparison(c, notices); err != nil {
			return response, err
		}
	}
	heading := wording.ComparisonHeading(c)
	return pageOfParts(comparisonParts(c), args.Cursor, func(parts []tablePart, nextCursor string) compareResponse {
		var table, note string
		response.Changes, table = joinParts(parts)
		response.NextCursor = nextCursor
		if nextCursor != "" {
			note = "続きがあります。"
		}
		response.Markdown = r.page(heading, table, note, response.Meta, response.Notices)
		return response
	})
}

// comparison makes the comparison that the arguments ask for.
func (r request) comparison(ctx context.Context, args compareArgs) (*history.Comparison, error) {
	if args.SupplIndex > 0 && args.Article == "" {
		return nil, mcp.Invalid("suppl_index には article も必要です", mcp.Issue{Path: "article", Message: "この呼び出しでは必須です"})
	}
	from, err := endpointArg("from", args.From)
	if err != nil {
		return nil, err
	}
	to, err := endpointArg("to", args.To)
	if err != nil {
		return nil, err
	}
	c, err := history.Compare(ctx, r.Session, args.LawName, from, to)
	if err != nil || args.Article == "" {
		return c, r.comparisonFailure(err, from)
	}
	later := *c.To
	later.Identity.Name, later.At = string(c.To.Revision.ID), "" // what an error suggests reads that very revision
	found, missing, err := r.findInAny(ctx, &later, provision.Citation{Article: args.Article, Suppl: args.SupplIndex})
	if err != nil {
		return nil, err
	}
	exists, err := c.Narrow(found.Address)
	if !exists && err == nil {
		err = missing
	}
	return c, err
}

// findInAny is provision.Find for what another revision may have. If the text lacks it, found has only
// its address, and missing is the error to give should no revision have it.
func (r request) findInAny(ctx context.Context, text *source.Text, c provision.Citation) (found law.Found, missing, err error) {
	matches, err := provision.Find(ctx, r.Session, text, c)
	if e, ok := errors.AsType[*provision.MissingError](err); ok {
		return law.Found{Address: e.Asked}, e, nil
	}
	if err != nil {
		return found, nil, err
	}
	return matches.Best(), nil, nil
}

func endpointArg(name, value string) (history.Endpoint, error) {
	endpoint, err := history.ParseEndpoint(value)
	if err != nil {
		return endpoint, mcp.Invalid(fmt.Sprintf("%s を日付としても法令履歴 ID としても読めません: %s", name, value),
			mcp.Issue{Path: name, Message: "YYYY-MM-DD か法令履歴 ID を指定してください"})
	}
	return endpoint, nil
}

// comparisonFailure words the errors of history.Compare by the arguments that caused them.
func (r request) comparisonFailure(err error, from history.Endpoint) error {
	message := wording.ComparisonFailure(err)
	if e, ok := errors.AsType[*history.OtherLawError](err); ok {
		issue := mcp.Issue{Path: "to", Message: "law_name の法令の版を指定してください"}
		if e.Revision == from.Revision {
			issue.Path = "from"
		}
		return mcp.Invalid(message, issue)
	}
	if e, ok := errors.AsType[*history.BackwardsError](err); ok {
		return mcp.Invalid(message, mcp.Issue{Path: "from", Message: "改正前の時点を指定してください"}).
			WithActions(mcp.Suggest(r.Tool, "from と to を入れ替えて比べられます", r.Args.With("from", e.To).With("to", e.From)))
	}
	if e, ok := errors.AsType[*history.NoNeighbourError](err); ok {
		return mcp.Invalid(message).WithRetryable(false).
			WithActions(mcp.Suggest("get_law_revisions", "この法令の版を確かめられます", mcp.Example("law_name", e.LawID)))
	}
	return err
}

func compared(text, later *source.Text) comparedRevision {
	side := comparedRevision{ID: text.Revision.ID, EnforcedOn: text.Revision.Date(), Provisional: text.Revision.Provisional()}
	if text == later {
		side.Amendment = history.AmendingTitle(text.Revision)
	}
	if text.Basis != later.Basis {
		side.Basis = text.Basis
	}
	if text.Origin != later.Origin {
		side.Source = text.Origin
	}
	if text.Revision.Title != later.Revision.Title {
		side.Title = text.Revision.Title
	}
	return side
}

// saveComparison writes the whole comparison, whichever page of it the response has.
func (r request) saveComparison(c *history.Comparison, notices []wording.Notice) (*savedFile, error) {
	sheet, err := wording.NewSheet(r.Session, c, notices)
	if err != nil {
		return nil, err
	}
	page, err := sheet.HTML()
	if err != nil {
		return nil, err
	}
	name := "compare" + strings.TrimPrefix(string(c.From.Revision.ID), c.From.Revision.ID.LawID())
	if c.Only != nil {
		name += "_" + c.Only.Label()
	}
	saved, err := r.save(string(c.To.Revision.ID), name+".html", page, "")
	return &savedFile{saved.Path, saved.Bytes}, err
}
