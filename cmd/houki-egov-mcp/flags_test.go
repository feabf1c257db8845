package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestBadUsageOpensAndFetchesNothing(t *testing.T) {
	s := newShell(t)
	for _, c := range []struct {
		args, complaint string
		usage           bool
	}{
		{"--nope --sync", "不明なフラグです: --nope", true},
		{"status", "フラグではない引数です: status", true},
		{"--sync --status", "余分な引数です…: --status", true},
		{"--help --version", "余分な引数です…: --version", true},
		{"--status now --nope", "余分な引数です: now", true},
		{"--sync --sync", "余分な引数です…: --sync", true},
		{"--sync --offline", "余分な引数です…: --offline", true},
		{"--status=1", "不明なフラグです: --status=1", true},
		{"--json", "単独では使えないフラグです: --json", true},
		{"--bulk-download-by-date 20260301 x", "余分な引数です: x", true},
		{"--bulk-download-by-date", "…YYYYMMDD…", false},
		{"--bulk-download-by-date --status", "…YYYYMMDD…", false},
		{"--bulk-download-by-date 2026-03-01 x", "…YYYYMMDD…: 2026-03-01", false},
		{"--bulk-download-by-date 20260230", "…YYYYMMDD…: 20260230", false},
		{"--bulk-download-by-date 20260311", "…今日より先です: 20260311", false},
		{"--import", "--import には FILE... が必要です", false},
		{"--import a.zip --no-changes-on 2026-03-10", "…昨日までの日です: 2026-03-10", false},
		{"--import a.zip --no-changes-on 3/8", "…YYYY-MM-DD…: 3/8", false},
		{"--daemon --schedule 6:00", "…cron 式…: 6:00", false},
		{"--http 127.0.0.1:0 --schedule @daily", "--schedule は…", false},
		{"--http 127.0.0.1:0 --daemon --offline", "--offline では同期できません…", false},
		{"--call get_law 民法", "引数は 名前=値 の形で…: 民法", false},
	} {
		if j := s.run(2, strings.Fields(c.args)...).logs("ERROR: " + c.complaint); strings.Contains(j.stdout.String(), "使い方") != c.usage {
			t.Errorf("%s printed %q", c.args, j.stdout)
		}
	}
	if s.files() != "" || s.dials.Load() != 0 {
		t.Errorf("%d connections, files %s", s.dials.Load(), s.files())
	}
}

func TestHelpAndVersionIgnoreTheEnvironment(t *testing.T) {
	s := newShell(t)
	s.env[envRetry] = "x"
	s.run(0, "-v").prints("houki-egov-mcp v….….…").logs()
	help := s.run(0, "-h").logs().stdout.String()
	page, err := os.ReadFile("../../docs/cli.md")
	s.must(err)
	var names []string
	for _, f := range flags() {
		names = append(names, f.name, f.alias)
	}
	for _, v := range variables {
		names = append(names, v.name)
	}
	for _, name := range names {
		if !strings.Contains(help, name) || !strings.Contains(string(page), name) {
			t.Errorf("%s is missing from --help or docs/cli.md", name)
		}
	}
}

func TestBadVariables(t *testing.T) {
	for _, value := range []string{"0", "-1", "1.5", "03", " 3", "three"} {
		s := newShell(t)
		s.env[envConcurrency], s.env[envLimitDays] = "x", value
		for _, command := range []string{"--status", flagSync, flagFull} {
			s.run(2, command).prints().logs("ERROR: " + envLimitDays + " は 1 以上の整数…: " + value)
		}
		s.run(0).logs("[server] 警告: "+envLimitDays+"…"+value+"…90…", "[server] 警告: "+envConcurrency+"…x…4…", "[server] houki-egov-mcp v… started", "[server] DB: …")
	}
	for name, value := range map[string]string{envOffline: "yes", envTools: "basic", envBaseURL: "proxy.example"} {
		s := newShell(t)
		s.env[name] = value
		s.run(2).logs("ERROR: " + name + " は…")
	}
	s := newShell(t)
	s.env[envConcurrency] = strings.Repeat("9", 30)
	s.run(0, flagFull)
}

func TestWhereTheMirrorIs(t *testing.T) {
	work := t.TempDir()
	t.Chdir(work)
	for _, c := range []struct{ dbPath, cacheHome, folder, setting string }{
		{"", "", "", "既定"},
		{"", "xdg", "xdg/houki-egov-mcp/mirror", envCacheHome},
		{"team/law", "xdg", "team/law", envDBPath},
		{"old/laws.db", "", "old/laws.mirror", envDBPath},
		{"~/x", "", "~/x", envDBPath},
	} {
		s := newShell(t)
		s.env[envDBPath], s.env[envCacheHome] = c.dbPath, c.cacheHome
		folder := string(s.dir)
		if c.folder != "" {
			folder = filepath.Join(work, c.folder)
		}
		s.run(0).prints().logs("[server] houki-egov-mcp v… started", "[server] DB: "+folder+"（DB の場所の設定: "+c.setting+"）")
		shown := folder
		if c.dbPath != "" {
			shown = c.dbPath
		}
		s.run(0, "--status").prints("[status] houki-egov-mcp v…", "  DB: "+shown, "  DB の場所の設定: "+c.setting+"…", "⋮", "  (…--bulk-download-everything)")
		if _, err := os.Stat(folder); err == nil {
			t.Errorf("%s was created", folder)
		}
		s.run(0, flagFull)
		_, err := os.Stat(filepath.Join(folder, "sync_state.json"))
		s.must(err)
	}
}

func TestASuggestedCommandRunsAsPasted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the quoting is that of a POSIX shell")
	}
	for path, want := range map[string]string{
		"/home/u/law db":  `"$HOME/law db"`,
		"/home/u/a$b!":    `"$HOME"'/a$b!'`,
		"/home/user/it's": `'/home/user/it'\''s'`,
		"/srv/`id`":       "'/srv/`id`'",
	} {
		got := shellPath(path, "/home/u/")
		echo := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+got)
		echo.Env = []string{"HOME=/home/u"}
		if read, err := echo.Output(); got != want || string(read) != path {
			t.Errorf("%s is quoted as %s, want %s; a shell reads %s (%v)", path, got, want, read, err)
		}
	}
	s := newShell(t)
	s.env[envDBPath] = filepath.Join(s.home, "my law")
	s.run(1, flagSync).logs("⋮", `[sync] …: HOUKI_EGOV_DB_PATH="$HOME/my law" … --bulk-download-everything`)
}

func TestMemorySettingsYieldToTheUsers(t *testing.T) {
	before := debug.SetMemoryLimit(-1)
	for chosen, want := range map[string]int64{"": 900 << 20, "2GiB": before} {
		restore := (&app{Process: Process{Getenv: func(string) string { return chosen }}}).tuneMemory()
		during := debug.SetMemoryLimit(-1)
		if restore(); during != want || debug.SetMemoryLimit(-1) != before {
			t.Errorf("GOMEMLIMIT=%s: the limit is %d, then %d", chosen, during, debug.SetMemoryLimit(-1))
		}
	}
}
