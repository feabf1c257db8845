package tools

import (
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/wording"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

// finding is what both verifying tools say of a citation.
type finding struct {
	Status     verify.Status `json:"status"`
	Code       mcp.Code      `json:"code,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Candidates []verifiedLaw `json:"candidates,omitempty"`
	Actions    []mcp.Action  `json:"next_actions,omitempty"`
}

type verifiedLaw struct {
	LawID   string   `json:"law_id"`
	Title   string   `json:"title"`
	LawNum  string   `json:"law_num,omitempty"`
	LawType law.Type `json:"law_type,omitempty"`
	URL     string   `json:"url"`
}

func verifiedLawOf(l source.Listed) verifiedLaw {
	return verifiedLaw{l.ID, l.Title, l.Num, l.Type, site.LawURL(l.ID)}
}

var (
	notFoundCodes = map[verify.Ground]mcp.Code{
		verify.UnknownName: mcp.CodeLawNotFound, verify.BadID: mcp.CodeLawNotFound, verify.NoSuchLaw: mcp.CodeLawNotFound,
		verify.OutOfScope: mcp.CodeOutOfScope, verify.BadNumber: mcp.CodeInvalidArticleNum,
		verify.Missing: mcp.CodeArticleNotFound, verify.NoDivision: mcp.CodeRangeNotFound, verify.NoPart: mcp.CodeArticleNotFound,
	}
	notCheckedCodes = map[verify.Ground]mcp.Code{
		verify.OutOfScope: mcp.CodeOutOfScope, verify.UnlistedName: mcp.CodeSourceUnavailable,
		verify.Unavailable: mcp.CodeSourceUnavailable, verify.NoTextThen: mcp.CodeSourceUnavailable,
	}
	groundCodes = map[verify.Status]map[verify.Ground]mcp.Code{verify.NotFound: notFoundCodes, verify.NotChecked: notCheckedCodes}
)

func (r request) finding(f wording.Finding) finding {
	out := finding{Status: f.Status, Code: groundCodes[f.Status][f.Ground], Reason: f.Reason.String(), Actions: r.actions(f.Reason.Links)}
	for _, l := range f.Candidates {
		out.Candidates = append(out.Candidates, verifiedLawOf(l))
	}
	return out
}
