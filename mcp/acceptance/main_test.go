// Package acceptance tests the whole server on the real corpus. The tests share one mirror of the
// reference archive. HOUKI_EGOV_TEST_MIRROR names a folder in which to keep it between runs.
package acceptance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type (
	args = mcptest.Args
	want = mcptest.Want
)

// referenceDay is the date of the reference archive.
const referenceDay law.Day = "2026-03-31"

var shared struct {
	scratch string
	once    sync.Once
	dir     mirror.Dir
	err     error
}

func TestMain(m *testing.M) {
	var err error
	if shared.scratch, err = os.MkdirTemp("", "houki-egov-acceptance-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(shared.scratch) }()
	debug.SetGCPercent(300)
	m.Run()
}

// referenceMirror returns the shared mirror, which no test may change.
func referenceMirror(tb testing.TB) mirror.Dir {
	tb.Helper()
	archive := corpus.Reference(tb)
	shared.once.Do(func() {
		shared.dir = mirror.Dir(cmp.Or(os.Getenv("HOUKI_EGOV_TEST_MIRROR"), filepath.Join(shared.scratch, "mirror")))
		if _, shared.err = shared.dir.ReadState(); !errors.Is(shared.err, mirror.ErrNoMirror) {
			return
		}
		counts, err := mcptest.ImportFile(context.Background(), shared.dir, archive)
		if shared.err = err; err == nil && (counts.Upserted != 9577 || len(counts.Failures) > 0) {
			shared.err = fmt.Errorf("took in %d of 9,577 revisions: %v", counts.Upserted, counts.Failures)
		}
	})
	if shared.err != nil {
		tb.Fatal(shared.err)
	}
	return shared.dir
}

// reference returns an offline server on the shared mirror, whose today is the archive's date.
// EGov.SetToday moves its clock.
func reference(tb testing.TB) *mcptest.Rig {
	tb.Helper()
	return mcptest.Live(tb, egovtest.New(referenceDay), mcptest.Offline, mcptest.In(referenceMirror(tb)))
}
