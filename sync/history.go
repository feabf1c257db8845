package sync

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

// HistoryOptions configure DownloadHistory. The zero value of each field is the right one for users.
type HistoryOptions struct {
	Progress func(HistoryProgress) // called after each law
	// FirstBatch is the number of answers after which the first batch is published. Each batch copies
	// the store, so the next ones double, up to 16 times that.
	FirstBatch int           // 100
	Backoff    time.Duration // the first wait in an outage, which then doubles; 2 s
}

// HistoryResult is what a history download has done so far.
type HistoryResult struct {
	Laws, Texts int // fetched by this run
	// Refused is what e-Gov lists and says that it does not have. Failed is what it failed to give.
	Refused, Failed []error
	Record          mirror.Record
}

// historyDownload is one run of DownloadHistory.
type historyDownload struct {
	*Syncer
	HistoryOptions
	HistoryResult
	spool  *cache.Cache
	outage outage

	// laws are the published ones. What they and the spool hold is all the state that a download has.
	laws map[string]*mirror.Law
	// unknown are the laws of which e-Gov says that it has no history or text.
	unknown map[string]bool

	batch     []string // the laws that wait in the spool
	keys      []string // their entries
	batchSize int
}

// DownloadHistory puts every revision of every law into the mirror, the dictionary's laws first. It
// holds the write lock only while it publishes a batch, waits out outages, and after any stop goes on
// where it was. What it has published stays, whatever it returns.
func (s *Syncer) DownloadHistory(ctx context.Context, o HistoryOptions) (HistoryResult, error) {
	o.FirstBatch, o.Backoff = cmp.Or(o.FirstBatch, 100), cmp.Or(o.Backoff, 2*time.Second)
	d := &historyDownload{Syncer: s, HistoryOptions: o, unknown: map[string]bool{}, batchSize: o.FirstBatch}
	err := d.run(ctx)
	return d.HistoryResult, err
}

func (d *historyDownload) run(ctx context.Context) error {
	if err := d.readMirror(); err != nil {
		return err
	}
	spool, release, err := d.openSpool()
	if err != nil {
		return err
	}
	defer release()
	d.spool = spool
	listing, err := d.Client.AllLaws(ctx, "")
	if err != nil {
		return err
	}
	register := mirror.NewRegister(listing)
	failed, err := d.fetchLaws(ctx, d.due(register), len(register))
	if err == nil && len(failed) > 0 { // they get a second chance, after all the others
		d.Failed = nil
		_, err = d.fetchLaws(ctx, failed, len(register))
	}
	if err != nil {
		return err
	}
	return d.finish(ctx, register)
}

func (d *historyDownload) readMirror() error {
	state, store, err := d.Dir.OpenCurrent()
	if err != nil {
		return err
	}
	laws, err := store.Laws()
	d.Record, d.laws = state.Record, byID(laws)
	return errors.Join(err, store.Close())
}

// due returns the laws that are still to fetch: the dictionary's, then those in force, Acts first.
func (d *historyDownload) due(register []mirror.Registered) []mirror.Registered {
	due := slices.DeleteFunc(slices.Clone(register), func(e mirror.Registered) bool {
		l := d.laws[e.ID]
		return l != nil && d.Record.HasWholeHistory(l)
	})
	rank := func(e mirror.Registered) int {
		switch {
		case inDictionary(e.ID):
			return 0
		case e.Status.Ended(lastDay):
			return 3
		case e.Type.Is(law.Act):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(due, func(a, b mirror.Registered) int { return rank(a) - rank(b) })
	return due
}

func inDictionary(lawID string) bool {
	_, ok := abbrev.ByID(lawID)
	return ok
}

// fetchLaws fetches and publishes the laws that are due, of so many in all. It returns those that failed.
func (d *historyDownload) fetchLaws(ctx context.Context, due []mirror.Registered, total int) (failed []mirror.Registered, err error) {
	estimate := newEstimate(due, total, d.Now().Add(-d.outage.waited))
	for i := range due {
		before := d.outage.requests
		err := d.fetchLaw(ctx, due[i].ID)
		if failedAlone(err) {
			d.Failed = append(d.Failed, fmt.Errorf("%s: %w", due[i].Title, err))
			failed = append(failed, due[i])
		} else if err != nil {
			return nil, err
		}
		if len(d.keys) >= d.batchSize {
			if err := d.publishIfFree(ctx); err != nil {
				return nil, err
			}
		}
		if d.Progress != nil {
			d.Progress(estimate.after(&due[i], d.outage.requests-before, d.Now().Add(-d.outage.waited)))
		}
	}
	_, err = whenFree(ctx, func() (Result, error) { return Result{}, d.publish(ctx) })
	return failed, err
}

// fetchLaw spools a law's history and the texts that the mirror lacks, and adds the law to the batch.
func (d *historyDownload) fetchLaw(ctx context.Context, lawID string) error {
	history, on, err := d.fetchHistory(ctx, lawID)
	if history == nil {
		return err
	}
	l := cmp.Or(d.laws[lawID], &mirror.Law{ID: lawID})
	keys := []string{cache.HistoryKey(lawID)}
	revisions := describeHistory(history, on, d.Record.NewestFull())
	var failed error
	for i, said := range revisions {
		if !said.needsText(l) {
			continue
		}
		keys = append(keys, cache.XMLKey(said.ID))
		err := d.fetchText(ctx, said.ID)
		switch {
		case refused(err):
			d.Refused = append(d.Refused, err)
			d.unknown[lawID] = d.unknown[lawID] || i == 0 && said.past && len(l.Revisions) == 0
		case failedAlone(err):
			failed = err
		case err != nil:
			return err
		}
	}
	if failed != nil { // what has arrived stays in the spool
		return failed
	}
	d.batch, d.keys = append(d.batch, lawID), append(d.keys, keys...)
	d.Laws++
	return nil
}

// fetchHistory returns a law's history from the spool or e-Gov, or nil if e-Gov has none.
func (d *historyDownload) fetchHistory(ctx context.Context, lawID string) (*egov.History, law.Day, error) {
	if history, on := cachedHistory(d.spool, lawID); history != nil && on >= d.Record.KnownSince() {
		return history, on, nil
	}
	var history *egov.History
	err := d.ask(ctx, func() (err error) {
		history, err = d.Client.Revisions(ctx, lawID)
		return err
	})
	if refused(err) {
		d.Refused, d.unknown[lawID] = append(d.Refused, err), true
		return nil, "", nil
	} else if err != nil {
		return nil, "", err
	}
	data, err := json.Marshal(history)
	if err = cmp.Or(err, d.spool.Pin(cache.HistoryKey(lawID), data)); err != nil {
		return nil, "", err
	}
	history, on := cachedHistory(d.spool, lawID)
	return history, on, nil
}

func (d *historyDownload) fetchText(ctx context.Context, id law.RevisionID) error {
	if _, spooled := d.spool.Peek(cache.XMLKey(id)); spooled {
		return nil
	}
	return d.ask(ctx, func() error {
		data, err := d.Client.LawData(ctx, string(id), "")
		if err != nil {
			return err
		}
		d.Texts++
		return d.spool.Pin(cache.XMLKey(id), data.XML)
	})
}

// publishIfFree leaves the batch for later if another process is writing.
func (d *historyDownload) publishIfFree(ctx context.Context) error {
	if err := d.publish(ctx); !errors.Is(err, mirror.ErrBusy) {
		return err
	}
	return nil
}

// publish moves the batch from the spool into the mirror.
func (d *historyDownload) publish(ctx context.Context) error {
	if len(d.batch) == 0 {
		return nil
	}
	_, err := d.publishBatch(ctx, func(r *run) error {
		r.readClock()
		return r.takeHistories(ctx, d.spool, d.batch)
	})
	if err != nil {
		return err
	}
	for _, key := range d.keys {
		d.spool.Remove(key)
	}
	d.batch, d.keys, d.batchSize = nil, nil, min(2*d.batchSize, 16*d.FirstBatch)
	return d.readMirror()
}

// finish records that every law has its history, if the mirror itself shows that.
func (d *historyDownload) finish(ctx context.Context, register []mirror.Registered) error {
	if len(d.Failed) > 0 {
		return fmt.Errorf("%d 法令の履歴を取得できませんでした", len(d.Failed))
	}
	result, err := whenFree(ctx, func() (Result, error) {
		return d.publishBatch(ctx, func(r *run) error { return d.markComplete(r, register) })
	})
	if err != nil {
		return err
	}
	d.Record = result.Record
	return os.RemoveAll(d.spoolPath("answers"))
}

func (d *historyDownload) markComplete(r *run, register []mirror.Registered) error {
	laws, err := r.lawsByID()
	if err != nil {
		return err
	}
	var oldest law.Day
	for i := range register {
		entry := &register[i]
		switch l := laws[entry.ID]; {
		case d.unknown[entry.ID]:
		case l == nil || l.History.On < r.Record.KnownSince():
			return fmt.Errorf("%s の履歴がミラーに入っていません。途中でミラーが戻されたか、e-Gov が古い履歴を返しました", entry.Title)
		default:
			oldest = min(cmp.Or(oldest, lastDay), l.History.On)
		}
	}
	r.Record.HistoriesOn = max(r.Record.HistoriesOn, oldest)
	return nil
}
