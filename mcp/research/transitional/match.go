package transitional

import (
	"context"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

// matcher decides which of a text's rules bear on one provision.
type matcher struct {
	session *source.Session
	text    *source.Text
	book    *book
	found   law.Found
	// address is the provision as a rule would cite it today.
	address   law.Address
	caption   string
	divisions []string
	// words has the provision's text and its headings, once a rule has needed them.
	words string

	past history.Past
	// earliest is its address in the first revision that is held, and added says that it came later.
	earliest law.Address
	added    bool
	// captionNumbers has, for each 附則, the number that a rule on this very caption cites.
	captionNumbers map[int]law.Num
	days           map[string]amendmentDays
}

func newMatcher(s *source.Session, text *source.Text, found law.Found, b *book) *matcher {
	m := &matcher{session: s, text: text, book: b, found: found, caption: law.Caption(found.Provision), captionNumbers: map[int]law.Num{}}
	m.divisions = text.DivisionTitles(text.Provisions[found.Index].Division)
	m.address = law.Address{Place: law.Place{Num: found.Num.First()}, Paragraph: found.Paragraph}
	if found.Kind == law.Appendix {
		m.address = law.Address{Title: law.AppendixName(found.Provision)}
	}
	return m
}

// learnNumbers finds the numbers that the provision had: from the revisions that are held, and from the
// rules whose subject is its caption.
func (m *matcher) learnNumbers(ctx context.Context) (err error) {
	m.earliest = m.address
	if m.found.Kind != law.Article {
		return nil
	}
	if m.past, err = history.Held(m.session, m.text).Past(ctx, m.found); err != nil {
		return err
	}
	earliest, presence := m.past.Earliest()
	m.earliest, m.added = earliest, presence == history.Absent
	caption := transition.TopicOf(m.caption)
	for _, e := range m.book.entries {
		if len(e.Cites) == 0 || m.amendment(e) == "" || claims(caption, e.Subject) == 0 {
			continue
		}
		h, err := m.book.homeOf(m.text, e)
		if err != nil {
			return err
		}
		if h.moved == m.address.Num {
			m.captionNumbers[m.text.Provisions[e.index].Suppl] = e.Cites[0].First.Num
		}
	}
	return nil
}

func (m *matcher) amendment(e entry) string {
	return m.text.Suppls[m.text.Provisions[e.index].Suppl-1].AmendLawNum
}

// match returns how a rule bears on the provision. It has no Paragraphs if it does not.
func (m *matcher) match(e entry) (Rule, error) {
	rule := Rule{Basis: SubjectOnly}
	for _, cite := range e.Cites {
		then, basis, ok, err := m.cited(e, cite)
		if err != nil {
			return rule, err
		}
		if !ok {
			continue
		}
		rule.Paragraphs = append(rule.Paragraphs, cite.In)
		rule.Basis, rule.Lasting = min(rule.Basis, basis), rule.Lasting || cite.Lasting
		if then != m.address.Num {
			rule.NumberThen = then
		}
	}
	if m.bySubject(e) {
		rule.Paragraphs = append(rule.Paragraphs, e.General)
	}
	return rule, nil
}

// cited reports whether a citation of a rule is of the provision, and by which number.
func (m *matcher) cited(e entry, cite transition.Cite) (then law.Num, basis Basis, ok bool, err error) {
	suppl := m.text.Provisions[e.index].Suppl
	switch {
	case m.amendment(e) == "":
		return m.address.Num, Followed, cite.Covers(m.address), nil
	case m.address.Title != "":
		return "", SameNumber, cite.Covers(m.address), nil
	}
	address, presence := m.addressThen(e, cite)
	if presence != history.Unknown {
		return address.Num, Followed, presence == history.Present && cite.Covers(address), nil
	}
	if number, known := m.captionNumbers[suppl]; known {
		return number, SameSubject, cite.Covers(law.Address{Place: law.Place{Num: number}}), nil
	}
	if m.added || !cite.Covers(m.earliest) {
		return "", SameNumber, false, nil
	}
	if gone, err := m.movedAway(suppl); gone || err != nil {
		return "", SameNumber, false, err
	}
	basis = SameNumber
	if subject := transition.TopicOf(e.Subject); len(subject) > 0 {
		if m.words == "" {
			m.words = wordsUnder(m.found.Provision, m.divisions)
		}
		if subject.ShareIn(m.words) >= onSubject {
			basis = SameSubject
		}
	}
	return m.earliest.Num, basis, true, nil
}

// addressThen returns the provision's address in the text that a citation is of, as far as the revisions
// that are held tell.
func (m *matcher) addressThen(e entry, cite transition.Cite) (law.Address, history.Presence) {
	if !m.past.Moved() && !cite.Covers(m.address) {
		return m.address, history.Unknown // spares looking for the amendment's days
	}
	days := m.daysOf(m.amendment(e))
	switch {
	case days.From == "":
		return law.Address{}, history.Unknown
	case cite.Former:
		return m.past.On(days.From.Add(-1))
	}
	return m.past.On(days.To)
}

// movedAway reports whether a rule of that 附則 shows that the provision's number was then another's: it
// cites the number first, and its subject is the caption of an article that now stands elsewhere.
func (m *matcher) movedAway(suppl int) (bool, error) {
	for _, e := range m.book.entries {
		if m.text.Provisions[e.index].Suppl != suppl || len(e.Cites) == 0 || e.Cites[0].First.Num != m.earliest.Num {
			continue
		}
		h, err := m.book.homeOf(m.text, e)
		if err != nil || h.moved != "" && h.moved != m.address.Num {
			return true, err
		}
	}
	return false, nil
}

// amendmentDays are the first and the last day on which an amending law changed this one, up to the text's.
type amendmentDays struct {
	mirror.Period
	// complete says that no revision by that law is still to come.
	complete bool
}

// daysOf returns the days of the amending law with that number. They are "" if the mirror knows none.
func (m *matcher) daysOf(number string) amendmentDays {
	days, known := m.days[number]
	record := m.text.Identity.Law
	if known || record == nil || number == "" {
		return days
	}
	days.complete = true
	year := ref.Year(number)
	for i := range record.Revisions {
		r := &record.Revisions[i]
		if ref.Year(r.Amendment.Num) != year || law.LawNumKey(r.Amendment.Num) != law.LawNumKey(number) {
			continue
		}
		if r.Date() > m.text.Revision.Date() || slices.Contains(m.text.Pending, r) {
			days.complete = false
			continue
		}
		if days.From == "" {
			days.From = r.Date()
		}
		days.To = r.Date()
	}
	if m.days == nil {
		m.days = map[string]amendmentDays{}
	}
	m.days[number] = days
	return days
}
