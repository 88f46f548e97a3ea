package crashes

import (
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/etl/dates"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

// The roles of columns.
const (
	id = iota
	occurred
	clock
	zone
	lat
	lon
	point
	street
	severity
	issuer
)

var roles = []tabular.Role{
	id: tabular.NewRole("id", `crashrecordid crashid collisionid uniquekey collisionindex accidentindex rdno accidentid crashnumber accidentno accidentnumber
		incidentid reportid reportnumber reportno caseid casenumber crimeid id`),
	occurred: tabular.NewRole("time", `occurredat crashdatetime crashdatecrashtime collisiondatetime accidentdatetime incidentdatetime datetime crashtimestamp starttime crashdate collisiondate
		accidentdate incidentdate occurrencedate occdate dateofcrash dateofaccident fromdate date timestamp localdate reportdate crashtime time`),
	clock:    tabular.NewRole("clock", "crashtime collisiontime accidenttime incidenttime occurrencetime timeofcrash timeofaccident time timeofday"),
	zone:     tabular.NewRole("timezone", "timezone tz"),
	lat:      tabular.NewRole("lat", "lat latitude startlat crashlatitude declat latwgs84 pointy y"),
	lon:      tabular.NewRole("lon", "lon lng long longitude startlng startlon crashlongitude declong longwgs84 pointx x"),
	point:    tabular.NewRole("point", "geometry thegeom geom point wkt coordinates location geolocation geopoint latlon latlng"),
	street:   tabular.NewRole("street", "street streetname onstreetname onstreet roadname road primaryroad crashlocation address"),
	severity: tabular.NewRole("severity", "severity crashseverity collisionseverity legacycollisionseverity accidentseverity mostsevereinjury injuryseverity"),
	issuer:   tabular.NewRole("source", ""),
}

// layout is a publisher's table.
type layout struct {
	source string
	// signs are sets of columns, by their keys. A header that has all of any one set is of this layout.
	signs []string
	zone  string // empty if each row names its own
	order dates.Order
	// refine, if set, words the street or the severity from the columns that cell gives by key.
	refine func(street, severity *string, cell func(keys ...string) string)
}

var layouts = []layout{
	{
		source: "chicago", zone: "America/Chicago", order: dates.MonthFirst,
		signs: []string{"crashdate crashrecordid", "crashdate rdno", "crashdate beatofoccurrence", "crashdate primcontributorycause"},
		refine: func(street, _ *string, cell func(...string) string) {
			*street = strings.TrimSpace(cell("streetdirection") + " " + *street)
		},
	},
	{
		source: "new-york", zone: "America/New_York", order: dates.MonthFirst,
		signs: []string{"crashdate crashtime collisionid", "accidentdate accidenttime collisionid borough", "date time uniquekey",
			"date time collisionid borough", "crashdatecrashtime borough", "crashdate crashtime borough onstreetname"},
		refine: func(street, severity *string, cell func(...string) string) {
			if *street == "" {
				*street = cell("offstreetname", "crossstreetname")
			}
			*street = strings.Join(strings.Fields(*street), " ")
			hurt := func(count string) bool { return strings.Trim(count, "0.,") != "" }
			switch injured := cell("numberofpersonsinjured", "personsinjured", "injuredpersons"); {
			case hurt(cell("numberofpersonskilled", "personskilled", "killedpersons")):
				*severity = "fatal"
			case hurt(injured):
				*severity = "injury"
			case injured != "":
				*severity = "no injury"
			}
		},
	},
	{
		source: "stats19", zone: "Europe/London", order: dates.DayFirst,
		signs: []string{"accidentindex date", "accidentindex accidentdate", "accidentindex datetime", "collisionindex date", "collisionindex datetime",
			"policeforce date locationeastingosgr"},
		refine: func(_, severity *string, _ func(...string) string) {
			if at := slices.Index([]string{"1", "2", "3"}, strings.TrimSuffix(*severity, ".0")); at >= 0 {
				*severity = []string{"fatal", "serious", "slight"}[at]
			}
		},
	},
	{source: "us-accidents", order: dates.MonthFirst, signs: []string{"starttime startlat startlng"}},
}

// layoutOf returns the layout that has the given columns, or the zero layout.
func layoutOf(columnOf map[string]int) layout {
	missing := func(key string) bool { _, found := columnOf[key]; return !found }
	for _, known := range layouts {
		for _, sign := range known.signs {
			if !slices.ContainsFunc(strings.Fields(sign), missing) {
				return known
			}
		}
	}
	return layout{}
}
