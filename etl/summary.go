package etl

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/merge"
)

// summaryProblems is how many set-aside records a summary lists. The table's folder lists the rest.
const summaryProblems = 20

// Summary accounts for an ingest: Read = New + Repeated + Notices + SetAside.
type Summary struct {
	Table string `json:"table"`
	intake.Report
	merge.Outcome
	noun string
}

func (s *Summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %d read = %d new + %d repeated + %d notices + %d set aside\n", s.noun, s.Read, s.New, s.Repeated, s.Notices, s.SetAside)
	if s.Updated+s.Deleted+s.Scrubbed > 0 {
		fmt.Fprintf(&text, "  rows of the table: %d updated, %d deleted, %d scrubbed of their location\n", s.Updated, s.Deleted, s.Scrubbed)
	}
	if s.Withheld > 0 {
		fmt.Fprintf(&text, "  left out because a notice deletes them: %d\n", s.Withheld)
	}
	if s.Collisions > 0 {
		fmt.Fprintf(&text, "  collisions, where a different row has the same id: %d, kept with a mark after the id, as in %s\n", s.Collisions, s.CollidingIDs[0])
	}
	if s.noun == "crashes" && s.Rows > 0 && s.Points == 0 {
		text.WriteString("  no row has a point, so none can be linked: name columns of degrees with --column lat=NAME --column lon=NAME\n")
	}
	text.WriteString(s.Remarks())
	if s.SetAside > 0 {
		fmt.Fprintf(&text, "  set-aside records are listed in %s\n", filepath.Join(s.Table, merge.ProblemsName))
	}
	switch len(s.Days) {
	case 0:
		fmt.Fprintf(&text, "  no day changed in %s\n", s.Table)
	case 1:
		fmt.Fprintf(&text, "  1 day written to %s: %s\n", s.Table, s.Days[0])
	default:
		fmt.Fprintf(&text, "  %d days written to %s: %s to %s\n", len(s.Days), s.Table, s.Days[0], s.Days[len(s.Days)-1])
	}
	return text.String()
}

// StreamSummary accounts for a stream: Read = Rows + Notices + SetAside.
type StreamSummary struct {
	intake.Report
	noun string
}

func (s *StreamSummary) String() string {
	return fmt.Sprintf("%s: %d read = %d rows + %d notices + %d set aside\n%s", s.noun, s.Read, s.Rows, s.Notices, s.SetAside, s.Remarks())
}
