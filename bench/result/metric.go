package result

// Metric is the stored name of a measured quantity.
type Metric string

// Band is the relative change within which two values count as the same.
const Band = 0.03

// Unit says how a metric is shown and summarised.
type Unit string

// The units.
const (
	Share        Unit = "share" // from 0 to 1
	Tokens       Unit = "tokens"
	Count        Unit = "count"
	Ratio        Unit = "ratio"
	Seconds      Unit = "s"  // marks slow trials, which get fewer pairs to confirm a change
	Milliseconds Unit = "ms" // shown as a median, since short times have long tails
	Megabytes    Unit = "MB"
)

// Direction says which values of a metric are the better ones.
type Direction string

// The directions.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// NoiseKind says why a metric varies on unchanged code, and so how a change is confirmed.
type NoiseKind string

// The kinds of noise.
const (
	Exact   NoiseKind = "exact"   // it should repeat identically
	Sampled NoiseKind = "sampled" // it varies by chance
	Timing  NoiseKind = "timing"  // it varies with the machine, so only pairs can be compared
)

// MetricSpec declares how a metric is judged and shown.
type MetricSpec struct {
	Name  Metric `json:"name"`
	Title string `json:"title"` // its name in plain words
	// About says what it measures, in words that can follow "This is".
	About   string    `json:"about,omitempty"`
	Unit    Unit      `json:"unit"`
	Better  Direction `json:"better"`
	Noise   NoiseKind `json:"noise"`
	Floor   float64   `json:"floor,omitempty"` // an absolute change below this is no change
	Decides bool      `json:"decides"`         // whether it can move the verdict
	// Band widens the relative change within which two values count as the same. 0 stands for the usual one.
	Band float64 `json:"band,omitempty"`
	// Overhead says that every case pays the same, so that only the total is judged.
	Overhead bool `json:"overhead,omitempty"`
	// PartNoun, such as "tool", names what a trial's Parts split this metric by.
	PartNoun string `json:"part_noun,omitempty"`
	// Latency marks the time of a whole trial. The user waits that long whether or not
	// the subject works, so a rise counts even when the sides scored differently.
	Latency bool `json:"latency,omitempty"`
	// CPU marks processor time that is taken with both sides at once, and so needs few pairs.
	// It sees no waiting, so a gain does not count beside a loss in a latency.
	CPU bool `json:"cpu,omitempty"`
	// P95Of makes this the 95th percentile of another metric. No trial holds it.
	P95Of Metric `json:"p95_of,omitempty"`
	// Signed allows values below 0.
	Signed bool `json:"signed,omitempty"`
}

// CrashRate is the judge's own metric. A total has it when head crashed or timed out more often than base.
const CrashRate Metric = "crash_rate"

// CrashRateSpec declares CrashRate, which no suite describes.
func CrashRateSpec() MetricSpec {
	return MetricSpec{
		Name: CrashRate, Title: "crashes and timeouts",
		About: "the share of starts that crashed or timed out",
		Unit:  Share, Better: Lower, Noise: Sampled, Decides: true,
	}
}

// Threshold is the relative change within which two values of the metric count as the same.
func (s MetricSpec) Threshold() float64 { return max(Band, s.Band) }

// HigherIsBetter gives the metric's direction.
func (s MetricSpec) HigherIsBetter() bool { return s.Better == Higher }

// IsTime reports whether the metric depends on the machine that measured it.
func (s MetricSpec) IsTime() bool { return s.Noise == Timing }
