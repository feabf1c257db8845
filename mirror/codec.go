package mirror

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// codec reads or writes a stored record. One function lists a record's fields for both directions,
// so the two cannot drift apart. Strings that are read share one copy of the record, which makes
// decoding a law's outline cheap enough to do on every call.
type codec struct {
	reading bool
	in      string
	out     []byte
	short   bool // the record ended early
}

func encode(fields func(*codec)) []byte {
	var c codec
	fields(&c)
	return c.out
}

func decode(data []byte, fields func(*codec)) error {
	c := codec{reading: true, in: string(data)}
	fields(&c)
	if c.short {
		return fmt.Errorf("%w: 記録が途中で終わっています", ErrDamaged)
	}
	return nil
}

// int takes a varint that may be as low as -1.
func (c *codec) int(v *int) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*v+1))
		return
	}
	n := 0
	for i := 0; i < len(c.in) && i < 5; i++ {
		n |= int(c.in[i]&0x7f) << (7 * i)
		if c.in[i] < 0x80 {
			*v, c.in = n-1, c.in[i+1:]
			return
		}
	}
	c.short = true
}

func (c *codec) bool(v *bool) {
	n := 0
	if *v {
		n = 1
	}
	c.int(&n)
	if c.reading {
		*v = n == 1
	}
}

// continues reports whether the record goes on with fields that an older format lacks. They are
// written only if needed, so a record of that format is also one of this.
func (c *codec) continues(needed bool) bool {
	if c.reading {
		return c.in != ""
	}
	return needed
}

func (c *codec) take(n int) string {
	if n < 0 || n > len(c.in) {
		c.short = true
		return ""
	}
	taken := c.in[:n]
	c.in = c.in[n:]
	return taken
}

func (c *codec) uint64(v *uint64) {
	if !c.reading {
		c.out = binary.LittleEndian.AppendUint64(c.out, *v)
	} else if b := c.take(8); b != "" {
		*v = binary.LittleEndian.Uint64([]byte(b))
	}
}

func (c *codec) hash(h *law.Hash) {
	c.uint64(&h.Hi)
	c.uint64(&h.Lo)
}

func text[T ~string](c *codec, fields ...*T) {
	for _, v := range fields {
		length := len(*v)
		c.int(&length)
		if c.reading {
			*v = T(c.take(length))
		} else {
			c.out = append(c.out, *v...)
		}
	}
}

func list[T any](c *codec, v *[]T, each func(*T)) {
	length := len(*v)
	c.int(&length)
	if c.reading {
		if length < 0 || length > len(c.in) {
			c.short = true
			return
		}
		*v = slices.Grow((*v)[:0], length)[:length]
	}
	for i := range *v {
		each(&(*v)[i])
	}
}

func (l *Law) fields(c *codec) {
	text(c, &l.ID, &l.Status.Repeal)
	text(c, &l.Status.RepealedOn, &l.Status.On, &l.History.On)
	c.bool(&l.Status.RemainInForce)
	list(c, &l.History.Order, func(id *law.RevisionID) { text(c, id) })
	list(c, &l.Revisions, func(r *Revision) {
		text(c, &r.ID)
		text(c, &r.Note, &r.Amendment.Title, &r.Amendment.Num, &r.Title, &r.Kana, &r.Abbrev, &r.Num)
		text(c, &r.Type)
		text(c, &r.Unreadable)
		text(c, &r.Amendment.Promulgated, &r.FirstListed, &r.LastListed, &r.Promulgated, &r.TextOn, &r.UnreadableOn)
		list(c, &r.FormerTitles, func(title *string) { text(c, title) })
		c.bool(&r.Flagged)
		c.bool(&r.EmptyMain)
		c.int(&r.Units)
		c.hash(&r.Hash)
	})
	if !c.continues(slices.ContainsFunc(l.Revisions, func(r Revision) bool { return r.APIOnly || r.Updated != "" })) {
		return
	}
	for i := range l.Revisions {
		c.bool(&l.Revisions[i].APIOnly)
		text(c, &l.Revisions[i].Updated)
	}
}

// fields puts the sums first, side by side, so that Store.Holds can search them without decoding.
// Store.readSketch knows the rest of this layout.
func (s *Skeleton) fields(c *codec) {
	list(c, &s.Provisions, func(p *law.Provision) { c.uint64(&p.Sum) })
	if c.reading {
		s.IDs = slices.Grow(s.IDs[:0], len(s.Provisions))[:len(s.Provisions)]
	}
	for i := range s.Provisions {
		p := &s.Provisions[i]
		id, kind := int(s.IDs[i]), int(p.Kind)
		c.int(&id)
		c.int(&kind)
		c.int(&p.Suppl)
		c.int(&p.Division)
		text(c, &p.Num)
		s.IDs[i], p.Kind = ProvisionID(id), law.Kind(kind)
	}
	list(c, &s.Divisions, func(d *law.Division) {
		text(c, &d.Tag, &d.Title)
		text(c, &d.Num)
		c.int(&d.Parent)
		c.int(&d.Suppl)
		c.int(&d.First)
		c.int(&d.End)
	})
	supplFields(c, &s.Suppls)
}

func supplFields(c *codec, suppls *[]law.Suppl) {
	list(c, suppls, func(suppl *law.Suppl) {
		text(c, &suppl.Label, &suppl.AmendLawNum)
		c.bool(&suppl.Extract)
	})
}
