package mirror

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/houki-egov/houki-egov-mcp/mirror/durable"
)

// checksumField is the member by which sync_state.json and seal.json show that they are as written.
const checksumField = "checksum"

// members is a JSON object whose values are still as they were written.
type members map[string]json.RawMessage

// checksum covers every other member. The order of the members and the white space do not count.
func (m members) checksum() (string, error) {
	others := members{}
	for name, value := range m {
		if name != checksumField {
			others[name] = value
		}
	}
	data, err := json.Marshal(others)
	return fmt.Sprintf("%08x", crc32.Checksum(data, castagnoli)), err
}

// intact reports whether the object matches its checksum. Only format 1 may lack one.
func (m members) intact(format int) bool {
	written, has := m[checksumField]
	if !has {
		return format == 1
	}
	sum, err := m.checksum()
	return err == nil && string(written) == `"`+sum+`"`
}

// writeChecksummed replaces a file with a struct as indented JSON, with a checksum as its last member.
func writeChecksummed(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var m members
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	sum, err := m.checksum()
	if err != nil {
		return err
	}
	return durable.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s,\n  %q: %q\n}\n", data[:len(data)-len("\n}")], checksumField, sum)
		return err
	})
}
