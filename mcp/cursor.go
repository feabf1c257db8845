package mcp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/houki-egov/houki-egov-mcp/mirror/law"
)

// FormatCursor writes a position in a list, sealed with a mark that stands for the list's content. A
// sync between two pages, or other arguments, can then neither skip nor repeat an entry.
func FormatCursor(mark []byte, position ...int) string {
	var cursor string
	for _, n := range position {
		cursor += strconv.Itoa(n) + "."
	}
	return fmt.Sprintf("%s%08x", cursor, xxh3.HashSeed(mark, xxh3.HashString(cursor))>>32)
}

// ParseCursor returns the size numbers of a position, of which the first is below count. They are zero
// for no cursor.
func ParseCursor(cursor string, mark []byte, count, size int) ([]int, error) {
	position := make([]int, size)
	cursor = strings.TrimSpace(law.Typed(cursor))
	if cursor == "" {
		return position, nil
	}
	for i, part := range strings.SplitN(cursor, ".", size+1) {
		if n, err := strconv.Atoi(part); i < size && err == nil {
			position[i] = max(n, 0)
		}
	}
	if FormatCursor(mark, position...) != cursor || position[0] >= count {
		return nil, Invalid("cursor がこの呼び出しのものではないか、その後にミラーが更新されています", Issue{"cursor", "使えない値です"}).
			WithHint("cursor を省いて、最初から読み直してください")
	}
	return position, nil
}
