package locators

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// provinces are those that apps put after a town's name in place of its country.
const provinces = `alabama,alaska,arizona,arkansas,california,colorado,connecticut,delaware,district of columbia,florida,georgia,` +
	`hawaii,idaho,illinois,indiana,iowa,kansas,kentucky,louisiana,maine,maryland,massachusetts,michigan,minnesota,mississippi,` +
	`missouri,montana,nebraska,nevada,new hampshire,new jersey,new mexico,new york,north carolina,north dakota,ohio,oklahoma,oregon,` +
	`pennsylvania,rhode island,south carolina,south dakota,tennessee,texas,utah,vermont,virginia,washington,west virginia,wisconsin,wyoming,` +
	`alberta,british columbia,manitoba,new brunswick,newfoundland and labrador,nova scotia,ontario,prince edward island,quebec,saskatchewan,` +
	`new south wales,queensland,south australia,tasmania,victoria,western australia,england,scotland,wales,northern ireland,uk,usa`

// regions holds the provinces and the English names of all countries.
var regions = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.SplitSeq(provinces, ",") {
		names[name] = true
	}
	for letters := range 26 * 26 {
		if region, err := language.ParseRegion(string([]byte{'A' + byte(letters/26), 'A' + byte(letters%26)})); err == nil && region.IsCountry() {
			names[strings.ToLower(display.English.Regions().Name(region))] = true
		}
	}
	delete(names, "") // of the codes that have no name
	return names
})

var (
	venueWord = regexp.MustCompile(`(?i)\d|\b(airport|arena|bar|bridge|cafe|center|centre|church|club|college|hall|hospital|hotel|mall|market|museum|restaurant|school|square|stadium|station|street|theater|theatre|tower|university|zoo)\b`)
	// townInAdvert is how job boards name the town at whose centre they put their point.
	townInAdvert = regexp.MustCompile(`(?:#|\bin )([A-Z][A-Za-z]+(?: [A-Z][a-z]+)?, (?:[A-Z]{2}|([A-Z][a-z]+(?: [A-Z][a-z]+)?)))\b`)
)

// townNames holds names in lower case: true for those that the tweets' own places give as towns or regions,
// or many tags such as "Seattle, Washington" do, and false for those that only a few tags do.
type townNames map[string]bool

func knownTowns(tweets []table.Tweet) townNames {
	towns, seen, tagged := townNames{}, map[string]bool{}, map[string]int{}
	for i := range tweets {
		if place := tweets[i].Place; locator.IsTown(place) && !seen[place.Name] {
			seen[place.Name] = true
			for part := range strings.SplitSeq(strings.ToLower(place.Name), ", ") {
				towns[part] = true
			}
		}
		if head, region, _ := strings.Cut(strings.ToLower(venueName(&tweets[i])), ", "); regions()[region] && !venueWord.MatchString(head) {
			tagged[head]++
		}
	}
	for head, count := range tagged {
		if _, known := towns[head]; !known && count >= fewVoices {
			towns[head] = count >= manyVoices
		}
	}
	return towns
}

// namesTown reports whether a tag at a point is a town's name, such as "Houston, Texas", and not a venue's.
func (towns townNames) namesTown(tag string, point geo.Point) bool {
	head, rest, twoParts := strings.Cut(strings.ToLower(tag), ", ")
	switch {
	case head == "":
		return false
	case towns[head]:
		return true
	case !twoParts || strings.Count(head, " ") > 2 || venueWord.MatchString(head):
		return false
	}
	region, _, _ := strings.Cut(rest, ", ")
	// Gazetteers give towns four decimals; a venue's point has more. "Ballard, Seattle" is only part of a town.
	coarse := math.Abs(point.Lat*1e4-math.Round(point.Lat*1e4))+math.Abs(point.Lon*1e4-math.Round(point.Lon*1e4)) < 1e-3
	_, inTown := towns[region]
	return regions()[region] || coarse && !inTown
}

// advertisedTown finds such as "#Houston, TX" or "in London, England".
func advertisedTown(text string) string {
	if found := townInAdvert.FindStringSubmatch(text); found != nil && (found[2] == "" || regions()[strings.ToLower(found[2])]) {
		return found[1]
	}
	return ""
}
