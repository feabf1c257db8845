package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

// maxTableWidth is the widest table, in columns of a terminal. Wider entries go one below another.
const maxTableWidth = 160

// value is a piece of a tool's JSON answer, with its fields in order.
type value struct {
	name     string
	text     string  // of a scalar
	children []value // of an object or an array
	isArray  bool
}

// readValue reads JSON that the server has just written, and so is valid. It leaves out what is
// null or empty.
func readValue(dec *json.Decoder) (v value) {
	token, _ := dec.Token()
	open, nested := token.(json.Delim)
	if !nested {
		if token != nil {
			v.text = fmt.Sprint(token)
		}
		return v
	}
	v.isArray = open == '['
	for dec.More() {
		var name json.Token
		if !v.isArray {
			name, _ = dec.Token()
		}
		if child := readValue(dec); child.text != "" || child.children != nil {
			child.name, _ = name.(string)
			v.children = append(v.children, child)
		}
	}
	_, _ = dec.Token()
	return v
}

func (v value) field(name string) value {
	for _, child := range v.children {
		if child.name == name {
			return child
		}
	}
	return value{}
}

// render lays out a tool's response for a person: as its own text if it has one, and otherwise field by
// field, with tables for lists.
func render(result mcp.Result) string {
	var text string
	if response, ok := result.Value.(interface{ Text() string }); ok {
		text = response.Text()
	}
	if text == "" {
		text = renderFields(result.JSON)
	}
	text = strings.TrimRight(text, "\n")
	if response, ok := result.Value.(interface{ Warning() string }); ok && !strings.Contains(text, response.Warning()) {
		text += "\n\n⚠ " + response.Warning()
	}
	return printable(text)
}

func renderFields(answer []byte) string {
	dec := json.NewDecoder(bytes.NewReader(answer))
	dec.UseNumber()
	var b strings.Builder
	for _, field := range readValue(dec).children {
		if field.name != "freshness" { // its warning is all that a person needs
			field.write(&b, "")
		}
	}
	return b.String()
}

// printable keeps a text from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// inline returns a scalar, or a list of scalars, as one line.
func (v value) inline() (string, bool) {
	if v.children == nil {
		return v.text, !strings.Contains(v.text, "\n")
	}
	var items []string
	for _, child := range v.children {
		if !v.isArray || child.children != nil || strings.Contains(child.text, "\n") {
			return "", false
		}
		items = append(items, child.text)
	}
	line := strings.Join(items, ", ")
	return line, displayWidth(line) <= maxTableWidth
}

func (v value) write(b *strings.Builder, indent string) {
	if line, ok := v.inline(); ok {
		fmt.Fprintf(b, "%s%s: %s\n", indent, v.name, line)
		return
	}
	fmt.Fprintf(b, "%s%s:\n", indent, v.name)
	indent += "  "
	for line := range strings.Lines(v.text) {
		b.WriteString(indent + strings.TrimSuffix(line, "\n") + "\n")
	}
	if v.isArray && v.writeTable(b, indent) {
		return
	}
	for i, child := range v.children {
		if v.isArray {
			child.name = fmt.Sprintf("[%d]", i+1)
		}
		child.write(b, indent)
	}
}

// writeTable writes a list of flat objects as a Markdown table, if that fits. It leaves out the
// columns of links, which are wide and follow from the ids.
func (v value) writeTable(b *strings.Builder, indent string) bool {
	var header []string
	for _, row := range v.children {
		if row.children == nil || row.isArray {
			return false
		}
		for _, cell := range row.children {
			if _, ok := cell.inline(); !ok {
				return false
			}
			if !slices.Contains(header, cell.name) && (cell.name != "url" || row.field("law_id").text == "") {
				header = append(header, cell.name)
			}
		}
	}
	rows := [][]string{header, make([]string, len(header))}
	for _, row := range v.children {
		cells := make([]string, len(header))
		for i, name := range header {
			text, _ := row.field(name).inline()
			cells[i] = strings.ReplaceAll(text, "|", `\|`)
		}
		rows = append(rows, cells)
	}
	widths, total := make([]int, len(header)), len(indent)
	for i := range header {
		for _, row := range rows {
			widths[i] = max(widths[i], displayWidth(row[i]))
		}
		rows[1][i] = strings.Repeat("-", widths[i])
		total += widths[i] + len(" | ")
	}
	if total > maxTableWidth {
		return false
	}
	for _, row := range rows {
		b.WriteString(indent)
		for i, cell := range row {
			b.WriteString("| " + cell + strings.Repeat(" ", widths[i]-displayWidth(cell)+1))
		}
		b.WriteString("|\n")
	}
	return true
}

func displayWidth(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// renderAdvice lays out what an error says to do next, each part on a line of its own.
func renderAdvice(e *mcp.Error) string {
	var b strings.Builder
	for _, issue := range e.Detail.Issues {
		if !strings.Contains(e.Message, issue.Message) {
			fmt.Fprintf(&b, "\n  %s: %s", issue.Path, issue.Message)
		}
	}
	if e.Hint != "" {
		b.WriteString("\n  " + e.Hint)
	}
	for _, action := range e.NextActions {
		fmt.Fprintf(&b, "\n  - %s: %s", action.Action, action.Reason)
		if example, err := action.Example.MarshalJSON(); err == nil && len(action.Example) > 0 {
			fmt.Fprintf(&b, " %s", example)
		}
	}
	return printable(b.String())
}
