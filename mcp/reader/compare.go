package reader

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// comparedRows is the number of rows after which a page of a comparison ends.
const comparedRows = 1200

type compareView struct {
	frame
	Law               link
	Path              string
	From, To, Article string
	Revisions         []revisionView
	// Failure says why nothing is compared. The rest is then zero.
	Failure  string
	Summary  string
	Sides    []side // 改正後, then 改正前
	Sections []comparedSection
	// Next leads to the following changes, Whole to all on one page, and Widen to those of the whole law.
	Next, Whole, Widen string
}

type side struct {
	Name string
	Text *source.Text
	Href string
}

type revisionView struct {
	ID, Amendment, Condition string
	EnforcedOn               law.Day
	Current, Ahead           bool
	Read, Changes            string
}

type comparedSection struct {
	Title link
	Rows  []diff.Row
}

// comparePage shows the 新旧対照表 of two days or revisions, and lists the law's revisions. A missing to= is the
// visit's day. With neither side, it shows the last amendment up to that day or, if none is at hand, the next.
func comparePage(v *visit) (response, error) {
	id, err := v.ResolvePrivately(v.ctx, v.request.PathValue("law"), "")
	if err != nil {
		return response{}, err
	}
	if err := v.takeTurn(0); err != nil {
		return response{}, err
	}
	title := cmp.Or(id.Title, id.ID)
	page := compareView{frame: v.frame(title + " 新旧対照表"), Law: link{title, v.to(id.ID).law()}, Path: v.to(id.ID).path() + "/compare", Article: v.param("article")}
	c, err := v.compare(id)
	_, alone := errors.AsType[*history.NoNeighbourError](err)
	unasked := v.param("from")+v.param("to") == ""
	switch failure := wording.ComparisonFailure(err); {
	case err == nil:
		err = page.fill(v, c)
	case failure != "":
		page.Failure, err = failure, nil
	case unasked && source.NotHad(err):
		page.Failure, err = "比べる版の本文が手元にありません。下の一覧から版を選んでください", nil
	}
	if err == nil && !v.isPreview() {
		err = page.addRevisions(v, id)
	}
	if err != nil {
		return response{}, err
	}
	shown, err := v.show("compare", page)
	if page.Failure != "" && !unasked && !alone {
		shown.status = http.StatusBadRequest
	}
	return shown, err
}

func (v *visit) compare(id source.Identity) (*history.Comparison, error) {
	from, fromErr := history.ParseEndpoint(v.param("from"))
	to, toErr := history.ParseEndpoint(v.param("to"))
	if cmp.Or(fromErr, toErr) != nil {
		return nil, badInput("比べる版を読めません", "from と to には、2026-04-01 のような日付か、法令履歴 ID を指定してください。")
	}
	name, none := cmp.Or(string(id.Revision), id.ID), history.Endpoint{}
	if from != none && to == none && id.Revision == "" {
		to.Day = v.at
	}
	if from != none || to != none || id.Revision != "" {
		return history.Compare(v.ctx, v.Session, name, from, to)
	}
	text, err := v.Load(v.ctx, id, v.at)
	if err != nil {
		return nil, err
	}
	shown := history.Endpoint{Revision: text.Revision.ID}
	c, err := history.Compare(v.ctx, v.Session, name, none, shown)
	if err != nil && len(text.Pending) > 0 && (source.NotHad(err) || wording.ComparisonFailure(err) != "") {
		return history.Compare(v.ctx, v.Session, name, shown, history.Endpoint{Revision: text.Pending[0].ID})
	}
	return c, err
}

func (page *compareView) fill(v *visit, c *history.Comparison) error {
	page.From, page.To = string(c.From.Revision.ID), string(c.To.Revision.ID)
	if page.Article != "" {
		if err := narrow(c, page.Article); err != nil {
			return err
		}
		page.Widen = v.again("article", "", "start", "")
	}
	notices, err := wording.ComparisonNotices(v.Session, c)
	if err != nil {
		return err
	}
	summary := c.Summary()
	page.Title, page.Summary, page.Notices = wording.ComparisonTitle(c)+" 新旧対照表", wording.ComparisonSummary(summary), v.notices(notices...)
	after, before := v.to(page.To), v.to(page.From)
	page.Sides = []side{{"改正後", c.To, after.law()}, {"改正前", c.From, before.law()}}
	start, rows := v.count("start"), 0
	if start == 0 && len(c.Headings) > 0 {
		page.Sections = append(page.Sections, comparedSection{link{Text: wording.HeadingsTitle}, c.Headings})
	}
	for i := start; i < summary.Total; i++ {
		if rows >= comparedRows && v.param("all") == "" {
			page.Next, page.Whole = v.again("start", strconv.Itoa(i)), v.again("start", "", "all", "1")
			break
		}
		s, err := c.Section(i)
		if err := cmp.Or(err, v.ctx.Err()); err != nil {
			return err
		}
		in := after
		if s.Kind == diff.Deleted {
			in = before
		}
		page.Sections = append(page.Sections, comparedSection{link{wording.SectionTitle(s), in.article(s.Subject())}, s.Rows})
		rows += len(s.Rows)
	}
	return nil
}

func narrow(c *history.Comparison, article string) error {
	advice := "条は 709、57の2、附則第3条、別表第一 のように指定してください。空にすると、法令の全体を比べます。"
	address, err := c.To.ReadAddress(article)
	if err != nil {
		if address, err = c.From.ReadAddress(article); err != nil {
			return badInput("条「"+law.Clip(article, echoedChars)+"」を読めません", advice)
		}
	}
	exists, err := c.Narrow(address)
	if err == nil && !exists {
		return newProblem(http.StatusNotFound, address.Label()+"は、どちらの版にもありません", advice)
	}
	return err
}

func (page *compareView) addRevisions(v *visit, id source.Identity) error {
	h, err := v.History(v.ctx, id)
	if err != nil {
		return err
	}
	page.Notices = append(page.Notices, v.notices(wording.PartialHistory(v.Session, h)...)...)
	for i, r := range h.Revisions {
		shown := revisionView{
			ID: r.ID, EnforcedOn: r.Enforced, Amendment: r.AmendmentLawTitle, Read: v.to(r.ID).law(),
			Current: r.ID == string(h.Current), Ahead: r.Enforced == "" || r.Enforced > v.Today,
		}
		if r.Scheduled != "" {
			shown.Condition = cmp.Or(r.Comment, "施行日は未確定")
		}
		if i+1 < len(h.Revisions) {
			shown.Changes = v.to(id.ID).comparison(law.RevisionID(h.Revisions[i+1].ID), law.RevisionID(r.ID), law.Address{})
		}
		page.Revisions = append(page.Revisions, shown)
	}
	return nil
}
