package tools

import (
	"slices"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// rangePosition is where a page of a range begins.
type rangePosition struct {
	provision int // among those of the range
	line      int // in a provision that is too long for one page
}

func cursorName(p law.Provision) string {
	if p.Kind == law.Article {
		return string(p.Num)
	}
	return p.String()
}

// cursor returns the from_article for a position. Where a law repeats a number, the provision's position
// is added (5#17), and inside a provision the line (5@120).
func (e extent) cursor(text *source.Text, at rangePosition) string {
	name := cursorName(text.Provisions[e.provisions[at.provision]])
	if found, err := e.position(text, name); err != nil || found != at.provision {
		name += "#" + strconv.Itoa(at.provision+1)
	}
	if at.line > 0 {
		name += "@" + strconv.Itoa(at.line)
	}
	return name
}

// resume returns the position that a from_article names.
func (e extent) resume(text *source.Text, from string) (at rangePosition, err error) {
	name, line, _ := strings.Cut(strings.TrimSpace(from), "@")
	if n, err := strconv.Atoi(line); err == nil && n > 0 {
		from, at.line = name, n
	}
	at.provision, err = e.position(text, from)
	return at, err
}

// position returns the position in the range of the provision that a from_article names.
func (e extent) position(text *source.Text, from string) (int, error) {
	at := func(position int) law.Provision { return text.Provisions[e.provisions[position]] }
	if name, ordinal, ok := strings.Cut(strings.TrimSpace(from), "#"); ok {
		if n, _ := strconv.Atoi(ordinal); n >= 1 && n <= len(e.provisions) && cursorName(at(n-1)) == name {
			return n - 1, nil
		}
	}
	a, err := law.ParseAddress(from)
	place := a.Place
	if err != nil || a != (law.Address{Place: place}) || a.Suppl == law.OwnSuppl && e.suppl == 0 {
		return 0, mcp.Errorf(mcp.CodeInvalidArticleNum, "from_article の条番号を読めません: %s", from).
			WithHint("685、30の2、第三十条の二 のように指定するか、range.next_from_article の値をそのまま渡してください")
	}
	if place.Suppl <= 0 {
		place.Suppl = e.suppl
	}
	var outline law.Outline
	for position := range e.provisions {
		outline.Provisions = append(outline.Provisions, at(position))
	}
	if position := outline.Find(place); position >= 0 {
		return position, nil
	}
	hint := "この範囲に条はありません。"
	if first := slices.IndexFunc(outline.Provisions, func(p law.Provision) bool { return p.Kind == law.Article }); first >= 0 {
		hint = "この範囲は" + at(first).Num.Label("条") + "から始まります。"
	}
	return 0, mcp.Errorf(mcp.CodeArticleNotFound, "%s %s に%sはありません", text.Revision.Title, strings.Join(e.titles, " "), place.Label()).
		WithHint(hint + "続きを読むときは range.next_from_article の値を渡してください")
}
