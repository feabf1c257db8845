package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/site"
)

const (
	envDBPath      = "HOUKI_EGOV_DB_PATH"
	envCacheHome   = "XDG_CACHE_HOME"
	envDataHome    = "XDG_DATA_HOME"
	envFilesDir    = "HOUKI_EGOV_FILES_DIR"
	envRetry       = "HOUKI_EGOV_BULK_RETRY"
	envLimitDays   = "HOUKI_EGOV_INCREMENTAL_LIMIT_DAYS"
	envConcurrency = "HOUKI_EGOV_CONCURRENCY"
	envOffline     = "HOUKI_EGOV_OFFLINE"
	envBaseURL     = "HOUKI_EGOV_BASE_URL"
	envToken       = "HOUKI_EGOV_TOKEN" //nolint:gosec // a name, not a secret
	envTools       = "HOUKI_EGOV_TOOLS"
)

var variables = []struct{ name, help string }{
	{envDBPath, "ミラーのフォルダー。.db で終わる値なら、その隣の .mirror フォルダー。既定: XDG_DATA_HOME の下の houki-egov-mcp/mirror"},
	{envDataHome, "ミラーを置く場所。既定: ~/.local/share（macOS は ~/Library/Application Support、Windows は %LOCALAPPDATA%）"},
	{envCacheHome, "キャッシュと保存ファイルを置く場所。既定: ~/.cache。別の場所にすると、ミラーもそこに置く"},
	{envFilesDir, "添付ファイルなどの保存先。既定: ${XDG_CACHE_HOME:-~/.cache}/houki-egov-mcp/files"},
	{envRetry, "zip 1 つあたりの試行回数。既定: 3"},
	{envLimitDays, "差分で追う日数の上限。超えると全件をダウンロードする。既定: 90"},
	{envConcurrency, "e-Gov API への同時リクエスト数。既定: 4"},
	{envOffline, "1 なら --offline と同じ"},
	{envBaseURL, "e-Gov の代わりの接続先（プロキシなど）。既定: " + site.Origin},
	{envToken, "--http の Bearer トークン。ループバック以外のアドレスでは必須"},
	{envTools, "core なら、TypeScript 版にある 14 のツールだけを出す。既定: all"},
}

// settings is the environment, read and checked.
type settings struct {
	dir mirror.Dir // absolute
	// former is where earlier releases kept the mirror that belongs in dir, or "".
	former mirror.Dir
	// chosenBy is the variable that chose the mirror's place, or "", and chosenAs its value made absolute.
	chosenBy, chosenAs string
	cacheDir           string
	files              cache.Files
	limitDays          int
	coreTools          bool
	client             *egov.Client
}

var positive = regexp.MustCompile(`^[1-9][0-9]*$`)

// readSettings reads the environment. A server replaces a bad number by its default and says so,
// since an MCP client shows nothing of a server that exits.
func (a *app) readSettings(lenient bool) error {
	options := a.Egov
	for _, v := range []struct {
		name     string
		value    *int
		fallback int
	}{{envRetry, &options.BulkAttempts, 3}, {envLimitDays, &a.limitDays, 90}, {envConcurrency, &options.Concurrency, 4}} {
		switch text := a.Getenv(v.name); {
		case positive.MatchString(text):
			n, _ := strconv.ParseInt(text, 10, 20) // a larger one comes back as the largest, which is as good
			*v.value = int(n)
		case text != "" && !lenient:
			return usageError{error: fmt.Errorf("%s は 1 以上の整数で指定してください: %s", v.name, text)}
		case text != "":
			a.logf("[server] 警告: %s は 1 以上の整数で指定してください: %s（既定の %d を使います）", v.name, text, v.fallback)
			fallthrough
		default:
			*v.value = v.fallback
		}
	}
	// Guessing at these three could open a connection, or offer a tool, that the user has ruled out.
	offline, err := strconv.ParseBool(cmp.Or(strings.TrimSpace(a.Getenv(envOffline)), "0"))
	if err != nil {
		return usageError{error: fmt.Errorf("%s は 1 か 0 で指定してください: %s", envOffline, a.Getenv(envOffline))}
	}
	tools := strings.ToLower(strings.TrimSpace(a.Getenv(envTools)))
	a.coreTools = tools == "core"
	if !a.coreTools && tools != "" && tools != "all" {
		return usageError{error: fmt.Errorf("%s は core か all で指定してください: %s", envTools, tools)}
	}
	options.BaseURL = strings.TrimSpace(a.Getenv(envBaseURL))
	if u, err := url.Parse(cmp.Or(options.BaseURL, site.Origin)); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return usageError{error: fmt.Errorf("%s は http:// か https:// で始まる URL で指定してください", envBaseURL)}
	}
	options.Offline, options.Version = offline || a.args.has(flagOffline), versionNumber()
	if err := a.readPaths(); err != nil {
		return err
	}
	options.PaceFile = filepath.Join(a.cacheDir, "pace")
	a.client = egov.New(options)
	return nil
}

// shownPath is the mirror's place as DB: lines give it.
func (a *app) shownPath() string { return cmp.Or(a.Getenv(envDBPath), string(a.dir)) }

// setting names what chose the mirror's place.
func (a *app) setting() string { return cmp.Or(a.chosenBy, "既定") }

func (a *app) cache() *cache.Cache { return cache.New(a.cacheDir, cache.Options{Now: a.Now}) }

// command returns a line that runs this program on this mirror when pasted into a shell. It names the
// program by its path, which an MCP client's configuration often has and the user's PATH does not.
func (a *app) command(flag string) string {
	program, err := os.Executable()
	if runtime.GOOS == "windows" {
		quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
		line := "& " + quote(cmp.Or(program, mcp.Name)) + " " + flag
		if a.chosenBy != "" {
			line = "$env:" + a.chosenBy + "=" + quote(a.chosenAs) + "; " + line
		}
		return line
	}
	line := mcp.Name + " " + flag
	if err == nil {
		line = shellPath(program, a.home()) + " " + flag
	}
	if a.chosenBy != "" {
		line = a.chosenBy + "=" + shellPath(a.chosenAs, a.home()) + " " + line
	}
	return line
}

// shellPath quotes a path for a POSIX shell, keeping the user's name out of it.
func shellPath(path, home string) string {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	home = strings.TrimRight(home, "/")
	rest, under := strings.CutPrefix(path, home)
	switch {
	case home == "" || !under || rest != "" && rest[0] != '/':
		return quote(path)
	case strings.ContainsAny(rest, "\"$`\\!"):
		return `"$HOME"` + quote(rest)
	}
	return `"$HOME` + rest + `"`
}
