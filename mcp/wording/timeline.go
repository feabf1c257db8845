package wording

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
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

// Timeline returns the notices of a provision's timeline. prefetch is the command that fetches a law's history.
func Timeline(text *source.Text, timeline history.Timeline, prefetch string) []Notice {
	var notices []Notice
	for _, r := range timeline.Reassignments {
		notices = append(notices, Reassigned(text, r))
	}
	if open := timeline.Unsettled; open != nil {
		notices = append(notices, Unsettled(open.Composition, open.Unsettled))
	}
	if len(timeline.Unseen) > 0 {
		notices = append(notices, Notice{Kind: KindPartialHistory, Message: periods(timeline.Unseen) + " の版は読めていないため、その間の改正は、" +
			"漏れているか、直後の版の改正として載っています。e-Gov にある版（おおむね " + string(mirror.HistoryBegins) + " 以降）は " + prefetch + " で取り込めます"})
	}
	return notices
}

func periods(all []mirror.Period) string {
	spans := make([]string, len(all))
	for i, p := range all {
		spans[i] = strings.TrimSpace(string(p.From) + " 〜 " + string(p.To))
	}
	return ListSome(spans)
}
