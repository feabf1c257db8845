package mcp

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// LargeInput is the size, in bytes, past which a call's input alone makes it costly. A draft of
// 200,000 characters that cites thousands of laws takes some 200 MB to verify.
const LargeInput = 16 << 10

// How many calls of each kind run at once.
const (
	largeCalls = 2
	heavyCalls = 4
)

// Queue bounds the memory of costly work by making it take turns, first come first served. Large inputs
// have a line of their own, so that a short call of a heavy tool never waits behind them. It is safe
// for concurrent use.
type Queue struct{ large, heavy *semaphore.Weighted }

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{large: semaphore.NewWeighted(largeCalls), heavy: semaphore.NewWeighted(heavyCalls)}
}

// Enter waits until heavy work on an input of that many bytes may start, or until ctx ends. Unless it
// fails, the caller must call leave when the work is done.
func (q *Queue) Enter(ctx context.Context, inputBytes int) (leave func(), err error) {
	line := q.heavy
	if inputBytes > LargeInput {
		line = q.large
	}
	if err := line.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return func() { line.Release(1) }, nil
}
