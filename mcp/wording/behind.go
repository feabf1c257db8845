package wording

import (
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// behindNotices words that a whole text's revision is, or may be, behind.
func behindNotices(text *source.Text) []Notice {
	c := text.Composition
	switch {
	case text.Unchecked:
		return []Notice{{Kind: KindIncomplete, Message: "e-Gov の改正履歴を取得できないため、この版に先行する改正の反映漏れがないかは確かめられていません"}}
	case c == nil:
		return nil
	case text.Identity.AsPublished:
		message := lacking(c) + "。これはその配布されたままの文言で、改正前の古い文言を含みます。法令の文言として引用しないでください"
		return []Notice{{KindRevisionBehind, message, &Link{Label: "改正を反映した本文を読めます", Law: string(c.Revision)}}}
	}
	return []Notice{Composed(c)}
}

// behindAt is behindNotices for one provision, to which the doubts about the others are nothing.
func behindAt(n provision.Notes) []Notice {
	text := n.Law.Text
	var notices []Notice
	switch {
	case text.Composition != nil && !text.Identity.AsPublished:
		notices = []Notice{{Kind: KindComposed, Message: composed(text.Composition)}}
	case !n.Forecast.Unknown: // its notice says that the history could not be read
		notices = behindNotices(text)
	}
	if open := text.Unsettled(n.Found.Index); open != nil {
		return append(notices, Unsettled(text.Composition, *open))
	}
	if c := n.Ahead.Composition; c != nil {
		message := lacking(c) + "。そのため、この版で" + n.Found.Place.Label() + "が変わるかは確かめられません"
		notices = append(notices, Notice{KindRevisionBehind, message, publishedLink(c, n.Ahead.Published)})
	}
	return notices
}

// Composed says that a whole text was composed, and which of its provisions are left open.
func Composed(c *mirror.Composition) Notice {
	if len(c.Unsettled) == 0 {
		return Notice{Kind: KindComposed, Message: composed(c)}
	}
	message := composed(c) + "。" + listOpen(c, c.Unsettled) + "は確定できず、前の版のままにしています"
	return Notice{KindRevisionBehind, message, publishedLink(c, nil)}
}

func composed(c *mirror.Composition) string {
	return lacking(c) + "。本文は、前の版と条ごとに突き合わせて合成したものです"
}

// Unsettled says that provisions of a composed text keep their earlier wording. open is not empty.
func Unsettled(c *mirror.Composition, open ...mirror.Unsettled) Notice {
	other := "別の文言になっています"
	if len(open) == 1 && open[0].Published == nil {
		other = "この規定がありません"
	}
	message := fmt.Sprintf("%sは、前の版の文言のままです（反映漏れのない最後の版は %s 施行）。e-Gov の %s 施行の版では%sが、その違いが改正によるものか反映漏れによるものかを確かめられません",
		listOpen(c, open), c.Sound.Date(), c.Revision.Date(), other)
	return Notice{KindRevisionBehind, message, publishedLink(c, open[0].Published)}
}

// addOnlyPublished says that e-Gov's own text of a composed revision has the provision that was not found.
func (p *Problem) addOnlyPublished(e *provision.MissingError) {
	c := e.Text.Composition
	if c == nil || e.Text.Identity.AsPublished {
		return
	}
	for _, open := range c.Unsettled {
		if open.Index < 0 && open.Published != nil && *open.Published == e.Asked.Place {
			p.addf("%s。その版にはこの規定がありますが、新設されたものか、削除の反映漏れかを確かめられません", lacking(c))
			p.Links = append(p.Links, *publishedLink(c, open.Published))
		}
	}
}

func lacking(c *mirror.Composition) string {
	return fmt.Sprintf("e-Gov の %s 施行の版は、先に施行される%sによる改正を反映していません", c.Revision.Date(), ListSome(c.Lacks))
}

func publishedLink(c *mirror.Composition, place *law.Place) *Link {
	link := &Link{View: ViewContents, Label: "e-Gov が配布したままの版を読めます", Law: source.AsPublished(c.Revision)}
	if place != nil {
		link.View, link.Address.Place = ViewText, *place
	}
	return link
}

func listOpen(c *mirror.Composition, open []mirror.Unsettled) string {
	labels := make([]string, len(open))
	for i, u := range open {
		if u.Index >= 0 {
			labels[i] = c.Outline.Provisions[u.Index].Label()
		} else if u.Published != nil {
			labels[i] = u.Published.Label() + "（e-Gov の版にだけある規定）"
		}
	}
	return ListSome(labels)
}
