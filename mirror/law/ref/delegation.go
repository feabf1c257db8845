package ref

import (
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
)

// Delegation is one place where a provision leaves something to other legislation: 政令で定める.
type Delegation struct {
	Raw    string
	Issuer string // 政令, 厚生労働省令, 内閣府令・財務省令, 主務省令, 最高裁判所規則, 条例
	From   law.Address
	Start  int // in its sentence
}

// successors maps the ordinances of ministries that were merged or renamed to those of today.
var successors = map[string]string{
	"大蔵省令": "財務省令", "厚生省令": "厚生労働省令", "労働省令": "厚生労働省令", "通商産業省令": "経済産業省令", "商工省令": "経済産業省令",
	"運輸省令": "国土交通省令", "建設省令": "国土交通省令", "郵政省令": "総務省令", "自治省令": "総務省令", "文部省令": "文部科学省令",
	"農林省令": "農林水産省令", "総理府令": "内閣府令", "勅令": "政令",
}

// issuers are the usual ones, longest first where one ends with another.
var issuers = []string{
	"政令", "内閣府令", "主務省令", "厚生労働省令", "国土交通省令", "経済産業省令", "総務省令", "財務省令", "農林水産省令", "法務省令", "環境省令",
	"文部科学省令", "防衛省令", "外務省令", "内閣官房令", "復興庁令", "デジタル庁令", "条例", "命令", "勅令", "最高裁判所規則", "人事院規則",
}

// delegation reads the delegation whose issuer ends at an offset, and reports whether there is one.
func (r *reader) delegation(end int) bool {
	after := r.text[end:]
	if c := firstRune(after); c != 'で' && c != 'の' && c != 'を' && c != 'ヲ' && c != 'ノ' {
		return false
	}
	size := phrase.PrefixSize(after, "で定める", "で定め", "の定める", "で指定する", "でこれを定める", "で、これを定める", "をもつて定める", "をもつてこれを定める", "ヲ以テ之ヲ定ム", "ヲ以テ定ム", "ノ定ムル")
	start := end - issuerSize(r.text[:end])
	if size == 0 || start == end {
		return false
	}
	for strings.HasSuffix(r.text[:start], "・") { // a joint ordinance
		more := issuerSize(r.text[:start-wide])
		if more == 0 {
			break
		}
		start -= wide + more
	}
	if !strings.HasSuffix(r.text[:start], "この") {
		d := Delegation{Raw: r.text[start : end+size], Issuer: r.text[start:end], From: r.here, Start: start}
		if after[:size] == "で定め" {
			d.Raw += "る" // counted with the usual wording
		}
		r.Delegations = append(r.Delegations, d)
	}
	return true
}

func issuerSize(text string) int {
	if size := phrase.SuffixSize(text, issuers...); size > 0 {
		return size
	}
	run := KanjiRun(text)
	run = run[phrase.PrefixSize(run, "他", "当該", "場合", "都度", "期間内"):]
	if run == "規則" || phrase.Ends(run, "省令", "府令", "庁令", "委員会規則", "院規則") {
		return len(run)
	}
	return 0
}

// Rank returns the rank of the legislation that is delegated to.
func (d Delegation) Rank() Rank {
	if d.Issuer == "政令" || d.Issuer == "勅令" {
		return Order
	}
	return Ordinance
}

// IssuedAs reports whether a law was issued by exactly those whom the delegation names, or by their
// predecessors.
func (d Delegation) IssuedAs(l *Law) bool {
	_, issuer, _ := strings.Cut(l.Num, "年")
	issuer, _, _ = strings.Cut(issuer, "第")
	named, actual := issuerSet(d.Issuer), issuerSet(issuer)
	for name := range named {
		if !actual[name] {
			return false
		}
	}
	return len(named) == len(actual)
}

// Admitting returns the delegations that a law can be filling in: those that name its issuer or,
// failing that, those that may mean it.
func Admitting(delegations []Delegation, l *Law) []Delegation {
	var exact, possible []Delegation
	for _, d := range delegations {
		switch {
		case d.IssuedAs(l), d.Issuer == "命令" && l.Rank() != Act, (d.Issuer == "主務省令" || d.Issuer == "省令") && l.Rank() == Ordinance:
			exact = append(exact, d)
		case d.Rank() != Ordinance || l.Rank() != Ordinance || !strings.HasSuffix(d.Issuer, "令"):
		case strings.Contains(d.Issuer, "・") != strings.Contains(l.Num, "・"):
		case strings.Contains(l.Num, "・"), strings.Contains(l.Num, "総理府"): // whose work has since moved between ministries
			possible = append(possible, d)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return possible
}

// issuerSet reads both 内閣府令・財務省令 and, as law numbers have it, 内閣府・財務省令.
func issuerSet(issuer string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.SplitSeq(issuer, "・") {
		if phrase.Ends(name, "省", "府", "庁") {
			name += "令"
		}
		if today, ok := successors[name]; ok {
			name = today
		}
		set[name] = true
	}
	return set
}
