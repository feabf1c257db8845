package main

import (
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// renderHits lays out the hits of a search as Markdown, or returns "" for an answer without any.
func renderHits(answer value) string {
	hits := answer.field("hits").children
	if hits == nil {
		return ""
	}
	var b strings.Builder
	if to := answer.field("expanded_keywords").field("to").text; to != "" {
		fmt.Fprintf(&b, "「%s」でも探しました。\n\n", to)
	}
	emphasis := strings.NewReplacer("<b>", "**", "</b>", "**", "&lt;", "<")
	for i, hit := range hits {
		heading := hit.field("law_title").text
		if place, err := law.ParseAddress(hit.field("article_num").text); err == nil {
			heading += " " + place.Label() + " " + hit.field("caption").text
		}
		if status := hit.field("status").text; status != "" {
			heading += " [" + status + "]"
		}
		fmt.Fprintf(&b, "%d. %s\n   %s\n\n", i+1, strings.TrimSpace(heading), strings.TrimSpace(emphasis.Replace(hit.field("snippet").text)))
	}
	for _, notice := range answer.field("notices").children {
		fmt.Fprintf(&b, "> **注意** %s\n\n", notice.field("message").text)
	}
	switch total := answer.field("total").text; {
	case answer.field("total_is_exact").text == "true":
		fmt.Fprintf(&b, "全 %s 件のうち %d 件", total, len(hits))
	case total != "":
		fmt.Fprintf(&b, "多くて %s 件のうち %d 件", total, len(hits))
	}
	return b.String()
}
