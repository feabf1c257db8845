package sync

import (
	"fmt"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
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

// mayBeTheClock reports whether a wrong clock can explain a data date after today: one that is slow
// now, or one that was fast when format 1 recorded days to come as quiet.
func (r *run) mayBeTheClock() bool {
	return r.Record.WrongClock || slices.Contains(r.Record.Quiet, r.Record.DataDate())
}

// forgetTheFuture takes back what was recorded by a fast clock, so that those days are asked for again.
func (r *run) forgetTheFuture() error {
	if !r.clockRead || !slices.ContainsFunc(r.Record.Quiet, func(day law.Day) bool { return day >= r.today }) {
		return nil
	}
	r.Observer.Warn(fmt.Errorf("進んだ時計で同期した記録（%s まで）があります。全件の zip の日付 %s から確かめ直します", r.Record.DataDate(), r.Record.NewestFull()))
	r.Record.ForgetDays()
	laws, err := r.laws()
	if err != nil {
		return err
	}
	for _, l := range laws {
		if l.History.On > r.today {
			l.History = mirror.History{}
		}
		l.Status.On = min(l.Status.On, r.today)
		if err := r.draft.PutLaw(l); err != nil {
			return err
		}
	}
	return nil
}
