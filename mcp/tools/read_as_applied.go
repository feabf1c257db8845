package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/applied"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type readAsResponse struct {
	Meta articleMeta `json:"meta"`
	// Laws is the other laws that the entries name.
	Laws       []readLaw        `json:"laws,omitempty"`
	Totals     readAsTotals     `json:"totals"`
	Applied    []appliedEntry   `json:"applied"`
	Unapplied  []unappliedEntry `json:"unapplied"`
	Unlisted   []unlistedEntry  `json:"unlisted,omitempty"`
	Unchanged  []appliedAt      `json:"unchanged"`
	NextCursor string           `json:"next_cursor,omitempty"`
	Note       string           `json:"note"`
	standing
}

type readLaw struct {
	LawID      string         `json:"law_id"`
	Title      string         `json:"title"`
	RevisionID law.RevisionID `json:"law_revision_id"`
}

type readAsTotals struct {
	Applied   int `json:"applied"`
	Unapplied int `json:"unapplied"`
	Unlisted  int `json:"unlisted,omitempty"`
	Unchanged int `json:"unchanged"`
}

func readAsAppliedTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "read_as_applied",
		Title: "準用・読替え後の条文",
		Description: "他の規定を準用し、又は読み替えて適用する条（「…の規定は、…について準用する」「…の適用については、…とする」の側）を指定すると、読替え後の条文を返します。" +
			"新しい字句は <ins> で示します。政令の読替え表も反映し、確実に当てはめられない読替えは unapplied に挙げます。",
		Schema: mcp.Schema{
			LawName(),
			mcp.String("article", "準用や読替えを定める条（例: 419、附則第3条）").NotBlank("条番号（例: 57の2）を指定してください"),
			mcp.Integer("paragraph", "項番号。省くと条の全体"),
			At(),
			mcp.Cursor(),
		},
	}, readAsApplied)
}

func readAsApplied(ctx context.Context, r request, args articleArgs) (response readAsResponse, err error) {
	text, at, meta, state, err := r.openArticle(ctx, args)
	if err != nil {
		return response, err
	}
	result, err := applied.Read(ctx, r.Session, text, at)
	if err != nil {
		return response, err
	}
	response = readAsResponse{Meta: meta, Note: wording.ReadAsCoverage(result), standing: state}
	response.Totals = readAsTotals{len(result.Texts), len(result.Unapplied), len(result.Unlisted), len(result.Unchanged)}
	response.Notices = append(response.Notices, r.notices(wording.ReadAsNotices(result)...)...)
	mark := string(text.Revision.ID) + at.Label()
	for _, other := range result.Laws {
		mark += string(other.Revision.ID)
		response.Laws = append(response.Laws, readLaw{other.Identity.ID, other.Revision.Title, other.Revision.ID})
		for _, n := range wording.LawNotices(provision.NotesOnLaw(r.Session, other)) {
			n.Message = other.Revision.Title + ": " + n.Message
			response.Notices = append(response.Notices, r.notices(n)...)
		}
	}
	all := readAsEntriesOf(result, at.Paragraph == 0)
	return mcp.Paged(r.Call, mark, len(all.applied)+len(all.unapplied)+len(all.unlisted)+len(all.unchanged), func(page mcp.Page) (readAsResponse, error) {
		response.NextCursor = page.NextCursor
		response.Applied = takePart(&page, all.applied)
		response.Unapplied = takePart(&page, all.unapplied)
		response.Unlisted = takePart(&page, all.unlisted)
		response.Unchanged = takePart(&page, all.unchanged)
		return response, nil
	})
}

// takePart returns what a page has of the next of several lists that are paged as one, and moves the
// page past that list.
func takePart[T any](page *mcp.Page, list []T) []T {
	part := list[min(page.From, len(list)):min(page.To, len(list))]
	page.From, page.To = max(page.From-len(list), 0), max(page.To-len(list), 0)
	return append([]T{}, part...)
}

// Text renders the response for the command line.
func (response readAsResponse) Text() string {
	titles := map[string]string{response.Meta.LawID: response.Meta.Title}
	for _, l := range response.Laws {
		titles[l.LawID] = l.Title
	}
	var out strings.Builder
	for _, e := range response.Applied {
		fmt.Fprintf(&out, "## %s\n%s\n\n", e.describe(titles), strings.NewReplacer("<ins>", "【", "</ins>", "】").Replace(e.Text))
	}
	for _, e := range response.Unapplied {
		fmt.Fprintf(&out, "未反映: %s「%s」→「%s」（%s）\n", e.In, e.From, e.To, e.Reason)
	}
	for _, e := range response.Unlisted {
		fmt.Fprintf(&out, "列挙なし: %s（%s）\n", e.Words, e.Reason)
	}
	for _, e := range response.Unchanged {
		fmt.Fprintf(&out, "読替えなし: %s\n", e.describe(titles))
	}
	return out.String() + response.Note + "\n" + response.Meta.revisionLine() + "\n" + pageFooter(response.Notices, response.NextCursor)
}
