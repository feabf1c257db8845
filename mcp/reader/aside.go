package reader

import (
	"html/template"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/cites"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/explain"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/transitional"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// How many entries a section has until all are asked for with more=ID.
const (
	listedAtFirst = 12
	quotedAtFirst = 4
)

// quotedWeight is how much of an order's article or a transitional rule a section quotes.
const quotedWeight = 1500

// section is one kind of thing that is known about a provision.
type section struct {
	ID, Title string
	Total     int
	Entries   []entry
	// More leads to the entries that are left out.
	More string
	// Searched says what was looked for, so that an empty section is not read as "there is none".
	Searched string
	Notices  []notice
}

// entry is one provision in a section.
type entry struct {
	ID     string
	Lead   string // the term, the punishment or the date
	Source link
	Tag    string
	Words  string
	Quoted template.HTML
	// Clipped says that Quoted is only the start.
	Clipped bool
	Facts   []fact
	Note    string
}

type fact struct {
	Name, Words string
	Source      link
}

// aside lays out what stands beside a provision.
type aside struct {
	*visit
	text *source.Text
	*explain.Explanation
	definitions []entry
}

// sections returns those that have entries, and then those that have none.
func (a aside) sections() ([]section, error) {
	var sections, empty []section
	for _, build := range []func() (section, error){
		func() (section, error) { return a.explained(explain.Delegations, quotedAtFirst, a.implementer) },
		func() (section, error) { return a.explained(explain.Penalties, listedAtFirst, a.penalty) },
		a.terms,
		func() (section, error) { return a.explained(explain.Transitional, quotedAtFirst, a.rule) },
		func() (section, error) { return a.explained(explain.AppliedBy, listedAtFirst, a.applier) },
		a.citing,
		a.timeline,
	} {
		s, err := build()
		if err != nil {
			return nil, err
		}
		if s.Total > 0 {
			sections = append(sections, s)
		} else {
			empty = append(empty, s)
		}
	}
	return append(sections, empty...), nil
}

// list reads the first entries of a section, or all of them if the visit asks for that.
func (a aside) list(s section, atFirst int, read func(i int) (entry, error)) (section, error) {
	shown := s.Total
	if a.param("more") != s.ID && shown > atFirst {
		shown, s.More = atFirst, a.again("more", s.ID)+"#"+s.ID
	}
	for i := range shown {
		e, err := read(i)
		if err != nil {
			return s, err
		}
		s.Entries = append(s.Entries, e)
	}
	return s, nil
}

func (a aside) heading(id explain.Section) section {
	return section{ID: string(id), Title: wording.SectionTitles[id], Total: a.Count(id), Searched: wording.Searched(a.Explanation, id)}
}

func (a aside) explained(id explain.Section, atFirst int, read func(i int) (entry, error)) (section, error) {
	return a.list(a.heading(id), atFirst, read)
}

// terms has every definition, since the marks in the text show them.
func (a aside) terms() (section, error) {
	s := a.heading(explain.Definitions)
	s.Total, s.Entries = len(a.definitions), a.definitions
	return s, nil
}

func (e *entry) quote(nodes ...*law.Node) {
	t := typesetter{window: window{to: quotedWeight}}
	for _, n := range nodes {
		e.Quoted += t.typeset(n)
	}
	e.Clipped = t.window.next > 0
}

func (a aside) citer(c *cites.Citing) link {
	from := law.Address{Place: c.From}
	if c.FromParagraph > 1 {
		from.Paragraph = c.FromParagraph
	}
	return a.cite(a.text, c.Revision.ID.LawID(), c.Revision.Title, from)
}

func (a aside) implementer(i int) (entry, error) {
	implementer := a.Filling.Implementers[i]
	e := entry{Source: a.citer(&implementer.Citing), Tag: implementer.Delegation.From.PartLabel() + "の" + implementer.Delegation.Issuer}
	e.Tag = strings.TrimPrefix(e.Tag, "の")
	if under := implementer.Under; under != nil {
		e.Tag, e.Facts = "再委任", []fact{{Name: "委任元", Source: a.citer(&under.Citing)}}
	}
	node, _, err := implementer.Read(a.Session)
	if err != nil {
		return e, err
	}
	if paragraph := node.Numbered("Paragraph", law.WholeNum(implementer.FromParagraph)); paragraph != nil && implementer.FromParagraph > 1 {
		node = paragraph
	}
	e.quote(node)
	return e, nil
}

func (a aside) penalty(i int) (entry, error) {
	p := &a.Enforcement.Penalties[i]
	cite := func(at law.Address) link { return a.cite(a.text, p.LawID, p.LawTitle, at) }
	e := entry{Lead: p.Sentence, Source: cite(p.Address), Words: p.Conduct, Note: wording.PenaltyNote(p)}
	if p.General {
		e.Tag = "一般条項"
	}
	for _, f := range []fact{{Name: "対象者", Words: law.Clip(p.Offender, openingChars)}, {Name: "ただし書", Words: p.Proviso}} {
		if f.Words != "" {
			e.Facts = append(e.Facts, f)
		}
	}
	for _, order := range p.Via {
		e.Facts = append(e.Facts, fact{Name: "前提の命令", Source: cite(order)})
	}
	for j := range p.Corporate {
		c := &p.Corporate[j]
		words := strings.Join(strings.Fields(c.Party+" "+wording.CorporateSentence(c)+" "+c.Limit+" "+c.Proviso), "　")
		e.Facts = append(e.Facts, fact{"両罰規定", words, cite(c.Address)})
	}
	return e, nil
}

func (a aside) rule(i int) (entry, error) {
	rule := a.Transitional[i]
	reading, err := transitional.Read(a.ctx, a.Session, a.text, rule)
	e := entry{
		Source: link{rule.Place.Label() + reading.Caption, a.own(a.text).article(law.Address{Place: rule.Place})},
		Facts:  []fact{{Name: "附則", Words: a.text.Suppls[rule.Place.Suppl-1].Origin()}},
		Note:   strings.Trim(wording.RuleBasis(rule)+"。"+wording.RuleAhead(reading), "。"),
	}
	if rule.EnforcedOn != "" {
		e.Facts = append(e.Facts, fact{Name: "施行日", Words: string(rule.EnforcedOn)})
	}
	if rule.Lasting {
		e.Tag = "当分の間"
	}
	e.quote(reading.Parts...)
	return e, err
}

func (a aside) applier(i int) (entry, error) {
	applier := &a.Appliers[i]
	e := entry{Source: a.cite(a.text, applier.Revision.ID.LawID(), applier.Revision.Title, applier.Address()), Tag: "適用"}
	if applier.Relation == ref.Applies {
		e.Tag = "準用"
	}
	if applier.ChangesWords {
		e.Tag += "・読替え"
	}
	return e, nil
}

var relationNames = map[ref.Relation]string{ref.Implements: "実施", ref.Applies: "準用", ref.Penalty: "罰則"}

func (a aside) citing() (section, error) {
	s := section{ID: "citing", Title: "この条を引く規定", Searched: "この条を引く規定を探せるのは、その時点を含むミラーがあるときの本則の条だけです。"}
	if !cites.InGraph(a.Session, a.text, a.Found) {
		return s, nil
	}
	all, err := cites.Incoming(a.Session, a.text, a.Found)
	if err != nil {
		return s, err
	}
	s.Total, s.Searched = len(all), wording.CitingCoverage(a.Mirror.Record.GraphIsCurrent())
	return a.list(s, listedAtFirst, func(i int) (entry, error) {
		return entry{Source: a.citer(&all[i]), Tag: relationNames[all[i].Relation]}, nil
	})
}

// timeline follows the provision through the revisions at hand. It asks e-Gov for none, as that takes a
// request for each, and its notices say which days that leaves out.
func (a aside) timeline() (section, error) {
	id := a.text.Identity.ID
	timeline, _, err := history.Held(a.Session, a.text).Timeline(a.ctx, a.Found)
	if err != nil {
		return section{}, err
	}
	s := section{ID: "timeline", Title: "沿革", Total: len(timeline.Steps), Notices: a.notices(wording.Timeline(a.text, timeline, a.Command("--prefetch "+id))...)}
	if s.Total == 0 {
		s.Searched = "手元にある版の中に、この規定を変えた改正はありません。"
	}
	return a.list(s, listedAtFirst, func(i int) (entry, error) {
		step := timeline.Steps[i]
		compared := link{wording.ChangeTitle(step.Change), a.to(id).comparison(step.Before.ID, step.After.ID, step.Subject())}
		e := entry{Lead: string(step.After.Date()), Source: compared, Words: history.AmendingTitle(step.After)}
		if !step.Direct || step.InDoubt || step.After.Provisional() {
			e.Note = wording.AmendedOn(step.Span) + "この変更があります。"
		}
		if step.After.Date() > a.Today {
			e.Tag = "未施行"
		}
		return e, nil
	})
}
