package main

import "errors"

func runRepl(*request) error { return errors.New("the REPL is not available") }
