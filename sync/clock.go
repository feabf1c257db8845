package sync

import (
	"fmt"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// clockTolerance is how far the machine's clock may be from e-Gov's without remark.
const clockTolerance = 15 * time.Minute

// readClock takes today from e-Gov's last answer. By a clock that is fast, days to come would be
// recorded as quiet, and their amendments lost.
func (r *run) readClock() {
	theirs, known := r.Client.Clock()
	if !known || r.clockRead {
		return
	}
	ours := r.Now()
	r.clockRead, r.today = true, law.DayOf(theirs)
	r.Record.WrongClock = ours.Sub(theirs).Abs() > clockTolerance
	if r.Record.WrongClock {
		const layout = "2006-01-02 15:04"
		r.Observer.Warn(fmt.Errorf("この端末の時計（%s）が e-Gov の時刻（%s）とずれています。同期は e-Gov の時刻で行いますが、日付を指定しない問い合わせは端末の日付の条文を返します。時計を合わせてください",
			ours.In(law.JST).Format(layout), theirs.In(law.JST).Format(layout)))
	}
}
