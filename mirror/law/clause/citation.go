package clause

import (
	"cmp"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Span is a run of bytes in a sentence.
type Span struct{ Start, End int }

// Citation is one member of a list of citations, with its qualifiers and brackets: 第五条第二項前段（第十条に
// おいて準用する場合を含む。）, or a whole range.
type Citation struct {
	Span
	Ref *ref.Reference // the one that it begins with
	// Own says that it is certainly of the same law, and that the law has that Extent.
	Own bool
	Extent
	Part    string // 前段, 後段, 本文 or ただし書, when only that is cited
	Asides  []Span // the inside of each pair of brackets after it
	ListEnd int    // where the last member of its list ends
}

// Citations returns the citations in a span of a sentence that are outside the span's own brackets and
// quotations.
func (l *Law) Citations(s *Sentence, in Span) []Citation {
	var list []Citation
	read := in.Start
	for _, r := range s.Outermost(l.Analysis(s).References, in) {
		if r.Start < read {
			continue
		}
		list = l.add(list, s, r, in.End)
		read = list[len(list)-1].End
	}
	for i := len(list) - 1; i >= 0; i-- {
		list[i].ListEnd = list[i].End
		if i+1 < len(list) && joins(s.Text[list[i].End:list[i+1].Start]) {
			list[i].ListEnd = list[i+1].ListEnd
		}
	}
	return mergeRanges(s.Text, list)
}

// Outermost returns those of a provision's references that stand in a span of the sentence, outside the
// span's own brackets and quotations.
func (s *Sentence) Outermost(references []ref.Reference, in Span) []*ref.Reference {
	masked := phrase.Mask(s.Text[in.Start:in.End])
	var found []*ref.Reference
	for i := range references {
		if r := &references[i]; r.Start >= in.Start && r.End <= in.End && !r.InQuotation && s.Holds(r) && masked[r.Start-in.Start] != 0 {
			found = append(found, r)
		}
	}
	return found
}

// LastBefore returns the reference that ends at an offset, with its qualifiers and brackets, or nil.
func (s *Sentence) LastBefore(references []ref.Reference, end int) *ref.Reference {
	for i := len(references) - 1; i >= 0; i-- {
		if r := &references[i]; r.End <= end && s.Holds(r) {
			c := Citation{Span: Span{r.Start, r.End}}
			c.readTail(s.Text[:end])
			if c.End == end {
				return r
			}
		}
	}
	return nil
}

// Holds reports whether a reference stands in the sentence.
func (s *Sentence) Holds(r *ref.Reference) bool {
	return r.Sentence == s.Text && r.From.Paragraph == s.Clause.Paragraph && r.From.Item == s.Clause.Item
}

// add appends a reference to the list, or lets it narrow the last member: 第五条（見出し）第二項.
func (l *Law) add(list []Citation, s *Sentence, r *ref.Reference, limit int) []Citation {
	c := Citation{Span: Span{r.Start, r.End}, Ref: r}
	if n := len(list) - 1; n >= 0 && list[n].End == r.Start {
		c.Start, c.Asides = list[n].Start, list[n].Asides
		list = list[:n]
	}
	if r.Certain() && r.Law == l.Self {
		l.find(&c)
	}
	c.readTail(s.Text[:limit])
	return append(list, c)
}

// find sets the extent of a citation of the same law.
func (l *Law) find(c *Citation) {
	r := c.Ref
	if r.Division != "" {
		c.Extent, c.Own = l.divisions(r.Divisions)
		return
	}
	c.From, c.Own = l.Point(r.Address)
	c.To = c.From
	if c.Own && r.Form == ref.Relative && r.IsRange() {
		through := r.Through
		through.Suppl = r.Suppl
		c.To, c.Own = l.Point(through)
	}
}

// Point finds an address of the law. It reads no article, so it does not check the paragraph and the item.
func (l *Law) Point(a law.Address) (Point, bool) {
	if a.Title != "" {
		found, err := l.Doc.Locate(law.Address{Place: a.Place, Title: a.Title})
		if err != nil {
			return Point{}, false
		}
		return Point{Provision: found.Best().Index}, true
	}
	if !a.Numbered() {
		return Point{}, false
	}
	if a.Suppl == law.OwnSuppl {
		a.Suppl = cmp.Or(l.Doc.OwnSuppl(), a.Suppl)
	}
	if a.Num == "" {
		a.Kind = law.Paragraphs
	}
	p := Point{Provision: l.Doc.Find(a.Place), Paragraph: a.Paragraph, Item: a.Item}
	if p.Item != "" {
		p.Paragraph = cmp.Or(p.Paragraph, 1)
	}
	return p, p.Provision >= 0
}

// readTail moves the end of the citation past its qualifiers and brackets.
func (c *Citation) readTail(text string) {
	for {
		size := ref.Qualifiers(text[c.End:])
		c.qualify(text[c.End : c.End+size])
		c.End += size
		open := c.End
		if strings.HasPrefix(text[open:], "の規定（") {
			open += len("の規定")
		}
		if !strings.HasPrefix(text[open:], "（") {
			return
		}
		size = ref.Closing(text[open:], len(text))
		if size == 0 {
			return
		}
		c.End = open + size
		c.Asides = append(c.Asides, Span{open + phrase.Wide, c.End - phrase.Wide})
	}
}

// qualify narrows the citation to the part or the sub-items that its qualifiers name.
func (c *Citation) qualify(words string) {
	for _, part := range [...]string{"前段", "後段", "本文", "ただし書"} {
		if words == part {
			c.Part = part
		}
	}
	for _, r := range words {
		if c.To.Item != "" && IsSubitemLabel(r) {
			c.To.Subitem = string(r)
			c.From.Subitem = cmp.Or(c.From.Subitem, c.To.Subitem)
		}
	}
}

// joins reports whether the words between two citations make them members of one list.
func joins(between string) bool {
	between = strings.TrimPrefix(between, "の規定")
	size, _ := ref.Connector(between)
	return size > 0 && size == len(between)
}

// mergeRanges makes one member of 第一条から第五条まで.
func mergeRanges(text string, list []Citation) []Citation {
	var merged []Citation
	for _, c := range list {
		n := len(merged) - 1
		if n < 0 || !isRange(text[merged[n].End:c.Start], text[c.Start:c.End]) {
			merged = append(merged, c)
			continue
		}
		first := &merged[n]
		first.Own = first.Own && c.Own
		first.To, first.End, first.Part = c.To, c.End, ""
		first.Asides = append(first.Asides, c.Asides...)
	}
	return merged
}

// isRange tells 第一条から第五条まで from 第一号から第二号を控除した額.
func isRange(between, last string) bool {
	return between == "乃至" || between == "から" && strings.Contains(phrase.Plain(last), "まで")
}
