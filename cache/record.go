package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

// An entry's file is: the magic, a CRC-32 of all that follows, the SHA-256 of the key (which is
// also the file's name), the time of the fetch in Unix nanoseconds, and the data in zstd.
const (
	magic  = "HEC1"
	keyAt  = len(magic) + crc32.Size
	timeAt = keyAt + sha256.Size
	dataAt = timeAt + 8

	maxEntryBytes = 256 << 20
)

// ErrDamaged marks an entry that fails its checksum or is under another entry's name.
var ErrDamaged = errors.New("キャッシュの項目が壊れています")

// Neither constructor can fail with these options. A small window keeps an idle server small.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxEntryBytes))
		return d
	})
)

func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

func encode(key string, e Entry) []byte {
	sum := sha256.Sum256([]byte(key))
	record := make([]byte, dataAt)
	copy(record, magic)
	copy(record[keyAt:], sum[:])
	binary.BigEndian.PutUint64(record[timeAt:], uint64(e.Fetched.UnixNano()))
	record = encoder().EncodeAll(e.Data, record)
	binary.BigEndian.PutUint32(record[len(magic):], crc32.ChecksumIEEE(record[keyAt:]))
	return record
}

// intact reports whether record is whole, and belongs under that file name.
func intact(name string, record []byte) bool {
	return len(record) >= dataAt && bytes.HasPrefix(record, []byte(magic)) &&
		binary.BigEndian.Uint32(record[len(magic):]) == crc32.ChecksumIEEE(record[keyAt:]) &&
		hex.EncodeToString(record[keyAt:timeAt]) == name
}

func fetchedAt(record []byte) time.Time {
	return time.Unix(0, int64(binary.BigEndian.Uint64(record[timeAt:])))
}
