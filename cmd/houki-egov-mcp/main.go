// Command houki-egov-mcp serves Japanese law over MCP from a local mirror, and keeps that mirror current.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	os.Exit(Run(ctx, os.Args[1:], Process{Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now}))
}

// Process is all that a run takes from its surroundings.
type Process struct {
	Getenv         func(string) string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	// Egov is the base of the client's options. Tests use it to shorten waits and to watch dialling.
	Egov egov.Options
}

// app is one run of the program.
type app struct {
	Process
	args arguments
	settings
}

// Run carries out a command line and returns the exit code.
func Run(ctx context.Context, args []string, p Process) int {
	a := &app{Process: p}
	return a.exitCode(ctx, a.run(ctx, args))
}

func (a *app) run(ctx context.Context, args []string) error {
	chosen, given, err := parseArguments(args)
	if err != nil {
		return err
	}
	a.args = given
	if chosen.check != nil {
		if err := chosen.check(a); err != nil {
			return usageError{error: err}
		}
	}
	if chosen.kind != informs {
		if err := a.readSettings(chosen.kind == serves); err != nil {
			return err
		}
		defer a.leaveCacheFolder(chosen.kind == reads && !a.args.has(flagCall))()
	}
	if chosen.kind == writes {
		defer a.tuneMemory()()
	}
	return chosen.run(ctx, a)
}

// usageError is a bad argument or variable, found before anything is opened or fetched.
type usageError struct {
	error
	withUsage bool
}

// fatalError is a server that could not start, or could not go on.
type fatalError struct{ error }

// errReported is a failure that the command has already described.
var errReported = errors.New("reported")

// exitCode describes a failure on stderr, and returns 0, 1 for a failure or 2 for bad usage.
func (a *app) exitCode(ctx context.Context, err error) int {
	usage, badUsage := errors.AsType[usageError](err)
	_, fatal := errors.AsType[fatalError](err)
	switch {
	case err == nil:
		return 0
	case badUsage:
		a.logf("ERROR: %v", err)
		if usage.withUsage {
			a.printUsage()
		}
		return 2
	case errors.Is(err, errReported):
	case fatal:
		a.logf("[server] fatal error: %v", err)
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		a.logf("[ERROR] 中断しました。ミラーは実行前のままです")
	default:
		a.logf("[ERROR] %v", err)
		if remedy := a.remedy(err); remedy != "" {
			a.logf("  %s", remedy)
		}
	}
	return 1
}

// remedy says what to do about a failure, if there is anything to say.
func (a *app) remedy(err error) string {
	download := a.command(flagFull)
	_, badDate := errors.AsType[*mirror.BadDateError](err)
	_, building := errors.AsType[*mirror.BuildingError](err)
	switch {
	case building:
		return "終わってからやり直してください"
	case durable.IsDiskFull(err):
		return "ディスクの空きが足りません。ミラーは実行前のままです。空きを作ってからやり直してください"
	case errors.Is(err, mirror.ErrNoMirror) && !a.args.has(flagImport):
		return "全件をダウンロードして作るには: " + download
	case errors.Is(err, mirror.ErrNewerFormat):
		return "プログラムを新しい版にするか、HOUKI_EGOV_DB_PATH で別の場所を指定してください"
	case errors.Is(err, mirror.ErrBadState) && a.args.has(flagRepair):
		return "元にできる世代がないため、何も変えていません。バックアップを戻すか、HOUKI_EGOV_DB_PATH で別の場所を指定して、バンドルの --import か " + flagFull + " を実行してください"
	case mirror.IsDamage(err):
		return "読める版をすべて残して直すには: " + a.command(flagRepair)
	case badDate:
		return "ダウンロードし直してください: " + download
	}
	return ""
}

// printf writes a line of the command's answer.
func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.Stdout, format+"\n", args...) }

// logf writes a line of progress or diagnosis.
func (a *app) logf(format string, args ...any) { _, _ = fmt.Fprintf(a.Stderr, format+"\n", args...) }
