package history

import (
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Standing returns a law's condition today, by the mirror's record and by its history, which may be newer.
func Standing(h *source.History, today law.Day) mirror.Standing {
	standing := h.Identity.Standing
	for _, info := range h.Revisions {
		switch {
		case info.ID != string(h.Current) || standing == mirror.Repealed:
		case info.Ended():
			standing = mirror.Repealed
		case info.Enforced > today:
			standing = mirror.NotYetInForce
		}
	}
	return standing
}
