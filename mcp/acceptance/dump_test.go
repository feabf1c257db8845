package acceptance

import (
	"bytes"
	"errors"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/dump"
)

// idCounter takes a dump, whose writes are whole laws, and fails at an id that a law has twice.
type idCounter struct{ ids int }

func (c *idCounter) Write(lines []byte) (int, error) {
	seen := map[string]bool{}
	for line := range bytes.Lines(lines) {
		id, _, _ := bytes.Cut(line, []byte(`,"law_id"`))
		if seen[string(id)] {
			return 0, errors.New("repeated: " + string(id))
		}
		seen[string(id)] = true
	}
	c.ids += len(seen)
	return len(lines), nil
}

func TestADumpHasEveryProvisionInForceOnce(t *testing.T) {
	session := anyLaws(t).Source.Begin()
	defer session.End()
	var counter idCounter
	summary, err := dump.Write(t.Context(), session, &counter, "")
	if err != nil {
		t.Fatal(err)
	}
	laws, err := session.Mirror.Laws()
	if err != nil {
		t.Fatal(err)
	}
	want := 0
	for _, l := range laws {
		selection := session.Mirror.Record.Select(l, session.When(""))
		if !selection.Searchable {
			continue
		}
		doc, err := session.Mirror.Document(selection.Revision.ID)
		if err != nil {
			t.Fatal(err)
		}
		want += len(doc.Provisions)
	}
	if counter.ids != want || summary.Provisions != want {
		t.Errorf("%d ids and a summary of %d, for %d provisions", counter.ids, summary.Provisions, want)
	}
}
