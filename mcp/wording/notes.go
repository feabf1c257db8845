package wording

import (
	"fmt"
	"slices"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func noticef(kind Kind, see *Link, format string, args ...any) Notice {
	return Notice{kind, fmt.Sprintf(format, args...), see}
}

// LawNotices words what there is to say about a text as a whole.
func LawNotices(n provision.LawNotes) []Notice {
	return append(textNotices(n), behindNotices(n.Text)...)
}

// textNotices words what holds of a text and of each of its provisions alike.
func textNotices(n provision.LawNotes) []Notice {
	text, revision := n.Text, n.Text.Revision
	notices := conditionNotices(n)
	if n.OtherTitle != "" {
		notices = append(notices, noticef(KindRenamed, nil, "この版の題名は「%s」です。「%s」は改題の前または後の題名です", revision.Title, n.OtherTitle))
	}
	if overdue := text.Overdue; overdue != nil {
		notices = append(notices, noticef(KindProvisionalDate, ReadRevision(overdue, law.Address{}),
			"改正の施行予定日 %s を過ぎていますが、施行されたかを確かめられません。本文は改正前のものです", TakesEffect(overdue)))
	}
	if n.DateUnconfirmed {
		notices = append(notices, noticef(KindProvisionalDate, nil, "この版は施行日 %s を過ぎたため施行済みとしていますが、実際の施行日は確かめられていません", TakesEffect(revision)))
	}
	if text.Includes != nil {
		notices = append(notices, noticef(KindProvisionalDate, nil, "この版は、施行を確かめられていない改正（施行予定日 %s）の内容を含んでいる可能性があります", TakesEffect(text.Includes)))
	}
	if unreadable := text.Unreadable; unreadable != nil {
		notices = append(notices, noticef(KindIncomplete, nil, "e-Gov が %s に配布した版 %s を取り込めていません。本文はそれより前のものです", unreadable.UnreadableOn, unreadable.ID))
	}
	if !n.Fetched.IsZero() {
		notices = append(notices, Stale(n.Fetched))
	}
	return notices
}

// Stale says that an answer which e-Gov gave at that time stands in for a new one.
func Stale(fetched time.Time) Notice {
	return noticef(KindIncomplete, nil, "e-Gov に接続できないため、%s に取得した内容を返しています。その後の改正は含みません", fetched.In(law.JST).Format(time.DateTime))
}

func conditionNotices(n provision.LawNotes) []Notice {
	revision := n.Text.Revision
	switch n.Condition {
	case provision.Repealed:
		return []Notice{{Kind: KindRepealed, Message: repeal(n.Text.Status)}}
	case provision.NotListed:
		return []Notice{noticef(KindNotListed, nil, "この法令は e-Gov の現行法令の一覧から外れています。廃止・失効した可能性があります。本文は %s に一覧にあった版です", revision.LastListed)}
	case provision.RevisionAhead:
		return []Notice{noticef(KindNotYetInForce, nil, "この版は %s の時点で未施行です。施行日は %s です", n.Day, TakesEffect(revision))}
	case provision.MainAhead:
		return []Notice{noticef(KindNotYetInForce, ReadRevision(n.StartsWith, law.Address{}), "この法令の本則は %s の時点で未施行です。施行日は %s です", n.Day, TakesEffect(n.StartsWith))}
	case provision.Superseded:
		return []Notice{{KindSuperseded, "法令履歴 ID で指定されたこの版は、現行の版ではありません", &Link{Label: "現行の版を読めます", Law: n.Text.Identity.ID}}}
	default:
		return nil
	}
}

var repealNames = map[string]string{"Repeal": "廃止されています", "Expire": "失効しています", "Suspend": "停止されています", "LossOfEffectiveness": "実効性を失っています"}

func repeal(status mirror.Status) string {
	message := "この法令は" + repealNames[status.Repeal]
	if status.Repeal == "Repeal" && status.RepealedOn != "" { // for the others it is only a processing date
		message += "（" + string(status.RepealedOn) + "）"
	}
	if status.RemainInForce {
		message += "。ただし、なお効力を有する規定があります"
	}
	return message
}

// Notices words what there is to say about a provision and its law. coreOnly keeps the links to the
// views that the TypeScript server also has.
func Notices(n provision.Notes, coreOnly bool) []Notice {
	notices := slices.Concat(textNotices(n.Law), behindAt(n), placeNotices(n), Pending(n.Found, n.Forecast, !coreOnly), transitionalNotices(n, coreOnly))
	if reworded := RewordedNotice(n.Rewording, n.Law.Text); reworded != nil {
		notices = append(notices, *reworded)
	}
	return notices
}

// placeNotices words what is unusual about where a provision stands.
func placeNotices(n provision.Notes) []Notice {
	var notices []Notice
	found := n.Found
	if found.NumberedOn {
		notices = append(notices, InSuppl(found))
	}
	if found.Deleted() {
		message := found.Label() + "は削除されています"
		if n.Merged != "" {
			message += "（" + n.Merged.Label("条") + "　削除）"
		}
		notices = append(notices, Notice{Kind: KindDeleted, Message: message})
	}
	if n.Repeated {
		notices = append(notices, noticef(KindRepeatedNumber, nil, "この法令には%sが %d 件あります。番号だけでは 1 つに決まりません", found.Label(), found.Namesakes+1))
	}
	return notices
}

// InSuppl says that an article which was cited without the word 附則 stands in the 附則.
func InSuppl(found law.Found) Notice {
	return noticef(KindInSuppl, nil, "%sは本則ではなく、本則から続けて番号が振られた附則の条です（%s）", found.Num.Label("条"), found.Place.Label())
}
