package reader

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

const (
	changesOnAPage = 40
	// namedProvisions is how many of an entry's provisions are named. Its comparison has them all.
	namedProvisions = 20
	// calendarDays is the length of the period that is shown when none is asked for.
	calendarDays = 90
	maxLawNames  = 200
)

type changesView struct {
	frame
	Asked    history.Query
	LawNames string
	Types    []option
	Scope    string
	Total    int
	Days     []changeDay
	Paging   paging
	Workbook string
}

type changeDay struct {
	Day     law.Day
	Entries []changeEntry
}

type changeEntry struct {
	Kind, Condition string
	Provisional     bool
	Law, By         link
	Compare         string
	Provisions      []changedProvision
	// Others counts the provisions that are not named. Unknown says why none is.
	Others  int
	Unknown string
	Notices []notice
}

type changedProvision struct{ Kind, Name string }

// paging leads to the pages before and after one page of a list.
type paging struct {
	First, Last    int // counted from 1
	Previous, Next string
}

// paging returns the part of a list that start= asks for.
func (v *visit) paging(total, size int) (from, to int, p paging) {
	from = min(v.count("start"), total)
	to = min(from+size, total)
	p = paging{First: from + 1, Last: to}
	if from > 0 {
		p.Previous = v.again("start", strconv.Itoa(max(from-size, 0)))
	}
	if to < total {
		p.Next = v.again("start", strconv.Itoa(to))
	}
	return from, to, p
}

// changesPage lists what takes effect in a period, which starts on the visit's day unless it is given.
func changesPage(v *visit) (response, error) {
	c, err := v.calendar()
	if err != nil {
		return response{}, err
	}
	page := changesView{
		frame: v.frame("改正の予定と履歴"), Asked: c.Query, LawNames: strings.Join(c.LawNames, "\n"), Types: typeOptions(c.LawType),
		Scope: wording.CalendarScope(v.Session, c), Total: len(c.Entries),
	}
	page.Workbook = "/changes.xlsx" + strings.TrimPrefix(v.again("start", ""), "/changes")
	page.Notices = v.notices(wording.CalendarNotices(v.Session, c)...)
	var from, to int
	from, to, page.Paging = v.paging(len(c.Entries), changesOnAPage)
	for _, e := range c.Entries[from:to] {
		shown, err := v.changeEntry(c, e)
		if err := cmp.Or(err, v.ctx.Err()); err != nil {
			return response{}, err
		}
		if len(page.Days) == 0 || page.Days[len(page.Days)-1].Day != e.Day {
			page.Days = append(page.Days, changeDay{Day: e.Day})
		}
		day := &page.Days[len(page.Days)-1]
		day.Entries = append(day.Entries, shown)
	}
	return v.show("changes", page)
}

// changesFile is the whole of changesPage's list as a workbook.
func changesFile(v *visit) (response, error) {
	c, err := v.calendar()
	if err != nil {
		return response{}, err
	}
	book, err := wording.Workbook(v.ctx, v.Session, c)
	return download("changes_"+v.Today.Compact()+".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", book), err
}

func (v *visit) calendar() (*history.Calendar, error) {
	q, err := v.calendarQuery()
	if err != nil {
		return nil, err
	}
	if v.Mirror == nil && q.NeedsMirror() {
		return nil, v.needMirror()
	}
	if err := v.takeTurn(0); err != nil {
		return nil, err
	}
	return history.ListChanges(v.ctx, v.Session, q)
}

func (v *visit) calendarQuery() (history.Query, error) {
	from, fromErr := v.day("from")
	to, toErr := v.day("to")
	since, sinceErr := v.day("promulgated_since")
	lawType, typeErr := v.lawType("law_type")
	q := history.Query{From: from, To: to, PromulgatedSince: since, LawType: lawType, AmendingLaw: source.CleanName(v.param("amending_law"))}
	// Titles have 、 in them, so only line breaks and what a spreadsheet puts between cells part the names.
	for name := range strings.FieldsFuncSeq(strings.Join(v.query["law_names"], "\n"), func(r rune) bool { return strings.ContainsRune("\r\n\t,", r) }) {
		name = source.CleanName(name)
		if name != "" {
			q.LawNames = append(q.LawNames, name)
		}
	}
	q.WithSubordinates = v.param("with_subordinates") != "" && len(q.LawNames) > 0
	if since == "" && q.AmendingLaw == "" {
		q.From = cmp.Or(from, v.at, v.Today)
		if from == "" && to != "" && to < q.From {
			q.From = to.Add(-calendarDays)
		}
		q.To = cmp.Or(to, q.From.Add(calendarDays))
	}
	switch {
	case q.To != "" && q.From > q.To:
		return q, badInput("期間の初日が末日より後です", "ブラウザーの「戻る」で、期間を直してください。")
	case len(q.LawNames) > maxLawNames:
		return q, badInput("法令が多すぎます", "一度に指定できるのは "+strconv.Itoa(maxLawNames)+" 件までです。")
	}
	return q, cmp.Or(fromErr, toErr, sinceErr, typeErr)
}

func (v *visit) changeEntry(c *history.Calendar, e history.Entry) (changeEntry, error) {
	shown := changeEntry{Kind: wording.EntryKindName(e.Kind), Condition: wording.EntryCondition(e), Provisional: e.Provisional, Law: link{e.Law.Title, v.to(e.Law.ID).law()}}
	if e.Revision != nil {
		shown.Law.Href = v.to(string(e.Revision.ID)).law()
	}
	if by := e.By(); by.ID != "" && by.ID != e.Law.ID {
		shown.By = link{by.Title + "（" + by.Num + "）", v.url("/changes", "amending_law", by.ID)}
	}
	provisions, known, err := c.Provisions(e)
	switch {
	case e.Kind != history.Amended:
	case known:
		shown.Compare = v.to(e.Law.ID).comparison(e.Previous, e.Revision.ID, law.Address{})
	default:
		shown.Unknown = wording.UnknownProvisions
	}
	shown.Others = max(len(provisions)-namedProvisions, 0)
	for _, p := range provisions[:len(provisions)-shown.Others] {
		name := p.Subject().Label() + p.Caption
		if p.Kind == diff.Renumbered {
			name = p.Old.Label() + "→" + name
		}
		shown.Provisions = append(shown.Provisions, changedProvision{wording.ChangeKindName(p.Kind), name})
	}
	open, openErr := c.Unsettled(e)
	if open != nil {
		shown.Notices = v.notices(wording.Composed(open))
	}
	return shown, cmp.Or(err, openErr)
}
