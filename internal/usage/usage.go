// Package usage marks errors that the caller mends by calling differently, such as an unknown
// method or an impossible setting. The command exits with 2 on these.
package usage

import (
	"errors"
	"fmt"
)

type wrongCall struct{ error }

func (w wrongCall) Unwrap() error { return w.error }

// Errorf is fmt.Errorf for a wrong call.
func Errorf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

// Is reports whether err is, or wraps, an error made by Errorf.
func Is(err error) bool { return errors.As(err, new(wrongCall)) }
