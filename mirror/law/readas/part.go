package readas

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// partWords name the parts. A word comes before any shorter one that it starts with.
var partWords = [...]struct {
	word string
	part Part
}{
	{"各号列記以外の部分", Lead}, {"柱書き", Lead}, {"柱書", Lead}, {"各号", Items}, {"各項", Whole}, {"本文", MainClause},
	{"ただし書き", Proviso}, {"ただし書", Proviso}, {"但し書", Proviso}, {"但書", Proviso},
	{"前段", FirstSentence}, {"中段", MiddleSentence}, {"後段", LastSentence},
	{"見出し", Caption}, {"前の見出し", Caption}, {"表以外の部分", OutsideTables}, {"表", Tables},
}

var (
	rowName    = phrase.Pattern(`^の?([^、。「]{1,60}?)の項`)
	itemRow    = phrase.Pattern(`^の?(第[一二三四五六七八九十百]+号(?:の[二三四五六七八九十]+)*)`)
	columnName = phrase.Pattern(`^の?([上中下]欄|第[一二三四五六七八九]欄)`)
)

// readParts narrows a point by the words at the start of s, such as ロ（１）ただし書 or の表二の項の下欄,
// and returns their size.
func (p *Point) readParts(s string) (at int) {
	for p.Item != "" {
		start := at + phrase.PrefixSize(s[at:], "の")
		size := ref.SubitemSize(s[start:])
		if size == 0 {
			break
		}
		p.Subitem, at = p.Subitem+s[start:start+size], start+size
	}
	at += p.readPart(s[at:])
	if p.Part != Tables && p.Kind != law.Appendix {
		return at
	}
	return at + p.readCell(s[at:])
}

// readCell narrows a table by the 二の項の下欄 at the start of s, and returns its size.
func (p *Point) readCell(s string) (at int) {
	if m := rowName().FindStringSubmatch(s); m != nil && !phrase.Starts(m[0], "中", "の規定", "及び", "並びに", "に") {
		p.Row = m[1]
		at += len(m[0])
	} else if m := itemRow().FindStringSubmatch(s); m != nil && p.Part == Tables {
		p.Row = strings.NewReplacer("第", "", "号", "").Replace(m[1])
		at += len(m[0])
	}
	if m := columnName().FindStringSubmatch(s[at:]); m != nil {
		p.Column = m[1]
		at += len(m[0])
	}
	return at
}

func (p *Point) readPart(s string) int {
	at := phrase.PrefixSize(s, "の")
	for _, w := range partWords {
		if !strings.HasPrefix(s[at:], w.word) || w.part == Tables && phrase.Starts(s[at:], "表示", "表記", "表明") {
			continue
		}
		p.Part = w.part
		return at + len(w.word)
	}
	return 0
}

// continueWith reads a member of a list that has no number of its own, such as the ロ of 第一号イ及びロ
// or the ただし書 of 本文及びただし書. It returns its size, or 0.
func (p *Point) continueWith(s string) int {
	if size := ref.SubitemSize(s); size > 0 && p.Item != "" {
		p.Subitem, p.Part = above(p.Subitem, s[:size]), Whole
		return p.readParts(s)
	}
	if m := rowName().FindStringSubmatch(s); p.Row != "" && (itemRow().MatchString(s) || m != nil && !strings.Contains(m[1], "表")) {
		p.Column = ""
		return p.readCell(s)
	}
	if strings.HasPrefix(s, "の") {
		return 0
	}
	size := p.readPart(s)
	if size > 0 && p.Part == Tables {
		p.Row, p.Column = "", ""
		size += p.readCell(s[size:])
	}
	return size
}

// above returns the labels of a path that stand above the level of another label.
func above(path, label string) string {
	for at, size := 0, 1; at < len(path) && size > 0; at += size {
		size = ref.SubitemSize(path[at:])
		if labelLevel(path[at:]) >= labelLevel(label) {
			return path[:at]
		}
	}
	return path
}

// labelLevel orders イ, （１） and （ｉ）.
func labelLevel(label string) int {
	inner, bracketed := strings.CutPrefix(label, "（")
	if !bracketed {
		return 0
	}
	if _, size := law.ScanNumber(inner); size > 0 {
		return 1
	}
	return 2
}

// columnIndex returns which of that many columns 上欄, 中欄, 下欄 or 第二欄 is.
func columnIndex(name string, width int) int {
	switch name {
	case "上欄":
		return 0
	case "中欄":
		return 1
	case "下欄":
		return width - 1
	}
	n, _ := law.ScanNumber(strings.TrimPrefix(name, "第"))
	return n - 1
}
