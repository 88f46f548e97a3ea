package tabular

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tweetloc/tweetloc/internal/usage"
)

// Role is a job that a column can do.
type Role struct {
	Name    string   // as --column takes it
	Aliases []string // the usual names of such a column, as Key gives them, best first
}

// NewRole returns a role with the aliases that white space separates.
func NewRole(name, aliases string) Role { return Role{name, strings.Fields(aliases)} }

// Columns describes the table that a reader wants.
type Columns struct {
	Roles    []Role
	Required []int             // indexes into Roles
	Chosen   map[string]string // the user's own column for a role
	// Headerless, if set, names the columns of delimited text that has no header, given a row, or returns nil.
	Headerless func(row []string) []string
}

// Key returns a column's name without what differs between tools: letter case, spaces and punctuation.
// A leading underscore stays, since a database's own _id is not the record's id.
func Key(name string) string {
	for _, mark := range [...]string{"ï»¿", "ï..", "X.U.FEFF."} { // a byte order mark that pandas or R has misread
		name = strings.TrimPrefix(name, mark)
	}
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	if strings.HasPrefix(name, "_") {
		return "_" + key
	}
	return key
}

// Check returns an error if a column is chosen for a role that does not exist.
func (c Columns) Check() error {
	names := make([]string, len(c.Roles))
	for i, role := range c.Roles {
		names[i] = role.Name
	}
	for _, name := range slices.Sorted(maps.Keys(c.Chosen)) {
		if !slices.Contains(names, name) {
			return usage.Errorf("--column %s=%s: %q is not one of %s", name, c.Chosen[name], name, strings.Join(names, ", "))
		}
	}
	return nil
}

// Binding gives each role's column, or -1.
type Binding []int

// Bind finds each role's column in a header. No column gets two roles.
func (c Columns) Bind(header []string) (Binding, error) {
	keys := make([]string, len(header))
	for i, name := range header {
		keys[i] = Key(name)
	}
	bound := slices.Repeat(Binding{-1}, len(c.Roles))
	for i, role := range c.Roles {
		if name, chosen := c.Chosen[role.Name]; chosen && name != "" {
			if bound[i] = slices.Index(header, name); bound[i] < 0 {
				bound[i] = slices.Index(keys, Key(name))
			}
			if bound[i] < 0 {
				return nil, fmt.Errorf("%w: --column %s=%s names none of the columns, which are %s", ErrNoTable, role.Name, name, list(header))
			}
		}
	}
	for i, role := range c.Roles {
		if _, chosen := c.Chosen[role.Name]; chosen {
			continue
		}
		for _, alias := range role.Aliases {
			if at := slices.Index(keys, alias); at >= 0 && !slices.Contains(bound, at) {
				if slices.Contains(header[at+1:], header[at]) {
					return nil, fmt.Errorf("two columns are named %q: rename one", header[at])
				}
				bound[i] = at
				break
			}
		}
	}
	for _, i := range c.Required {
		if name := c.Roles[i].Name; bound[i] < 0 {
			return nil, fmt.Errorf("%w: no %s column among %s: name it with --column %s=NAME", ErrNoTable, name, list(header), name)
		}
	}
	return bound, nil
}

// Cell returns a role's value in a row as it is, or "".
func (b Binding) Cell(cells []string, role int) string {
	if b[role] < 0 {
		return ""
	}
	return cells[b[role]]
}

// Value returns a cell without the spaces around it, or "" if it is some tool's word for "missing".
func Value(cell string) string {
	switch cell = strings.TrimSpace(cell); cell {
	case "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "None", "null", "NULL", `\N`:
		return ""
	}
	return cell
}

func list(header []string) string {
	const most = 30
	if len(header) > most {
		return fmt.Sprintf("%.40q and %d more", header[:most], len(header)-most)
	}
	return fmt.Sprintf("%.40q", header)
}

// titleRows is how far down a header is looked for.
const titleRows = 30

// findHeader returns the first of the rows that names the most roles, and how many that is.
func (c Columns) findHeader(rows []Row) (at, score int) {
	roleOf := map[string]int{}
	for i, role := range c.Roles {
		for _, alias := range role.Aliases {
			roleOf[alias] = i
		}
		if name := c.Chosen[role.Name]; name != "" {
			roleOf[Key(name)] = i
		}
	}
	for i, row := range rows {
		named := map[int]bool{}
		for _, cell := range row.Cells {
			if role, known := roleOf[Key(cell)]; known {
				named[role] = true
			}
		}
		if len(named) > score {
			at, score = i, len(named)
		}
	}
	return at, score
}

func (c Columns) errNoHeader() error {
	name := c.Roles[c.Required[0]].Name
	return fmt.Errorf("%w: none of the first %d rows is a header that names a %s column: name it with --column %s=NAME, or give --encoding if the text is not UTF-8",
		ErrNoTable, titleRows, name, name)
}

// headerOf trims the names, and drops empty ones from the end.
func headerOf(cells []string) []string {
	header := make([]string, len(cells))
	for i, cell := range cells {
		header[i] = strings.TrimSpace(cell)
	}
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	return header
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// repeats reports whether a row is the header again, as where files were joined.
func repeats(header, cells []string) bool {
	return len(cells) >= len(header) && slices.EqualFunc(header, cells[:len(header)], func(name, cell string) bool {
		return name == strings.Trim(cell, "\ufeff\" ")
	})
}
