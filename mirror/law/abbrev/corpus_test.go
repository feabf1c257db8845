package abbrev_test

import (
	"archive/tar"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/japanese"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/abbrev"
)

const shared = "../../../../shared"

type listed struct{ kind, number, title string }

func TestDictionaryAgreesWithEGovsLists(t *testing.T) {
	// Oldest first, so that the newest word on a law wins. The largest tax laws are only in the first.
	laws, idOfTitle := map[string]listed{}, map[string]string{}
	for _, list := range []io.Reader{
		japanese.ShiftJIS.NewDecoder().Reader(open(t, "egov/lists/all_law_list_2020-12.csv")),
		firstMember(t, "corpus/2021-10.tar.zst"),
		firstMember(t, "corpus/2026-03-acts.tar.zst"),
	} {
		rows, err := csv.NewReader(list).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows[1:] {
			if id, pending := row[11], row[13] != ""; !pending {
				laws[id], idOfTitle[row[2]] = listed{row[0], row[1], row[2]}, id
			}
		}
	}
	for _, e := range abbrev.All() {
		if want := (listed{e.LawType.Name(), e.LawNum, e.Title}); e.LawID != "" && laws[e.LawID] != want {
			t.Errorf("%s: the dictionary has %v, e-Gov %v", e.LawID, want, laws[e.LawID])
		}
		for _, name := range append([]string{e.Abbr, e.Title}, e.Aliases...) {
			if id, ok := idOfTitle[name]; ok && id != e.LawID {
				t.Errorf("%s leads to %q, but is the title of %s", name, e.LawID, id)
			}
		}
	}
}

func open(t *testing.T, name string) io.Reader {
	t.Helper()
	f, err := os.Open(filepath.Join(shared, name))
	if err != nil {
		t.Skipf("needs e-Gov's real law lists: %v", err)
	}
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func firstMember(t *testing.T, name string) io.Reader {
	t.Helper()
	z, err := zstd.NewReader(open(t, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(z.Close)
	archive := tar.NewReader(z)
	if _, err := archive.Next(); err != nil {
		t.Fatal(err)
	}
	return archive
}
