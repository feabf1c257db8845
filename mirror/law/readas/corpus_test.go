package readas_test

import (
	"archive/zip"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

var (
	missesFile = flag.String("misses", "", "write the replacements that were not placed, outside the laws set aside, to this file")
	sampleFile = flag.String("sample", "", "write a sample of read-as texts, to be judged against their sources, to this file")
	sampleSeed = flag.Uint64("seed", 1, "the seed of the sample")
)

// loadArchive returns the laws in force in the 2021 archive, in which laws agree with each other.
func loadArchive(t *testing.T) *shelf {
	t.Helper()
	archive, err := zip.OpenReader(corpus.Archive(t, "full", "2021-10-13"))
	must(t, err)
	t.Cleanup(func() { must(t, archive.Close()) })
	files := map[string]*zip.File{}
	for _, f := range archive.File {
		files[path.Base(f.Name)] = f
	}
	read := func(name string) string {
		f, err := files[name].Open()
		must(t, err)
		var text strings.Builder
		text.Grow(int(files[name].UncompressedSize64)) //nolint:gosec // the caller's own archive
		_, err = io.Copy(&text, f)                     //nolint:gosec // the same
		must(t, err)
		return text.String()
	}
	rows, err := csv.NewReader(strings.NewReader(read("all_law_list.csv"))).ReadAll()
	must(t, err)
	var laws []ref.Law
	names := map[string]string{}
	for _, row := range rows[1:] {
		if id, pending := row[11], row[13] != ""; !pending {
			laws = append(laws, ref.Law{ID: id, Num: row[1], Title: row[2], OtherNames: strings.Split(row[4], ",")})
			names[id] = id + "_" + path.Base(row[12]) + ".xml"
		}
	}
	return newShelf(t, laws, func(id string) string { return read(names[id]) })
}

// setAside reports whether a law is in the fifth whose misses are never listed, and so never tuned on.
func setAside(id string) bool { return xxh3.HashString(id)%5 == 0 }

// tally counts the replacements whose provisions are held, and how many of them were placed.
type tally struct{ held, placed int }

func (n tally) share() float64 { return 100 * float64(n.placed) / float64(n.held) }

// Every 「A」 must occur in the provision that it is ordered for, so placing needs no labels to check.
// A replacement counts as placed only if it is placed in every member of its list.
func TestCorpusReplacementsArePlaced(t *testing.T) {
	s := loadArchive(t)
	s.readAll()
	tallies, reasons := map[string]tally{}, map[readas.Reason]int{}
	var misses strings.Builder
	var texts []readas.Text
	counted := map[*readas.Replacement]bool{}
	for _, at := range s.rewording {
		reading, err := readas.Apply(s, at.law, at.index, 0)
		must(t, err)
		worst := worstReasons(reading)
		for _, r := range reading.Replacements {
			u := worst[r]
			if r.By.Law.ID != at.law.ID || r.By.Place != at.place || counted[r] {
				continue
			}
			counted[r] = true
			reasons[u.Reason]++
			for _, name := range []string{"all", r.Form.String(), map[bool]string{true: "set aside", false: "tuned on"}[setAside(at.law.ID)]} {
				tallies[name] = tallies[name].add(u.Reason)
			}
			if u.Reason != readas.Placed && !setAside(at.law.ID) {
				fmt.Fprintf(&misses, "%s\t%s\t%s %s %s\t%s\t%.60q\n", u.Reason, r.Form, at.law.ID, at.law.Title, r.By.Label(), describe(u.Scope), r.From)
			}
		}
		texts = append(texts, reading.Texts...)
	}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t.Logf("%-10s %6d of %6d placed, %.1f%%", name, tallies[name].placed, tallies[name].held, tallies[name].share())
	}
	t.Logf("by reason: %v; texts: %d", reasons, len(texts))
	for _, name := range []string{"all", "set aside"} {
		if share := tallies[name].share(); share < 95 {
			t.Errorf("%s: %.1f%% placed, want 95%%", name, share)
		}
	}
	for file, write := range map[string]func() string{*missesFile: misses.String, *sampleFile: func() string { return s.sample(texts) }} {
		if file != "" {
			must(t, os.WriteFile(file, []byte(write()), 0o600))
		}
	}
}

func (n tally) add(reason readas.Reason) tally {
	if reason != readas.LawNotHeld {
		n.held++
	}
	if reason == readas.Placed {
		n.placed++
	}
	return n
}

// worstReasons returns why each replacement was not placed. Any other reason outweighs a law that is not held.
func worstReasons(reading *readas.Reading) map[*readas.Replacement]readas.Unapplied {
	worst := map[*readas.Replacement]readas.Unapplied{}
	for _, u := range reading.Unapplied {
		if u.Reason > worst[u.Replacement].Reason {
			worst[u.Replacement] = u
		}
	}
	return worst
}

func describe(s *readas.Scope) string {
	if s.Law == nil {
		return fmt.Sprintf("%.80s", s.Raw())
	}
	return fmt.Sprintf("%.80s = %.20s %s%s %s", s.Raw(), s.Law.Title, s.First.Label(), s.FirstDivision, s.Doubt)
}
