// Package readas works out how a provision reads where another applies it with other words (読替え).
// It does no I/O.
//
// It has two passes. Read finds what a provision orders: the provisions that it applies, and each
// 「A」とあるのは「B」 or table row with the provisions that it is about. Apply finds those provisions and
// puts the new words in. A replacement that either pass is not sure of comes back with a Reason.
package readas

import (
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Source is the paragraph or item that applies provisions or orders a replacement.
type Source struct {
	Law *ref.Law
	law.Address
}

// Application is one order to apply provisions, with the words that change.
type Application struct {
	By Source
	// Applies is empty when the text only replaces words: 第五条中「A」とあるのは「B」とする.
	Applies []Scope
	// MutatisMutandis is true for 準用, and false where the provisions apply as themselves (適用).
	MutatisMutandis bool
	Replacements    []Replacement
	// Supplements is the provisions whose application this one completes: the 前項 of 前項の場合において,
	// or the 法第五条 of 法第五条の規定による技術的読替えは.
	Supplements []Scope
	// General is true when Supplements is the whole law or some divisions, and it holds wherever they
	// apply the law in Applies: この法律において会社法の規定を準用する場合には.
	General bool
	// Delegates is true when it leaves further replacements to an order: 必要な技術的読替えは、政令で定める.
	Delegates bool
}

// Replacement is one 「From」とあるのは「To」.
type Replacement struct {
	From, To string
	In       []Scope
	By       Source
	// Case is the wording of the condition under which it holds (連合会については), or "".
	Case string
	Form Form
	// Unclear is set when the wording itself rules out placing it.
	Unclear Reason
}

// Form is the way in which a replacement is drafted.
type Form uint8

// The forms.
const (
	Plain     Form = iota // 第五条中「A」とあるのは「B」
	Continued             // 「C」とあるのは「D」, under the 第五条中 before it
	Listed                // under a list, range or division
	Shared                // 「A」とあり、及び「B」とあるのは; それぞれ
	OfApplied             // これらの規定中, or no provision named
	Row                   // a row of a table
)

func (f Form) String() string {
	return [...]string{"plain", "continued", "listed", "shared", "of_applied", "row"}[f]
}

// Reason says why a replacement was not placed.
type Reason uint8

// The reasons.
const (
	Placed            Reason = iota
	LawNotHeld               // the law, or the former text that is meant, is not at hand
	NoProvision              // the law lacks the provision
	WordsNotFound            // the provision lacks the words
	UnclearProvision         // the wording does not settle which provision is meant
	UnclearPlace             // the words occur several times, and the wording that picks one was not understood
	NotSpelledOut            // the new words are described, or are alternatives
	Conflict                 // another replacement claims the same words
	InLongerWord             // it is for many provisions, and its words stand here as part of a longer word
	InEachApplication        // it is General, and is placed when each provision that applies the law is read
	Unreadable               // the sentence or table is in no known form
)

func (r Reason) String() string {
	return [...]string{
		"", "law_not_held", "no_such_provision", "words_not_found", "unclear_provision", "unclear_place", "not_spelled_out",
		"conflict", "in_longer_word", "general", "unreadable",
	}[r]
}
