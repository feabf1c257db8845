package acceptance

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
)

var (
	update = flag.Bool("update", false, "rewrite "+rankingFile)
	misses = flag.String("misses", "", "log the questions of this set whose answer is not among the first three")
)

const rankingFile = "testdata/ranking.txt"

type labelledQuestion struct {
	Set      string
	Question string
	Gold     []label
}

type label struct {
	LawID   string `json:"law_id"`
	Article string
}

// ownQuestions reads a set in testdata, and checks that each label is an article in force.
func ownQuestions(tb testing.TB, r *mcptest.Rig, name string) []labelledQuestion {
	tb.Helper()
	file, err := os.ReadFile("testdata/questions-" + name + ".tsv")
	if err != nil {
		tb.Fatal(err)
	}
	var questions []labelledQuestion
	for line := range strings.Lines(string(file)) {
		if line[0] == '#' {
			continue
		}
		columns := strings.Split(strings.TrimSpace(line), "\t")
		q := labelledQuestion{Set: columns[0], Question: columns[1]}
		for labels := range strings.SplitSeq(columns[2], ";") {
			title, articles, _ := strings.Cut(labels, " ")
			for article := range strings.SplitSeq(articles, ",") {
				answer := r.Call(tb, "get_law", args{"law_name": title, "article": article}).Check(want{"notices.*.kind": "!~deleted"})
				q.Gold = append(q.Gold, label{answer.Get("meta.law_id"), article})
			}
		}
		questions = append(questions, q)
	}
	return questions
}

func publicQuestions(tb testing.TB) []labelledQuestion {
	tb.Helper()
	file, err := os.ReadFile(corpus.Path(tb, "bench/questions.jsonl"))
	if err != nil {
		tb.Fatal(err)
	}
	var questions []labelledQuestion
	for line := range bytes.Lines(file) {
		var q labelledQuestion
		if err := json.Unmarshal(line, &q); err != nil {
			tb.Fatal(err)
		}
		questions = append(questions, q)
	}
	return questions
}

// rankOfAnswer returns the position of the first answering article in the top ten, from 1, or 0.
func rankOfAnswer(t *testing.T, r *mcptest.Rig, q labelledQuestion, logMiss bool) int {
	t.Helper()
	answer := r.Call(t, "find_articles", args{"question": q.Question}).Check(nil)
	articles, titles, captions := answer.List("hits.*.article_num"), answer.List("hits.*.law_title"), answer.List("hits.*.caption")
	rank := 0
	for i, id := range answer.List("hits.*.law_id") {
		if rank == 0 && slices.Contains(q.Gold, label{id, articles[i]}) {
			rank = i + 1
		}
	}
	if logMiss && (rank == 0 || rank > 3) {
		var first []string
		for i := range min(4, len(articles)) {
			first = append(first, fmt.Sprintf("%.12s %s%.14s", titles[i], articles[i], captions[i]))
		}
		t.Logf("rank %d: %.80s %v\n%s", rank, q.Question, q.Gold[0], strings.Join(first, " / "))
	}
	return rank
}

func rankingLine(name string, ranks []int) string {
	var first, found, reciprocal float64
	for _, rank := range ranks {
		if rank == 1 {
			first++
		}
		if rank > 0 {
			found++
			reciprocal += 1 / float64(rank)
		}
	}
	n := float64(len(ranks))
	return fmt.Sprintf("%-20s %9d %6.3f %6.3f %6.3f\n", name, len(ranks), first/n, found/n, reciprocal/n)
}

func TestFindArticlesRanksAsRecorded(t *testing.T) {
	r := reference(t)
	got := fmt.Sprintf("%-20s %9s %6s %6s %6s\n", "set", "questions", "hit@1", "hit@10", "MRR@10")
	for _, set := range []struct {
		name      string
		questions []labelledQuestion
	}{
		{"public", publicQuestions(t)}, {"dev", ownQuestions(t, r, "dev")},
		{"held-out", ownQuestions(t, r, "held-out")}, {"unseen", ownQuestions(t, r, "unseen")},
	} {
		if *misses != "" && !strings.Contains(*misses, set.name) {
			continue
		}
		names, ranks := []string{set.name}, map[string][]int{}
		for _, q := range set.questions {
			part, rank := "  "+q.Set, rankOfAnswer(t, r, q, *misses != "")
			if ranks[part] == nil {
				names = append(names, part)
			}
			ranks[part], ranks[set.name] = append(ranks[part], rank), append(ranks[set.name], rank)
		}
		for _, name := range names {
			got += rankingLine(name, ranks[name])
		}
	}
	if *misses != "" {
		t.Skipf("only some sets were run:\n%s", got)
	}
	if *update {
		if err := os.WriteFile(rankingFile, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if recorded, err := os.ReadFile(rankingFile); err != nil || string(recorded) != got {
		t.Errorf("the ranking differs from %s (%v); if that is meant, run with -update:\n%s", rankingFile, err, got)
	}
}

func BenchmarkFindArticles(b *testing.B) {
	r := reference(b)
	for name, questions := range map[string][]labelledQuestion{"public": publicQuestions(b), "dev": ownQuestions(b, r, "dev")} {
		r.Call(b, "find_articles", args{"question": questions[0].Question}).Check(nil)
		b.Run(name, func(b *testing.B) {
			for n := 0; b.Loop(); n++ {
				if result := r.Server.Call(b.Context(), "find_articles", fmt.Appendf(nil, `{"question":%q}`, questions[n%len(questions)].Question)); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
	}
}

func TestWordSearchPutsTheBasicRuleEarly(t *testing.T) {
	r := reference(t)
	for keyword, expected := range map[string]string{
		"時効": "民法 166", "解雇": "労働契約法 16", "敷金 返還": "民法 622の2", "相殺": "民法 505", "不法行為": "民法 709",
		"有給休暇": "労働基準法 39", "窃盗": "刑法 235", "遺留分": "民法 1042", "株主総会 招集": "会社法 296",
	} {
		answer := r.Call(t, "search_fulltext", args{"keyword": keyword, "limit": 5})
		hits := answer.List("hits.*.law_title")
		for i, article := range answer.List("hits.*.article_num") {
			hits[i] += " " + article
		}
		if !slices.Contains(hits, expected) {
			t.Errorf("%s: %s is not among %v", keyword, expected, hits)
		}
	}
}
