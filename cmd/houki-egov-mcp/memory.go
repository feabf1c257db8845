package main

import (
	"runtime"
	"runtime/debug"
)

// The values of GOGC, where the user has not chosen one.
const (
	usualPercent   = 100
	writingPercent = 400
	// startingPercent raises the heap at which the collector first runs from 4 MB to 48 MB.
	startingPercent = 1200
)

// tuneMemory trades memory for speed up to a heap of under 1 GB, unless the user has chosen
// otherwise, and returns the function that gives the memory back.
func (a *app) tuneMemory() (restore func()) {
	limit, ours := debug.SetMemoryLimit(-1), a.Getenv("GOGC") == ""
	if a.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(900 << 20)
	}
	if ours {
		debug.SetGCPercent(writingPercent)
	}
	return func() {
		if debug.SetMemoryLimit(limit); ours {
			debug.SetGCPercent(usualPercent)
		}
	}
}

// delayFirstCollection spares a process's first search the collections of a heap that is only growing.
// After the first one, the collector runs as usual.
func delayFirstCollection() {
	debug.SetGCPercent(startingPercent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		if now := debug.SetGCPercent(usualPercent); now != startingPercent { // a sync has begun
			debug.SetGCPercent(now)
		}
	}, struct{}{})
}
