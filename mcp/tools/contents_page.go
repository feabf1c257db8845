package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type tocNode struct {
	Tag      string     `json:"tag"`
	Num      string     `json:"num"`
	Title    string     `json:"title"`
	Caption  string     `json:"caption,omitempty"`
	Path     string     `json:"path,omitempty"`
	Children []*tocNode `json:"children"`
}

type tocSuppl struct {
	Index         int        `json:"index"`
	Label         string     `json:"label"`
	AmendLawNum   string     `json:"amend_law_num,omitempty"`
	AmendLawTitle string     `json:"amend_law_title,omitempty"`
	Extract       bool       `json:"extract"`
	ArticleCount  int        `json:"article_count"`
	ParagraphOnly bool       `json:"paragraph_only"`
	Children      []*tocNode `json:"children"`
}

// tocOther is a provision that is not an article: an appendix, the 前文, or a 本則 of paragraphs.
type tocOther struct {
	Article string `json:"article"` // for get_law
	Title   string `json:"title,omitempty"`
}

// contentsPage is some of a table of contents as trees. A page that begins inside a division or a 附則
// has that too.
type contentsPage struct {
	*contents
	main       []*tocNode
	pageSuppls []tocSuppl
	others     []tocOther
	divisions  map[int]*tocNode
	nodes      int // in main
	depth      int
	cut        bool // the depth leaves out some of the 本則
	shortened  bool // that depth was chosen to fit

	span  mcp.Page
	total int
}

func (c *contents) page(entries []contentsEntry, depth int) (contentsPage, error) {
	p := contentsPage{contents: c, main: []*tocNode{}, pageSuppls: []tocSuppl{}, divisions: map[int]*tocNode{}, depth: depth}
	p.cut = slices.ContainsFunc(c.entries, func(e contentsEntry) bool { return e.suppl == 0 && e.level > depth })
	for _, e := range entries {
		if e.provision < 0 {
			p.childrenOf(e.suppl, e.division)
			continue
		}
		head, err := c.head(e.provision)
		if err != nil {
			return p, err
		}
		place := c.text.Provisions[e.provision].Place
		if place.Kind != law.Article {
			p.others = append(p.others, tocOther{place.String(), law.Caption(head)})
			continue
		}
		p.add(e.suppl, e.parent, &tocNode{Tag: "Article", Num: string(place.Num), Title: head.Child("ArticleTitle").Text(), Caption: law.Caption(head)})
	}
	return p, nil
}

func (c *contents) head(i int) (head *law.Node, err error) {
	if c.heads[i] == nil {
		c.heads[i], err = c.text.Head(i)
	}
	return c.heads[i], err
}

func (p *contentsPage) add(suppl, parent int, node *tocNode) {
	node.Children = []*tocNode{}
	siblings := p.childrenOf(suppl, parent)
	*siblings = append(*siblings, node)
	if suppl == 0 {
		p.nodes++
	}
}

// childrenOf returns the list under a division or, for -1, at the top of the 本則 or a 附則. It adds that
// division or 附則 if the page lacks it.
func (p *contentsPage) childrenOf(suppl, division int) *[]*tocNode {
	switch {
	case division >= 0:
		if p.divisions[division] == nil {
			d := p.text.Divisions[division]
			node := &tocNode{Tag: d.Tag, Num: string(d.Num), Title: d.Title}
			if suppl == 0 {
				node.Path = p.text.DivisionPath(division)
			}
			p.divisions[division] = node
			p.add(suppl, d.Parent, node)
		}
		return &p.divisions[division].Children
	case suppl == 0:
		return &p.main
	case len(p.pageSuppls) == 0 || p.pageSuppls[len(p.pageSuppls)-1].Index != suppl:
		entry := p.suppls[suppl-1]
		entry.Children = []*tocNode{}
		p.pageSuppls = append(p.pageSuppls, entry)
	}
	return &p.pageSuppls[len(p.pageSuppls)-1].Children
}

func (p contentsPage) heading() string { return "# " + p.text.Revision.Title + " — 目次" }

// note says what the page leaves out.
func (p contentsPage) note() string {
	var note string
	if p.shortened {
		note = fmt.Sprintf("長さの上限のため、全 %d 階層のうち %d 階層までです。その下は get_toc の depth か get_law_range で読めます。", p.levels, p.depth)
	}
	return note + pageNote(p.span, p.total, "件")
}

func (p contentsPage) markdown() string {
	var out strings.Builder
	hasSuppls := slices.ContainsFunc(p.entries, func(e contentsEntry) bool { return e.suppl > 0 })
	if hasSuppls && (p.span.From == 0 || len(p.main) > 0) {
		out.WriteString("## 本則\n\n")
	}
	writeNodes(&out, p.main, "")
	if len(p.main) == 0 && p.span.From == 0 {
		out.WriteString("（本則は条に分かれていません。get_law の article に 本則 を指定すると読めます）\n")
	}
	if len(p.pageSuppls) > 0 {
		fmt.Fprintf(&out, "\n## 附則（%d 本・条 %d 件）\n\n", len(p.suppls), p.supplArticles)
	}
	for _, s := range p.pageSuppls {
		size := fmt.Sprintf("条 %d 件", s.ArticleCount)
		if s.ParagraphOnly {
			size = "項のみ"
		}
		out.WriteString("- " + p.text.SupplTitle(s.Index) + " — " + size)
		if s.AmendLawTitle != "" {
			out.WriteString(" ／ 改正法: " + s.AmendLawTitle)
		}
		out.WriteString("\n")
		writeNodes(&out, s.Children, "  ")
	}
	heading := "\n## 別表・前文など\n\n"
	for _, other := range p.others {
		if other.Article != "本則" {
			out.WriteString(heading + strings.TrimSpace("- "+other.Article+" "+other.Title) + "\n")
			heading = ""
		}
	}
	return strings.Trim(out.String(), "\n")
}

func writeNodes(out *strings.Builder, nodes []*tocNode, indent string) {
	for _, n := range nodes {
		line := n.Title
		if n.Tag == "Article" {
			line = strings.TrimSpace(law.Num(n.Num).Label("条") + " " + n.Caption)
		}
		out.WriteString(indent + "- " + line + "\n")
		writeNodes(out, n.Children, indent+"  ")
	}
}
