package grammar

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the grammar in the manual")

func TestLegendExplainsEveryToken(t *testing.T) {
	for _, rest := range strings.Split(fullParser().String(), "<")[1:] {
		if token, _, _ := strings.Cut(rest, ">"); !strings.Contains(legend, "<"+token+">") {
			t.Errorf("<%s> is not explained", token)
		}
	}
}

func TestManualHasTheGrammar(t *testing.T) {
	const path, opening = "../docs/language.md", "```ebnf\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), opening)
	if !found {
		t.Fatal("the manual has no ebnf block")
	}
	have, after, _ := strings.Cut(rest, "```")
	want := wrappedRules() + "\n" + legend
	if *update {
		if err := os.WriteFile(path, []byte(before+opening+want+"```"+after), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(have, want); diff != "" {
		t.Errorf("%s is out of date; go test ./grammar -update rewrites it (-have +want):\n%s", path, diff)
	}
}

// wrappedRules returns the parser's rules in 80 columns, where :help must fit them.
func wrappedRules() (text string) {
	for rule := range strings.Lines(fullParser().String()) {
		name, body, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), " ."), " = ")
		line := name + " ="
		for word := range strings.FieldsSeq(body) {
			if len(line+" "+word+" .") > 80 {
				text, line = text+line+"\n", strings.Repeat(" ", len(name+" ="))
			}
			line += " " + word
		}
		text += line + " .\n"
	}
	return text
}

const legend = `(* Tokens. A comma may also follow the last item in brackets.
   <end>        ";" or a line end that ends a statement; between arms, "," or a
                line end
   <operator>   or and == != < <= > >= in has .. + - * / % x ^
   <prefix>     not + -, or a comparison with no left side: >=
   <assign>     = += -=
   <number>     12  1.5
   <name>       bonus
   <constant>   true false face
   <die>        d  d20  d%  dF
   <dice>       a <number> and a <die>: 3d6
   <modifier>   r1  !  !>=5  kh3  c>=7; or without its argument, before one in
                parentheses: kh
   <label>      [fire]
   <text>       "miss"
   <textstart>  "a{      <textmiddle>  }b{      <textend>  }c"
*)
`
