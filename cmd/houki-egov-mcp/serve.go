package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	gosync "sync"

	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/reader"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.Stderr, nil)) }

// newServer wires the tools to the mirror. It opens nothing; the caller closes the source.
func (a *app) newServer() (*mcp.Server, *source.Source) {
	src := a.newSource()
	options := mcp.Options{Version: versionNumber(), Instructions: tools.Instructions, Core: a.coreTools, Logger: a.logger()}
	return mcp.New(tools.All(src), options), src
}

func (a *app) newSource() *source.Source {
	return source.New(source.Config{Dir: a.dir, Client: a.client, Cache: a.cache(), Files: a.files, Now: a.Now, Command: a.command, Syncs: a.syncs() && !a.client.Offline()})
}

// runServer serves on stdio or HTTP, with the daemon beside it if asked.
func runServer(ctx context.Context, a *app) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
			if a.Getenv("DEBUG") == "1" || a.Getenv("DEBUG") == "true" {
				err = fmt.Errorf("%w\n%s", err, debug.Stack())
			}
		}
		if errors.Is(err, mcp.ErrTokenRequired) {
			err = usageError{error: err}
		} else if err != nil {
			err = fatalError{err}
		}
	}()
	server, src := a.newServer()
	defer func() { err = errors.Join(err, src.Close()) }()
	var daemon gosync.WaitGroup
	defer daemon.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	started := func() {
		a.logf("[server] %s started", nameAndVersion())
		a.logf("[server] DB: %s（DB の場所の設定: %s）", a.dir, a.setting())
		switch {
		case !a.syncs():
		case a.client.Offline():
			a.logf("[server] 警告: %v。同期は行いません", egov.ErrOffline)
		default:
			daemon.Go(func() { _ = a.newDaemon(true, src.Monitor).Run(ctx) }) // a shared daemon logs its failures and goes on
		}
	}
	if !a.args.has(flagHTTP) {
		started()
		return server.ServeStdio(ctx, a.Stdin, a.Stdout)
	}
	return server.ListenAndServe(ctx, a.args.value(flagHTTP), mcp.HTTPOptions{
		Token:  a.Getenv(envToken),
		Pages:  reader.New(src, server.Queue(), a.logger()),
		Mirror: func() mcp.MirrorStatus { return mirrorStatus(src) },
		Listening: func(addr net.Addr) {
			started()
			a.logf("[server] listening on http://%s/mcp", addr)
			a.logf("[server] ブラウザーで読むには http://%s/ を開きます", addr)
		},
	})
}

// mirrorStatus calls a server unhealthy if its mirror is damaged or cannot be opened, or it has neither a mirror nor e-Gov.
func mirrorStatus(src *source.Source) mcp.MirrorStatus {
	session := src.Begin()
	defer session.End()
	if session.Mirror == nil {
		return mcp.MirrorStatus{Unhealthy: src.Offline() || !errors.Is(session.NoMirror, mirror.ErrNoMirror)}
	}
	date := session.Mirror.Record.DataDate()
	return mcp.MirrorStatus{Present: true, Unhealthy: src.Monitor.Check() != nil, DataDate: string(date), Age: max(0, session.Time.Sub(date.Time()))}
}
