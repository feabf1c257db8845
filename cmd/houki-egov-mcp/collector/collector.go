// Package collector delays the garbage collector's first run, so that neither a process's start nor its
// first search pays for collecting a heap that is only growing.
//
// It acts when it is imported. Go initialises packages in the order of their paths, so this one comes before
// the libraries whose own initialisation would set the collector off.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
)

// UsualPercent is Go's own GOGC.
const UsualPercent = 100

// startingPercent raises the heap at which the collector first runs from 4 MB to 48 MB.
const startingPercent = 1200

func init() {
	if os.Getenv("GOGC") == "" {
		delayFirstCollection()
	}
}

// delayFirstCollection sets startingPercent until the first collection has ended.
func delayFirstCollection() {
	debug.SetGCPercent(startingPercent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		if now := debug.SetGCPercent(UsualPercent); now != startingPercent { // a sync has begun
			debug.SetGCPercent(now)
		}
	}, struct{}{})
}
