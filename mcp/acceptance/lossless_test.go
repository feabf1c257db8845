package acceptance

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	gosync "sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func openStore(tb testing.TB, dir mirror.Dir) (*mirror.Store, mirror.State) {
	tb.Helper()
	state, err := dir.ReadState()
	if err != nil {
		tb.Fatal(err)
	}
	store, err := dir.OpenStore(state.Generation)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = store.Close() })
	return store, state
}

func TestEveryRevisionComesBackWithEverySentenceInItsMarkdown(t *testing.T) {
	store, _ := openStore(t, anyMirror(t))
	archive, err := sync.OpenArchive(corpus.Any(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	var checked gosync.Map // provisions, by sum
	var sentences atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, row := range archive.Rows {
		group.Go(func() error {
			original, err1 := archive.XML(row.ID)
			stored, err2 := store.XML(row.ID)
			doc, err3 := store.Document(row.ID)
			if err := errors.Join(err1, err2, err3); err != nil || string(stored) != original {
				return fmt.Errorf("%s does not come back: %w", row.ID, err)
			}
			outside := strings.Count(original, "<Sentence")
			for i, p := range doc.Provisions {
				source, err := doc.XML(i)
				if err != nil {
					return err
				}
				outside -= strings.Count(source, "<Sentence")
				if _, done := checked.LoadOrStore(p.Sum, true); done {
					continue
				}
				node, err := doc.Node(i)
				if err != nil {
					return err
				}
				count, err := sentencesAreIn(law.Markdown(node), source)
				if sentences.Add(int64(count)); err != nil {
					return fmt.Errorf("%s %s: %w", row.ID, p.Label(), err)
				}
			}
			if outside != 0 {
				return fmt.Errorf("%s has %d sentences outside its provisions", row.ID, outside)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if t.Logf("%d revisions, %d runs of text in distinct provisions", len(archive.Rows), sentences.Load()); sentences.Load() < 1_000_000 {
		t.Error("too few sentences were checked")
	}
}

var wrapping = regexp.MustCompile(`[ \t]*\r?\n[ \t]*`)

// sentencesAreIn reads a provision with encoding/xml, and checks that the text of its sentences is in
// the Markdown, in order. Ruby does not interrupt a run of text; a figure, a table or a power does.
func sentencesAreIn(markdown, source string) (count int, err error) {
	markdown = strings.ReplaceAll(markdown, `\|`, "|")
	var run bytes.Buffer
	depth, inReading := 0, false
	for decoder := xml.NewDecoder(strings.NewReader(source)); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
		name, step := "", 0
		switch token := token.(type) {
		case xml.CharData:
			if depth > 0 && !inReading {
				run.Write(token)
			}
			continue
		case xml.StartElement:
			name, step = token.Name.Local, 1
		case xml.EndElement:
			name, step = token.Name.Local, -1
		}
		if inReading = name == "Rt" && step > 0; name == "Rt" || name == "Ruby" {
			continue
		} else if name == "Sentence" {
			depth += step
		}
		text := run.String()
		if run.Reset(); strings.Contains(text, "\n") {
			text = wrapping.ReplaceAllString(text, "")
		}
		if text = strings.Trim(text, " \t"); text != "" {
			var found bool
			if _, markdown, found = strings.Cut(markdown, text); !found {
				return count, fmt.Errorf("the Markdown lacks %q", text)
			}
			count++
		}
	}
}
