//go:build !amd64 || purego

package jsonscan

func (m *marks) find(text string) { m.findPortable(text) }
