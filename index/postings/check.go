package postings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// Check verifies that every byte of the index's segments is as it was written.
func (ix *Index) Check() error {
	var errs []error
	for _, s := range ix.segments {
		if file, ok := s.Segment.(segmentapi.PersistedSegment); ok {
			if err := checkSegment(file.Path()); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", file.Path(), err))
			}
		}
	}
	return errors.Join(errs...)
}

// checkSegment compares a segment with the CRC-32 in its last four bytes, which bleve never reads.
func checkSegment(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, f, info.Size()-crc32.Size); err != nil {
		return err
	}
	var written uint32
	if err := binary.Read(f, binary.BigEndian, &written); err != nil {
		return err
	}
	if written != sum.Sum32() {
		return errors.New("チェックサムが合いません")
	}
	return nil
}
