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

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
)

var (
	update = flag.Bool("update", false, "rewrite "+rankingFile)
	misses = flag.String("misses", "", "log the tuned-on questions of these sets whose answer is not among the first ten")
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

// sharedQuestions reads a set that lies beside the corpus.
func sharedQuestions(tb testing.TB, name string) []labelledQuestion {
	tb.Helper()
	file, err := os.ReadFile(corpus.Path(tb, "bench/"+name+".jsonl"))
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

// questionSet is some questions that ranking may be tuned on, and others that only measure it.
type questionSet struct {
	name           string
	tuned, heldOut []labelledQuestion
}

func questionSets(tb testing.TB, r *mcptest.Rig) []questionSet {
	tb.Helper()
	everyThirdHeldOut := func(name string, questions []labelledQuestion) questionSet {
		set := questionSet{name: name}
		for i, q := range questions {
			if i%3 == 2 {
				set.heldOut = append(set.heldOut, q)
			} else {
				set.tuned = append(set.tuned, q)
			}
		}
		return set
	}
	return []questionSet{
		everyThirdHeldOut("public", sharedQuestions(tb, "questions")),
		everyThirdHeldOut("nta", sharedQuestions(tb, "questions-nta")),
		everyThirdHeldOut("exam", ownQuestions(tb, r, "exam")),
		{name: "dev", tuned: ownQuestions(tb, r, "dev")},
		{name: "held-out", heldOut: ownQuestions(tb, r, "held-out")},
		{name: "unseen", heldOut: ownQuestions(tb, r, "unseen")},
	}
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
	if logMiss && rank == 0 {
		var first []string
		for i := range min(4, len(articles)) {
			first = append(first, fmt.Sprintf("%.12s %s%.14s", titles[i], articles[i], captions[i]))
		}
		t.Logf("%.80s %v\n%s", q.Question, q.Gold[0], strings.Join(first, " / "))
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
	skipOnAnOutdatedIndex(t)
	got := fmt.Sprintf("%-20s %9s %6s %6s %6s\n", "set", "questions", "hit@1", "hit@10", "MRR@10")
	for _, set := range questionSets(t, r) {
		if *misses != "" && !strings.Contains(*misses, set.name) {
			continue
		}
		for i, questions := range [][]labelledQuestion{set.tuned, set.heldOut} {
			var ranks []int
			for _, q := range questions {
				ranks = append(ranks, rankOfAnswer(t, r, q, *misses != "" && i == 0))
			}
			if ranks != nil {
				got += rankingLine(set.name+[]string{", tuned on", ", held out"}[i], ranks)
			}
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

// skipOnAnOutdatedIndex is for what a mirror that was kept from an earlier release cannot do until it is synced.
func skipOnAnOutdatedIndex(t *testing.T) {
	t.Helper()
	dir := referenceMirror(t)
	if state, err := dir.ReadState(); err == nil && index.Outdated(dir.IndexPath(state.Generation)) {
		t.Skip("the mirror's index is outdated")
	}
}

func TestFindArticlesAnswersEachKindOfQuestion(t *testing.T) {
	r := reference(t)
	for _, c := range []struct{ kind, question, answer string }{
		{"everyday words", "退職するとき何日前に言えばいい？", "民法 627"},
		{"a rare word among common ones", "株券に浮き出しで「税印」とあるのはどういう仕組みですか", "印紙税法 9"},
		{"one of many definitions", "社員を大学に派遣して払う授業料は課税仕入れになりますか", "消費税法 2"},
		{"a general rule", "地上権者が土地の所有権を取得したら地上権は消滅するか", "民法 179"},
		{"a row of a table", "株式会社の設立登記の登録免許税はいくら？", "登録免許税法 別表(1)"},
		{"a 附則", "免税事業者からの仕入れの8割控除の経過措置", "消費税法 附則(137) 52"},
	} {
		if hits := namesOfHits(r.Call(t, "find_articles", args{"question": c.question})); !slices.Contains(hits, c.answer) {
			t.Errorf("%s: %s is not among %v", c.kind, c.answer, hits)
		}
	}
	r.Call(t, "find_articles", args{"question": "育成就労の転籍の要件"}).Check(want{"notices.*.kind": "not_yet_in_force", "notices.0.message": "~2027-04-01"})
}

func TestBothSearchesFindWhatIsCited(t *testing.T) {
	r := reference(t)
	const first, kinds = "hits.0.article_num", "notices.*.kind"
	for typed, expected := range map[string]want{
		"労働基準法137条":     {first: "附則(1) 137", kinds: "~in_suppl"},
		"消費税法100条":      {"count": "0", kinds: "~incomplete"},
		"商法附則第1条":       {"count": "0", kinds: "~incomplete"},
		"民法709条1項":      {first: "709", "hits.0.law_title": "民法"},
		"民法第七百九条":       {first: "709", "hits.0.law_title": "民法"},
		"関税暫定措置法別表第一の二": {"hits.0.status": "deleted", kinds: "~deleted"},
	} {
		r.Call(t, "search_fulltext", args{"keyword": typed}).Check(expected)
		r.Call(t, "find_articles", args{"question": typed}).Check(expected)
	}
}

func namesOfHits(answer mcptest.Answer) []string {
	hits := answer.List("hits.*.law_title")
	for i, article := range answer.List("hits.*.article_num") {
		hits[i] += " " + article
	}
	return hits
}

func BenchmarkFindArticles(b *testing.B) {
	r := reference(b)
	for name, questions := range map[string][]labelledQuestion{"public": sharedQuestions(b, "questions"), "dev": ownQuestions(b, r, "dev")} {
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
		hits := namesOfHits(r.Call(t, "search_fulltext", args{"keyword": keyword, "limit": 5}))
		if !slices.Contains(hits, expected) {
			t.Errorf("%s: %s is not among %v", keyword, expected, hits)
		}
	}
}
