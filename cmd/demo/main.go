// Command demo mirrors a few invented laws from a stand-in e-Gov on loopback, through the real download
// path, and then searches and reads them with e-Gov switched off. With -reader it then serves them to a browser.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov/egovtest"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

func main() {
	reader := flag.String("reader", "", "serve the reader at this `address` until interrupted")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: demo [-reader ADDRESS] PATH-TO-houki-egov-mcp")
		os.Exit(2)
	}
	// Ctrl-C ends the server, after which the mirror is still to be removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := demo(ctx, flag.Arg(0), *reader)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func demo(ctx context.Context, binary, reader string) error {
	dir, err := os.MkdirTemp("", "houki-egov-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	world := egovtest.Sample()
	world.SetToday(law.DayOf(time.Now()))
	server, err := world.Start()
	if err != nil {
		return err
	}
	defer server.Close()

	// The user's own settings must not lead the demo to their real mirror.
	env := []string{"XDG_CACHE_HOME=" + dir, "HOUKI_EGOV_BASE_URL=" + server.URL}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "HOUKI_EGOV_") && !strings.HasPrefix(variable, "XDG_CACHE_HOME=") {
			env = append(env, variable)
		}
	}
	run := func(args ...string) error {
		fmt.Printf("\n$ houki-egov-mcp %s\n", strings.Join(args, " "))
		cmd := exec.CommandContext(ctx, binary, args...)
		cmd.Env, cmd.Stdout, cmd.Stderr = env, os.Stdout, os.Stderr
		return cmd.Run()
	}
	fmt.Println("架空の法令を、手元の e-Gov の代役からミラーします。")
	if err := run("--bulk-download-everything"); err != nil {
		return err
	}
	server.Close()
	fmt.Println("\ne-Gov の代役を止めました。ここからはミラーだけで答えます。")
	if err := run("--offline", "--call", "search_fulltext", "keyword=屋外照明", "limit=3"); err != nil {
		return err
	}
	if err := run("--offline", "--call", "get_law", "law_name=星空法", "article=4"); err != nil {
		return err
	}
	if reader == "" {
		fmt.Println("\nブラウザーで読むには make demo READER=127.0.0.1:8080 を実行します。")
		return nil
	}
	fmt.Printf("\nhttp://%s/law/%s/article/4 をブラウザーで開いてください。Ctrl-C で終わります。\n", reader, egovtest.SampleAct)
	if err := run("--offline", "--http", reader); ctx.Err() == nil {
		return err
	}
	return nil
}
