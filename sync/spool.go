package sync

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// ErrHistoryRunning means that another process is downloading the history.
var ErrHistoryRunning = errors.New("別のプロセスが、このミラーに全履歴をダウンロードしています")

// lockPoll is how often a lock that is waited for is tried.
const lockPoll = 100 * time.Millisecond

// spoolPath names a file in the folder that holds what a history download has fetched and not yet
// published. It is beside the generations, where no cache cleaner goes.
func (s *Syncer) spoolPath(name string) string { return filepath.Join(string(s.Dir), "incoming", name) }

// openSpool claims the spool for one process. Each answer goes there as it arrives, so a kill loses
// at most the one in flight.
func (s *Syncer) openSpool() (spool *cache.Cache, release func(), err error) {
	if err := os.MkdirAll(s.spoolPath(""), 0o755); err != nil {
		return nil, nil, fmt.Errorf("ミラーに書き込めません: %w", err)
	}
	lock := flock.New(s.spoolPath("download.lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, nil, fmt.Errorf("ミラーに書き込めません: %w", err)
	} else if !locked {
		return nil, nil, ErrHistoryRunning
	}
	now := func() time.Time {
		if theirs, known := s.Client.Clock(); known {
			return theirs
		}
		return s.Now()
	}
	return cache.New(s.spoolPath("answers"), cache.Options{Now: now}), func() { _ = lock.Unlock() }, nil
}

// publishingLock is held by a history download whenever it holds the write lock.
const publishingLock = "publishing.lock"

// lock takes the write lock. It waits for a history download that is publishing a batch, which would
// otherwise fail a daily sync every so often, and for no other writer.
func (s *Syncer) lock(ctx context.Context) (*mirror.Writer, error) {
	w, err := s.Dir.Lock()
	if !errors.Is(err, mirror.ErrBusy) || s.publishing {
		return w, err
	}
	gate := flock.New(s.spoolPath(publishingLock), flock.SetFlag(os.O_RDWR))
	if locked, _ := gate.TryLockContext(ctx, lockPoll); !locked {
		return nil, errors.Join(err, ctx.Err())
	}
	defer func() { _ = gate.Unlock() }()
	return s.Dir.Lock()
}

// publishBatch is write for a history download.
func (s *Syncer) publishBatch(ctx context.Context, change func(*run) error) (Result, error) {
	gate := flock.New(s.spoolPath(publishingLock))
	if _, err := gate.TryLockContext(ctx, lockPoll); err != nil {
		return Result{}, err
	}
	defer func() { _ = gate.Unlock() }()
	publisher := *s
	publisher.publishing = true
	return publisher.write(ctx, false, change)
}

// writeWhenFree is write that waits for any other writer.
func (s *Syncer) writeWhenFree(ctx context.Context, change func(*run) error) (Result, error) {
	return whenFree(ctx, func() (Result, error) { return s.write(ctx, false, change) })
}

// whenFree repeats an operation for as long as the mirror is busy.
func whenFree(ctx context.Context, operation func() (Result, error)) (Result, error) {
	for {
		result, err := operation()
		if !errors.Is(err, mirror.ErrBusy) {
			return result, err
		}
		if err := pause(ctx, lockPoll); err != nil {
			return result, err
		}
	}
}

// pause waits, or fails when the context ends.
func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
