package tools

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// hitStanding is what a search hit says when its text is not simply the law in force.
type hitStanding struct {
	Basis  mirror.Basis `json:"basis,omitempty"` // absent when confirmed
	Status wording.Kind `json:"status,omitempty"`
}

func standingOfHit(h query.Hit) hitStanding {
	s := hitStanding{Status: standingKinds[h.Selection.Standing]}
	if h.Selection.Basis != mirror.Confirmed {
		s.Basis = h.Selection.Basis
	}
	switch {
	case h.Selection.Unreadable != nil:
		s.Status = wording.KindIncomplete
	case h.Deleted:
		s.Status = wording.KindDeleted
	case h.Selection.Overdue != nil:
		s.Status = wording.KindProvisionalDate
	}
	return s
}

type scopedLaw struct {
	Typed string `json:"token"`
	Title string `json:"law_title"`
	ID    string `json:"law_id"`
}

func scopedLaws(laws []query.Law) (scoped []scopedLaw) {
	for _, l := range laws {
		scoped = append(scoped, scopedLaw(l))
	}
	return scoped
}

// hitsText lays out hits and notices for the command line.
func hitsText(hits []query.Hit, notices []notice) string {
	var b strings.Builder
	emphasis := strings.NewReplacer("<b>", "**", "</b>", "**", "&lt;", "<")
	for i, h := range hits {
		heading := h.Selection.Revision.Title
		if h.Place != nil {
			heading = strings.TrimSpace(heading + " " + h.Place.Label() + " " + h.Caption)
		}
		if status := standingOfHit(h).Status; status != "" {
			heading += " [" + string(status) + "]"
		}
		fmt.Fprintf(&b, "%d. %s\n   %s\n\n", i+1, heading, strings.TrimSpace(emphasis.Replace(h.Snippet)))
	}
	for _, n := range notices {
		fmt.Fprintf(&b, "> **注意** %s\n\n", n.Message)
	}
	return b.String()
}
