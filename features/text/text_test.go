package text

import (
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	marks := [...]string{Hashtag: "#", Mention: "@", Symbol: "~"}
	for text, want := range map[string]string{
		"Crash on I-90, Jazzy's café!":            "crash on i 90 jazzys café",
		"@Amy see https://t.co/x… #SpaceNeedle#x": "@amy see LINK #spaceneedle #x",
		"mail me@example.com @ home":              "mail me example com home",
		"'quoted' dogs’ ❄️":                       "quoted dogs ~❄",
		"東京駅で 雨 #渋谷":                              "東京 京駅 駅で 雨 #渋谷",
		"Пробка नमस्ते":                           "пробка नमस्ते",
		"\xff# @":                                 "",
	} {
		var got []string
		for _, token := range new(Analyser).Tokens(text) {
			if token.Kind == Link {
				got = append(got, "LINK")
			} else {
				got = append(got, marks[token.Kind]+token.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestFindVenue(t *testing.T) {
	for text, want := range map[string]string{
		"Lovely evening @ Pike Place Market https://t.co/x": "Pike Place Market",
		"I'm at Blue Grill (Chicago, IL) http://t.co/x":     "Blue Grill",
		"Home again (@ Dewey Hall in Kent, WA) http://t.co": "Dewey Hall",
		"Slurpees (at @shop in Bothell, WA)":                "@shop",
		"Best view! @ Space… https://t.co/x":                "Space",
		"I'm at a loss":                                     "",
		"thanks @amy":                                       "",
	} {
		if venue := FindVenue(text); text[venue.Start:venue.End] != want {
			t.Errorf("%q names %q, want %q", text, text[venue.Start:venue.End], want)
		}
	}
}

func hashes(text string, scheme Scheme) (all []uint64) {
	terms, _ := new(Analyser).Terms(text, scheme)
	for _, term := range terms {
		all = append(all, term.Hash)
	}
	return all
}

func TestTermsThatMeet(t *testing.T) {
	if a, b := hashes("The crashes http://t.co/x", Stems), hashes("CRASHED!", Stems); len(a) != 1 || !slices.Equal(a, b) {
		t.Errorf("stems differ: %v and %v", a, b)
	}
	if tag := hashes("#SpaceNeedle", Phrases)[0]; !slices.Contains(hashes("the Space Needle", Phrases), tag) {
		t.Error("a hashtag does not meet its two words")
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("I'm at X (@ Y in Z) http://t.co/x #東京 @a's ❄️")
	f.Add("(at @")
	f.Fuzz(func(t *testing.T, text string) {
		terms, _ := new(Analyser).Terms(text, Phrases)
		for _, term := range terms {
			if term.Start < 0 || term.Start > term.End || term.End > len(text) {
				t.Fatalf("term at %d:%d of %d bytes", term.Start, term.End, len(text))
			}
		}
	})
}

func TestAHugeTextCostsNoLastingMemory(t *testing.T) {
	var analyser Analyser
	terms, summary := analyser.Terms(strings.Repeat("x", 1<<16)+strings.Repeat(" old pier", 5000), Phrases)
	if len(terms) > 2*maxTokens || summary.Words != 10001 || len(analyser.forms) != 2 {
		t.Errorf("%d terms of %d words, and %d forms remembered", len(terms), summary.Words, len(analyser.forms))
	}
}
