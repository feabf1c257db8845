package index

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWorkersPanicReachesTheCallerWithItsStack(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "a mistake in ranking") || !strings.Contains(cause, "parallel_test.go") {
			t.Errorf("the caller saw %s", cause)
		}
	}()
	_ = inParallel(maxWorkers, 100, func(_, i int) error {
		if i == 50 {
			panic("a mistake in ranking")
		}
		return nil
	})
}
