package mirror

import (
	"cmp"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// HeaderOf returns the names and dates that the API gives a law in one revision.
func HeaderOf(l egov.Law) law.Header {
	return law.Header{
		Title: l.Revision.Title, Kana: l.Revision.Kana, Abbrev: l.Revision.Abbrev,
		Num: l.Info.Num, Type: l.Info.Type, Promulgated: l.Info.Promulgated,
	}
}

// StatusOf returns what the API's description of a revision says about the end of its law.
func StatusOf(info egov.RevisionInfo) Status {
	if !info.Ended() {
		return Status{Repeal: info.RepealStatus}
	}
	return Status{Repeal: info.RepealStatus, RepealedOn: cmp.Or(info.RepealDate, info.Enforced), RemainInForce: info.RemainInForce}
}

// RevisionOf puts a revision, as the API described it on a day, in the mirror's terms. It reports
// false if the revision has no valid id.
func RevisionOf(l egov.Law, on law.Day) (*Revision, bool) {
	info := l.Revision
	id, ok := law.ParseRevisionID(info.ID)
	if !ok {
		return nil, false
	}
	return &Revision{ID: id, Header: HeaderOf(l), Listing: Listing{
		Flagged: id.Date() > on || info.Status == "UnEnforced", Note: info.Comment,
		Amendment: Amendment{Title: info.AmendmentLawTitle, Num: info.AmendmentLawNum, Promulgated: info.AmendmentPromulgated},
	}}, true
}
