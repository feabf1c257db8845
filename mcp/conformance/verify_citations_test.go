package conformance

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func citing(citations ...args) args { return args{"citations": citations} }

func TestVerifyCitationsFollowsTheSharedRules(t *testing.T) {
	unasked(t, "verify_citations",
		c("SPEC-EGOV-VERIFY-CITATIONS-003", citing(args{"law_name": " ", "article": "1"}), want{"code": "INVALID_ARGUMENT", "error": "~citations[0]"}),
		c("SPEC-EGOV-VERIFY-CITATIONS-041", citing(of("article", "1", "paragraph", 0)), invalid("citations.0.paragraph")),
		c("SPEC-EGOV-VERIFY-CITATIONS-047", citing(of("article", "1", "suppl_index", 0)), invalid("citations.0.suppl_index")),
	)
	fromEither(t, "verify_citations",
		c("SPEC-EGOV-VERIFY-CITATIONS-045", citing(of("article", "1")), want{"results.0.law.law_id": egovtest.SampleAct}),
		c("SPEC-EGOV-VERIFY-CITATIONS-013", citing(args{"law_name": "星空保全法施行", "article": "1"}), want{"results.0.status": "ambiguous", "results.0.candidates.#": "2"}),
		c("SPEC-EGOV-VERIFY-CITATIONS-015", args{"citations": []args{{"law_id": "503AC0000000035", "article": "1"}}, "at": "2018-01-01"}, want{
			"results.0.code": "LAW_NOT_FOUND", "results.0.reason": "503AC0000000035 は 2018-01-01 の時点の e-Gov に収録されていません",
		}),
	)
	for _, o := range outages {
		t.Run("SPEC-EGOV-VERIFY-CITATIONS-034 "+o.name, func(t *testing.T) {
			r := mcptest.Live(t, world(), o.options)
			r.EGov.Fail(o.fault)
			r.Call(t, "verify_citations", citing(of("article", "1"))).Check(o.want)
		})
	}
}
