package intake

import (
	"context"
	"slices"

	"rollcall/service/account"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/write"
)

// MaxRequestBytes is the limit on what an SDK sends at once, packed or unpacked.
const MaxRequestBytes = 8_000_000

// Messages is those of one request of an SDK.
type Messages struct{ batch sdk.Batch }

// SegmentMessages decodes a body of Segment's HTTP API. kind is the type that the route gives a message without one.
func SegmentMessages(body, kind string) (Messages, error) {
	batch, err := sdk.Segment(body, kind)
	return Messages{batch}, err
}

// SensorsMessages decodes a form or a query of Sensors Analytics.
func SensorsMessages(form string) (Messages, error) {
	data, err := sdk.SensorsData(form, MaxRequestBytes)
	if err != nil {
		return Messages{}, err
	}
	batch, err := sdk.Sensors(data)
	return Messages{batch}, err
}

// WriteKey is the token that the body has, if any.
func (m Messages) WriteKey() string { return m.batch.WriteKey }

// Sender is who sent a request.
type Sender struct {
	// Token is zero on a server without logins.
	Token account.Token
	// Address is the client's. A collector's rate is limited for each.
	Address string
}

// receipt is the messages of one request on their way to the store.
type receipt struct {
	from     Sender
	calls    []sdk.Call
	arrivals []write.Arrival
	// callOf has the index of each arrival's call.
	callOf []int
	bad    []badRow
}

func (r *receipt) refuse(call int, cause error) {
	r.bad = append(r.bad, badRow{Source: Origin{FromToken, r.from.Token.Name}, Text: r.calls[call].Text, Cause: cause})
}

// filter keeps the arrivals for which keep is true. It may change them.
func (r *receipt) filter(keep func(a *write.Arrival, call int) bool) {
	kept := 0
	for i, call := range r.callOf {
		if keep(&r.arrivals[i], call) {
			r.arrivals[kept], r.callOf[kept] = r.arrivals[i], call
			kept++
		}
	}
	r.arrivals, r.callOf = r.arrivals[:kept], r.callOf[:kept]
}

// Receive writes the messages of an SDK, and returns how many of them it has set aside instead. That number can tell whether the store
// has an id, so it is not for a collector. After an error the same messages may be given again.
func (in *Intake) Receive(ctx context.Context, from Sender, messages Messages) (setAside int, err error) {
	r := &receipt{from: from, calls: messages.batch.Calls}
	if err := in.rates.admit(from, len(r.calls), in.home.Now()); err != nil {
		return 0, err
	}
	if err := in.read(ctx, r); err != nil {
		return 0, err
	}
	if from.Token.Allowance != nil {
		r.keepAllowed()
		if err := in.capNewIDs(ctx, r); err != nil {
			return 0, err
		}
	}
	refused, err := in.service.Arrivals().Take(ctx, r.arrivals)
	if err != nil {
		return 0, err
	}
	for _, refusal := range refused {
		r.refuse(r.callOf[refusal.Index], refusal.Cause)
	}
	return len(r.bad), in.setAside(ctx, r.bad)
}

// read fills in the arrivals, and notes the fields that they leave out.
func (in *Intake) read(ctx context.Context, r *receipt) error {
	reader, err := importer.NewCalls(ctx, in.service)
	if err != nil {
		return err
	}
	allowance := r.from.Token.Allowance
	if reader.Live = true; allowance != nil {
		reader.Scope = r.from.Token.Name // or a visitor could use up the id of a message that a server has yet to send
	}
	arrivals, refused, err := reader.Read(ctx, make([]write.Arrival, 0, len(r.calls)), r.calls)
	if err != nil {
		return err
	}
	r.arrivals, r.callOf = arrivals, make([]int, 0, len(arrivals))
	for call := range r.calls {
		if len(refused) > 0 && refused[0].Index == call {
			r.refuse(call, refused[0].Cause)
			refused = refused[1:]
		} else {
			r.callOf = append(r.callOf, call)
		}
	}
	return in.sawFields(ctx, slices.DeleteFunc(fieldsOf(reader.Omitted()), func(f field) bool {
		return allowance != nil && f.Event != "" && !allowance.Allows(f.Event)
	}))
}

func fieldsOf(omitted []importer.Omitted) []field {
	fields := make([]field, len(omitted))
	for i := range omitted {
		fields[i] = field(omitted[i])
	}
	return fields
}
