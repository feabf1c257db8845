package cache

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
)

// EncodeFile makes an entry's data of a download: a line of JSON for its headers, and then its body.
func EncodeFile(file egov.File) []byte {
	head, _ := json.Marshal(egov.File{Name: file.Name, ContentType: file.ContentType}) // strings always encode
	return slices.Concat(head, []byte("\n"), file.Body)
}

// DecodeFile undoes EncodeFile.
func DecodeFile(data []byte) (file egov.File, err error) {
	head, body, _ := bytes.Cut(data, []byte("\n"))
	err = json.Unmarshal(head, &file)
	file.Body = body
	return file, err
}

// dataOf returns an intact entry's data. It reports false for a download that may be a maintenance or
// proxy page, which earlier releases cached for good: such an entry is never served or exported.
func dataOf(record []byte) ([]byte, bool) {
	data, err := decoder().DecodeAll(record[dataAt:], nil)
	if err != nil {
		return nil, false
	}
	if isFile := bytes.HasPrefix(data, []byte("{")) && bytes.Contains(data, []byte("\n")); !isFile { // JSON answers have one line
		return data, true
	}
	file, err := DecodeFile(data)
	return data, err != nil || !file.MayBePage()
}
