package standin

import "time"

// Limits on what a subject sends.
const (
	// MaxBody is the most bytes of a body, before and after it is decompressed. More is refused with 413.
	MaxBody = 4 << 20
	// MaxHeader is the most bytes of a request's address and headers. More is refused with 431.
	MaxHeader = 64 << 10
	// ReadLimit is the time allowed for each of a handshake, the headers and the body. A late body is refused with 408.
	ReadLimit = 5 * time.Second
	// MaxConnections is how many connections a box may have open to each port. More wait their turn.
	MaxConnections = 512
)

// Limits on how far a request is decoded. None of them refuses it.
const (
	// MaxDepth is how many levels of nesting are told apart. What lies deeper in JSON is given as one text.
	MaxDepth = 64
	// MaxFields is the most fields of a request. If there are more, a further one named Cut says so.
	MaxFields = 10_000
	// MaxFieldBytes is the size of all names and values at which the fields are cut likewise.
	MaxFieldBytes = 4 * MaxBody
	// MaxText is the most bytes shown of a plain body or a file. A digest stands for the rest.
	MaxText = 4096
)

// Cut is the name of the field that says that others were left out. Its value is true.
const Cut = "cut"
