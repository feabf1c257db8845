package acceptance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/index"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

type scanned struct{ name, folded string }

// textInForce reads every searchable provision from the store, without the index.
func textInForce(t *testing.T, store *mirror.Store, record *mirror.Record) []scanned {
	t.Helper()
	laws, err := store.Laws()
	if err != nil {
		t.Fatal(err)
	}
	var all []scanned
	for _, l := range laws {
		selection := record.Select(l, mirror.When{Day: record.DataDate()})
		if !selection.Searchable {
			continue
		}
		doc, err := store.Document(selection.Revision.ID)
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range doc.Provisions {
			node, err := doc.Node(i)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, scanned{l.ID + " " + p.String(), law.Fold(law.CaptionAndBody(node))})
		}
	}
	return all
}

func TestSearchFindsExactlyWhatAPlainScanFinds(t *testing.T) {
	store, state := openStore(t, anyMirror(t))
	all := textInForce(t, store, &state.Record)
	session := anyLaws(t).Source.Begin()
	defer session.End()
	view, err := session.Mirror.View(mirror.When{Day: state.DataDate()})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(2026, 331))
	substring := func(text string, length int) string {
		runes := []rune(text)
		start := random.IntN(max(1, len(runes)-length+1))
		return string(runes[start:min(len(runes), start+length)])
	}
	for n, compared := 0, 0; n < 72; n++ {
		from := all[random.IntN(len(all))].folded
		query := substring(from, 1+n%12)
		for extra := 0; n >= 48 && extra < 1+n%3; extra++ {
			query += " " + substring(from, 1+random.IntN(6))
		}
		words := strings.Fields(query)
		if len(words) == 0 {
			continue
		}
		var want []string
		for _, p := range all {
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(p.folded, word) }) {
				want = append(want, p.name)
			}
		}
		// Reading out a quarter of a million hits takes long, so the largest sets are compared by size.
		q := index.Query{Words: words, Limit: len(all)}
		if len(want) > 5000 && len([]rune(query)) <= 2 {
			q.Limit = 1
		} else if len(want) > 20000 {
			q.Offset = len(all)
		}
		result, err := view.Search(t.Context(), q)
		if err != nil || !result.Exact || result.Provisions != len(want) {
			t.Errorf("%q: %d provisions (exact: %v, error: %v), but a scan finds %d", query, result.Provisions, result.Exact, err, len(want))
		}
		if len(result.Hits) < result.Total {
			continue
		}
		var got []string
		for _, hit := range result.Hits {
			if hit.Place != nil {
				got = append(got, fmt.Sprint(hit.LawID, " ", hit.Place))
			}
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%q: the hits differ from a scan's", query)
		}
		if compared++; n == 71 {
			t.Logf("%d queries were compared hit by hit, over %d provisions", compared, len(all))
		}
	}
}
