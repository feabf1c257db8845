package damagetest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

var namesRepair = mcptest.Want{"code": "INTERNAL_ERROR", "hint": "~--repair", "retryable": "false"}

func repair(t *testing.T, dir mirror.Dir) {
	t.Helper()
	_, err := (&sync.Syncer{Dir: dir, Observer: sync.Silent{}}).Repair(t.Context())
	must(t, err)
}

// inBothFormats runs a test on a mirror as it is written now, and on one as format 1 was.
func inBothFormats(t *testing.T, test func(*testing.T, *mcptest.Rig, mirror.Dir)) {
	t.Helper()
	for _, name := range []string{"current", "format 1"} {
		t.Run(name, func(t *testing.T) {
			rig := twoGenerations(t, 0)
			if name == "format 1" {
				asFormat1(t, rig.Source.Dir)
			}
			test(t, rig, rig.Source.Dir)
		})
	}
}

func TestASegmentZeroedUnderARunningServer(t *testing.T) {
	inBothFormats(t, func(t *testing.T, rig *mcptest.Rig, dir mirror.Dir) {
		before := search.on(t, rig).Check(nil).Get("hits")
		must(t, rig.Source.Monitor.Check())
		paths := dir.IndexPaths(2)
		segment := paths[slices.IndexFunc(paths, func(path string) bool { return filepath.Ext(path) == ".zap" })]
		data := read(t, segment)
		clear(data[len(data)/2:][:64])
		overwrite(t, segment, data)
		if err := rig.Source.Monitor.Check(); !mirror.IsDamage(err) {
			t.Errorf("the monitor says %v", err)
		}
		search.on(t, rig).Check(namesRepair)
		amended.on(t, rig).Check(mcptest.Want{"markdown": "~年に二回"})
		repair(t, dir)
		search.on(t, rig).Check(mcptest.Want{"hits": before})
		must(t, rig.Source.Monitor.Check())
	})
}

func TestAMissingIndexFile(t *testing.T) {
	inBothFormats(t, func(t *testing.T, rig *mcptest.Rig, dir mirror.Dir) {
		before := search.on(t, rig).Check(nil).JSON
		for _, path := range dir.IndexPaths(2) {
			aside := filepath.Join(t.TempDir(), "aside")
			must(t, rig.Source.Close(), os.Rename(path, aside))
			got, damage := search.on(t, rig), rig.Source.Monitor.Check()
			if unused := got.JSON == before && damage == nil; unused { // a segment that has been merged into another
				t.Logf("%s is not in use", path)
			} else if got.Check(namesRepair); !mirror.IsDamage(damage) {
				t.Errorf("without %s, the monitor says %v", path, damage)
			}
			must(t, os.Rename(aside, path), rig.Source.Monitor.Check())
		}
	})
}

func TestAChangedDigitInTheState(t *testing.T) {
	inBothFormats(t, func(t *testing.T, _ *mcptest.Rig, dir mirror.Dir) {
		sound := read(t, dir.StatePath())
		for _, field := range regexp.MustCompile(`(?m)^  "(?:generation|last_sync_date)": .*`).FindAllIndex(sound, -1) {
			for at := field[0]; at < field[1]; at++ {
				for digit := byte('0'); digit <= '9' && '0' <= sound[at] && sound[at] <= '9'; digit++ {
					changed := bytes.Clone(sound)
					changed[at] = digit
					overwrite(t, dir.StatePath(), changed)
					_, store, err := dir.OpenCurrent()
					if err == nil {
						must(t, store.Close())
					}
					if (err == nil) != (digit == sound[at]) {
						t.Errorf("%s: error %v", changed[field[0]:field[1]], err)
					}
				}
			}
		}
	})
	for _, generation := range []string{"1", "3"} {
		inBothFormats(t, func(t *testing.T, rig *mcptest.Rig, dir mirror.Dir) {
			sound := read(t, dir.StatePath())
			overwrite(t, dir.StatePath(), bytes.Replace(sound, []byte(`"generation": 2`), []byte(`"generation": `+generation), 1))
			search.on(t, rig).Check(namesRepair)
			repair(t, dir)
			amended.on(t, rig).Check(mcptest.Want{"markdown": "~年に二回"})
		})
	}
}

func TestAReformattedStateIsNoDamage(t *testing.T) {
	rig := twoGenerations(t, 0)
	path := rig.Source.Dir.StatePath()
	overwrite(t, path, bytes.ReplaceAll(read(t, path), []byte("\n  "), []byte("\r\n\t")))
	search.on(t, rig).Check(mcptest.Want{"source": "bulk"})
}

func TestAnEmptiedStateNamesRepair(t *testing.T) {
	for _, rig := range []*mcptest.Rig{mcptest.Mirrored(t, egovtest.Sample(), mcptest.Offline), twoGenerations(t, 0)} {
		overwrite(t, rig.Source.Dir.StatePath(), nil)
		for _, c := range []call{search, amended, {"get_citing_articles", amended.args}} {
			if hint := c.on(t, rig).Get("hint"); !strings.Contains(hint, "--repair") || strings.Contains(hint, "削除") {
				t.Errorf("%s: hint %s", c.tool, hint)
			}
		}
		repair(t, rig.Source.Dir)
		search.on(t, rig).Check(mcptest.Want{"source": "bulk"})
	}
}

func TestRepairKeepsAGenerationThatTheStateDoesNotName(t *testing.T) {
	rig := twoGenerations(t, 0)
	dir := rig.Source.Dir
	old := read(t, dir.StatePath())
	rig.EGov.SetToday("2026-03-13")
	rig.Import(rig.EGov.Full("2026-03-12"))
	overwrite(t, dir.StatePath(), old)
	repair(t, dir)
	search.on(t, rig).Check(mcptest.Want{"freshness.last_sync_date": "2026-03-12"})

	overwrite(t, dir.StatePath(), nil)
	overwrite(t, filepath.Join(dir.GenerationPath(3), "seal.json"), nil)
	repair(t, dir)
	rig.Import(rig.EGov.Full("2026-03-12"))
	_, err := os.Stat(filepath.Join(dir.GenerationPath(3)+".kept", "mirror.db"))
	must(t, err)
}

func TestAStoreCutShortUnderARunningServerAndRestored(t *testing.T) {
	rig := twoGenerations(t, 0)
	path := rig.Source.Dir.StorePath(2)
	sound, before := read(t, path), search.on(t, rig).Check(nil).JSON
	for _, size := range []int64{0, 4096, 64 << 10} {
		running := rig.Source.Begin()
		must(t, os.Truncate(path, size))
		for range 2 { // the second read once waited for ever
			if _, err := running.Mirror.Law(egovtest.SampleAct); !mirror.IsDamage(err) {
				t.Errorf("a running call: %v", err)
			}
		}
		running.End()
		search.on(t, rig).Check(namesRepair)
		if err := rig.Source.Monitor.Check(); !errors.Is(err, mirror.ErrStoreIncomplete) {
			t.Errorf("the monitor says %v", err)
		}
		overwrite(t, path, sound)
		if got := search.on(t, rig).JSON; got != before {
			t.Errorf("after restoring it: %s", got)
		}
		must(t, rig.Source.Monitor.Check())
	}
}

func TestViewsOfSeveralDaysAreKept(t *testing.T) {
	session := twoGenerations(t, 0).Source.Begin()
	defer session.End()
	views := map[any]bool{}
	for n := range 18 {
		view, err := session.Mirror.View(session.When(session.Today.Add(n % 6)))
		must(t, err)
		views[view] = true
	}
	if len(views) != 6 {
		t.Errorf("%d views for 6 days", len(views))
	}
}
