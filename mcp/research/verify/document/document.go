// Package document turns a Word, text or Markdown file into the text that is checked for citations,
// and says where in the file each character of that text stands.
package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxBytes is the size of the largest file, and of the XML that a Word file may unpack to.
	MaxBytes = 100 << 20
	// MaxLength is the length of the longest text, in characters.
	MaxLength = 2_000_000
)

// The errors of Read, beside FormatError and EncodingError.
var (
	ErrTooLarge = errors.New("document too large")
	ErrDamaged  = errors.New("damaged Word file")
)

// FormatError is a file of a format that is not read, such as PDF.
type FormatError struct{ Format string }

func (e *FormatError) Error() string { return "unsupported format " + e.Format }

// EncodingError is a text that is not Unicode. Encoding is "" if it is none that is usual in Japan.
type EncodingError struct{ Encoding string }

func (e *EncodingError) Error() string { return "unsupported encoding " + e.Encoding }

// Part is a part of a Word file that is numbered on its own.
type Part string

// The parts. A text file has only a Body.
const (
	Body     Part = ""
	Footnote Part = "footnote"
	Endnote  Part = "endnote"
	Header   Part = "header"
	Footer   Part = "footer"
)

// Position is a place in a file.
type Position struct {
	// Line counts the lines of a text, or the paragraphs of a Word file, from 1. For a note it is the
	// paragraph that refers to the note.
	Line int
	Part Part
	Note int // the number of a footnote or endnote
}

// Document is the text of a file.
type Document struct {
	Text string
	// marks are in the order of the text. Each holds until the next.
	marks []mark
}

type mark struct {
	offset int // in characters
	Position
}

// Position returns where the character at an offset of Text stands in the file.
func (d *Document) Position(offset int) Position {
	after, _ := slices.BinarySearchFunc(d.marks, offset+1, func(m mark, offset int) int { return cmp.Compare(m.offset, offset) })
	if after == 0 {
		return Position{Line: 1}
	}
	return d.marks[after-1].Position
}

// otherFormats are the extensions of documents that may cite laws, but that Read refuses.
var otherFormats = strings.Fields(".pdf .doc .rtf .odt .ods .odp .pages .jtd .xls .xlsx .xlsm .ppt .pptx .html .htm .eml .msg .xdw .zip")

// IsDocument reports whether a file's name is that of a document, be it one that Read refuses. The
// other files of a folder, such as pictures, have no citations to miss.
func IsDocument(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return slices.Contains([]string{".docx", ".docm", ".dotx", ".txt", ".text", ".md", ".markdown"}, extension) ||
		slices.Contains(otherFormats, extension)
}

// Read reads a file. Its name may be "", as that of standard input is.
func Read(name string, file io.Reader) (*Document, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if slices.Contains(otherFormats, extension) {
		return nil, &FormatError{extension}
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxBytes:
		return nil, ErrTooLarge
	case bytes.HasPrefix(data, []byte("%PDF-")):
		return nil, &FormatError{".pdf"}
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		return nil, &FormatError{".rtf"}
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")): // also a .docx with a password
		return nil, &FormatError{".doc"}
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), extension == ".docx":
		return readWord(data)
	}
	return readText(data)
}

func readText(data []byte) (*Document, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", &EncodingError{}, err)
	}
	// ISO-2022-JP, and UTF-16 without its mark, can be valid UTF-8 in which no citation would be seen.
	if !utf8.Valid(decoded) || bytes.Contains(decoded, []byte("\x1b$B")) || bytes.IndexByte(decoded, 0) >= 0 {
		return nil, &EncodingError{encodingName(data)}
	}
	if utf8.RuneCount(decoded) > MaxLength {
		return nil, ErrTooLarge
	}
	d := &Document{Text: string(decoded)}
	offset := 0
	for i, r := range d.Text {
		offset++
		if r == '\n' || r == '\r' && !strings.HasPrefix(d.Text[i:], "\r\n") {
			d.marks = append(d.marks, mark{offset, Position{Line: len(d.marks) + 2}})
		}
	}
	return d, nil
}

// encodingName names the encoding of a text that is refused, for the message.
func encodingName(data []byte) string {
	for _, candidate := range []encoding.Encoding{japanese.ISO2022JP, japanese.EUCJP, japanese.ShiftJIS} {
		decoded, err := candidate.NewDecoder().Bytes(data)
		if err == nil && !bytes.ContainsAny(decoded, "\ufffd\x00") {
			return strings.ReplaceAll(fmt.Sprint(candidate), " ", "_")
		}
	}
	return ""
}
