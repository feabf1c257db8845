package wording

import (
	"errors"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// CalendarNotices says what may be missing from a calendar.
func CalendarNotices(s *source.Session, c *history.Calendar) []Notice {
	var notices []Notice
	if c.StaleFor > 0 {
		notices = append(notices, Stale(s.Time.Add(-c.StaleFor)))
	}
	if len(c.Unknown) > 0 {
		notices = append(notices, Notice{Kind: KindIncomplete, Message: "次の名前は 1 つの法令に決まらないため、調べていません: " + unknownNames(c.Unknown)})
	}
	if c.MayLackNewLaws {
		notices = append(notices, Notice{Kind: KindIncomplete, Message: "zip だけから作ったミラーには、公布済みで未施行の新法が欠けていることがあります。--sync で補えます"})
	}
	if len(c.Early) > 0 {
		notices = append(notices, Notice{Kind: KindPartialHistory, Message: fmt.Sprintf(
			"e-Gov の改正履歴が揃っているのは %s 以降で、それより前の改正には漏れがありえます（対象: %s）", mirror.HistoryBegins, ListSome(c.Early))})
	}
	unproven := ListSome(c.Unproven)
	if c.Unwatched {
		unproven = "すべての法令"
	}
	if unproven != "" {
		notices = append(notices, Notice{Kind: KindPartialHistory, Message: fmt.Sprintf(
			"この期間の改正には漏れがありえます（対象: %s）。ミラーが漏れなく答えられるのは %s で、それ以外の日は、ミラーに残っている版だけを載せています。"+
				"e-Gov に接続できれば、law_names を指定した法令は改正履歴で補います", unproven, watchedDays(s.Mirror.Record))})
	}
	return notices
}

// unknownNames lists names, each with the first laws that it may mean.
func unknownNames(unknown []history.UnknownName) string {
	names := make([]string, len(unknown))
	for i, u := range unknown {
		names[i] = "「" + u.Name + "」"
		e, ok := errors.AsType[*source.NameError](u.Err)
		if !ok {
			names[i] += "（e-Gov 法令検索の収録外）"
			continue
		}
		var candidates []string
		for _, l := range e.Candidates[:min(len(e.Candidates), 2)] {
			candidates = append(candidates, l.Title+" "+l.ID)
		}
		if candidates != nil {
			names[i] += "（候補: " + strings.Join(candidates, "、") + "）"
		}
	}
	return ListSome(names)
}

// CalendarScope says what no calendar from the mirror can have, or is "".
func CalendarScope(s *source.Session, c *history.Calendar) string {
	if c.Origin != source.FromMirror || s.Mirror == nil {
		return ""
	}
	scope := string(s.Mirror.Record.DataDate()) + " より後の公布は含みません。"
	if s.Mirror.Record.StatusesOn < s.Mirror.Record.DataDate() {
		scope += "廃止は判明分だけです。"
	}
	if c.WithSubordinates {
		scope += "下位法令は制定文と題名から分かるものです。"
	}
	return scope
}

// AmendingLawFailure says why a name is not one amending law's.
func AmendingLawFailure(e *history.AmendingLawError) (message, hint string) {
	message = "「" + e.Name + "」による改正は、手元の版の中に見つかりません"
	hint = "改正法令の題名・法令番号・法令 ID を確かめてください。後の改正に置き換わった過去の版や、データの日付より後の公布は、手元に無いことがあります"
	if e.Shared {
		message = fmt.Sprintf("「%s」という題名の改正法令が %d 件あり、1 つに決められません", e.Name, len(e.Candidates))
		hint = "法令番号か法令 ID で指定してください"
	}
	names := make([]string, len(e.Candidates))
	for i, a := range e.Candidates {
		names[i] = a.Title + "（" + a.Num + "）"
	}
	if len(names) > 0 {
		hint += "。候補: " + ListSome(names)
	}
	return message, hint
}

var entryKindNames = map[history.EntryKind]string{
	history.Amended: "改正", history.NewLaw: "新規制定", history.FirstText: "e-Gov の収録開始",
	history.Repealed: "廃止・失効", history.NotListed: "現行法令の一覧から削除",
}

// EntryKindName names what happens to a law in an entry of a calendar.
func EntryKindName(kind history.EntryKind) string { return entryKindNames[kind] }

// EntryCondition says how an entry's day, if it is provisional, will be fixed or came about.
func EntryCondition(e history.Entry) string {
	switch {
	case !e.Provisional:
		return ""
	case e.Kind == history.NotListed:
		return "この日の全件データに無い。これ以前に廃止・失効した可能性がある"
	case e.Revision == nil:
		return "e-Gov が失効などを記録した日"
	}
	return e.Revision.Note
}

// UnknownProvisions stands for the provisions of an amendment that could not be compared.
const UnknownProvisions = "変わる規定は不明（直前の版が手元に無い）"

// ChangedProvision names a provision that an entry changes: 30の2→31（雇用管理上の措置等）.
func ChangedProvision(p history.Provision) string {
	name := p.Subject().Article()
	caption := strings.TrimPrefix(p.Caption, p.Subject().Title)
	if p.Kind == diff.Renumbered {
		name = p.Old.Article() + "→" + name
	}
	if p.Kind == diff.Renumbered && p.Reworded {
		caption += "文言も変更"
	}
	return name + caption
}

// watchedDays words the days of which a mirror has every change.
func watchedDays(record *mirror.Record) string {
	var spans []string
	for _, period := range record.Covered() {
		if period.To == record.DataDate() {
			spans = append(spans, string(period.From.Add(1))+" 以降")
		} else if period.From < period.To {
			spans = append(spans, fmt.Sprintf("%s 〜 %s", period.From.Add(1), period.To))
		}
	}
	return strings.Join(spans, "、")
}
