package wording

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// CalendarNotices says what may be missing from a calendar.
func CalendarNotices(s *source.Session, c *history.Calendar) []Notice {
	var notices []Notice
	if len(c.Early) > 0 {
		notices = append(notices, Notice{Kind: KindPartialHistory, Message: fmt.Sprintf(
			"e-Gov の改正履歴が揃っているのは %s 以降で、それより前の改正には漏れがありえます（対象: %s）", source.EarliestAsOf, ListSome(c.Early))})
	}
	unproven := ListSome(c.Unproven)
	if c.Unwatched {
		unproven = "すべての法令"
	}
	if unproven != "" {
		notices = append(notices, Notice{Kind: KindPartialHistory, Message: fmt.Sprintf(
			"この期間の改正には漏れがありえます（対象: %s）。ミラーが漏れなく答えられるのは %s で、それ以外の日は、ミラーに残っている版だけを載せています。"+
				"e-Gov に接続できれば、law_names を指定した法令は改正履歴で補います", unproven, watchedDays(s.Mirror.Record))})
	}
	return notices
}

// watchedDays words the days of which a mirror has every change.
func watchedDays(record *mirror.Record) string {
	var spans []string
	for _, period := range record.Covered() {
		if period.To == record.DataDate() {
			spans = append(spans, string(period.From.Add(1))+" 以降")
		} else if period.From < period.To {
			spans = append(spans, fmt.Sprintf("%s 〜 %s", period.From.Add(1), period.To))
		}
	}
	return strings.Join(spans, "、")
}
