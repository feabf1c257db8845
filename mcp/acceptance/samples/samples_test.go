// Package samples writes seeded samples of the definitions, uses and penalties that are found in a mirror,
// for a reader who did not write the rules to judge. It runs only when it is given a folder:
//
//	go test ./mcp/acceptance/samples -mirror MIRROR -out FOLDER
package samples

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

var (
	mirrorDir = flag.String("mirror", "", "the mirror to draw from")
	out       = flag.String("out", "", "the folder to write to")
	seed      = flag.Uint64("seed", 1, "the seed")
	tuning    = flag.Bool("tuning", false, "draw from the half of the laws that rules are tuned on, not the half set aside")
)

// sample is one file being written.
type sample struct {
	*testing.T
	*rand.Rand
	session *source.Session
	laws    []*mirror.Law
	page    strings.Builder
}

func newSample(t *testing.T, name string) *sample {
	if *out == "" || *mirrorDir == "" {
		t.Skip("needs -mirror and -out")
	}
	state, err := mirror.Dir(*mirrorDir).ReadState()
	if err != nil {
		t.Fatal(err)
	}
	rig := mcptest.Live(t, egovtest.New(state.DataDate()), mcptest.Offline, mcptest.In(mirror.Dir(*mirrorDir)))
	s := &sample{T: t, Rand: rand.New(rand.NewPCG(*seed, xxh3.HashString(name))), session: rig.Source.Begin()}
	laws, err := s.session.Mirror.Laws()
	s.check(err)
	for _, l := range laws {
		if xxh3.HashString(l.ID)%2 == 0 == *tuning && state.Select(l, s.session.When("")).Searchable {
			s.laws = append(s.laws, l)
		}
	}
	t.Cleanup(func() {
		s.session.End()
		s.check(os.WriteFile(filepath.Join(*out, name), []byte(s.page.String()), 0o644))
		t.Logf("%s: %d characters", name, utf8.RuneCountInString(s.page.String()))
	})
	return s
}

func (s *sample) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sample) open(id string) *source.Text {
	text, err := s.session.Open(s.Context(), id, "")
	s.check(err)
	return text
}

func (s *sample) printf(format string, args ...any) { fmt.Fprintf(&s.page, format+"\n", args...) }

// pool keeps a uniform sample of what it is offered.
type pool[T any] struct {
	size, seen int
	kept       []T
}

func (p *pool[T]) offer(random *rand.Rand, entry func() T) {
	p.seen++
	if len(p.kept) < p.size {
		p.kept = append(p.kept, entry())
	} else if at := random.IntN(p.seen); at < p.size {
		p.kept[at] = entry()
	}
}

// head returns the first characters of a text on one line, and tail the last.
func head(text string, length int) string {
	characters := []rune(strings.ReplaceAll(text, "\n", "／"))
	if len(characters) <= length {
		return string(characters)
	}
	return string(characters[:length]) + "…"
}

func tail(text string, length int) string {
	characters := []rune(text)
	if len(characters) <= length {
		return text
	}
	return "…" + string(characters[len(characters)-length:])
}

// ends returns a text without its middle.
func ends(text string, first, last int) string {
	if utf8.RuneCountInString(text) <= first+last {
		return head(text, first+last)
	}
	return head(text, first) + tail(text, last)
}
