package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

const maxDraftLength = 200_000

type verifyTextArgs struct {
	Text      string  `json:"text"`
	At        law.Day `json:"at"`
	WrittenOn law.Day `json:"written_on"`
	OmitFound bool    `json:"omit_found"`
}

type verifyTextResponse struct {
	Summary    draftSummary    `json:"summary"`
	Citations  []draftCitation `json:"citations"`
	NextCursor string          `json:"next_cursor,omitempty"`
	Laws       []draftLaw      `json:"laws"`
	Note       string          `json:"note,omitempty"`
	Meta       callMeta        `json:"meta"`
	standing
}

type draftSummary struct {
	Total           int  `json:"total"`
	Found           int  `json:"found"`
	NotFound        int  `json:"not_found"`
	Deleted         int  `json:"deleted"`
	CaptionMismatch int  `json:"caption_mismatch"`
	QuoteMismatch   int  `json:"quote_mismatch"`
	Moved           int  `json:"moved,omitempty"`
	Changed         int  `json:"changed,omitempty"`
	Ambiguous       int  `json:"ambiguous"`
	NotChecked      int  `json:"not_checked"`
	AllFound        bool `json:"all_found"`
	WithNotices     int  `json:"with_notices"`
	Internal        int  `json:"internal"`
}

type draftCitation struct {
	Raw    string `json:"raw"`
	Offset int    `json:"offset"`
	finding
	LawID string `json:"law_id,omitempty"`
	addressFields
	SupplIndex int            `json:"suppl_index,omitempty"`
	Now        *addressFields `json:"now,omitempty"`
	Caption    string         `json:"caption,omitempty"`
	Inferred   bool           `json:"inferred,omitempty"`
	Quoted     bool           `json:"quote_checked,omitempty"`
	Notices    []notice       `json:"notices,omitempty"`
	// SameAs is the offset of an earlier citation that has this one's reason, candidates and actions.
	SameAs *int `json:"same_as,omitempty"`
}

type draftLaw struct {
	verifiedLaw
	RevisionID law.RevisionID `json:"law_revision_id"`
	EnforcedOn law.Day        `json:"enforced_on"`
	Basis      mirror.Basis   `json:"basis,omitempty"`
	Source     source.Origin  `json:"source"`
}

const verifyTextNote = "条文が主張の根拠になるかは判定していません。"

func verifyTextTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "verify_text",
		Title: "文章の引用を確かめる",
		Description: "回答の下書き・契約書・就業規則から法令の引用をすべて拾い、条項の実在、削除、見出しと引用文言の食い違いを判定します。問題のある引用から順に返します。" +
			"改正予定と、番号が別の規定に移ったことは notices に示します。通達・判例・条例・旧法は not_checked（確かめていない）です。" +
			"inferred は法令を前後の文から推定した印、offset は 0 から数えた文字数です。",
		Schema: mcp.Schema{
			mcp.String("text", "確かめる文章（20 万字まで）").UpTo(maxDraftLength).NotBlank("引用を含む文章を指定してください"),
			At(),
			mcp.Date("written_on", "文章が正しかった日（YYYY-MM-DD）。その日の条文から at まで追い、moved（now に今の番号）・changed・deleted を判定する"),
			mcp.Boolean("omit_found", "notices の無い found を citations から省く（summary には数える）。長い文章向け"),
			mcp.Cursor(),
		},
	}, verifyText)
}

func verifyText(ctx context.Context, r request, args verifyTextArgs) (response verifyTextResponse, err error) {
	report, err := verify.Text(ctx, r.Session, args.Text, verify.Days{At: args.At, WrittenOn: args.WrittenOn},
		func(v verify.Verdict) wording.Finding { return wording.FindingOf(v, r.Core) })
	if errors.Is(err, verify.ErrWrittenLater) {
		return response, mcp.Invalid("written_on が、確かめる日（at。省くと今日）より後です", mcp.Issue{Path: "written_on", Message: "at 以前の日を指定してください"})
	} else if err != nil {
		return response, err
	}
	response.Summary = summaryOf(report)
	response.Note = verifyTextNote
	if report.From.Origin != source.FromMirror && report.From.Origin != "" {
		response.Note += "改正予定は、ミラーから読んだ法令についてだけ示します。"
	}
	response.Meta, response.Freshness = r.callMeta(args.At, report.From), r.freshness()
	listed := slices.DeleteFunc(report.Citations, func(c checked) bool {
		return args.OmitFound && c.Result.Status == verify.Found && len(c.Result.Notices) == 0
	})
	slices.SortStableFunc(listed, func(a, b checked) int { return urgency(a.Result) - urgency(b.Result) })
	citations := r.draftCitations(listed)
	return mcp.Paged(r.Call, fmt.Sprint(args, response.Summary), len(citations), func(page mcp.Page) (verifyTextResponse, error) {
		response.Citations, response.NextCursor, response.Laws = citations[page.From:page.To], page.NextCursor, lawsOf(listed[page.From:page.To])
		return response, nil
	})
}

type checked = verify.Checked[wording.Finding]

// urgency is lower for what the caller should see first.
func urgency(f *wording.Finding) int {
	switch {
	case f.Status == verify.Ambiguous:
		return 1
	case f.Status == verify.Found && f.Suspect:
		return 2
	case f.Suspect:
		return 0
	case f.Status == verify.NotChecked:
		return 3
	}
	return 4
}

func summaryOf(report verify.Report[wording.Finding]) draftSummary {
	s := draftSummary{Total: len(report.Citations), Internal: report.Internal}
	counts := map[verify.Status]*int{
		verify.Found: &s.Found, verify.NotFound: &s.NotFound, verify.Deleted: &s.Deleted, verify.Moved: &s.Moved, verify.Changed: &s.Changed,
		verify.CaptionMismatch: &s.CaptionMismatch, verify.QuoteMismatch: &s.QuoteMismatch, verify.Ambiguous: &s.Ambiguous, verify.NotChecked: &s.NotChecked,
	}
	for _, c := range report.Citations {
		*counts[c.Result.Status]++
		if len(c.Result.Notices) > 0 {
			s.WithNotices++
		}
	}
	s.AllFound = s.Total > 0 && s.Found == s.Total
	return s
}

// maxRaw is how much of a citation is repeated. Only white space and markup make one longer.
const maxRaw = 1000

// draftCitations gives each reason, caption and notice once. Later citations point back to it.
func (r request) draftCitations(listed []checked) []draftCitation {
	firstSaid := map[[2]string]int{}
	said := func(subject, words string, offset int) (first int, again bool) {
		first, again = firstSaid[[2]string{subject, words}]
		if !again {
			firstSaid[[2]string{subject, words}] = offset
		}
		return first, again && words != ""
	}
	citations := make([]draftCitation, len(listed))
	for i, c := range listed {
		out := r.draftCitation(c)
		if first, again := said(fmt.Sprint(c.Result.Candidates), out.Reason, c.Offset); again {
			out.SameAs, out.Reason, out.Candidates, out.Actions = &first, "", nil, nil
		}
		if _, again := said(out.LawID+out.Article, out.Caption, c.Offset); again {
			out.Caption = ""
		}
		for n, own := range out.Notices {
			if first, again := said(out.LawID, own.Message, c.Offset); again {
				out.Notices[n] = notice{Kind: own.Kind, Message: fmt.Sprintf("offset %d の引用と同じ", first)}
			}
		}
		citations[i] = out
	}
	return citations
}

func (r request) draftCitation(c checked) draftCitation {
	f := c.Result
	out := draftCitation{
		Raw: fmt.Sprintf("%.*s", maxRaw, c.Raw), Offset: c.Offset, finding: r.finding(*f), SupplIndex: max(f.Address.Suppl, 0),
		Caption: f.Caption, Inferred: f.Guessed, Quoted: f.Quoted, Notices: r.notices(f.Notices...),
	}
	address := f.Address
	address.Suppl = min(address.Suppl, 0) // suppl_index has it
	out.addressFields = fieldsOf(address)
	if f.Law != nil {
		out.LawID = f.Law.ID
	}
	if f.Now != nil {
		out.Now = new(fieldsOf(*f.Now))
	}
	return out
}

// lawsOf lists the laws that some citations were checked in. A former text stands for its law only if
// the present one was not read.
func lawsOf(listed []checked) []draftLaw {
	laws := []draftLaw{}
	for _, c := range listed {
		l := c.Result.Law
		if l == nil {
			continue
		}
		read := draftLaw{verifiedLawOf(l.Listed), l.Revision, l.EnforcedOn, l.Basis, l.Origin}
		if i := slices.IndexFunc(laws, func(other draftLaw) bool { return other.LawID == l.ID }); i < 0 {
			laws = append(laws, read)
		} else if laws[i].EnforcedOn < l.EnforcedOn {
			laws[i] = read
		}
	}
	return laws
}
