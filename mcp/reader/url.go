package reader

import (
	"cmp"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// link is an anchor. Without an Href it is only words.
type link struct{ Text, Href string }

// target is a law as a URL names it: by its id on a day, or by a revision id.
type target struct {
	name string
	at   law.Day
}

func (t target) path() string { return "/law/" + url.PathEscape(t.name) }

// page returns the URL of a page below the law's, with pairs of parameters.
func (t target) page(below string, pairs ...string) string {
	return site.WithQuery(t.path()+below, append(pairs, "at", string(t.at))...)
}

func (t target) law() string { return t.page("") }

// lawFrom returns the URL of the law's page that starts at a provision.
func (t target) lawFrom(p law.Place) string { return t.page("", "from", p.String()) }

// article returns the URL of a provision, which scrolls to its paragraph or item.
func (t target) article(a law.Address) string {
	href := t.page("/article/" + url.PathEscape(a.Article()))
	if a.Item != "" && a.Kind != law.Appendix && a.Title == "" {
		a.Paragraph = max(a.Paragraph, 1) // an only paragraph goes unnamed
	}
	if id := partID(a.Paragraph, a.Item); id != "" {
		href += "#" + id
	}
	return href
}

// comparison returns the URL that compares two revisions, narrowed to a provision unless that is zero.
func (t target) comparison(from, to law.RevisionID, only law.Address) string {
	article := ""
	if only != (law.Address{}) {
		article = only.Article()
	}
	return t.page("/compare", "from", string(from), "to", string(to), "article", article)
}

// partID is the id of a paragraph or item in an article's page: p2, p1-i3_2.
func partID(paragraph int, item law.Num) string {
	var steps []string
	if paragraph > 0 {
		steps = append(steps, "p"+strconv.Itoa(paragraph))
	}
	if item != "" {
		steps = append(steps, "i"+string(item.First()))
	}
	return strings.Join(steps, "-")
}

// to returns a law or revision on the visit's day.
func (v *visit) to(name string) target { return target{name, v.at} }

// own returns the target that leads to the same text again.
func (v *visit) own(text *source.Text) target {
	id := text.Identity
	if id.AsPublished {
		return v.to(source.AsPublished(id.Revision))
	}
	return v.to(cmp.Or(string(id.Revision), id.ID))
}

// beside returns a law as it stood beside a text, which may be that law's own.
func (v *visit) beside(text *source.Text, lawID string) target {
	if lawID == text.Identity.ID {
		return v.own(text)
	}
	return target{lawID, text.Day()}
}

// cite links to a provision of a law beside a text. The text's own law goes unnamed.
func (v *visit) cite(text *source.Text, lawID, title string, a law.Address) link {
	if lawID == text.Identity.ID {
		title = ""
	}
	return link{strings.TrimSpace(title + " " + a.Label()), v.beside(text, lawID).article(a)}
}

// url returns one of the reader's own paths with pairs of parameters, on the visit's day.
func (v *visit) url(path string, pairs ...string) string {
	return site.WithQuery(path, append(pairs, "at", string(v.at))...)
}

// again returns the visit's own URL with other values for some parameters. An empty one is left out.
func (v *visit) again(pairs ...string) string {
	query := maps.Clone(v.query)
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return (&url.URL{Path: v.request.URL.Path, RawPath: v.request.URL.RawPath, RawQuery: query.Encode()}).String()
}

var viewSections = map[wording.View]string{wording.ViewTransitional: "#transitional", wording.ViewReadAs: "#read_as"}

// follow turns a link of package wording into one of the reader's.
func (v *visit) follow(l wording.Link) link {
	t := target{l.Law, l.At}
	_, isRevision := law.ParseRevisionID(l.Law)
	if isRevision || l.View == wording.ViewComparison || l.View == wording.ViewRevisions {
		t.at = cmp.Or(l.At, v.at) // it does not choose the text there, so it is only carried along
	}
	switch {
	case l.View == wording.ViewComparison:
		return link{l.Label, t.comparison(l.From, l.To, l.Address)}
	case l.View == wording.ViewRevisions:
		return link{l.Label, t.page("/compare") + "#revisions"}
	case l.View == wording.ViewSuppl:
		return link{l.Label, t.page("", "suppl", strconv.Itoa(l.Address.Suppl))}
	case l.Address == law.Address{}:
		return link{l.Label, t.law()}
	case viewSections[l.View] != "":
		return link{l.Label, t.article(law.Address{Place: l.Address.Place, Title: l.Address.Title}) + viewSections[l.View]}
	}
	return link{l.Label, t.article(l.Address)}
}

func (v *visit) followAll(all []wording.Link) (links []link) {
	for _, l := range all {
		links = append(links, v.follow(l))
	}
	return links
}
