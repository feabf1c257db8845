package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func (b *bench) finding(ctx context.Context) error {
	path := filepath.Join(b.shared, "bench", "questions.jsonl")
	if lacks(path, "the labelled questions") {
		return nil
	}
	list, err := os.ReadFile(path)
	if err = errors.Join(err, b.prepare(ctx)); err != nil {
		return err
	}
	s, err := b.serve(ctx, referenceHome)
	if err != nil {
		return err
	}
	defer s.stop()
	var total time.Duration
	asked, answered := 0, 0
	for line := range strings.Lines(strings.TrimSpace(string(list))) {
		var q struct {
			Question string
			Gold     []struct {
				LawID   string `json:"law_id"`
				Article string
			}
		}
		if err := json.Unmarshal([]byte(line), &q); err != nil {
			return err
		}
		var found struct {
			Hits []struct {
				LawID   string `json:"law_id"`
				Article string `json:"article_num"`
			}
		}
		start := time.Now()
		_, err := s.answer(callMessage("find_articles", arguments{"question": q.Question, "limit": 10}), &found)
		total += time.Since(start)
		if err != nil {
			return err
		}
		hit := false
		for _, h := range found.Hits {
			for _, gold := range q.Gold {
				hit = hit || h.LawID == gold.LawID && h.Article == gold.Article
			}
		}
		asked++
		if hit {
			answered++
		}
	}
	theirs, err := b.runPeer(ctx, baseline, 1, "recall", b.path("baseline.db"), path)
	if err != nil {
		return err
	}
	mean, theirMean := total/time.Duration(asked), seconds(theirs[0].MeanMS/1000)
	header(fmt.Sprintf("%d questions", asked), "Ours, through stdio", "Baseline", "Ratio")
	row("Answered in the top 10", fmt.Sprintf("%.1f%%", 100*float64(answered)/float64(asked)), fmt.Sprintf("%.1f%%", 100*theirs[0].HitAt10), "")
	row("Mean time", span(mean), span(theirMean), ratio(theirMean, mean))
	return nil
}

// sampledLaw is a law's title with its articles in random order.
type sampledLaw struct {
	id, title string
	articles  []string
}

// lawsBySize returns the reference mirror's laws that have articles, from the smallest.
func lawsBySize(dir mirror.Dir, state mirror.State) ([]sampledLaw, error) {
	store, err := dir.OpenStore(state.Generation)
	if err != nil {
		return nil, err
	}
	defer func() { _ = store.Close() }()
	laws, err := store.Laws()
	random := rand.New(rand.NewPCG(1, 2))
	var sampled []sampledLaw
	for _, l := range laws {
		selection := state.Select(l, mirror.When{Day: law.DayOf(time.Now())})
		if !selection.Searchable {
			continue
		}
		skeleton, err := store.Skeleton(selection.Revision.ID)
		if err != nil {
			return nil, err
		}
		s := sampledLaw{id: l.ID, title: selection.Revision.Title}
		for _, p := range skeleton.Provisions {
			if p.Kind == law.Article && p.Suppl == 0 {
				s.articles = append(s.articles, p.String())
			}
		}
		random.Shuffle(len(s.articles), func(i, j int) { s.articles[i], s.articles[j] = s.articles[j], s.articles[i] })
		if s.articles != nil {
			sampled = append(sampled, s)
		}
	}
	slices.SortStableFunc(sampled, func(a, b sampledLaw) int { return len(a.articles) - len(b.articles) })
	return sampled, err
}

// referenceLaws returns lawsBySize for the reference mirror, and the path of its store, which is then in
// the page cache.
func (b *bench) referenceLaws(ctx context.Context) (laws []sampledLaw, store string, err error) {
	if err := b.prepare(ctx); err != nil {
		return nil, "", err
	}
	dir := mirror.Dir(filepath.Join(b.path(referenceHome), "houki-egov-mcp", "mirror"))
	state, err := dir.ReadState()
	if err != nil {
		return nil, "", err
	}
	laws, err = lawsBySize(dir, state)
	return laws, dir.StorePath(state.Generation), errors.Join(err, dir.Verify(state.Generation)) // which reads the whole store
}

// reading times get_law with the store in the page cache, and then with none of it there. Left to
// itself, the system may or may not have dropped it while the baseline ran.
func (b *bench) reading(ctx context.Context) error {
	laws, store, err := b.referenceLaws(ctx)
	if err != nil {
		return err
	}
	if err := b.readArticles(ctx, "From the page cache", laws); err != nil {
		return err
	}
	fmt.Println()
	if err := exec.CommandContext(ctx, "dd", "if="+store, "iflag=nocache", "count=0").Run(); err != nil {
		fmt.Println("Reading from the disk is not measured, since it takes GNU dd to empty the page cache:", err)
		return nil
	}
	return b.readArticles(ctx, "From the disk", laws)
}

// readArticles times get_law on articles that a new server has not read, with a ping before each.
func (b *bench) readArticles(ctx context.Context, title string, laws []sampledLaw) error {
	s, err := b.serve(ctx, referenceHome)
	if err != nil {
		return err
	}
	defer s.stop()
	const calls = 200
	named := func(title string) []sampledLaw {
		return slices.DeleteFunc(slices.Clone(laws), func(l sampledLaw) bool { return l.title != title })
	}
	header(title, "Median", "90th percentile", "Ping", "Median in pings")
	used := map[string]int{}
	for _, group := range []struct {
		name string
		laws []sampledLaw
	}{
		{"The smallest laws, one each", laws[:calls]},
		{"Laws of median size, one each", laws[len(laws)/2:][:calls]},
		{"The largest laws, one each", laws[len(laws)-calls:]},
		{"民法", named("民法")}, {"会社法", named("会社法")}, {"法人税法", named("法人税法")},
	} {
		reads, pings := make([]time.Duration, calls), make([]time.Duration, calls)
		for i := range calls {
			l := group.laws[i%len(group.laws)]
			message := callMessage("get_law", arguments{"law_name": l.id, "article": l.articles[used[l.id]]})
			used[l.id]++
			if pings[i], err = s.timed(1, pingMessage); err != nil {
				return err
			}
			if reads[i], err = s.timed(1, message); err != nil {
				return err
			}
		}
		slices.Sort(reads)
		row(group.name, span(median(reads)), span(reads[calls*9/10]), span(median(pings)), ratio(median(reads), median(pings)))
	}
	return nil
}

// starting times a new process up to its first answer, and weighs a server that has been used.
func (b *bench) starting(ctx context.Context) error {
	if err := b.prepare(ctx); err != nil {
		return err
	}
	version, err := medianOf(21, func() error { return b.command(ctx, referenceHome, nil, "--version").Run() })
	if err != nil {
		return err
	}
	header("From process start", "Time", "In runs of `--version`")
	row("`--version`", span(version), "")
	first := []struct {
		tool string
		args arguments
	}{
		{"get_law", arguments{"law_name": "民法", "article": "709"}},
		{"search_law", arguments{"keyword": "労働"}},
		{"search_fulltext", arguments{"keyword": "相殺"}},
		{"find_articles", arguments{"question": "敷金はいつ返してもらえますか"}},
	}
	for _, call := range first {
		times := make([]time.Duration, 11)
		for i := range times {
			start := time.Now()
			s, err := b.serve(ctx, referenceHome)
			if err != nil {
				return err
			}
			_, err = s.timed(1, callMessage(call.tool, call.args))
			times[i] = time.Since(start)
			s.stop()
			if err != nil {
				return err
			}
		}
		row("The first `"+call.tool+"`", span(median(times)), ratio(median(times), version))
	}
	s, err := b.serve(ctx, referenceHome, traceHeap, "GOGC=10") // collects often, so that the last figure is current
	if err != nil {
		return err
	}
	for _, call := range append(first, first[0]) {
		_, callErr := s.timed(300, callMessage(call.tool, call.args))
		err = errors.Join(err, callErr)
	}
	s.stop()
	_, live := heapIn(s.log.Bytes())
	fmt.Printf("\nA server that has answered those calls keeps %s of heap.\n", megabytes(live))
	return err
}
