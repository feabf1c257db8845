package egov

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zip"
)

// Limits on a zip's directory, which is held in memory. e-Gov's full zip has 21,000 entries.
const (
	maxZipEntries = 1_000_000
	// maxZipNameBytes bounds the entries' names, comments and extra fields, of up to 64 KB each.
	maxZipNameBytes = 128 << 20
)

// ErrZipDirectory marks a zip whose directory is past a limit.
var ErrZipDirectory = errors.New("zip の目録が大きすぎます")

// OpenZip reads the directory of a zip from outside, and stops with ErrZipDirectory at the first
// entry past a limit. It accepts any name, so the caller must not use one as a path.
func OpenZip(r io.ReaderAt, size int64) (*zip.Reader, error) {
	entries, nameBytes := 0, 0
	// The decoder is the reader's only hook that sees the entries one by one.
	reader, err := zip.NewReaderWithOptions(r, size, zip.ReaderOptions{NameDecoder: func(f *zip.FileHeader) error {
		entries++
		if entries > maxZipEntries {
			return fmt.Errorf("%w: 項目の数が上限の %d を超えています", ErrZipDirectory, maxZipEntries)
		}
		nameBytes += len(f.Name) + len(f.Comment) + len(f.Extra)
		if nameBytes > maxZipNameBytes {
			return fmt.Errorf("%w: 項目の名前と付加情報が合計で上限の %d MB を超えています", ErrZipDirectory, maxZipNameBytes>>20)
		}
		return nil
	}})
	if errors.Is(err, zip.ErrInsecurePath) {
		err = nil
	}
	return reader, err
}
