package egov

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// pacer lets two requests start in any window of time: one tool call can resolve a name and read a
// law without a pause. Processes that name the same file share the two.
type pacer struct {
	window time.Duration
	path   string

	mu     sync.Mutex
	starts starts
}

// starts are the times given to the last two requests, the earlier first, in Unix nanoseconds.
type starts [2]int64

// maxQueue is more than any real wait. A start beyond it was written before the clock was set back.
const maxQueue = time.Minute

func newPacer(requestsPerSecond float64, path string) *pacer {
	// The margin is for requests that are held up on the way, and so arrive closer than they left.
	const margin = 1.1
	return &pacer{window: time.Duration(2 * margin * float64(time.Second) / requestsPerSecond), path: path}
}

// wait returns when a request may start.
func (p *pacer) wait(ctx context.Context, bulk bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return sleep(ctx, time.Until(p.reserve(time.Now(), bulk)))
}

// reserve returns the first free start at or after now.
func (p *pacer) reserve(now time.Time, bulk bool) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	// One process at a time downloads zips, so it leaves the file alone unless the API is in use.
	if !bulk || time.Unix(0, p.shared()[1]).Add(p.window).After(now) {
		defer p.share()()
	}
	if time.Unix(0, p.starts[1]).Sub(now) > maxQueue {
		p.starts = starts{}
	}
	start := max(now.UnixNano(), p.starts[0]+int64(p.window), p.starts[1])
	p.starts = starts{p.starts[1], start}
	return time.Unix(0, start)
}

// shared returns the starts in the file, or none.
func (p *pacer) shared() (s starts) {
	data, _ := os.ReadFile(p.path)
	_, _ = binary.Decode(data, binary.BigEndian, &s)
	return s
}

// share locks the shared file and reads it, and returns the function that writes and unlocks it.
// Where the file cannot be used, the process paces itself alone.
func (p *pacer) share() (save func()) {
	if p.path == "" || os.MkdirAll(filepath.Dir(p.path), 0o755) != nil {
		return func() {}
	}
	// A process that is stopped while it holds the lock must not stop the others.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := flock.New(p.path + ".lock")
	if locked, _ := lock.TryLockContext(ctx, time.Millisecond); !locked {
		return func() {}
	}
	shared := p.shared()
	p.starts = starts{max(p.starts[0], shared[0]), max(p.starts[1], shared[1])}
	return func() {
		data, _ := binary.Append(nil, binary.BigEndian, p.starts) // it has a fixed size
		_ = os.WriteFile(p.path, data, 0o644)
		_ = lock.Unlock()
	}
}
