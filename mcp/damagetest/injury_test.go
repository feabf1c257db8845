// Package damagetest injures a mirror's files under the whole server, which must give the right answer or an error.
package damagetest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

var injuries = flag.Int("injuries", 300, "how many injuries each format gets")

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// overwrite changes a file in place, as a failing disk or a careless copy would.
func overwrite(t *testing.T, path string, data []byte) {
	t.Helper()
	must(t, os.WriteFile(path, data, 0o644))
}

const extraLaws = 400

func extraTitle(n int) string {
	return "第" + law.Kanji(n) + "観測所の設置及び運営に関する法律"
}

// twoGenerations returns an offline server whose second generation has amended 星の日に関する法律.
func twoGenerations(t *testing.T, extra int) *mcptest.Rig {
	t.Helper()
	world := egovtest.Sample()
	first := world.Revisions(egovtest.SampleNoArticle)[0]
	for n := 1; n <= extra; n++ {
		world.Add(egovtest.Revision{LawID: fmt.Sprintf("430AC%010d", n), Title: extraTitle(n), Enforced: "2018-04-01", Text: "第一条 観測所を" + law.Kanji(n) + "箇所に置く。"})
	}
	rig := mcptest.Mirrored(t, world, mcptest.Offline)
	amended := first.Amend(egovtest.Amendment{AmendID: "508AC0000000001", AmendPromulgated: "2026-03-10"}, "2026-03-10")
	amended.Text = "第一条 星の日は、年に二回とする。"
	rig.EGov.Add(amended)
	rig.EGov.SetToday("2026-03-11")
	rig.Import(rig.EGov.Daily("2026-03-10"))
	return rig
}

// asFormat1 takes from the stores, the state and the seals what format 1 did not have.
func asFormat1(t *testing.T, dir mirror.Dir) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(string(dir), "gen-*", "seal.json"))
	must(t, err)
	for _, path := range append(paths, dir.StatePath()) {
		var members map[string]json.RawMessage
		must(t, json.Unmarshal(read(t, path), &members))
		members["format"] = json.RawMessage("1")
		for _, name := range []string{"checksum", "index_crc32c", "buckets_crc32c"} {
			delete(members, name)
		}
		if path != dir.StatePath() {
			members["store_crc32c"] = fmt.Append(nil, dropLaterBuckets(t, filepath.Join(filepath.Dir(path), "mirror.db")))
		}
		data, err := json.MarshalIndent(members, "", "  ")
		must(t, err)
		overwrite(t, path, data)
	}
}

// dropLaterBuckets leaves a store the buckets of format 1, and returns its new checksum.
func dropLaterBuckets(t *testing.T, path string) uint32 {
	t.Helper()
	kept := strings.Fields("laws names skeletons frames blocks arrivals citations citers links cited")
	db, err := bbolt.Open(path, 0o644, nil)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error {
		var later []string
		err := tx.ForEach(func(name []byte, _ *bbolt.Bucket) error {
			if !slices.Contains(kept, string(name)) {
				later = append(later, string(name))
			}
			return nil
		})
		for _, name := range later {
			err = errors.Join(err, tx.DeleteBucket([]byte(name)))
		}
		return err
	}), db.Close())
	return crc32.Checksum(read(t, path), crc32.MakeTable(crc32.Castagnoli))
}

type call struct {
	tool string
	args mcptest.Args
}

var (
	search  = call{"search_fulltext", mcptest.Args{"keyword": "屋外照明"}}
	amended = call{"get_law", mcptest.Args{"law_name": "星の日に関する法律", "article": "1"}}
)

func (c call) on(t *testing.T, rig *mcptest.Rig) mcptest.Answer {
	t.Helper()
	return rig.Call(t, c.tool, c.args)
}

// injure flips a bit, or fills 4 kB with zeros or noise. In a store it favours the start of a page,
// where the tree is.
func injure(random *rand.Rand, data []byte, isStore bool) (injured []byte, how string) {
	injured = bytes.Clone(data)
	at := random.IntN(len(bytes.TrimRight(data, "\x00")))
	if page := 32 << 10; isStore && random.IntN(2) == 0 {
		at = at/page*page + random.IntN(16<<random.IntN(8))
	}
	run := injured[at:min(at+4096, len(data))]
	switch random.IntN(4) {
	case 0:
		clear(run)
		return injured, fmt.Sprint("zeros at ", at)
	case 1:
		for i := range run {
			run[i] = byte(random.Uint32())
		}
		return injured, fmt.Sprint("noise at ", at)
	}
	injured[at] ^= 1 << random.IntN(8)
	return injured, fmt.Sprint("a bit at ", at)
}

func TestEveryInjuryGivesTheRightAnswerOrAnError(t *testing.T) {
	calls := []call{
		search, amended,
		{"search_fulltext", mcptest.Args{"keyword": "観測所"}},
		{"search_law", mcptest.Args{"keyword": "観測所"}},
		{"get_toc", mcptest.Args{"law_name": "星空保全法"}},
		{"get_citing_articles", mcptest.Args{"law_name": "星空保全法", "article": "2"}},
	}
	for n := 1; n <= extraLaws; n += 37 {
		calls = append(calls, call{"get_law", mcptest.Args{"law_name": extraTitle(n), "article": "1"}})
	}
	rig := twoGenerations(t, extraLaws)
	dir := rig.Source.Dir
	targets := [][]string{{dir.StorePath(2)}, dir.IndexPaths(2), {dir.StatePath(), dir.StatePath(), filepath.Join(dir.GenerationPath(2), "seal.json")}}
	for _, format := range []int{mirror.Format, 1} {
		if format == 1 { // its state has no checksum, so TestAChangedDigit covers what can be told
			must(t, rig.Source.Close())
			asFormat1(t, dir)
			targets = targets[:2]
		}
		var want []string
		for _, c := range calls {
			want = append(want, c.on(t, rig).Check(nil).JSON)
		}
		random, noticed := rand.New(rand.NewPCG(11, uint64(format))), 0
		for n := range *injuries {
			paths := targets[n%len(targets)]
			path := paths[random.IntN(len(paths))]
			sound := read(t, path)
			injured, how := injure(random, sound, path == dir.StorePath(2))
			must(t, rig.Source.Close())
			overwrite(t, path, injured)
			failures := 0
			for i, c := range calls {
				got := c.on(t, rig)
				if got.IsError && !strings.HasSuffix(got.Get("code"), "NOT_FOUND") {
					failures = 1
				} else if got.JSON != want[i] && got.Get("source") != "api-fallback" {
					t.Errorf("format %d, %s of %s: %v gave %.400s", format, how, path, c, got.JSON)
				}
			}
			noticed += failures
			must(t, rig.Source.Close())
			overwrite(t, path, sound)
		}
		t.Logf("format %d: %d of %d injuries gave an error, and the rest changed no answer", format, noticed, *injuries)
	}
}
