package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// explaining times explain_article beside get_law, on articles drawn at random from all laws. Each tool has
// a server of its own, so that neither finds what the other has read.
func (b *bench) explaining(ctx context.Context) error {
	laws, _, err := b.referenceLaws(ctx)
	if err != nil {
		return err
	}
	var articles []arguments
	for _, l := range laws {
		for _, article := range l.articles {
			articles = append(articles, arguments{"law_name": l.id, "article": article})
		}
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(articles), func(i, j int) { articles[i], articles[j] = articles[j], articles[i] })
	articles = articles[:min(len(articles), 1000)]
	header("1,000 random articles", "Median", "90th percentile", "Worst", "Median in `get_law`s")
	var reading time.Duration
	for _, tool := range []string{"get_law", "explain_article", "read_as_applied"} {
		times, err := b.timeEach(ctx, tool, articles)
		if err != nil {
			return err
		}
		if tool == "get_law" {
			reading = median(times)
		}
		row("`"+tool+"`", span(median(times)), span(times[len(times)*9/10]), span(times[len(times)-1]), ratio(median(times), reading))
	}
	return nil
}

// timeEach returns the times of those calls to a new server, from the shortest.
func (b *bench) timeEach(ctx context.Context, tool string, calls []arguments) ([]time.Duration, error) {
	s, err := b.serve(ctx, referenceHome)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	times := make([]time.Duration, len(calls))
	for i, call := range calls {
		if times[i], err = s.timed(1, callMessage(tool, call)); err != nil {
			return nil, err
		}
	}
	slices.Sort(times)
	return times, nil
}
