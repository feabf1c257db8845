// Package define finds the terms that a law defines, where each definition holds, and where the terms
// are used. It does no I/O.
//
// It works in three passes, each for the provisions that need it: Extract finds the definitions of one
// provision from its words alone, a Glossary reads their scopes and says which one governs a place, and
// a Matcher finds the uses.
package define

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Rules is the version of the rules by which Heads finds terms. Raise it when a provision may give other
// terms, or the same in another order, so that each mirror derives its table of terms again.
const Rules = 2

// Form says how a definition is written.
type Form uint8

// The forms.
const (
	Stated    Form = iota // 「X」とは、…をいう
	Listed                // an item or a row of a list of terms
	Named                 // …（以下「X」という。）
	Explained             // X（…をいう。以下同じ。）
	Widened               // X（…を含む。以下同じ。）
	Narrowed              // X（…を除く。以下同じ。）, X（…に限る。以下同じ。）
	Replaced              // X（…にあつては、Y。以下同じ。）
)

func (f Form) String() string {
	return [...]string{"stated", "listed", "named", "explained", "widened", "narrowed", "replaced"}[f]
}

// Adjusts reports whether the form changes the reach of a word that has its meaning from elsewhere.
func (f Form) Adjusts() bool { return f >= Widened }

// Definition is one term's definition.
type Definition struct {
	Term     string
	Form     Form
	Sentence *clause.Sentence
	// Words is the part of the sentence that makes the definition, and Meaning the part of that which
	// says what the term is. A name does not show where its meaning starts, so both start early.
	Words, Meaning clause.Span

	// The words that state the scope, which for a list are in its opening sentence.
	scopeIn    *clause.Sentence
	scopeWords clause.Span
}

// Point returns where the definition stands.
func (d *Definition) Point() clause.Point { return d.Sentence.Clause.Point }

// longestLead is how many bytes of the words before a name are quoted with it, where they can be cut.
const longestLead = 240 * phrase.Wide

// Text returns the definition in the law's words, with the items that it introduces. Where the start of
// a long sentence is left out, it begins with ….
func (d *Definition) Text() string {
	c := d.Sentence.Clause
	text := d.Sentence.Text[d.Words.Start:d.Words.End]
	switch d.Form {
	case Listed:
		return c.Text() + c.Below()
	case Stated:
		text = d.statement()
	case Named:
		text = shortened(text, d.Meaning.Start-d.Words.Start)
	}
	if introducesItems(text) && !c.InTable {
		text += c.Below()
	}
	return text
}

// statement returns the sentence with those after it that go on with the same definition.
func (d *Definition) statement() string {
	text := d.Sentence.Text
	for _, s := range d.Sentence.Clause.Sentences {
		if s.Order > d.Sentence.Order {
			if strings.Contains(s.Text, "」とは") {
				break
			}
			text += s.Text
		}
	}
	return text
}

// Explanation returns the words that say what the term is: for a name, those since the last comma.
func (d *Definition) Explanation() string {
	if d.Form == Listed {
		return d.Text()
	}
	words := d.Sentence.Text[d.Meaning.Start:d.Meaning.End]
	if introducesItems(words) {
		words += d.Sentence.Clause.Below()
	}
	return words
}

// NamesLaw reports whether a term is a short name for a law, which each law gives for itself.
func NamesLaw(term string) bool {
	return phrase.Ends(term, "法", "令", "規則", "法律") && !phrase.Ends(term, "方法", "命令", "法令", "工法", "手法", "療法", "製法")
}

func introducesItems(text string) bool {
	return phrase.Has(text, "次に掲げる", "次の各号", "次のいずれ", "次に定める", "左の各号", "左に掲げる", "次の表", "次のイ", "次の要件", "次のもの")
}

// shortened cuts the start of a long text at a comma outside brackets, before the offset keep.
func shortened(text string, keep int) string {
	masked := phrase.Mask(text)
	from := min(len(text)-longestLead, keep)
	if from <= 0 {
		return text
	}
	cut := strings.LastIndex(masked[:from], "、")
	if cut < 0 {
		return text
	}
	return "…" + text[cut+phrase.Wide:]
}
