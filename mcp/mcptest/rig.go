// Package mcptest runs the whole server for tests: real tools, a real mirror and cache in a temporary
// folder, and a stand-in e-Gov on loopback.
package mcptest

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/houki-egov/houki-egov-mcp/cache"
	"github.com/houki-egov/houki-egov-mcp/mcp"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mcp/tools"
	"github.com/houki-egov/houki-egov-mcp/mirror"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/sync"
)

// Rig is a server under test. Its clock is its world's, so EGov.SetToday moves both.
type Rig struct {
	EGov   *egovtest.Server
	Source *source.Source
	Server *mcp.Server
	Cache  *cache.Cache

	tb testing.TB
}

// Option changes a rig before it starts.
type Option func(*egov.Options, *source.Config)

// Offline forbids the network.
func Offline(o *egov.Options, _ *source.Config) { o.Offline = true }

// In uses a mirror that exists already.
func In(dir mirror.Dir) Option { return func(_ *egov.Options, c *source.Config) { c.Dir = dir } }

// Live returns a server with no mirror, in front of that world.
func Live(tb testing.TB, world *egovtest.World, options ...Option) *Rig {
	tb.Helper()
	server, err := world.Start()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.Close)
	base := tb.TempDir()
	now := func() time.Time { return world.Now() }
	client := server.Options()
	config := source.Config{
		Dir: mirror.Dir(filepath.Join(base, "mirror")), Now: now,
		Cache:   cache.New(filepath.Join(base, "cache"), cache.Options{Now: now}),
		Files:   cache.Files{Dir: filepath.Join(base, "files")},
		Command: func(flag string) string { return "houki-egov-mcp " + flag },
	}
	for _, option := range options {
		option(&client, &config)
	}
	config.Client = egov.New(client)
	src := source.New(config)
	tb.Cleanup(func() { _ = src.Close() })
	return &Rig{EGov: server, Source: src, Cache: config.Cache, Server: mcp.New(tools.All(src), mcp.Options{Version: "test"}), tb: tb}
}

// Mirrored returns a server with a fresh mirror of that world.
func Mirrored(tb testing.TB, world *egovtest.World, options ...Option) *Rig {
	tb.Helper()
	r := Live(tb, world, options...)
	r.Import(world.Full(world.Built()))
	return r
}

// Import takes archives into the rig's mirror.
func (r *Rig) Import(archives ...egovtest.Archive) {
	r.tb.Helper()
	for _, a := range archives {
		path := filepath.Join(r.tb.TempDir(), a.Name())
		if err := a.WriteFile(path); err != nil {
			r.tb.Fatal(err)
		}
		if _, err := ImportFile(r.tb.Context(), r.Source.Dir, path); err != nil {
			r.tb.Fatal(err)
		}
	}
}

// ImportFile takes a zip into a mirror, after any edits to its list.
func ImportFile(ctx context.Context, dir mirror.Dir, path string, edits ...func(*sync.Archive)) (counts sync.Counts, err error) {
	writer, err := dir.Lock()
	if err != nil {
		return counts, err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()
	archive, err := sync.OpenArchive(path)
	if err != nil {
		return counts, err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	for _, edit := range edits {
		edit(archive)
	}
	update, err := sync.Begin(writer)
	if err != nil {
		return counts, err
	}
	defer func() { err = errors.Join(err, update.Close()) }()
	if counts, err = update.Apply(ctx, archive, nil); err != nil {
		return counts, err
	}
	return counts, update.Commit(ctx)
}

// Args are a tool's arguments.
type Args map[string]any

// Call runs a tool, with Args or with a string of JSON.
func (r *Rig) Call(tb testing.TB, tool string, args any) Answer {
	tb.Helper()
	raw, isJSON := args.(string)
	if !isJSON {
		data, err := json.Marshal(args)
		if err != nil {
			tb.Fatal(err)
		}
		raw = string(data)
	}
	result := r.Server.Call(tb.Context(), tool, []byte(raw))
	answer := Answer{JSON: string(result.JSON), IsError: result.Err != nil, tb: tb, call: tool + " " + raw}
	if err := json.Unmarshal(result.JSON, &answer.value); err != nil {
		tb.Fatalf("%s: %v", answer.call, err)
	}
	return answer
}
