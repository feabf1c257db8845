package ref_test

import (
	"archive/zip"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/ref"
)

var (
	archiveDay = flag.String("day", "2026-03-31", "the day of the real archive that the benchmarks read: also 2021-10-13")
	sampleSeed = flag.Uint64("sample", 0, "print references drawn with this seed, to be read against their text")
	sampleSize = flag.Int("sample-size", 200, "how many to draw")
	sampleOf   = flag.String("sample-of", "resolved", "draw a sample for each of these parts of a kind and outcome, joined by commas")
)

// inForce is the revision in force of each law in an archive.
type inForce struct {
	laws    []ref.Law
	xml     []string
	catalog *ref.Laws
}

func loadCorpus(b *testing.B) *inForce {
	b.Helper()
	archive, err := zip.OpenReader(corpus.Archive(b, "full", *archiveDay))
	must(b, err)
	defer func() { must(b, archive.Close()) }()
	files := map[string]*zip.File{}
	for _, f := range archive.File {
		files[path.Base(f.Name)] = f
	}
	read := func(name string) string {
		f, err := files[name].Open()
		must(b, err)
		var text strings.Builder
		_, err = io.Copy(&text, f) //nolint:gosec // the caller's own archive
		must(b, err)
		return text.String()
	}
	rows, err := csv.NewReader(strings.NewReader(read("all_law_list.csv"))).ReadAll()
	must(b, err)
	var c inForce
	for _, row := range rows[1:] {
		if id, pending := row[11], row[13] != ""; !pending {
			c.laws = append(c.laws, ref.Law{ID: id, Num: row[1], Title: row[2], OtherNames: strings.Split(row[4], ",")})
			c.xml = append(c.xml, read(id+"_"+path.Base(row[12])+".xml"))
		}
	}
	c.catalog = ref.NewLaws(c.laws)
	return &c
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// BenchmarkAnalyse measures the resolver alone, on provisions that are already parsed.
func BenchmarkAnalyse(b *testing.B) {
	c := loadCorpus(b)
	references := 0
	for b.Loop() {
		references = 0
		for i, xml := range c.xml {
			b.StopTimer()
			file, err := law.Split(xml)
			must(b, err)
			for j := range file.Provisions {
				_, err = file.Node(j)
				must(b, err)
			}
			b.StartTimer()
			_, err = new(ref.Memo[int]).Digest(ref.NewResolver(file.Document, &c.laws[i], c.catalog), func(_ int, a *ref.Analysis) int {
				references += len(a.References)
				return 0
			})
			must(b, err)
		}
	}
	b.ReportMetric(float64(references), "references")
}

// contents is every article, paragraph and item of a law.
type contents struct {
	outline law.Outline
	items   [][][]law.Num // by provision and paragraph
}

func contentsOf(b *testing.B, xml string) *contents {
	b.Helper()
	file, err := law.Split(xml)
	must(b, err)
	c := &contents{outline: *file.Outline, items: make([][][]law.Num, len(file.Provisions))}
	for i := range file.Provisions {
		node, err := file.Node(i)
		must(b, err)
		for _, paragraph := range node.All("Paragraph") {
			var items []law.Num
			for _, item := range paragraph.All("Item") {
				items = append(items, law.Num(item.Attr("Num")))
			}
			c.items[i] = append(c.items[i], items)
		}
	}
	return c
}

func (c *contents) has(t ref.Target) bool {
	if t.Num == "" {
		t.Kind = law.Paragraphs
	}
	i := c.outline.Find(t.Place)
	if i < 0 || t.Paragraph > len(c.items[i]) {
		return false
	}
	return t.Item == "" || len(c.items[i]) > 0 && slices.ContainsFunc(c.items[i][max(t.Paragraph, 1)-1], func(n law.Num) bool {
		return n == t.Item || n.Covers(t.Item)
	})
}

// BenchmarkResolution reports, by kind, the share of references in main provisions that resolve to
// an article, paragraph or item that exists. It leaves out those to whole laws, divisions and 別表,
// and those into a law or a former text that the archive lacks, which it counts apart.
func BenchmarkResolution(b *testing.B) {
	c := loadCorpus(b)
	all := map[string]*contents{}
	for i, xml := range c.xml {
		all[c.laws[i].ID] = contentsOf(b, xml)
	}
	var outcomes map[string]int
	var samples []*sample
	for b.Loop() {
		outcomes, samples = map[string]int{}, nil
		for of := range strings.SplitSeq(*sampleOf, ",") {
			samples = append(samples, &sample{of: of, random: rand.New(rand.NewPCG(*sampleSeed, 0))}) //nolint:gosec // seeded
		}
		for i, xml := range c.xml {
			file, err := law.Split(xml)
			must(b, err)
			_, err = new(ref.Memo[int]).Digest(ref.NewResolver(file.Document, &c.laws[i], c.catalog), func(j int, a *ref.Analysis) int {
				place := file.Provisions[j].Place
				for k := range a.References {
					if r := &a.References[k]; r.Numbered() && r.Title == "" || r.Form == ref.Relative && !r.Certain() && r.Name == "" && r.Division == "" {
						outcome := outcomeOf(r, &c.laws[i], place, all)
						outcomes[outcome]++
						for _, s := range samples {
							s.offer(outcome, &c.laws[i], place, r)
						}
					}
				}
				return 0
			})
			must(b, err)
		}
	}
	report(b, outcomes)
	for _, s := range samples {
		fmt.Fprintln(os.Stderr, "#", s.of)
		for i, line := range s.lines {
			fmt.Fprintln(os.Stderr, i, line)
		}
	}
}

func outcomeOf(r *ref.Reference, self *ref.Law, place law.Place, all map[string]*contents) string {
	kind := "cross-law"
	switch {
	case place.Suppl > 0 || place.Kind > law.Paragraphs:
		kind = "elsewhere"
	case r.InQuotation:
		kind = "quotation"
	case r.Form == ref.Relative:
		kind = "relative"
	case r.Law == self || r.Name == "" && r.Form != ref.External:
		kind = "same-law"
	}
	switch {
	case r.Doubt == ref.UnknownLaw || r.Doubt == ref.FormerText:
		return kind + " absent:" + r.Doubt.String()
	case !r.Certain():
		return kind + " " + r.Doubt.String()
	case all[r.Law.ID] == nil:
		return kind + " absent:not_in_force"
	case !all[r.Law.ID].has(r.Target):
		return kind + " no_such_provision"
	}
	return kind + " resolved"
}

func report(b *testing.B, outcomes map[string]int) {
	b.Helper()
	totals := map[string]int{}
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		fmt.Fprintln(os.Stderr, outcome, outcomes[outcome])
		if kind, _, _ := strings.Cut(outcome, " "); !strings.Contains(outcome, "absent") {
			totals[kind] += outcomes[outcome]
		}
	}
	for _, kind := range []string{"same-law", "cross-law", "relative", "quotation"} {
		b.ReportMetric(100*float64(outcomes[kind+" resolved"])/float64(totals[kind]), kind+"-%")
	}
}

// sample is a reservoir of references with the words around them.
type sample struct {
	of     string
	random *rand.Rand
	seen   int
	lines  []string
}

func (s *sample) offer(outcome string, self *ref.Law, place law.Place, r *ref.Reference) {
	if *sampleSeed == 0 || !strings.Contains(outcome, s.of) {
		return
	}
	slot := s.seen
	if s.seen++; slot < *sampleSize {
		s.lines = append(s.lines, "")
	} else if slot = s.random.IntN(s.seen); slot >= *sampleSize {
		return
	}
	before, after := []rune(r.Sentence[:r.Start]), []rune(r.Sentence[r.End:])
	target := r.Law.Title
	if r.Law == self {
		target = "self"
	}
	s.lines[slot] = fmt.Sprintf("[%.14s %s/%s/%s] %s【%s】%s → %.20s 附%d %s/%s/%s", self.Title, place, law.WholeNum(r.From.Paragraph), r.From.Item,
		string(before[max(0, len(before)-80):]), r.Raw(), string(after[:min(len(after), 16)]), target, r.Suppl, r.Num, law.WholeNum(r.Paragraph), r.Item)
}
