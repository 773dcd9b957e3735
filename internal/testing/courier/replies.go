package courier

type parcel struct {
	ID      string  `json:"id"`
	Title   string  `json:"title"`
	Sender  string  `json:"sender"`
	Depot   string  `json:"depot"`
	Weight  float64 `json:"weight"`
	Insured bool    `json:"insured"`
	Void    bool    `json:"void"`
}

type page struct {
	Parcels []parcel `json:"parcels"`
}

type account struct {
	Region string `json:"region"`
}
