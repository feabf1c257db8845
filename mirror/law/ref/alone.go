package ref

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// Alone analyses the ith provision without reading any other. It knows no law but self, so it settles
// the references within that law, and gives only the numbers of the rest.
func Alone(doc *law.Document, self *Law, i int) (*Analysis, error) {
	r := NewResolver(doc, self, noLaws)
	err := r.analyse(i)
	return &r.reader.Analysis, err
}

var noLaws = NewLaws(nil)
