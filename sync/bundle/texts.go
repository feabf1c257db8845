package bundle

import (
	"context"
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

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
		at += width
		if width <= 0 {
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
			at += len(piece)
			switch kind {
			case lawPiece:
				t.own = append(t.own, piece)
			case sharedPiece:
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
