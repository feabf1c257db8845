package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

func (a *app) home() string {
	if runtime.GOOS == "windows" {
		return a.Getenv("USERPROFILE")
	}
	return a.Getenv("HOME")
}

// dataFolder returns the folder in which a system keeps a user's data, which cleaners leave alone.
func dataFolder(system, home string, getenv func(string) string) string {
	switch system {
	case "windows":
		return cmp.Or(getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
	case "darwin":
		return filepath.Join(home, "Library", "Application Support")
	}
	return filepath.Join(home, ".local", "share")
}

func mirrorUnder(root string) mirror.Dir { return mirror.Dir(filepath.Join(root, mcp.Name, "mirror")) }

// readPaths decides where the mirror, the cache and saved files are.
func (a *app) readPaths() error {
	given := map[string]string{}
	for _, name := range []string{envDBPath, envDataHome, envCacheHome, envFilesDir} {
		if a.Getenv(name) == "" {
			continue
		}
		path, err := filepath.Abs(a.Getenv(name))
		if err != nil {
			return err
		}
		given[name] = path
	}
	usualCache := ""
	if a.home() != "" {
		usualCache = filepath.Join(a.home(), ".cache")
	}
	if err := a.chooseMirror(given, usualCache); err != nil {
		return err
	}
	base := string(a.dir)
	if root := cmp.Or(given[envCacheHome], usualCache); root != "" {
		base = filepath.Join(root, mcp.Name)
	}
	a.cacheDir = filepath.Join(base, "cache")
	a.files.Dir = cmp.Or(given[envFilesDir], filepath.Join(base, "files"))
	return nil
}

// chooseMirror picks the mirror's folder from the variables, which are absolute paths.
func (a *app) chooseMirror(given map[string]string, usualCache string) error {
	path, data, cache := given[envDBPath], given[envDataHome], given[envCacheHome]
	former := mirrorUnder(usualCache)
	usual := mirrorUnder(cmp.Or(data, dataFolder(runtime.GOOS, a.home(), a.Getenv)))
	switch {
	case path != "":
		a.chosenBy, a.dir = envDBPath, mirror.Dir(path)
		if stem, isFile := strings.CutSuffix(path, ".db"); isFile {
			a.dir = mirror.Dir(stem + ".mirror")
		}
		if a.dir == former { // a run without the variable may have moved it
			a.dir = former.Or(usual)
		}
	// Setting the cache's variable to a place of one's own is how the systemd unit places the mirror.
	case cache != "" && cache != usualCache && (data == "" || mirrorUnder(cache).Exists()):
		a.chosenBy, a.dir = envCacheHome, mirrorUnder(cache)
	case data != "":
		a.chosenBy, a.dir = envDataHome, usual
	case usualCache == "":
		return usageError{error: errors.New("ホームディレクトリが分かりません。" + envDBPath + " か " + envDataHome + " を設定してください")}
	default:
		a.dir = usual
	}
	if a.dir == usual && path == "" && usualCache != "" && former != usual {
		a.former = former
	}
	a.chosenAs = given[a.chosenBy]
	return nil
}

// leaveCacheFolder moves a mirror from where earlier releases kept it, and returns the function that
// ends this run's use of the folder. A command that only reads uses the mirror where it is.
func (a *app) leaveCacheFolder(readsOnly bool) (release func()) {
	if a.former == "" {
		return func() {}
	}
	if readsOnly {
		a.dir = a.dir.Or(a.former)
		return func() {}
	}
	to := a.dir
	move := a.former.MoveTo(to)
	switch {
	case move.Moved:
		a.logf("[INFO] ミラーをキャッシュのフォルダーから移しました: %s → %s", a.former, to)
	case move.Obstacle == nil || errors.Is(move.Obstacle, mirror.ErrBusy): // a later run moves it
	case move.Dir == to:
		a.logf("[WARN] 以前の場所 %s に残っているミラーは使いません（%v）。その履歴は、HOUKI_EGOV_DB_PATH で指定して --export し、--import すると統合できます", a.former, move.Obstacle)
	default:
		a.logf("[WARN] ミラーを %s へ移せないため、%s のまま使います: %v", to, a.former, move.Obstacle)
	}
	a.dir = move.Dir
	return move.Release
}
