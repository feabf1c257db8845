package reader

import (
	"cmp"
	"strconv"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// contentsEntry is a line of a law's table of contents.
type contentsEntry struct {
	link
	// Span names the articles under it: 1–5.
	Span string
	// Here says that some of it is on the page.
	Here     bool
	Children []contentsEntry
}

// contents lists a law for the page that has Provisions[first:end]. It names every heading, and the
// articles of that page, so that it reads no other article.
type contents struct {
	text       *source.Text
	own        target
	first, end int
}

func (c contents) entries() ([]contentsEntry, error) {
	var main, appendices []contentsEntry
	suppls := contentsEntry{link: link{Text: "附則"}}
	for i := 0; i < len(c.text.Provisions); i++ {
		var e contentsEntry
		var err error
		switch p := c.text.Provisions[i]; {
		case p.InSuppl():
			if i == 0 || c.text.Provisions[i-1].Suppl != p.Suppl {
				suppls.Children = append(suppls.Children, c.entry(c.text.Suppls[p.Suppl-1].Origin(), "s"+strconv.Itoa(p.Suppl), i, i+1))
			}
		case p.Kind == law.Appendix:
			e, err = c.provision(i)
			appendices = append(appendices, e)
		default:
			e, i, err = c.within(-1, i)
			main = append(main, e)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, group := range []contentsEntry{suppls, {link: link{Text: "別表・様式など"}, Children: appendices}} {
		if len(group.Children) > 0 {
			group.Span = strconv.Itoa(len(group.Children)) + " 件"
			main = append(main, group)
		}
	}
	return main, nil
}

// within returns the entry directly under a division, or under -1 for the 本則, that begins with the ith
// provision, and the last provision that it covers.
func (c contents) within(parent, i int) (e contentsEntry, last int, err error) {
	d := c.text.Provisions[i].Division
	for d != parent && d >= 0 && c.text.Divisions[d].Parent != parent {
		d = c.text.Divisions[d].Parent
	}
	if d == parent || d < 0 {
		e, err = c.provision(i)
		return e, i, err
	}
	division := c.text.Divisions[d]
	e = c.entry(division.Title, "h"+strconv.Itoa(d), i, division.End)
	from, to := c.text.Provisions[i].Num.First(), c.text.Provisions[division.End-1].Num
	_, to = to.Bounds()
	e.Span = from.String()
	if to != from {
		e.Span += "–" + to.String()
	}
	for ; i < division.End && err == nil; i++ {
		if c.text.Provisions[i].Division == d && (i < c.first || i >= c.end) {
			continue
		}
		var child contentsEntry
		child, i, err = c.within(d, i)
		e.Children = append(e.Children, child)
	}
	return e, division.End - 1, err
}

func (c contents) provision(i int) (contentsEntry, error) {
	name, err := provisionName(c.text, i)
	return c.entry(name, provisionID(c.text, i), i, i+1), err
}

// entry links to what holds Provisions[first:end], and has that id where it is on a page.
func (c contents) entry(title, id string, first, end int) contentsEntry {
	href := "#" + id
	if first < c.first || first >= c.end {
		href = c.own.lawFrom(c.text.Provisions[first].Place)
	}
	return contentsEntry{link: link{title, href}, Here: first < c.end && c.first < end}
}

// provisionName returns an article's number and caption, or an appendix's printed title.
func provisionName(text *source.Text, i int) (string, error) {
	head, err := text.Head(i)
	if err != nil {
		return "", err
	}
	p := text.Provisions[i]
	if p.Kind == law.Appendix {
		return cmp.Or(law.Caption(head), p.Label()), nil
	}
	return p.Label() + law.Caption(head), nil
}
