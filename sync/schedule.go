package sync

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Schedule says when the daemon syncs.
type Schedule struct{ cron cron.Schedule }

// ParseSchedule reads five cron fields, which are in JST, or a descriptor such as @daily.
func ParseSchedule(spec string) (s Schedule, err error) {
	defer func() {
		// The parser panics on a time zone with nothing after it.
		if recover() != nil || err != nil {
			err = fmt.Errorf("「分 時 日 月 曜日」の cron 式（例: '%s'）として読めないか、その日時は来ません: %s", DefaultSchedule, spec)
		}
	}()
	if s.cron, err = cron.ParseStandard(withSundayAsZero(width.Fold.String(spec))); err == nil && s.Next(time.Unix(0, 0)).IsZero() {
		err = errors.New("never due")
	}
	return s, err
}

// toSeven matches a day of the week that is 7, or a range that ends in 7, with its step.
var toSeven = regexp.MustCompile(`^(?:(\w+)-)?0?7(?:/(\d+))?$`)

// withSundayAsZero rewrites the days of the week for a parser that, unlike crontab, does not take 7.
func withSundayAsZero(spec string) string {
	fields := strings.Fields(spec)
	if len(fields) < 5 {
		return spec
	}
	days := strings.Split(fields[len(fields)-1], ",")
	for i, day := range days {
		match := toSeven.FindStringSubmatch(strings.ToLower(day))
		if match == nil {
			continue
		}
		first, err := strconv.Atoi(cmp.Or(match[1], "7"))
		if err != nil {
			first = slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, match[1])
		}
		step, _ := strconv.Atoi(cmp.Or(match[2], "1"))
		var listed []string
		for n := first; 0 <= n && n <= 7 && step > 0; n += min(step, 8) {
			listed = append(listed, strconv.Itoa(n%7))
		}
		days[i] = cmp.Or(strings.Join(listed, ","), day)
	}
	fields[len(fields)-1] = strings.Join(days, ",")
	return strings.Join(fields, " ")
}

// Next returns the first scheduled time after t.
func (s Schedule) Next(t time.Time) time.Time { return s.cron.Next(t.In(law.JST)) }
