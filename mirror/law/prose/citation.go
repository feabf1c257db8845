// Package prose finds the citations in a draft, contract or set of work rules, and compares the
// captions and wording that it attributes to a provision with the real ones. It does no I/O.
//
// Package law spells out 条項号 chains. This package adds what statutes never do. Scan drops layout and
// markup (clean.go), finds the text's own articles (own.go), and then reads from left to right: names
// (name.go) and what they are called later (alias.go), numbers (chain.go, shorthand.go), whose numbers
// they are (provision.go, relative.go, excerpt.go, guess.go), and what follows them (tail.go, quote.go).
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
	Unplaced              // 前条 or 第2項, where the article that it is counted from cannot be told
)

// Source is a law, or whatever else a citation names.
type Source struct {
	Kind Kind
	// Name is as written, with 同法 and the document's short names replaced.
	Name string
	// Number is the law number written with the name.
	Number string
	// Before is the number of the amending law that a Former text is from before, if that is written.
	Before string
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
	word = strings.TrimSuffix(s.Name, s.Tail)
	if s.Tail == "" || utf8.RuneCountInString(word) < 2 {
		return "", false
	}
	act := s.Tail[:len(s.Tail)-subordinates.ends(s.Tail)]
	return word, titleEndings.has(act) || len(act) <= 2*wide && !codes.has(act)
}

// Confidence says how sure it is that a citation belongs to its source.
type Confidence uint8

// The degrees of confidence. All but the first are guesses.
const (
	Stated   Confidence = iota
	Likely              // 710条 in a memo on 民法
	Doubtful            // 110条 in a memo on 民法 and 民事訴訟法
	Unlikely            // 第5条 in what may be a contract
)

// Claim is all that a citation says, without where and how it is written. Repeats are equal.
type Claim struct {
	Source
	law.Address
	SupplNumber string // the amending law whose 附則 is meant
	// Step counts articles from the one in Address: -1 for 前条.
	Step     int
	Division string // 第3編第5章
	// MoreSubitems are the labels that are listed after Subitem: the ハ of イからハまで.
	MoreSubitems string
	Part         Part
	// Impossible marks a number that no law has (第0条), and Unreadable one that is none (第三十二十条).
	Impossible, Unreadable bool
	// Shorthand marks an article without the word 条: 所法36①.
	Shorthand bool
	// Uncircled marks a paragraph that has lost its circle, so that 26 may as well be ②⑥.
	Uncircled bool

	// Bracket is the words in brackets right after it: a caption or a remark.
	Bracket string
	// Gloss marks a Bracket in 《》 or (( )), where editors put a title of their own.
	Gloss bool
	// Quote is wording attributed to it or to one of the Siblings members of its list before it.
	Quote string
}

// Citation is one cited provision. A list or range has one for each member that it spells out.
type Citation struct {
	Raw    string
	Offset int // of Raw, in characters
	Claim
	Confidence Confidence
	// Others are the laws that a guess may mean instead of Source. They are shared.
	Others []Source
	// Nested marks a citation inside the Bracket of an earlier one. Captions do cite.
	Nested   bool
	Siblings int

	start, end, bracketEnd int // in the cleaned text
	// passing marks a bare paragraph of another article than the one cited last, which 同条 still means.
	passing bool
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

// Has reports whether a law has exactly that name.
func (n Names) Has(name string) bool { return n.endingAt(name) == len(name) }

// endingAt returns the size of the longest name that text ends with, or 0.
func (n Names) endingAt(text string) (longest int) {
	for _, catalog := range n {
		_, size := catalog.EndingAt(text)
		longest = max(longest, size)
	}
	return longest
}
