// Command bench measures the built program beside the SQLite baseline and Groonga in one run, and prints ratios.
// The peers and the reference archive are in the folder "shared" beside the repository. Without that
// folder it measures the program alone, on the all_xml.zip that HOUKI_EGOV_TEST_ARCHIVE names.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
)

// bench is one run. Its parts share the archive, the mirror and the baseline's database.
type bench struct {
	binary, shared, work string
	// own is an all_xml.zip that stands in for the reference archive, or "".
	own string
	// alone skips the peers, for a quick look at our own times.
	alone bool
	// imported is how long the reference archive took, once it is known.
	imported time.Duration
}

// The peers, by the names of their scripts.
const (
	baseline = "fts5-baseline"
	groonga  = "groonga-peer"
)

type part struct {
	name string
	run  func(*bench, context.Context) error
}

var parts = []part{
	{"import", (*bench).importing},
	{"search", (*bench).searching},
	{"read", (*bench).reading},
	{"explain", (*bench).explaining},
	{"start", (*bench).starting},
	{"find", (*bench).finding},
	{"tools", (*bench).everyTool},
	{"upkeep", (*bench).upkeep},
	{"growth", (*bench).growth}, // only when named: it takes ten imports' time and 8 GB
}

func main() {
	b := &bench{own: os.Getenv(corpus.ArchiveVariable)}
	flag.StringVar(&b.binary, "binary", "bin/houki-egov-mcp", "the program to measure")
	flag.StringVar(&b.shared, "shared", "../shared", "the folder with the corpus and the baseline")
	flag.StringVar(&b.work, "work", "", "a folder in which to keep the archives and stores between runs")
	flag.BoolVar(&b.alone, "alone", false, "do not run the baseline or Groonga")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	if err := b.findData(); err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q", name)
		}
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "houki-egov-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	} else if err := os.MkdirAll(b.work, 0o755); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, p := range parts {
		if len(names) == 0 && p.name != "growth" || slices.Contains(names, p.name) {
			fmt.Printf("\n## %s\n\n", p.name)
			if err := p.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}

// findData checks that there are real laws to measure, and leaves out the peers if they are absent.
func (b *bench) findData() error {
	hasShared := exists(b.script(baseline))
	switch {
	case b.own == "" && !hasShared:
		return fmt.Errorf("real laws are needed: set %s to an all_xml.zip from e-Gov's bulk download", corpus.ArchiveVariable)
	case b.own != "" && !exists(b.own):
		return fmt.Errorf("%s names %s, which does not exist", corpus.ArchiveVariable, b.own)
	case !hasShared:
		fmt.Printf("Measuring this program alone: the peers are in %s, which is absent.\n", b.shared)
		b.alone = true
	}
	return nil
}

// lacks reports whether a file of the shared folder is absent, and then says what is left out.
func lacks(path, what string) bool {
	if exists(path) {
		return false
	}
	fmt.Printf("Left out: %s, which needs %s.\n\n", what, path)
	return true
}

func (b *bench) path(name string) string   { return filepath.Join(b.work, name) }
func (b *bench) script(peer string) string { return filepath.Join(b.shared, "bench", peer) }

// header starts a Markdown table, and row adds to it.
func header(cells ...string) {
	row(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func span(d time.Duration) string {
	switch {
	case d == 0:
		return "-"
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

func ratio[T time.Duration | int64](a, b T) string {
	if a == 0 || b == 0 {
		return "-"
	}
	if a >= 100*b {
		return fmt.Sprintf("%dx", int64(a/b))
	}
	return fmt.Sprintf("%.3gx", float64(a)/float64(b))
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func geometricMean(times []time.Duration) time.Duration {
	sum := 0.0
	for _, t := range times {
		sum += math.Log(float64(t))
	}
	return time.Duration(math.Exp(sum / float64(len(times))))
}

// medianOf times a function that many times.
func medianOf(runs int, f func() error) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return median(times), nil
}
