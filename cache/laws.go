package cache

import (
	"encoding/json"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mirror/egov"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// HistoryKey names a law's egov.History, as JSON.
func HistoryKey(lawID string) string { return "history/" + lawID }

// XMLKey names a revision's text.
func XMLKey(id law.RevisionID) string { return "xml/" + string(id) }

// PinnedLaws returns the ids of the laws whose history is pinned, in order. It reads every pinned
// entry, since a file's name is only the hash of its key.
func (c *Cache) PinnedLaws() []string {
	files, _ := c.list(pinned) // a folder that cannot be read gives no entry either
	var ids []string
	for _, f := range files {
		record := c.read(pinned, f.Name())
		if record == nil {
			continue
		}
		var history egov.History
		data, err := decoder().DecodeAll(record[dataAt:], nil)
		if err == nil && json.Unmarshal(data, &history) == nil && fileName(HistoryKey(history.Info.ID)) == f.Name() {
			ids = append(ids, history.Info.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
