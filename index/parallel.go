package index

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// maxWorkers leaves cores for other calls.
const maxWorkers = 4

// inParallel calls do for 0 to count-1, with at most that many workers. Each has a number, from 0, by
// which it can keep scratch memory. The caller is one of them: a job here may take less than waking a
// thread does.
func inParallel(workers, count int, do func(worker, i int) error) error {
	var taken atomic.Int64
	var errs [maxWorkers]error
	work := func(worker int) {
		defer mirror.Guard(&errs[worker])()
		for errs[worker] == nil {
			i := int(taken.Add(1)) - 1
			if i >= count {
				return
			}
			errs[worker] = do(worker, i)
		}
		taken.Store(int64(count)) // the others stop too
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(count, workers, runtime.GOMAXPROCS(0)); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return cmp.Or(errs[:]...)
}
