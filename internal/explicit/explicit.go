// Package explicit refuses a setting that is given as 0 or as nothing. In Go the zero value stands for the default,
// so "--radius 0", or "--events $UNSET" in a script, would otherwise pass as if it had not been written.
package explicit

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tweetloc/tweetloc/internal/usage"
)

// zeroIsMeant names the settings for which 0 does what it says. So it does for any that is a pointer.
var zeroIsMeant = []string{"seed", "l2", "vote", "kernel", "margin", "threads"}

// Flags checks the flags of a command line.
func Flags(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil {
			continue
		}
		text, isText := flag.Target.Interface().(string)
		if texts, _ := flag.Target.Interface().([]string); isText && text == "" || slices.Contains(texts, "") {
			return usage.Errorf("--%s is empty: give it a value", flag.Name)
		}
		if isMistakenZero(flag.Name, flag.Target) {
			return zeroError("--" + flag.Name)
		}
	}
	return nil
}

// Keys checks a TOML document, given both as a map and as the struct that it was decoded into.
func Keys(written map[string]any, decoded any) error {
	return keys("", written, reflect.Indirect(reflect.ValueOf(decoded)))
}

func keys(prefix string, written map[string]any, section reflect.Value) error {
	for _, key := range slices.Sorted(maps.Keys(written)) {
		for _, field := range reflect.VisibleFields(section.Type()) {
			if !strings.EqualFold(field.Tag.Get("toml"), key) {
				continue
			}
			value := section.FieldByIndex(field.Index)
			if inner, isTable := written[key].(map[string]any); isTable && value.Kind() == reflect.Struct {
				if err := keys(prefix+key+".", inner, value); err != nil {
					return err
				}
			} else if isMistakenZero(field.Tag.Get("toml"), value) {
				return zeroError(prefix + key)
			}
		}
	}
	return nil
}

func isMistakenZero(name string, value reflect.Value) bool {
	return (value.CanInt() && value.Int() == 0 || value.CanFloat() && value.Float() == 0) && !slices.Contains(zeroIsMeant, name)
}

func zeroError(name string) error {
	return usage.Errorf("%s is 0: it must be above 0, or left out for the default", name)
}
