package mcp

import (
	"encoding/json"
	"math"
	"slices"
)

// Kind is the type of a parameter.
type Kind int

// The kinds of parameter.
const (
	KindString Kind = iota
	KindDate
	KindInteger
	KindBoolean
	KindNumberOrString
	KindArray
	KindObject
)

// DatePattern is the published form of a KindDate parameter.
const DatePattern = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"

// defaultMaxLength is several times the longest law title.
const defaultMaxLength = 1000

// Schema is the parameters of a tool, in the order in which they are published.
// It is both what tools/list shows and what calls are checked against.
type Schema []Param

// Param describes one parameter. Make it with the functions below.
type Param struct {
	Name        string
	Description string
	Kind        Kind
	IsRequired  bool
	// BlankHint tells a caller who sent only white space what belongs here.
	BlankHint string
	Enum      []string
	// Min and Max bound the characters of a string, the value of an integer or
	// the length of an array. Zero means no bound.
	Min, Max int
	Default  any
	// Item describes the elements of a KindArray.
	Item *Param
	// Fields are the members of a KindObject.
	Fields Schema
}

// String is a text parameter of at most 1,000 characters, unless UpTo says otherwise.
func String(name, description string) Param {
	return Param{Name: name, Description: description, Kind: KindString, Max: defaultMaxLength}
}

// Enum is a text parameter with a fixed set of values.
func Enum(name, description string, values ...string) Param {
	return Param{Name: name, Description: description, Kind: KindString, Enum: values}
}

// Date is a YYYY-MM-DD parameter. A tool only sees days that are on the calendar.
func Date(name, description string) Param {
	return Param{Name: name, Description: description, Kind: KindDate}
}

// Integer is a whole number from 1 up, unless Between or UpTo says otherwise.
func Integer(name, description string) Param {
	return Param{Name: name, Description: description, Kind: KindInteger, Min: 1}
}

// Boolean is a switch that is off by default.
func Boolean(name, description string) Param {
	return Param{Name: name, Description: description, Kind: KindBoolean, Default: false}
}

// NumberOrString is a parameter to be received as a Numeral.
func NumberOrString(name, description string) Param {
	return Param{Name: name, Description: description, Kind: KindNumberOrString, Max: defaultMaxLength}
}

// Array is a list of up to limit elements, each as item describes. The item's own name is unused.
func Array(name, description string, limit int, item Param) Param {
	return Param{Name: name, Description: description, Kind: KindArray, Max: limit, Item: &item}
}

// Object is an element of an Array that has named fields.
func Object(fields ...Param) Param { return Param{Kind: KindObject, Fields: fields} }

// Required makes the parameter mandatory; an array then needs an element. For
// free text use NotBlank.
func (p Param) Required() Param {
	p.IsRequired = true
	if p.Kind == KindArray || p.Kind == KindString && p.Enum == nil {
		p.Min = max(p.Min, 1)
	}
	return p
}

// NotBlank makes a text parameter mandatory. A value of white space alone is
// refused with the hint.
func (p Param) NotBlank(hint string) Param {
	p.BlankHint = hint
	return p.Required()
}

// Between sets both bounds.
func (p Param) Between(low, high int) Param {
	p.Min, p.Max = low, high
	return p
}

// UpTo sets the upper bound.
func (p Param) UpTo(high int) Param { return p.Between(p.Min, high) }

// Or sets the value that the tool gets when the caller gives none.
func (p Param) Or(value any) Param {
	p.Default = value
	return p
}

// Cursor is the optional cursor parameter.
func Cursor() Param {
	return String("cursor", "続きを読むときに、前の応答の next_cursor を渡す")
}

// Find returns the named parameter, or nil.
func (s Schema) Find(name string) *Param {
	for i := range s {
		if s[i].Name == name {
			return &s[i]
		}
	}
	return nil
}

// HasMin reports whether Min is a bound. An integer always has one, even of 0.
func (p Param) HasMin() bool { return p.Min != 0 || p.Kind == KindInteger }

// MarshalJSON writes the JSON Schema of an object with these parameters and no others.
func (s Schema) MarshalJSON() ([]byte, error) { return Object(s...).jsonSchema().MarshalJSON() }

func (p Param) jsonSchema() Args {
	var out Args
	add := func(key string, value any) { out = append(out, Arg{key, value}) }
	minKey, maxKey := "minLength", "maxLength"
	switch p.Kind {
	case KindString:
		add("type", "string")
	case KindDate:
		add("type", "string")
		add("pattern", DatePattern)
	case KindInteger:
		add("type", "integer")
		minKey, maxKey = "minimum", "maximum"
	case KindBoolean:
		add("type", "boolean")
	case KindNumberOrString:
		// Gemini refuses a list of types, and takes no other keyword of a string beside anyOf.
		add("anyOf", []Args{{{"type", "number"}}, {{"type", "string"}, {maxKey, p.Max}}})
		p.Max = 0
	case KindArray:
		add("type", "array")
		add("items", p.Item.jsonSchema())
		minKey, maxKey = "minItems", "maxItems"
	case KindObject:
		properties, required := Args{}, []string{}
		for _, field := range p.Fields {
			properties = append(properties, Arg{field.Name, field.jsonSchema()})
			if field.IsRequired {
				required = append(required, field.Name)
			}
		}
		add("type", "object")
		add("properties", properties)
		add("required", required)
		add("additionalProperties", false)
	}
	if p.Description != "" {
		add("description", p.Description)
	}
	if p.Enum != nil {
		add("enum", p.Enum)
	}
	if p.HasMin() {
		add(minKey, p.Min)
	}
	if p.Max != 0 {
		add(maxKey, p.Max)
	}
	if p.Default != nil {
		add("default", p.Default)
	}
	return out
}

// complete returns checked arguments with the defaults added, ready to be
// decoded into a struct.
func (s Schema) complete(args Args) Args {
	out := make(Args, 0, len(s))
	for _, p := range s {
		if value, ok := args.Get(p.Name); ok {
			out = append(out, Arg{p.Name, p.complete(value)})
		} else if p.Default != nil {
			out = append(out, Arg{p.Name, p.Default})
		}
	}
	return out
}

func (p Param) complete(value any) any {
	switch v := value.(type) {
	case Args:
		return p.Fields.complete(v)
	case []any:
		items := slices.Clone(v)
		for i := range items {
			items[i] = p.Item.complete(items[i])
		}
		return items
	case json.Number:
		if p.Kind == KindInteger {
			// JSON Schema counts 2.0 and 1e30 as integers, and Go's decoder does
			// not. No law has 2^31 of anything, so all larger numbers act alike.
			f, _ := v.Float64()
			return int(min(f, math.MaxInt32))
		}
	}
	return value
}
