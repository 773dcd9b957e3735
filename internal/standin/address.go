package standin

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
)

// hostOf gives the host in lower case, with no default port and no final dot.
func hostOf(incoming *http.Request) string {
	defaultPort := ":80"
	if incoming.TLS != nil {
		defaultPort = ":443"
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(incoming.Host), defaultPort), ".")
}

// pathPunctuation restores what url.PathEscape escapes though a path may hold it.
var pathPunctuation = strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*", "%2C", ",", "%3B", ";")

// pathOf escapes each segment anew, so that an escaped slash stays apart from a real one.
func pathOf(target *url.URL) string {
	// EscapedPath alone would lose such a slash from a path that also has a character which should have been escaped.
	segments := strings.Split(cmp.Or(target.RawPath, target.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		segments[i] = pathPunctuation.Replace(url.PathEscape(unescape(segment)))
	}
	return strings.Join(segments, "/")
}

// parseQuery reads a query or a form. Unlike url.ParseQuery, it keeps a parameter with a semicolon or a bad escape.
// It stops once it has more than can become fields.
func parseQuery(query string) url.Values {
	values := url.Values{}
	count := 0
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, "+", " "), "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		values.Add(unescape(name), unescape(value))
		count++
		if count > MaxFields {
			break
		}
	}
	return values
}

// unescape undoes each good percent escape, and leaves a bad one as it is.
func unescape(text string) string {
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if decoded, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				plain = append(plain, decoded...)
				i += 2
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
