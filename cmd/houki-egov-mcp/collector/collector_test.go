package collector

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(UsualPercent))
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	delayFirstCollection()
	for range 10_000 { // the cleanup runs on a goroutine of its own
		runtime.GC()
		if metrics.Read(percent); percent[0].Value.Uint64() == UsualPercent {
			return
		}
	}
	t.Errorf("GOGC stays at %d", percent[0].Value.Uint64())
}
