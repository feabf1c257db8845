package egov

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

const (
	// maxAnswerBytes has room for the largest law, 17 MB, several times over in Base64.
	maxAnswerBytes = 128 << 20
	pageSize       = 2000
	maxListed      = 100_000 // ten times the number of laws
)

// get fetches a whole body. If accept rejects it, the request is made again.
func (c *Client) get(ctx context.Context, path string, limit int64, accept func(*http.Response, []byte) error) error {
	_, err := c.do(ctx, request{method: http.MethodGet, path: path, attempts: apiAttempts, read: func(resp *http.Response) error {
		if resp.StatusCode != http.StatusOK {
			return c.statusError(resp)
		}
		var body bytes.Buffer
		if _, err := copyAtMost(&body, resp, limit); err != nil {
			return err
		}
		return accept(resp, body.Bytes())
	}})
	return err
}

// getJSON fetches a T. Any JSON object decodes into any struct, so check must tell a real answer
// from a stray one, which would otherwise read as "no such law".
func getJSON[T any](ctx context.Context, c *Client, path string, check func(*T) error) (*T, error) {
	var answer *T
	err := c.get(ctx, path, maxAnswerBytes, func(_ *http.Response, body []byte) error {
		answer = new(T)
		if err := json.Unmarshal(body, answer); err != nil {
			return unusable("応答を JSON として読めません: %v", err)
		}
		return check(answer)
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// Laws lists the laws that match, each with its revision of q.AsOf or of today. No match is an
// empty list, not an error. A list that ends early is an error.
func (c *Client) Laws(ctx context.Context, q Query) (*LawList, error) {
	list := &LawList{Laws: []Law{}}
	for {
		offset, limit := len(list.Laws), pageSize
		if q.Limit > 0 {
			limit = min(limit, q.Limit-offset)
		}
		path := site.WithQuery("/api/2/laws", "law_title", q.Title, "law_num", q.Num, "law_id", q.ID, "law_type", q.Type,
			"asof", string(q.AsOf), "limit", strconv.Itoa(limit))
		if q.Limit == 0 || offset > 0 { // a short list is left in its plain form, which errors quote
			path += "&offset=" + strconv.Itoa(offset) + "&omit_current_revision_info=true"
		}
		page, err := getJSON(ctx, c, path, func(page *LawList) error {
			switch {
			case page.Laws == nil || page.Total > maxListed:
				return unusable("応答が法令の一覧ではありません")
			case len(page.Laws) == 0 && offset+page.Total > 0:
				return unusable("法令の一覧が %d 件目で途切れました", offset)
			case offset > 0 && (page.Total != list.Total || page.Laws[0].Info.ID == list.Laws[0].Info.ID):
				return unusable("法令の一覧が取得の途中で変わりました")
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		list.Total, list.Laws = page.Total, append(list.Laws, page.Laws...)
		if q.Limit > 0 && len(list.Laws) >= q.Limit {
			list.Laws = list.Laws[:q.Limit]
			return list, nil
		}
		if len(list.Laws) >= list.Total {
			return list, nil
		}
	}
}

// AllLaws lists every law, repealed ones included, each with its revision of asOf or, for "", of today.
func (c *Client) AllLaws(ctx context.Context, asOf law.Day) ([]Law, error) {
	list, err := c.Laws(ctx, Query{AsOf: asOf})
	if err != nil {
		return nil, err
	}
	if len(list.Laws) == 0 {
		return nil, &Error{Retryable: true, URL: site.Origin + "/api/2/laws", Cause: "法令の一覧が空です"}
	}
	return list.Laws, nil
}

// Revisions returns the history of the law with that id or number. An unknown law is CodeNoResult.
func (c *Client) Revisions(ctx context.Context, key string) (*History, error) {
	return getJSON(ctx, c, "/api/2/law_revisions/"+url.PathEscape(key), func(h *History) error {
		if h.Revisions == nil {
			return unusable("応答が改正履歴ではありません")
		}
		return checkKey(key, h.Info.ID)
	})
}

// LawData returns the text of a revision, or of a law (by id or number) on asOf, which is "" for
// today. An unknown law, or one that did not exist yet, is CodeNoLawText.
func (c *Client) LawData(ctx context.Context, key string, asOf law.Day) (*LawData, error) {
	type answer struct {
		Law
		Attached struct {
			Files []AttachedFile `json:"attached_files"`
		} `json:"attached_files_info"`
		Text fullText `json:"law_full_text"`
	}
	base := "/api/2/law_data/" + url.PathEscape(key)
	// Errors name the law and the day, not the format that we happen to ask for.
	public := site.Origin + site.WithQuery(base, "asof", string(asOf))
	path := site.WithQuery(base, "asof", string(asOf), "response_format", "json", "law_full_text_format", "xml")
	a, err := getJSON(ctx, c, path, func(a *answer) error {
		if a.Revision.ID == "" {
			public = site.Origin + base
			return &Error{Cause: "応答に law_revision_id がありません"}
		}
		if len(a.Text) == 0 {
			return unusable("応答に法令の本文がありません")
		}
		return checkKey(key, a.Revision.ID)
	})
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.URL = public
	}
	if err != nil {
		return nil, err
	}
	return &LawData{Law: a.Law, Attachments: a.Attached.Files, XML: a.Text}, nil
}

// checkKey refuses an answer about another law or revision, as a misconfigured proxy cache gives.
func checkKey(key, got string) error {
	lawID, _, _ := strings.Cut(key, "_")
	if law.IsID(lawID) && !strings.HasPrefix(strings.ToUpper(got), strings.ToUpper(key)) {
		return unusable("%s を求めたのに %s が返りました", key, got)
	}
	return nil
}
