package mirror

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"sort"
	"sync"

	"go.etcd.io/bbolt"
)

// pages checks the tree of a published store. A value's checksum proves what a read finds, but bbolt
// has none over its tree, where one wrong bit hides an entry and the law then "does not exist". So
// before a read relies on something being absent, the pages that would hold it are checked, once.
type pages struct {
	file     *os.File
	size     int64 // of a page
	fileSize int64 // that the transaction needs
	checked  sync.Map
	// buckets returns each bucket's header: the id of its root page, or 0 and then the page itself.
	buckets func() (map[string][]byte, error)
}

// page is a node of bbolt's tree. A branch has children, and a leaf has values.
type page struct {
	keys, values [][]byte
	children     []uint64
}

// bbolt's layout. Its integers are in the machine's byte order.
const (
	pageHeader   = 16 // id, flags, count, overflow
	elementBytes = 16
	bucketHeader = 16 // root page, sequence
	metaBytes    = 56 // then their FNV-1a
	branchFlag   = 1
	leafFlag     = 2
)

var (
	errBadPage = errors.New("ページの構造が合いません")
	native     = binary.NativeEndian
)

func newPages(file *os.File, tx *bbolt.Tx) *pages {
	p := &pages{file: file, size: int64(tx.DB().Info().PageSize), fileSize: tx.Size()}
	root := uint64(tx.Cursor().Bucket().Root())
	p.buckets = sync.OnceValues(func() (map[string][]byte, error) {
		headers := map[string][]byte{}
		return headers, p.collect(root, headers, 0)
	})
	return p
}

// maxDepth is far more than a real tree has, and ends a loop in a damaged one.
const maxDepth = 16

func (p *pages) collect(id uint64, entries map[string][]byte, depth int) error {
	node, err := p.read(id)
	if err != nil {
		return err
	}
	for i, value := range node.values {
		entries[string(node.keys[i])] = value
	}
	for _, child := range node.children {
		if depth == maxDepth {
			return errBadPage
		}
		if err := p.collect(child, entries, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// metaIsWhole checks both of the pages that name the tree's root. If the newer one is damaged, bbolt
// silently opens the store as it was one transaction earlier.
func (p *pages) metaIsWhole() bool {
	meta := make([]byte, metaBytes+8)
	for id := range int64(2) {
		if _, err := p.file.ReadAt(meta, id*p.size+pageHeader); err != nil {
			return false
		}
		sum := fnv.New64a()
		_, _ = sum.Write(meta[:metaBytes])
		if sum.Sum64() != native.Uint64(meta[metaBytes:]) {
			return false
		}
	}
	return true
}

func (p *pages) read(id uint64) (*page, error) {
	count := uint64(p.fileSize / p.size)
	if id >= count {
		return nil, errBadPage
	}
	data := make([]byte, p.size)
	if _, err := p.file.ReadAt(data, int64(id)*p.size); err != nil {
		return nil, err
	}
	overflow := uint64(native.Uint32(data[12:]))
	if native.Uint64(data) != id || id+overflow >= count {
		return nil, errBadPage
	}
	data = append(data, make([]byte, int64(overflow)*p.size)...)
	if _, err := p.file.ReadAt(data[p.size:], int64(id+1)*p.size); err != nil {
		return nil, err
	}
	return parsePage(data)
}

// parsePage accepts a page only as bbolt writes one: its entries in order of key, and packed without a
// gap after the table of them. A changed count, offset or length breaks that.
func parsePage(data []byte) (*page, error) {
	if len(data) < pageHeader {
		return nil, errBadPage
	}
	flags, count := native.Uint16(data[8:]), int(native.Uint16(data[10:]))
	next := pageHeader + count*elementBytes
	if flags != branchFlag && flags != leafFlag || next > len(data) {
		return nil, errBadPage
	}
	node := &page{keys: make([][]byte, count)}
	for i := range count {
		at := pageHeader + i*elementBytes
		word := func(n int) int { return int(native.Uint32(data[at+4*n:])) }
		offset, keyBytes, valueBytes := word(0), word(1), 0
		if flags == leafFlag {
			offset, keyBytes, valueBytes = word(1), word(2), word(3)
		}
		end := next + keyBytes + valueBytes
		if at+offset != next || end > len(data) {
			return nil, errBadPage
		}
		node.keys[i] = data[next : next+keyBytes]
		if i > 0 && bytes.Compare(node.keys[i-1], node.keys[i]) >= 0 {
			return nil, errBadPage
		}
		if flags == leafFlag {
			node.values = append(node.values, data[next+keyBytes:end])
		} else {
			node.children = append(node.children, native.Uint64(data[at+8:]))
		}
		next = end
	}
	if count == 0 && len(bytes.TrimRight(data[pageHeader:], "\x00")) > 0 {
		return nil, errBadPage
	}
	return node, nil
}

// checkRange proves that a cursor will meet every key of a bucket that has the prefix. It may be
// called on nil, which checks nothing.
func (p *pages) checkRange(bucket, prefix string) error {
	if p == nil {
		return nil
	}
	root, err := p.root(bucket)
	if err == nil {
		err = p.checkUnder(bucket, root, []byte(prefix), 0)
	}
	if err != nil {
		return asDamage(fmt.Errorf("%s: %w", bucket, err))
	}
	return nil
}

func (p *pages) root(bucket string) (*page, error) {
	headers, err := p.buckets()
	header := headers[bucket]
	if err != nil || len(header) < bucketHeader {
		return nil, errors.Join(errBadPage, err)
	}
	if id := native.Uint64(header); id != 0 {
		return p.checkedPage(bucket, id)
	}
	node, err := parsePage(header[bucketHeader:])
	if err != nil {
		return nil, err
	}
	return node, node.checkValues(bucket)
}

// checkUnder checks the children that the range falls in. It also checks that the next one begins
// where the branch says, since the range would otherwise reach into it.
func (p *pages) checkUnder(bucket string, node *page, prefix []byte, depth int) error {
	first := sort.Search(len(node.children), func(i int) bool { return bytes.Compare(node.keys[i], prefix) > 0 })
	for i := max(first-1, 0); i < len(node.children); i++ {
		child, err := p.checkedPage(bucket, node.children[i])
		if err != nil {
			return err
		}
		if depth == maxDepth || len(child.keys) == 0 || !bytes.Equal(child.keys[0], node.keys[i]) {
			return errBadPage
		}
		if i >= first && !bytes.HasPrefix(node.keys[i], prefix) {
			break
		}
		if err := p.checkUnder(bucket, child, prefix, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// checkedPage returns a page that is sound in itself. Of a leaf it keeps only the first key.
func (p *pages) checkedPage(bucket string, id uint64) (*page, error) {
	known, _ := p.checked.Load(id)
	if node, ok := known.(*page); ok {
		return node, nil
	}
	node, err := p.read(id)
	if err != nil {
		return nil, err
	}
	if err := node.checkValues(bucket); err != nil {
		return nil, err
	}
	if len(node.values) > 0 {
		node = &page{keys: [][]byte{bytes.Clone(node.keys[0])}}
	}
	p.checked.Store(id, node)
	return node, nil
}

func (node *page) checkValues(bucket string) error {
	for i, value := range node.values {
		if err := checked(bucket, node.keys[i], value, func([]byte) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}
