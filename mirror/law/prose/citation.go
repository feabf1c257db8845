// Package prose finds the citations in a draft, contract or set of work rules, and compares the
// captions and wording that it attributes to a provision with the real ones. It does no I/O.
//
// Package ref spells out 条項号 chains. This package adds what statutes never do: layout and markup,
// names without numbers, a document's own articles, and sources that are not statutes.
package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Kind says what is cited.
type Kind uint8

// The kinds of source.
const (
	Unnamed   Kind = iota // 第五条, 法5条 or 同法5条 with nothing to say which law
	Statute               // a name that can only be a national law's
	Perhaps               // an unknown 規則 or a bare law number: a law if one has that name
	Former                // 旧法, 改正前の民法
	Amending              // 改正法附則, which e-Gov does not hold as a law
	Foreign               // ドイツ民法, and treaties
	Bylaw                 // 条例
	Circular              // 通達, 告示 and guidelines
	Precedent             // case law
	Document              // this document, or another private one
)

// Source is a law, or whatever else a citation names.
type Source struct {
	Kind Kind
	// Name is as written, with 同法 and the document's short names replaced.
	Name string
	// Number is the law number written with the name.
	Number string
	// Known is set when Name is in the catalog.
	Known bool
	// Tail is the known name that an unknown one ends with: the 保険法 of 失業保険法.
	Tail string
	// Phrase is set when what precedes Tail may as well be running text as part of a title.
	Phrase bool
}

// RunIn returns the word before Tail, if it is long enough to be a noun of the sentence: the 解雇 of
// 解雇労働契約法. titular says that titles are often made so, as 失業保険法 is.
func (s Source) RunIn() (word string, titular bool) {
	if word = strings.TrimSuffix(s.Name, s.Tail); s.Tail == "" || utf8.RuneCountInString(word) < 2 {
		return "", false
	}
	act := s.Tail[:len(s.Tail)-subordinates.ends(s.Tail)]
	return word, titleEndings.has(act) || len(act) <= 2*wide && !codes.has(act)
}

// Confidence says how sure it is that a citation belongs to its source.
type Confidence uint8

// The degrees of confidence. The last two take the law that was named last.
const (
	Stated   Confidence = iota
	Likely              // 710条 in a memo on 民法
	Unlikely            // 第5条 in what may be a contract
)

// Citation is one cited provision. A list or range has one for each member that it spells out.
type Citation struct {
	Raw    string
	Offset int // of Raw, in characters
	Source
	Confidence Confidence

	SupplNumber string // the amending law whose 附則 is meant
	law.Address
	Division string // 第3編第5章
	Proviso  bool   // ただし書
	// Impossible marks a number that no law has: 第0条, 第100000条.
	Impossible bool

	// Bracket is the words in brackets right after it: a caption or a remark.
	Bracket string
	// Nested marks a citation inside the Bracket of an earlier one. Captions do cite.
	Nested bool
	// Quote is wording attributed to it or to one of the Siblings members of its list before it.
	Quote    string
	Siblings int

	start, end int // in the cleaned text
}

// Placeless returns the citation without where and how it is written, so that repeats are equal.
func (c Citation) Placeless() Citation {
	c.Raw, c.Offset, c.Siblings, c.Nested, c.start, c.end = "", 0, 0, false, 0, 0
	return c
}

// Result is what a text cites, in text order.
type Result struct {
	Citations []Citation
	// Internal counts what plainly is the text's own structure (its headings, 前条, 第2項, 別表), and the
	// citations inside a Quote, which are checked as its words.
	Internal int
}

// Names knows the names of laws.
type Names []ref.Catalog

// endingAt returns the size of the longest name that text ends with, or 0.
func (n Names) endingAt(text string) (longest int) {
	for _, catalog := range n {
		_, size := catalog.EndingAt(text)
		longest = max(longest, size)
	}
	return longest
}
