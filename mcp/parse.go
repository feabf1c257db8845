package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// Limits on the shape of arguments, far above what any tool's schema admits.
const (
	maxDepth   = 16
	maxMembers = 200
	maxValues  = 100_000
)

var (
	errNotJSON   = errors.New("JSON として読めません")
	errNotUTF8   = errors.New("UTF-8 で指定してください")
	errNotObject = errors.New(msgObject)
	errTooLarge  = fmt.Errorf("大きすぎます（入れ子は %d 段、引数は %d 個、値は合計 %d 個まで）", maxDepth, maxMembers, maxValues)
)

// parseArgs reads a JSON object and keeps the order of its members, which the
// list of issues and suggested calls follow. No input at all is an empty object.
func parseArgs(raw []byte) (Args, error) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return nil, nil
	}
	if !utf8.Valid(raw) {
		return nil, errNotUTF8 // the decoder would turn Shift_JIS into U+FFFD and carry on
	}
	p := parser{dec: json.NewDecoder(bytes.NewReader(raw))}
	p.dec.UseNumber()
	value, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if _, err := p.dec.Token(); !errors.Is(err, io.EOF) {
		return nil, errNotJSON
	}
	args, ok := value.(Args)
	if !ok && value != nil {
		return nil, errNotObject
	}
	return args, nil
}

type parser struct {
	dec    *json.Decoder
	values int
}

func (p *parser) value(depth int) (any, error) {
	p.values++
	if p.values > maxValues || depth > maxDepth {
		return nil, errTooLarge
	}
	token, err := p.dec.Token()
	switch {
	case err != nil:
		return nil, errNotJSON
	case token == json.Delim('{'):
		return p.object(depth)
	case token == json.Delim('['):
		return p.array(depth)
	}
	return token, nil
}

func (p *parser) object(depth int) (Args, error) {
	args := make(Args, 0, 4)
	for members := 0; p.dec.More(); members++ {
		if members == maxMembers {
			return nil, errTooLarge
		}
		token, err := p.dec.Token()
		name, ok := token.(string)
		if err != nil || !ok {
			return nil, errNotJSON
		}
		value, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if _, repeated := args.Get(name); repeated {
			args = args.With(name, value) // the last one wins, as in JSON.parse
		} else {
			args = append(args, Arg{Name: name, Value: value})
		}
	}
	return args, p.end()
}

func (p *parser) array(depth int) ([]any, error) {
	items := []any{}
	for p.dec.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, p.end()
}

func (p *parser) end() error {
	if _, err := p.dec.Token(); err != nil {
		return errNotJSON
	}
	return nil
}
