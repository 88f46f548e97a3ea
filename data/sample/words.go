package sample

import "strings"

func list(items string) []string { return strings.Split(items, "|") }

var (
	nameStarts  = list("Al|Bran|Cor|Dun|El|Fen|Gar|Hol|Ing|Jor|Kel|Lin|Mar|Nor|Os|Pem|Quin|Ros|Sal|Tor|Ul|Ver|Wil|Yar")
	nameMiddles = list("|a|e|i|o|en|er|ing|is|ow")
	nameEnds    = list("by|dale|ford|gate|ham|ley|mont|rick|ston|ton|wick|worth")
	areaEndings = list(" Heights| Village| Square| Hill| Flats")
	apps        = list("Twitter for iPhone|Twitter for iPhone|Twitter for Android|Twitter Web App")
)

// trade is a kind of venue, with what people do there.
type trade struct {
	noun   string
	things []string
}

var trades = []trade{
	{"Cafe", list("a flat white|cold brew|pancakes|a quiet table|fresh croissants|brunch")},
	{"Tavern", list("trivia night|a pint|happy hour|wings|darts|karaoke")},
	{"Park", list("a picnic|a long walk|the sunset|frisbee|the ducks|a morning run")},
	{"Stadium", list("the ninth inning|great seats|overtime|the home opener|the playoffs|a hot dog")},
	{"Museum", list("the new exhibit|the dinosaurs|modern art|a guided tour|the sculpture hall")},
	{"Theater", list("opening night|the encore|the second act|front row seats|the matinee")},
	{"Market", list("peaches|street tacos|fresh flowers|local honey|dumplings")},
	{"Gym", list("leg day|spin class|a new deadlift record|yoga|the rowing machine")},
	{"College", list("finals|the library|a chemistry lab|graduation|office hours")},
	{"Station", list("the late train|the platform|my commute|the express|a long wait")},
}

// phrases holds the choices for each {slot} of a template. A choice may have slots of its own.
var phrases = map[string][]string{
	"good":    list("amazing|so good|perfect|unreal|lovely|the best|not bad|worth it|overrated|a bit much|brilliant|just okay"),
	"friend":  list("my sister|the crew|mom|my roommate|the kids|an old friend|my dad|the team|grandma|coworkers"),
	"when":    list("today|tonight|this morning|right now|again|this week|all day|at last|this weekend|already"),
	"topic":   list("the election|that finale|my inbox|the new album|this book|the weather|my phone|homework|the game|rent|pizza|sleep|that movie|my diet|the news|coffee|laundry|this podcast"),
	"tail":    list("||||lol|!!|smh|haha|omg|:)|#mood|#life|ugh|wow|for real|#blessed"),
	"vehicle": list("car|truck|bus|van|SUV|motorcycle|taxi|pickup|semi|cyclist"),
	"wreck":   list("crash|accident|collision|wreck|pileup|rollover|hit and run|fender bender"),
	"effect":  list("two lanes blocked|police on scene|ambulance just arrived|traffic backed up|avoid the area|hope everyone is ok|expect delays|road closed|injuries reported|glass everywhere|tow truck is here"),
	"bad":     list("bad|huge|nasty|minor|serious|multi-car|another|terrible"),
	"sky":     list("clear|cloudy|light rain|windy|fog|sunny|storms"),
	"role":    list("nurse|cashier|driver|analyst|barista|electrician|teacher"),

	"chatter": list("{topic} is {good} {tail}|can't stop thinking about {topic} {tail}|why is {topic} like this {when}|" +
		"{friend} says {topic} is {good}|so done with {topic} {when} {tail}|anyone else into {topic}? {tail}|" +
		"miss {friend} {when}|need {topic} & a nap {tail}|talking about {topic} with {friend} {when}|{topic} > {topic} {tail}"),
	"home": list("{pet} is asleep on the couch {tail}|home with {pet} and {friend}|cooking dinner {when}, {pet} is watching|" +
		"quiet night in {area} {tail}|love living in {area}|finally in bed {tail}|{chatter}|{chatter}"),
	"work": list("back at the office in {area} {tail}|meetings {when} {tail}|lunch break in {area}|this shift will never end|{chatter}"),
	"visit": list("{thing} at {venue} with {friend} {tail}|{venue} is {good} {when}|at {venue} for {thing} {tail}|" +
		"{thing} {when} #{tag}|nothing beats {thing} at {venue}|made it to {venue} {tail}|{thing} is {good} {tail}|" +
		"{thing} with {friend} @{tag}|wish I was at {venue} {when}"),
	"check-in": list("I'm at {venue} in Lakeport, IL {link}|{thing} {tail} @ {venue} {link}|Just posted a photo @ {venue} {link}"),
	"town":     list("{chatter} @ Lakeport, Illinois {link}|Just posted a photo @ Lakeport, Illinois {link}"),
	"weather":  list("{area} weather: {sky}, {number}F, humidity {number}% #wx"),
	"advert":   list("We're #hiring a {role} in {area}! Apply: {link} #jobs"),
	"street": list("walking down {road} by {avenue} {when}|waiting for the bus at {road} and {avenue} {tail}|" +
		"new mural on {avenue} at {road} is {good}|traffic is light on {road} near {avenue} {when}|corner of {road} & {avenue} {tail}"),
	"crash": list("{bad} {wreck} at {road} and {avenue}, {effect}|just saw a {vehicle} hit a {vehicle} on {road} near {avenue}. {effect}|" +
		"{wreck} on {avenue} at {road}: {effect}, {effect}|{vehicle} flipped over at {road} & {avenue} {tail}|" +
		"stuck behind a {bad} {wreck} on {road}, {effect}|someone rear-ended a {vehicle} by {avenue} and {road}, {effect}|" +
		"{bad} {wreck} right in front of me, {effect}|{effect} at {road} and {avenue}"),
	"look-alike": list("my laptop decided to crash {when} {tail}|about to crash on the couch {tail}|{topic} is a train wreck|" +
		"found {topic} by accident {tail}|crash course in {topic} {when}|{bad} traffic on {road} {when}, expect delays|" +
		"road closed at {road} and {avenue} for the parade|washing my {vehicle} {when}|that {wreck} scene in the movie was {good}"),
}

// say expands a template. A slot that phrases lacks is asked of facts.
func (d dice) say(template string, facts func(slot string) string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		text.WriteString(before)
		if !found {
			return strings.ReplaceAll(strings.TrimSpace(text.String()), "  ", " ")
		}
		var slot string
		slot, template, _ = strings.Cut(rest, "}")
		if choices, ok := phrases[slot]; ok {
			text.WriteString(d.say(d.pick(choices), facts))
		} else {
			text.WriteString(facts(slot))
		}
	}
}
