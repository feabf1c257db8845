// Package ref finds what the text of a law cites and what it delegates. It does no I/O.
//
// It has two layers. The lexical one (law.ScanChain, ScanLawNumber, Qualifiers, Connector, Closing and
// Catalog) knows how citations are spelled, in statutes and in drafts. The Resolver reads a law in
// order and decides what each citation means. A wrong link is worse than none, so whatever the
// drafting conventions leave open is reported without a target.
package ref

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Form says how a reference is written.
type Form uint8

// The forms of reference.
const (
	Internal Form = iota // 第五条
	External             // 民法第五条, and the later members of its list
	Relative             // 前条, 同項, 同法
	Suppl                // 附則第五条
)

func (f Form) String() string { return [...]string{"internal", "external", "relative", "suppl"}[f] }

// Relation says what the citing provision does with the cited one. The order is that of importance.
type Relation uint8

// The relations.
const (
	// Implements marks subordinate legislation worded as filling in the cited provision. Whether that
	// provision delegates anything is for a reader who holds it to check.
	Implements Relation = iota
	Applies             // 準用
	Penalty
	Cites
)

func (r Relation) String() string { return [...]string{"implements", "applies", "penalty", "cites"}[r] }

// Doubt says why a reference has no target.
type Doubt uint8

// The doubts.
const (
	None         Doubt = iota
	UnknownLaw         // the catalog lacks the law, or several laws have that name
	FormerText         // 旧法, 改正前の: the numbers are those of a text that is gone
	AmendingLaw        // an article of the amending law that a 附則 came with
	Quoted             // inside words that are to be read into another provision
	NoAntecedent       // 同項 or 前条 with nothing to point to
	Ambiguous          // the wording allows two readings
)

func (d Doubt) String() string {
	return [...]string{"", "unknown_law", "former_text", "amending_law", "quoted", "no_antecedent", "ambiguous"}[d]
}

// Target is what a reference points to. Its Suppl is 0, law.OwnSuppl, or the position of one of the
// citing law's own 附則.
type Target struct {
	Law *Law // its ID is "" when the catalog lacks it
	law.Address
}

// Reference is one citation.
type Reference struct {
	Node       *law.Node // of the sentence
	Sentence   string
	Start, End int         // in Sentence
	ChainStart int         // where its numbers start, after any name; End for a law as a whole
	From       law.Address // where it stands
	Form       Form
	Name       string // the law's name as written, here or at the head of the list
	// Target is only the numbers as written unless the reference is Certain.
	Target
	Division    string        // 第二編第三章, as written, for a reference to one
	Divisions   DivisionRange // what Division means
	Through     law.Address   // the other end of 前三項 or of 第一条から第五条まで
	ArticleFrom string        // the member of the list that this one takes its article from
	Doubt       Doubt
	Relation    Relation
	// Modifies marks wording that changes when or how the target applies: の適用については, にかかわらず.
	Modifies bool
	// InQuotation marks words in 「」 or in a 読替え table, which are those of another provision.
	InQuotation bool

	list    int32 // the first member of its list
	listEnd int32 // in the first member: where the whole list ends
	depth   uint8 // brackets around it
	chain   law.Levels
}

// Raw returns the reference as written.
func (r *Reference) Raw() string { return r.Sentence[r.Start:r.End] }

// IsRange reports whether the reference has a Through.
func (r *Reference) IsRange() bool { return r.Through.Numbered() }

// Certain reports whether the target is known. It does not say that the target exists.
func (r *Reference) Certain() bool { return r.Doubt == None }

// Mention is the name of a law, whether or not a citation follows.
type Mention struct {
	Node       *law.Node // of the sentence
	Start, End int
	Law        *Law
	Doubt      Doubt
}

// Analysis is what one provision cites and delegates, in text order.
type Analysis struct {
	Provision   *law.Node
	References  []Reference
	Delegations []Delegation
	Mentions    []Mention
}

// hasParts reports whether a provision has the paragraph and the item of an address.
func hasParts(provision *law.Node, a law.Address) bool {
	a.Paragraph = max(a.Paragraph, 1)
	_, missing := law.Found{Provision: provision, Node: provision}.Parts(a)
	return missing == nil
}

// Parents returns the laws that an enacting statement (制定文) gives as its authority, in text order.
func (a *Analysis) Parents() []*Law {
	var parents []*Law
	for i := range a.References {
		r := &a.References[i]
		if r.Certain() && r.Relation == Implements && !slices.Contains(parents, r.Law) {
			parents = append(parents, r.Law)
		}
	}
	return parents
}

// SentenceMark is a short hash by which a sentence can be told from the others of its provision.
func SentenceMark(sentence string) int { return int(xxh3.HashString(sentence) % 16_000) } //nolint:gosec // small

// MarkedSentence returns the sentence of a provision that has that mark and reaches past an offset, or "".
func MarkedSentence(provision *law.Node, mark, offset int) (sentence string) {
	provision.Walk(func(n *law.Node) bool {
		if !isSentence(n.Tag) {
			return sentence == ""
		}
		if text := n.Text(); sentence == "" && len(text) > offset && SentenceMark(text) == mark {
			sentence = text
		}
		return false
	})
	return sentence
}

func isSentence(tag string) bool {
	return tag == "Sentence" || tag == "EnactStatement" || tag == "TableHeaderColumn"
}
