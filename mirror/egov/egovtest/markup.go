package egovtest

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace
	ruby   = regexp.MustCompile(`｜(.+?)《(.+?)》`)
)

func inline(text string) string {
	return ruby.ReplaceAllString(escape(text), "<Ruby>$1<Rt>$2</Rt></Ruby>")
}

func element(tag, attrs, content string) string {
	return "<" + tag + attrs + ">" + content + "</" + tag + ">"
}

func optional(tag, text string) string {
	if text == "" {
		return ""
	}
	return element(tag, "", inline(text))
}

func attr(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + escape(value) + `"`
}

// sentences cuts text at each 。 outside brackets, and marks a 本文 and its ただし書.
func sentences(text string) string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text {
		switch end := i + len("。"); {
		case r == '（' || r == '「':
			depth++
		case r == '）' || r == '」':
			depth--
		case r == '。' && depth == 0 && end < len(text):
			parts, start = append(parts, text[start:end]), end
		}
	}
	parts = append(parts, text[start:])
	var out strings.Builder
	for i, part := range parts {
		var function string
		if i > 0 && strings.HasPrefix(part, "ただし、") {
			function = "proviso"
		} else if i+1 < len(parts) && strings.HasPrefix(parts[i+1], "ただし、") {
			function = "main"
		}
		out.WriteString(element("Sentence", attr("Function", function)+fmt.Sprintf(` Num="%d" WritingMode="vertical"`, i+1), inline(part)))
	}
	return out.String()
}
