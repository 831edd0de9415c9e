// Package browsertest drives the playground in headless Chromium. It is a module
// of its own, so that the main one needs no browser and its users inherit no driver.
//
// The browser is found on the PATH, or else named by $CHROMIUM.
package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

var (
	chromium context.Context
	siteDir  string
	siteURL  string
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run serves the static site as a plain file host would, from below its root.
func run(m *testing.M) (err error) {
	if siteDir, err = os.MkdirTemp("", "playground"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(siteDir) }()
	build := exec.Command("go", "run", "./cmd/playground", "-out", siteDir)
	build.Dir, build.Stderr = "../../../..", os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building the site: %w", err)
	}
	server := httptest.NewServer(http.StripPrefix("/some/folder", http.FileServer(http.Dir(siteDir))))
	defer server.Close()
	siteURL = server.URL + "/some/folder/"

	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root without it
	})
	if path := os.Getenv("CHROMIUM"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	var quit func()
	chromium, quit = chromedp.NewContext(allocator)
	defer quit()
	if err := chromedp.Do(chromium); err != nil {
		return fmt.Errorf("starting Chromium: %w", err)
	}
	m.Run()
	return nil
}
