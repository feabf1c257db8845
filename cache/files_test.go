package cache_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

func TestNames_SPEC_EGOV_GET_ATTACHMENT_005(t *testing.T) {
	files := cache.Files{Dir: t.TempDir()}
	for name, want := range map[string]string{
		"../../etc/passwd": "passwd", `..\..\x.pdf`: "x.pdf", "...": "file", "": "file", "a b/c:d.pdf": "c_d.pdf",
		"様式ーその１.pdf": "様式ーその_.pdf", ".saved.json": "saved.json", "a\x00\n\xff": "a___", "a.": "a",
		"nul": "_nul", "COM1.tar.gz": "_COM1.tar.gz", "console.pdf": "console.pdf",
		strings.Repeat("法", 300) + ".pdf": strings.Repeat("法", 65) + ".pdf",
	} {
		saved, err := files.Save(name, name, []byte(name))
		got, _ := os.ReadFile(saved.Path)
		if err != nil || saved.Path != filepath.Join(files.Dir, want, want) || string(got) != name || saved.Bytes != int64(len(name)) {
			t.Errorf("%q: %+v, %v", name, saved, err)
		}
	}
}

func TestRefusalsWriteNothing_SPEC_EGOV_GET_ATTACHMENT_027(t *testing.T) {
	files := cache.Files{Dir: t.TempDir()}
	_, err := files.Save("a", "big", make([]byte, egov.MaxFileBytes+1))
	if e, ok := errors.AsType[*cache.TooLargeError](err); !ok || e.Bytes != 52_428_801 {
		t.Errorf("too large: %v", err)
	}
	if left, _ := os.ReadDir(files.Dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestLinkedFolderIsRefused(t *testing.T) {
	files, outside := cache.Files{Dir: t.TempDir()}, t.TempDir()
	if err := os.Symlink(outside, filepath.Join(files.Dir, "link")); err != nil {
		t.Skip(err)
	}
	_, err := files.Save("link", "a", []byte("text"))
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("wrote %v, %v", left, err)
	}
}

func TestCapRemovesOnlyItsOwnOldestFiles(t *testing.T) {
	files := cache.Files{Dir: t.TempDir(), MaxTotalBytes: 25}
	save := func(files cache.Files, folder string) {
		if _, err := files.Save(folder, "f", []byte("ten bytes.")); err != nil {
			t.Error(err)
		}
	}
	folders := func() (names []string) {
		paths, _ := filepath.Glob(filepath.Join(files.Dir, "[^.]*"))
		for _, path := range paths {
			names = append(names, filepath.Base(path))
		}
		return names
	}
	save(cache.Files{Dir: files.Dir}, "users")
	save(files, "edited")
	if err := os.WriteFile(filepath.Join(files.Dir, "edited", "f"), []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"a", "b", "a", "c"} {
		save(files, folder)
	}
	if got := strings.Join(folders(), " "); got != "a c edited users" {
		t.Errorf("left %s", got)
	}
	var callers sync.WaitGroup
	for i := range 16 {
		callers.Go(func() { save(files, strconv.Itoa(i)) })
	}
	callers.Wait()
	if got := folders(); len(got) != 4 {
		t.Errorf("left %v", got)
	}
}
