package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Law is a law in a bundle.
type Law struct {
	*mirror.Law
	// Enclosed has the revisions whose text is in the bundle, each with its mirror.Store.Arrival.
	Enclosed map[law.RevisionID]law.Day
	// Held is the memory that its Texts take, once EachLaw has read them.
	Held int
}

// Contents is what goes into a bundle.
type Contents struct {
	Record mirror.Record
	// Since is the data date of the mirrors for which it is meant, or "" if it stands alone.
	Since law.Day
	Laws  []*Law // in order of id
	// Register is always whole: the other mirror may have none.
	Register []mirror.Registered
	Store    *mirror.Store
	Cache    *cache.Cache // may be nil
}

// Summary counts what a bundle holds.
type Summary struct{ Laws, Texts, CacheEntries int }

type writer struct {
	Summary
	out                *zstd.Encoder
	unpacked, xmlBytes uint64

	users       map[mirror.ProvisionID]int // how many laws have each provision
	shared      map[mirror.ProvisionID]uint64
	sharedBytes int
}

// Write writes a bundle. Every text is checked against its hash, so damage is never passed on.
func Write(ctx context.Context, out io.Writer, c *Contents) (Summary, error) {
	sum := sha256.New()
	summed := io.MultiWriter(out, sum)
	if _, err := summed.Write(binary.BigEndian.AppendUint32([]byte(magic), Format)); err != nil {
		return Summary{}, err
	}
	encoder, err := zstd.NewWriter(summed, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithWindowSize(windowBytes))
	if err != nil {
		return Summary{}, err
	}
	w := &writer{out: encoder, shared: map[mirror.ProvisionID]uint64{}}
	if err := errors.Join(w.records(ctx, c), encoder.Close()); err != nil {
		return w.Summary, err
	}
	sizes := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, w.unpacked), w.xmlBytes)
	if _, err := summed.Write(append(sizes, endMark...)); err != nil {
		return w.Summary, err
	}
	_, err = out.Write(sum.Sum(nil))
	return w.Summary, err
}

func (w *writer) records(ctx context.Context, c *Contents) error {
	if err := w.json(manifestRecord, manifestOf(&c.Record, c.Since)); err != nil {
		return err
	}
	if c.Cache != nil {
		var since time.Time
		if c.Since != "" {
			since = c.Since.Time()
		}
		err := c.Cache.Export(since, func(name string, content []byte) error {
			w.CacheEntries++
			return errors.Join(ctx.Err(), w.record(cacheRecord, slices.Concat([]byte(name+"\n"), content)))
		})
		if err != nil {
			return err
		}
	}
	for i := range c.Register {
		if err := w.json(registerRecord, wireOfRegistered(&c.Register[i])); err != nil {
			return err
		}
	}
	for _, l := range c.Laws {
		w.Laws++
		if err := w.json(lawRecord, wireOf(l)); err != nil {
			return err
		}
	}
	if err := w.countUsers(c); err != nil {
		return err
	}
	pass := c.Store.NewPass()
	for _, l := range c.Laws {
		if err := errors.Join(ctx.Err(), w.texts(pass.Law(), l)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) json(kind byte, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.record(kind, content)
}

func (w *writer) record(kind byte, content []byte) error {
	for _, part := range [][]byte{binary.AppendUvarint([]byte{kind}, uint64(len(content))), content} {
		w.unpacked += uint64(len(part))
		if _, err := w.out.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// countUsers finds the provisions that a reader must remember beyond their law. An amending law's
// 附則 stands in every law that it amends.
func (w *writer) countUsers(c *Contents) error {
	w.users = map[mirror.ProvisionID]int{}
	var skeleton mirror.Skeleton
	var ids []mirror.ProvisionID
	for _, l := range c.Laws {
		ids = ids[:0]
		for id := range l.Enclosed {
			if err := c.Store.ReadSkeleton(id, &skeleton); err != nil {
				return err
			}
			ids = append(ids, skeleton.IDs...)
		}
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			w.users[id]++
		}
	}
	return nil
}

func (w *writer) texts(reader *mirror.PieceReader, l *Law) error {
	own := map[mirror.ProvisionID]uint64{}
	var text []byte
	add := func(kind uint64, xml string) {
		text = append(binary.AppendUvarint(text, uint64(len(xml))<<pieceBits|kind), xml...)
	}
	for i := range l.Revisions {
		r := &l.Revisions[i]
		if _, enclosed := l.Enclosed[r.ID]; !enclosed {
			continue
		}
		pieces, err := reader.Read(r.ID, r.Hash)
		if err != nil {
			return err
		}
		text = text[:0]
		for j, between := range pieces.Between {
			add(plainPiece, between)
			w.xmlBytes += uint64(len(between))
			if j == len(pieces.IDs) {
				break
			}
			id, xml := pieces.IDs[j], pieces.Provisions[j]
			w.xmlBytes += uint64(len(xml))
			if n, known := own[id]; known {
				text = binary.AppendUvarint(text, 2*n<<pieceBits|knownPiece)
			} else if n, known := w.shared[id]; known {
				text = binary.AppendUvarint(text, (2*n+1)<<pieceBits|knownPiece)
			} else if cost := len(xml) + pieceCost; w.users[id] > 1 && w.sharedBytes+cost <= maxSharedBytes {
				w.shared[id], w.sharedBytes = uint64(len(w.shared)), w.sharedBytes+cost
				add(sharedPiece, xml)
			} else {
				own[id] = uint64(len(own))
				add(lawPiece, xml)
			}
		}
		if err := w.record(textRecord, text); err != nil {
			return err
		}
		w.Texts++
	}
	return nil
}
