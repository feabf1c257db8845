package egov

import (
	"bytes"
	"context"
	"encoding/xml"
	"net/http"
	"regexp"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// noUpdates must not match １０件.
var noUpdates = regexp.MustCompile(`(^|[^0-9０-９])[0０]件`)

// UpdateCount returns the number of entries in a day's update list (API v1). It returns 0 only if
// e-Gov says ０件 in so many words. Any error means that the list is unusable and proves nothing.
// The list is only ever a cross-check, so it is asked for once.
func (c *Client) UpdateCount(ctx context.Context, day law.Day) (int, error) {
	var count int
	path := "/api/1/updatelawlists/" + day.Compact()
	_, err := c.do(ctx, request{method: http.MethodGet, path: path, attempts: 1, read: func(resp *http.Response) error {
		if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusNotFound {
			return c.statusError(resp)
		}
		var body bytes.Buffer
		if _, err := copyAtMost(&body, resp, maxAnswerBytes); err != nil {
			return err
		}
		var list struct {
			Code    string     `xml:"Result>Code"`
			Message string     `xml:"Result>Message"`
			Entries []struct{} `xml:"ApplData>LawNameListInfo"`
		}
		err := xml.Unmarshal(body.Bytes(), &list)
		count = len(list.Entries)
		if err != nil || count == 0 && (list.Code != "1" || !noUpdates.MatchString(list.Message)) {
			return unusable("更新法令一覧を読めません（HTTP %d）", resp.StatusCode)
		}
		return nil
	}})
	if err != nil {
		return 0, err
	}
	return count, nil
}
