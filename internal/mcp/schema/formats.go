package schema

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/mail"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/benchbot/benchbot/internal/lazy"
)

// format is a kind of text that can be told and made.
type format struct {
	holds func(text string) bool
	// make returns spellings of one value, the usual one first. It depends on nothing but the word.
	make func(word string) []string
}

// formats has those that servers enforce. Hosts and addresses are from the ranges that are reserved for examples.
var formats = map[string]format{
	"uri":          {holds: isURI, make: makeURI},
	"url":          {holds: isURI, make: makeURI},
	"iri":          {holds: isURI, make: makeURI},
	"email":        {holds: isEmail, make: makeEmail},
	"idn-email":    {holds: isEmail, make: makeEmail},
	"hostname":     {holds: isHostname, make: makeHostname},
	"idn-hostname": {holds: isHostname, make: makeHostname},
	"ipv4":         {holds: isIPv4, make: makeIPv4},
	"ipv6":         {holds: isIPv6, make: makeIPv6},
	"uuid":         {holds: isUUID, make: makeUUID},
	"uuid4":        {holds: isUUID, make: makeUUID},
	"date":         timeFormat(time.DateOnly),
	"date-time":    timeFormat(time.RFC3339, "2006-01-02T15:04:05.000Z07:00", "2006-01-02T15:04:05"),
	"time":         timeFormat("15:04:05Z07:00", time.TimeOnly, "15:04"),
	"duration":     {holds: isDuration, make: makeDuration},
	"json-pointer": {holds: isJSONPointer, make: makeJSONPointer},
	"byte":         {holds: isBase64, make: makeBase64},
	"base64":       {holds: isBase64, make: makeBase64},
}

// hasFormat reports whether a text has the named format. Any text has one that is not known.
func hasFormat(text, name string) bool {
	format, known := formats[name]
	return !known || format.holds(text)
}

var (
	hostnamePattern = lazy.Pattern(`^(?i)([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z0-9-]{1,63}\.?$`)
	uuidPattern     = lazy.Pattern(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	durationPattern = lazy.Pattern(`^P(\d+[YMWD])*(T(\d+(\.\d+)?[HMS])+)?$`)
	notInLabel      = lazy.Pattern(`[^a-z0-9]+`)
)

// labelOf spells a word as one label of a host name.
func labelOf(word string) string {
	const longest = 63
	label := strings.Trim(cut(notInLabel().ReplaceAllString(strings.ToLower(word), "-"), longest), "-")
	if label == "" {
		return plainWord
	}
	return label
}

func hostOf(word string) string { return labelOf(word) + ".example" }

// randomOf returns a source that gives the same numbers for the same word.
func randomOf(word string) *rand.Rand { return rand.New(rand.NewPCG(seedOf(word), 0)) }

func isURI(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.IsAbs() && !strings.ContainsAny(text, " \t\n")
}

func makeURI(word string) []string {
	host := hostOf(word)
	return []string{"https://" + host + "/", "https://" + host, "http://" + host + "/"}
}

func isEmail(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

func makeEmail(word string) []string { return []string{labelOf(word) + "@" + hostOf("mail")} }

// isHostname asks for a dot. A bare word is a valid name too, but could be that of a machine nearby.
func isHostname(text string) bool { return hostnamePattern().MatchString(text) }

func makeHostname(word string) []string { return []string{hostOf(word)} }

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func makeIPv4(word string) []string {
	networks, random := []string{"192.0.2", "198.51.100", "203.0.113"}, randomOf(word)
	return []string{fmt.Sprintf("%s.%d", networks[random.IntN(len(networks))], 1+random.IntN(254))}
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6()
}

func makeIPv6(word string) []string {
	random := randomOf(word)
	return []string{fmt.Sprintf("2001:db8::%x:%x", 1+random.IntN(0xffff), 1+random.IntN(0xffff))}
}

func isUUID(text string) bool { return uuidPattern().MatchString(text) }

// makeUUID gives one of version 4, which the strictest validators ask for.
func makeUUID(word string) []string {
	random := randomOf(word)
	return []string{fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x",
		random.Uint32(), random.IntN(1<<16), random.IntN(1<<12), random.IntN(1<<12), random.Int64N(1<<48))}
}

// timeFormat makes times from 1972 to 2023: all past, and within what 32 bits of seconds hold.
func timeFormat(layouts ...string) format {
	const span = 52 * 365 * 24 * 60 * 60
	holds := func(text string) bool {
		_, err := time.Parse(layouts[0], text)
		return err == nil
	}
	spell := func(word string) (spellings []string) {
		moment := time.Date(1972, time.January, 1, 0, 0, int(randomOf(word).Int64N(span)), 0, time.UTC)
		for _, layout := range layouts {
			spellings = append(spellings, moment.Format(layout))
		}
		return spellings
	}
	return format{holds: holds, make: spell}
}

func isDuration(text string) bool { return text != "P" && durationPattern().MatchString(text) }

func makeDuration(word string) []string {
	random := randomOf(word)
	return []string{fmt.Sprintf("PT%dH%dM%dS", 1+random.IntN(23), 1+random.IntN(59), 1+random.IntN(59))}
}

func isJSONPointer(text string) bool { return text == "" || text[0] == '/' }

func makeJSONPointer(word string) []string { return []string{"/" + pointerEscapes.Replace(word)} }

func isBase64(text string) bool {
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil
}

// makeBase64 pads a word of letters and digits until it is base64 itself, so that it can still be found.
func makeBase64(word string) []string {
	bare := strings.Map(keepAlphanumeric, word)
	return []string{bare + strings.Repeat("x", 4-len(bare)%4)}
}
