package tools

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

const maxDraftLength = 200_000

type verifyTextArgs struct {
	Text      string  `json:"text"`
	At        law.Day `json:"at"`
	OmitFound bool    `json:"omit_found"`
}

type verifyTextResponse struct {
	Summary   draftSummary    `json:"summary"`
	Citations []draftCitation `json:"citations"`
	Laws      []draftLaw      `json:"laws"`
	Note      string          `json:"note"`
	Meta      callMeta        `json:"meta"`
	Freshness *freshness      `json:"freshness,omitempty"`
}

type draftSummary struct {
	Total           int  `json:"total"`
	Found           int  `json:"found"`
	NotFound        int  `json:"not_found"`
	Deleted         int  `json:"deleted"`
	CaptionMismatch int  `json:"caption_mismatch"`
	QuoteMismatch   int  `json:"quote_mismatch"`
	Ambiguous       int  `json:"ambiguous"`
	NotChecked      int  `json:"not_checked"`
	AllFound        bool `json:"all_found"`
	WithNotices     int  `json:"with_notices"`
	// Internal counts the text's own headings, its 前条, 第2項 and 別表, and the citations inside a caption
	// or wording that was checked. They are not listed.
	Internal int `json:"internal"`
}

type draftCitation struct {
	Raw    string `json:"raw"`
	Offset int    `json:"offset"`
	draftVerdict
	// SameAs is the offset of an earlier citation that has this one's reason, candidates and actions.
	SameAs *int `json:"same_as,omitempty"`
}

// draftVerdict is what there is to say about a citation, wherever it stands.
type draftVerdict struct {
	finding
	LawID      string   `json:"law_id,omitempty"`
	Article    string   `json:"article,omitempty"`
	SupplIndex int      `json:"suppl_index,omitempty"`
	Paragraph  int      `json:"paragraph,omitempty"`
	Item       string   `json:"item,omitempty"`
	Caption    string   `json:"caption,omitempty"`
	Inferred   bool     `json:"inferred,omitempty"`
	Quoted     bool     `json:"quote_checked,omitempty"`
	Notices    []notice `json:"notices,omitempty"`
}

type draftLaw struct {
	verifiedLaw
	RevisionID law.RevisionID `json:"law_revision_id"`
	EnforcedOn law.Day        `json:"enforced_on"`
	Basis      mirror.Basis   `json:"basis,omitempty"`
	Source     source.Origin  `json:"source"`
}

const verifyTextNote = "確かめたのは、条項が実在するか、見出しと「」内の文言が条文に合うかです。その条文が主張の根拠になるかは判定していません。" +
	"改正予定は、ミラーから読んだ法令についてだけ示します。not_checked は確かめていない引用です。inferred は、どの法令かを前後の文から推定したことを示します。offset は 0 から数えた文字数です。"

func verifyTextTool(src *source.Source) mcp.Tool {
	return reading(src, mcp.Tool{
		Name:  "verify_text",
		Title: "文章の引用を確かめる",
		Description: "回答の下書き・契約書・就業規則から法令の引用をすべて拾い、条項の実在、削除、見出しと引用文言の食い違いを判定します。" +
			"改正予定は notices に示します。通達・判例・条例・旧法は not_checked です。",
		Schema: mcp.Schema{
			mcp.String("text", "確かめる文章（20 万字まで）").UpTo(maxDraftLength).NotBlank("引用を含む文章を指定してください"),
			At(),
			mcp.Boolean("omit_found", "notices の無い found を citations から省く（summary には数える）。長い文章向け"),
		},
	}, verifyText)
}

func verifyText(ctx context.Context, r request, args verifyTextArgs) (response verifyTextResponse, err error) {
	d := r.draftVerifier(args.At)
	scanned, err := d.scan(ctx, args.Text)
	if err != nil {
		return response, err
	}
	response.Citations, response.Summary.Internal = []draftCitation{}, scanned.Internal
	said, inCaption := repeats{}, false
	for i, c := range scanned.Citations {
		if err := ctx.Err(); err != nil {
			return response, err
		}
		if c.Nested && inCaption {
			response.Summary.Internal++
			continue
		}
		verdict, err := d.judge(ctx, c, scanned.Citations[max(0, i-min(c.Siblings, maxSiblings)):i])
		if err != nil {
			return response, err
		}
		if !c.Nested {
			inCaption = verdict.Status == statusCaptionMismatch || prose.Describes(c.Bracket, verdict.Caption)
		}
		response.Summary.count(verdict)
		if !args.OmitFound || verdict.Status != statusFound || len(verdict.Notices) > 0 {
			response.Citations = append(response.Citations, said.shorten(c, verdict))
		}
	}
	response.Laws, response.Note = d.laws, verifyTextNote
	response.Meta, response.Freshness = r.callMeta(args.At, d.from), r.freshness()
	return response, nil
}

func (s *draftSummary) count(v draftVerdict) {
	switch s.Total++; v.Status {
	case statusFound:
		s.Found++
	case statusNotFound:
		s.NotFound++
	case statusDeleted:
		s.Deleted++
	case statusCaptionMismatch:
		s.CaptionMismatch++
	case statusQuoteMismatch:
		s.QuoteMismatch++
	case statusAmbiguous:
		s.Ambiguous++
	case statusNotChecked:
		s.NotChecked++
	}
	if s.AllFound = s.Found == s.Total; len(v.Notices) > 0 {
		s.WithNotices++
	}
}

// repeats has the offset of the citation at which each reason and notice was first given.
type repeats map[string]int

func (r repeats) seen(message string, offset int) (first int, again bool) {
	if first, again = r[message]; !again {
		r[message] = offset
	}
	return first, again
}

// shorten replaces what has been said before by a pointer to it.
func (r repeats) shorten(c prose.Citation, v draftVerdict) draftCitation {
	out := draftCitation{Raw: c.Raw, Offset: c.Offset, draftVerdict: v}
	if first, again := r.seen(v.Reason, c.Offset); again && v.Reason != "" {
		out.SameAs, out.Reason, out.Candidates, out.Actions = &first, "", nil, nil
	}
	out.Notices = make([]notice, len(v.Notices))
	for i, n := range v.Notices {
		if first, again := r.seen(v.LawID+n.Message, c.Offset); again {
			n = notice{Kind: n.Kind, Message: fmt.Sprintf("offset %d の引用と同じ", first)}
		}
		out.Notices[i] = n
	}
	return out
}
