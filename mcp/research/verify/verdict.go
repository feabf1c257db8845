// Package verify checks citations against the law: those of a text, which package prose finds, and
// those of a list. It says whether a provision exists and is what the citation says it is, never
// whether it supports a claim.
package verify

import (
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// Status is the result of checking a citation.
type Status string

// The statuses.
const (
	Found           Status = "found"
	NotFound        Status = "not_found"
	Deleted         Status = "deleted"
	CaptionMismatch Status = "caption_mismatch"
	QuoteMismatch   Status = "quote_mismatch"
	Moved           Status = "moved"
	Changed         Status = "changed"
	Ambiguous       Status = "ambiguous"
	NotChecked      Status = "not_checked"
)

// Ground is why a citation has its status. Each names the fields of the Verdict that it fills in.
type Ground uint8

// The grounds that concern the law.
const (
	NoGround     Ground = iota
	NoStatute           // Claim.Kind is something that e-Gov does not hold, or nothing
	OutOfScope          // Err: the dictionary gives the name to another server
	UnknownName         // Err: no law has the name
	SharedName          // Err: several laws have it
	PartialName         // Err: it is only a part of some titles
	UnlistedName        // Err: no law at hand has it, and the list of all titles is not at hand
	LocalName           // no law has it, and it may be a town's or a company's rule
	RunInName           // Words may be a noun of the sentence, run into the name of Laws[0]
	LongerTitle         // the words before the title of Laws[0] may make it a longer one
	Topic               // it is a subject of Laws[0], such as インボイス
	OtherNumber         // the law number is not that of Laws[0], which has the name
	OtherName           // the number or id is that of Laws[0], and the name is not
	BadID               // the id has no id's form
	NoSuchLaw           // Err: e-Gov has no law of that id, or had none on that day
	Unavailable         // Err: the text could not be had
	TooManyLaws         // the text cites more laws than one call gets from e-Gov
)

// The grounds that concern the provision. They fill in Text.
const (
	BadNumber     Ground = iota + TooManyLaws + 1 // Claim.Impossible or Claim.Unreadable
	Missing                                       // Err is from package provision
	NoDivision                                    // Claim.Division
	NoArticle                                     // a paragraph or item is cited without its article
	SupplNotHeld                                  // the 附則 of Claim.SupplNumber is not in the text
	NoPart                                        // Claim.Part
	RowNotRead                                    // the item of an appendix that is a table
	JoinedDigits                                  // the last digit may be a paragraph: Correction
	Struck                                        // the provision reads 削除
	OtherCaption                                  // Words is the caption; Correction has the cited one
	OtherWords                                    // Words are not in the provision
	WordsNearby                                   // Words are in another paragraph of it
	FormerText                                    // it was checked in the text from before an amendment
	Amended                                       // Then and Trail: it is not what it was on the day of writing
	RepealedSince                                 // the law was repealed after that day
	NoTextThen                                    // Err: the text of that day could not be had
)

// Verdict is what there is to say about one citation. It keeps its law's text in memory.
type Verdict struct {
	Claim  prose.Claim
	Status Status
	Ground Ground
	Err    error
	Laws   []source.Listed // those that may have been meant
	Words  string

	// Text is the law, or nil. Found is as much of the citation as it has.
	Text  *source.Text
	Found law.Found
	// Correction is what the citation should most likely be, or nil.
	Correction *law.Address
	// Guessed says that the law was taken from the context. If the status is Ambiguous, the Ground is
	// what would be wrong were that guess right.
	Guessed bool
	// Quoted says that wording was compared and found.
	Quoted bool
	// Captioned says that the bracket after the citation was taken as a caption.
	Captioned bool

	// Notes is nil without a Text, and has only its Law if the provision is not there.
	Notes *provision.Notes
	// Reassigned are the other provisions that had the number lately.
	Reassigned []history.Reassignment
	// Then is the text on the day of writing, and Trail leads from Found, which is in it, to Text.
	Then  *source.Text
	Trail *history.Trail
}

// with returns the verdict with a status and its ground.
func (v Verdict) with(status Status, ground Ground) Verdict {
	v.Status, v.Ground = status, ground
	return v
}

// failed is with for a ground that an error explains.
func (v Verdict) failed(status Status, ground Ground, err error) Verdict {
	v.Err = err
	return v.with(status, ground)
}

// Address returns the provision as it is cited, with what the text has settled about it.
func (v Verdict) Address() law.Address {
	cited := v.Claim.Address
	if v.Found.Provision != nil {
		cited.Place, cited.Title = v.Found.Place, ""
		cited.Paragraph = max(cited.Paragraph, v.Found.Paragraph)
	} else if v.Claim.Step != 0 || v.Text == nil && cited.Num == "" && cited.Title == "" {
		return law.Address{}
	}
	return cited
}

// Suspect reports whether the writer should look at the citation again.
func (v Verdict) Suspect() bool {
	repealed := v.Status == Found && v.Notes != nil && v.Notes.Law.Condition == provision.Repealed
	return v.Status != Found && v.Status != NotChecked || len(v.Reassigned) > 0 || repealed
}
