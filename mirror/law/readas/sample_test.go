package readas_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/phrase"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/readas"
)

const legend = `Texts that call themselves incomplete are not drawn. ORDER is the paragraph that applies the target, and any other that
supplies words; of a long one, only the clauses and rows whose old words occur in the target. [under X] repeats the subject
that such a clause continues. In RESULT, ⟦old→new⟧ is a replacement. LEFT shows where words that were replaced elsewhere in
the text still stand. … marks a cut, and ↵ a line break.
`

// sample draws 200 texts that do not call themselves incomplete, each with what it is made from.
func (s *shelf) sample(texts []readas.Text) string {
	texts = slices.DeleteFunc(texts, func(t readas.Text) bool { return t.Incomplete })
	rand.New(rand.NewPCG(*sampleSeed, 0)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] }) //nolint:gosec // seeded
	var out strings.Builder
	fmt.Fprintf(&out, "# 200 of %d read-as texts, seed %d\n\n"+legend, len(texts), *sampleSeed)
	for n, text := range texts[:200] {
		fmt.Fprintf(&out, "\n## %d. %s %s, under %s %s\n", n+1, text.Law.Title, text.Label(), text.Under.Law.Title, text.Under.Label())
		if note := text.Case + text.Limit; note != "" || text.Partial || text.IsCaption {
			fmt.Fprintf(&out, "(case or limit: %s; only a part is applied: %v; caption: %v)\n", note, text.Partial, text.IsCaption)
		}
		sources := []readas.Source{text.Under}
		for _, span := range text.Spans {
			if r := span.Replacement; r != nil && !slices.ContainsFunc(sources, func(by readas.Source) bool { return by.Law.ID == r.By.Law.ID && by.Address == r.By.Address }) {
				sources = append(sources, r.By)
			}
		}
		for _, by := range sources {
			fmt.Fprintf(&out, "- ORDER (%.30s %s): %s\n", by.Law.Title, by.Label(), s.order(by, &text))
		}
		fmt.Fprintf(&out, "- ORIGINAL: %s\n- RESULT: %s\n%s", strings.ReplaceAll(shortened(text.Original, 300), "\n", " ↵"), result(&text), left(&text))
	}
	return out.String()
}

// order returns the words of an ordering paragraph. Of a long one it keeps the opening, and the clauses
// and rows that quote words which the target has. That choice is made by plain search, not by the parser.
func (s *shelf) order(by readas.Source, text *readas.Text) string {
	found, err := s.document(by.Law.ID).Locate(by.Address)
	must(s.t, err)
	words := strings.ReplaceAll(law.Markdown(found.Best().Node), "\n\n", "\n")
	if len([]rune(words)) <= 520 {
		return strings.ReplaceAll(words, "\n", " ↵")
	}
	var out strings.Builder
	subject := ""
	for i, piece := range strings.SplitAfter(strings.ReplaceAll(strings.ReplaceAll(words, "」と、", "」と、\x00"), "\n|", "\x00|"), "\x00") {
		piece = strings.NewReplacer("\x00", "", "\n", " ↵").Replace(piece)
		own, olds := oldWords(piece)
		wanted := slices.ContainsFunc(olds, func(old string) bool { return len(old) > 2 && phrase.Has(text.Original, old) })
		switch {
		case i == 0:
			out.WriteString(shortened(piece, 420))
		case wanted && own == "" && subject != "":
			out.WriteString("…[under " + shortened(subject, 120) + "]" + shortened(piece, 200))
		case wanted:
			out.WriteString("…" + shortened(piece, 260))
		}
		if own != "" {
			subject = own
		}
	}
	return out.String() + "…"
}

// oldWords returns the subject of a clause or a row, and all that it may quote as old words.
func oldWords(piece string) (subject string, olds []string) {
	if cells := strings.Split(piece, "|"); len(cells) > 3 {
		return strings.TrimSpace(strings.Join(cells[:len(cells)-3], "")), []string{strings.TrimSpace(cells[len(cells)-3])}
	}
	if i := strings.LastIndex(piece, "中「"); i >= 0 {
		subject = piece[strings.LastIndex(piece[:i], "。この")+1 : i]
	}
	for _, quoted := range strings.Split(piece, "「")[1:] {
		if old, rest, _ := strings.Cut(quoted, "」"); !phrase.Starts(rest, "と、", "と読", "とす") {
			olds = append(olds, old)
		}
	}
	return strings.ToValidUTF8(subject, ""), olds
}

func result(text *readas.Text) string {
	var out strings.Builder
	for _, span := range text.Spans {
		if r := span.Replacement; r != nil {
			out.WriteString("⟦" + shortened(r.From, 50) + "→" + shortened(span.Words, 50) + "⟧")
		} else {
			out.WriteString(shortened(span.Words, max(60, 700/len(text.Spans))))
		}
	}
	return strings.ReplaceAll(out.String(), "\n", " ↵")
}

// left lists the places at which a text still has words that it replaces elsewhere.
func left(text *readas.Text) (lines string) {
	seen := map[string]bool{}
	for _, replaced := range text.Spans {
		if replaced.Replacement == nil || seen[replaced.Replacement.From] {
			continue
		}
		old := replaced.Replacement.From
		seen[old] = true
		for _, span := range text.Spans {
			if before, after, found := strings.Cut(span.Words, old); found && span.Replacement == nil {
				lines += fmt.Sprintf("- LEFT: %s【%s】%.12s\n", string([]rune(before)[max(len([]rune(before))-16, 0):]), old, after)
			}
		}
	}
	return lines
}

// shortened cuts the middle out of a text that has more than that many characters.
func shortened(s string, most int) string {
	r := []rune(s)
	if len(r) <= most {
		return s
	}
	return string(r[:most/2]) + "…" + string(r[len(r)-most/2:])
}
