package law

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on law XML. e-Gov's largest file is 17 MB, and its deepest nesting is under 40 elements.
const (
	MaxXMLBytes = 128 << 20
	MaxDepth    = 200
	// MaxElements bounds the memory of one tree. A 17 MB law has about 200,000 elements.
	MaxElements = 2_000_000
	// maxProvisions bounds the memory of an outline.
	maxProvisions = 100_000
)

// ErrMalformed marks XML that is not well-formed, is not a law, or is past a limit.
var ErrMalformed = errors.New("法令 XML を読めません")

// Parse reads one XML document into a tree. Indentation between elements is dropped.
//
// The parser is our own because encoding/xml reads 40 MB/s, which alone would take longer than the
// rest of an import. Tags and text are substrings of the input, and nodes come from shared slabs.
func Parse(xml []byte) (*Node, error) {
	p := parser{src: string(xml)}
	return p.document()
}

type parser struct {
	src string
	pos int

	// skip, when set, is asked about each element. It returns where the element ends to leave its
	// content unparsed, or 0.
	skip func(parent, n *Node, start int, empty bool) (end int, err error)

	elements int
	nodes    []Node
	links    []*Node
	pending  []*Node // children of the elements that are still open
}

func (p *parser) fail(format string, args ...any) error {
	line := 1 + strings.Count(p.src[:min(p.pos, len(p.src))], "\n")
	return fmt.Errorf("%w: %d 行目: %s", ErrMalformed, line, fmt.Sprintf(format, args...))
}

func (p *parser) document() (*Node, error) {
	if len(p.src) > MaxXMLBytes {
		return nil, fmt.Errorf("%w: 上限の %d MB を超えています", ErrMalformed, MaxXMLBytes>>20)
	}
	if strings.IndexByte(p.src, 0) >= 0 { // as in UTF-16
		return nil, fmt.Errorf("%w: %w", ErrMalformed, errEncoding)
	}
	if strings.HasPrefix(p.src, "\ufeff") {
		p.pos = len("\ufeff")
	}
	top, err := p.fragment()
	if err != nil {
		return nil, err
	}
	if len(top.Children) != 1 || top.Children[0].Tag == "" {
		return nil, p.fail("ルート要素が 1 つではありません")
	}
	return top.Children[0], nil
}

// fragment parses any number of sibling elements, as the children of a nameless node.
func (p *parser) fragment() (*Node, error) {
	top := p.node()
	return top, p.content(top, 0)
}

func (p *parser) node() *Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.slab())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	return n
}

// slab guesses how many nodes the rest of the input holds.
func (p *parser) slab() int { return min((len(p.src)-p.pos)/96+4, 512) }

// adopt moves the pending nodes from index `from` on into n.
func (p *parser) adopt(n *Node, from int) {
	count := len(p.pending) - from
	if count == 0 {
		return
	}
	if len(p.links) < count {
		p.links = make([]*Node, max(count, p.slab()))
	}
	n.Children, p.links = p.links[:count:count], p.links[count:]
	copy(n.Children, p.pending[from:])
	p.pending = p.pending[:from]
}

// content parses the children of n, through its end tag.
func (p *parser) content(n *Node, depth int) error {
	if depth > MaxDepth {
		return p.fail("入れ子が上限の %d 段を超えています", MaxDepth)
	}
	from := len(p.pending)
	for {
		if err := p.text(n, from); err != nil {
			return err
		}
		rest := p.src[p.pos:]
		var err error
		switch {
		case rest == "" && depth == 0:
			p.adopt(n, from)
			return nil
		case len(rest) < 2:
			return p.fail("<%s> が閉じる前に終わっています", n.Tag)
		case rest[1] == '/':
			p.adopt(n, from)
			return p.endTag(n.Tag)
		case rest[1] == '!' || rest[1] == '?':
			err = p.special(from)
		default:
			err = p.element(n, depth)
		}
		if err != nil {
			return err
		}
	}
}

func (p *parser) endTag(tag string) error {
	rest, ok := strings.CutPrefix(p.src[p.pos+2:], tag)
	rest = trimLeft(rest)
	if !ok || tag == "" || rest == "" || rest[0] != '>' {
		return p.fail("終了タグが <%s> と合いません", tag)
	}
	p.pos = len(p.src) - len(rest) + 1
	return nil
}

// text consumes the characters before the next tag.
func (p *parser) text(parent *Node, from int) error {
	rest := p.src[p.pos:]
	ink := trimLeft(rest)
	length := len(rest) - len(ink)
	if ink == "" || ink[0] == '<' {
		if length == 0 || parent.Tag != "Sentence" || strings.Contains(rest[:length], "\n") {
			p.pos += length
			return nil
		}
	} else if i := strings.IndexByte(ink, '<'); i >= 0 {
		length += i
	} else {
		length = len(rest)
	}
	data, err := unescape(rest[:length])
	if err != nil {
		return p.fail("%v", err)
	}
	p.addText(data, from)
	p.pos += length
	return nil
}

func (p *parser) addText(data string, from int) {
	// A comment may split a run of text. Joining only short runs keeps the work linear.
	if last := len(p.pending) - 1; last >= from && p.pending[last].Tag == "" && len(p.pending[last].Data) < 4096 {
		p.pending[last].Data += data
		return
	}
	t := p.node()
	t.Data = data
	p.pending = append(p.pending, t)
}

// special consumes a comment, a processing instruction or a CDATA section.
func (p *parser) special(from int) error {
	rest := p.src[p.pos:]
	for _, mark := range [][2]string{{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}} {
		inner, ok := strings.CutPrefix(rest, mark[0])
		if !ok {
			continue
		}
		body, tail, ok := strings.Cut(inner, mark[1])
		if !ok {
			return p.fail("%s が閉じていません", mark[0])
		}
		if mark[1] == "]]>" && body != "" {
			if !utf8.ValidString(body) {
				return p.fail("%v", errEncoding)
			}
			p.addText(body, from)
		}
		p.pos = len(p.src) - len(tail)
		return p.count()
	}
	return p.fail("DOCTYPE などの宣言は使えません")
}

func (p *parser) count() error {
	p.elements++
	if p.elements > MaxElements {
		return p.fail("要素の数が上限の %d を超えています", MaxElements)
	}
	return nil
}

func (p *parser) element(parent *Node, depth int) error {
	if err := p.count(); err != nil {
		return err
	}
	start := p.pos
	n := p.node()
	rest := p.src[start+1:]
	n.Tag = rest[:nameLength(rest)]
	if n.Tag == "" {
		return p.fail("タグの名前を読めません（UTF-8 の XML ではない可能性があります）")
	}
	attrs := rest[len(n.Tag):]
	for rest = attrs; ; {
		_, value, tail, ok := nextAttr(rest)
		if !ok {
			break
		}
		if !plainValue(value) {
			if _, err := unescape(value); err != nil || strings.Contains(value, "<") {
				return p.fail("<%s> の属性の値を読めません（UTF-8 ではない可能性があります）", n.Tag)
			}
		}
		rest = tail
	}
	n.attrs = attrs[:len(attrs)-len(rest)]
	rest, empty := strings.CutPrefix(trimLeft(rest), "/")
	if rest == "" || rest[0] != '>' {
		return p.fail("<%s> の開始タグを読めません", n.Tag)
	}
	p.pos = len(p.src) - len(rest) + 1
	p.pending = append(p.pending, n)
	if p.skip != nil {
		if end, err := p.skip(parent, n, start, empty); err != nil || end > 0 {
			p.pos = end
			return err
		}
	}
	if empty {
		return nil
	}
	return p.content(n, depth+1)
}

// nextAttr reads ` name="value"` from the start of s.
func nextAttr(s string) (name, raw, tail string, ok bool) {
	rest := trimLeft(s)
	length := nameLength(rest)
	if length == 0 || len(rest) == len(s) {
		return "", "", "", false
	}
	name, rest = rest[:length], trimLeft(rest[length:])
	if rest == "" || rest[0] != '=' {
		return "", "", "", false
	}
	rest = trimLeft(rest[1:])
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return "", "", "", false
	}
	for i := 1; i < len(rest); i++ { // values are too short for IndexByte to pay
		if rest[i] == rest[0] {
			return name, rest[1:i], rest[i+1:], true
		}
	}
	return "", "", "", false
}

func plainValue(s string) bool {
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf || c == '&' || c == '<' {
			return false
		}
	}
	return true
}

var nameBytes = func() (table [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:.-" {
		table[c] = true
	}
	return table
}()

func nameLength(s string) int {
	i := 0
	for i < len(s) && nameBytes[s[i]] {
		i++
	}
	return i
}

func trimLeft(s string) string {
	for len(s) > 0 && s[0] <= ' ' {
		switch {
		case len(s) >= 8 && s[:8] == "        ": // indentation is a third of the input
			s = s[8:]
		case s[0] == ' ' || s[0] == '\n' || s[0] == '\t' || s[0] == '\r':
			s = s[1:]
		default:
			return s
		}
	}
	return s
}

var (
	errEncoding = errors.New("文字コードが UTF-8 ではありません")
	entities    = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}
)

// unescape checks the encoding of raw text and resolves its character references.
func unescape(raw string) (string, error) {
	if !utf8.ValidString(raw) {
		return "", errEncoding
	}
	if strings.IndexByte(raw, '&') < 0 {
		return raw, nil
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(raw, "&")
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		name, tail, closed := strings.Cut(after, ";")
		r := entities[name]
		if digits, ok := strings.CutPrefix(name, "#"); ok {
			base := 10
			if hex, ok := strings.CutPrefix(digits, "x"); ok {
				digits, base = hex, 16
			}
			if code, err := strconv.ParseUint(digits, base, 21); err == nil {
				r = rune(code)
			}
		}
		if !closed || r == 0 || !utf8.ValidRune(r) {
			return "", fmt.Errorf("文字参照 &%.12s を読めません", name)
		}
		out.WriteRune(r)
		raw = tail
	}
}
