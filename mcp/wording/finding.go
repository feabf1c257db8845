package wording

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Finding is a verdict on a citation, in words. Unlike the verdict, it does not keep its law in memory.
type Finding struct {
	Status verify.Status
	Ground verify.Ground
	// Suspect says that the writer should look at it again.
	Suspect bool
	Reason  Problem
	Notices []Notice
	// Candidates are the laws that may have been meant.
	Candidates []source.Listed

	// Law is nil if the citation was checked in none.
	Law *LawRead
	// Address is the provision as cited, and Now is where it stands if it has moved.
	Address law.Address
	Now     *law.Address
	Caption string
	// Correction is the citation to write instead, or "".
	Correction      string
	Guessed, Quoted bool
}

// LawRead is the text of a law that was read.
type LawRead struct {
	source.Listed
	Revision   law.RevisionID
	EnforcedOn law.Day
	Basis      mirror.Basis
	Origin     source.Origin
}

// FindingOf words a verdict. coreOnly is as in Notices.
func FindingOf(v verify.Verdict, coreOnly bool) Finding {
	f := Finding{
		Status: v.Status, Ground: v.Ground, Suspect: v.Suspect(), Reason: reason(v), Notices: verdictNotices(v, coreOnly),
		Candidates: v.Laws[:min(len(v.Laws), MaxAlternatives)], Address: v.Address(), Correction: correction(v), Quoted: v.Quoted,
	}
	text := v.Text
	if text == nil || v.Guessed && v.Status == verify.Ambiguous {
		return f
	}
	f.Law = &LawRead{text.Identity.Listed, text.Revision.ID, text.Revision.Date(), text.Basis, text.Origin}
	f.Guessed = v.Guessed
	if v.Found.Provision != nil {
		f.Caption = strings.Clone(law.Caption(v.Found.Provision))
	}
	if v.Status == verify.Moved {
		f.Now = new(*v.Correction)
	}
	return f
}

// verdictNotices words what else there is to say about a citation and its law.
func verdictNotices(v verify.Verdict, coreOnly bool) []Notice {
	var notices []Notice
	for _, r := range v.Reassigned {
		notices = append(notices, Reassigned(v.Text, r))
	}
	switch {
	case v.Notes == nil, v.Guessed && v.Status == verify.Ambiguous:
		return nil
	case v.Notes.Found.Node == nil:
		return LawNotices(v.Notes.Law)
	}
	return append(notices, Notices(*v.Notes, coreOnly)...)
}

// correction writes the citation that one should be replaced with, or "" if none is known.
func correction(v verify.Verdict) string {
	if v.Correction == nil || v.Guessed && v.Status == verify.Ambiguous {
		return ""
	}
	corrected := *v.Correction
	if corrected.Suppl > 0 && corrected.Suppl == v.Text.OwnSuppl() {
		corrected.Suppl = law.OwnSuppl
	}
	if v.Claim.Paragraph == 0 && v.Ground != verify.JoinedDigits && corrected.Paragraph == 1 && corrected.Item != "" {
		corrected.Paragraph = 0 // the writer left it out too
	}
	return strings.TrimSpace(v.Claim.Name) + corrected.Label()
}
