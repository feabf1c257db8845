package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"sync"

	wire "github.com/mark3labs/mcp-go/mcp"
)

// batchVersion is the revision of MCP that requires JSON-RPC batches. The next one forbids them.
const batchVersion = "2025-03-26"

// maxBatch bounds the answers that are held until the last of a batch is ready.
const maxBatch = 100

func isBatch(message []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) }

// methodOf returns the method of a message, or "".
func methodOf(message []byte) wire.MCPMethod {
	var request struct{ Method wire.MCPMethod }
	_ = json.Unmarshal(message, &request) // whoever handles the message reports that
	return request.Method
}

func invalidRequest(id wire.RequestId, message string) wire.JSONRPCError {
	return wire.NewJSONRPCError(id, wire.INVALID_REQUEST, message, nil)
}

// answerBatch handles a batch's messages side by side. It returns the array of their responses, or one
// error for the whole batch, or nil if nothing needs a response. A version of "" is one not yet agreed.
func answerBatch(ctx context.Context, batch []byte, version string, handle func(context.Context, json.RawMessage) wire.JSONRPCMessage) wire.JSONRPCMessage {
	var messages []json.RawMessage
	switch {
	case json.Unmarshal(batch, &messages) != nil:
		return wire.NewJSONRPCError(wire.RequestId{}, wire.PARSE_ERROR, "Failed to parse message", nil)
	case version > batchVersion:
		return invalidRequest(wire.RequestId{}, fmt.Sprintf("MCP %s にはバッチがありません。メッセージを 1 つずつ送ってください", version))
	case len(messages) == 0 || len(messages) > maxBatch:
		return invalidRequest(wire.RequestId{}, fmt.Sprintf("バッチに入れられるメッセージは 1 〜 %d 件です", maxBatch))
	}
	responses := make([]wire.JSONRPCMessage, len(messages))
	var handling sync.WaitGroup
	for i, message := range messages {
		switch {
		case message[0] != '{':
			responses[i] = invalidRequest(wire.RequestId{}, "バッチの要素が JSON オブジェクトではありません")
		case methodOf(message) == wire.MethodInitialize:
			responses[i] = invalidRequest(requestID(message), "initialize はバッチに入れられません")
		default:
			handling.Go(func() { responses[i] = handle(ctx, message) })
		}
	}
	handling.Wait()
	responses = slices.DeleteFunc(responses, func(r wire.JSONRPCMessage) bool { return r == nil })
	if len(responses) == 0 {
		return nil
	}
	return responses
}

// withBatches answers a POST that holds a batch, which mcp-go cannot read, and passes any other to next.
func withBatches(next http.Handler, handle func(context.Context, json.RawMessage) wire.JSONRPCMessage) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(io.LimitReader(r.Body, MaxMessageBytes+1))
		mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		if err != nil || len(body) > MaxMessageBytes || mediaType != "application/json" || !isBatch(body) {
			r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body)) // next refuses what is wrong with it
			next.ServeHTTP(w, r)
			return
		}
		ctx := context.WithValue(r.Context(), requestKey{}, r.Context())
		answer := answerBatch(ctx, body, r.Header.Get("MCP-Protocol-Version"), handle)
		if answer == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if _, refused := answer.(wire.JSONRPCError); refused {
			w.WriteHeader(http.StatusBadRequest)
		}
		_ = json.NewEncoder(w).Encode(answer) // a failure means that the client has gone
	})
}
