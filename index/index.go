// Package index searches the mirror, for words (Search) and for the answer to a question (Find).
// Package postings says which distinct provisions have a word. A View keeps those that are in force on
// a day, ranks them, and reads the best from the store.
package index

import (
	"errors"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/index/postings"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// ErrDamaged marks an index that cannot be used. It can be rebuilt from the store.
var ErrDamaged = errors.New("検索索引が壊れています")

// damaged marks an error from reading the index's files. It keeps nil.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// Index is a published generation's index, open for reading. It is safe for concurrent use.
type Index struct {
	postings   *postings.Index
	parts      []postings.Part // all of them
	provisions int
	meanLength float32
}

// Open opens the index at path. Any failure is ErrDamaged.
func Open(path string) (*Index, error) {
	opened, err := postings.Open(path)
	if err != nil {
		return nil, damaged(err)
	}
	ix := &Index{postings: opened, parts: opened.PartsWith(func(mirror.ProvisionID) bool { return true })}
	var total uint64
	for _, length := range opened.Provisions {
		total += uint64(length)
		ix.provisions++
	}
	ix.meanLength = float32(total) / float32(max(ix.provisions, 1))
	seen := make([]bool, ix.provisions)
	for id := range opened.Provisions {
		if int(id) >= len(seen) || seen[id] {
			return nil, errors.Join(fmt.Errorf("%w: 条文の番号 %d が不正です", ErrDamaged, id), ix.Close())
		}
		seen[id] = true
	}
	return ix, nil
}

// Check verifies that the index at path holds that many provisions. Its bytes are for
// mirror.Dir.VerifyIndex to check. Any failure is ErrDamaged.
func Check(path string, provisions int) error {
	ix, err := Open(path)
	if err != nil {
		return err
	}
	return errors.Join(ix.expect(provisions), ix.Close())
}

// Outdated reports whether the index at path has the terms of an earlier release. It can still be
// searched, more slowly and without exact totals, but a writer must build a new one.
func Outdated(path string) bool {
	opened, err := postings.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	return opened.Legacy()
}

// expect checks that the index holds that many provisions. Open has checked that it holds each once.
func (ix *Index) expect(provisions int) error {
	if ix.provisions != provisions {
		return fmt.Errorf("%w: 条文は %d 件ですが、索引には %d 件あります", ErrDamaged, provisions, ix.provisions)
	}
	return nil
}

// Close releases the index's files.
func (ix *Index) Close() error { return ix.postings.Close() }
