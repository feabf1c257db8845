package mirror

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// sketch is the little of a text that shows whether it is behind. A first search asks that of hundreds
// of large laws, so the store can read it without decoding their outlines.
type sketch struct {
	sums       []uint64 // of its provisions
	amendments []string // the AmendLawNum of each 附則 that has one
}

func sketchOf(o *law.Outline) sketch {
	var k sketch
	for _, p := range o.Provisions {
		k.sums = append(k.sums, p.Sum)
	}
	k.addSuppls(o.Suppls)
	return k
}

func (k *sketch) addSuppls(suppls []law.Suppl) {
	k.amendments = make([]string, 0, len(suppls))
	for _, suppl := range suppls {
		if suppl.AmendLawNum != "" {
			k.amendments = append(k.amendments, suppl.AmendLawNum)
		}
	}
}

// hasSuppl reports whether the text has a 附則 of that amending law.
func (k sketch) hasSuppl(num string) bool {
	if slices.Contains(k.amendments, num) {
		return true // nearly always, and LawNumKey is slow
	}
	key, year := law.LawNumKey(num), ref.Year(num)
	return slices.ContainsFunc(k.amendments, func(other string) bool { return ref.Year(other) == year && law.LawNumKey(other) == key })
}

// without yields the elements of a list that another lacks. It is quick where, as in two revisions,
// nearly all are the same and in the same order.
func without[T comparable](list, other []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		next := 0
		for _, element := range list {
			if next < len(other) && other[next] == element {
				next++
			} else if i := slices.Index(other, element); i >= 0 {
				next = i + 1
			} else if !yield(element) {
				return
			}
		}
	}
}

// sketch returns a revision's sketch, which is kept until Settle returns.
func (s *Settler) sketch(r *Revision) (k sketch, err error) {
	k, ok := s.sketches[r]
	if !ok {
		k, err = s.readSketch(r)
	}
	if err == nil {
		s.sketches[r] = k
	}
	return k, err
}

// readSketch reads the two ends of a stored Skeleton, and steps over what Skeleton.fields puts between.
func (s *Store) readSketch(r *Revision) (k sketch, err error) {
	err = s.get(skeletonsBucket, string(r.ID), func(v []byte) error {
		next := func() int {
			n, size := binary.Uvarint(v)
			v = v[size:]
			return int(n) - 1 //nolint:gosec // as codec.int wrote it
		}
		skip := func(ints, texts int) {
			for range ints {
				next()
			}
			for range texts {
				length := next()
				v = v[length:]
			}
		}
		k.sums = make([]uint64, next())
		for i := range k.sums {
			k.sums[i] = binary.LittleEndian.Uint64(v)
			v = v[8:]
		}
		for range k.sums {
			skip(4, 1)
		}
		for range next() { // the divisions
			skip(0, 3)
			skip(4, 0)
		}
		var suppls []law.Suppl
		err := decode(v, func(c *codec) { supplFields(c, &suppls) })
		k.addSuppls(suppls)
		return err
	})
	return k, err
}
