package sync_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// damage replaces a file, and so leaves alone the other generation's link to it.
func (s *site) damage(path string, change func([]byte) []byte) {
	s.Helper()
	data, err := os.ReadFile(path)
	noError(s.T, errors.Join(err, os.Remove(path), os.WriteFile(path, change(data), 0o644)))
}

// spoil flips a bit of one value in the published store.
func (s *site) spoil(bucket, key string) {
	s.Helper()
	db, err := bbolt.Open(s.syncer.Dir.StorePath(s.state().Generation), 0o644, nil)
	noError(s.T, err)
	noError(s.T, errors.Join(db.Update(func(tx *bbolt.Tx) error {
		value := bytes.Clone(tx.Bucket([]byte(bucket)).Get([]byte(key)))
		value[len(value)/2] ^= 1
		return tx.Bucket([]byte(bucket)).Put([]byte(key), value)
	}), db.Close()))
}

func (s *site) repair() sync.Repaired {
	s.Helper()
	done, err := s.syncer.Repair(s.Context())
	noError(s.T, err)
	s.wantSound()
	return done
}

// withHistory returns a site with one generation, whose oldest texts e-Gov no longer sends.
func withHistory(t *testing.T) (s, intact *site) {
	s = newSite(t, egovtest.Sample())
	s.amend(1, "2026-03-10", "2026-03-10")
	s.egov.SetToday("2026-03-11")
	s.mustImport(s.file(s.egov.Full("2021-01-15")), s.file(s.egov.Full("2026-03-09")), s.file(s.egov.Daily("2026-03-10")))
	return s, s.replica(s.bundle(""))
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	file := func(s *site, pattern string) string {
		found, err := filepath.Glob(filepath.Join(s.syncer.Dir.IndexPath(1), pattern))
		noError(s.T, err)
		return found[0]
	}
	damages := map[string]func(*site){
		"missing":         func(s *site) { noError(s.T, os.RemoveAll(s.syncer.Dir.IndexPath(1))) },
		"missing segment": func(s *site) { noError(s.T, os.Remove(file(s, "store/*.zap"))) },
		"flipped bit":     func(s *site) { s.damage(file(s, "store/*.zap"), func(b []byte) []byte { b[len(b)/3] ^= 4; return b }) },
		"cut segment":     func(s *site) { s.damage(file(s, "store/*.zap"), func(b []byte) []byte { return b[:len(b)/2] }) },
		"empty root":      func(s *site) { s.damage(file(s, "store/root.bolt"), func([]byte) []byte { return nil }) },
		"bad meta":        func(s *site) { s.damage(file(s, "*.json"), func([]byte) []byte { return []byte("{") }) },
	}
	for name, damage := range damages {
		for way, mend := range map[string]func(*site){
			"repair":    func(s *site) { s.repair() },
			"quiet day": func(s *site) { s.syncOn("2026-03-11") },
			"new text":  func(s *site) { s.amend(1, "2026-03-10", "2026-03-10"); s.syncOn("2026-03-11") },
		} {
			t.Run(name+"/"+way, func(t *testing.T) {
				s := mirrored(t)
				search := func() string {
					rig := mcptest.Live(t, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
					return rig.Call(t, "search_fulltext", mcptest.Args{"keyword": "屋外照明", "limit": 30}).Check(mcptest.Want{"hits.#": "!~" + mcptest.Absent}).Get("total")
				}
				before := search()
				damage(s)
				if health, err := s.syncer.Check(t.Context()); err != nil || health.Index == nil || len(health.Store) > 0 {
					t.Fatalf("check: %v %+v", err, health)
				}
				mend(s)
				if s.wantSound(); search() != before || before == "0" {
					t.Errorf("%s hits, want %s", search(), before)
				}
			})
		}
	}
}

func TestRepairKeepsEveryReadableRevision(t *testing.T) {
	for name, c := range map[string]struct {
		bucket, key string
		lost        int
		needsFull   bool
	}{
		"graph":      {bucket: "citers", key: egovtest.SampleAct},
		"frame":      {bucket: "frames", key: egovtest.SampleActCurrent, lost: 1},
		"skeleton":   {bucket: "skeletons", key: egovtest.SampleActPending, lost: 1},
		"law record": {bucket: "laws", key: egovtest.SampleAct, needsFull: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, intact := withHistory(t)
			s.spoil(c.bucket, c.key)
			if _, err := s.syncer.CatchUp(t.Context()); !errors.Is(err, mirror.ErrDamaged) {
				t.Fatalf("a sync on a damaged store: %v", err)
			}
			if _, err := s.syncer.Export(t.Context(), filepath.Join(t.TempDir(), "b"), ""); !errors.Is(err, mirror.ErrDamaged) {
				t.Fatalf("an export of a damaged store: %v", err)
			}
			if done := s.repair(); len(done.Lost) != c.lost || done.Record.NeedsFull != c.needsFull {
				t.Fatalf("%+v", done)
			}
			s.read(func(store *mirror.Store, _ *mirror.Record) {
				_, err := store.XML(egovtest.SampleActPast)
				noError(t, err)
			})
			if got := s.selected(egovtest.SampleAct, "2026-03-11"); got.Revision != nil && got.Revision.ID != egovtest.SampleActCurrent && got.Unreadable == nil {
				t.Errorf("%s is served as if it were in force", got.Revision.ID)
			}
			s.mustImport(s.file(s.egov.Full("2026-03-09")), s.file(s.egov.Daily("2026-03-10")))
			s.wantDataDate("2026-03-10")
			if got := s.wantText("2026-03-11", egovtest.SampleActCurrent, mirror.Confirmed); got.Unreadable != nil || s.state().NeedsFull {
				t.Errorf("not restored: %+v", got)
			}
			if !c.needsFull {
				s.wantSameAs(intact)
			}
		})
	}
}

func TestASyncFetchesWhatARepairLost(t *testing.T) {
	s, _ := withHistory(t)
	s.spoil("laws", egovtest.SampleAct)
	s.repair()
	s.wantDataDate("2026-03-09")
	s.syncOn("2026-03-11")
	s.wantText("2026-03-11", egovtest.SampleActCurrent, mirror.Confirmed)
}

func TestRepairDrawsOnThePreviousGeneration(t *testing.T) {
	store := func(s *site) string { return s.syncer.Dir.StorePath(2) }
	for name, damage := range map[string]func(*site){
		"text":       func(s *site) { s.spoil("frames", egovtest.SampleActPast) },
		"law record": func(s *site) { s.spoil("laws", egovtest.SampleNoArticle) },
		"no store":   func(s *site) { noError(s.T, os.RemoveAll(s.syncer.Dir.GenerationPath(2))) },
		"empty":      func(s *site) { s.damage(store(s), func([]byte) []byte { return nil }) },
		"cut":        func(s *site) { s.damage(store(s), func(b []byte) []byte { return b[:100<<10] }) },
		"no state":   func(s *site) { noError(s.T, os.Remove(s.syncer.Dir.StatePath())) },
		"bad state":  func(s *site) { s.damage(s.syncer.Dir.StatePath(), func(b []byte) []byte { return b[:20] }) },
	} {
		t.Run(name, func(t *testing.T) {
			s, intact := withHistory(t)
			s.amend(2, "2026-03-11", "2026-03-11")
			s.egov.SetToday("2026-03-12")
			daily := s.file(s.egov.Daily("2026-03-11"))
			s.mustImport(daily)
			intact.mustImport(daily)
			damage(s)
			done := s.repair()
			if done.Record.NeedsFull || slices.ContainsFunc(done.Lost, func(id law.RevisionID) bool { return id.Date() != "2026-03-11" }) {
				t.Fatalf("lost more than what only the newer generation had: %+v", done)
			}
			if len(done.Lost) > 0 || done.Record.DataDate() < "2026-03-11" {
				s.mustImport(daily)
			}
			s.wantText("2026-03-11", string(intact.selected(egovtest.SampleNoArticle, "2026-03-11").Revision.ID), mirror.Confirmed)
			s.wantText("2021-01-15", egovtest.SampleActPast, mirror.Confirmed)
		})
	}
}

func TestRandomDamageIsFoundAndRepaired(t *testing.T) {
	_, intact := withHistory(t)
	whole := intact.bundle("")
	random := rand.New(rand.NewPCG(4, 4))
	for range 40 {
		s := intact.replica(whole)
		s.damage(s.syncer.Dir.StorePath(1), func(b []byte) []byte {
			const page = 32 << 10
			used := len(bytes.TrimRight(b, "\x00"))
			at := random.IntN(used/page+1)*page + random.IntN(1<<random.IntN(12)) // page headers most of all
			for i := range 1 << random.IntN(6) {
				b[at+i] ^= byte(1 + random.IntN(255))
			}
			return b
		})
		if health, err := s.syncer.Check(t.Context()); err != nil || len(health.Store) == 0 {
			t.Fatalf("check: %v %+v", err, health)
		}
		if _, err := s.syncer.Repair(t.Context()); errors.Is(err, sync.ErrNothingLeft) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		s.mustImport(whole)
		s.wantSound()
		s.wantText("2021-01-15", egovtest.SampleActPast, mirror.Confirmed)
		if s.state().NeedsFull || s.state().LastSyncDate != "2026-03-10" {
			t.Fatalf("%+v", s.state())
		}
		for _, id := range []string{egovtest.SampleAct, egovtest.SampleNoArticle, egovtest.SampleRule, egovtest.SampleKatakana} {
			s.wantText("2026-03-11", string(intact.selected(id, "2026-03-11").Revision.ID), mirror.Confirmed)
		}
	}
}

func TestRollback(t *testing.T) {
	s := mirrored(t)
	if _, err := s.syncer.Rollback(); err == nil {
		t.Error("rolled back the only generation")
	}
	before := s.contents()
	s.amend(1, "2026-03-10", "2026-03-10")
	s.syncOn("2026-03-11")
	s.spoil("frames", egovtest.SampleActCurrent)
	_, err := s.syncer.Rollback()
	if noError(t, err); s.contents() != before {
		t.Errorf("got\n%s", s.contents())
	}
	if _, err := s.syncer.Rollback(); err == nil {
		t.Error("rolled forward into a damaged generation")
	}
	s.syncOn("2026-03-11")
	s.wantDataDate("2026-03-10")
	s.wantSound()
}

func TestAnImportKeepsAFirstGenerationThatLostItsState(t *testing.T) {
	s, intact := withHistory(t)
	noError(t, os.Remove(s.syncer.Dir.StatePath()))
	s.mustImport(s.file(s.egov.Full("2026-03-09")))
	s.wantSameAs(intact)
}
