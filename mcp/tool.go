package mcp

import (
	"context"
	"encoding/json"
	"fmt"
)

// Tool is one entry of tools/list together with the code behind it.
type Tool struct {
	Name        string
	Title       string
	Description string
	// Core marks the 14 tools that the TypeScript server also has.
	Core bool
	// SavesFiles marks a tool that can write to disk; all others are annotated read-only.
	SavesFiles bool
	// Local marks a tool that never contacts e-Gov.
	Local bool
	// Heavy marks a tool whose calls can take much memory or time, and so wait in the server's Queue.
	// A call with over LargeInput of arguments waits there whatever its tool.
	Heavy  bool
	Schema Schema
	// Run is only given arguments that passed Schema. It returns a value to be
	// sent as JSON, or an error: any but an *Error is reported as a bug.
	Run func(context.Context, Call) (any, error)
}

// Call is one invocation of a tool, as the caller made it.
type Call struct {
	Tool string
	// Args are in the caller's order, without defaults.
	Args Args
	// Remote is set for calls that arrive over HTTP.
	Remote bool
	// Core is set when only the core tools are served, so that no other may be suggested.
	Core bool
}

// Again suggests the same call with one argument swapped or added.
func (c Call) Again(reason, name string, value any) Action {
	return Action{Action: c.Tool, Reason: reason, Example: c.Args.With(name, value)}
}

// NewTool completes t with a Run that hands run its arguments as an A: a struct
// whose json tags name the schema's parameters. Defaults are filled in first.
func NewTool[A, R any](t Tool, run func(context.Context, Call, A) (R, error)) Tool {
	t.Run = func(ctx context.Context, call Call) (any, error) {
		var args A
		data, err := t.Schema.complete(call.Args).MarshalJSON()
		if err == nil {
			err = json.Unmarshal(data, &args)
		}
		if err != nil {
			return nil, fmt.Errorf("arguments of %s: %w", t.Name, err)
		}
		return run(ctx, call, args)
	}
	return t
}
