package mcp_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

type listPage struct {
	Entries    []string `json:"entries"`
	NextCursor string   `json:"next_cursor,omitempty"`
}

func pageOf(entries []string, mark, cursor string) (listPage, error) {
	call := mcp.Call{Args: mcp.Example("cursor", cursor)}
	return mcp.Paged(call, mark, len(entries), func(p mcp.Page) (listPage, error) {
		return listPage{entries[p.From:p.To], p.NextCursor}, nil
	})
}

func TestPagesFitAndAddUpToTheList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		entries := make([]string, random.IntN(300))
		longest := []int{5, 400, 15_000}[random.IntN(3)]
		for i := range entries {
			entries[i] = strings.Repeat("法", 1+random.IntN(longest)*random.IntN(2))
		}
		var seen []string
		for cursor, first := "", true; first || cursor != ""; first = false {
			page, err := pageOf(entries, "list", cursor)
			if err != nil || mcp.Chars(page) > mcp.MaxAnswerChars {
				t.Fatalf("a page of %d characters: %v", mcp.Chars(page), err)
			}
			seen, cursor = append(seen, page.Entries...), page.NextCursor
		}
		if !slices.Equal(seen, entries) {
			t.Fatalf("the pages hold %d entries, want the %d of the list", len(seen), len(entries))
		}
	}
}

func TestACursorServesOnlyItsOwnList(t *testing.T) {
	entries := slices.Repeat([]string{strings.Repeat("法", 9000)}, 5)
	first, err := pageOf(entries, "before", "")
	if err != nil || len(first.Entries) != 2 {
		t.Fatalf("the first page has %d entries: %v", len(first.Entries), err)
	}
	if _, err := pageOf(entries, "after", first.NextCursor); err == nil {
		t.Error("a cursor of another list was taken")
	}
}

func TestPiecesEndAtLinesAndLoseNothing(t *testing.T) {
	text := strings.Repeat("星を数える。\n", 30) + strings.Repeat("星", 50)
	pieces := mcp.Pieces(text, 20)
	if strings.Join(pieces, "") != text || pieces[0] != "星を数える。\n星を数える。\n" {
		t.Errorf("pieces = %q", pieces)
	}
	for _, piece := range pieces {
		if utf8.RuneCountInString(piece) > 20 {
			t.Errorf("%q is over the limit", piece)
		}
	}
}
