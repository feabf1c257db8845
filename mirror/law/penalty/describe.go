package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

var (
	// occasionWords follow a provision that only sets the scene, in which someone else acts.
	occasionWords = phrase.Pattern(`^(?:に規定する|の)場合において、\p{Han}{1,10}が`)
	// recipientWords follow a provision that says who the offender is: 第五条の規定による補助を受けた者が.
	recipientWords = phrase.Pattern(`^の(?:規定による)?[^、]{1,12}を受けた[^、をに]{1,15}(?:が|は、|であ[つっ]て)`)
)

// dropRecipients makes a description of the provision that says who the offender is, when a later one says
// what was broken. One who has received an order still answers for it.
func dropRecipients(list []cited) {
	for i := range list {
		words := recipientWords().FindString(list[i].after)
		if words == "" || phrase.Has(words, "命令", "指示", "処分") {
			continue
		}
		if slices.ContainsFunc(list[i+1:], func(c cited) bool { return c.ListEnd != list[i].ListEnd && (c.role == breaches || c.role == invokes) }) {
			list[i].role = describes
		}
	}
}

var (
	// identifyingWords follow a provision that says which thing, which person or which plight is meant:
	// 第五条の届出に係る計画, 第五条の規定による外出をした者が, 第五条の名簿に署名することができない場合において.
	identifyingWords = phrase.Pattern(`^の(?:規定による)?(?:届出|許可|認可|登録|認定|承認)に係る[^。]*|^の規定による[^、]{1,12}をした[^、をに]{1,15}が|^[^、。]*できない場合において、`)
	// purposeWords follow an offence that is only the offender's aim.
	purposeWords = phrase.Pattern(`^の犯?罪(?:の用に供する|を犯す)目的`)
	// caseWords capture the brackets of 前項の場合（…を除く。）において, as phrase.Mask leaves them.
	caseWords = phrase.Pattern(`^の場合(\x00*)において`)
)

// identifies reports whether the words after a citation only pick out something, and tell of no failure.
func identifies(after string) bool {
	words := identifyingWords().FindString(after)
	return words != "" && !phrase.Has(words, "違反", "虚偽", "偽り", "せず", "しな", "怠", "拒", "なければ", "受けないで")
}

// dropPurposes makes a description of the 前条 in 前条の罪を犯す目的で前項の罪を犯した者, which builds on 前項.
func dropPurposes(list []cited) {
	for i := range list {
		committed := func(c cited) bool { return c.role == extends && !purposeWords().MatchString(c.after) }
		if purposeWords().MatchString(list[i].after) && slices.ContainsFunc(list[i+1:], committed) {
			list[i].role = describes
		}
	}
}

// withCaseLimits returns the 前項 of 前項の場合（…を除く。）において with those brackets as its own.
func withCaseLimits(c cited) *clause.Citation {
	limited := *c.Citation
	if match := caseWords().FindStringSubmatchIndex(c.after); match != nil && match[3]-match[2] > 2*phrase.Wide {
		aside := clause.Span{Start: c.ListEnd + match[2] + phrase.Wide, End: c.ListEnd + match[3] - phrase.Wide}
		limited.Asides = append(slices.Clone(c.Asides), aside)
	}
	return &limited
}

// skipsDuty reports whether the words between two citations say that the first was not complied with, so
// that the second only names what was then done.
func skipsDuty(between string) bool {
	return phrase.Has(between, "違反して", "ないで") || phrase.Ends(strings.TrimSuffix(between, "、"), "虚偽の届出をして", "せずに", "受けずに")
}
