package text

import "strings"

// stopWords are English function words, spelt without apostrophes as tokens are.
var stopWords = setOf(`
	a an the this that these those some any each all both no not nor such
	i me my we us our you your he him his she her it its they them their
	im ive youre hes shes thats theyre dont doesnt didnt isnt cant wont
	what which who whom when where why how there here then than
	am is are was were be been being have has had do does did will would can could should
	and but or if because as so too very just
	of at by for with about into to from in on`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
