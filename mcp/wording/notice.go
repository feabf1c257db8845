// Package wording turns the facts that research finds into Japanese sentences. The tools, the command
// line and the browser reader share it, so that each fact is worded once.
package wording

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// Notice is something that a careful lawyer would want to know about what was asked for.
type Notice struct {
	Kind    Kind
	Message string
	// See is where to read more, or nil.
	See *Link
}

// Kind is what a notice is about. Clients branch on it.
type Kind string

// The kinds of notice.
const (
	KindDeleted          Kind = "deleted"
	KindRepealed         Kind = "repealed"
	KindNotListed        Kind = "not_listed"
	KindNotYetInForce    Kind = "not_yet_in_force"
	KindRenamed          Kind = "renamed"
	KindSuperseded       Kind = "superseded"
	KindProvisionalDate  Kind = "provisional_date_passed"
	KindRevisionBehind   Kind = "revision_behind"
	KindComposed         Kind = "composed"
	KindRepeatedNumber   Kind = "repeated_number"
	KindInSuppl          Kind = "in_suppl"
	KindNumberReassigned Kind = "number_reassigned"
	KindPending          Kind = "pending_amendment"
	KindTransitional     Kind = "transitional"
	KindReadAs           Kind = "read_as"
	KindPartialHistory   Kind = "partial_history"
	KindIncomplete       Kind = "incomplete"
)

// Link leads to a view of a law. A tool makes a suggested call of it, and the reader a URL.
type Link struct {
	View View
	// Label says what can be read there: 現行の版を読めます.
	Label string
	// Law is a law's id or name, or a revision id.
	Law string
	// Address is zero for the law as a whole.
	Address law.Address
	At      law.Day
	// From and To are the revisions of a Comparison.
	From, To law.RevisionID
}

// View is one way of showing a law or a provision.
type View uint8

// The views.
const (
	ViewText View = iota
	ViewContents
	ViewSuppl // the whole 附則 of the address
	ViewComparison
	ViewRevisions
	ViewExplanation
	ViewTransitional // the explanation's transitional rules alone
	ViewReadAs
)
