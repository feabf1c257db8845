package readas

import (
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// sheet is one provision on which a run works.
type sheet struct {
	key   provisionKey
	law   *ref.Law
	doc   *law.Document
	base  *text
	under *sheet // where another provision has applied it first, or nil

	applied spans
	listed  bool // it is applied by number, range or division, and not just as part of a whole law
	limits  []limit
	claims  []edit
	// versions is the settled edits, by paragraph and setting.
	versions []version

	// doubted is where a replacement that was not placed may belong, and named where one says that it does.
	doubted, named spans
	unclear        bool // the text that the run starts from may lack another provision's replacements
}

// limit is wording that narrows what is applied.
type limit struct {
	in    spans
	words string
}

// version is the edits of one paragraph in one setting.
type version struct {
	unit *block
	setting
	edits []edit
}

// setting tells apart replacements that do not hold together: those for different cases, and those of
// different paragraphs of an order. The zero value is for replacements that hold in every setting.
type setting struct {
	order law.Address
	law   string
	when  string
}

func settingOf(r *Replacement, mainLaw string) setting {
	if r.By.Law.ID == mainLaw {
		return setting{when: r.Case}
	}
	return setting{r.By.Address, r.By.Law.ID, r.Case}
}

// includes reports whether the replacements of another setting hold in this one too.
func (s setting) includes(other setting) bool {
	return (other.law == "" || other.law == s.law && other.order == s.order) && (other.when == "" || other.when == s.when)
}

// units returns the parts of the provision that are reported one by one: its caption and paragraphs.
func (sh *sheet) units() []*block {
	units := sh.base.root.all(paragraphBlock)
	if len(units) == 0 {
		return []*block{&sh.base.root}
	}
	return append(sh.base.root.all(captionBlock), units...)
}

// doubt notes that a replacement which was not placed may belong in a part of the text. Unless it may be
// anywhere there, that is only where its old words are.
func (sh *sheet) doubt(r *Replacement, in spans, named, anywhere bool) {
	if !anywhere {
		var found []span
		for _, o := range sh.base.occurrences(r.From, in) {
			found = append(found, o.span)
		}
		if len(found) > 0 || !named {
			in, named = found, true
		}
	}
	sh.doubted = sh.doubted.with(in...)
	if named {
		sh.named = sh.named.with(in...)
	}
}

// settle works out the versions of each paragraph. It marks the replacements that it makes, and returns
// the edits that contradict each other.
func (sh *sheet) settle(mainLaw string, made map[*Replacement]bool) (conflicting []edit) {
	if len(sh.claims) == 0 {
		return nil
	}
	for _, unit := range sh.units() {
		claims := slices.DeleteFunc(slices.Clone(sh.claims), func(e edit) bool { return !unit.holds(e.span) })
		var settings []setting
		for _, e := range claims {
			s := settingOf(e.Replacement, mainLaw)
			if !slices.ContainsFunc(settings, func(other setting) bool { return other.includes(s) }) {
				settings = append(slices.DeleteFunc(settings, s.includes), s)
			}
		}
		for _, s := range settings {
			kept, lost := settleOverlaps(slices.DeleteFunc(slices.Clone(claims), func(e edit) bool { return !s.includes(settingOf(e.Replacement, mainLaw)) }))
			for _, e := range kept {
				made[e.Replacement] = true
			}
			kept = slices.CompactFunc(kept, func(a, b edit) bool { return a.span == b.span })
			sh.versions, conflicting = append(sh.versions, version{unit, s, kept}), append(conflicting, lost...)
		}
	}
	return conflicting
}

func (sh *sheet) changed() bool {
	return len(sh.versions) > 0 || len(sh.base.edits) > 0 || len(sh.doubted) > 0
}

// startFrom makes the text of another sheet, with its replacements made, the one that this starts from.
// A paragraph that reads differently in several settings is left as it is, and doubted.
func (sh *sheet) startFrom(under *sheet) {
	var edits []edit
	doubted := under.doubted
	for _, v := range under.versions {
		if slices.ContainsFunc(under.versions, func(other version) bool { return other.unit == v.unit && other.setting != v.setting }) {
			doubted = doubted.with(v.unit.span)
		} else {
			edits = append(edits, v.edits...)
		}
	}
	base, moved := under.base.edited(edits)
	base.root = *under.base.root.moved(moved)
	sh.base, sh.unclear = base, sh.unclear || under.unclear
	for _, run := range doubted {
		sh.doubted = append(sh.doubted, span{moved(run.start), moved(run.end)})
	}
}
