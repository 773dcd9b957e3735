package courier

// Switch names one way in which a build departs from the sound one.
type Switch string

// The faults in requests.
const (
	CreateDropsNote         Switch = "create-drops-note"
	CreateRenamesTitle      Switch = "create-renames-title"
	CreateSendsGrams        Switch = "create-sends-grams"
	CreateSendsWeightAsText Switch = "create-sends-weight-as-text"
	CreateKeepsLastNote     Switch = "create-keeps-last-note"
	CreateRetriesWithNoBody Switch = "create-retries-with-no-body"
	UpdateUsesPut           Switch = "update-uses-put"
	UpdateSendsEmptyNote    Switch = "update-sends-empty-note"
	UpdateSendsNil          Switch = "update-sends-nil"
	DeleteSendsNothing      Switch = "delete-sends-nothing"
	GetUsesOldPath          Switch = "get-uses-old-path"
	GetSendsNoKey           Switch = "get-sends-no-key"
	GetMarksAsSeen          Switch = "get-marks-as-seen"
	GetSendsKeyElsewhere    Switch = "get-sends-key-elsewhere"
	SearchIgnoresState      Switch = "search-ignores-state"
	SearchCutsQueryAtHash   Switch = "search-cuts-query-at-hash"
	// KeepsOldToken counts only beside TradesKey.
	KeepsOldToken Switch = "keeps-old-token"
	SearchLoops   Switch = "search-loops"
)

// The faults in what is made of a reply.
const (
	GetHidesSender      Switch = "get-hides-sender"
	GetSwapsTexts       Switch = "get-swaps-texts"
	GetNegatesInsured   Switch = "get-negates-insured"
	GetHidesReason      Switch = "get-hides-reason"
	GetKeepsOldResults  Switch = "get-keeps-old-results"
	SearchShowsVoid     Switch = "search-shows-void"
	SearchFailsOnNone   Switch = "search-fails-on-none"
	SearchNeverRetries  Switch = "search-never-retries"
	DeleteIgnoresErrors Switch = "delete-ignores-errors"
)

// The harmless changes.
const (
	KeysReversed     Switch = "keys-reversed"
	AnotherHeader    Switch = "another-header"
	FurtherParameter Switch = "further-parameter"
	FurtherField     Switch = "further-field"
	ShowsDepot       Switch = "shows-depot"
	BacksOff         Switch = "backs-off"
	Telemetry        Switch = "telemetry"
	// Signed adds a nonce, a time and a signature to each query, and an idempotency key to each write.
	Signed Switch = "signed"
	// NextVersion changes the release that a new parcel's body names.
	NextVersion Switch = "next-version"
)

// LogsIn has a build trade its key for a token and look up its account, or else not start.
const LogsIn Switch = "logs-in"

// TradesKey has a build trade its key for a token when a call needs one.
const TradesKey Switch = "trades-key"
