package law

import (
	"slices"
	"strings"
)

// Type is e-Gov's law_type (法令種別). It can be compound: 物価統制令, an imperial order with the force
// of an Act, is "Act,ImperialOrder". So ask with Is, and never with ==.
type Type string

// The simple types.
const (
	Constitution         Type = "Constitution"
	Act                  Type = "Act"
	CabinetOrder         Type = "CabinetOrder"
	ImperialOrder        Type = "ImperialOrder"
	MinisterialOrdinance Type = "MinisterialOrdinance"
	Rule                 Type = "Rule"
)

type typeRow struct {
	Type
	category string   // the dictionary's word for it
	names    []string // in an archive's list, the usual one first
	idCodes  []string // what follows the year in a law id
}

var typeRows = []typeRow{
	{Constitution, "constitution", []string{"憲法"}, []string{"CON"}},
	{Act, "law", []string{"法律"}, []string{"AC"}},
	{CabinetOrder, "cabinet-order", []string{"政令", "閣令"}, []string{"CO0", "CO1"}},
	{ImperialOrder, "imperial-ordinance", []string{"勅令"}, []string{"IO"}},
	{MinisterialOrdinance, "ministerial-ordinance", []string{"府省令", "省令"}, []string{"M"}},
	{Rule, "rule", []string{"規則"}, []string{"R"}},
}

func findType(match func(typeRow) bool) typeRow {
	if i := slices.IndexFunc(typeRows, match); i >= 0 {
		return typeRows[i]
	}
	return typeRow{names: []string{""}}
}

// Types returns the simple types, from the highest.
func Types() []Type {
	types := make([]Type, len(typeRows))
	for i, row := range typeRows {
		types[i] = row.Type
	}
	return types
}

// Is reports whether a law of type t is of the simple type want. Every law is of the type "", which
// stands for no filter.
func (t Type) Is(want Type) bool {
	for part := range strings.SplitSeq(string(t), ",") {
		if Type(part) == want {
			return true
		}
	}
	return want == ""
}

// Name returns the type's name in Japanese, 政令, or "". A compound type goes by its highest part.
func (t Type) Name() string { return t.row().names[0] }

// Category returns the dictionary's word for the type, cabinet-order, or "".
func (t Type) Category() string { return t.row().category }

func (t Type) row() typeRow { return findType(func(row typeRow) bool { return t.Is(row.Type) }) }

// TypeNamed returns the type with that Name or Category, or "".
func TypeNamed(name string) Type {
	return findType(func(row typeRow) bool { return row.category == name || slices.Contains(row.names, name) }).Type
}

// TypeOfID returns the form in which a law was issued, as its id tells it, or "".
func TypeOfID(id string) Type {
	return findType(func(row typeRow) bool {
		return IsID(id) && slices.ContainsFunc(row.idCodes, func(code string) bool { return strings.HasPrefix(id[3:], code) })
	}).Type
}

// Completed returns the type that the API gives the law with that id. The archives call an order
// that has the force of an Act just an Act, and only its id still shows its form.
func (t Type) Completed(id string) Type {
	form := TypeOfID(id)
	if t != Act || form == Act || form == "" {
		return t
	}
	return t + "," + form
}
