package analysis

// Package audit answers the requests of this file. They stand here because only a type of this package can be a Request.

// MemoryRequest asks what the keys cost.
type MemoryRequest struct {
	Match string `form:"match,omitempty" placeholder:"GLOB" help:"Only the keys that match this pattern, such as 'sign:*'."`
}

func (r MemoryRequest) value() Request { return r }

// CalculatorRequest asks what one event would cost. Its numbers may be written as 1,000,000, 1e6 or 2^32.
type CalculatorRequest struct {
	Users string `form:"users,omitempty" placeholder:"N" help:"How many users do the event each day."`
	Range string `form:"range,omitempty" placeholder:"N" help:"Their ids are spread evenly below this number. Default: the number of users."`
	Days  string `form:"days,omitempty" placeholder:"N" help:"How many days are kept. Default: 30."`
	Hash  string `form:"hash,omitempty" placeholder:"N" help:"The range that ids would be hashed into. Default: the id range, up to 2^32."`
	// Amounts and Combinations ask for an estimate of the event's totals too.
	Amounts      string `form:"amounts,omitempty" placeholder:"N" help:"How many amounts the event keeps, beside its times."`
	Combinations string `form:"combinations,omitempty" placeholder:"N" help:"How many combinations of property values a day has."`
}

func (r CalculatorRequest) value() Request { return r }
