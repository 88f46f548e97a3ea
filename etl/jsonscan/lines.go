package jsonscan

import "strings"

// IsLines reports whether a file that starts with head is JSON lines as it lies on the disk,
// so that it may be cut before any line that starts an object, and each piece read on its own.
func IsLines(head string) bool {
	head = strings.TrimPrefix(head, "\ufeff")
	first, _, _ := strings.Cut(head, "\n")
	// Compression, archives and UTF-16 all show in a control character.
	if isJSON, _ := Detect(head); !isJSON || strings.ContainsFunc(first, func(r rune) bool { return r < ' ' && !isSpace(byte(r)) }) {
		return false
	}
	return chooseCut(head, false, nil) == lineCutter{}
}
