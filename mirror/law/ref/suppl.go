package ref

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// SupplResolver returns a resolver for the 附則 that begins with a document's ith provision. It reads
// neither the 本則 nor a catalog, so it settles only the references to self, under any of its names.
func SupplResolver(doc *law.Document, self *Law, catalog Catalog, i int) *Resolver {
	r := NewResolver(doc, self, catalog)
	r.read = i
	return r
}
