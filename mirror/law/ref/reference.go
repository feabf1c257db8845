// Package ref finds what the text of a law cites and what it delegates. It does no I/O.
//
// It has two layers. The lexical one (ScanChain, ScanLawNumber, Qualifiers, Connector, Closing and
// Catalog) knows how citations are spelled, in statutes and in drafts. The Resolver reads a law in
// order and decides what each citation means. A wrong link is worse than none, so whatever the
// drafting conventions leave open is reported without a target.
package ref

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Kind says how a reference is written.
type Kind uint8

// The kinds of reference.
const (
	Internal Kind = iota // 第五条
	External             // 民法第五条, and the later members of its list
	Relative             // 前条, 同項, 同法
	Suppl                // 附則第五条
)

func (k Kind) String() string { return [...]string{"internal", "external", "relative", "suppl"}[k] }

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

// Enacted is the Target.Suppl of the 附則 that a law was enacted with.
const Enacted = -1

// Position is a place inside a 本則 or 附則. What the reference does not name is zero.
type Position struct {
	Article, Paragraph, Item Number
}

// Target is what a reference points to.
type Target struct {
	Law   *Law // its ID is "" when the catalog lacks it
	Suppl int  // 0 for the 本則, Enacted, or the position of one of the citing law's own 附則
	Position
	Appendix Number // 別表第N, or Unnumbered
}

// Reference is one citation.
type Reference struct {
	Sentence   string
	Start, End int      // in Sentence
	From       Position // where it stands in its provision
	Kind       Kind
	Name       string // the law's name as written, here or at the head of the list
	// Target is only the numbers as written unless the reference is Certain.
	Target
	Division    string   // 第二編第三章, for a reference to one
	Through     Position // the other end of 前三項 or of 第一条から第五条まで
	ArticleFrom string   // the member of the list that this one takes its article from
	Doubt       Doubt
	Relation    Relation
	// Modifies marks wording that changes when or how the target applies: の適用については, にかかわらず.
	Modifies bool
	// InQuotation marks words in 「」 or in a 読替え table, which are those of another provision.
	InQuotation bool

	list    int32 // the first member of its list
	listEnd int32 // in the first member: where the whole list ends
	depth   uint8 // brackets around it
	chain   levels
}

// Raw returns the reference as written.
func (r *Reference) Raw() string { return r.Sentence[r.Start:r.End] }

// Certain reports whether the target is known. It does not say that the target exists.
func (r *Reference) Certain() bool { return r.Doubt == None }

// Analysis is what one provision cites and delegates, in text order.
type Analysis struct {
	References  []Reference
	Delegations []Delegation
}

// In returns the index of the target's article in an outline of its law, or of the loose paragraphs
// when it names no article. It returns -1 when there is none.
func (t Target) In(o *law.Outline) int {
	place := law.Place{Kind: law.Article, Suppl: t.Suppl, Num: t.Article.Num()}
	if t.Article == 0 {
		place.Kind = law.Paragraphs
	}
	if t.Suppl != Enacted {
		if i := o.Find(place); i >= 0 || t.Suppl != 0 || t.Article == 0 {
			return i
		}
	}
	place.Suppl = 1 + slices.IndexFunc(o.Suppls, func(s law.Suppl) bool { return s.AmendLawNum == "" })
	if place.Suppl == 0 {
		return -1
	}
	// Older laws number their 附則 on from the 本則 and cite those articles without the word 附則.
	return o.Find(place)
}

// Within reports whether a provision has the paragraph and the item of the position.
func (p Position) Within(provision *law.Node) bool {
	if p.Paragraph == 0 && p.Item == 0 {
		return true
	}
	paragraph := numbered(provision, "Paragraph", max(p.Paragraph, Whole(1)))
	return paragraph != nil && (p.Item == 0 || numbered(paragraph, "Item", p.Item) != nil)
}

// numbered returns the first child whose number or merged range takes in n. Unlike Node.Numbered, it
// counts a branch within a range: 2:4 takes in 3の2.
func numbered(parent *law.Node, tag string, n Number) *law.Node {
	for _, c := range parent.Children {
		if c.Tag == tag {
			if first, last := Bounds(c.Number()); first <= n && n <= last {
				return c
			}
		}
	}
	return nil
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
