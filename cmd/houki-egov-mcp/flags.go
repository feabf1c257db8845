package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/sync"
)

// The flags that code refers to.
const (
	flagFull      = "--bulk-download-everything"
	flagByDate    = "--bulk-download-by-date"
	flagHistory   = "--bulk-download-history"
	flagSync      = "--sync"
	flagImport    = "--import"
	flagNoChanges = "--no-changes-on"
	flagPrefetch  = "--prefetch"
	flagExport    = "--export"
	flagDump      = "--dump"
	flagSince     = "--since"
	flagRepair    = "--repair"
	flagDaemon    = "--daemon"
	flagAutoSync  = "--auto-sync"
	flagSchedule  = "--schedule"
	flagHTTP      = "--http"
	flagCall      = "--call"
	flagVerify    = "--verify"
	flagWrittenOn = "--written-on"
	flagJSON      = "--json"
	flagOffline   = "--offline"
)

// kind says what a command needs before it runs.
type kind int

const (
	reads   kind = iota
	writes       // runs with the memory settings of an import
	serves       // warns of a bad variable and goes on
	informs      // does not read the environment
)

// flag is a command if it has run, and otherwise an option of the commands that list it.
type flag struct {
	name, alias string
	// value names what follows the flag. One that ends in "..." takes every word up to the next flag.
	value string
	help  string

	kind    kind
	options []string
	// check vets the command's values. Its error is bad usage.
	check func(*app) error
	run   func(context.Context, *app) error
}

// stdioServer is the command when no flag names another.
var stdioServer = flag{kind: serves, options: []string{flagOffline}, run: runServer}

// flags returns every flag, in the order of --help.
func flags() []flag {
	return []flag{
		{name: flagFull, help: "全法令をダウンロードして、ミラーを作るか更新する", kind: writes, run: runFull},
		{name: flagHistory, help: "全法令の過去の版をすべて取得する。数時間かかり、止めても続きから再開する", kind: writes, run: runHistory},
		{name: flagSync, alias: "--bulk-download-incremental", help: "日次の差分でミラーを最新にする", kind: writes, run: runSync},
		{name: flagByDate, value: "YYYYMMDD", help: "1 日分の差分だけを取り込む", kind: writes, check: checkByDate, run: runByDate},
		{
			name: flagImport, value: "FILE...", help: "全件や日次の zip、バンドルを、ネットワークを使わずに取り込む",
			kind: writes, options: []string{flagNoChanges, flagOffline}, check: checkImport, run: runImport,
		},
		{name: flagNoChanges, value: "DATE...", help: "--import と一緒に: e-Gov に更新がなかった日"},
		{name: flagPrefetch, value: "LAW...", help: "法令の全履歴と添付ファイルを、オフラインで使えるように保存する", kind: writes, run: runPrefetch},
		{
			name: flagExport, value: "FILE", help: "ミラーとキャッシュを、チェックサム付きの 1 つのバンドルに書き出す",
			options: []string{flagSince, flagOffline}, check: checkSince, run: runExport,
		},
		{
			name: flagDump, value: "FILE", help: "施行中の全条文を、1 行 1 条の JSON Lines で書き出す。- は標準出力",
			options: []string{flagSince, flagOffline}, check: checkSince, run: runDump,
		},
		{name: flagSince, value: "DATE", help: "--export、--dump と一緒に: last_sync_date がその日だったときからの差分だけ"},
		{name: "--check", help: "保存した条文と検索索引をすべて検査する", options: []string{flagOffline}, run: runCheck},
		{name: flagRepair, help: "壊れた検索索引やミラーを、ダウンロードせずに直す", kind: writes, options: []string{flagOffline}, run: runRepair},
		{name: "--rollback", help: "ミラーを前の世代に戻す", options: []string{flagOffline}, run: runRollback},
		{name: "--status", help: "ミラーの状態を表示する", options: []string{flagJSON, flagOffline}, run: runStatus},
		{
			name: flagCall, value: "TOOL [名前=値]...", help: "ツールを 1 回呼ぶ。例: --call get_law law_name=民法 article=709",
			options: []string{flagJSON, flagOffline}, run: runCall,
		},
		{
			name: flagVerify, value: "PATH...", help: "文書（.docx、.txt、.md、フォルダ、標準入力は -）の法令の引用を確かめる。問題があれば終了コード 1",
			options: []string{flagWrittenOn, flagJSON, flagOffline}, check: checkVerify, run: runVerify,
		},
		{name: flagWrittenOn, value: "DATE", help: "--verify と一緒に: 文書が正しかった日。その後の改正で変わった引用を示す"},
		{name: flagJSON, help: "--status、--call、--verify の出力を JSON にする"},
		{
			name: flagHTTP, value: "ADDR", help: "Streamable HTTP で待ち受ける（/mcp、/healthz、/metrics）。/ はブラウザーで読むページ。例: 127.0.0.1:8080",
			kind: serves, options: []string{flagOffline, flagDaemon, flagAutoSync, flagSchedule}, check: checkSchedule, run: runServer,
		},
		{
			name: flagDaemon, help: "常駐して、ミラーがなければ作り、最新に保つ。--http と一緒にも使える",
			options: []string{flagSchedule}, check: checkSchedule, run: runDaemon,
		},
		{
			name: flagAutoSync, help: "stdio の MCP サーバーとして動きながら、ミラーを最新に保つ",
			kind: serves, options: []string{flagSchedule}, check: checkSchedule, run: runServer,
		},
		{name: flagSchedule, value: "CRON", help: "同期する時刻（日本時間）。既定: '" + sync.DefaultSchedule + "'"},
		{name: flagOffline, help: "外への接続をいっさい行わない"},
		{name: "--help", alias: "-h", help: "この説明を表示する", kind: informs, run: runHelp},
		{name: "--version", alias: "-v", help: "版を表示する", kind: informs, run: runVersion},
	}
}

// arguments holds the values of the flags that were given, by their main names.
type arguments map[string][]string

func (args arguments) has(name string) bool { return args[name] != nil }

// value returns a flag's first value, or "".
func (args arguments) value(name string) string {
	if len(args[name]) == 0 {
		return ""
	}
	return args[name][0]
}

func badArgument(kind, word string) error {
	return usageError{fmt.Errorf("%s: %s", kind, word), true}
}

// parseArguments returns the command and the flags. It reports the first fault from the left.
func parseArguments(words []string) (flag, arguments, error) {
	all, given := flags(), arguments{}
	// Each flag rules out the commands that cannot take it.
	candidates := slices.DeleteFunc(append(flags(), stdioServer), func(f flag) bool { return f.run == nil })
	first := ""
	for len(words) > 0 {
		word := words[0]
		name, inline, joined := strings.Cut(word, "=")
		i := slices.IndexFunc(all, func(f flag) bool { return name == f.name || name != "" && name == f.alias })
		switch {
		case !strings.HasPrefix(word, "-") && len(given) == 0:
			return flag{}, nil, badArgument("フラグではない引数です", word)
		case !strings.HasPrefix(word, "-"):
			return flag{}, nil, badArgument("余分な引数です", word)
		case i < 0 || joined && all[i].value == "":
			return flag{}, nil, badArgument("不明なフラグです", word)
		}
		f := all[i]
		candidates = slices.DeleteFunc(candidates, func(c flag) bool { return c.name != f.name && !slices.Contains(c.options, f.name) })
		if len(candidates) == 0 || given.has(f.name) && f.name != flagImport && f.name != flagNoChanges {
			return flag{}, nil, badArgument("余分な引数です（ほかのフラグと一緒には使えません）", word)
		}
		words = words[1:]
		if joined {
			words = append([]string{inline}, words...)
		}
		values, err := f.take(words)
		if err != nil {
			return flag{}, nil, usageError{error: err}
		}
		if first == "" {
			first = word
		}
		given[f.name], words = append(append([]string{}, given[f.name]...), values...), words[len(values):]
	}
	for _, c := range candidates {
		if c.name == "" || given.has(c.name) {
			return c, given, nil
		}
	}
	return flag{}, nil, badArgument("単独では使えないフラグです", first)
}

// take returns the flag's values from the words that follow it.
func (f flag) take(words []string) ([]string, error) {
	if f.value == "" {
		return nil, nil
	}
	n := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && word != standardStream })
	if n < 0 {
		n = len(words)
	}
	if n == 0 && f.name == flagImport { // --no-changes-on needs no file
		return nil, nil
	}
	if n == 0 || words[0] == "" {
		return nil, fmt.Errorf("%s には %s が必要です", f.name, f.value)
	}
	if !strings.HasSuffix(f.value, "...") {
		n = 1
	}
	if f.name == flagByDate { // scripts expect this fault before that of an extra argument
		if _, err := compactDay(words[0]); err != nil {
			return nil, err
		}
	}
	return words[:n], nil
}
