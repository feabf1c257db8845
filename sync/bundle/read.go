package bundle

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// Bundle is a bundle whose checksum is right.
type Bundle struct {
	// Record claims only the days that the bundle holds. Its data date is that of its mirror.
	Record mirror.Record
	Since  law.Day
	Laws   []*Law // in order of id
	// Register is that of Record.RegisterOn, in order of id.
	Register []mirror.Registered

	body                    *io.SectionReader
	unpacked, xmlBytes      uint64
	revisions, catalogBytes int
}

// Open checks a bundle's checksum, and reads all but its texts and cache entries.
func Open(ctx context.Context, file io.ReaderAt, size int64) (*Bundle, error) {
	b := &Bundle{}
	if err := b.verify(ctx, file, size); err != nil {
		return nil, err
	}
	err := b.each(ctx, lawRecord, b.readRecord)
	if err == nil && (b.Record.DataDate() == "" || b.Since == "" && len(b.Laws) == 0) {
		err = bad("中身がありません")
	}
	return b, err
}

// readRecord takes in a record that comes before the texts.
func (b *Bundle) readRecord(kind byte, content []byte) error {
	first := b.Record.DataDate() == ""
	if first != (kind == manifestRecord) {
		return bad("目録が先頭にありません")
	}
	if kind == cacheRecord {
		return nil
	}
	b.catalogBytes += len(content)
	if b.catalogBytes > maxCatalogBytes {
		return errTooManyLaws
	}
	switch kind {
	case manifestRecord:
		return b.readManifest(content)
	case registerRecord:
		return b.readRegistered(content)
	}
	return b.readLaw(content)
}

var errTooManyLaws = bad("法令の記録が上限（%d 版、一覧 %d 件、%d MB）を超えています", maxRevisions, maxRegistered, maxCatalogBytes>>20)

func (b *Bundle) readManifest(content []byte) (err error) {
	var m manifest
	if err := json.Unmarshal(content, &m); err != nil {
		return bad("目録: %v", err)
	}
	b.Since = law.Day(m.Since)
	b.Record, err = m.record()
	return err
}

func (b *Bundle) readRegistered(content []byte) error {
	var w wireRegistered
	if err := json.Unmarshal(content, &w); err != nil {
		return bad("法令の一覧: %v", err)
	}
	if len(b.Register) == maxRegistered {
		return errTooManyLaws
	}
	if len(b.Register) > 0 && w.ID <= b.Register[len(b.Register)-1].ID {
		return bad("法令の一覧の %.60q の順序が違います", w.ID)
	}
	entry, err := w.registered()
	b.Register = append(b.Register, entry)
	return err
}

func (b *Bundle) readLaw(content []byte) error {
	var w wireLaw
	if err := json.Unmarshal(content, &w); err != nil {
		return bad("法令の記録: %v", err)
	}
	b.revisions += len(w.Revisions)
	if b.revisions > maxRevisions {
		return errTooManyLaws
	}
	if len(b.Laws) > 0 && w.ID <= b.Laws[len(b.Laws)-1].ID {
		return bad("法令 %.60q の順序が違います", w.ID)
	}
	l, err := w.law()
	b.Laws = append(b.Laws, l)
	return err
}

func (b *Bundle) verify(ctx context.Context, file io.ReaderAt, size int64) error {
	cut := bad("途中で切れているか、末尾が書き換わっています。バイナリのままコピーし直してください")
	if size > MaxFileBytes {
		return bad("大きさが上限の %d GB を超えています", MaxFileBytes>>30)
	} else if size < int64(headerBytes+trailerBytes) {
		return cut
	}
	header, trailer := make([]byte, headerBytes), make([]byte, trailerBytes)
	if _, err := file.ReadAt(header, 0); err != nil {
		return err
	}
	if _, err := file.ReadAt(trailer, size-int64(trailerBytes)); err != nil {
		return err
	}
	if string(header[:len(magic)]) != magic {
		return bad("先頭がバンドルのものではありません")
	}
	if format := binary.BigEndian.Uint32(header[len(magic):]); format > Format {
		return fmt.Errorf("%w（形式 %d、このプログラムは %d まで）", ErrNewerFormat, format, Format)
	}
	if !bytes.HasPrefix(trailer[16:], []byte(endMark)) {
		return cut
	}
	b.unpacked, b.xmlBytes = binary.BigEndian.Uint64(trailer), binary.BigEndian.Uint64(trailer[8:])
	if b.unpacked > maxUnpackedBytes || b.xmlBytes > maxXMLBytes {
		return bad("展開後の大きさが上限（記録 %d GB、XML %d GB）を超えています", maxUnpackedBytes>>30, maxXMLBytes>>30)
	}
	sum, summed := sha256.New(), io.NewSectionReader(file, 0, size-sha256.Size)
	for {
		if _, err := io.CopyN(sum, summed, 16<<20); errors.Is(err, io.EOF) {
			break
		} else if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	if !bytes.Equal(sum.Sum(nil), trailer[trailerBytes-sha256.Size:]) {
		return bad("チェックサムが合いません。コピーの途中で壊れたようです")
	}
	b.body = io.NewSectionReader(file, int64(headerBytes), size-int64(headerBytes+trailerBytes))
	return nil
}

// each visits the records up to those of the kind last. The content is good only during the call.
func (b *Bundle) each(ctx context.Context, last byte, visit func(kind byte, content []byte) error) error {
	decoder, err := zstd.NewReader(io.NewSectionReader(b.body, 0, b.body.Size()), zstd.WithDecoderMaxWindow(windowBytes), zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
	if err != nil {
		return err
	}
	defer decoder.Close()
	order := string([]byte{manifestRecord, cacheRecord, registerRecord, lawRecord, textRecord})
	limited := &io.LimitedReader{R: decoder, N: int64(b.unpacked) + 1}
	in := bufio.NewReader(limited)
	var content bytes.Buffer
	for reached := 0; ctx.Err() == nil; {
		kind, err := in.ReadByte()
		if errors.Is(err, io.EOF) && limited.N == 1 {
			return nil
		}
		rank := strings.IndexByte(order, kind)
		if err != nil || rank < reached {
			return bad("記録の並びが正しくありません")
		}
		if reached = rank; rank > strings.IndexByte(order, last) {
			return nil
		}
		limit := uint64(maxRecordBytes)
		if kind != cacheRecord && kind != textRecord {
			limit = maxJSONBytes
		}
		length, err := binary.ReadUvarint(in)
		if length > limit {
			return bad("1 つの記録が上限の %d MB を超えています", limit>>20)
		}
		if content.Reset(); err == nil {
			_, err = io.CopyN(&content, in, int64(length))
		}
		if err != nil {
			return bad("記録が途中で終わっています: %v", err)
		}
		if err := visit(kind, content.Bytes()); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// EachCached visits the cache entries, as cache.Export gave them.
func (b *Bundle) EachCached(ctx context.Context, visit func(name string, content io.Reader) error) error {
	return b.each(ctx, cacheRecord, func(kind byte, content []byte) error {
		if kind != cacheRecord {
			return nil
		}
		name, entry, _ := bytes.Cut(content, []byte("\n"))
		return visit(string(name), bytes.NewReader(entry))
	})
}

// Texts holds the enclosed texts of one law. It is safe to keep, and for concurrent use.
type Texts map[law.RevisionID][]string

// XML returns an enclosed revision's file, checked against its hash.
func (t Texts) XML(r *mirror.Revision) (string, error) {
	xml := strings.Join(t[r.ID], "")
	if xxh3.HashString128(xml) != r.Hash {
		return "", bad("%s の本文のハッシュが合いません", r.ID)
	}
	return xml, nil
}

// Largest returns the size of the largest file.
func (t Texts) Largest() (largest int) {
	for _, pieces := range t {
		size := 0
		for _, piece := range pieces {
			size += len(piece)
		}
		largest = max(largest, size)
	}
	return largest
}

// EachLaw visits every law in order, with its enclosed texts. It returns nil only if the bundle ends
// where it should.
func (b *Bundle) EachLaw(ctx context.Context, visit func(*Law, Texts) error) error {
	laws, texts, t := b.Laws, Texts{}, tables{xmlLeft: b.xmlBytes}
	next := 0 // in the first law's revisions
	// advance passes on the laws that are complete, and stops at the next revision that awaits its text.
	advance := func() error {
		for len(laws) > 0 {
			for ; next < len(laws[0].Revisions); next++ {
				if _, enclosed := laws[0].Enclosed[laws[0].Revisions[next].ID]; enclosed {
					return nil
				}
			}
			laws[0].Held = t.ownBytes
			if err := visit(laws[0], texts); err != nil {
				return err
			}
			laws, texts, next, t.own, t.ownBytes = laws[1:], Texts{}, 0, nil, 0
		}
		return nil
	}
	if err := advance(); err != nil {
		return err
	}
	err := b.each(ctx, textRecord, func(kind byte, content []byte) (err error) {
		if kind != textRecord {
			return nil
		} else if len(laws) == 0 {
			return bad("どの版のものでもない本文があります")
		}
		if texts[laws[0].Revisions[next].ID], err = t.pieces(content); err != nil {
			return err
		}
		next++
		return advance()
	})
	if err == nil && len(laws) > 0 {
		err = bad("%s の本文がありません", laws[0].ID)
	}
	return err
}

// tables holds the pieces that later texts may refer to.
type tables struct {
	own, shared           []string
	ownBytes, sharedBytes int
	xmlLeft               uint64
}

func (t *tables) pieces(content []byte) (pieces []string, err error) {
	text, size := string(content), 0
	t.ownBytes += len(text)
	for at := 0; at < len(text); {
		tag, width := binary.Uvarint(content[at:])
		if at += width; width <= 0 {
			return nil, bad("本文の記録を読めません")
		}
		var piece string
		switch n, kind := tag>>pieceBits, tag&(1<<pieceBits-1); {
		case kind == knownPiece && n%2 == 0 && n/2 < uint64(len(t.own)):
			piece = t.own[n/2]
		case kind == knownPiece && n%2 == 1 && n/2 < uint64(len(t.shared)):
			piece = t.shared[n/2]
		case kind == knownPiece || n > uint64(len(text[at:])):
			return nil, bad("本文が、ない条文を指しています")
		default:
			piece = text[at:][:n]
			if at += len(piece); kind == lawPiece {
				t.own = append(t.own, piece)
			} else if kind == sharedPiece {
				t.shared, t.sharedBytes = append(t.shared, strings.Clone(piece)), t.sharedBytes+len(piece)+pieceCost
			}
		}
		pieces, size, t.ownBytes = append(pieces, piece), size+len(piece), t.ownBytes+pieceCost
		if size > law.MaxXMLBytes || t.ownBytes > maxLawBytes || t.sharedBytes > maxSharedBytes {
			return nil, bad("本文が上限（1 版 %d MB、1 法令 %d MB、法令間の共有 %d MB）を超えています", law.MaxXMLBytes>>20, maxLawBytes>>20, maxSharedBytes>>20)
		}
	}
	if uint64(size) > t.xmlLeft {
		return nil, bad("本文が、末尾に記された大きさを超えています")
	}
	t.xmlLeft -= uint64(size)
	return pieces, nil
}
