package main

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// quietDays reads --no-changes-on, whose dates may be written in any usual way and joined by commas.
func (a *app) quietDays() ([]law.Day, error) {
	var days []law.Day
	words := strings.Join(a.args[flagNoChanges], " ")
	for _, word := range strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(" 　,，、", r) }) {
		day, err := typedDay(flagNoChanges, word)
		if err != nil {
			return nil, err
		}
		if day >= law.DayOf(a.Now()) {
			return nil, fmt.Errorf("%s に指定できるのは、日本時間で昨日までの日です: %s", flagNoChanges, word)
		}
		days = append(days, day)
	}
	return days, nil
}

// typedDay reads a flag's date, written in any usual way.
func typedDay(flag, word string) (law.Day, error) {
	day, err := law.ParseDay(law.Narrow(word))
	if err != nil {
		if day, err = law.ParseWrittenDay(width.Fold.String(word)); err != nil {
			return "", fmt.Errorf("%s には、暦にある日付が YYYY-MM-DD の形で必要です: %s", flag, word)
		}
	}
	return day, nil
}

func checkImport(a *app) error {
	if len(a.args[flagImport]) == 0 && !a.args.has(flagNoChanges) {
		return fmt.Errorf("%s には FILE... が必要です", flagImport)
	}
	_, err := a.quietDays()
	return err
}

func runImport(ctx context.Context, a *app) error {
	began, paths := a.Now(), a.args[flagImport]
	quiet, _ := a.quietDays() // checkImport has passed them
	a.logf("[import] %d 個のファイルを取り込みます\n  DB: %s", len(paths), a.shownPath())
	out := a.newProgress()
	result, err := a.newSyncer(out).Import(ctx, paths, quiet)
	out.clear()
	if err != nil {
		return err
	}
	for _, applied := range result.Applied {
		kind := "差分"
		if applied.Full {
			kind = "全件"
		}
		if applied.Bundle {
			kind += "のバンドル"
		}
		a.logf("  %s（%s の%s）: %s", applied.Path, applied.Date, kind, counts(applied.Counts))
	}
	if len(result.Applied) > 0 {
		a.reportIngest(result.Total(), out)
	}
	a.reportDataDate(&result.Record)
	a.logf("[完了] 全体 %s", duration(a.Now().Sub(began)))
	return nil
}
