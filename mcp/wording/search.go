package wording

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/query"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// NoClue is what to say of a question that has no hit.
const NoClue = "手がかりになる語を含む条文がありません。何についての質問かを、具体的な言葉で書いてください"

// Coverage says where a search on a day fell short, and what there is to know of the provisions that it cited.
func Coverage(c query.Coverage, at law.Day) []Notice {
	var notices []Notice
	var unsearched, unreadable, missing []string
	for _, l := range c.Unsearched {
		unsearched = append(unsearched, l.Title)
	}
	for _, r := range c.Unreadable {
		unreadable = append(unreadable, r.Title+"（"+string(r.ID)+"）")
	}
	for _, cited := range c.Citations {
		if cited.Missing {
			missing = append(missing, cited.Typed)
		}
		notices = append(notices, citedNotices(cited, at)...)
	}
	notices = append(notices, hitNotices(c)...)
	for _, gap := range []struct {
		names    []string
		sentence string
	}{
		{unsearched, "は、その時点で施行中の本文がミラーにないため、探していません"},
		{unreadable, "は、施行中の版を取り込めていないため、その本文を探していません。それより前の版があれば、それを探しています"},
		{missing, " は、ミラーの施行中の条文に見当たりません。結果があっても、その規定ではありません"},
	} {
		if gap.names != nil {
			notices = append(notices, Notice{Kind: KindIncomplete, Message: ListSome(gap.names) + gap.sentence})
		}
	}
	return notices[max(0, len(notices)-mostSearchNotices):]
}

// mostSearchNotices bounds what a question that is a list of citations adds to an answer.
const mostSearchNotices = 20

func hitNotices(c query.Coverage) (notices []Notice) {
	for _, composed := range c.Composed {
		n := Composed(composed.Composition)
		if composed.Open != nil {
			n = Unsettled(composed.Composition, composed.Open...)
		}
		n.Message = composed.Title + ": " + n.Message
		notices = append(notices, n)
	}
	if u := c.Upcoming; u != nil {
		notices = append(notices, noticef(KindNotYetInForce, ReadRevision(u.Selection.Revision, law.Address{Place: *u.Place}),
			"施行中の条文より、公布済みで未施行の条文のほうがよく合います: %s %s%s。この文言の施行日は %s です",
			u.Selection.Revision.Title, u.Place.Label(), u.Caption, TakesEffect(u.From)))
	}
	return notices
}

func citedNotices(c query.Citation, at law.Day) (notices []Notice) {
	if c.Found.Provision == nil {
		return nil
	}
	if c.Found.NumberedOn {
		n := InSuppl(c.Found)
		n.Message, n.See = c.Law.Title+n.Message, &Link{Label: "本文を読めます", Law: c.Law.ID, Address: c.Found.Address, At: at}
		notices = append(notices, n)
	}
	if c.Found.Deleted() {
		notices = append(notices, Notice{Kind: KindDeleted, Message: c.Law.Title + c.Address.Label() + "は削除されています"})
	}
	return notices
}

// Browse leads to a law's table of contents, for a search that found nothing in it.
func Browse(l query.Law, at law.Day) Link {
	return Link{View: ViewContents, Label: l.Title + "の目次から探せます", Law: l.ID, At: at}
}

// Operators says that tokens such as OR were searched for as words. It is "" if there are none.
func Operators(tokens []string) string {
	if len(tokens) == 0 {
		return ""
	}
	return "「" + strings.Join(tokens, "」「") + "」は演算子ではなく、語として探しました。空白で区切った語は、すべてを含む条文を探します。" +
		"どちらかを含む条文は 1 語ずつ探してください。語を除く指定はできません"
}
