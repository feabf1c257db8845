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
		reached = rank
		if rank > strings.IndexByte(order, last) {
			return nil
		}
		if err := readContent(in, kind, &content); err != nil {
			return err
		}
		if err := visit(kind, content.Bytes()); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// readContent reads a record's length, and replaces content by that many bytes.
func readContent(in *bufio.Reader, kind byte, content *bytes.Buffer) error {
	limit := uint64(maxJSONBytes)
	if kind == cacheRecord || kind == textRecord {
		limit = maxRecordBytes
	}
	length, err := binary.ReadUvarint(in)
	if length > limit {
		return bad("1 つの記録が上限の %d MB を超えています", limit>>20)
	}
	content.Reset()
	if err == nil {
		_, err = io.CopyN(content, in, int64(length))
	}
	if err != nil {
		return bad("記録が途中で終わっています: %v", err)
	}
	return nil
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
