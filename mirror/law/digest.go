package law

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Digest returns a hash of the provisions and of how they are arranged. What has been worked out from a
// revision's words can be kept under it, wherever the revision came from.
func (o *Outline) Digest() Hash {
	data := make([]byte, 0, 12*len(o.Provisions))
	for _, p := range o.Provisions {
		data = binary.LittleEndian.AppendUint64(data, p.Sum)
		data = binary.AppendVarint(data, int64(p.Suppl))
		data = binary.AppendVarint(data, int64(p.Division))
	}
	for _, d := range o.Divisions {
		data = append(append(data, d.Tag...), d.Num...)
	}
	for _, s := range o.Suppls {
		data = append(append(data, s.AmendLawNum...), 0)
	}
	return xxh3.Hash128(data)
}
