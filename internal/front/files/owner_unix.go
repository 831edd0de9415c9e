//go:build unix

package files

import (
	"io/fs"
	"os"
	"syscall"
)

// standsFor gives a new file the owner of an old one, and reports whether it can then
// take that one's place.
func standsFor(file *os.File, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink == 1 && file.Chown(int(stat.Uid), int(stat.Gid)) == nil
}
