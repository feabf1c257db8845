package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// Arg is one named argument. As received from a caller, Value is a string,
// json.Number, bool, nil, []any or Args.
type Arg struct {
	Name  string
	Value any
}

// Args is a JSON object that keeps its order. Its methods never modify it.
type Args []Arg

// Example starts the arguments of a suggested call; chain With for more.
func Example(name string, value any) Args { return Args{{name, value}} }

// Get returns the named argument and whether it is there.
func (a Args) Get(name string) (any, bool) {
	if i := a.index(name); i >= 0 {
		return a[i].Value, true
	}
	return nil, false
}

// With returns a copy in which name has the value: in place if it was there, else last.
func (a Args) With(name string, value any) Args {
	out := append(make(Args, 0, len(a)+1), a...)
	if i := a.index(name); i >= 0 {
		out[i].Value = value
		return out
	}
	return append(out, Arg{name, value})
}

// Without returns a copy that lacks the named arguments.
func (a Args) Without(names ...string) Args {
	return slices.DeleteFunc(slices.Clone(a), func(arg Arg) bool { return slices.Contains(names, arg.Name) })
}

func (a Args) index(name string) int {
	return slices.IndexFunc(a, func(arg Arg) bool { return arg.Name == name })
}

// MarshalJSON writes the members in order.
func (a Args) MarshalJSON() ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, 128))
	enc := newEncoder(buf)
	buf.WriteByte('{')
	for i, arg := range a {
		if i > 0 {
			buf.WriteByte(',')
		}
		if err := enc.put(arg.Name); err != nil {
			return nil, err
		}
		buf.WriteByte(':')
		if err := enc.put(arg.Value); err != nil {
			return nil, err
		}
	}
	buf.WriteByte('}')
	return buf.Bytes(), nil
}

// Marshal writes v as compact JSON, leaving <, > and & as they are: the reader
// is a model, to which \u003c is noise.
func Marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	if err := newEncoder(&buf).put(v); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}

type encoder struct {
	buf  *bytes.Buffer
	json *json.Encoder
}

func newEncoder(buf *bytes.Buffer) encoder {
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	return encoder{buf, enc}
}

// put appends v without the newline that json.Encoder ends it with.
func (e encoder) put(v any) error {
	if err := e.json.Encode(v); err != nil {
		return err
	}
	e.buf.Truncate(e.buf.Len() - 1)
	return nil
}

// Numeral receives a NumberOrString argument, such as an item sent as 8 or as
// "8の2". It is written back in the form in which it came, or as null if absent.
type Numeral struct {
	// Text is the string, or the number in decimal digits.
	Text     string
	IsNumber bool
	// Given tells an empty string from an omitted argument.
	Given bool
}

// UnmarshalJSON accepts a number, a string or null.
func (n *Numeral) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case 'n':
		*n = Numeral{}
		return nil
	case '"':
		*n = Numeral{Given: true}
		return json.Unmarshal(data, &n.Text)
	}
	var number json.Number
	if err := json.Unmarshal(data, &number); err != nil {
		return err
	}
	*n = Numeral{Text: number.String(), IsNumber: true, Given: true}
	// 8.0 and 8e0 are the number 8.
	if f, err := number.Float64(); err == nil {
		n.Text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	return nil
}

// MarshalJSON writes the value as it was sent.
func (n Numeral) MarshalJSON() ([]byte, error) {
	switch {
	case !n.Given:
		return []byte("null"), nil
	case n.IsNumber:
		return []byte(n.Text), nil
	}
	return Marshal(n.Text)
}
