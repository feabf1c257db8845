package tools

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// maxWholeChars is the longest provision that a page of the default size takes whole.
const maxWholeChars = 14_000

// rangeReader renders the provisions of a range that one page may hold.
type rangeReader struct {
	request
	text *source.Text
	extent
	maxChars int // as the caller gave it, or 0

	blocks []rangeBlock
	next   rangePosition // after the blocks
	notes  map[int]provision.Notes
}

// rangeBlock is a provision or, of one that is too long, a line.
type rangeBlock struct {
	law.Found
	at       rangePosition
	markdown string
	// opening is what goes before it when a page begins in the middle of its provision.
	opening string
}

func (r *rangeReader) bodyLimit() int { return cmp.Or(r.maxChars, mcp.MaxAnswerChars) }

// read renders blocks until the next would pass the limit on the body. It takes at least one.
func (r *rangeReader) read() error {
	chars := 0
	for ; r.next.provision < len(r.provisions); r.next = (rangePosition{provision: r.next.provision + 1}) {
		blocks, err := r.blocksOf(r.next.provision)
		if err != nil {
			return err
		}
		if r.next.line >= len(blocks) {
			return mcp.Invalid("from_article の @ の後の位置は、この条にありません", mcp.Issue{Path: "from_article", Message: "range.next_from_article の値をそのまま渡してください"})
		}
		for _, b := range blocks[r.next.line:] {
			chars += b.chars(len(r.blocks) == 0)
			if len(r.blocks) > 0 && chars > r.bodyLimit() {
				r.next = b.at
				return nil
			}
			r.blocks = append(r.blocks, b)
		}
	}
	return nil
}

func (r *rangeReader) blocksOf(position int) ([]rangeBlock, error) {
	i := r.provisions[position]
	node, err := r.text.Node(i)
	if err != nil {
		return nil, err
	}
	place := r.text.Provisions[i].Place
	whole := rangeBlock{Found: law.Found{Address: law.Address{Place: place}, Index: i, Provision: node, Node: node}, at: rangePosition{provision: position}}
	heading, body := rangeHeading(place, node, position == 0), law.Markdown(node)
	if r.maxChars > mcp.MaxAnswerChars && r.next.line == 0 || utf8.RuneCountInString(body) <= maxWholeChars {
		whole.markdown = heading + body
		return []rangeBlock{whole}, nil
	}
	var blocks []rangeBlock
	for n, line := range newPassage(body) {
		b := whole
		b.at.line, b.markdown = n, line.text
		if n == 0 {
			b.markdown = heading + line.text
		} else {
			b.opening = "## " + place.Label() + line.paragraph + "（続き）\n\n" + line.head
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func rangeHeading(place law.Place, node *law.Node, opensRange bool) string {
	switch caption := law.Caption(node); {
	case place.Kind == law.Article:
		return strings.TrimSuffix("## "+place.Num.Label("条")+"\n"+caption, "\n") + "\n\n"
	case place.Kind != law.Paragraphs:
		return strings.TrimSpace("## "+place.Label()+" "+caption) + "\n\n"
	case !opensRange: // or they would pass for paragraphs of the article before
		return "## 条に属さない項\n\n"
	}
	return ""
}

// chars returns what the block adds to a page's body.
func (b rangeBlock) chars(opensPage bool) int {
	if opensPage || b.at.line > 0 {
		return utf8.RuneCountInString(b.markdown)
	}
	return len("\n\n") + utf8.RuneCountInString(b.markdown)
}

func bodyChars(blocks []rangeBlock) (chars int) {
	for i, b := range blocks {
		chars += b.chars(i == 0)
	}
	return chars
}

// after returns the position that follows the first blocks.
func (r *rangeReader) after(count int) rangePosition {
	if count < len(r.blocks) {
		return r.blocks[count].at
	}
	return r.next
}

// articlesBefore counts the articles of the range before a position.
func (r *rangeReader) articlesBefore(position int) (count int) {
	for _, i := range r.provisions[:position] {
		if r.text.Provisions[i].Kind == law.Article {
			count++
		}
	}
	return count
}

// body joins blocks, with the headings of the divisions between them. startsIn are the headings under
// which the first block stands.
func (r *rangeReader) body(blocks []rangeBlock, isLast bool) (body string, startsIn []string) {
	var parts []string
	nested := r.nested
	for n, b := range blocks {
		for ; len(nested) > 0 && r.text.Divisions[nested[0]].First <= b.Index; nested = nested[1:] {
			if d := r.text.Divisions[nested[0]]; n == 0 && d.End > b.Index {
				startsIn = append(startsIn, d.Title)
			} else if n > 0 || d.First == b.Index && b.at.line == 0 {
				parts = append(parts, "# "+d.Title)
			}
		}
		if n > 0 && b.at.line > 0 {
			parts[len(parts)-1] += b.markdown
		} else {
			parts = append(parts, b.opening+b.markdown)
		}
	}
	for n := 0; n < len(nested) && isLast; n++ { // those without articles, such as 第五節　削除
		parts = append(parts, "# "+r.text.Divisions[nested[n]].Title)
	}
	return strings.TrimRight(strings.Join(parts, "\n\n"), "\n"), startsIn
}
