//go:build !amd64 || purego

package jsonscan

func (p *Parser) buildQuickly() bool { return false }

func (m *marks) find(text string) { m.findPortable(text) }
