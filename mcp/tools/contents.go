package tools

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// How much of the 附則 a table of contents has.
const (
	supplList = "list"
	supplFull = "full"
	supplNone = "none"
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

	title string
}

// tocOther is a provision that is not an article: an appendix, the 前文, or a 本則 of paragraphs.
type tocOther struct {
	Article string `json:"article"` // for get_law
	Title   string `json:"title,omitempty"`
}

// contents is a law's table of contents.
type contents struct {
	heading       string
	main          []*tocNode
	suppls        []tocSuppl
	others        []tocOther
	supplArticles int
	nodes         int  // in main
	cut           bool // depth removed a node from main
}

// tableOfContents lists a law down to that many levels, or all of them for 0.
func tableOfContents(text *source.Text, depth int, mode string) (contents, error) {
	c := contents{heading: "# " + text.Revision.Title + " — 目次", main: []*tocNode{}, suppls: []tocSuppl{}}
	for i, s := range text.Suppls {
		c.suppls = append(c.suppls, tocSuppl{
			Index: i + 1, Label: strings.ReplaceAll(s.Label, "　", ""), AmendLawNum: s.AmendLawNum, Extract: s.Extract,
			Children: []*tocNode{}, title: text.SupplTitle(i + 1),
		})
	}
	divisions := make([]*tocNode, len(text.Divisions))
	// siblings returns the list that a node under that division belongs in, or nil if it is left out.
	siblings := func(suppl, parent int) *[]*tocNode {
		switch {
		case suppl > 0 && mode != supplFull:
			return nil
		case parent >= 0 && depth > 0 && len(text.Ancestors(parent)) >= depth:
			c.cut = c.cut || suppl == 0
			return nil
		case suppl == 0:
			c.nodes++
		}
		if parent >= 0 {
			return &divisions[parent].Children
		} else if suppl > 0 {
			return &c.suppls[suppl-1].Children
		}
		return &c.main
	}
	next := 0 // the first division that has not been added
	addDivisionsBefore := func(provision int) {
		for ; next < len(divisions) && text.Divisions[next].First <= provision; next++ {
			d := text.Divisions[next]
			divisions[next] = &tocNode{Tag: d.Tag, Num: string(d.Num), Title: d.Title, Children: []*tocNode{}}
			if d.Suppl == 0 {
				divisions[next].Path = text.DivisionPath(next)
			}
			if list := siblings(d.Suppl, d.Parent); list != nil {
				*list = append(*list, divisions[next])
			}
		}
	}
	for i, p := range text.Provisions {
		addDivisionsBefore(i)
		if p.Suppl > 0 {
			c.countInSuppl(p.Place)
		}
		var list *[]*tocNode
		if p.Kind == law.Article {
			if list = siblings(p.Suppl, p.Division); list == nil {
				continue
			}
		} else if p.Suppl > 0 && (p.Kind == law.Paragraphs || mode != supplFull) {
			continue
		}
		head, err := text.Head(i)
		if err != nil {
			return c, err
		}
		if list != nil {
			*list = append(*list, &tocNode{
				Tag: "Article", Num: string(p.Num), Title: head.Child("ArticleTitle").Text(), Caption: law.Caption(head), Children: []*tocNode{},
			})
		} else if p.Kind != law.Enactment {
			c.others = append(c.others, tocOther{p.String(), law.Caption(head)})
		}
	}
	addDivisionsBefore(len(text.Provisions))
	if mode == supplNone {
		c.suppls = []tocSuppl{}
	}
	return c, nil
}

func (c *contents) countInSuppl(p law.Place) {
	s := &c.suppls[p.Suppl-1]
	if p.Kind == law.Article {
		s.ArticleCount++
		c.supplArticles++
	}
	s.ParagraphOnly = s.ArticleCount == 0 && (s.ParagraphOnly || p.Kind == law.Paragraphs)
}

func (c *contents) markdown() string {
	var out strings.Builder
	var write func(nodes []*tocNode, indent string)
	write = func(nodes []*tocNode, indent string) {
		for _, n := range nodes {
			line := n.Title
			if n.Tag == "Article" {
				line = strings.TrimSpace(law.Num(n.Num).Label("条") + " " + n.Caption)
			}
			out.WriteString(indent + "- " + line + "\n")
			write(n.Children, indent+"  ")
		}
	}
	if len(c.suppls) > 0 {
		out.WriteString("## 本則\n\n")
	}
	write(c.main, "")
	if len(c.main) == 0 {
		out.WriteString("（本則は条に分かれていません。get_law の article に 本則 を指定すると読めます）\n")
	}
	if len(c.suppls) > 0 {
		fmt.Fprintf(&out, "\n## 附則（%d 本・条 %d 件）\n\n", len(c.suppls), c.supplArticles)
	}
	for _, s := range c.suppls {
		if s.ParagraphOnly {
			out.WriteString("- " + s.title + " — 項のみ")
		} else {
			fmt.Fprintf(&out, "- %s — 条 %d 件", s.title, s.ArticleCount)
		}
		if s.AmendLawTitle != "" {
			out.WriteString(" ／ 改正法: " + s.AmendLawTitle)
		}
		out.WriteString("\n")
		write(s.Children, "  ")
	}
	heading := "\n## 別表・前文など\n\n"
	for _, other := range c.others {
		if other.Article != "本則" {
			out.WriteString(heading + strings.TrimSpace("- "+other.Article+" "+other.Title) + "\n")
			heading = ""
		}
	}
	return strings.TrimRight(out.String(), "\n")
}
