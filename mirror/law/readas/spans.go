package readas

import "slices"

// span is a run of a text's bytes.
type span struct{ start, end int }

func (s span) holds(other span) bool { return s.start <= other.start && other.end <= s.end }

func (s span) meets(other span) bool { return s.start < other.end && other.start < s.end }

// spans is a set of a text's bytes, as runs in order that do not touch.
type spans []span

// with returns the union. Runs that only a line break parts are joined.
func (s spans) with(more ...span) spans {
	all := slices.Concat(s, more)
	slices.SortFunc(all, func(a, b span) int { return a.start - b.start })
	var out spans
	for _, next := range all {
		if n := len(out); n > 0 && next.start <= out[n-1].end+len("\n") {
			out[n-1].end = max(out[n-1].end, next.end)
		} else if next.start < next.end {
			out = append(out, next)
		}
	}
	return out
}

// without returns the difference, less any run that is only a line break.
func (s spans) without(others spans) spans {
	var out spans
	for _, run := range s {
		for _, other := range others {
			if run.meets(other) {
				out = append(out, span{run.start, other.start})
				run.start = other.end
			}
		}
		out = append(out, run)
	}
	return slices.DeleteFunc(out, func(run span) bool { return run.end-run.start <= len("\n") })
}

func (s spans) within(others spans) spans { return s.without(s.without(others)) }

func (s spans) meets(other span) bool { return slices.ContainsFunc(s, other.meets) }
