// Playground builds the browser playground, and serves it on this machine or
// writes it out as a static site. Run it from within a clone of the repository.
//
// Usage:
//
//	go run ./cmd/playground [-port N]
//	go run ./cmd/playground -out DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"

	"github.com/dice/dice/cmd/playground/internal/site"
)

func main() {
	port := flag.Int("port", 8620, "serve on this `port` of 127.0.0.1; 0 picks a free one")
	out := flag.String("out", "", "write the site to this `folder`, and do not serve it")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "playground: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*port, *out); err != nil {
		fmt.Fprintln(os.Stderr, "playground:", err)
		os.Exit(1)
	}
}

func run(port int, out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	page, err := site.Build(ctx)
	if err != nil {
		return err
	}
	if out != "" {
		return page.Write(out)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; choose another with -port", err)
	}
	fmt.Printf("The playground is at http://%s/ until you press Ctrl-C.\n", listener.Addr())
	return page.Serve(ctx, listener)
}
