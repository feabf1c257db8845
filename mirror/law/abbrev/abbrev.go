// Package abbrev is the built-in dictionary of the names that practitioners use
// for laws: 労基法 for 労働基準法, former titles, and a few topics such as インボイス.
package abbrev

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// OwnerEGov is the Owner of the entries that this server can read.
const OwnerEGov = "houki-egov"

// Entry is one law, or one document that another server holds. Its Aliases are
// shared and must not be modified.
type Entry struct {
	Abbr string
	// Title is e-Gov's current title.
	Title string
	// LawID, LawNum and LawType are empty for what e-Gov does not list, though
	// LawType is kept where the category implies one.
	LawID   string
	LawNum  string
	LawType law.Type
	// Domain is tax, labor, accounting, commercial, civil or administrative.
	Domain string
	// Category is law, cabinet-order, kihon-tsutatsu (基本通達) and so on.
	Category string
	// Owner names the server that holds the text: OwnerEGov, houki-nta or houki-court.
	Owner   string
	Aliases []string
	// Former are the Aliases that are, or are short for, a title that the law has given up.
	Former []string
	Note   string
	// Specialist says that only those in one field use the law daily, as with 電離則.
	Specialist bool
}

// InScope reports whether the text is e-Gov's to serve.
func (e Entry) InScope() bool { return e.Owner == OwnerEGov }

// Header returns the law's title, number and type.
func (e Entry) Header() law.Header { return law.Header{Title: e.Title, Num: e.LawNum, Type: e.LawType} }

// Names returns the names that cite the law, which its topics do not.
func (e Entry) Names() []string {
	return append(slices.DeleteFunc(slices.Clone(e.Aliases), func(alias string) bool { return !namesDocument(alias) }), e.Abbr, e.Title)
}

// Match says which kind of name found an entry.
type Match string

// The kinds of name.
const (
	MatchAbbreviation Match = "abbreviation"
	MatchTitle        Match = "title"
	// MatchAlias is another name of the law itself, such as 憲法 or a former title.
	MatchAlias Match = "alias"
	// MatchTopic is a subject that the law deals with, such as インボイス. It is no citation.
	MatchTopic Match = "topic"
)

// Lookup finds the entry that has exactly this name once law.Narrow is applied.
// Case and inner spaces count, and there are no partial matches.
func Lookup(name string) (Entry, Match, bool) {
	name = law.Narrow(name)
	e := dictionary().byName[name]
	switch {
	case e == nil:
		return Entry{}, "", false
	case name == law.Narrow(e.Title):
		return *e, MatchTitle, true
	case name == e.Abbr:
		return *e, MatchAbbreviation, true
	case namesDocument(name):
		return *e, MatchAlias, true
	}
	return *e, MatchTopic, true
}

func namesDocument(alias string) bool {
	return slices.ContainsFunc([]string{"法", "令", "則", "規", "法律", "通達"}, func(ending string) bool {
		return strings.HasSuffix(alias, ending)
	})
}

// ByTitle finds the entry with this formal title.
func ByTitle(title string) (Entry, bool) {
	if e, match, _ := Lookup(title); match == MatchTitle {
		return e, true
	}
	return Entry{}, false
}

// ByID finds the entry for a law id.
func ByID(lawID string) (Entry, bool) {
	if e := dictionary().byID[lawID]; e != nil {
		return *e, true
	}
	return Entry{}, false
}

// IsBasic reports whether a law is one of those that practitioners of every kind use.
func IsBasic(lawID string) bool {
	e := dictionary().byID[lawID]
	return e != nil && !e.Specialist
}

// All returns every entry, grouped by domain.
func All() []Entry { return slices.Clone(dictionary().entries) }
