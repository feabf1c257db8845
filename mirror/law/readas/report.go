package readas

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// Applied names an applied provision, or one paragraph of it.
type Applied struct {
	Law *ref.Law
	law.Address
	// Under is the paragraph or item that applies it.
	Under Source
	// Partial is true when only some of its sentences or items are applied.
	Partial bool
	// Limit is the wording of brackets that narrow it further: 第十条に係る部分に限る。
	Limit string
	// Incomplete is true when a replacement that was not placed may belong in it.
	Incomplete bool

	paragraphs int // how many its provision has
}

// Text is a paragraph as it reads where it is applied.
type Text struct {
	Applied
	IsCaption bool   // it is the article's caption, and no paragraph
	Case      string // the wording of the condition under which it reads so, or ""
	Spans     []Span
	Original  string // the same part as the law has it
}

// Span is a run of a text: its own words, or the new words of a replacement.
type Span struct {
	Words       string
	Replacement *Replacement // nil for its own words
}

// report adds the run's outcome to a reading.
func (r *run) report(reading *Reading) {
	reading.Replacements = append(reading.Replacements, r.replacements...)
	reading.Unapplied = append(reading.Unapplied, r.unapplied...)
	if len(r.only) == 0 {
		reading.Unlisted = append(reading.Unlisted, r.unlisted...)
	}
	reading.MutatisMutandis = reading.MutatisMutandis || r.main.MutatisMutandis
	delegates, supplied := r.main.Delegates, false
	for _, a := range r.supplements {
		delegates, supplied = delegates || a.Delegates, supplied || a.By.Law.ID != r.main.By.Law.ID
	}
	reading.AwaitsOrder = reading.AwaitsOrder || delegates && !supplied
	for _, sh := range r.sheets {
		if r.reports(sh) {
			r.reportSheet(sh, reading)
		}
	}
}

// reports says whether a sheet is among what the provision that was asked about speaks of.
func (r *run) reports(sh *sheet) bool {
	if len(r.only) == 0 || slices.ContainsFunc(sh.claims, func(e edit) bool { return e.By == r.supplements[0].By }) {
		return true
	}
	return slices.ContainsFunc(r.only, func(s Scope) bool {
		first, last, ok := s.provisions(sh.doc)
		return ok && s.Law.ID == sh.key.law && first <= sh.key.index && sh.key.index <= last
	})
}

func (r *run) reportSheet(sh *sheet, reading *Reading) {
	units, paragraphs := sh.units(), len(sh.base.root.all(paragraphBlock))
	for _, unit := range units {
		applied := r.applied(sh, unit, paragraphs)
		versions := slices.DeleteFunc(slices.Clone(sh.versions), func(v version) bool { return v.unit != unit })
		inApplied := sh.applied.meets(unit.span)
		earlier := slices.ContainsFunc(sh.base.edits, func(e edit) bool { return unit.meets(e.span) && sh.applied.meets(e.span) })
		if len(versions) == 0 && (earlier || sh.named.meets(unit.span)) {
			versions = []version{{unit: unit}}
		}
		for _, v := range versions {
			reading.Texts = append(reading.Texts, r.textOf(sh, v, applied))
		}
		if len(versions) == 0 && inApplied && sh.listed && unit.kind != captionBlock && strings.Trim(sh.base.words[unit.start:unit.end], "（）。") != "削除" {
			reading.Unchanged = append(reading.Unchanged, applied)
		}
	}
}

// tidy drops what is given twice or is changed after all, as when each item of a paragraph applies the
// same provisions. It gives an article whose paragraphs are all unchanged as one entry.
func (reading *Reading) tidy() {
	type key struct {
		law string
		law.Address
		under int
	}
	keyOf := func(a *Applied) key { return key{a.Law.ID, a.Address, a.Under.Paragraph} }
	given := map[key]bool{}
	for i := range reading.Texts {
		if t := &reading.Texts[i]; !t.IsCaption {
			given[keyOf(&t.Applied)] = true
		}
	}
	rest := slices.DeleteFunc(reading.Unchanged, func(a Applied) bool {
		seen := given[keyOf(&a)]
		given[keyOf(&a)] = true
		return seen
	})
	reading.Unchanged = nil
	for len(rest) > 0 {
		first, n := rest[0], max(rest[0].paragraphs, 1)
		differs := func(a Applied) bool {
			a.Paragraph = first.Paragraph
			return a != first || a.Partial
		}
		if n > 1 && n <= len(rest) && !slices.ContainsFunc(rest[:n], differs) {
			first.Paragraph = 0
		} else {
			n = 1
		}
		reading.Unchanged, rest = append(reading.Unchanged, first), rest[n:]
	}
}

// Laws returns the ids of the laws that the reading takes provisions or replacements from.
func (reading *Reading) Laws() (ids []string) {
	add := func(l *ref.Law) {
		if !slices.Contains(ids, l.ID) {
			ids = append(ids, l.ID)
		}
	}
	for _, t := range reading.Texts {
		add(t.Law)
		for _, span := range t.Spans {
			if span.Replacement != nil {
				add(span.Replacement.By.Law)
			}
		}
	}
	for _, a := range reading.Unchanged {
		add(a.Law)
	}
	for _, u := range reading.Unapplied {
		add(u.By.Law)
	}
	return ids
}

// Sources returns the paragraphs and items that apply what the reading has.
func (reading *Reading) Sources() (all []Source) {
	for _, t := range reading.Texts {
		all = append(all, t.Under)
	}
	all = slices.Compact(all)
	for _, a := range reading.Unchanged {
		if !slices.Contains(all, a.Under) {
			all = append(all, a.Under)
		}
	}
	return all
}

// applied describes one unit of a sheet. An article of one paragraph is cited without it.
func (r *run) applied(sh *sheet, unit *block, paragraphs int) Applied {
	a := Applied{Law: sh.law, Address: law.Address{Place: sh.doc.Provisions[sh.key.index].Place}, Under: r.main.By, paragraphs: paragraphs}
	if unit.kind == paragraphBlock && (paragraphs > 1 || a.Kind != law.Article) {
		a.Paragraph = unit.num.Head()
	}
	a.Partial = sh.applied.meets(unit.span) && len(spans{unit.span}.without(sh.applied)) > 0
	a.Incomplete = r.unclear || sh.unclear || sh.doubted.meets(unit.span)
	for _, l := range sh.limits {
		if l.in.meets(unit.span) && !strings.Contains(a.Limit, l.words) {
			a.Limit += l.words
		}
	}
	return a
}

// textOf makes the edits of a version, and returns the part of its paragraph that is applied.
func (r *run) textOf(sh *sheet, v version, applied Applied) Text {
	shown := sh.shown(v)
	edited, moved := sh.base.edited(v.edits)
	t := Text{Applied: applied, IsCaption: v.unit.kind == captionBlock, Case: v.when}
	t.Partial = len(spans{v.unit.span}.without(shown)) > 0
	add := func(words string, by *Replacement) {
		if n := len(t.Spans); n > 0 && by == nil && t.Spans[n-1].Replacement == nil {
			t.Spans[n-1].Words += words
		} else if words != "" || by != nil {
			t.Spans = append(t.Spans, Span{words, by})
		}
	}
	for i, run := range shown {
		if i > 0 && strings.Contains(sh.base.words[shown[i-1].end:run.start], "\n") {
			add("\n", nil)
		}
		at, end := moved(run.start), moved(run.end)
		for _, e := range edited.edits {
			if at <= e.start && e.start <= end && (e.start < end || e.words == "") {
				add(edited.words[at:e.start], nil)
				at = min(e.end, end)
				add(edited.words[e.start:at], e.Replacement)
			}
		}
		add(edited.words[at:end], nil)
	}
	original := r.texts[sh.key]
	if i := slices.Index(sh.base.root.children, v.unit); i >= 0 {
		t.Original = original.words[original.root.children[i].start:original.root.children[i].end]
	} else {
		t.Original = original.words
	}
	return t
}

// shown returns what is given of a paragraph: what is applied or changed, under the words above its items.
func (sh *sheet) shown(v version) spans {
	shown := spans{v.unit.span}.within(sh.applied)
	if len(shown) == 0 {
		return spans{v.unit.span}
	}
	for _, e := range v.edits {
		for _, b := range v.unit.children {
			if b.meets(e.span) && len(spans{e.span}.without(shown)) > 0 {
				shown = shown.with(b.span)
			}
		}
	}
	for b := v.unit; b != nil; {
		lead := spans{b.span}.without(spansOf(slices.Concat(b.all(itemBlock), b.all(subitemBlock), b.all(tableBlock))))
		if len(lead) > 0 && !shown.meets(lead[0]) {
			shown = shown.with(lead[0])
		}
		if len(b.children) > 0 && b.kind == itemBlock {
			shown = shown.with(span{b.start, b.children[0].start}) // its number
		}
		items := slices.DeleteFunc(b.all(itemBlock), func(item *block) bool { return !shown.meets(item.span) })
		b = nil
		if len(items) == 1 {
			b = items[0]
		}
	}
	for i, run := range shown {
		words := sh.base.words[run.start:run.end]
		shown[i].start += len(words) - len(strings.TrimLeft(words, "\n"))
		shown[i].end -= len(words) - len(strings.TrimRight(words, "\n"))
	}
	return shown
}
