package tools

import "strings"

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

// Warning returns what the command line must say about the mirror's age, or "".
func (s standing) Warning() string {
	if s.Freshness == nil {
		return ""
	}
	return s.Freshness.Warning
}
