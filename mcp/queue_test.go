package mcp_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/houki-egov/houki-egov-mcp/mcp"
)

func TestHeavyCallsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		running, release := map[string]int{}, make(chan struct{})
		blocking := textTool("heavy", func(_ context.Context, _ mcp.Call, args textArgs) (string, error) {
			mu.Lock()
			running[args.Text[:1]]++
			mu.Unlock()
			<-release
			return "done", nil
		})
		blocking.Heavy = true
		server := newServer(blocking)
		large := []byte(`{"text":"` + strings.Repeat("L", mcp.LargeInput) + `"}`)
		var calls sync.WaitGroup
		for _, args := range [][]byte{large, []byte(`{"text":"s"}`)} {
			for range 32 {
				calls.Go(func() { equal(t, string(server.Call(t.Context(), "heavy", args).JSON), `"done"`) })
			}
			synctest.Wait()
		}
		equal(t, fmt.Sprint(running), "map[L:2 s:4]")
		equal(t, string(server.Call(t.Context(), "act", []byte(`{"text":"ab"}`)).JSON), "2")

		ctx, cancel := context.WithCancel(t.Context())
		cancelled := make(chan mcp.Result)
		go func() { cancelled <- server.Call(ctx, "heavy", large) }()
		synctest.Wait()
		cancel()
		contains(t, string((<-cancelled).JSON), "中断", `"retryable":true`)

		close(release)
		calls.Wait()
		equal(t, fmt.Sprint(running), "map[L:32 s:32]")
	})
}
