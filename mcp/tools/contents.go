package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// How much of the 附則 a table of contents has.
const (
	supplList = "list"
	supplFull = "full"
	supplNone = "none"
)

// contents is a law's table of contents as a list, in the order of its pages: the 本則, the 附則, and then
// the appendices and other provisions that are not articles.
type contents struct {
	text          *source.Text
	entries       []contentsEntry
	suppls        []tocSuppl // one for each 附則, without children
	supplArticles int
	levels        int // of the deepest entry
	heads         map[int]*law.Node
}

// contentsEntry is a 附則, a division or a provision.
type contentsEntry struct {
	suppl               int
	division, provision int // its index as one or the other, or -1
	parent              int // the division around it, or -1
	level               int // from 1 for divisions and articles, and else 0
}

func (e contentsEntry) inMain() bool { return e.suppl == 0 && e.level > 0 }

func newContents(text *source.Text, mode string) *contents {
	c := &contents{text: text, heads: map[int]*law.Node{}}
	parts := make([][]contentsEntry, len(text.Suppls)+1) // of the 本則, and of each 附則
	for i, s := range text.Suppls {
		label := strings.ReplaceAll(s.Label, "　", "")
		c.suppls = append(c.suppls, tocSuppl{Index: i + 1, Label: label, AmendLawNum: s.AmendLawNum, Extract: s.Extract})
		if mode != supplNone {
			parts[i+1] = []contentsEntry{{suppl: i + 1, division: -1, provision: -1, parent: -1}}
		}
	}
	add := func(e contentsEntry) {
		if e.suppl == 0 || mode == supplFull {
			e.level = len(text.Ancestors(e.parent)) + 1
			parts[e.suppl], c.levels = append(parts[e.suppl], e), max(c.levels, e.level)
		}
	}
	next := 0 // the first division that has not been added
	addDivisionsBefore := func(provision int) {
		for ; next < len(text.Divisions) && text.Divisions[next].First <= provision; next++ {
			add(contentsEntry{suppl: text.Divisions[next].Suppl, division: next, provision: -1, parent: text.Divisions[next].Parent})
		}
	}
	var others []contentsEntry
	for i, p := range text.Provisions {
		addDivisionsBefore(i)
		c.countInSuppl(p.Place)
		entry := contentsEntry{suppl: p.Suppl, division: -1, provision: i, parent: p.Division}
		if p.Kind == law.Article {
			add(entry)
		} else if p.Kind != law.Enactment && (p.Suppl == 0 || p.Kind != law.Paragraphs && mode == supplFull) {
			others = append(others, entry)
		}
	}
	addDivisionsBefore(len(text.Provisions))
	c.entries = append(slices.Concat(parts...), others...)
	return c
}

func (c *contents) countInSuppl(p law.Place) {
	if p.Suppl == 0 {
		return
	}
	s := &c.suppls[p.Suppl-1]
	if p.Kind == law.Article {
		s.ArticleCount++
		c.supplArticles++
	}
	s.ParagraphOnly = s.ArticleCount == 0 && (s.ParagraphOnly || p.Kind == law.Paragraphs)
}

// down returns the entries down to a level.
func (c *contents) down(depth int) []contentsEntry {
	return slices.DeleteFunc(slices.Clone(c.entries), func(e contentsEntry) bool { return e.level > depth })
}

// pagedContents answers with a page of the contents down to a depth or, for 0, as deep as fits.
func pagedContents[R any](r request, c *contents, depth int, answer func(contentsPage) R) (R, error) {
	chosen := depth == 0
	respond := func(entries []contentsEntry, depth int, p mcp.Page) (R, error) {
		page, err := c.page(entries[p.From:p.To], depth)
		page.span, page.total = p, len(entries)
		page.shortened = chosen && depth < c.levels
		return answer(page), err
	}
	if chosen {
		fits := func(entries []contentsEntry, depth int) bool {
			const shortestEntry = 6 // characters; it spares reading the captions of a list that cannot fit
			if len(entries)*shortestEntry > r.Limit() {
				return false
			}
			response, err := respond(entries, depth, mcp.Page{To: len(entries)})
			return err == nil && mcp.Chars(response) <= r.Limit()
		}
		depth = c.deepest(fits)
	}
	entries := c.down(depth)
	mark := fmt.Sprint(c.text.Revision.ID, c.text.Revision.Hash, depth, len(entries))
	return mcp.Paged(r.Call, mark, len(entries), func(p mcp.Page) (R, error) { return respond(entries, depth, p) })
}

// deepest returns the deepest level at which all the contents fit in one page. Where the list of 附則 alone
// is too long for that, it is the deepest at which the 本則 fits.
func (c *contents) deepest(fits func(entries []contentsEntry, depth int) bool) int {
	onlyMain := !fits(c.down(1), 1)
	depth := 1
	for ; depth < c.levels; depth++ {
		entries := c.down(depth + 1)
		if onlyMain {
			entries = slices.DeleteFunc(entries, func(e contentsEntry) bool { return !e.inMain() })
		}
		if !fits(entries, depth+1) {
			break
		}
	}
	return depth
}
