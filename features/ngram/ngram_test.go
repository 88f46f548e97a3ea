package ngram_test

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/tweetloc/tweetloc/features/ngram"
)

func termsOf(scheme ngram.Scheme, text string) []string {
	return ngram.Learn(scheme, []string{text}, 1).Terms()
}

func TestTerms(t *testing.T) {
	for _, test := range []struct {
		scheme     ngram.Scheme
		text, want string
	}{
		{ngram.Grams, "It's I-94", "00|i|i 00|its|its i|~<00>|~<its|~its>"},
		{ngram.Grams, "@Bob_1 http://t.co/x", "<link>|<mention>|<mention> <link>"},
		{ngram.Grams, "交通事故", "事|事 故|交|交 通|故|通|通 事"},
		{ngram.Grams, "ДТП", "~<дтп|~дтп>|дтп"},
		{ngram.Grams, "รถชน", "~<รถช|~ถชน>|~รถชน|รถชน"},
		{ngram.Stems, "The cars crashed, @Bob #Crashes http://t.co/x", "#crashes|<mention>|car|crash"},
	} {
		if got := strings.Join(termsOf(test.scheme, test.text), "|"); got != test.want {
			t.Errorf("%q gives %s, want %s", test.text, got, test.want)
		}
	}
}

// The published pattern is the reference for the hand-written splitter.
func FuzzGramsFollowThePattern(f *testing.F) {
	for _, seed := range []string{"RT @a_1: 2-car crash… https://t.co/x…é", "e\u0301 \u0301 ٣ 事故だー🚗\ufe0f ~ ~~~~~ @ @é", "a\xffb\u00a0\u200dhttp://İ"} {
		f.Add(seed)
	}
	pattern := regexp.MustCompile(ngram.WordPattern)
	f.Fuzz(func(t *testing.T, text string) {
		folded := strings.Map(unicode.ToLower, strings.NewReplacer("'", "", "’", "").Replace(string([]rune(text))))
		var want []string
		previous := ""
		for _, match := range pattern.FindAllStringSubmatch(regexp.MustCompile(`\p{Nd}`).ReplaceAllString(folded, "0"), -1) {
			word := match[0]
			if match[1] != "" {
				word = "<link>"
			} else if match[2] != "" {
				word = "<mention>"
			}
			if want = append(want, word); previous != "" {
				want = append(want, previous+" "+word)
			}
			previous = word
			for letters := []rune("<" + match[3] + ">"); len(letters) >= 4; letters = letters[1:] {
				want = append(want, "~"+string(letters[:4]))
			}
		}
		slices.Sort(want)
		if got := termsOf(ngram.Grams, text); !slices.Equal(got, slices.Compact(want)) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	})
}

func TestTFIDFFollowsTheFormula(t *testing.T) {
	texts := []string{"car car crash", "car crash rare", "car"}
	vocabulary := ngram.Learn(ngram.Stems, texts, 2)
	counts := vocabulary.CountAll(texts)
	got := ngram.TFIDF(counts).ApplyAll(counts).Rows[0]
	crash := 1 + math.Log(4.0/3)
	for i, want := range []float64{2, crash} {
		if want /= math.Hypot(2, crash); counts.Width != 2 || math.Abs(float64(got[i].Value)-want) > 1e-6 {
			t.Errorf("%s is %v of %d terms, want %v of 2", vocabulary.Terms()[i], got[i].Value, counts.Width, want)
		}
	}
}

func TestGistIsSharedByCopiesOnly(t *testing.T) {
	original := ngram.Gist("Crash on Main St http://t.co/a")
	if copied := ngram.Gist("RT @news: crash on Main St… http://t.co/b"); copied != original {
		t.Errorf("a retweet gives %q, want %q", copied, original)
	}
	if ngram.Gist("Crash on Elm St") == original || ngram.Gist("事故") == ngram.Gist("天気") {
		t.Error("different texts share a gist")
	}
}
