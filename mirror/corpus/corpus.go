// Package corpus gives tests the real e-Gov data in the folder "shared" beside the repository. That
// data is not part of the project, so a test that needs it skips where it is absent.
package corpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// Path returns the path of a file in the shared folder. Without one it skips the test or, if
// HOUKI_EGOV_REQUIRE_CORPUS is set, fails it.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root, err := os.Getwd()
	for err == nil && root != filepath.Dir(root) {
		if _, missing := os.Stat(filepath.Join(root, "go.mod")); missing == nil {
			break
		}
		root = filepath.Dir(root)
	}
	path := filepath.Join(filepath.Dir(root), "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil && os.Getenv("HOUKI_EGOV_REQUIRE_CORPUS") != "" {
		tb.Fatalf("the real corpus is required: %v", err)
	} else if err != nil {
		tb.Skipf("needs the real corpus in ../shared: %v", err)
	}
	return path
}

// Reference returns the path of the reference archive: every law as of 2026-03-31.
func Reference(tb testing.TB) string { return Archive(tb, "full", "2026-03-31") }

// Archive returns the path of a "full" or "day" zip of the real laws. It is packed once and kept in
// the temporary folder. With -short, the test is skipped.
func Archive(tb testing.TB, kind, day string) string {
	tb.Helper()
	script := Path(tb, "corpus/make-archive")
	if testing.Short() {
		tb.Skip("reads the whole corpus, and -short is set")
	}
	dir := filepath.Join(os.TempDir(), "houki-egov-corpus")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		tb.Fatal(err)
	}
	path := filepath.Join(dir, kind+"-"+day+".zip")
	lock := flock.New(path + ".lock") // packages are tested in parallel
	if err := lock.Lock(); err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if out, err := exec.CommandContext(tb.Context(), "python3", script, kind, day, path+".part").CombinedOutput(); err != nil {
		tb.Fatalf("make-archive: %v\n%s", err, out)
	}
	if err := os.Rename(path+".part", path); err != nil {
		tb.Fatal(err)
	}
	return path
}
