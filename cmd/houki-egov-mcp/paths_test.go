package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
)

func TestTheFolderForUserData(t *testing.T) {
	for _, c := range []struct{ system, localAppData, want string }{
		{"linux", "", "home/.local/share"},
		{"darwin", "", "home/Library/Application Support"},
		{"windows", "roamed", "roamed"},
		{"windows", "", "home/AppData/Local"},
	} {
		if got := dataFolder(c.system, "home", func(string) string { return c.localAppData }); filepath.ToSlash(got) != c.want {
			t.Errorf("%s: %s, want %s", c.system, got, c.want)
		}
	}
}

// shellOfAnEarlierRelease has its mirror in the cache folder.
func shellOfAnEarlierRelease(t *testing.T) (s *shell, former mirror.Dir) {
	t.Helper()
	s = newShell(t)
	former = mirrorUnder(filepath.Join(s.home, ".cache"))
	s.env[envDBPath] = string(former)
	s.run(0, flagFull)
	delete(s.env, envDBPath)
	return s, former
}

func TestAMirrorLeavesTheCacheFolder(t *testing.T) {
	s, former := shellOfAnEarlierRelease(t)
	before := s.files()
	s.run(0, "--status").prints("⋮", "  DB: "+string(former), "⋮", "    last_sync_date:  2026-03-09", "⋮")
	if s.files() != before {
		t.Error("--status wrote")
	}
	s.env[envCacheHome] = filepath.Join(s.home, ".cache") // as many desktops set it
	s.run(0).logs("[INFO] …"+string(s.dir), "⋮", "[server] DB: "+string(s.dir)+"（DB の場所の設定: 既定）")
	s.must(os.RemoveAll(filepath.Join(s.home, ".cache")))
	for _, path := range []string{"", string(former)} {
		s.env[envDBPath] = path
		saved := s.run(0, flagOffline, flagJSON, flagCall, "get_law_file", "law_name=星空法", "file_type=xml", "save=true").stdout.String()
		s.wantIn(strings.ReplaceAll(saved, `\\`, "/"), ".cache/houki-egov-mcp/files/"+egovtest.SampleActCurrent)
	}
}

func TestVariablesThatPlaceTheMirror(t *testing.T) {
	s, former := shellOfAnEarlierRelease(t)
	state, data := t.TempDir(), t.TempDir()
	s.env[envCacheHome] = state // the systemd unit
	s.run(0, flagFull)
	s.env[envDataHome] = data
	s.run(0).logs("⋮", "[server] DB: "+string(mirrorUnder(state))+"（DB の場所の設定: XDG_CACHE_HOME）")
	if !former.Exists() {
		t.Error("another mirror was moved")
	}
	delete(s.env, envCacheHome)
	s.run(0).logs("[INFO] …", "⋮", "[server] DB: "+string(mirrorUnder(data))+"（DB の場所の設定: XDG_DATA_HOME）")
}
