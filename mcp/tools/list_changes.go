package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

type listChangesArgs struct {
	From     law.Day  `json:"from"`
	To       law.Day  `json:"to"`
	LawNames []string `json:"law_names"`
	LawType  string   `json:"law_type"`
	Cursor   string   `json:"cursor"`
}

type listChangesResponse struct {
	From  law.Day `json:"from"`
	To    law.Day `json:"to"`
	Total int     `json:"total"`
	// Complete is false when revisions that took effect in the period may be missing.
	Complete   bool           `json:"complete"`
	Changes    []listedChange `json:"changes"`
	NextCursor string         `json:"next_cursor,omitempty"`
	Note       string         `json:"note"`
	Meta       callMeta       `json:"meta"`
	standing
}

type listedChange struct {
	LawID       string         `json:"law_id"`
	Title       string         `json:"title"`
	RevisionID  law.RevisionID `json:"law_revision_id"`
	EnforcedOn  law.Day        `json:"enforced_on"`
	Provisional bool           `json:"provisional"`
	Condition   string         `json:"enforcement_comment,omitempty"`
	Amendment   *string        `json:"amendment_law_title"`
	// Articles are those of the 本則, and the appendices, under their old and new numbers.
	Articles      []string       `json:"articles"`
	SupplArticles []string       `json:"suppl_articles,omitempty"`
	Previous      law.RevisionID `json:"previous_revision_id,omitempty"`
}

// enactment is a revision that takes effect in the period.
type enactment struct {
	law      *mirror.Law // nil if the mirror lacks it
	revision *mirror.Revision
	previous law.RevisionID // the one directly before, if that is known
}

func listChangesTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:        "list_changes",
		Title:       "期間内に施行される改正",
		Description: "期間内に施行される（された）改正を、変わる条の番号とともに施行日の順に返します。law_names を省くにはミラーが必要です。",
		Schema: mcp.Schema{
			mcp.Date("from", "期間の初日（YYYY-MM-DD）").Required(),
			mcp.Date("to", "期間の末日（YYYY-MM-DD）。この日を含む").Required(),
			LawNames(), LawType(), mcp.Cursor(),
		},
	}, listChanges)
}

// survey collects the revisions of a period.
type survey struct {
	request
	from, to law.Day
	found    []enactment
	unsure   []string // the titles of laws whose revisions may be missing
	early    []string // the same, where the period begins before e-Gov's histories do
	origin   source.Provenance
}

func listChanges(ctx context.Context, r request, args listChangesArgs) (response listChangesResponse, err error) {
	if args.From > args.To {
		return response, mcp.Invalid("from が to より後の日です", mcp.Issue{Path: "from", Message: "to と同じ日か、それより前の日を指定してください"})
	}
	s := survey{request: r, from: args.From, to: args.To, origin: source.Provenance{Origin: source.FromMirror}}
	if len(args.LawNames) > 0 {
		err = s.named(ctx, args.LawNames)
	} else {
		err = s.everyLaw()
	}
	if err != nil {
		return response, err
	}
	s.found = slices.DeleteFunc(s.found, func(e enactment) bool { return args.LawType != "" && e.revision.Type != args.LawType })
	slices.SortStableFunc(s.found, func(a, b enactment) int {
		return cmp.Or(cmp.Compare(a.revision.Date(), b.revision.Date()), cmp.Compare(a.revision.ID.LawID(), b.revision.ID.LawID()))
	})
	var mark []byte
	for _, e := range s.found {
		mark = append(mark, e.revision.ID...)
	}
	start, err := mcp.ParseCursor(args.Cursor, mark, len(s.found), 1)
	if err != nil {
		return response, err
	}
	response = listChangesResponse{
		From: args.From, To: args.To, Total: len(s.found), Complete: len(s.unsure)+len(s.early) == 0, Changes: []listedChange{},
		Meta: r.callMeta("", s.origin), standing: standing{Freshness: r.freshness(), Notices: s.notices()},
		Note: "articles が null のものは、直前の版がミラーにないか、直前だと確かめられないものです。中身は compare_revisions（from に previous_revision_id、to に law_revision_id）で読めます。",
	}
	if s.origin.Origin == source.FromMirror {
		response.Note += string(r.Mirror.Record.DataDate()) + " より後に公布された改正と、法令の廃止は含みません。"
	}
	end := min(start[0]+changesPerPage, len(s.found))
	for _, e := range s.found[start[0]:end] {
		if err := ctx.Err(); err != nil {
			return response, err
		}
		entry, err := r.listedChange(e)
		if err != nil {
			return response, err
		}
		response.Changes = append(response.Changes, entry)
	}
	if end < len(s.found) {
		response.NextCursor = mcp.FormatCursor(mark, end)
	}
	return response, nil
}

func (s *survey) covers(r *mirror.Revision) bool { return s.from <= r.Date() && r.Date() <= s.to }

// watched reports whether the mirror saw every change of the period that it could have. A full archive
// has only the last revision of its own day, so the day before must be known too.
func (s *survey) watched() bool {
	record := s.Mirror.Record
	return s.from > record.DataDate() || slices.ContainsFunc(record.Known(), func(p mirror.Period) bool {
		return p.From < s.from && min(s.to, record.DataDate()) <= p.To
	})
}

func (s *survey) everyLaw() error {
	if s.Mirror == nil {
		return s.needMirror()
	}
	laws, err := s.Mirror.Laws()
	for _, l := range laws {
		s.found = append(s.found, s.mirrored(l)...)
	}
	if !s.watched() {
		s.unsure = []string{"すべての法令"}
	}
	return err
}

func (s *survey) mirrored(l *mirror.Law) (found []enactment) {
	for i := range l.Revisions {
		if r := &l.Revisions[i]; s.covers(r) && s.Mirror.Record.Announced(l, r) {
			e := enactment{law: l, revision: r}
			if before := s.Mirror.Record.Before(l, r); before != nil {
				e.previous = before.ID
			}
			found = append(found, e)
		}
	}
	return found
}

// proves reports whether the mirror has all of one law's revisions in the period.
func (s *survey) proves(l *mirror.Law, found []enactment) bool {
	if s.watched() {
		return true
	}
	last := s.Mirror.Record.Select(l, mirror.When{Day: min(s.to, s.Mirror.Record.DataDate())})
	return last.Standing != mirror.Unproven && !slices.ContainsFunc(found, func(e enactment) bool { return e.previous == "" })
}

// named asks e-Gov about the laws whose period the mirror cannot prove.
func (s *survey) named(ctx context.Context, names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		id, err := s.Resolve(ctx, name, "")
		if err != nil {
			return err
		}
		if seen[id.ID] {
			continue
		}
		seen[id.ID] = true
		var held []enactment
		if id.Law != nil {
			if held = s.mirrored(id.Law); s.proves(id.Law, held) {
				s.found = append(s.found, held...)
				continue
			}
		}
		history, err := s.History(ctx, id)
		if err != nil {
			return err
		}
		if history.Partial || history.Origin == source.FromMirror {
			s.found, s.unsure = append(s.found, held...), append(s.unsure, id.Title)
			continue
		}
		if s.origin.Origin != source.FromLive {
			s.origin.Origin = history.Origin
		}
		s.origin.StaleFor = max(s.origin.StaleFor, history.StaleFor)
		s.addHistory(id.Law, history.Revisions)
		if max(s.from, history.Identity.Promulgated) < source.EarliestAsOf {
			s.early = append(s.early, history.Identity.Title)
		}
	}
	return nil
}

func (s *survey) addHistory(l *mirror.Law, newestFirst []egov.RevisionInfo) {
	var previous law.RevisionID
	for _, info := range slices.Backward(newestFirst) {
		r, ok := s.RevisionOf(egov.Law{Revision: info})
		if !ok {
			previous = ""
			continue
		}
		if r.Type = cmp.Or(r.Type, info.Type); s.covers(r) {
			s.found = append(s.found, enactment{l, r, previous})
		}
		previous = r.ID
	}
}

func (s *survey) notices() []notice {
	notices := s.staleNotices(s.origin)
	if len(s.early) > 0 {
		notices = append(notices, notice{Kind: wording.KindPartialHistory, Message: fmt.Sprintf(
			"e-Gov の改正履歴が揃っているのは %s 以降で、それより前の改正には漏れがありえます（対象: %s）", source.EarliestAsOf, listSome(s.early))})
	}
	if len(s.unsure) == 0 {
		return notices
	}
	var spans []string
	for _, period := range s.Mirror.Record.Known() {
		if period.To == s.Mirror.Record.DataDate() {
			spans = append(spans, string(period.From.Add(1))+" 以降")
		} else if period.From < period.To {
			spans = append(spans, fmt.Sprintf("%s 〜 %s", period.From.Add(1), period.To))
		}
	}
	return append(notices, notice{Kind: wording.KindPartialHistory, Message: fmt.Sprintf(
		"この期間の改正には漏れがありえます（対象: %s）。ミラーが漏れなく答えられるのは %s で、それ以外の日は、ミラーに残っている版だけを載せています。"+
			"e-Gov に接続できれば、law_names を指定した法令は改正履歴で補います", listSome(s.unsure), strings.Join(spans, "、"))})
}

func (r request) listedChange(e enactment) (listedChange, error) {
	v := e.revision
	entry := listedChange{
		LawID: v.ID.LawID(), Title: v.Title, RevisionID: v.ID, EnforcedOn: v.Date(), Provisional: v.Provisional(),
		Amendment: orNull(amendmentTitle(v)), Previous: e.previous,
	}
	if entry.Provisional {
		entry.Condition = v.Note
	}
	if e.law == nil {
		return entry, nil
	}
	entry.Provisional = entry.Provisional || e.law.Revision(v.ID) == v && e.law.InDoubt(v)
	var editions [2]edition
	for i, id := range []law.RevisionID{e.previous, v.ID} {
		held := e.law.Revision(id)
		if held == nil || !held.Stored() {
			return entry, nil
		}
		var err error
		if editions[i], err = r.stored(held); err != nil {
			return entry, err
		}
	}
	return entry, entry.name(editions[0], editions[1])
}

// name lists the provisions that change. A 附則 that comes or goes whole is named once.
func (c *listedChange) name(from, to edition) error {
	result, err := compareEditions(from, to)
	if err != nil {
		return err
	}
	c.Articles = []string{}
	seen := map[string]bool{}
	add := func(e edition, i int, wholeSuppl bool) error {
		place, list := e.Provisions[i].Place, &c.SupplArticles
		name := place.String()
		switch {
		case wholeSuppl:
			name = law.Place{Kind: law.Paragraphs, Suppl: place.Suppl}.String()
		case place.Suppl == 0 && place.Kind != law.Appendix:
			list = &c.Articles
		case place.Suppl == 0:
			head, err := e.Head(i)
			if err != nil {
				return err
			}
			name, list = numberOf(place, head), &c.Articles
		}
		if !seen[name] {
			seen[name], *list = true, append(*list, name)
		}
		return nil
	}
	for _, change := range result.Changes {
		if change.Kind == diff.Deleted || change.Kind == diff.Renumbered {
			err = add(from, change.Old, result.Suppls[from.Provisions[change.Old].Suppl] == diff.None)
		}
		if change.Kind != diff.Deleted && err == nil {
			err = add(to, change.New, !slices.Contains(result.Suppls, to.Provisions[change.New].Suppl))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
