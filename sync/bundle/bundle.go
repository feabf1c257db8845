// Package bundle reads and writes the file that carries a mirror and its cache across an air gap.
// It holds facts, not the mirror's files, so it does not depend on how any release stores them.
//
// A bundle is a header, one zstd stream of records, and a trailer. docs/formats.md gives the layout.
package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Format is the version of the bundle format that this program writes.
const Format = 2

// The header is the magic and the format in 4 bytes. The trailer is the size of the records and of
// the XML that they stand for, 8 bytes each, the end mark, and a SHA-256 of all that comes before.
const (
	magic        = "houki-egov bundle\x00"
	endMark      = "\x00end of bundle"
	headerBytes  = len(magic) + 4
	trailerBytes = 8 + 8 + len(endMark) + sha256.Size
)

// The kinds of record, in the order in which they come. A record is its kind, a uvarint length and content.
const (
	manifestRecord = 'M'
	cacheRecord    = 'C'
	registerRecord = 'R' // since format 2
	lawRecord      = 'L'
	textRecord     = 'T'
)

// A text is a list of pieces. Each begins with a uvarint: a number shifted by pieceBits, and one of these.
const (
	plainPiece  = iota // that many bytes follow
	lawPiece           // the same, and they join the law's table
	sharedPiece        // the same, and they join the bundle's table
	knownPiece         // the number is twice a position in the law's table, or that plus one in the bundle's

	pieceBits = 2
)

// Limits on a bundle. All of Japanese law is under 4 GB of XML.
const (
	MaxFileBytes     = 16 << 30
	maxUnpackedBytes = 64 << 30
	maxXMLBytes      = 512 << 30
	maxRevisions     = 1_000_000
	maxRegistered    = 100_000
	maxCatalogBytes  = 512 << 20
	maxJSONBytes     = 4 << 20   // the manifest, or one law's record
	maxRecordBytes   = 257 << 20 // a cache entry with its name, or one text
	maxLawBytes      = 1 << 30   // what the texts of one law take in memory
	maxSharedBytes   = 256 << 20
	maxDates         = 4096 // in each list of the sync record
	windowBytes      = 32 << 20

	pieceCost = 16 // the memory of a piece beyond its bytes
)

// The reasons for which a bundle is refused.
var (
	ErrBad         = errors.New("バンドルとして読めません")
	ErrNewerFormat = errors.New("バンドルの形式がこのプログラムより新しい版です。プログラムを新しい版にしてください")
)

func bad(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBad, fmt.Sprintf(format, args...))
}

// Is reports whether a file begins as a bundle does, however soon it ends.
func Is(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head := make([]byte, len(magic))
	n, _ := io.ReadFull(f, head)
	return n > 0 && strings.HasPrefix(magic, string(head[:n]))
}
