//go:build !unix

package files

import (
	"io/fs"
	"os"
)

func standsFor(*os.File, fs.FileInfo) bool { return true }
