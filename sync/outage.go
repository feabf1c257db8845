package sync

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// ErrLongOutage ends a history download that has waited for e-Gov as long as it will.
var ErrLongOutage = errors.New("e-Gov の障害が続いています")

const (
	// The waits of an outage double from HistoryOptions.Backoff to 128 times that: by default about
	// four minutes. It is given up after twelve hours of those, since maintenance can take all night.
	maxDoublings = 7
	maxWaits     = 175
)

// outage is what a history download has seen of e-Gov's health.
type outage struct {
	requests int // all so far
	failures int // since the last answer
	waits    int // since the last answer
	waited   time.Duration
}

// refused reports whether e-Gov has answered that it has no such thing, or the thing is past a limit.
func refused(err error) bool {
	failure, remote := errors.AsType[*egov.Error](err)
	return remote && (egov.CodeOf(err) != "" || failure.Kind == egov.TooLarge)
}

// failedAlone reports whether ask has failed in a way that need not stop other requests.
func failedAlone(err error) bool {
	_, remote := errors.AsType[*egov.Error](err)
	return remote && !errors.Is(err, ErrLongOutage)
}

// ask makes a request, and repeats it after an outage. It returns a failure that is that request's
// own: one that happens while e-Gov answers others.
func (d *historyDownload) ask(ctx context.Context, request func() error) error {
	d.outage.requests++
	for {
		err := request()
		if _, remote := errors.AsType[*egov.Error](err); !remote || refused(err) {
			d.outage.failures, d.outage.waits = 0, 0
			return err
		}
		d.outage.failures++
		_, probeErr := d.Client.WithoutRetries().Laws(ctx, egov.Query{Limit: 1})
		if probeErr == nil && d.outage.failures < maxFailuresInARow {
			return err
		}
		// Failures in a row may be an outage of one endpoint, so they are slowed down too.
		if stop := d.waitOut(ctx, err); stop != nil {
			return stop
		}
		if probeErr == nil {
			return err
		}
		d.outage.failures = 0
	}
}

// waitOut publishes what has been fetched, and waits a little longer than last time.
func (d *historyDownload) waitOut(ctx context.Context, cause error) error {
	if err := d.publishIfFree(ctx); err != nil {
		return err
	}
	if d.outage.waits == maxWaits {
		return fmt.Errorf("%w: %w", ErrLongOutage, cause)
	}
	wait := d.Backoff << min(d.outage.waits, maxDoublings)
	d.outage.waits++
	d.outage.waited += wait
	d.Observer.Warn(fmt.Errorf("%.0f 秒待ってから続けます: %w", wait.Seconds(), cause))
	return pause(ctx, wait)
}
