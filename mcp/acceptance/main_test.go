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

var own struct {
	once sync.Once
	err  error
}

// anyMirror returns a mirror of corpus.Any, for tests that hold for the laws of any day.
func anyMirror(tb testing.TB) mirror.Dir {
	tb.Helper()
	archive := corpus.Any(tb)
	if os.Getenv(corpus.ArchiveVariable) == "" {
		return referenceMirror(tb)
	}
	dir := mirror.Dir(filepath.Join(shared.scratch, "own"))
	own.once.Do(func() { _, own.err = mcptest.ImportFile(context.Background(), dir, archive) })
	if own.err != nil {
		tb.Fatal(own.err)
	}
	return dir
}

// anyLaws returns an offline server on anyMirror, whose today is the archive's date.
func anyLaws(tb testing.TB) *mcptest.Rig {
	tb.Helper()
	dir := anyMirror(tb)
	state, err := dir.ReadState()
	if err != nil {
		tb.Fatal(err)
	}
	return mcptest.Live(tb, egovtest.New(state.DataDate()), mcptest.Offline, mcptest.In(dir))
}

// reference returns an offline server on the shared mirror, whose today is the archive's date.
// EGov.SetToday moves its clock.
func reference(tb testing.TB) *mcptest.Rig {
	tb.Helper()
	return mcptest.Live(tb, egovtest.New(referenceDay), mcptest.Offline, mcptest.In(referenceMirror(tb)))
}
