package usage

import "time"

// Timezone loads the zone that --timezone names, or UTC for none. "Local" is refused: it differs from machine to machine.
func Timezone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, Errorf("--timezone is %q: it must be a name such as America/Chicago or UTC", name)
	}
	return zone, nil
}
