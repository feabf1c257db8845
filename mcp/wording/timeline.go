package wording

import (
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Reassigned says that a number of a text was another provision's, and where that one went.
func Reassigned(text *source.Text, r history.Reassignment) Notice {
	former := "以前の" + r.Former.Address.Label()
	if r.Former.Kind == law.Article {
		former += law.Caption(r.Former.Provision)
	}
	notice := Notice{Kind: KindNumberReassigned, Message: former + "は別の規定で、" + departures(r.Trail.Steps)}
	if r.Trail.Gone {
		notice.See = ReadRevision(r.Before, r.Former.Address)
		return notice
	}
	end := r.Trail.End.Address
	notice.See = &Link{Label: "移った先の" + end.Label() + "を読めます", Law: string(text.Identity.Revision), Address: end, At: text.At}
	if notice.See.Law == "" {
		notice.See.Law = text.Identity.ID
	}
	return notice
}
