package prose

// An aside, such as a footnote that was moved into its paragraph, stands between these marks. The laws
// that it names are not what 同法 means after it.
const (
	AsideOpen  = "〘"
	AsideClose = "〙"
)
