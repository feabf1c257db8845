package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// The messages in this file are part of the protocol: clients match on them.

const msgObject = "オブジェクトで指定してください"

var datePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(DatePattern) })

// checkArgs parses raw and holds it against the tool's published schema.
func checkArgs(tool *Tool, raw []byte) (Args, *Error) {
	var c checker
	args, err := parseArgs(raw)
	if err != nil {
		c.report(path{"arguments"}, err.Error())
	} else {
		c.object(make(path, 0, 4), tool.Schema, args)
	}
	if len(c.issues) == 0 {
		return args, c.unusable
	}
	lines := make([]string, len(c.issues))
	for i, issue := range c.issues {
		lines[i] = issue.Path + ": " + issue.Message
	}
	if c.unlisted > 0 {
		lines = append(lines, fmt.Sprintf("ほか %d 件", c.unlisted))
	}
	return nil, Invalid("引数が tools/list の inputSchema に合いません: "+strings.Join(lines, "; "), c.issues...).
		WithHint("tools/list の " + tool.Name + " の inputSchema を確認してください (型・必須・enum・範囲・形式・未知の引数)").
		WithActions(Action{Action: "list_tools", Reason: "inputSchema で引数の型と必須項目を確認できます"})
}

// path leads to a value through member names and array indexes.
type path []string

// dotted is the form for detail.issues: citations.1.article.
func (p path) dotted() string { return strings.Join(p, ".") }

// prose is the form for a sentence: citations[1].article.
func (p path) prose() string {
	out := p[0]
	for _, step := range p[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			out += "[" + step + "]"
		} else {
			out += "." + step
		}
	}
	return out
}

type checker struct {
	issues   []Issue
	unlisted int // those past maxIssues
	// unusable is about the first value that fits the schema yet means nothing:
	// a blank name or 30 February. It counts only if there are no issues.
	unusable *Error
}

// maxIssues is more than the faults that a call can have in arguments that exist.
const maxIssues = 500

// maxEchoedName bounds a name that the caller made up, so that an error does not send megabytes back.
const maxEchoedName = 100

func (c *checker) report(at path, message string) {
	if len(c.issues) == maxIssues {
		c.unlisted++
		return
	}
	c.issues = append(c.issues, Issue{Path: at.dotted(), Message: message})
}

func (c *checker) object(at path, schema Schema, args Args) {
	for i := range schema {
		if _, given := args.Get(schema[i].Name); schema[i].IsRequired && !given {
			c.report(append(at, schema[i].Name), "必須の引数です")
		}
	}
	for _, arg := range args {
		if param := schema.Find(arg.Name); param != nil {
			c.value(append(at, arg.Name), param, arg.Value)
		} else { // a path is never empty, even for the name ""
			c.report(append(at, cmp.Or(law.Clip(arg.Name, maxEchoedName), `""`)), "inputSchema に無い引数です")
		}
	}
}

func (c *checker) value(at path, p *Param, value any) {
	if fault := fault(p, value); fault != "" {
		c.report(at, fault)
		return
	}
	switch v := value.(type) {
	case Args:
		c.object(at, p.Fields, v)
	case []any:
		for i, item := range v {
			c.value(append(at, strconv.Itoa(i)), p.Item, item)
		}
	case string:
		if c.unusable == nil {
			c.unusable = unusable(at, p, v)
		}
	}
}

// fault says how value itself, leaving its members aside, departs from p.
func fault(p *Param, value any) string {
	switch p.Kind {
	case KindString, KindDate:
		if s, ok := value.(string); ok {
			return textFault(p, s)
		}
		return "文字列で指定してください"
	case KindInteger:
		if n, ok := value.(json.Number); ok {
			if f, err := n.Float64(); err == nil && f == math.Trunc(f) {
				return boundsFault(p, f, " ")
			}
		}
		return "整数で指定してください"
	case KindNumberOrString:
		if s, ok := value.(string); ok {
			return textFault(p, s)
		}
		return unless[json.Number](value, "数値か文字列で指定してください")
	case KindBoolean:
		return unless[bool](value, "true か false で指定してください")
	case KindArray:
		if items, ok := value.([]any); ok {
			return boundsFault(p, float64(len(items)), " 件")
		}
		return "配列で指定してください"
	default:
		return unless[Args](value, msgObject)
	}
}

// unless returns the message unless value is a T.
func unless[T any](value any, message string) string {
	if _, ok := value.(T); ok {
		return ""
	}
	return message
}

func textFault(p *Param, s string) string {
	switch {
	case p.Kind == KindDate && !datePattern().MatchString(s):
		return "YYYY-MM-DD の形で指定してください"
	case p.Enum != nil && !slices.Contains(p.Enum, s):
		return strings.Join(p.Enum, "・") + " のどれかで指定してください"
	case s == "" && p.Min > 0:
		return "空文字は指定できません"
	}
	return boundsFault(p, float64(utf8.RuneCountInString(s)), " 文字")
}

func boundsFault(p *Param, n float64, unit string) string {
	switch {
	case p.HasMin() && n < float64(p.Min):
		return fmt.Sprintf("%d%s以上で指定してください", p.Min, unit)
	case p.Max != 0 && n > float64(p.Max):
		return fmt.Sprintf("%d%s以下で指定してください", p.Max, unit)
	}
	return ""
}

func unusable(at path, p *Param, s string) *Error {
	if p.Kind == KindDate {
		if _, err := law.ParseDay(s); err != nil {
			return Invalid(at.prose()+" が暦に無い日付です: "+s, Issue{Path: at.dotted(), Message: "暦に無い日付です"}).
				WithHint("実在する日付を YYYY-MM-DD の形で指定してください")
		}
	}
	if p.IsRequired && strings.TrimFunc(s, invisible) == "" {
		return Invalid(at.prose()+" が空です", Issue{Path: at.dotted(), Message: "空白だけは指定できません"}).
			WithHint(p.BlankHint)
	}
	return nil
}

// invisible covers white space and the zero-width characters that come with pasted text.
func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
