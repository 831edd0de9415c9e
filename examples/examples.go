// Package examples holds scripts that play the rules of real games. The folders
// beside it are small Go programs that embed the language.
package examples

import "embed"

// Scripts holds the .dice files, at its root. The first line of each is a comment
// that serves as its title. Which scripts there are may change in any release.
//
//go:embed *.dice
var Scripts embed.FS
