package mcp

import (
	"context"
	"encoding/json"
	"sync"

	wire "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// dispatcher is the only tool that mcp-go knows of. Left to itself it would
// sort the list, answer an unknown name with a protocol error and decode every
// schema at start-up, so every call is routed here and the list is our own.
const dispatcher = "dispatch"

// protocol returns a JSON-RPC handler that gives each tools/call to call.
func (s *Server) protocol(call func(ctx context.Context, name string, args []byte) Result) *server.MCPServer {
	listing := sync.OnceValue(s.listing)
	var hooks server.Hooks
	hooks.AddAfterListTools(func(_ context.Context, _ any, _ *wire.ListToolsRequest, result *wire.ListToolsResult) {
		result.Tools = listing()
	})
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *wire.CallToolRequest) {
		// We read RawArguments, which leaves Arguments free to carry the real name.
		request.Params.Name, request.Params.Arguments = dispatcher, request.Params.Name
	})
	protocol := server.NewMCPServer(Name, s.opts.Version,
		server.WithToolCapabilities(false), server.WithInstructions(s.opts.Instructions), server.WithHooks(&hooks))
	protocol.AddTool(wire.Tool{Name: dispatcher}, func(ctx context.Context, request wire.CallToolRequest) (*wire.CallToolResult, error) {
		name, _ := request.Params.Arguments.(string)
		result := call(ctx, name, request.Params.RawArguments)
		return &wire.CallToolResult{
			Content: []wire.Content{wire.NewTextContent(string(result.JSON))},
			IsError: result.Err != nil,
		}, nil
	})
	return protocol
}

func (s *Server) listing() []wire.Tool {
	list := make([]wire.Tool, len(s.tools))
	for i, t := range s.tools {
		list[i] = wire.Tool{
			Name:           t.Name,
			Title:          t.Title,
			Description:    t.Description,
			RawInputSchema: schemaJSON(t.Schema),
			Annotations: wire.ToolAnnotation{
				ReadOnlyHint:    new(!t.SavesFiles),
				DestructiveHint: new(false),
				IdempotentHint:  new(true),
				OpenWorldHint:   new(!t.Local),
			},
		}
	}
	return list
}

func schemaJSON(schema Schema) json.RawMessage {
	data, err := schema.MarshalJSON()
	if err != nil {
		panic(err) // only a default that is no JSON value can cause it
	}
	return data
}
