package tools

import (
	"cmp"
	"fmt"
	"strings"
)

// Text lays the answer out for a person.
func (response verifyTextResponse) Text() string {
	s := response.Summary
	lines := []string{fmt.Sprintf("引用 %d 件: 実在 %d 件、未確認 %d 件、要確認 %d 件", s.Total, s.Found, s.NotChecked, s.Total-s.Found-s.NotChecked)}
	for _, c := range response.Citations {
		if c.SameAs != nil {
			c.Reason = fmt.Sprintf("offset %d の引用と同じ", *c.SameAs)
		}
		lines = append(lines, c.lines(fmt.Sprintf("%s（offset %d）", strings.Join(strings.Fields(c.Raw), " "), c.Offset), c.Notices)...)
	}
	return strings.Join(withCursor(lines, response.NextCursor), "\n")
}

// Text lays the answer out for a person.
func (response verifyCitationsResponse) Text() string {
	s := response.Summary
	lines := []string{fmt.Sprintf("引用 %d 件: 実在 %d 件、要確認 %d 件", s.Total, s.Found, s.Total-s.Found)}
	for _, result := range response.Results {
		cited := fmt.Sprintf("%d 件目", result.Index+1)
		if result.Law != nil {
			cited += " " + result.Law.Title + " " + cmp.Or(result.Article, &verifiedArticle{}).Label
		}
		lines = append(lines, result.lines(cited, result.Notices)...)
	}
	return strings.Join(withCursor(lines, response.NextCursor), "\n")
}

// lines returns a line for a citation, and an indented one for its reason and for each notice.
func (f finding) lines(cited string, notices []notice) []string {
	lines := []string{fmt.Sprintf("%-16s %s", f.Status, cited)}
	if f.Reason != "" {
		lines = append(lines, "  "+f.Reason)
	}
	for _, n := range notices {
		lines = append(lines, "  注意: "+n.Message)
	}
	return lines
}

func withCursor(lines []string, cursor string) []string {
	if cursor == "" {
		return lines
	}
	return append(lines, "続き: cursor="+cursor)
}
