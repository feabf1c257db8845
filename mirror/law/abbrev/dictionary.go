package abbrev

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// source describes its own format in its first lines.
//
//go:embed dictionary.txt
var source string

type tables struct {
	entries      []Entry
	byName, byID map[string]*Entry
}

// dictionary is parsed at first use, so that it adds nothing to start-up.
var dictionary = sync.OnceValue(func() tables {
	entries := parse(source)
	t := tables{entries, make(map[string]*Entry, 3*len(entries)), make(map[string]*Entry, len(entries))}
	for i := range entries {
		e := &entries[i]
		t.byName[law.Narrow(e.Title)], t.byName[e.Abbr] = e, e
		for _, alias := range e.Aliases {
			t.byName[alias] = e
		}
		if e.LawID != "" {
			t.byID[e.LawID] = e
		}
	}
	return t
})

func parse(text string) []Entry {
	var entries []Entry
	var domain string
	var specialist bool
	for line := range strings.Lines(text) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case word == "" || word[0] == '#':
		case word[0] == '[':
			domain, specialist = strings.Trim(word, "[]"), rest == "specialist]"
		case line[0] == ' ':
			entries[len(entries)-1].set(word, rest)
		default:
			entries = append(entries, Entry{Abbr: word, Title: rest, Domain: domain, Owner: OwnerEGov, Specialist: specialist})
		}
	}
	return entries
}

func (e *Entry) set(key, value string) {
	switch key {
	case "also":
		e.Aliases = strings.Fields(value)
	case "was":
		e.Former = strings.Fields(value)
	case "owner":
		e.Owner = value
	case "note":
		e.Note = value
	default:
		e.Category, e.LawType = key, law.TypeNamed(key)
		e.LawID, e.LawNum, _ = strings.Cut(value, " ")
	}
}
