package jsonscan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var seeds = []string{
	`{"id":1234567890123456789012345678901234567890,"a":[true,false,null,-0.5,0,{},[],[[1]]],"text":"x\"y\\\/\n\u00e9\ud83d\ude00\ud83d","z":{"k":10.25}}`,
	"{ \"a\" : [ 1 , 2e-3 ] ,\r\n\t\"b\\u0041\" : { } , \"" + strings.Repeat(`\\`, 70) + `":"` + strings.Repeat(`\"`, 70) + `"}`,
	`{"a":["","","","","","","","","","","","","","","","","","","","","","","","","","",""],"b":01}`, `"text"`, `12`, `{"a":1}{"b":2}`, "",
}

// plain converts a value to what encoding/json makes of it.
func plain(v Value) any {
	switch v.Kind() {
	case Array:
		list := []any{}
		for item := range v.Items() {
			list = append(list, plain(item))
		}
		return list
	case Object:
		members := map[string]any{}
		for member := range v.Items() {
			members[member.Key()] = plain(member)
		}
		return members
	case String:
		return v.Text()
	case Literal:
		if v.Text() == "true" || v.Text() == "false" {
			return v.Text() == "true"
		}
		return json.Number(v.Text())
	}
	return nil
}

func compareWithStandardLibrary(t *testing.T, p *Parser, text string) {
	t.Helper()
	decoder, want, valid := json.NewDecoder(strings.NewReader(text)), []any{}, true
	decoder.UseNumber()
	for valid {
		var value any
		err := decoder.Decode(&value)
		if err == io.EOF {
			break
		}
		_, isObject := value.(map[string]any)
		valid, want = err == nil && (isObject || len(want) == 0), append(want, value)
	}
	got, err := p.Parse(text)
	if valid = valid && len(want) > 0; valid != (err == nil) && !errors.Is(err, errTooDeep) {
		t.Fatalf("%q: got error %v, but encoding/json finds it valid: %v", text, err, valid)
	}
	if err == nil && utf8.ValidString(text) && !reflect.DeepEqual(plain(got), any(want)) {
		t.Fatalf("%q: got %v, want %v", text, plain(got), want)
	}
}

// mutations visits the seeds with a few bytes changed.
func mutations(count int, visit func(text string)) {
	const alphabet = "{}[]\":,\\/ \n\x01u0179.-etfn\xc3"
	chance := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		text := seeds[i%3]
		for range chance.IntN(3) {
			at, c := chance.IntN(len(text)), chance.IntN(len(alphabet))
			text = text[:at] + alphabet[c:c+chance.IntN(2)] + text[at+chance.IntN(2):]
		}
		visit(text)
	}
}

func TestParseAgreesWithStandardLibrary(t *testing.T) {
	var p Parser
	mutations(40_000, func(text string) { compareWithStandardLibrary(t, &p, text) })
}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var p Parser
		for range 2 { // the second time, there is room for the quick way
			compareWithStandardLibrary(t, &p, text)
		}
	})
}

func TestNestingLimit(t *testing.T) {
	var p Parser
	for _, depth := range []int{maxDepth, maxDepth, maxDepth + 1} {
		_, err := p.Parse(strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth))
		if (err != nil) != (depth > maxDepth) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func records(text string) (found []string, err error) {
	for chunk, err := range Chunks(strings.NewReader(text), []string{"features"}) {
		if err != nil {
			return nil, err
		}
		for r := range chunk.Records() {
			found = append(found, fmt.Sprintf("%d:%s", r.Line, strings.Join(strings.Fields(r.Text), "")))
		}
		chunk.Release()
	}
	return found, nil
}

func TestChunksFindRecordsInEveryLayout(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1}\r\n\r\n{\"b\":2}\n{\"c\"":                                       `1:{"a":1} 2: 3:{"b":2} 4:{"c"`,
		"rn\":1}\n{\"b\":2}\n":                                                     `1:rn":1} 2:{"b":2}`,
		"{\"a\":\n{\"b\":2}\n{\"c\":3}\n":                                          `1:{"a": 2:{"b":2} 3:{"c":3}`,
		`{"a":"}\""}{"b":[2]}`:                                                     `1:{"a":"}\""} 1:{"b":[2]}`,
		"[{\"a\":1},\n{\"b\":2}]\n[{}]":                                            `1:{"a":1} 2:{"b":2} 3:{}`,
		"{\n \"a\": [\n{\"x\":1}\n]\n}\n{\n \"b\": 2\n}":                           `1:{"a":[{"x":1}]} 6:{"b":2}`,
		"window.YTD.tweets.part0 = [ {\n\"a\":1\n}, {\"b\":2} ];":                  `1:{"a":1} 3:{"b":2}`,
		"{\"n\":[1],\"features\": [\n{\"a\":1}\n,{\"b\":2}],\"bbox\":[1,2]}\n":     `2:{"a":1} 3:{"b":2}`,
		"{\"type\":\"x\",\"features\":[{\"a\":1}\n,{\"b\":2}\n,{\"c\":3}\n]}\n\n ": `1:{"a":1} 2:{"b":2} 3:{"c":3}`,
	} {
		if got, err := records(text); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func TestChunksCarryRecordsOver(t *testing.T) {
	small, large := `{"a":"`+strings.Repeat("x", 999)+`"}`, `{"a":"`+strings.Repeat("x", 3*chunkBytes)+`"}`
	all := slices.Concat([]string{large}, slices.Repeat([]string{small}, 1200), []string{large, small})
	for _, text := range []string{strings.Join(all, "\n"), `{"features":[` + strings.Join(all, ",\n") + "]}"} {
		got, err := records(text)
		if err != nil || len(got) != len(all) {
			t.Fatalf("got %d records, %v", len(got), err)
		}
		for i, want := range all {
			if got[i] != fmt.Sprintf("%d:%s", i+1, want) {
				t.Fatalf("record %d is wrong", i)
			}
		}
	}
}

func TestChunksRefuse(t *testing.T) {
	for text, want := range map[string]string{
		`[{"a":1},{"b":2}`:      "cut short",
		`{"features":[{"a":1}]`: "cut short",
		"{}\n{}\n" + strings.Repeat("x", MaxRecordBytes+chunkBytes*20): "line 3: a record is longer than the limit of 16 MiB",
	} {
		if _, err := records(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
