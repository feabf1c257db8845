package main

import (
	"runtime/debug"

	"github.com/houki-egov/houki-egov-mcp/cmd/houki-egov-mcp/collector"
)

// writingPercent is GOGC while the mirror is written, where the user has not chosen one.
const writingPercent = 400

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
		debug.SetMemoryLimit(limit)
		if ours {
			debug.SetGCPercent(collector.UsualPercent)
		}
	}
}
