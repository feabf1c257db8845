package index

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// maxWorkers leaves cores for other calls.
const maxWorkers = 4

// inParallel calls do for 0 to count-1, with at most that many workers. Each has a number, from 0, by
// which it can keep scratch memory. The caller is one of them: a job here may take less than waking a
// thread does. If a worker panics, the caller panics with that worker's stack once all have stopped.
func inParallel(workers, count int, do func(worker, i int) error) error {
	var taken atomic.Int64
	var errs [maxWorkers]error
	var panics [maxWorkers]string
	work := func(worker int) {
		defer func() {
			taken.Store(int64(count)) // after a failure, the others stop too
			if cause := recover(); cause != nil {
				panics[worker] = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		for errs[worker] == nil {
			i := int(taken.Add(1)) - 1
			if i >= count {
				return
			}
			errs[worker] = do(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(count, workers, runtime.GOMAXPROCS(0)); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if cause := cmp.Or(panics[:]...); cause != "" {
		panic(cause)
	}
	return cmp.Or(errs[:]...)
}
