package transition_test

import (
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/transition"
)

func TestACiteCoversAnAppendixInAnyNumerals(t *testing.T) {
	first := law.Address{Title: "別表第一"}
	cite := transition.Cite{First: first, Last: first}
	for printed, want := range map[string]bool{"別表第一": true, "別表第１": true, "別表一": true, "別表第一の二": false, "別表": false, "": false} {
		if got := cite.Covers(law.Address{Title: printed}); got != want {
			t.Errorf("%q: %v, want %v", printed, got, want)
		}
	}
}
