package main

import (
	"context"
	"runtime/debug"
	"strings"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

// version is set for a release, with -ldflags "-X main.version=1.2.3".
var version string

// versionNumber returns the version without a leading v.
func versionNumber() string {
	number := version
	if info, ok := debug.ReadBuildInfo(); number == "" && ok && info.Main.Version != "(devel)" {
		number = info.Main.Version
	}
	if number == "" {
		return "0.0.0-dev"
	}
	return strings.TrimPrefix(number, "v")
}

func nameAndVersion() string { return mcp.Name + " v" + versionNumber() }

func runVersion(_ context.Context, a *app) error {
	a.printf("%s", nameAndVersion())
	return nil
}

func runHelp(_ context.Context, a *app) error {
	a.printUsage()
	return nil
}

func (a *app) printUsage() {
	a.printf("%s: 日本の法令を手元のミラーから読む MCP サーバー\n", nameAndVersion())
	a.printf("使い方: %s [フラグ]\n  フラグがなければ、stdio の MCP サーバーとして動きます。\n\nフラグ:", mcp.Name)
	for _, f := range flags() {
		names := strings.TrimSuffix(f.name+", "+f.alias, ", ")
		a.printf("  %s\n      %s", strings.TrimSpace(names+" "+f.value), f.help)
	}
	a.printf("\n環境変数:")
	for _, v := range variables {
		a.printf("  %s\n      %s", v.name, v.help)
	}
	a.printf("\n終了コード: 0 成功、1 失敗、2 引数か環境変数の誤り")
}
