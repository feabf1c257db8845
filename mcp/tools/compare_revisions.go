package tools

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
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
	Saved      *savedPage       `json:"saved,omitempty"`
	Meta       lawMeta          `json:"meta"`
	standing
}

type comparedRevision struct {
	ID          law.RevisionID `json:"law_revision_id"`
	EnforcedOn  law.Day        `json:"enforced_on"`
	Provisional bool           `json:"provisional"`
	Basis       mirror.Basis   `json:"basis"`
	Source      source.Origin  `json:"source"`
	Title       string         `json:"title"`
	Amendment   *string        `json:"amendment_law_title"`
}

// compareSummary counts the changes of all pages.
type compareSummary struct {
	Total      int `json:"total"`
	Added      int `json:"added"`
	Deleted    int `json:"deleted"`
	Modified   int `json:"modified"`
	Renumbered int `json:"renumbered"`
	InSuppl    int `json:"in_suppl"`
	Headings   int `json:"headings"`
	Figures    int `json:"figures_not_compared"`
}

func (s compareSummary) String() string {
	if s.Total == 0 {
		return "条文の文言に違いはありません"
	}
	return fmt.Sprintf("新設 %d、削除 %d、変更 %d、番号の移動 %d（計 %d 件、うち附則 %d 件）", s.Added, s.Deleted, s.Modified, s.Renumbered, s.Total, s.InSuppl)
}

type savedPage struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func compareRevisionsTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "compare_revisions",
		Title: "新旧対照表",
		Description: "法令の 2 つの版を比べ、新設・削除・変更・番号の移動を新旧対照表で返します。" +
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

// comparison is two texts and the changes between them that were asked about.
type comparison struct {
	from, to *source.Text
	changes  []diff.Change
	headings []diff.Row
	figures  []string // labels of the provisions whose pictures may differ
	only     string   // the label of the one provision asked about, or ""
}

func compareRevisions(ctx context.Context, r request, args compareArgs) (response compareResponse, err error) {
	var c comparison
	if c.from, c.to, err = r.endpoints(ctx, args); err != nil {
		return response, err
	}
	if err := r.compare(&c, args); err != nil {
		return response, err
	}
	mark := c.mark()
	start, err := mcp.ParseCursor(args.Cursor, mark, len(c.changes), 2)
	if err != nil {
		return response, err
	}
	sheet, err := r.fill(&c, bookmark{start[0], start[1]})
	if err != nil {
		return response, err
	}
	response = compareResponse{
		From: compared(c.from), To: compared(c.to), Summary: c.summary(), Changes: sheet.entries, Meta: r.meta(c.to),
		standing: standing{Freshness: r.freshness(), Notices: r.comparisonNotices(&c)},
	}
	var note string
	if sheet.next.change < len(c.changes) {
		response.NextCursor = mcp.FormatCursor(mark, sheet.next.change, sheet.next.row)
		note = "続きがあります。cursor に " + response.NextCursor + " を渡してください。"
	}
	if args.Save {
		if response.Saved, err = r.savePage(&c, response); err != nil {
			return response, err
		}
		note += "新旧対照表の全体を " + response.Saved.Path + " に保存しました。"
	}
	heading := fmt.Sprintf("# %s 新旧対照表\n改正前: %s\n改正後: %s\n%s", c.title(), describeText(c.from), describeText(c.to), response.Summary)
	response.Markdown = r.page(heading, sheet.markdown(), note, response.Meta, response.Notices)
	return response, nil
}

func compared(text *source.Text) comparedRevision {
	v := text.Revision
	return comparedRevision{v.ID, v.Date(), v.Provisional(), text.Basis, text.Origin, v.Title, orNull(amendmentTitle(v))}
}

// amendmentTitle returns the title of the law that made a revision, or "" for a law's first text.
func amendmentTitle(revision *mirror.Revision) string {
	if revision.ID.AmendingID() == "" {
		return ""
	}
	return revision.Amendment.Title
}

func describeText(text *source.Text) string {
	return takesEffect(text.Revision) + " 施行の版（" + string(text.Revision.ID) + "）"
}

func (c *comparison) title() string {
	if c.only != "" {
		return c.to.Revision.Title + " " + c.only
	}
	return c.to.Revision.Title
}

func (r request) compare(c *comparison, args compareArgs) error {
	result, err := compareEditions(edition{c.from.Revision, c.from.Document}, edition{c.to.Revision, c.to.Document})
	if err != nil {
		return err
	}
	figures := result.Figures
	switch c.changes = result.Changes; {
	case args.Article != "":
		old, at, err := r.locateInBoth(c, result, args)
		if err != nil {
			return err
		}
		is := func(text *source.Text, i int, place *law.Place) bool {
			return i != diff.None && place != nil && text.Provisions[i].Place == *place
		}
		c.changes = slices.DeleteFunc(slices.Clone(c.changes), func(change diff.Change) bool {
			return !is(c.from, change.Old, old) && !is(c.to, change.New, at)
		})
		figures = slices.DeleteFunc(slices.Clone(figures), func(i int) bool { return !is(c.to, i, at) })
	case args.SupplIndex > 0:
		return mcp.Invalid("suppl_index には article も必要です", mcp.Issue{Path: "article", Message: "この呼び出しでは必須です"})
	default:
		c.headings = diff.Headings(c.from.Revision.Title, c.to.Revision.Title, c.from.Outline, c.to.Outline)
	}
	for _, i := range figures {
		node, err := c.to.Node(i)
		if err != nil {
			return err
		}
		c.figures = append(c.figures, labelOf(c.to.Provisions[i].Place, node))
	}
	return nil
}

// locateInBoth returns the place of the provision asked for in each text, or nil where that lacks it.
// A 附則 is counted as in the later text.
func (r request) locateInBoth(c *comparison, result *diff.Result, args compareArgs) (before, after *law.Place, err error) {
	a := addressArgs{Article: args.Article, SupplIndex: args.SupplIndex}
	typed, _ := law.ParseAddress(a.Article) // locate reports an unreadable one
	if typed.Kind == law.Article && typed.Num != "" {
		a.Article = typed.Article()
	}
	at, missing := r.locate(c.to, string(c.to.Revision.ID), a)
	if missing == nil {
		after, c.only = &at.Place, at.Place.Label()
	}
	if typed.Suppl > 0 && typed.Kind == law.Article {
		a = addressArgs{Article: typed.Num.String(), SupplIndex: typed.Suppl}
	} else if typed.Kind != law.Article && typed.Title == "" && after != nil {
		return nil, after, nil // a position, which in the earlier text may be another provision's
	}
	if a.SupplIndex > 0 {
		a.SupplIndex = slices.Index(result.Suppls, a.SupplIndex)
	}
	if a.SupplIndex >= 0 {
		if old, err := r.locate(c.from, args.LawName, a); err == nil {
			before = &old.Place
		}
	}
	switch {
	case before == nil && after == nil:
		return nil, nil, missing
	case after == nil:
		c.only = before.Label()
	}
	if law.NamesAppendix(a.Article) {
		c.only = law.Typed(a.Article)
	}
	return before, after, nil
}

// mark identifies the texts and the changes that a cursor counts in.
func (c *comparison) mark() []byte {
	mark := []byte(string(c.from.Revision.ID) + string(c.to.Revision.ID) + c.only)
	for _, change := range c.changes {
		if change.Old != diff.None {
			mark = binary.LittleEndian.AppendUint64(mark, c.from.Provisions[change.Old].Sum)
		}
		if change.New != diff.None {
			mark = binary.LittleEndian.AppendUint64(mark, c.to.Provisions[change.New].Sum)
		}
	}
	return mark
}

func (c *comparison) summary() compareSummary {
	s := compareSummary{Total: len(c.changes), Headings: len(c.headings), Figures: len(c.figures)}
	counts := map[diff.Kind]*int{diff.Added: &s.Added, diff.Deleted: &s.Deleted, diff.Modified: &s.Modified, diff.Renumbered: &s.Renumbered}
	for _, change := range c.changes {
		*counts[change.Kind]++
		if text, i := c.subject(change); text.Provisions[i].Suppl > 0 {
			s.InSuppl++
		}
	}
	return s
}

// subject returns the provision that a change is named after: the later one, unless it was deleted.
func (c *comparison) subject(change diff.Change) (*source.Text, int) {
	if change.Kind == diff.Deleted {
		return c.from, change.Old
	}
	return c.to, change.New
}

func (r request) comparisonNotices(c *comparison) []notice {
	var notices []notice
	for _, text := range []*source.Text{c.from, c.to} {
		for _, n := range r.lawNotices(text) {
			// That one of the two is not today's text is the point of the call.
			if n.Kind == wording.KindSuperseded || n.Kind == wording.KindRenamed || n.Kind == wording.KindNotYetInForce && text == c.from {
				continue
			}
			if n.Kind != wording.KindRepealed && n.Kind != wording.KindNotListed {
				n.Message = string(text.Revision.Date()) + " の版: " + n.Message
			}
			if !slices.ContainsFunc(notices, func(other notice) bool { return other.Message == n.Message }) {
				notices = append(notices, n)
			}
		}
	}
	for _, text := range []*source.Text{c.from, c.to} {
		if l := text.Identity.Law; l != nil && text.Origin == source.FromMirror && r.Mirror.Record.Withdrawn(l, text.Revision) {
			notices = append(notices, notice{Kind: wording.KindNotListed, Message: "版 " + string(text.Revision.ID) + " は、未施行のまま e-Gov の一覧から外れています"})
		}
	}
	if len(c.figures) > 0 {
		notices = append(notices, notice{
			wording.KindIncomplete, "図の中身は比べていません。次の規定は文言が同じで、図のファイル名が違います: " + listSome(c.figures),
			new(mcp.Suggest("list_attachments", "図のファイルを確かめられます", mcp.Example("law_name", c.to.Revision.ID))),
		})
	}
	return notices
}
