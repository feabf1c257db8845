package penalty

import (
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/clause"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

// target is a cited part of the law with the limits in its brackets: 第三十九条（第七項を除く。）.
type target struct {
	clause.Extent
	words  string
	part   bool // only its 前段, 本文 or the like
	limits []limit
}

// limit is …を除く or …に限る.
type limit struct {
	excludes bool
	members  []target
	// vague says that it turns on facts, or on provisions of other laws, besides its members.
	vague bool
}

// reach says how much of a provision a target takes in.
type reach uint8

const (
	none reach = iota
	some
	all
)

// reach says how much of a point the target takes in. When the point is an offence, duty is what was
// breached, if that is known: a limit may pick offences by it.
func (t *target) reach(p clause.Point, duty *clause.Point) reach {
	if !t.Overlaps(p.Extent()) {
		return none
	}
	result := some
	if t.Covers(p) && !t.part {
		result = all
	}
	for i := range t.limits {
		picked := t.limits[i].picks(t.Extent, p, duty)
		if t.limits[i].excludes {
			picked = all - picked
		}
		result = min(result, picked)
	}
	return result
}

// picks says how much of a point a limit on the host names.
func (l *limit) picks(host clause.Extent, p clause.Point, duty *clause.Point) reach {
	result := none
	if l.vague {
		result = some
	}
	for i := range l.members {
		switch m := &l.members[i]; {
		case m.Overlaps(host):
			result = max(result, m.reach(p, duty))
		case duty == nil:
			result = max(result, some)
		default:
			result = max(result, m.reach(*duty, nil))
		}
	}
	return result
}

// narrowed returns what the target names of a point. If another part is known to be named too, that is
// the whole point.
func (t *target) narrowed(p clause.Point, known *clause.Point) *clause.Point {
	if known == nil && t.From == t.To && !t.Covers(p) {
		return &t.From
	}
	return &p
}

// readTarget reads a citation of the same law with its limits.
func readTarget(l *clause.Law, s *clause.Sentence, c *clause.Citation) target {
	t := target{Extent: c.Extent, words: strings.Clone(s.Text[c.Start:c.End]), part: c.Part != ""}
	t.From.Item, t.To.Item = clone(t.From.Item), clone(t.To.Item)
	for _, statement := range statements(s, c.Asides) {
		if statement.verb == excludes || statement.verb == restricts {
			t.limits = append(t.limits, readLimit(l, s, statement))
		}
	}
	return t
}

// The verbs that end a statement in brackets.
const (
	includes = iota
	excludes
	restricts
)

// statement is the words before one を含む, を除く or に限る in brackets.
type statement struct {
	clause.Span
	verb int
}

var verbs = []struct {
	words string
	verb  int
}{
	{"を含む", includes}, {"を含み、", includes}, {"ヲ含ム", includes},
	{"を除く", excludes}, {"を除き、", excludes}, {"ヲ除ク", excludes},
	{"に限る", restricts}, {"に限り、", restricts}, {"ニ限ル", restricts},
}

func statements(s *clause.Sentence, asides []clause.Span) []statement {
	var found []statement
	for _, aside := range asides {
		masked := phrase.Mask(s.Text[aside.Start:aside.End])
		start := 0
		for at := range masked {
			if strings.HasPrefix(masked[at:], "。") {
				start = at + phrase.Wide
			}
			for _, v := range verbs {
				if at >= start && strings.HasPrefix(masked[at:], v.words) {
					found = append(found, statement{clause.Span{Start: aside.Start + start, End: aside.Start + at}, v.verb})
					start = at + len(v.words)
				}
			}
		}
	}
	return found
}

// plainTails are the words after a list that leave a limit to its members alone.
var plainTails = []string{
	"", "の規定", "に係る部分", "の規定に係る部分", "に係るもの", "の規定に係るもの", "の場合", "に該当する場合", "に掲げる規定", "に掲げるもの", "の違反行為",
	"において準用する場合", "において読み替えて準用する場合", "に係る場合", "に掲げる規定に係る部分", "の規定の違反に係る部分", "の規定に係る違反の場合", "の罪",
}

func readLimit(l *clause.Law, s *clause.Sentence, st statement) limit {
	result := limit{excludes: st.verb == excludes}
	citations := l.Citations(s, st.Span)
	if len(citations) == 0 || citations[0].Start != st.Start {
		return limit{excludes: result.excludes, vague: true}
	}
	applied := appliedMembers(s.Text, citations)
	for i := range citations {
		c := &citations[i]
		tail := s.Text[c.ListEnd:st.End]
		switch {
		case applied[i]:
		case !c.Own, !slices.Contains(plainTails, tail) && !appliesNext(tail):
			result.vague = true
		default:
			member := readTarget(l, s, c)
			member.part = member.part || appliesNext(tail) && result.excludes
			result.members = append(result.members, member)
		}
	}
	return result
}

// appliesNext reports whether the words after a citation make the next one what it applies: 第十条において
// 準用する第五条.
func appliesNext(after string) bool {
	rest := strings.TrimPrefix(after, "の規定")
	for _, verb := range [...]string{
		"において準用する", "において読み替えて準用する", "で準用する", "において準用される", "により準用する", "により準用される", "により読み替えて準用する",
		"により読み替えて適用する", "により読み替えて適用される", "により適用する", "により適用される", "によりみなして適用する", "においてその例によることとされる",
		"によりその例によることとされる", "によりその例によるものとされる", "ニ於テ準用スル",
	} {
		if tail, ok := strings.CutPrefix(rest, verb); ok {
			return !strings.HasPrefix(tail, "場合")
		}
	}
	return false
}

// appliedMembers marks the citations that count only as another provision applies them: the 第五条 and 第六条
// of 第十条において準用する第五条又は第六条. A number past the applying one is the law's own again.
func appliedMembers(text string, citations []clause.Citation) []bool {
	applied := make([]bool, len(citations))
	for i := 1; i < len(citations); i++ {
		applier := &citations[i-1]
		if between := text[applier.End:citations[i].Start]; !appliesNext(between) || strings.Contains(between, "、") {
			continue
		}
		applied[i] = true
		for j := i + 1; j < len(citations) && citations[j].ListEnd == citations[i].ListEnd; j++ {
			previous, c := &citations[j-1], &citations[j]
			ascends := c.From.Provision >= previous.From.Provision
			if c.Ref.Form == ref.External && c.Ref.Name != citations[i].Ref.Name {
				break
			}
			if c.Own && (!ascends || c.From.Provision >= applier.From.Provision && c.From.Provision != previous.From.Provision || appliesNext(text[c.End:])) {
				break
			}
			applied[j] = true
		}
	}
	return applied
}
