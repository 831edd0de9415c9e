//go:build !amd64 || purego

package poly

func fastest() kernels { return portable }
