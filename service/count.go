package service

// CountRequest asks how many users match a query.
type CountRequest struct {
	Query string `form:"q,omitempty" arg:"" name:"q" help:"Who to count, such as 'signin and city = 北京'."`
	Scope
}

// CountResult is a count and its share of all users.
type CountResult struct {
	Count *int64 `json:"count"`
	// Total counts all users who match Where.
	Total *int64   `json:"total"`
	Share *float64 `json:"share"`
	Outcome
}
