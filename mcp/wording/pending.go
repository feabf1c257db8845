package wording

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/history"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
)

// Pending says when, and how, promulgated amendments change what was found. No notice means no
// amendment, so it also says what could not be told. Unless canCompare, it links to the amended text and
// not to a comparison.
func Pending(found law.Found, forecast history.Forecast, canCompare bool) []Notice {
	var notices []Notice
	if len(forecast.Steps) > 0 {
		var sentences []string
		for _, step := range forecast.Steps {
			sentences = append(sentences, AmendedOn(step.Span)+effect(step.Change))
		}
		message := found.Label() + "には公布済みの改正があります: " + strings.Join(slices.Compact(sentences), "。") // two amendments may share a day
		notices = append(notices, Notice{KindPending, message, stepLink(forecast.Steps[0], canCompare)})
	}
	if unread := forecast.Unread; unread != nil {
		message := "この法令には " + TakesEffect(unread) + " 以降に施行される改正があります。" + found.Label() + "が変わるかは、本文を取得できず確かめられていません"
		notices = append(notices, Notice{KindIncomplete, message, ReadRevision(unread, law.Address{})})
	}
	if forecast.Unknown {
		notices = append(notices, Notice{Kind: KindIncomplete, Message: "e-Gov の改正履歴を取得できないため、この版の反映漏れや公布済みの改正があるかは確かめられていません"})
	}
	return notices
}

func effect(change history.Change) string {
	switch {
	case change.Kind == diff.Deleted:
		return "削除"
	case change.Kind == diff.Added:
		return "この番号に新しい規定"
	case change.Kind == diff.Modified:
		return "文言を変更"
	case change.Reworded:
		return change.New.Label() + "に移り、文言も変更"
	}
	return change.New.Label() + "に移動（文言は同じ）"
}

func stepLink(step history.Step, canCompare bool) *Link {
	if !canCompare && step.Kind == diff.Deleted {
		return nil
	}
	if !canCompare {
		return ReadRevision(step.After, step.New)
	}
	link := &Link{View: ViewComparison, Label: "改正の前後を対照できます", Law: step.After.ID.LawID(), From: step.Before.ID, To: step.After.ID}
	if subject := step.Subject(); subject.Suppl == 0 || step.Kind != diff.Deleted { // a comparison counts 附則 as its later text does
		link.Address = law.Address{Place: subject.Place, Title: subject.Title}
	}
	return link
}

// Vacancy says where the provision went whose number a text lacks, and when the number comes into use.
func Vacancy(text *source.Text, address law.Address, v history.Vacancy) (sentences []string, links []Link) {
	if len(v.Went) > 0 {
		sentences = append(sentences, address.Label()+"は、"+departures(v.Went))
		if v.Now != nil {
			links = append(links, Link{Label: "移った先の" + v.Now.Label() + "を読めます", Law: text.Identity.Name, Address: *v.Now, At: text.At})
		}
		links = append(links, *ReadRevision(v.Went[0].Before, v.Went[0].Old))
	}
	if comes := v.Comes; comes != nil {
		how := "新設される条です"
		if comes.Kind == diff.Renumbered {
			how = comes.Old.Label() + "から移る条です"
		}
		sentences = append(sentences, address.Label()+"は、"+AmendedOn(comes.Span)+how)
		links = append(links, *ReadRevision(comes.After, comes.New))
	}
	return sentences, links
}

// departures words the moves of a provision, and its deletion.
func departures(steps []history.Step) string {
	var events []string
	for _, step := range steps {
		switch step.Kind {
		case diff.Deleted:
			events = append(events, AmendedOn(step.Span)+"削除されました")
		case diff.Renumbered:
			events = append(events, AmendedOn(step.Span)+step.New.Label()+"に移りました")
		default:
		}
	}
	return strings.Join(events, "。さらに ")
}
