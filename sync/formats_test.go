package sync_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp/mcptest"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync/bundle"
)

var writeFormats = flag.Bool("write-formats", false, "write the fixtures of the current formats; never for a format that has been released")

func formatFixture(kind string, version int) string {
	return filepath.Join("testdata", "formats", fmt.Sprintf("%s-%d.zip", kind, version))
}

// facts is what a fixture must give back. Each fixture has its own, so the sample laws are free to change.
func (s *site) facts() []byte {
	facts := map[string]string{}
	s.read(func(store *mirror.Store, rec *mirror.Record) {
		laws, err := store.Laws()
		noError(s.T, err)
		facts["record"] = fmt.Sprint(rec.DataDate(), rec.Fulls, rec.Days)
		register, err := store.Register()
		noError(s.T, err)
		if register != nil { // what format 2 added is left out where it is empty, as it is in format 1
			facts["register"] = fmt.Sprint(rec.RegisterOn, rec.HistoriesOn, register)
		}
		for _, l := range laws {
			facts[l.ID] = fmt.Sprint(l.History.On, l.History.Order, l.Status.On, l.Status.Repeal, l.Status.RepealedOn)
			for _, r := range l.Revisions {
				xml, err := store.XML(r.ID)
				noError(s.T, err)
				facts[string(r.ID)] = fmt.Sprintln(xxh3.Hash(xml), r.Title, r.Kana, r.Abbrev, r.Num, r.Type, r.Promulgated, r.FormerTitles,
					r.Amendment.Title, r.Amendment.Num, r.Amendment.Promulgated, r.Flagged, r.Note, r.FirstListed, r.LastListed, r.TextOn)
				if r.APIOnly || r.Updated != "" {
					facts[string(r.ID)] += fmt.Sprintln(r.APIOnly, r.Updated)
				}
			}
		}
	})
	data, err := json.MarshalIndent(facts, "", " ")
	noError(s.T, err)
	return data
}

func writeFormatFixtures(t *testing.T) {
	s := newSite(t, egovtest.Sample())
	s.syncer.Cache = cache.New(t.TempDir(), cache.Options{})
	s.syncer.Cache.Put("key", []byte("cached"))
	s.mustImport(s.file(s.egov.Full("2021-01-15")), s.file(s.egov.Full("2026-03-09")))
	s.amend(1, "2026-03-10", "2026-03-11")
	s.correct(egovtest.SampleActCurrent, "正誤による。")
	s.newLaw("2026-03-10", silently)
	s.syncOn("2026-03-13")
	s.mustDownloadHistory()
	noError(t, os.RemoveAll(s.syncer.Dir.GenerationPath(s.state().Previous.Generation)))
	for path, dir := range map[string]string{
		formatFixture("mirror", mirror.Format): string(s.syncer.Dir), formatFixture("bundle", bundle.Format): filepath.Dir(s.bundle("")),
	} {
		var out bytes.Buffer
		z := zip.NewWriter(&out)
		noError(t, errors.Join(os.WriteFile(filepath.Join(dir, "facts.json"), s.facts(), 0o644), z.AddFS(os.DirFS(dir)), z.Close()))
		noError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, out.Bytes(), 0o644)))
	}
}

// openFixture gives the site a fixture as its mirror, and returns the facts that it must give back.
func (s *site) openFixture(kind string, version int) []byte {
	fixture, err := zip.OpenReader(formatFixture(kind, version))
	noError(s.T, err)
	defer func() { noError(s.T, fixture.Close()) }()
	if kind == "mirror" {
		noError(s.T, os.CopyFS(string(s.syncer.Dir), fixture))
	} else {
		dir := s.TempDir()
		noError(s.T, os.CopyFS(dir, fixture))
		s.mustImport(filepath.Join(dir, "laws.zip"))
	}
	facts, err := fs.ReadFile(fixture, "facts.json")
	noError(s.T, err)
	return facts
}

// A mirror or bundle that a release wrote opens, whole, in every later one.
func TestEveryFormatOpens(t *testing.T) {
	if *writeFormats {
		writeFormatFixtures(t)
	}
	for kind, newest := range map[string]int{"mirror": mirror.Format, "bundle": bundle.Format} {
		for version := 1; version <= newest; version++ {
			t.Run(fmt.Sprint(kind, "-", version), func(t *testing.T) {
				s := newSite(t, egovtest.Sample())
				s.egov.SetToday("2026-03-14")
				s = s.replica()
				want := s.openFixture(kind, version)
				if entry, _ := s.syncer.Cache.Peek("key"); kind == "bundle" && string(entry.Data) != "cached" {
					t.Errorf("the cache has %q", entry.Data)
				}
				if !bytes.Equal(s.facts(), want) {
					t.Errorf("got\n%s\nwant\n%s", s.facts(), want)
				}
				s.wantUsable()
			})
		}
	}
}

// wantUsable reads, searches and updates the mirror of a fixture.
func (s *site) wantUsable() {
	s.wantSound()
	rig := mcptest.Live(s.T, s.egov.World, mcptest.Offline, mcptest.In(s.syncer.Dir))
	search := func(keyword, lawID string) {
		rig.Call(s.T, "search_fulltext", mcptest.Args{"keyword": keyword}).Check(mcptest.Want{"hits.0.law_id": lawID})
	}
	search("正誤による", egovtest.SampleAct)
	rig.Call(s.T, "get_law", mcptest.Args{"law_name": "星空法", "article": "4の2", "at": "2021-01-15"}).Check(mcptest.Want{"meta.law_revision_id": egovtest.SampleActPast})
	rig.Call(s.T, "get_citing_articles", mcptest.Args{"law_name": "星空法", "article": "4"}).Check(mcptest.Want{"citing.*.law_id": "~" + egovtest.SampleOrder})
	const day law.Day = "2026-03-13"
	s.amend(7, day, day)
	s.mustImport(s.file(s.egov.Daily(day)))
	s.wantDataDate(day)
	s.wantSound()
	search("年に七回", egovtest.SampleNoArticle)
	search("正誤による", egovtest.SampleAct)
}
