package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// queryLists are more lists of queries. queries.txt has rare words and the search's worst cases.
// queries-held-out.txt, a quarter of it drafting phrases, only measures: do not tune to it.
//
//go:embed queries*.txt
var queryLists embed.FS

func (b *bench) searching(ctx context.Context) error {
	lists := b.path("queries")
	err := errors.Join(b.prepare(ctx), b.prepareGroonga(ctx), os.RemoveAll(lists))
	if err := errors.Join(err, os.CopyFS(lists, queryLists)); err != nil {
		return err
	}
	s, err := b.serve(ctx, referenceHome)
	if err != nil {
		return err
	}
	defer s.stop()
	for _, path := range []string{filepath.Join(b.shared, "bench", "queries.txt"), filepath.Join(lists, "queries.txt"), filepath.Join(lists, "queries-held-out.txt")} {
		if err := b.searchList(ctx, s, path); err != nil {
			return err
		}
	}
	return nil
}

// prepareGroonga loads the reference archive into Groonga, unless that has been done.
func (b *bench) prepareGroonga(ctx context.Context) error {
	if b.alone || exists(b.path("groonga")) {
		return nil
	}
	if _, err := exec.LookPath("groonga"); err != nil {
		return fmt.Errorf("install Groonga (Debian: groonga-bin), or run with -alone: %w", err)
	}
	archive, err := b.fullArchive(ctx)
	if err != nil {
		return err
	}
	if _, err := b.runPeer(ctx, groonga, 1, "ingest", archive, b.path("groonga")); err != nil {
		return errors.Join(err, os.RemoveAll(b.path("groonga")))
	}
	return nil
}

func (b *bench) searchList(ctx context.Context, s *server, path string) error {
	if lacks(path, "a list of queries") {
		return nil
	}
	list, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	queries := strings.Split(strings.TrimSpace(string(list)), "\n")
	baselineRows, err1 := b.runPeer(ctx, baseline, len(queries), "search", b.path("baseline.db"), path)
	groongaRows, err2 := b.runPeer(ctx, groonga, len(queries), "search", b.path("groonga"), path)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	header("Query", "Ours, through stdio", "Baseline, in process", "Ratio", "Groonga, through stdio", "Ratio", "Our total", "Groonga's")
	times := func(name string, ours, base, peer time.Duration, totals ...string) {
		row(append([]string{name, span(ours), span(base), ratio(base, ours), span(peer), ratio(peer, ours)}, totals...)...)
	}
	var ours, base, peer []time.Duration
	for i, query := range queries {
		message := callMessage("search_fulltext", arguments{"keyword": query})
		var found struct{ Total int }
		_, err1 := s.answer(message, &found)
		took, err2 := s.timed(5, message)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		ours, base, peer = append(ours, took), append(base, seconds(baselineRows[i].MS/1000)), append(peer, seconds(groongaRows[i].MS/1000))
		times(query, ours[i], base[i], peer[i], fmt.Sprint(found.Total), fmt.Sprint(groongaRows[i].Total))
	}
	times("**Geometric mean**", geometricMean(ours), geometricMean(base), geometricMean(peer), "", "")
	times("**Slowest**", slices.Max(ours), slices.Max(base), slices.Max(peer), "", "")
	fmt.Println()
	return nil
}
