//go:build !(aix || darwin || dragonfly || freebsd || linux || netbsd || openbsd || solaris || windows)

package repl

// openEditor returns nil: readline does not build for this system.
func (*session) openEditor() console { return nil }
