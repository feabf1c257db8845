package penalty

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// link is a provision that an offence enforces.
type link struct {
	target
	breach  bool // the offence says 違反 of it
	isOrder bool // what is punished is disobeying an order made under it
	orders  []order
}

// role is what a list of citations does in the description of some conduct.
type role uint8

const (
	describes role = iota // 第二条に規定する事業者: it only explains a word
	mentions              // 第五条に規定する報告をしなかつた: the duty, unless a stronger one stands near
	invokes               // 第五条の規定による届出をせず, 第三条の許可を受けないで
	breaches              // 第五条の規定に違反して
	extends               // 前項の罪を犯した: another offence
)

var (
	extendsWords  = phrase.Pattern(`^(?:各号)?(?:の|に規定する|に掲げる|ノ)(?:罪|違反行為|未遂|犯罪)`)
	breachWords   = phrase.Pattern(`^(?:の規定|ノ規定)?(?:[にニ]違[反背]|の違反|に反し)`)
	mentionWords  = phrase.Pattern(`^(?:に規定する|に掲げる|に定める|の場合|の規定に該当|に該当)`)
	subjectWords  = phrase.Pattern(`^(?:に規定する|に掲げる|に定める|の規定により[^、]{0,12}(?:された|受けた))[^、をに]{0,25}(?:が|は、|であ[つっ]て)`)
	orderWords    = phrase.Pattern(`^[^。]{0,60}?(?:命令|処分|指示|禁止|停止|制限)\x00*(?:(?:又は|若しくは)[^、。]{1,40}?)?に(?:違反|従わ|従は)|^[^、。]{0,40}(?:命ぜられ|命令ニ違)`)
	startsNewLimb = phrase.Pattern(`(?:、|者|とき|もの|場合)\x00*(?:又は|若しくは|及び|並びに)[^、を]{0,20}$|[者き]\x00*、$|(?:せず|しないで|違反し)、$`)
)

// isOrder reports whether the words after a citation speak of disobeying an order made under it.
func isOrder(after string) bool {
	return phrase.Has(after, "命", "処分", "指示", "禁止", "停止", "制限") && orderWords().MatchString(after)
}

func roleOf(after string) role {
	switch {
	case extendsWords().MatchString(after):
		return extends
	case breachWords().MatchString(after):
		return breaches
	case subjectWords().MatchString(after), identifies(after):
		return describes
	case mentionWords().MatchString(after):
		return mentions
	}
	return invokes
}

// cited is a citation with its role, and the words after its list, masked as phrase.Mask does.
type cited struct {
	*clause.Citation
	role  role
	after string
	// applied marks a duty that counts only as other provisions apply it: the 第五条 of 第十条において準用する第五条.
	applied bool
}

// readRoles returns the citations in some words, with the role of each. In one limb of an offence, which
// 又は parts from the next, only the first that is breached or invoked is the duty: the rest describe the act.
func readRoles(l *clause.Law, s *clause.Sentence, span clause.Span) []cited {
	citations := l.Citations(s, span)
	masked := phrase.Mask(s.Text)[:span.End]
	reclaimAppliers(l, s, citations)
	reclaimDescending(l, s, citations)
	applied := appliedMembers(s.Text, citations)
	list := make([]cited, len(citations))
	for i := len(citations) - 1; i >= 0; i-- {
		c := &citations[i]
		list[i] = cited{Citation: c, role: roleOf(masked[c.ListEnd:]), after: masked[c.ListEnd:]}
		for j := i + 1; j < len(citations); j++ {
			if citations[j].Start >= c.ListEnd {
				if applied[j] { // 第十条において準用する第五条 takes the role of 第五条
					list[i].role, list[i].after = list[j].role, list[j].after
				}
				break
			}
		}
	}
	demote(list, masked)
	dropRecipients(list)
	dropPurposes(list)
	for i := range list {
		list[i].applied = applied[i] && list[i].role != extends
	}
	return list
}

// demote makes mere descriptions of the citations that stand beside the duty in its limb.
func demote(list []cited, masked string) {
	limb, breached := 0, false
	for i := range list {
		c := &list[i]
		if i > 0 && c.ListEnd != list[i-1].ListEnd && c.after != list[i-1].after {
			between := masked[list[i-1].ListEnd:c.Start]
			breached = breached || list[i-1].role == breaches || skipsDuty(between)
			if startsNewLimb().MatchString(between) && (!breached || c.role != mentions || phrase.Ends(between, "とき、又は", "者又は")) || !breached && phrase.Ends(between, "又は", "若しくは") {
				limb, breached = i, false
			}
		}
		switch {
		case c.role == breaches:
			for j := limb; j < i; j++ {
				if list[j].role == mentions {
					list[j].role = describes
				}
			}
		case breached && c.role != extends && !isOrder(c.after):
			c.role = describes
		}
	}
}

// readConduct adds what some words of an offence enforce or build on.
func (o *Offence) readConduct(l *clause.Law, s *clause.Sentence, span clause.Span) {
	for _, c := range readRoles(l, s, span) {
		inSameArticle := c.Own && c.From.Provision == o.point.Provision
		switch {
		case c.role == describes, !inSameArticle && occasionWords().MatchString(c.after):
		case c.applied:
			o.links = append(o.links, linksOf(l, s, c)...)
		case c.Own && (c.role == extends || inSameArticle && caseWords().MatchString(c.after)):
			o.bases = append(o.bases, readTarget(l, s, withCaseLimits(c)))
			if c.role != extends {
				o.links = append(o.links, linksOf(l, s, c)...)
			}
		case c.Own && c.Ref.Division != "" && c.role != breaches:
			o.generals = append(o.generals, readGeneral(c.Extent, c.after))
		case c.role != extends:
			if !c.Own && c.Ref.Name != "" {
				o.named = append(o.named, namedLink{name: c.Ref.Name, article: c.Ref.Num, words: strings.Clone(s.Text[c.Start:c.End])})
			}
			o.links = append(o.links, linksOf(l, s, c)...)
		}
	}
	masked := phrase.Mask(s.Text)[span.Start:span.End]
	o.readNamedOrder(masked)
	o.readGenerals(l, masked)
}

// linksOf returns the links that one citation makes: to what it names, and to each provision that its
// brackets say applies that: （第十条において準用する場合を含む。）.
func linksOf(l *clause.Law, s *clause.Sentence, c cited) []link {
	model := link{breach: c.role == breaches, isOrder: c.role != breaches && isOrder(c.after)}
	var applying []link
	onlyAsApplied := false
	for _, st := range statements(s, c.Asides) {
		if st.verb == excludes {
			continue
		}
		inner := l.Citations(s, st.Span)
		reclaimAppliers(l, s, inner)
		adoptParagraphs(s, c.Citation, inner)
		for i := range inner {
			if appliesHost(s.Text[inner[i].ListEnd:st.End], st.verb) {
				applying = append(applying, linksOf(l, s, cited{Citation: &inner[i], role: c.role, after: c.after})...)
				onlyAsApplied = onlyAsApplied || st.verb == restricts
			}
		}
	}
	for i := range applying {
		applying[i].words = strings.Clone(s.Text[c.Start:c.End])
	}
	if !c.Own || c.applied || onlyAsApplied {
		return applying
	}
	model.target = readTarget(l, s, c.Citation)
	return append([]link{model}, applying...)
}

var appliesHostWords = phrase.Pattern(`^(?:の規定)?(?:において|で|により|によつて|によって|ニ於テ)[^第]{0,24}?(準用|適用|例によ)`)

// appliesHost reports whether the words after a citation in brackets say that it applies their host. One
// that only changes the host's words (読み替えて適用する場合を含む) lays down no duty of its own.
func appliesHost(after string, verb int) bool {
	match := appliesHostWords().FindStringSubmatch(after)
	return match != nil && (verb == restricts || match[1] != "適用" || !strings.Contains(match[0], "読み替え"))
}
