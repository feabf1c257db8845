package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// maxLineChars is the longest line that a page takes whole. It leaves room for the rest of a response.
const maxLineChars = 8000

// passage is the Markdown of a provision, cut where a page may end: after a paragraph, an item or a row.
type passage []passageLine

type passageLine struct {
	text string // with the line breaks after it
	// head is the head of its table, which a page that begins with it repeats.
	head string
	// paragraph is the label of the paragraph that it continues, if that is not the first.
	paragraph string
	// folded are the brackets that were taken out of it, each after its mark.
	folded []string
}

func newPassage(markdown string) passage {
	var p passage
	var paragraph, label string
	for line := range strings.Lines(markdown) {
		switch {
		case line == "\n" && len(p) > 0:
			p[len(p)-1].text += line
		case strings.HasPrefix(line, "**第") && strings.HasSuffix(line, "**\n"): // stays with the line below
			label += line
		case label != "":
			p = append(p, passageLine{text: label + line})
			paragraph, label = strings.Trim(label, "*\n"), ""
		default:
			p = append(p, passageLine{text: line, paragraph: paragraph})
		}
	}
	if label != "" {
		p = append(p, passageLine{text: label})
	}
	return p.withTableHeads().withShortLines()
}

func (l passageLine) isRow() bool { return strings.HasPrefix(strings.TrimLeft(l.text, " "), "| ") }

// withTableHeads joins each table's head to its first row, and gives it to the other rows to repeat.
func (p passage) withTableHeads() passage {
	var out passage
	for len(p) > 0 {
		rows := 0
		for rows < len(p) && p[rows].isRow() && (rows == 0 || !strings.HasSuffix(p[rows-1].text, "\n\n")) {
			rows++
		}
		if rows < 3 {
			out, p = append(out, p[0]), p[1:]
			continue
		}
		size := min(p[:rows].headLines(), rows-1)
		head := p[:size].join()
		first := p[size]
		first.text = head + first.text
		out = append(out, first)
		for _, row := range p[size+1 : rows] {
			row.head = head
			out = append(out, row)
		}
		p = p[rows:]
	}
	return out
}

// headLines counts the lines of a table's head: Markdown's own two and, where those are empty, the rows
// below them that name the columns.
func (p passage) headLines() int {
	const markdownHead = 2
	if strings.Trim(p[0].text, "| \n") != "" {
		return markdownHead
	}
	var rows [][]string
	for _, row := range p[markdownHead:min(len(p), markdownHead+3)] {
		rows = append(rows, strings.Split(strings.TrimPrefix(strings.TrimSpace(row.text), "|"), " |"))
	}
	return markdownHead + law.HeadRows(rows)
}

func (p passage) withShortLines() passage {
	var out passage
	for _, line := range p {
		for _, piece := range mcp.Pieces(line.text, maxLineChars) {
			line.text = piece
			out = append(out, line)
		}
	}
	return out
}

// minFolded is the shortest bracket, in characters, that is worth a mark and a note.
const minFolded = 30

// fold replaces each long bracket with a numbered mark.
func (p passage) fold() {
	count := 0
	for i := range p {
		line := &p[i]
		var kept strings.Builder
		done := 0
		for _, b := range law.Brackets(line.text) {
			words := line.text[b.Start:b.End]
			if b.Depth > 0 || utf8.RuneCountInString(words) < minFolded || strings.Contains(words, " | ") {
				continue
			}
			count++
			mark := fmt.Sprintf("〔%d〕", count)
			kept.WriteString(line.text[done:b.Start] + mark)
			line.folded = append(line.folded, mark+words)
			done = b.End
		}
		line.text = kept.String() + line.text[done:]
	}
}

func (p passage) join() string {
	var out strings.Builder
	for _, line := range p {
		out.WriteString(line.text)
	}
	return out.String()
}

// markdown returns the lines as the body of a page, with the brackets that were folded out of them.
func (p passage) markdown() string {
	if len(p) == 0 {
		return ""
	}
	body := p[0].head + strings.TrimRight(p.join(), "\n")
	heading := "\n\n**かっこ書き**（本文の〔番号〕の位置に入ります）"
	for _, line := range p {
		for _, note := range line.folded {
			body += heading + "\n" + note
			heading = ""
		}
	}
	return body
}
