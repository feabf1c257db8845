package durable_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

func TestWriteLeavesOneWholeFile(t *testing.T) {
	long, failure := strings.Repeat("new", 100_000), errors.New("failed")
	for _, tc := range []struct {
		name, want string
		err        error
	}{{"success", long, nil}, {"failure", "old", failure}} {
		t.Run(tc.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "state")
			if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			err := durable.Write(path, func(w io.Writer) error {
				_, _ = io.WriteString(w, long)
				if got, _ := os.ReadFile(path); string(got) != "old" {
					t.Error("a reader saw an unfinished write")
				}
				if files, _ := os.ReadDir(dir); !durable.IsTemp(files[0].Name()) || durable.IsTemp(files[1].Name()) {
					t.Errorf("IsTemp does not tell %v apart", files)
				}
				return tc.err
			})
			got, _ := os.ReadFile(path)
			files, _ := os.ReadDir(dir)
			if !errors.Is(err, tc.err) || string(got) != tc.want || len(files) != 1 {
				t.Errorf("error %v, %d bytes, files %v", err, len(got), files)
			}
		})
	}
}

func TestMissingFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "missing")
	for _, err := range []error{durable.SyncDir(dir), durable.Write(filepath.Join(dir, "f"), func(io.Writer) error { return nil })} {
		if !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}
