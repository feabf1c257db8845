package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mirror"
)

// status is the answer of --status --json.
type status struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	DBPath    string `json:"db_path"`
	Setting   string `json:"db_path_setting"`
	Exists    bool   `json:"exists"`
	Laws      int    `json:"laws"`
	Revisions int    `json:"revisions"`
	Articles  int    `json:"articles"`
	// Sync is null without a mirror.
	Sync       *syncStatus         `json:"sync"`
	Gaps       []mirror.Period     `json:"gaps"`
	Unreadable []mirror.Unreadable `json:"unreadable"`
	Overdue    int                 `json:"overdue"`
	Error      string              `json:"error,omitempty"`
}

type syncStatus struct {
	mirror.Snapshot
	DaysSinceSync int              `json:"days_since_sync"`
	Staleness     mirror.Staleness `json:"staleness"`
}

// survey reads the mirror. With a *mirror.BadDateError, the census is still there.
func (a *app) survey() (mirror.State, *mirror.Census, error) {
	state, stateErr := a.dir.ReadState()
	if _, badDate := errors.AsType[*mirror.BadDateError](stateErr); stateErr != nil && !badDate {
		return state, nil, stateErr
	}
	store, err := a.dir.OpenStore(state.Generation)
	if err != nil {
		return state, nil, err
	}
	laws, err := store.Laws()
	if err = errors.Join(err, store.Close()); err != nil {
		return state, nil, err
	}
	census := state.Census(laws)
	return state, &census, stateErr
}

func runStatus(_ context.Context, a *app) error {
	state, census, err := a.survey()
	missing := errors.Is(err, mirror.ErrNoMirror)
	if missing {
		err = nil
	}
	if a.args.has(flagJSON) {
		return errors.Join(err, a.printStatusJSON(state, census, err))
	}
	a.printPlace()
	if missing {
		a.printf("  (ミラーはまだありません。作るには: %s)", a.command(flagFull))
	}
	if census == nil {
		return err
	}
	grouped := message.NewPrinter(language.English)
	a.printf("%s", grouped.Sprintf("  laws:     %d (版: %d)\n  articles: %d", census.Laws, census.Revisions, census.Provisions))
	if err == nil {
		a.printSync(&state.Record, *census)
	}
	return err
}

func (a *app) printStatusJSON(state mirror.State, census *mirror.Census, failure error) error {
	s := status{
		Name: mcp.Name, Version: versionNumber(), DBPath: string(a.dir), Setting: a.setting(),
		Gaps: []mirror.Period{}, Unreadable: []mirror.Unreadable{},
	}
	if census != nil {
		s.Exists, s.Laws, s.Revisions, s.Articles, s.Overdue = true, census.Laws, census.Revisions, census.Provisions, census.Overdue
		s.Unreadable = append(s.Unreadable, census.Unreadable...)
	}
	if failure != nil {
		s.Error = failure.Error()
	} else if census != nil {
		s.Sync, s.Gaps = &syncStatus{Snapshot: state.Snapshot}, append(s.Gaps, state.Gaps()...)
		s.Sync.DaysSinceSync, s.Sync.Staleness = state.Age(a.Now())
	}
	enc := json.NewEncoder(a.Stdout)
	enc.SetIndent("", "  ")
	return enc.Encode(s)
}

func (a *app) printPlace() {
	caveat := ""
	if a.chosenBy != "" {
		caveat = "（MCP クライアントが起動するサーバーには、シェルの環境変数が渡らないことがあります）"
	}
	a.printf("[status] %s\n  DB: %s\n  DB の場所の設定: %s%s", nameAndVersion(), a.shownPath(), a.setting(), caveat)
	if others := a.otherStores(); len(others) > 0 {
		a.printf("[WARN] 同じフォルダーに、このプログラムが使わない TypeScript 版の DB があります: %s。サーバーとコマンドが同じ場所を使っているか確かめてください", strings.Join(others, ", "))
	}
	if strings.HasSuffix(a.shownPath(), ".db") {
		a.printf("  ミラーのフォルダー: %s", a.dir)
	}
}

// otherStores describes the TypeScript server's files beside the mirror, but for the one configured.
func (a *app) otherStores() (others []string) {
	folder := filepath.Dir(string(a.dir))
	entries, _ := os.ReadDir(folder) // only a hint is lost
	for _, entry := range entries {
		matches, _ := filepath.Match("laws*.db", entry.Name())
		if !matches || !entry.Type().IsRegular() || filepath.Join(folder, entry.Name()) == a.chosenAs {
			continue
		}
		if info, err := entry.Info(); err == nil {
			others = append(others, fmt.Sprintf("%s (%s, %s)", entry.Name(), cache.Size(info.Size()), info.ModTime().Format("2006-01-02 15:04")))
		}
	}
	return others
}

func (a *app) printSync(rec *mirror.Record, census mirror.Census) {
	days, staleness := rec.Age(a.Now())
	a.printf("  sync:\n    last_sync_date:  %s\n    last_full_dl_at: %s\n    days_since_sync: %d\n    staleness:       %s",
		rec.DataDate(), rec.LastFullDLAt, days, staleness)
	if rec.HistoriesOn != "" {
		a.printf("    history:         %s 以降の全法令（%s に取得）", mirror.HistoryBegins, rec.HistoriesOn)
	}
	if staleness == mirror.Outdated {
		a.printf("  ⚠ ミラーは %d 日前のもので、その後の改正が入っていません。更新するには: %s", days, a.command(flagSync))
	} else if days >= 1 {
		a.printf("  最新にするには: %s", a.command(flagSync))
	}
	if len(census.Unreadable) > 0 {
		a.printf("[WARN] 読めなかった版が %d 件あります。同期のたびに取り直します:", len(census.Unreadable))
	}
	for _, u := range census.Unreadable[:min(len(census.Unreadable), maxListed)] {
		a.printf("    %s %s: %s", u.ID, u.Title, u.Reason)
	}
	for _, warning := range []string{gapWarning(rec), a.needsFullWarning(rec), a.overdueWarning(rec, census)} {
		if warning != "" {
			a.printf("%s", warning)
		}
	}
}
