package tools

import (
	"fmt"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// takesEffect words a revision's enforcement date, with its condition if it is not fixed.
func takesEffect(r *mirror.Revision) string {
	if r.Provisional() {
		return fmt.Sprintf("%s（暫定の日付。施行日は「%s」）", r.Date(), r.Note)
	}
	return string(r.Date())
}

// readRevision suggests reading a revision, or one place in it.
func readRevision(r *mirror.Revision, place *law.Place) *mcp.Action {
	example := mcp.Example("law_name", r.ID)
	if place != nil {
		example = example.With("article", place.String())
	}
	return new(mcp.Suggest("get_law", string(r.Date())+" 施行の版を読めます", example))
}

var repealNames = map[string]string{"Repeal": "廃止されています", "Expire": "失効しています", "Suspend": "停止されています", "LossOfEffectiveness": "実効性を失っています"}

// lawNotices returns what there is to say about a law as a whole.
func (r request) lawNotices(text *source.Text) []notice {
	var notices []notice
	add := func(kind wording.Kind, next *mcp.Action, format string, args ...any) {
		notices = append(notices, notice{kind, fmt.Sprintf(format, args...), next})
	}
	revision, day := text.Revision, r.When(text.At).Day
	switch {
	case text.Standing == mirror.Repealed:
		message := "この法令は" + repealNames[text.Status.Repeal]
		if text.Status.Repeal == "Repeal" && text.Status.RepealedOn != "" { // for the others it is only a processing date
			message += "（" + string(text.Status.RepealedOn) + "）"
		}
		if text.Status.RemainInForce {
			message += "。ただし、なお効力を有する規定があります"
		}
		add(wording.KindRepealed, nil, "%s", message)
	case text.Standing == mirror.NotListed:
		add(wording.KindNotListed, nil, "この法令は e-Gov の現行法令の一覧から外れています。廃止・失効した可能性があります。本文は %s に一覧にあった版です", revision.LastListed)
	case revision.Date() > day:
		add(wording.KindNotYetInForce, nil, "この版は %s の時点で未施行です。施行日は %s です", day, takesEffect(revision))
	case text.Standing == mirror.NotYetInForce && revision.EmptyMain:
		first := firstWithText(text)
		add(wording.KindNotYetInForce, readRevision(first, nil), "この法令の本則は %s の時点で未施行です。施行日は %s です", day, takesEffect(first))
	case text.Superseded:
		add(wording.KindSuperseded, new(mcp.Suggest("get_law", "現行の版を読めます", mcp.Example("law_name", text.Identity.ID))), "法令履歴 ID で指定されたこの版は、現行の版ではありません")
	}
	if former := text.FormerTitle(); former != "" {
		add(wording.KindRenamed, nil, "この版の題名は「%s」です。「%s」は改題の前または後の題名です", revision.Title, former)
	}
	switch {
	case text.Overdue != nil:
		add(wording.KindProvisionalDate, readRevision(text.Overdue, nil),
			"改正の施行予定日 %s を過ぎていますが、施行されたかを確かめられません。本文は改正前のものです", takesEffect(text.Overdue))
	case text.Basis == mirror.Provisional && revision.Date() <= min(day, r.Today):
		add(wording.KindProvisionalDate, nil, "この版は施行日 %s を過ぎたため施行済みとしていますが、実際の施行日は確かめられていません", takesEffect(revision))
	}
	if text.Includes != nil {
		add(wording.KindProvisionalDate, nil, "この版は、施行を確かめられていない改正（施行予定日 %s）の内容を含んでいる可能性があります", takesEffect(text.Includes))
	}
	if u := text.Unreadable; u != nil {
		add(wording.KindIncomplete, nil, "e-Gov が %s に配布した版 %s を取り込めていません。本文はそれより前のものです", u.UnreadableOn, u.ID)
	}
	return append(notices, r.staleNotices(text.Provenance)...)
}

// staleNotices gives the age of an expired answer that stands in for e-Gov's.
func (r request) staleNotices(from source.Provenance) []notice {
	if from.StaleFor == 0 {
		return nil
	}
	return []notice{{Kind: wording.KindIncomplete, Message: fmt.Sprintf("e-Gov に接続できないため、%s に取得した内容を返しています。その後の改正は含みません",
		r.Time.Add(-from.StaleFor).In(law.JST).Format(time.DateTime))}}
}

// firstWithText returns the revision with which a law's 本則 takes effect.
func firstWithText(text *source.Text) *mirror.Revision {
	for _, r := range text.Pending {
		if !r.EmptyMain {
			return r
		}
	}
	if len(text.Pending) > 0 {
		return text.Pending[0]
	}
	return text.Revision
}

// provisionNotices returns what there is to say about a located provision and its law. fromEGov are
// the livePendingNotices, for a tool that asks for them.
func (r request) provisionNotices(text *source.Text, at law.Found, fromEGov ...notice) ([]notice, error) {
	notices := r.lawNotices(text)
	if at.Deleted() {
		message := at.Label() + "は削除されています"
		if own := text.Provisions[at.Index].Place; own != at.Place {
			message += "（" + own.Label() + "　削除）"
		}
		notices = append(notices, notice{Kind: wording.KindDeleted, Message: message})
	}
	// Loose paragraphs that a table interrupts are several provisions, yet one 本則.
	if at.Namesakes > 0 && (at.Place.Kind != law.Paragraphs || at.Node != at.Provision) {
		notices = append(notices, notice{Kind: wording.KindRepeatedNumber, Message: fmt.Sprintf("この法令には%sが %d 件あります。番号だけでは 1 つに決まりません", at.Label(), at.Namesakes+1)})
	}
	pending, err := r.pendingNotices(text, at)
	if err != nil {
		return nil, err
	}
	transitional, err := r.transitionalNotices(text, at)
	return slices.Concat(notices, pending, fromEGov, transitional), err
}
