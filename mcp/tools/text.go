package tools

import (
	"fmt"
	"strings"
)

// Text renders the response for the command line.
func (response getLawResponse) Text() string { return response.Markdown }

// Text renders the response for the command line.
func (response getTOCResponse) Text() string { return response.Markdown }

// Text renders the response for the command line.
func (response getLawRangeResponse) Text() string { return response.Markdown }

// Text renders the response for the command line.
func (response compareResponse) Text() string {
	text := strings.TrimRight(response.Markdown, "\n") + "\n"
	if response.NextCursor != "" {
		text += "\n続き: cursor=" + response.NextCursor
	}
	if response.Saved != nil {
		text += "\n保存先: " + response.Saved.Path
	}
	return text
}

// Text renders the response for the command line. It is "" without results, so that the hint is shown.
func (response searchLawResponse) Text() string {
	if len(response.Results) == 0 {
		return ""
	}
	var out strings.Builder
	for _, found := range response.Results {
		out.WriteString(strings.TrimSpace(fmt.Sprintf("%s  %s（%s） %s", found.LawID, found.Title, found.LawNum, found.Status)) + "\n")
	}
	fmt.Fprintf(&out, "\n全 %d 件のうち %d 件\n", response.TotalCount, len(response.Results))
	return out.String() + pageFooter(response.Notices, "")
}

// Warning returns what the command line must say about the mirror's age, or "".
func (s standing) Warning() string {
	if s.Freshness == nil {
		return ""
	}
	return s.Freshness.Warning
}
