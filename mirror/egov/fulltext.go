package egov

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"slices"
)

// fullText is law_full_text as XML. The API has two forms for it: the XML in Base64, which is
// what we ask for, and its default, a tree of tag, attr and children.
type fullText []byte

func (t *fullText) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*[]byte)(t))
	}
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		return err
	}
	var out bytes.Buffer
	enc := xml.NewEncoder(&out)
	err := errors.Join(encodeTree(enc, tree), enc.Close())
	*t = out.Bytes()
	return err
}

func encodeTree(enc *xml.Encoder, node any) error {
	if text, ok := node.(string); ok {
		return enc.EncodeToken(xml.CharData(text))
	}
	element, _ := node.(map[string]any)
	tag, _ := element["tag"].(string)
	attrs, _ := element["attr"].(map[string]any)
	children, _ := element["children"].([]any)
	start := xml.StartElement{Name: xml.Name{Local: tag}}
	for _, name := range slices.Sorted(maps.Keys(attrs)) {
		value, _ := attrs[name].(string)
		start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: name}, Value: value})
	}
	if err := enc.EncodeToken(start); err != nil {
		return err
	}
	for _, child := range children {
		if err := encodeTree(enc, child); err != nil {
			return err
		}
	}
	return enc.EncodeToken(start.End())
}
