// Chat is the core of a chat bot that rolls dice for strangers. It answers each
// line of standard input that starts with /roll or /odds:
//
//	/roll 4d6kh3 + 2
//	/roll 3d{rune}
//	/odds 5d6 has yahtzee
package main

import (
	"bufio"
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"

	"github.com/dice/dice/runtime"
)

func main() {
	log.SetFlags(0)
	// Players who see many rolls still cannot predict the next.
	var seed [32]byte
	cryptorand.Read(seed[:])
	if err := run(context.Background(), runtime.NewSourceRoller(rand.NewChaCha8(seed)), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, roller *runtime.Roller, in io.Reader, out io.Writer) error {
	b, err := newBot(roller)
	if err != nil {
		return err
	}
	messages := bufio.NewScanner(in)
	for messages.Scan() {
		reply := b.reply(ctx, messages.Text())
		if reply == "" {
			continue
		}
		if _, err := fmt.Fprintln(out, reply); err != nil {
			return err
		}
	}
	return messages.Err()
}
