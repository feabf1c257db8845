package mirror

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// ProvisionID numbers the distinct provisions of a store from 0. It means nothing in another mirror.
type ProvisionID uint32

// Skeleton is a revision as it is stored: its outline, and where each provision's XML is.
type Skeleton struct {
	law.Outline
	IDs []ProvisionID // for each provision
}

// blockBytes is how much XML is compressed together. Neighbouring provisions share most of their
// markup, and reading one costs the decompression of its block.
const blockBytes = 16 << 10

// The options are constants, so these constructors cannot fail. Values carry their own checksum.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
		return e
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(law.MaxXMLBytes))
		return d
	})
)

// block is a run of provisions with consecutive ids. Stored, it is their number, each one's hash and
// length, and then their XML, compressed together.
type block struct {
	first  ProvisionID
	hashes []law.Hash
	ends   []int
	xml    []byte
}

const blockEntryBytes = 16 + 4

func blockKey(id ProvisionID) string { return string(binary.BigEndian.AppendUint32(nil, uint32(id))) }

func (b *block) add(hash law.Hash, xml string) {
	b.xml = append(b.xml, xml...)
	b.hashes, b.ends = append(b.hashes, hash), append(b.ends, len(b.xml))
}

func (b *block) encode() []byte {
	out := binary.LittleEndian.AppendUint32(make([]byte, 0, len(b.xml)/3), uint32(len(b.ends)))
	for i, hash := range b.hashes {
		out = binary.LittleEndian.AppendUint64(out, hash.Hi)
		out = binary.LittleEndian.AppendUint64(out, hash.Lo)
		out = binary.LittleEndian.AppendUint32(out, uint32(b.ends[i]))
	}
	return zstdEncoder().EncodeAll(b.xml, out)
}

// readHead decodes all but the XML, reusing b's memory, and returns the compressed XML.
func (b *block) readHead(key, value []byte) []byte {
	b.first, b.hashes, b.ends = ProvisionID(binary.BigEndian.Uint32(key)), b.hashes[:0], b.ends[:0]
	rest := value[4:]
	for range binary.LittleEndian.Uint32(value) {
		b.hashes = append(b.hashes, law.Hash{Hi: binary.LittleEndian.Uint64(rest), Lo: binary.LittleEndian.Uint64(rest[8:])})
		b.ends = append(b.ends, int(binary.LittleEndian.Uint32(rest[16:])))
		rest = rest[blockEntryBytes:]
	}
	return rest
}

func (b *block) read(key, value []byte) (err error) {
	if b.xml, err = zstdDecoder().DecodeAll(b.readHead(key, value), b.xml[:0]); err != nil {
		b.ends = nil
		return fmt.Errorf("%w: 条文 %d からのブロック: %w", ErrDamaged, b.first, err)
	}
	return nil
}

func (b *block) has(id ProvisionID) bool { return id >= b.first && int(id-b.first) < len(b.ends) }

func (b *block) provision(id ProvisionID) string {
	i, start := int(id-b.first), 0
	if i > 0 {
		start = b.ends[i-1]
	}
	return string(b.xml[start:b.ends[i]])
}

// ProvisionReader reads provisions by id, and remembers its last block. It is not safe for
// concurrent use.
type ProvisionReader struct {
	store *Store
	last  block
}

// Provisions returns a new reader.
func (s *Store) Provisions() *ProvisionReader { return &ProvisionReader{store: s} }

// XML returns the source of a provision.
func (r *ProvisionReader) XML(id ProvisionID) (string, error) {
	if !r.last.has(id) {
		err := r.store.cursor(blocksBucket, func(c *bbolt.Cursor) error {
			var k, v []byte
			if after, _ := c.Seek([]byte(blockKey(id + 1))); after == nil {
				k, v = c.Last()
			} else {
				k, v = c.Prev()
			}
			return checked(blocksBucket, k, v, func(value []byte) error { return r.last.read(k, value) })
		})
		if err != nil {
			return "", err
		}
		if !r.last.has(id) {
			return "", fmt.Errorf("%w: 条文 %d がありません", ErrDamaged, id)
		}
	}
	return r.last.provision(id), nil
}

// EachProvision visits every distinct provision in order of id, checking each against its hash.
func (s *Store) EachProvision(visit func(id ProvisionID, xml string) error) error {
	var b block
	return s.scan(blocksBucket, "", func(key, value []byte) error {
		if err := b.read(key, value); err != nil {
			return err
		}
		for id := b.first; b.has(id); id++ {
			xml := b.provision(id)
			if xxh3.HashString128(xml) != b.hashes[id-b.first] {
				return fmt.Errorf("%w: 条文 %d のハッシュが合いません", ErrDamaged, id)
			}
			if err := visit(id, xml); err != nil {
				return err
			}
		}
		return nil
	})
}

// CountProvisions returns the number of distinct provisions.
func (s *Store) CountProvisions() (int, error) {
	count := 0
	err := s.scanHashes(func(ProvisionID, law.Hash) { count++ })
	return count, err
}

func (s *Store) scanHashes(visit func(ProvisionID, law.Hash)) error {
	var b block
	return s.scan(blocksBucket, "", func(key, value []byte) error {
		b.readHead(key, value)
		for i, hash := range b.hashes {
			visit(b.first+ProvisionID(i), hash)
		}
		return nil
	})
}

// Skeleton returns a revision's outline, or ErrNotStored. The caller must not change it.
func (s *Store) Skeleton(id law.RevisionID) (*Skeleton, error) {
	if _, skeleton, err := s.composed(id); skeleton != nil || err != nil {
		return skeleton, err
	}
	return s.publishedSkeleton(id)
}

func (s *Store) publishedSkeleton(id law.RevisionID) (*Skeleton, error) {
	if skeleton, ok := s.skeletons.Get(id); ok {
		return skeleton, nil
	}
	skeleton := &Skeleton{}
	if err := s.readPublished(id, skeleton); err != nil {
		return nil, err
	}
	s.skeletons.Add(id, skeleton)
	return skeleton, nil
}

// ReadSkeleton is Skeleton for a pass over many revisions: it reuses the memory of into, and leaves
// the cache alone.
func (s *Store) ReadSkeleton(id law.RevisionID, into *Skeleton) error {
	_, skeleton, err := s.composed(id)
	switch {
	case err != nil:
		return err
	case skeleton != nil: // a copy, as the next call writes over into
		outline := law.Outline{
			Provisions: slices.Clone(skeleton.Provisions), Divisions: slices.Clone(skeleton.Divisions), Suppls: slices.Clone(skeleton.Suppls),
		}
		*into = Skeleton{outline, slices.Clone(skeleton.IDs)}
		return nil
	}
	return s.readPublished(id, into)
}

func (s *Store) readPublished(id law.RevisionID, into *Skeleton) error {
	return s.get(skeletonsBucket, string(id), func(v []byte) error { return decode(v, into.fields) })
}

// Holds reports whether a revision has a provision with that law.Provision.Sum, without decoding
// its outline.
func (s *Store) Holds(id law.RevisionID, sum uint64) (holds bool, err error) {
	if c, err := s.Composition(id); c != nil || err != nil {
		return c != nil && slices.ContainsFunc(c.Outline.Provisions, func(p law.Provision) bool { return p.Sum == sum }), err
	}
	err = s.get(skeletonsBucket, string(id), func(v []byte) error {
		countPlusOne, size := binary.Uvarint(v)
		holds = bytes.Contains(v[size:size+8*int(countPlusOne-1)], binary.LittleEndian.AppendUint64(nil, sum))
		return nil
	})
	return holds, err
}

// Document returns a revision, or ErrNotStored. Its provisions are decompressed as they are read.
func (s *Store) Document(id law.RevisionID) (*law.Document, error) { return s.document(id, s.Skeleton) }

// Published is Document for the text as e-Gov published it, even if the revision is behind.
func (s *Store) Published(id law.RevisionID) (*law.Document, error) {
	return s.document(id, s.publishedSkeleton)
}

func (s *Store) document(id law.RevisionID, skeletonOf func(law.RevisionID) (*Skeleton, error)) (*law.Document, error) {
	skeleton, err := skeletonOf(id)
	if err != nil {
		return nil, err
	}
	reader := s.Provisions()
	doc := law.NewDocument(&skeleton.Outline, func(i int) (string, error) { return reader.XML(skeleton.IDs[i]) })
	doc.ReadFrame = func() (string, error) { return s.frame(id) }
	return doc, nil
}

// XML returns a revision's file, byte for byte as e-Gov published it, or ErrNotStored.
func (s *Store) XML(id law.RevisionID) ([]byte, error) {
	doc, err := s.Published(id)
	if err != nil {
		return nil, err
	}
	frame, err := s.frame(id)
	if err != nil {
		return nil, err
	}
	return law.Assemble(frame, doc)
}

func (s *Store) frame(id law.RevisionID) (string, error) {
	var frame []byte
	err := s.get(framesBucket, string(id), func(v []byte) (err error) {
		frame, err = zstdDecoder().DecodeAll(v, nil)
		return err
	})
	return string(frame), err
}
