package tools

import "github.com/houki-egov/houki-egov-mcp/mcp"

// partedList is a list whose items are costly to make, and may each be longer than a page.
type partedList[P any] struct {
	mark  string // stands for the list's content, as in mcp.Paged
	count int
	// parts makes the ith item, in one or more parts that each fit on a page.
	parts func(i int) ([]P, error)
	// chars is the most characters of parts that a page takes.
	chars int
}

// pageOfParts is mcp.Paged for a partedList. It makes only the items that the page needs.
func pageOfParts[P, R any](list partedList[P], cursor string, answer func(parts []P, nextCursor string) R) (R, error) {
	var none R
	start, err := mcp.ParseCursor(cursor, []byte(list.mark), list.count, 2)
	if err != nil {
		return none, err
	}
	var parts []P
	var cursors []string // of each part
	fitting, chars := 0, 0
	for i, skip := start[0], start[1]; i < list.count && fitting == len(parts); i, skip = i+1, 0 {
		made, err := list.parts(i)
		if err != nil {
			return none, err
		}
		for n := skip; n < len(made) && fitting == len(parts); n++ {
			chars += mcp.Chars(made[n])
			if chars <= list.chars || parts == nil {
				fitting++
			}
			parts = append(parts, made[n])
			cursors = append(cursors, mcp.FormatCursor([]byte(list.mark), i, n))
		}
	}
	cursors = append(cursors, "")
	return mcp.Fit(fitting, func(count int) (R, error) { return answer(parts[:count], cursors[count]), nil })
}

// pageFooter ends a page on the command line with its notices, and with how to go on.
func pageFooter(notices []notice, nextCursor string) string {
	var footer string
	for _, n := range notices {
		footer += "注意: " + n.Message + "\n"
	}
	if nextCursor != "" {
		footer += "続き: cursor=" + nextCursor + "\n"
	}
	return footer
}
