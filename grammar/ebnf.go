package grammar

// EBNF returns the grammar, one rule to a line, followed by what its tokens
// are. It leaves out the precedence of operators and the refusals.
func EBNF() string { return fullParser().String() + "\n\n" + legend }

const legend = `(* Tokens. A comma may also follow the last item in brackets.
   <end>        ";" or a line end that ends a statement; between arms, "," or a line end
   <operator>   or and == != < <= > >= in has .. + - * / % x ^
   <prefix>     not + -, or a comparison with no left side: >=
   <assign>     = += -=
   <number>     12  1.5
   <name>       bonus
   <constant>   true false face
   <die>        d  d20  d%  dF
   <dice>       a <number> and a <die>: 3d6
   <modifier>   r1  !  !>=5  kh3  c>=7; or without its argument, before one in parentheses: kh
   <label>      [fire]
   <text>       "miss"
   <textstart>  "a{      <textmiddle>  }b{      <textend>  }c"
*)
`
