package sync_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// site is a mirror beside a stand-in e-Gov.
type site struct {
	*testing.T
	sync.Silent
	egov     *egovtest.Server
	syncer   *sync.Syncer
	warnings []string
}

func (s *site) Warn(err error) { s.warnings = append(s.warnings, err.Error()) }

func newSite(t *testing.T, world *egovtest.World) *site {
	t.Helper()
	server, err := world.Start()
	noError(t, err)
	t.Cleanup(server.Close)
	s := &site{T: t, egov: server}
	s.syncer = &sync.Syncer{
		Dir: mirror.Dir(filepath.Join(t.TempDir(), "mirror")), Client: egov.New(server.Options()),
		Now: world.Now, Observer: s, LimitDays: 90, TempDir: t.TempDir(),
	}
	return s
}

// mirrored returns a site that has downloaded the sample world, so its data date is 2026-03-09.
func mirrored(t *testing.T) *site {
	t.Helper()
	s := newSite(t, egovtest.Sample())
	_, err := s.syncer.Full(t.Context())
	noError(t, err)
	s.egov.ResetRequests()
	return s
}

func (s *site) syncOn(day law.Day) sync.Result {
	s.Helper()
	s.egov.SetToday(day)
	result, err := s.syncer.CatchUp(s.Context())
	noError(s.T, err)
	return result
}

func (s *site) state() mirror.State {
	s.Helper()
	state, err := s.syncer.Dir.ReadState()
	noError(s.T, err)
	return state
}

func (s *site) wantDataDate(want law.Day) {
	s.Helper()
	if got := s.state().LastSyncDate; got != want {
		s.Fatalf("data date %s, want %s", got, want)
	}
}

func (s *site) read(use func(*mirror.Store, *mirror.Record)) {
	s.Helper()
	state := s.state()
	store, err := s.syncer.Dir.OpenStore(state.Generation)
	noError(s.T, err)
	defer func() { noError(s.T, store.Close()) }()
	use(store, &state.Record)
}

func (s *site) selected(lawID string, day law.Day) (selection mirror.Selection) {
	s.Helper()
	s.read(func(store *mirror.Store, rec *mirror.Record) {
		l, err := store.Law(lawID)
		noError(s.T, err)
		selection = rec.Select(l, mirror.When{Day: day})
	})
	return selection
}

func (s *site) wantText(day law.Day, id string, basis mirror.Basis) mirror.Selection {
	s.Helper()
	got := s.selected(id[:15], day)
	if got.Revision == nil || string(got.Revision.ID) != id || got.Basis != basis {
		s.Fatalf("on %s: %+v (%s), want %s (%s)", day, got.Revision, got.Basis, id, basis)
	}
	return got
}

// contents describes all that the mirror knows of its laws.
func (s *site) contents() string {
	s.Helper()
	var b strings.Builder
	s.read(func(store *mirror.Store, rec *mirror.Record) {
		laws, err := store.Laws()
		noError(s.T, err)
		fmt.Fprintln(&b, rec.DataDate(), rec.Fulls, rec.Days)
		for _, l := range laws {
			fmt.Fprintf(&b, "%+v\n", *l)
		}
	})
	return b.String()
}

// file writes an archive and returns its path.
func (s *site) file(a egovtest.Archive) string {
	s.Helper()
	path := filepath.Join(s.TempDir(), a.Name())
	noError(s.T, a.WriteFile(path))
	return path
}

// footprint returns the bytes and the index segments of the current generation, and how many generations there are.
func (s *site) footprint() (bytes int64, segments, generations int) {
	s.Helper()
	noError(s.T, filepath.WalkDir(s.syncer.Dir.GenerationPath(s.state().Generation), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if filepath.Ext(path) == ".zap" {
			segments++
		}
		info, err := entry.Info()
		bytes += info.Size()
		return err
	}))
	found, err := filepath.Glob(filepath.Join(string(s.syncer.Dir), "gen-*"))
	noError(s.T, err)
	if left, _ := os.ReadDir(s.syncer.TempDir); len(left) > 0 {
		s.Errorf("downloads were left behind: %v", left)
	}
	return bytes, segments, len(found)
}

// searchedSegments returns how many segments a search of the current generation reads.
func (s *site) searchedSegments() int {
	s.Helper()
	opened, err := bleve.OpenUsing(s.syncer.Dir.IndexPath(s.state().Generation), map[string]any{"read_only": true})
	noError(s.T, err)
	engine, err := opened.Advanced()
	noError(s.T, err)
	reader, err := engine.Reader()
	noError(s.T, err)
	defer func() { noError(s.T, errors.Join(reader.Close(), opened.Close())) }()
	snapshot, _ := reader.(*scorch.IndexSnapshot)
	return len(snapshot.Segments())
}

// amend publishes a new text of the sample's 星の日に関する法律, under the nth amending law.
func (s *site) amend(n int, promulgated, enforced law.Day, change ...func(*egovtest.Revision)) egovtest.Revision {
	r := s.egov.Revisions(egovtest.SampleNoArticle)[0].Amend(egovtest.Amendment{AmendID: fmt.Sprintf("508AC%010d", n), AmendPromulgated: promulgated}, enforced)
	r.Text = fmt.Sprintf("第一条 星の日は、年に%s回とする。", law.Kanji(n))
	for _, apply := range change {
		apply(&r)
	}
	s.egov.Add(r)
	return r
}

const (
	fullRequest  = "file_section=1"
	deadlineNote = "公布の日から起算して一年を超えない範囲内において政令で定める日"
)
