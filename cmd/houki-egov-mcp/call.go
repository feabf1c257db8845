package main

import (
	"context"
	"errors"
)

func runCall(ctx context.Context, a *app) (err error) {
	server, src := a.newServer()
	defer func() { err = errors.Join(err, src.Close()) }()
	words := a.args[flagCall]
	args, err := server.Arguments(words[0], words[1:])
	if err != nil {
		return usageError{error: err}
	}
	result := server.Call(ctx, words[0], args)
	switch {
	case a.args.has(flagJSON):
		a.printf("%s", result.JSON)
	case result.Err != nil:
		a.logf("[ERROR] %v%s", result.Err, renderAdvice(result.Err))
	default:
		a.printf("%s", render(result))
	}
	if result.Err != nil {
		return errReported
	}
	return nil
}
