package mcptest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

// Answer is a tool's response or error, as a client sees it.
//
// Its methods take a path such as meta.law_id or hits.0.score. A step of * collects from every
// element of an array, and a step of # is its length.
type Answer struct {
	JSON    string
	IsError bool

	tb    testing.TB
	call  string
	value any
}

// Absent is what Get returns for a key that is not there.
const Absent = "(absent)"

// Get returns the value at a path: a string as it is, anything else as JSON, and the values that a *
// collects joined by commas.
func (a Answer) Get(path string) string { return strings.Join(a.List(path), ",") }

// List returns each value that a path with a * collects.
func (a Answer) List(path string) []string { return lookup(a.value, strings.Split(path, ".")) }

func lookup(value any, steps []string) []string {
	if len(steps) == 0 {
		if s, ok := value.(string); ok {
			return []string{s}
		}
		data, _ := mcp.Marshal(value) // it came from JSON
		return []string{string(data)}
	}
	switch v := value.(type) {
	case map[string]any:
		if child, ok := v[steps[0]]; ok {
			return lookup(child, steps[1:])
		}
	case []any:
		if i, err := strconv.Atoi(steps[0]); err == nil && i < len(v) {
			return lookup(v[i], steps[1:])
		} else if steps[0] == "#" {
			return []string{strconv.Itoa(len(v))}
		} else if steps[0] == "*" {
			var all []string
			for _, element := range v {
				all = append(all, lookup(element, steps[1:])...)
			}
			return all
		}
	}
	return []string{Absent}
}

// Want maps paths to what Get must return. A value that starts with ~ must only be contained in it,
// and one that starts with !~ must not be.
type Want map[string]string

// Check fails the test for each value that is not as wanted. Unless a code is wanted, the call must
// have succeeded.
func (a Answer) Check(want Want) Answer {
	a.tb.Helper()
	if _, failing := want["code"]; failing != a.IsError {
		a.tb.Fatalf("%s: isError = %v: %.600s", a.call, a.IsError, a.JSON)
	}
	for path, wanted := range want {
		got := a.Get(path)
		ok := got == wanted
		if part, contains := strings.CutPrefix(wanted, "~"); contains {
			ok = strings.Contains(got, part)
		} else if part, lacks := strings.CutPrefix(wanted, "!~"); lacks {
			ok = !strings.Contains(got, part)
		}
		if !ok {
			a.tb.Errorf("%s: %s = %.1500s, want %s", a.call, path, got, wanted)
		}
	}
	return a
}

// Decode unmarshals the answer into v.
func (a Answer) Decode(v any) {
	a.tb.Helper()
	if err := json.Unmarshal([]byte(a.JSON), v); err != nil {
		a.tb.Fatal(fmt.Errorf("%s: %w", a.call, err))
	}
}

// Case is one row of a table of calls.
type Case struct {
	Name string
	Args any
	Want Want
}

// Run checks each case of one tool in a subtest.
func (r *Rig) Run(t *testing.T, tool string, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { r.Call(t, tool, c.Args).Check(c.Want) })
	}
}
