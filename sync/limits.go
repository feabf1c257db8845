package sync

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Limits on an archive, beside those of egov.OpenZip. e-Gov's full one has a 6 MB list and 3.6 GB of XML.
const (
	maxUnpackedBytes = 64 << 30
	maxListBytes     = 128 << 20
	maxRowBytes      = 64 << 10
	maxLines         = 2_000_000 // a spreadsheet may save its 1,048,576 rows, empty or not
	maxRows          = 250_000
	maxRowsOfALaw    = 2_000
	maxSkippedRows   = 1_000
)

// Limits on a file, beside those of package law, which parses one provision at a time.
const (
	// maxNumberings bounds the words 条, 項 and 号: each may become a reference of some 500 bytes.
	maxNumberings = 1_000_000
	// smallFileBytes is too little to pass a limit or fill memory, so such a file is not weighed.
	smallFileBytes = 2 << 20
)

// newWorkers returns a group with one worker more than there are cores, within maxWorkers.
func newWorkers(ctx context.Context) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxWorkers))
	return group, ctx
}

// room bounds what all of an update's workers hold at once to about what one file may need.
// A worker takes bytes before trees, and never the other way round.
type room struct{ bytes, trees *semaphore.Weighted }

func newRoom() room {
	return room{semaphore.NewWeighted(law.MaxXMLBytes), semaphore.NewWeighted(law.MaxElements)}
}

// forBytes waits until that much XML may be unpacked.
func (r room) forBytes(size int64) (release func()) {
	return occupy(r.bytes, min(size, law.MaxXMLBytes))
}

// forTrees waits until a file may be parsed and analysed, or refuses it with law.ErrMalformed.
func (r room) forTrees(xml string) (release func(), err error) {
	if len(xml) <= smallFileBytes {
		return func() {}, nil
	}
	elements := strings.Count(xml, "<") - strings.Count(xml, "</")
	if elements > law.MaxElements {
		return nil, fmt.Errorf("%w: 要素の数が上限の %d を超えています", law.ErrMalformed, law.MaxElements)
	}
	numberings := strings.Count(xml, "条") + strings.Count(xml, "項") + strings.Count(xml, "号")
	if numberings > maxNumberings {
		return nil, fmt.Errorf("%w: 条・項・号の語の数が上限の %d を超えています", law.ErrMalformed, maxNumberings)
	}
	return occupy(r.trees, int64(min(elements+numberings*(law.MaxElements/maxNumberings), law.MaxElements))), nil
}

// occupy needs no context: whoever it waits for is at work on one file or law.
func occupy(s *semaphore.Weighted, n int64) (release func()) {
	_ = s.Acquire(context.Background(), n)
	return func() { s.Release(n) }
}
