package reader

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// How much of a long provision is shown, in the positions of a window.
const (
	articleWeight = 400 << 10
	previewWeight = 60 << 10
)

type articleView struct {
	frame
	Label, Caption string
	// Citation is what the copy button gives before the paragraph, and CitationEnd what it gives after.
	Citation, CitationEnd string
	Own, InLaw            string
	Path                  []link
	Previous, Next        link
	Bodies                []template.HTML
	// Rows is the search among a table's rows, for a provision that has a long one.
	Rows *rowSearch
	// Part is set when the page has only a part of the provision.
	Part     *part
	ReadAs   *readAsView
	Sections []section
}

type rowSearch struct {
	Action, Query string
	NoMatch       bool
}

type part struct{ Range, Previous, Next, Whole string }

func articlePath(article string) string {
	if article == "" {
		return ""
	}
	return "/article/" + url.PathEscape(article)
}

// articlePage shows one provision with all that is known about it.
func articlePage(v *visit) (response, error) {
	text, err := v.open()
	if err != nil {
		return response{}, err
	}
	all, err := provision.Find(v.ctx, v.Session, text, provision.Citation{Article: v.request.PathValue("article")})
	if err != nil {
		return response{}, err
	}
	found := all.Best()
	if found.Node != found.Provision && !v.isPreview() {
		return redirect(v.own(text).article(found.Address))
	}
	page := v.newArticleView(text, found)
	if v.isPreview() {
		page.fillPreview(v, text, found)
	} else if err := page.fill(v, text, all); err != nil {
		return response{}, err
	}
	return v.show("article", page)
}

func (v *visit) newArticleView(text *source.Text, found law.Found) *articleView {
	own, p, r := v.own(text), text.Provisions[found.Index], text.Revision
	page := &articleView{Label: found.Address.Label(), Own: own.article(found.Address), InLaw: own.lawFrom(p.Place)}
	cited := found.Address
	switch name := law.AppendixName(found.Provision); {
	case p.Kind == law.Article:
		page.Caption = law.Caption(found.Provision)
	case p.Kind == law.Appendix && name != "":
		cited.Title = name
		page.Label = cited.Label()
	}
	page.Citation, page.CitationEnd = r.Title+"（"+r.Num+"）"+page.Label, "（"+string(r.Date())+" 施行の版）"
	page.frame = v.textFrame(r.Title+" "+page.Label+page.Caption, text, articlePath(found.Article()))
	page.Kept = append(page.Kept, field{"was", string(r.ID)})
	if p.InSuppl() {
		page.Path = []link{{supplHeading(text, p.Suppl), own.page("", "suppl", strconv.Itoa(p.Suppl))}}
		// 附則(3) is the reader's own count, which no one else could look up.
		cited.Suppl = law.OwnSuppl
		page.Citation = r.Title + "（" + r.Num + "）" + cited.Label()
		if amendment := text.Suppls[p.Suppl-1].AmendLawNum; amendment != "" {
			page.Citation = r.Title + " " + amendment + cited.Label()
		}
	}
	for _, d := range text.Ancestors(p.Division) {
		page.Path = append(page.Path, link{d.Title, own.lawFrom(text.Provisions[d.First].Place)})
	}
	return page
}

func (page *articleView) fillPreview(v *visit, text *source.Text, found law.Found) {
	page.Notices = v.notices(wording.LawNotices(provision.NotesOnLaw(v.Session, text))...)
	t := typesetter{ids: map[string]bool{}, window: window{to: previewWeight}}
	page.Bodies = []template.HTML{t.typeset(found.Provision)}
	if t.window.next > 0 {
		page.Part = &part{}
	}
}

func (page *articleView) fill(v *visit, text *source.Text, all law.Matches) error {
	found := all.Best()
	if weight(found.Provision) > articleWeight {
		if err := v.takeTurn(0); err != nil {
			return err
		}
	}
	e, err := explain.Explain(v.ctx, v.Session, text, found, explain.Sections)
	if err != nil {
		return err
	}
	page.Notices = v.notices(slices.Concat(v.renumbering(text, found.Address), wording.Notices(e.Notes, false), wording.UnreadLaws(e.Unread()))...)
	m := v.newMarker(text)
	for _, match := range all {
		delegations, err := m.markReferences(match.Index)
		if err != nil {
			return err
		}
		m.markDelegations(match.Provision, delegations)
	}
	m.markTerms(e.Terms.Uses)
	page.typeset(v, m.typesetter(), all)
	if page.Previous, err = neighbour(v.own(text), text, found.Index, -1); err != nil {
		return err
	}
	if page.Next, err = neighbour(v.own(text), text, found.Index, 1); err != nil {
		return err
	}
	if page.ReadAs, err = v.readAs(text, found); err != nil {
		return err
	}
	page.Sections, err = aside{v, text, e, m.definitions}.sections()
	return err
}

// typeset writes the provisions that have the number: the rows that were searched for, or a page's worth.
func (page *articleView) typeset(v *visit, t *typesetter, all law.Matches) {
	var nodes []*law.Node
	total, rows := 0, v.param("rows")
	for _, match := range all {
		node := match.Provision
		if rows != "" {
			node = law.SelectRows(node, rows)
		}
		if node != nil {
			nodes, total = append(nodes, node), total+weight(node)
		}
	}
	if rows != "" || total > previewWeight && slices.ContainsFunc(nodes, hasTable) {
		page.Rows = &rowSearch{Action: v.request.URL.EscapedPath(), Query: rows, NoMatch: len(nodes) == 0}
	}
	start := min(v.count("start"), max(total-1, 0))
	t.ids = map[string]bool{}
	if total > articleWeight && v.param("all") == "" {
		t.window = window{from: start, to: start + articleWeight}
	}
	for _, node := range nodes {
		page.Bodies = append(page.Bodies, t.typeset(node))
	}
	if t.window.to == 0 || start == 0 && t.window.next == 0 {
		return
	}
	end := total
	page.Part = &part{Whole: v.again("start", "", "all", "1")}
	if t.window.next > 0 {
		end = t.window.next
		page.Part.Next = v.again("start", strconv.Itoa(end))
	}
	if start > 0 {
		page.Part.Previous = v.again("start", strconv.Itoa(max(start-articleWeight, 0)))
	}
	page.Part.Range = fmt.Sprintf("%d%%〜%d%%", start*100/total, end*100/total)
}

func hasTable(n *law.Node) bool { return n.Tag == "Table" || slices.ContainsFunc(n.Children, hasTable) }

// neighbour links to the nearest provision with another number, before or after the ith.
func neighbour(own target, text *source.Text, i, step int) (link, error) {
	place := text.Provisions[i].Place
	for i >= 0 && i < len(text.Provisions) && text.Provisions[i].Place == place {
		i += step
	}
	if i < 0 || i == len(text.Provisions) {
		return link{}, nil
	}
	name, err := provisionName(text, i)
	return link{name, own.article(law.Address{Place: text.Provisions[i].Place})}, err
}

// renumbering warns a reader who has changed the date that the number now names another provision. The
// date control gives the revision that was on screen as was=. One that cannot be read again says nothing.
func (v *visit) renumbering(text *source.Text, address law.Address) []wording.Notice {
	was, ok := law.ParseRevisionID(v.param("was"))
	if !ok || was == text.Revision.ID || was.LawID() != text.Identity.ID {
		return nil
	}
	before, err := v.Open(v.ctx, string(was), "")
	if err != nil {
		return nil
	}
	all, err := before.Locate(address)
	if err != nil {
		return nil
	}
	trail, err := history.Held(v.Session, before).FollowTo(v.ctx, all.Best(), text)
	if err != nil || !trail.Gone && !trail.Moved {
		return nil
	}
	former := fmt.Sprintf("%s 施行の版の%s%s", was.Date(), address.Label(), law.Caption(all.Best().Provision))
	n := wording.Notice{Kind: wording.KindNumberReassigned, Message: former + "は、この時点の版にはありません"}
	if !trail.Gone {
		end := trail.End.Address
		n.Message = former + "は、この時点では" + end.Label() + "です。同じ番号でも、同じ規定ではありません"
		n.See = &wording.Link{Label: end.Label() + "を読めます", Law: v.own(text).name, Address: end, At: text.At}
	}
	return []wording.Notice{n}
}
