//go:build unix

package crashtest

import (
	"flag"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

var realHistory = flag.String("real-history", "", "download the history of the real laws into this folder, which takes minutes")

// revisionsOf returns an archive's rows as revisions of the stand-in, by law.
func revisionsOf(t *testing.T, path string) map[string][]egovtest.Revision {
	a, err := sync.OpenArchive(path)
	noError(t, err)
	t.Cleanup(func() { _ = a.Close() })
	laws := map[string][]egovtest.Revision{}
	for _, row := range a.Rows {
		r := egovtest.Revision{
			LawID: row.ID.LawID(), Num: row.Header.Num, Type: string(row.Header.Type), Title: row.Header.Title, Promulgated: row.Header.Promulgated,
			Enforced: row.ID.Date(), Comment: row.Note, Published: a.Date,
			ReadXML: func() []byte {
				xml, _ := a.XML(row.ID) // an empty text fails the download
				return []byte(xml)
			},
		}
		r.AmendID, r.AmendTitle, r.AmendNum, r.AmendPromulgated = row.ID.AmendingID(), row.Amendment.Title, row.Amendment.Num, row.Amendment.Promulgated
		laws[r.LawID] = append(laws[r.LawID], r)
	}
	return laws
}

// realWorld has the reference archive, and before it the revisions of 2021 that it has replaced. The
// laws that it lacks are repealed on its day. It also returns the revisions that only the history has.
func realWorld(t *testing.T) (world *egovtest.World, laws int, past []egovtest.Revision) {
	const day law.Day = "2026-03-31"
	world = egovtest.New(day.Add(1))
	current := revisionsOf(t, corpus.Reference(t))
	for _, revisions := range current {
		world.Add(revisions...)
	}
	laws = len(current)
	for id, revisions := range revisionsOf(t, corpus.Archive(t, "full", "2021-10-13")) {
		until, before := day, len(past)
		for _, r := range current[id] {
			until = min(until, r.Enforced)
		}
		for _, r := range revisions {
			if r.Enforced < until {
				world.Add(r)
				past = append(past, r)
			}
		}
		if current[id] == nil && len(past) > before {
			world.Repeal(id, egovtest.Amendment{AmendID: "508AC0000000999"}, day)
			laws++
		}
	}
	return world, laws, past
}

func TestTheHistoryOfTheRealLaws(t *testing.T) {
	if *realHistory == "" {
		t.Skip("needs -real-history")
	}
	world, laws, past := realWorld(t)
	h := &historyRig{T: t, world: world, dir: mirror.Dir(filepath.Join(*realHistory, "with")), batch: 400}
	without := mirror.Dir(filepath.Join(*realHistory, "without"))
	_, err := h.syncer(without).Import(t.Context(), []string{corpus.Reference(t)}, nil)
	noError(t, err)
	noError(t, os.CopyFS(string(h.dir), os.DirFS(string(without))))
	replica := mcptest.Live(t, world, mcptest.Offline, mcptest.In(h.downloadAcrossKills(laws, time.Second)))

	session := replica.Source.Begin()
	defer session.End()
	for _, r := range past {
		day := max(r.Enforced, mirror.HistoryBegins)
		want, _ := world.InForce(r.LawID, day)
		text, err := session.Open(t.Context(), r.LawID, day)
		if err != nil || string(text.Revision.ID) != want.ID() {
			t.Errorf("%s on %s: %v, want %s", r.Title, day, err, want.ID())
		}
	}
	t.Logf("%d laws, %d past revisions; disk: %d MB without history, %d MB with", laws, len(past), megabytes(t, without), megabytes(t, h.dir))
	t.Logf("search on today's law takes %.2f times as long", searchRatio(t, world, without, h.dir))
}

// megabytes returns the size of the published generation.
func megabytes(t *testing.T, dir mirror.Dir) int64 {
	state, err := dir.ReadState()
	noError(t, err)
	var size int64
	noError(t, filepath.Walk(dir.GenerationPath(state.Generation), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size / 1e6
}

// searchRatio returns the geometric mean, over the benchmark's queries, of the best time on one
// mirror to that on another. The two take turns, so that they share the machine's noise.
func searchRatio(t *testing.T, world *egovtest.World, base, other mirror.Dir) float64 {
	file, err := os.ReadFile("../../cmd/bench/queries.txt")
	noError(t, err)
	queries := strings.Split(strings.TrimSpace(string(file)), "\n")
	rigs := []*mcptest.Rig{mcptest.Live(t, world, mcptest.Offline, mcptest.In(base)), mcptest.Live(t, world, mcptest.Offline, mcptest.In(other))}
	sum := 0.0
	for _, query := range queries {
		best := []time.Duration{time.Hour, time.Hour}
		for n := range 40 {
			began := time.Now()
			rigs[n%2].Call(t, "search_fulltext", mcptest.Args{"keyword": query})
			best[n%2] = min(best[n%2], time.Since(began))
		}
		sum += math.Log(float64(best[1]) / float64(best[0]))
	}
	return math.Exp(sum / float64(len(queries)))
}
