package sync_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/corpus"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// takeLaws imports only those laws from an archive.
func (s *site) takeLaws(path string, lawIDs ...string) {
	s.Helper()
	a, err := sync.OpenArchive(path)
	noError(s.T, err)
	a.Rows = slices.DeleteFunc(a.Rows, func(row sync.Row) bool { return !slices.Contains(lawIDs, row.ID.LawID()) })
	w, err := s.syncer.Dir.Lock()
	noError(s.T, err)
	u, err := sync.Begin(w)
	noError(s.T, err)
	_, err = u.Apply(s.Context(), a, nil)
	for _, err := range []error{err, u.Commit(s.Context()), u.Close(), w.Close(), a.Close()} {
		noError(s.T, err)
	}
}

func TestRealArchivesInEitherOrder(t *testing.T) {
	const civilCode, miningMortgages, consumptionTax, registrationTax = "129AC0000000089", "138AC0000000055", "363AC0000000108", "342AC0000000035"
	const custody = civilCode + "_20260401_506AC0000000033"
	laws := []string{civilCode, miningMortgages, consumptionTax, registrationTax}
	old, reference, daily := corpus.Archive(t, "full", "2021-10-13"), corpus.Reference(t), corpus.Archive(t, "day", "2026-04-01")
	for _, order := range [][]string{{old, reference}, {reference, old}} {
		s := newSite(t, egovtest.New("2027-01-02"))
		for _, path := range order {
			s.takeLaws(path, laws...)
		}
		s.wantDataDate("2026-03-31")
		s.wantText("2026-04-01", custody, mirror.Scheduled)
		s.wantText("2026-10-01", consumptionTax+"_20261001_507AC0000000070", mirror.Scheduled)
		if got := s.selected(miningMortgages, "2027-01-02").Revision; got == nil || got.Date() != "2012-01-21" {
			t.Errorf("鉱業抵当法 is %+v", got)
		}
		for _, day := range []law.Day{"2027-01-02", "2118-01-01"} {
			if got := s.selected(registrationTax, day).Revision; got == nil || strings.HasPrefix(string(got.Date()), "2117") {
				t.Errorf("登録免許税法 on %s is %+v", day, got)
			}
		}
		if got := s.selected(civilCode, "2023-01-01"); got.Standing != mirror.Unproven {
			t.Errorf("between the archives, 民法 is %+v", got)
		}
		s.takeLaws(daily, laws...)
		s.wantDataDate("2026-04-01")
		s.wantText("2026-04-01", custody, mirror.Confirmed)
	}
}
