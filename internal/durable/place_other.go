//go:build !unix

package durable

// CheckPlace finds nothing here, where only an attempt to write tells.
func CheckPlace(string) error { return nil }
