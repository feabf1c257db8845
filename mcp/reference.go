package mcp

import (
	"fmt"
	"strings"
)

const referenceIntro = `# Tools

<!-- Generated from the tools' schemas. Change those, not this page. -->

Descriptions are in Japanese, as ` + "`tools/list`" + ` gives them. ` + "`HOUKI_EGOV_TOOLS=core`" + ` serves only the core
tools, which the TypeScript server also has. [Errors](errors.md) describes what a failed call returns.

| Tool | Title | Core |
|---|---|---|
`

// Reference renders the Markdown page that documents the tools and their arguments.
func Reference(all []Tool) string {
	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, t := range all {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s |\n", t.Name, cell(t.Title), yes(t.Core))
	}
	for _, t := range all {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", t.Name, t.Description)
		page.WriteString("| Argument | Type | Required | Default | Description |\n|---|---|---|---|---|\n")
		writeRows(&page, "", t.Schema)
	}
	return page.String()
}

func writeRows(page *strings.Builder, prefix string, schema Schema) {
	for _, p := range schema {
		var fallback string
		if p.Default != nil {
			fallback = fmt.Sprintf("`%v`", p.Default)
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s | %s |\n", prefix, p.Name, typeName(p), yes(p.IsRequired), fallback, cell(p.Description))
		if p.Item != nil {
			writeRows(page, prefix+p.Name+"[].", p.Item.Fields)
		}
	}
}

func typeName(p Param) string {
	switch p.Kind {
	case KindDate:
		return "date, `YYYY-MM-DD`"
	case KindBoolean:
		return "boolean"
	case KindNumberOrString:
		return "number or string"
	case KindInteger:
		if p.Max == 0 {
			return fmt.Sprintf("integer, %d or more", p.Min)
		}
		return fmt.Sprintf("integer, %d to %d", p.Min, p.Max)
	case KindArray:
		return fmt.Sprintf("array (%d to %d) of %s", p.Min, p.Max, typeName(*p.Item))
	case KindObject:
		return "object"
	default:
		if p.Enum != nil {
			return "`" + strings.Join(p.Enum, "`, `") + "`"
		}
		return fmt.Sprintf("string, up to %d characters", p.Max)
	}
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;").Replace(text)
}

func yes(b bool) string {
	if b {
		return "yes"
	}
	return ""
}
