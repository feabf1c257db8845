package query

import (
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Provable reports whether the mirror can prove the text of those laws, or of all laws if there are none,
// on a day, which is "" for today. The session must have a mirror.
func Provable(s *source.Session, at law.Day, lawIDs []string) bool {
	record := s.Mirror.Record
	if at == "" || at >= record.DataDate() || record.Covers(at) {
		return true
	}
	for _, id := range lawIDs {
		l, err := s.Mirror.Law(id)
		if err != nil || record.Select(l, s.When(at)).Standing == mirror.Unproven {
			return false
		}
	}
	return len(lawIDs) > 0
}
