package cites

import (
	"context"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Kinship is what one law is to another.
type Kinship string

// The kinships.
const (
	EnforcementOrder Kinship = "enforcement_order"
	EnforcementRule  Kinship = "enforcement_rule"
	EnforcementAct   Kinship = "enforcement_act"
	LocalOrdinance   Kinship = "local_ordinance"
	ParentAct        Kinship = "parent_act"
	ParentOrder      Kinship = "parent_order"
)

// titleSuffixes are what the titles of a law's own order and ordinance add to its own.
var titleSuffixes = map[Kinship]string{EnforcementOrder: "施行令", EnforcementRule: "施行規則"}

// delegate returns what a law of that rank is to one that delegates to it.
func delegate(rank ref.Rank) Kinship {
	if rank <= ref.Order {
		return EnforcementOrder
	}
	return EnforcementRule
}

// Family is the laws that are made under one law, and those that it is made under.
type Family struct {
	Of source.Identity
	// Text is nil when it was not needed: an Act has no 制定文 that would be worth a download.
	Text      *source.Text
	Relatives []Relative
	// Guessed is the titles that were made from its own, and NotFound those that no law has.
	Guessed, NotFound []Guess
}

// Relative is a law of a family.
type Relative struct {
	source.Listed
	Kinship Kinship
	Name    string // what to ask for to get this law
	ByTitle bool   // its title shows the kinship, and otherwise a 制定文 does
}

// Guess is the title that a relative would have.
type Guess struct {
	Kinship Kinship `json:"relation"`
	Title   string  `json:"title"`
}

// FamilyOf returns a law's relatives as of today.
func FamilyOf(ctx context.Context, s *source.Session, id source.Identity) (f Family, err error) {
	if id.Law != nil || !id.Type.Is(law.Act) {
		if f.Text, err = s.Load(ctx, id, ""); err != nil {
			return f, err
		}
		id = f.Text.Identity
	}
	f.Of, f.Guessed = id, guessTitles(id)
	for _, guess := range f.Guessed {
		if found, err := f.addTitled(ctx, s, guess); err != nil {
			return f, err
		} else if !found {
			f.NotFound = append(f.NotFound, guess)
		}
	}
	if f.Text != nil {
		err = f.addParents(ctx, s)
	}
	if err == nil && s.Mirror != nil {
		err = f.addChildren(ctx, s)
	}
	return f, err
}

func guessTitles(id source.Identity) []Guess {
	base, suffix := ref.Family(id.Title)
	order := Guess{EnforcementOrder, base + titleSuffixes[EnforcementOrder]}
	rule := Guess{EnforcementRule, base + titleSuffixes[EnforcementRule]}
	switch {
	case suffix == titleSuffixes[EnforcementOrder]:
		return []Guess{{ParentAct, base}, rule}
	case suffix != "":
		return []Guess{{ParentAct, base}, order}
	case id.Type.Is(law.Act):
		return []Guess{order, rule}
	}
	return nil
}

func (f *Family) add(s *source.Session, l source.Listed, kinship Kinship, byTitle bool) {
	if l.ID != f.Of.ID && !slices.ContainsFunc(f.Relatives, func(old Relative) bool { return old.ID == l.ID }) {
		f.Relatives = append(f.Relatives, Relative{l, kinship, nameOf(s, l.ID, l.Title, ""), byTitle})
	}
}

func (f *Family) addTitled(ctx context.Context, s *source.Session, guess Guess) (bool, error) {
	l, found, err := s.Titled(ctx, guess.Title, "")
	if found {
		f.add(s, l, guess.Kinship, true)
	}
	return found, err
}

// addParents follows the law's own 制定文.
func (f *Family) addParents(ctx context.Context, s *source.Session) error {
	parents, err := s.Parents(ctx, f.Text)
	for _, parent := range parents {
		kinship := ParentOrder
		if (&ref.Law{Num: parent.Num}).Rank() == ref.Act {
			kinship = ParentAct
		}
		f.add(s, parent, kinship, false)
	}
	return err
}

// addChildren adds what only a mirror can find: the 施行法, and the laws whose 制定文 names this one.
func (f *Family) addChildren(ctx context.Context, s *source.Session) error {
	guess := Guess{EnforcementAct, f.Of.Title + "施行法"}
	if base, ok := strings.CutSuffix(f.Of.Title, "施行法"); ok {
		guess = Guess{ParentAct, base}
	}
	if _, err := f.addTitled(ctx, s, guess); err != nil {
		return err
	}
	children, err := s.Mirror.Children(s.Mirror.Record, s.When(""), f.Of.ID)
	for _, kinship := range []Kinship{EnforcementOrder, EnforcementRule} {
		for _, child := range children {
			if delegate((&ref.Law{Num: child.Revision.Num}).Rank()) == kinship {
				f.add(s, source.Listed{ID: child.Law.ID, Header: child.Revision.Header}, kinship, false)
			}
		}
	}
	return err
}
