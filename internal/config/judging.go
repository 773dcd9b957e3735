package config

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbot/benchbot/internal/phrase"
)

// Threshold is how far a metric may move and still count as the same.
type Threshold struct {
	Band float64 // relative, so 0.1 is 10%
	Off  bool    // the metric is reported, and never decides
}

// The narrowest threshold is the default. Copies of one program can differ by 2%, however often they are timed.
const minThresholdPercent, maxThresholdPercent = 3, 10_000

// ParseThreshold reads a value of thresholds: a percentage or "off".
func ParseThreshold(text string) (Threshold, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "off" || text == "false" {
		return Threshold{Off: true}, true
	}
	number, isPercent := strings.CutSuffix(strings.TrimPrefix(text, "±"), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	valid := isPercent && err == nil && percent >= minThresholdPercent && percent <= maxThresholdPercent
	return Threshold{Band: percent / 100}, valid
}

// checkJudging checks the keys that change how trials are judged. The plan checks the names of metrics.
func (c *Checker) checkJudging() {
	for i, text := range c.Config.Volatile {
		pattern, err := regexp.Compile(text)
		if err != nil {
			c.Fail(Item("volatile", i), "is not a regular expression: %s", phrase.Clip(err.Error(), maxQuotedRunes))
		} else if pattern.MatchString("") {
			c.Fail(Item("volatile", i), "is %s, which matches an empty text; use + in place of *", Quote(text))
		}
	}
	for name, text := range c.Config.Thresholds {
		if _, valid := ParseThreshold(text); !valid {
			c.Fail(Entry("thresholds", name), "is %s; it must be off, or a percentage from %d%% to %d%%, such as 10%%",
				Quote(text), minThresholdPercent, maxThresholdPercent)
		}
	}
}
