package egov_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

// countedReader counts the bytes that are read.
type countedReader struct {
	io.ReaderAt
	bytes int
}

func (r *countedReader) ReadAt(p []byte, at int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, at)
	r.bytes += n
	return n, err
}

func TestAZipIsRefusedBeforeItsDirectoryIsRead(t *testing.T) {
	const revision = egovtest.SampleActCurrent + "/" + egovtest.SampleActCurrent + ".xml"
	for _, c := range []struct {
		entries int
		name    string
		want    string
	}{
		{1_000_000, revision, ""},
		{1_200_000, "a", "項目の数が上限の 1000000"},
		{2_500, strings.Repeat("a", 65_000), "上限の 128 MB"},
	} {
		packed := egovtest.CrowdedZip(c.entries, c.name)
		counted := &countedReader{ReaderAt: bytes.NewReader(packed)}
		opened, err := egov.OpenZip(counted, int64(len(packed)))
		if c.want == "" && (err != nil || len(opened.File) != c.entries) {
			t.Errorf("%d entries: %v", c.entries, err)
		}
		if c.want != "" && (!errors.Is(err, egov.ErrZipDirectory) || !strings.Contains(err.Error(), c.want) || counted.bytes > len(packed)*9/10) {
			t.Errorf("%d entries: %v after %d of %d bytes, want %q", c.entries, err, counted.bytes, len(packed), c.want)
		}
	}
}

func TestACrowdedZipIsNotDownloadedAgain(t *testing.T) {
	s, c := serve(t, egovtest.Sample())
	s.Fail(egovtest.Fault{Body: string(egovtest.CrowdedZip(1_000_001, "a"))})
	path := filepath.Join(t.TempDir(), "all.zip")
	d, err := c.DownloadFull(t.Context(), path, nil)
	if _, statErr := os.Stat(path); statErr == nil || d.Attempts != 1 || !strings.Contains(failure(t, err).Error(), "項目の数が上限") {
		t.Errorf("%+v, %v, file: %v", d, err, statErr)
	}
}
