package mirror

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// The register is e-Gov's list of every law (/laws). Unlike the zips, it has the repealed laws and
// those that are yet to start. It is read and replaced whole, so it is one compressed value.
const (
	registerBucket = "register"
	registerKey    = "laws"
)

// Registered is one law in the register. The mirror may hold no text of it.
type Registered struct {
	ID string
	// Header has the present title. Its Type may name several, as in "Act,ImperialOrder".
	law.Header
	// Revision is the one in force when the register was read, or the first of a law that was yet to
	// start. It may be "", and of two revisions of one day it may be the wrong one: never select on it.
	Revision law.RevisionID
	// Updated is when e-Gov last registered that revision's text, in RFC 3339.
	Updated  string
	Category string // 事項別分類, such as 国税
	Status   Status // without On
}

// NewRegister puts a /laws listing in the mirror's terms, in order of id.
func NewRegister(laws []egov.Law) []Registered {
	register := make([]Registered, 0, len(laws))
	for _, l := range laws {
		if !law.IsID(l.Info.ID) {
			continue
		}
		entry := Registered{
			ID: strings.ToUpper(l.Info.ID), Header: HeaderOf(l),
			Updated: l.Revision.Updated, Category: l.Revision.Category, Status: StatusOf(l.Revision),
		}
		if id, ok := law.ParseRevisionID(l.Revision.ID); ok && id.LawID() == entry.ID {
			entry.Revision = id
		}
		register = append(register, entry)
	}
	slices.SortStableFunc(register, func(a, b Registered) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(register, func(a, b Registered) bool { return a.ID == b.ID })
}

func registerFields(register *[]Registered) func(*codec) {
	return func(c *codec) {
		list(c, register, func(e *Registered) {
			text(c, &e.ID, &e.Title, &e.Kana, &e.Abbrev, &e.Num, &e.Updated, &e.Category, &e.Status.Repeal)
			text(c, &e.Type)
			text(c, &e.Promulgated, &e.Status.RepealedOn)
			text(c, &e.Revision)
			c.bool(&e.Status.RemainInForce)
		})
	}
}

// Register returns the register as of Record.RegisterOn, in order of id. It is empty in a mirror
// that was made from zips alone. Each call decodes all of it.
func (s *Store) Register() ([]Registered, error) {
	data, err := s.encodedRegister()
	if data == nil {
		return nil, err
	}
	var register []Registered
	return register, decode(data, registerFields(&register))
}

func (s *Store) encodedRegister() ([]byte, error) {
	var data []byte
	err := s.get(registerBucket, registerKey, func(value []byte) (err error) {
		data, err = zstdDecoder().DecodeAll(value, nil)
		return err
	})
	if optional(err) != nil {
		return nil, fmt.Errorf("法令の一覧: %w", asDamage(err))
	}
	return data, nil
}

// PutRegister replaces the register, unless it is as it was.
func (d *Draft) PutRegister(register []Registered) error {
	store, err := d.Store()
	if err != nil {
		return err
	}
	before, err := store.encodedRegister()
	data := encode(registerFields(&register))
	if err != nil || bytes.Equal(data, before) {
		return err
	}
	return d.put(registerBucket, registerKey, zstdEncoder().EncodeAll(data, nil))
}
