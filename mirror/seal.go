package mirror

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// seal is the last file written into a generation. bbolt has no checksum over its tree or its free
// list, and bleve never reads its own, so a writer that trusted them would spoil every later generation.
type seal struct {
	Format   int    `json:"format"`
	StoreCRC uint32 `json:"store_crc32c"`
	// BucketsCRC covers the store's list of buckets, from which every read starts.
	BucketsCRC uint32 `json:"buckets_crc32c"`
	// Index has the CRC-32C of each file of the search index, by its path there. In a format-1 seal
	// it is nil, and BucketsCRC is missing too.
	Index map[string]uint32 `json:"index_crc32c"`
	// Record is the sync record as first published. It stands in for a lost sync_state.json.
	Record Record `json:"record"`
}

func (d Dir) sealPath(generation int) string {
	return filepath.Join(d.GenerationPath(generation), "seal.json")
}

// Seal records a finished draft's checksums, and the record with which it is about to be published.
func (d *Draft) Seal(rec Record) error {
	store, err := d.dir.OpenStore(d.Generation)
	if err != nil {
		return err
	}
	s := seal{Format: Format, Record: rec, Index: map[string]uint32{}}
	s.BucketsCRC, err = store.bucketsCRC()
	if err = errors.Join(err, store.Close()); err != nil {
		return err
	}
	if s.StoreCRC, err = fileCRC(d.dir.StorePath(d.Generation)); err != nil {
		return err
	}
	for _, name := range d.dir.indexFiles(d.Generation) {
		if s.Index[name], err = fileCRC(filepath.Join(d.dir.IndexPath(d.Generation), name)); err != nil {
			return err
		}
	}
	return writeChecksummed(d.dir.sealPath(d.Generation), s)
}

// readSeal returns fs.ErrNotExist for a generation that was never finished.
func (d Dir) readSeal(generation int) (s seal, err error) {
	path := d.sealPath(generation)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	var written members
	err = cmp.Or(json.Unmarshal(data, &s), json.Unmarshal(data, &written))
	if err == nil && !written.intact(s.Format) {
		err = errChecksum
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// indexFiles returns the paths of the index's files within its folder, with forward slashes.
func (d Dir) indexFiles(generation int) (names []string) {
	// What cannot be listed is missed when the index is opened.
	_ = fs.WalkDir(os.DirFS(d.IndexPath(generation)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (s *Store) bucketsCRC() (sum uint32, err error) {
	headers, err := s.pages.buckets()
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		sum = crc32.Update(sum, castagnoli, append([]byte(name), headers[name]...))
	}
	return sum, err
}

// readBuffers are small enough to stay in the processor's cache.
var readBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func fileCRC(path string) (uint32, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = f.Close() }()
	return readCRC(f, castagnoli)
}

func readCRC(r io.Reader, table *crc32.Table) (uint32, error) {
	buffer, _ := readBuffers.Get().(*[256 << 10]byte)
	defer readBuffers.Put(buffer)
	sum := crc32.New(table)
	_, err := io.CopyBuffer(sum, struct{ io.Reader }{r}, buffer[:])
	return sum.Sum32(), err
}
