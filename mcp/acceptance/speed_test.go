package acceptance

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
)

// These benchmarks are for profiling. `make bench` gives the figures to quote.

func BenchmarkSearch(b *testing.B) {
	list, err := os.ReadFile(corpus.Path(b, "bench/queries.txt"))
	more, moreErr := os.ReadFile("../../cmd/bench/queries.txt")
	if err = errors.Join(err, moreErr); err != nil {
		b.Fatal(err)
	}
	r := reference(b)
	r.Call(b, "search_fulltext", args{"keyword": "法"}).Check(nil)
	for query := range strings.SplitSeq(strings.TrimSpace(string(list))+"\n"+strings.TrimSpace(string(more)), "\n") {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				if result := r.Server.Call(b.Context(), "search_fulltext", fmt.Appendf(nil, `{"keyword":%q}`, query)); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
	}
}

func BenchmarkGetLaw(b *testing.B) {
	r := reference(b)
	for _, name := range []string{"民法", "会社法", "法人税法"} {
		b.Run(name, func(b *testing.B) {
			for n := 0; b.Loop(); n++ {
				r.Server.Call(b.Context(), "get_law", fmt.Appendf(nil, `{"law_name":%q,"article":"%d"}`, name, 1+n*37%120))
			}
		})
	}
}

func BenchmarkFirstSearch(b *testing.B) {
	for referenceMirror(b); b.Loop(); {
		r := reference(b)
		r.Call(b, "search_fulltext", args{"keyword": "相殺"}).Check(nil)
		_ = r.Source.Close()
	}
}
