package sync

import (
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// HistoryProgress is how far a history download is.
type HistoryProgress struct {
	// Done of Total laws have been fetched, by this run or before it.
	Done, Total int
	// Left estimates the time to the end.
	Left time.Duration
}

// estimate predicts the rest of a history download. The dictionary's laws come first and are amended
// far more often than the others, so each kind has its own average.
type estimate struct {
	began            time.Time
	done, total      int
	dictionary, rest tally
}

// tally counts the laws of one kind, and the requests that they took.
type tally struct{ left, done, requests int }

// e-Gov has about 49,000 revisions of 9,500 laws, and a law takes one request and one for each
// revision that the mirror lacks. That guess counts for as much as a few laws that were measured.
const (
	guessedRequests = 5
	guessWeight     = 5
)

func (t tally) requestsLeft() float64 {
	return float64(t.left) * float64(t.requests+guessWeight*guessedRequests) / float64(t.done+guessWeight)
}

func newEstimate(due []mirror.Registered, total int, now time.Time) *estimate {
	e := &estimate{began: now, done: total - len(due), total: total}
	for i := range due {
		e.kindOf(&due[i]).left++
	}
	return e
}

func (e *estimate) kindOf(l *mirror.Registered) *tally {
	if inDictionary(l.ID) {
		return &e.dictionary
	}
	return &e.rest
}

// after counts a law that took so many requests.
func (e *estimate) after(l *mirror.Registered, requests int, now time.Time) HistoryProgress {
	kind := e.kindOf(l)
	kind.left--
	e.done++
	if requests > 0 { // a law that was in the spool says nothing of the others
		kind.done++
		kind.requests += requests
	}
	// The first requests go without a pause, so the time of one also starts from a guess: the rate limit.
	const guessedTime, weight = 550 * time.Millisecond, 10
	each := (now.Sub(e.began) + weight*guessedTime) / time.Duration(e.dictionary.requests+e.rest.requests+weight)
	left := float64(each) * (e.dictionary.requestsLeft() + e.rest.requestsLeft())
	return HistoryProgress{Done: e.done, Total: e.total, Left: time.Duration(left)}
}
