package report

import (
	"context"
	"encoding/json"
	"time"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/document"
)

// Answer is a report with its result at one time.
type Answer struct {
	// Report is as it was then.
	Report   Report    `json:"report"`
	Computed time.Time `json:"computed"`
	// Result has the type of the report's analysis. It is nil if the report could not be answered.
	Result  service.Result `json:"result"`
	Failure *fault.Error   `json:"failure,omitempty"`
}

// UnmarshalJSON gives the result the type of its analysis, and the sentences of a stored answer their messages.
func (a *Answer) UnmarshalJSON(data []byte) error {
	var stored struct {
		Report   Report           `json:"report"`
		Computed time.Time        `json:"computed"`
		Result   *json.RawMessage `json:"result"`
		Failure  *fault.Error     `json:"failure"`
		Said     storedSaid       `json:"said"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if *a = (Answer{Report: stored.Report, Computed: stored.Computed, Failure: stored.Failure}); stored.Result != nil {
		analysis, err := analysisNamed(a.Report.Analysis)
		if err != nil {
			return err
		}
		a.Result = analysis.NewResult()
		if err := json.Unmarshal(*stored.Result, a.Result); err != nil {
			return err
		}
	}
	if stored.Said != nil {
		a.restore(stored.Said.messages())
	}
	return nil
}

// Answer asks a report's question. What keeps it from being answered, such as a name
// that has since been deleted, is the answer's Failure, so that a dashboard shows the rest.
func (r *Reports) Answer(ctx context.Context, report Report) Answer {
	answer := Answer{Report: report, Computed: r.now()}
	request, err := report.Request()
	if err == nil {
		answer.Result, err = r.service.Run(ctx, request)
	}
	if err != nil {
		answer.Failure = fault.From(err)
	}
	return answer
}

// maxFrozenBytes bounds what one link or run keeps in Redis.
const maxFrozenBytes = 8_000_000

// freeze encodes the stored form of an answer or a showing, or else the English alone if only that fits.
func freeze[Stored storedAnswer | storedShowing, English Answer | Showing](stored Stored, english English) (string, error) {
	text := document.Encode(stored)
	if len(text) > maxFrozenBytes {
		text = document.Encode(english)
	}
	if len(text) > maxFrozenBytes {
		return "", fault.New(fault.OverLimit, "the answer takes %s, and at most %s can be frozen; narrow the report",
			humanize.Bytes(uint64(len(text))), humanize.Bytes(maxFrozenBytes))
	}
	return text, nil
}
