package law

import (
	"slices"
	"strings"
)

// DivisionTags are the levels of a law's structure from the outermost, and DivisionUnits their names.
var (
	DivisionTags  = []string{"Part", "Chapter", "Section", "Subsection", "Division"}
	DivisionUnits = []string{"編", "章", "節", "款", "目"}
)

// DivisionName names one 編, 章, 節, 款 or 目 among its siblings.
type DivisionName struct {
	Tag string
	Num Num
}

// Label returns the name as it is written: 第2章の2.
func (n DivisionName) Label() string {
	return n.Num.Label(DivisionUnits[slices.Index(DivisionTags, n.Tag)])
}

func (n DivisionName) names(d Division) bool {
	return d.Tag == n.Tag && (d.Num == n.Num || d.Num.Covers(n.Num))
}

// ScanDivisions reads the divisions at the start of s, such as 第3編第5章, from the outermost.
func ScanDivisions(s string) []DivisionName {
	var names []DivisionName
	for {
		s = s[spaces(s):]
		level, num, size := scanLink(s, Draft)
		if level != DivisionLevel {
			return names
		}
		unit := slices.IndexFunc(DivisionUnits, func(unit string) bool { return strings.Contains(s[:size], unit) })
		names = append(names, DivisionName{DivisionTags[unit], num})
		s = s[size:]
	}
}

// FindDivisions returns the indexes of the 本則's divisions that a path names. The path goes from the
// outermost, and may leave levels out, so 第2章 finds that chapter of every 編.
func (o *Outline) FindDivisions(path []DivisionName) []int {
	var found []int
	for i, d := range o.Divisions {
		if d.Suppl != 0 || len(path) == 0 || !path[len(path)-1].names(d) {
			continue
		}
		rest := path
		for _, ancestor := range o.Ancestors(i) {
			if len(rest) > 0 && rest[0].names(ancestor) {
				rest = rest[1:]
			}
		}
		if len(rest) == 0 {
			found = append(found, i)
		}
	}
	return found
}

// Ancestors returns the divisions from the outermost down to the one at that index, which may be -1.
func (o *Outline) Ancestors(division int) []Division {
	var path []Division
	for ; division >= 0; division = o.Divisions[division].Parent {
		path = append(path, o.Divisions[division])
	}
	slices.Reverse(path)
	return path
}

// DivisionPath returns the path of the division at that index, by tags and numbers: Part3/Chapter2.
func (o *Outline) DivisionPath(division int) string {
	var steps []string
	for _, d := range o.Ancestors(division) {
		steps = append(steps, d.Tag+string(d.Num))
	}
	return strings.Join(steps, "/")
}

// DivisionTitles returns the headings from the outermost down to that of the division at that index.
func (o *Outline) DivisionTitles(division int) []string {
	var titles []string
	for _, d := range o.Ancestors(division) {
		titles = append(titles, d.Title)
	}
	return titles
}
