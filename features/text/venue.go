package text

import "strings"

// Venue is the place that a cross-posting app named in a text, at text[Start:End].
type Venue struct {
	Start, End int
	CheckIn    bool // in Foursquare's wording: "I'm at X" or "(@ X)"
}

// Found reports whether the text names a venue.
func (v Venue) Found() bool { return v.End > v.Start }

func (v Venue) holds(token Token) bool { return v.Start <= token.Start && token.Start < v.End }

var (
	// nameEnds follow the name in any app's wording.
	nameEnds = []string{" http", "…", "...", "\n"}
	// checkInEnds start the town, the company or the aside that Foursquare adds.
	checkInEnds = []string{")", " (", " in ", " w/ ", " for ", " - @", " [pic]"}
)

// FindVenue finds the name in "I'm at X", "(@ X)", "(at @X)" or "@ X".
func FindVenue(text string) Venue {
	const checkIn, tag, aside = "I'm at ", "@ ", "(at "
	var venue Venue
	switch at := strings.LastIndex(text, tag); {
	case strings.HasPrefix(text, checkIn) && strings.Contains(text, " http"):
		venue = Venue{Start: len(checkIn), CheckIn: true}
	case at == 0 || at > 0 && strings.IndexByte(" \n(", text[at-1]) >= 0:
		venue = Venue{Start: at + len(tag), CheckIn: at > 0 && text[at-1] == '('}
	case strings.Contains(text, aside+"@"):
		venue = Venue{Start: strings.LastIndex(text, aside+"@") + len(aside), CheckIn: true}
	default:
		return Venue{}
	}
	name := cutAtAny(text[venue.Start:], nameEnds)
	if venue.CheckIn {
		name = cutAtAny(name, checkInEnds)
	}
	venue.End = venue.Start + len(strings.TrimRight(name, " "))
	return venue
}

func cutAtAny(text string, ends []string) string {
	for _, end := range ends {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}
