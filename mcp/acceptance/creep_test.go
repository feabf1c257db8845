package acceptance

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// BenchmarkSearchAfter100Syncs reports search time on the reference mirror after 100 daily zips, as a
// multiple of the time without them. Each zip amends three real laws, in twenty sentences each.
func BenchmarkSearchAfter100Syncs(b *testing.B) {
	const days, lawsADay = 100, 3
	before, after := reference(b), ownMirror(b)
	before.EGov.SetToday(laterDay)
	archive, err := sync.OpenArchive(corpus.Reference(b))
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	for n := range days {
		daily := egovtest.Archive{Day: referenceDay.Add(n + 1), Daily: true}
		for i := range lawsADay {
			row := archive.Rows[(n*lawsADay+i)*len(archive.Rows)/(days*lawsADay)]
			xml, err := archive.XML(row.ID)
			if err != nil {
				b.Fatal(err)
			}
			daily.Rows = append(daily.Rows, egovtest.Row{Revision: egovtest.Revision{
				LawID: row.ID.LawID(), Num: row.Header.Num, Title: row.Header.Title, Promulgated: row.Header.Promulgated, Enforced: daily.Day,
				Amendment: egovtest.Amendment{AmendID: fmt.Sprintf("508AC%010d", 800+n)},
				XML:       []byte(strings.Replace(xml, "。</Sentence>", "（改正後）。</Sentence>", 20)),
			}})
		}
		after.Import(daily)
	}
	after.Call(b, "search_fulltext", args{"keyword": "相殺"}).Check(want{"freshness.last_sync_date": string(referenceDay.Add(days))})

	// The two take turns, and each keeps its best time, so that other load does not show as creep.
	keywords := []string{"相殺", "損害賠償", "時効 援用", "政令で定める", "不法行為", "届出"}
	best := make([][2]time.Duration, len(keywords))
	for b.Loop() {
		for k, keyword := range keywords {
			for side, rig := range []*mcptest.Rig{before, after} {
				began := time.Now()
				result := rig.Server.Call(b.Context(), "search_fulltext", fmt.Appendf(nil, `{"keyword":%q}`, keyword))
				if took := time.Since(began); result.Err != nil {
					b.Fatal(result.Err)
				} else if best[k][side] == 0 || took < best[k][side] {
					best[k][side] = took
				}
			}
		}
	}
	product := 1.0
	for _, took := range best {
		product *= float64(took[1]) / float64(took[0])
	}
	b.ReportMetric(math.Pow(product, 1/float64(len(keywords))), "after/before")
}
