package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The TOML library names Go's types, which mean nothing to the file's author.
var (
	mismatch  = regexp.MustCompile(`^cannot decode TOML .* of type \*?(.*)$`)
	tomlTypes = map[string]string{
		"string": "text in quotes", "[]string": `a list such as ["a", "b"]`, "bool": "true or false",
		"float64": "a number without quotes", "int": "a whole number without quotes", "uint64": "a whole number without quotes",
	}
)

func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %s (docs/config.md lists the keys)", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		cause := strings.TrimPrefix(wrong.Error(), "toml: ")
		if goType := mismatch.FindStringSubmatch(cause); goType != nil {
			cause = fmt.Sprintf("%s must be %s", strings.Join(wrong.Key(), "."), cmp.Or(tomlTypes[goType[1]], "a section or table of keys"))
		}
		return fmt.Errorf("line %d: %s", line, cause)
	}
	return err
}

// inSection tells how an error that names a command's flags applies to the config.
func inSection(section string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	flag := flagName.FindString(err.Error())
	switch {
	case flag == "" || flag == "--model" || flag == "--promote":
		return err
	case flag == "--out":
		return fmt.Errorf("%w; in the config, that is out", err)
	case flag == "--column" && section == "locator":
		section = "ingest.tweets"
	}
	key := cmp.Or(pluralKeys[flag], strings.ReplaceAll(flag[2:], "-", "_"))
	return fmt.Errorf("%w (in the config, %s is %s under [%s])", err, flag, key, section)
}

var (
	flagName   = regexp.MustCompile(`--[a-z][a-z-]+`)
	pluralKeys = map[string]string{"--column": "columns", "--centre": "centres", "--not-centre": "not_centres"}
)
