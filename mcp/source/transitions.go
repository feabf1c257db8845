package source

import "github.com/houki-egov/houki-egov-mcp/mirror/law/transition"

// TransitionalRules returns the rules in a text's 附則, and perhaps others of its law, by transition.Key.
// They come from the mirror's table where that describes the text, and else from reading the 附則.
func (s *Session) TransitionalRules(text *Text) (map[uint64]transition.Rule, error) {
	if text.Origin == FromMirror && s.Mirror.Record.TransitionsAreCurrent() {
		stored, err := s.Mirror.store.Transitions(text.Identity.ID)
		return stored.ByKey, err
	}
	reader := transition.NewReader()
	return reader.Rules, reader.Read(text.Document, text.Revision.RefLaw())
}
