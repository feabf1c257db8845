package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	wire "github.com/mark3labs/mcp-go/mcp"
)

// readMessage returns the next line that is not blank. Of a line over
// MaxMessageBytes it keeps only the two ends, for requestID.
func readMessage(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const end = 256
	for {
		var chunk []byte
		chunk, err = in.ReadSlice('\n')
		line = append(line, chunk...)
		if len(line) > MaxMessageBytes {
			line, tooLong = append(line[:end], line[len(line)-end:]...), true
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		// PowerShell starts piped text with a byte order mark.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if len(line) > 0 && (err == nil || errors.Is(err, io.EOF)) {
			return line, tooLong, nil
		}
		if err != nil {
			return nil, false, err
		}
		tooLong = false
	}
}

// requestID finds the id before or after the params of a message too long to
// parse. Without it the client could not tell which call was refused, and would
// wait for its time-out.
func requestID(ends []byte) wire.RequestId {
	const (
		id    = `\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`
		other = `\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`
	)
	var found wire.RequestId
	match := regexp.MustCompile(`^\{(?:` + other + `,)*` + id + `,|,` + id + `(?:,` + other + `)*\}$`).FindSubmatch(ends)
	if match == nil || found.UnmarshalJSON(bytes.Join(match[1:], nil)) != nil {
		return wire.RequestId{}
	}
	return found
}
