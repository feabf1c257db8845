package reader

import (
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/terms"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Sizes in bytes of XML.
const (
	// lawPageBytes is where a page of a long law ends, at the next heading or at half as much again.
	lawPageBytes = 160 << 10
	// largeProvision is the size from which a table or article is left to its own page.
	largeProvision = 400 << 10
)

type lawView struct {
	frame
	Kana, Promulgated string
	Contents          []contentsEntry
	Relatives         []link
	Provisions        []provisionView
	Definitions       []entry
	// Opening is the start of the text, for a preview.
	Opening template.HTML
	// Range names the provisions on the page, and Whole leads to all of them, if there are others.
	Range, Whole   string
	Previous, Next link
}

type provisionView struct {
	ID       string
	Headings []heading
	Own      link // the provision's own page
	// Titled says that the Body has the link to that page.
	Titled bool
	// Body is "" for a provision that is too large for this page.
	Body template.HTML
}

type heading struct {
	ID, Title string
	Depth     int
}

// lawPage shows a law: whole if it is short or all=1, and otherwise a page's worth from one provision.
func lawPage(v *visit) (response, error) {
	text, err := v.open()
	if err != nil {
		return response{}, err
	}
	first, err := v.firstProvision(text)
	if err != nil {
		return response{}, err
	}
	page := lawView{frame: v.textFrame(text.Revision.Title, text, ""), Kana: text.Revision.Kana}
	page.Notices = v.notices(wording.LawNotices(provision.NotesOnLaw(v.Session, text))...)
	if v.isPreview() {
		if page.Opening, err = opening(text, first); err != nil {
			return response{}, err
		}
		return v.show("law", page)
	}
	end := len(text.Provisions)
	if v.param("all") != "" {
		first, err = 0, v.takeTurn(0)
	} else {
		end, err = pageEnd(text, first, 1)
	}
	if err != nil {
		return response{}, err
	}
	if err := page.fill(v, text, first, end); err != nil {
		return response{}, err
	}
	return v.show("law", page)
}

// firstProvision returns the index at which the page starts: that of from=57の2 or suppl=3, or 0.
func (v *visit) firstProvision(text *source.Text) (int, error) {
	if n := v.count("suppl"); n > 0 {
		return max(slices.IndexFunc(text.Provisions, func(p law.Provision) bool { return p.Suppl == n }), 0), nil
	}
	if v.param("from") == "" {
		return 0, nil
	}
	all, err := provision.Find(v.ctx, v.Session, text, provision.Citation{Article: v.param("from")})
	if err != nil {
		return 0, err
	}
	return all[0].Index, nil
}

func opening(text *source.Text, first int) (template.HTML, error) {
	if first >= len(text.Provisions) {
		return "", nil
	}
	node, err := text.Node(first)
	if err != nil {
		return "", err
	}
	return (&typesetter{window: window{to: previewWeight}}).typeset(node), nil
}

// pageEnd returns the provision at which the next page starts or, with a step of -1, the previous one.
func pageEnd(text *source.Text, first, step int) (int, error) {
	size, i := 0, first
	for ; i+min(step, 0) >= 0 && i+min(step, 0) < len(text.Provisions); i += step {
		if size > 0 && isPageBreak(text, i, size, step) {
			break
		}
		xml, err := text.XML(i + min(step, 0))
		if err != nil {
			return 0, err
		}
		if len(xml) < largeProvision {
			size += len(xml)
		}
	}
	return i, nil
}

// isPageBreak reports whether a page that has that many bytes ends before the ith provision. Going back, a
// page ends early enough that, read forward, it reaches the one that it came from.
func isPageBreak(text *source.Text, i, size, step int) bool {
	this, before := text.Provisions[i], text.Provisions[i-1]
	soft, hard := lawPageBytes, lawPageBytes*3/2
	if step < 0 {
		soft, hard = lawPageBytes/2, lawPageBytes*3/4
	}
	atHeading := this.Division != before.Division || this.Suppl != before.Suppl
	return (size >= hard || size >= soft && atHeading) && text.Find(this.Place) == i
}

func (page *lawView) fill(v *visit, text *source.Text, first, end int) (err error) {
	if day := text.Revision.Promulgated; day != "" {
		page.Promulgated = day.Era()
	}
	if page.Contents, err = (contents{text, v.own(text), first, end}).entries(); err != nil {
		return err
	}
	if page.Relatives, err = v.relatives(text); err != nil {
		return err
	}
	m, glossary := v.newMarker(text), terms.NewMarker(v.ctx, v.Session, text)
	for i := first; i < end; i++ {
		shown, err := m.provision(i, glossary)
		if err != nil {
			return err
		}
		shown.Headings = headings(text, i, i == first)
		page.Provisions = append(page.Provisions, shown)
	}
	page.Definitions = m.definitions
	return page.addPaging(v.own(text), text, first, end)
}

func (page *lawView) addPaging(own target, text *source.Text, first, end int) error {
	if first == 0 && end == len(text.Provisions) {
		return nil
	}
	page.Range, page.Whole = text.Provisions[first].Label()+"〜"+text.Provisions[end-1].Label(), own.page("", "all", "1")
	if end < len(text.Provisions) {
		page.Next = link{text.Provisions[end].Label() + "から", own.lawFrom(text.Provisions[end].Place)}
	}
	previous, err := pageEnd(text, first, -1)
	if first > 0 && err == nil {
		page.Previous = link{text.Provisions[previous].Label() + "から", own.lawFrom(text.Provisions[previous].Place)}
	}
	return err
}

// provision typesets the ith provision for the law's page.
func (m *marker) provision(i int, glossary *terms.Marker) (shown provisionView, err error) {
	address := law.Address{Place: m.text.Provisions[i].Place}
	shown = provisionView{ID: provisionID(m.text, i), Own: link{address.Label(), m.own(m.text).article(address)}}
	xml, err := m.text.XML(i)
	if err != nil {
		return shown, err
	}
	if len(xml) >= largeProvision {
		shown.Own.Text, err = provisionName(m.text, i)
		return shown, err
	}
	node, err := m.text.Node(i)
	if err != nil {
		return shown, err
	}
	clear(m.marks)
	if _, err := m.markReferences(i); err != nil {
		return shown, err
	}
	uses, err := glossary.Uses(law.Found{Address: address, Index: i, Provision: node, Node: node})
	m.markTerms(uses)
	t := m.typesetter()
	t.titleHref = shown.Own.Href
	shown.Body, shown.Titled = t.typeset(node), node.Child("ArticleTitle").Text() != ""
	return shown, err
}

// provisionID is the id of a provision in the law's page. An article of the 本則 has e-Gov's: Mp-At_57_2.
func provisionID(text *source.Text, i int) string {
	if p := text.Provisions[i]; p.IsMainArticle() && text.Find(p.Place) == i {
		return "Mp-At_" + string(p.Num.First())
	}
	return "n" + strconv.Itoa(i)
}

// headings returns those that open at the ith provision or, at the top of a page, all that are above it.
func headings(text *source.Text, i int, atTop bool) (all []heading) {
	p := text.Provisions[i]
	if p.InSuppl() && (atTop || text.Provisions[i-1].Suppl != p.Suppl) {
		all = append(all, heading{ID: "s" + strconv.Itoa(p.Suppl), Title: supplHeading(text, p.Suppl)})
	}
	outer := len(all)
	for d := p.Division; d >= 0 && (atTop || text.Divisions[d].First == i); d = text.Divisions[d].Parent {
		all = slices.Insert(all, outer, heading{"h" + strconv.Itoa(d), text.Divisions[d].Title, len(text.Ancestors(d)) - 1})
	}
	return all
}

func supplHeading(text *source.Text, n int) string {
	suppl := text.Suppls[n-1]
	title := "附則（" + suppl.Origin() + "）"
	if suppl.Extract {
		title += "抄"
	}
	return title
}

// relatives links to the laws that are made under a text's, and to those that it is made under.
func (v *visit) relatives(text *source.Text) (links []link, err error) {
	if !text.InStore() {
		return nil, nil
	}
	family, err := cites.FamilyOf(v.ctx, v.Session, text.Identity)
	if source.NotHad(err) {
		return nil, nil
	}
	for _, r := range family.Relatives {
		links = append(links, link{r.Title, v.beside(text, r.ID).law()})
	}
	return links, err
}

// formerEGovPage follows the addresses that e-Gov had until 2024: /document?lawid=ID.
func formerEGovPage(v *visit) (response, error) {
	if id := strings.Trim(v.param("lawid"), "/."); id != "" {
		return redirect(v.to(id).law())
	}
	return response{}, errNoPage
}
