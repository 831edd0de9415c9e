// Package docs holds the pages of the manual that the REPL shows under :help.
package docs

import _ "embed" // for the pages

var (
	//go:embed language.md
	language string
	//go:embed repl.md
	repl string
)

// Manual returns the pages on the language and on the REPL, one after the other,
// in Markdown. Their wording and their sections may change in any release.
func Manual() string { return language + "\n" + repl }
