package sync

import (
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// announcer is an Observer that also tells the mirror's readers how far its first generation is.
type announcer struct {
	Observer
	writer *mirror.Writer
	last   mirror.BuildingError
}

// announcing returns the syncer to use under a writer. It is s itself once there is a mirror.
func (s *Syncer) announcing(w *mirror.Writer) *Syncer {
	if w.State.Generation != 0 {
		return s
	}
	first := *s
	first.Observer = &announcer{Observer: s.Observer, writer: w}
	return &first
}

func (a *announcer) Downloading(day law.Day, path string, bytes int64) {
	const step = 1 << 20
	if day == "" && (bytes == 0 || a.last.Bytes == 0 || bytes/step != a.last.Bytes/step) {
		a.last = mirror.BuildingError{Bytes: bytes}
		a.writer.Announce(a.last)
	}
	a.Observer.Downloading(day, path, bytes)
}

func (a *announcer) Ingesting(archive *Archive, done, total int) {
	if archive.Full && (done == 0 || done == total || done-a.last.Done >= total/100) {
		a.last.Done, a.last.Total = done, total
		a.writer.Announce(a.last)
	}
	a.Observer.Ingesting(archive, done, total)
}
