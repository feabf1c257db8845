package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// paragraph is one w:p as it reads once tracked changes are accepted.
type paragraph struct {
	text []byte
	// asides are its notes and text boxes, in order.
	asides []aside
	// end is what parts it from the next paragraph.
	end string
}

// aside is a note or a text box, and where in its paragraph's text it is anchored.
type aside struct {
	at   int
	part Part
	id   string
	box  []*paragraph
}

// wordFile is a .docx that is being read.
type wordFile struct {
	archive *zip.Reader
	// allowance is how many more bytes of XML may be unpacked.
	allowance int64
	notes     map[Part]map[string][]*paragraph
	noteCount map[Part]int

	text   strings.Builder
	length int
	marks  []mark
}

func readWord(data []byte) (*Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	w := &wordFile{archive: archive, allowance: MaxBytes, notes: map[Part]map[string][]*paragraph{}, noteCount: map[Part]int{}}
	if len(w.named("document")) == 0 {
		return nil, &FormatError{".zip"}
	}
	for _, part := range []Part{Footnote, Endnote} {
		for _, name := range w.named(string(part)) {
			if w.notes[part], err = w.parse(name); err != nil {
				return nil, err
			}
		}
	}
	for _, part := range []Part{Body, Header, Footer} {
		if err := w.writePart(part); err != nil {
			return nil, err
		}
	}
	return &Document{Text: w.text.String(), marks: w.marks}, nil
}

// named lists the XML files of one kind. Word may number them: header1.xml, document2.xml.
func (w *wordFile) named(kind string) []string {
	names, _ := fs.Glob(w.archive, "word/"+kind+"*.xml") // the pattern is valid
	return names
}

func (w *wordFile) writePart(part Part) error {
	kind := string(part)
	if part == Body {
		kind = "document"
	}
	for _, name := range w.named(kind) {
		stories, err := w.parse(name)
		if err != nil {
			return err
		}
		for i, p := range stories[""] {
			w.writeParagraph(p, Position{Line: i + 1, Part: part})
		}
	}
	if w.length > MaxLength {
		return ErrTooLarge
	}
	return nil
}

// writeParagraph puts each aside at the end of the sentence that it is anchored in. There it parts no
// citation, and its 同法 still means that sentence's law.
func (w *wordFile) writeParagraph(p *paragraph, at Position) {
	written := 0
	for _, a := range p.asides {
		if a.at > written {
			end := sentenceEnd(p.text, a.at)
			w.write(string(p.text[written:end]), at)
			written = end
		}
		inside, story := at, a.box
		if a.part != Body {
			w.noteCount[a.part]++
			inside.Part, inside.Note, story = a.part, w.noteCount[a.part], w.notes[a.part][a.id]
			delete(w.notes[a.part], a.id) // a note that refers to itself must not be written for ever
		}
		w.write(prose.AsideOpen, inside)
		for _, inner := range story {
			w.writeParagraph(inner, inside)
		}
		w.write(prose.AsideClose, inside)
	}
	w.write(string(p.text[written:])+p.end, at)
}

func sentenceEnd(text []byte, at int) int {
	const stop = "。"
	from := max(0, at-len(stop))
	if i := bytes.Index(text[from:], []byte(stop)); i >= 0 {
		return from + i + len(stop)
	}
	return len(text)
}

func (w *wordFile) write(text string, at Position) {
	if n := len(w.marks); n == 0 || w.marks[n-1].Position != at {
		w.marks = append(w.marks, mark{w.length, at})
	}
	w.text.WriteString(text)
	w.length += utf8.RuneCountInString(text)
}

// parse returns the paragraphs of an XML file, by the id of the note that they are in, or under "".
func (w *wordFile) parse(name string) (map[string][]*paragraph, error) {
	file, err := w.archive.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	defer func() { _ = file.Close() }()
	limited := &io.LimitedReader{R: file, N: w.allowance}
	p := wordParser{decoder: xml.NewDecoder(limited), stories: map[string][]*paragraph{}}
	err = p.run()
	w.allowance = limited.N
	switch {
	case w.allowance <= 0:
		return nil, ErrTooLarge
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%w: %s: %w", ErrDamaged, name, err)
	}
	return p.stories, nil
}

// What stands between paragraphs, and between the cells of a row. The bar is Markdown's, across which
// a law's name and its article are read together.
const (
	paragraphEnd = "\n\n"
	cellEnd      = " | "
)

// maxNesting is how deep text boxes may be inside each other.
const maxNesting = 20

// wordParser reads WordprocessingML. It goes by local names, which the strict and the transitional
// schema share.
type wordParser struct {
	decoder *xml.Decoder
	stories map[string][]*paragraph
	note    string
	// open are the paragraphs that have begun: more than one inside a text box.
	open []*paragraph
	last *paragraph
}

func (p *wordParser) run() error {
	for {
		token, err := p.decoder.Token()
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if err := p.start(element); err != nil {
				return err
			}
		case xml.EndElement:
			p.end(element.Name.Local)
		}
	}
}

func (p *wordParser) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "del", "moveFrom", "rt", "Fallback": // struck text, a ruby reading, a text box's second copy
		return p.decoder.Skip()
	case "footnote", "endnote":
		p.note = attribute(element, "id")
	case "p":
		if len(p.open) == maxNesting {
			return errors.New("text boxes nested too deeply")
		}
		p.open = append(p.open, &paragraph{end: paragraphEnd})
	default:
		if len(p.open) > 0 {
			return p.content(element, p.open[len(p.open)-1])
		}
	}
	return nil
}

// characters are the elements that stand for one character.
var characters = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

func (p *wordParser) content(element xml.StartElement, into *paragraph) error {
	switch name := element.Name.Local; name {
	case "t":
		var text string
		err := p.decoder.DecodeElement(&text, &element)
		into.text = append(into.text, text...)
		return err
	case "pPr":
		var mark struct {
			Deleted *struct{} `xml:"rPr>del"`
		}
		err := p.decoder.DecodeElement(&mark, &element)
		if mark.Deleted != nil {
			into.end = ""
		}
		return err
	case "footnoteReference", "endnoteReference":
		part := Part(strings.TrimSuffix(name, "Reference"))
		into.asides = append(into.asides, aside{at: len(into.text), part: part, id: attribute(element, "id")})
	case "txbxContent":
		into.asides = append(into.asides, aside{at: len(into.text)})
	default:
		into.text = append(into.text, characters[name]...)
	}
	return nil
}

func (p *wordParser) end(name string) {
	switch {
	case name == "p":
		p.last, p.open = p.open[len(p.open)-1], p.open[:len(p.open)-1]
		p.keep(p.last)
	case name == "tc" && p.last != nil:
		p.last.end = cellEnd
	case name == "tr" && p.last != nil:
		p.last.end = paragraphEnd
	}
}

// keep adds a paragraph to the text box that it is in, or else to the note or the body.
func (p *wordParser) keep(done *paragraph) {
	if n := len(p.open); n > 0 && len(p.open[n-1].asides) > 0 {
		asides := p.open[n-1].asides
		asides[len(asides)-1].box = append(asides[len(asides)-1].box, done)
		return
	}
	p.stories[p.note] = append(p.stories[p.note], done)
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
