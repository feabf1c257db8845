package mirror

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// The store's buckets. Every value ends with a CRC-32C of its key and the rest.
const (
	lawsBucket      = "laws"      // law id → Law
	namesBucket     = "names"     // name key, NUL, law id → nothing
	skeletonsBucket = "skeletons" // revision id → Skeleton
	framesBucket    = "frames"    // revision id → the XML between its provisions, compressed
	blocksBucket    = "blocks"    // the first ProvisionID → a block of provisions
)

// ErrNotStored is returned for a law, revision or provision that the store does not hold.
var ErrNotStored = errors.New("ミラーにありません")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Store is one generation's bbolt file, open for reading. It is safe for concurrent use.
type Store struct {
	settled *settledTexts // nil unless Settle was called

	db              *bbolt.DB
	skeletons       *lru.Cache[law.RevisionID, *Skeleton]
	citationIndexes *lru.Cache[string, citationIndex]

	// A published store is read in one transaction. bbolt begins one under a lock, which it would
	// never release if the file had been cut short meanwhile. Both fields are nil in a draft.
	tx    *bbolt.Tx
	pages *pages
}

// OpenStore opens a published generation. While it is open, no writer removes that generation.
func (d Dir) OpenStore(generation int) (*Store, error) {
	s, err := openStore(d.StorePath(generation), &bbolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return nil, asDamage(err)
	}
	if err := s.beginReading(); err != nil {
		return nil, errors.Join(asDamage(err), s.Close())
	}
	return s, nil
}

func (s *Store) beginReading() (err error) {
	defer Guard(&err)()
	file, err := os.Open(s.db.Path())
	if err != nil {
		return err
	}
	if s.tx, err = s.db.Begin(false); err != nil {
		return errors.Join(err, file.Close())
	}
	s.pages = newPages(file, s.tx)
	return nil
}

func openStore(path string, options *bbolt.Options) (s *Store, err error) {
	defer Guard(&err)()
	db, err := bbolt.Open(path, 0o644, options)
	if err != nil {
		return nil, fmt.Errorf("%s を開けません: %w", path, err)
	}
	// bbolt does not check a page against its map. In a file that was cut short it would read whatever
	// is mapped next, which can be another generation. Mapped in full, the missing part faults.
	var want int64
	if err := db.View(func(tx *bbolt.Tx) error { want = tx.Size(); return nil }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if info, err := os.Stat(path); err == nil && info.Size() < want && options.InitialMmapSize == 0 {
		_ = db.Close()
		options.InitialMmapSize = int(want)
		return openStore(path, options)
	}
	skeletons, err := lru.New[law.RevisionID, *Skeleton](128)
	indexes, _ := lru.New[string, citationIndex](indexedLists) // only a size under 1 fails
	return &Store{db: db, skeletons: skeletons, citationIndexes: indexes}, err
}

// Close releases the file.
func (s *Store) Close() error {
	var err error
	if s.tx != nil {
		err = errors.Join(s.tx.Rollback(), s.pages.file.Close())
		s.tx = nil
	}
	return errors.Join(err, s.db.Close())
}

// cursor runs read on a bucket. One that was never written reads as missing: ErrNotStored.
func (s *Store) cursor(bucket string, read func(*bbolt.Cursor) error) (err error) {
	defer Guard(&err)()
	inBucket := func(tx *bbolt.Tx) error {
		b := tx.Bucket([]byte(bucket))
		if b == nil {
			return ErrNotStored
		}
		return read(b.Cursor())
	}
	if s.tx != nil {
		return inBucket(s.tx)
	}
	return s.db.View(inBucket)
}

// get passes a value to read, which must not keep it.
func (s *Store) get(bucket, key string, read func(value []byte) error) error {
	return s.cursor(bucket, func(c *bbolt.Cursor) error {
		k, v := c.Seek([]byte(key))
		if string(k) != key || k == nil {
			if err := s.pages.checkRange(bucket, key); err != nil {
				return err
			}
			return fmt.Errorf("%w: %s", ErrNotStored, key)
		}
		return checked(bucket, k, v, read)
	})
}

// scan passes every entry whose key has the prefix to read, which must not keep them.
func (s *Store) scan(bucket, prefix string, read func(key, value []byte) error) error {
	found := false
	err := s.cursor(bucket, func(c *bbolt.Cursor) error {
		found = true
		if err := s.pages.checkRange(bucket, prefix); err != nil {
			return err
		}
		for k, v := c.Seek([]byte(prefix)); k != nil && bytes.HasPrefix(k, []byte(prefix)); k, v = c.Next() {
			if err := checked(bucket, k, v, func(value []byte) error { return read(k, value) }); err != nil {
				return err
			}
		}
		return nil
	})
	if !found && errors.Is(err, ErrNotStored) {
		return nil
	}
	return err
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func checked(bucket string, key, stored []byte, read func(value []byte) error) error {
	end := len(stored) - crc32.Size
	if end < 0 || checksum(key, stored[:end]) != binary.LittleEndian.Uint32(stored[end:]) {
		return fmt.Errorf("%w: %s の %q のチェックサムが合いません", ErrDamaged, bucket, key)
	}
	return read(stored[:end])
}

// Law returns the law with that id, or ErrNotStored.
func (s *Store) Law(id string) (*Law, error) {
	l := &Law{}
	if err := s.get(lawsBucket, id, func(v []byte) error { return decode(v, l.fields) }); err != nil {
		return nil, err
	}
	s.settleHeaders(l)
	return l, nil
}

// Laws returns every law, in order of id.
func (s *Store) Laws() ([]*Law, error) {
	var laws []*Law
	err := s.scan(lawsBucket, "", func(_, v []byte) error {
		l := &Law{}
		laws = append(laws, l)
		return decode(v, l.fields)
	})
	for _, l := range laws {
		s.settleHeaders(l)
	}
	return laws, err
}

// LawsNamed returns the laws of which some revision has a title, former title or abbreviation with
// that law.NameKey, or a number with that law.LawNumKey.
func (s *Store) LawsNamed(key string) ([]*Law, error) {
	var ids []string
	err := s.scan(namesBucket, key+"\x00", func(k, _ []byte) error {
		ids = append(ids, string(k[len(key)+1:]))
		return nil
	})
	laws := make([]*Law, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		laws[i], err = s.Law(ids[i])
	}
	return laws, err
}
