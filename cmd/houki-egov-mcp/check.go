package main

import (
	"context"
	"fmt"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

func runCheck(ctx context.Context, a *app) error {
	a.printf("[check] %s\n  DB: %s", nameAndVersion(), a.shownPath())
	health, err := a.newSyncer(a.newProgress()).Check(ctx)
	if err != nil {
		return err
	}
	if !health.Sound() {
		reportDamage(&health, a.printf)
		a.printf("  直すには（ダウンロードは要りません）: %s", a.command(flagRepair))
		return errReported
	}
	if health.NeedsFull {
		a.printf("%s", a.needsFullWarning(&health.Record))
		return errReported
	}
	a.printf("[OK] 世代 %d（last_sync_date %s）: 法令 %d 件、%d 版の本文、名前、参照関係、検索索引に異常はありません",
		health.Generation, health.DataDate(), health.Census.Laws, health.Census.Revisions)
	if !sync.TablesAreCurrent(&health.Record) {
		a.printf("[WARN] 参照関係や用語の表は別の版の規則で作られています。次の同期か取り込みで作り直します。すぐに作り直すには: %s", a.command(flagRepair))
	}
	if n := len(health.Census.Unreadable); n > 0 {
		a.printf("[WARN] 本文を読めなかった版が %d 件あります。一覧は --status にあります", n)
	}
	return nil
}

func reportDamage(health *sync.Health, line func(string, ...any)) {
	for _, fault := range health.Store[:min(len(health.Store), maxListed)] {
		line("[NG] %v", fault)
	}
	if more := len(health.Store) - maxListed; more > 0 {
		line("[NG] ほか %d 件", more)
	}
	if health.Index != nil {
		line("[NG] %v", health.Index)
	}
}

// needsFullWarning says that a repair left laws missing, or is "".
func (a *app) needsFullWarning(rec *mirror.Record) string {
	if !rec.NeedsFull {
		return ""
	}
	return fmt.Sprintf("[WARN] %v（%s 以降の日付のもの）: %s か、--import FILE", sync.ErrNeedsFull, rec.NewestFull(), a.command(flagFull))
}

func runRepair(ctx context.Context, a *app) error {
	began := a.Now()
	a.logf("[repair] ミラーを調べて直します\n  DB: %s", a.shownPath())
	done, err := a.newSyncer(a.newProgress()).Repair(ctx)
	if done.State {
		a.logf("  sync_state.json を作り直しました")
	}
	reportDamage(&done.Found, a.logf)
	if err != nil {
		return err
	}
	switch {
	case len(done.Found.Store) > 0:
		a.logf("  読める版をすべて新しい世代に移し、参照関係と検索索引を作り直しました")
	case done.Found.Index != nil:
		a.logf("  検索索引を作り直しました")
	case !sync.TablesAreCurrent(&done.Found.Record):
		a.logf("  壊れた箇所はありません。用語の表と参照関係をこの版の規則で作り直しました")
	case !done.State:
		a.logf("  壊れた箇所はありません")
	}
	if len(done.Lost) > 0 {
		a.logf("[WARN] 本文を戻せなかった版が %d 件あります。その版のある zip かバンドルを --import するか、--sync を実行すると戻ります:", len(done.Lost))
	}
	for _, id := range done.Lost[:min(len(done.Lost), maxListed)] {
		a.logf("    %s", id)
	}
	if before := done.Found.DataDate(); done.Record.DataDate() < before {
		a.logf("[WARN] 法令の記録が失われたため、last_sync_date を %s から戻しました。その後の差分を --sync か --import で取り込み直してください", before)
	}
	a.reportDataDate(&done.Record)
	a.logf("[完了] 全体 %s", duration(a.Now().Sub(began)))
	return nil
}

func runRollback(_ context.Context, a *app) error {
	a.logf("[rollback] 前の世代に戻します\n  DB: %s", a.shownPath())
	state, err := a.newSyncer(a.newProgress()).Rollback()
	if err != nil {
		return err
	}
	a.reportDataDate(&state.Record)
	a.logf("[完了] 世代 %d から %d に戻しました。次の同期や取り込みの前なら、もう一度 --rollback で取り消せます。--daemon と --auto-sync は、次の予定時刻まで同期しません", state.Previous.Generation, state.Generation)
	return nil
}
