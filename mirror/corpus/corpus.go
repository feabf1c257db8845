// Package corpus gives tests real e-Gov data, which is not part of the project. A test that holds for
// any laws takes an all_xml.zip that the developer names. One that expects fixed values needs the
// snapshots in the folder "shared" beside the repository. Without its data, a test skips and says why.
package corpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// ArchiveVariable names any all_xml.zip from e-Gov's bulk download, for tests and benchmarks.
const ArchiveVariable = "HOUKI_EGOV_TEST_ARCHIVE"

// Any returns the path of a full archive of real laws, of any date: the one that ArchiveVariable names,
// or else the reference archive. With -short, the test is skipped.
func Any(tb testing.TB) string {
	tb.Helper()
	path := os.Getenv(ArchiveVariable)
	if path == "" {
		need(tb, packer, "needs real laws: set "+ArchiveVariable+" to the absolute path of an all_xml.zip from e-Gov's bulk download")
		return Reference(tb)
	}
	skipIfShort(tb)
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		tb.Fatalf("%s must be the absolute path of an all_xml.zip, and is %s", ArchiveVariable, path)
	}
	return path
}

// packer is the script in the shared folder that packs the snapshots as e-Gov does.
const packer = "corpus/make-archive"

func skipIfShort(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("reads the whole corpus, and -short is set")
	}
}

// Path returns the path of a file in the shared folder. Without one it skips the test or, if
// HOUKI_EGOV_REQUIRE_CORPUS is set, fails it.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	return need(tb, name, "needs ../shared/"+name+", recorded data that is not part of the repository")
}

func need(tb testing.TB, name, why string) string {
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
		tb.Skip(why)
	}
	return path
}

// Reference returns the path of the reference archive: every law as of 2026-03-31.
func Reference(tb testing.TB) string { return Archive(tb, "full", "2026-03-31") }

// Archive returns the path of a "full" or "day" zip of the real laws. It is packed once and kept in
// the temporary folder. With -short, the test is skipped.
func Archive(tb testing.TB, kind, day string) string {
	tb.Helper()
	script := need(tb, packer, "expects the laws of "+day+" from ../shared/corpus, for which no other all_xml.zip can stand in")
	skipIfShort(tb)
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
