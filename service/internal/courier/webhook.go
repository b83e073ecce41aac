package courier

import (
	"crypto/rand"
	"encoding/base64"
	"math"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"rollcall/service/internal/letter"
)

const secretPrefix = "whsec_"

// NewSecret makes a signing secret for a webhook.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// isWebhookSecret takes what the receiver's library will, so the prefix may be left out.
func isWebhookSecret(secret string) bool {
	_, err := standardwebhooks.NewWebhook(secret)
	return err == nil
}

func signWebhook(r *request, secret string, now time.Time) error {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(r.id, now, []byte(r.body))
	r.header.Set(standardwebhooks.HeaderWebhookID, r.id)
	r.header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	r.header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return err
}

// The JSON of the types below is promised to other programs. Fields may be added, but none changed.
// Numbers that must be exact are strings of digits, since many parsers round a JSON number.

type payload[Data letterData | Batch] struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Data      `json:"data"`
}

type letterData struct {
	Title    string          `json:"title"`
	Subtitle string          `json:"subtitle,omitempty"`
	Lang     string          `json:"lang"`
	Text     string          `json:"text"`
	URL      string          `json:"url,omitempty"`
	Sections []sectionData   `json:"sections"`
	Alert    *letter.Verdict `json:"alert,omitempty"`
}

type sectionData struct {
	Title       string       `json:"title,omitempty"`
	Report      string       `json:"report,omitempty"`
	Analysis    string       `json:"analysis,omitempty"`
	Question    string       `json:"question,omitempty"`
	Figures     []figureData `json:"figures"`
	Note        string       `json:"note,omitempty"`
	Annotations []string     `json:"annotations,omitempty"`
	URL         string       `json:"url,omitempty"`
}

type figureData struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// Value is null where the number is not known.
	Value   *string      `json:"value"`
	State   string       `json:"state,omitempty"`
	From    string       `json:"from,omitempty"`
	To      string       `json:"to,omitempty"`
	Changes []changeData `json:"changes"`
}

type changeData struct {
	Against    letter.Against `json:"against"`
	Text       string         `json:"text"`
	Previous   *string        `json:"previous"`
	Difference *string        `json:"difference"`
	Fraction   *float64       `json:"fraction"`
}

// Batch is some of the ids of an audience. Its JSON is the data of a webhook.
type Batch struct {
	Time time.Time `json:"-"`
	// Export is the same in all the batches of one audience.
	Export       string `json:"export"`
	Subscription string `json:"subscription,omitempty"`
	Query        string `json:"query"`
	Where        string `json:"where,omitempty"`
	From         string `json:"from"`
	To           string `json:"to"`
	State        string `json:"state"`
	// Users counts those of all the batches.
	Users int `json:"users"`
	// Batch counts from 1 to Batches.
	Batch   int      `json:"batch"`
	Batches int      `json:"batches"`
	IDs     []string `json:"ids"`
}

// RenderBatch writes a batch for a webhook.
func RenderBatch(id string, batch Batch) Part {
	if batch.IDs == nil {
		batch.IDs = []string{}
	}
	return Part{ID: id, Body: encode(payload[Batch]{"audience.batch", batch.Time.UTC(), batch})}
}

func renderWebhook(id string, l letter.Letter) Part {
	data := letterData{Title: l.Title, Subtitle: l.Subtitle, Lang: l.Lang, Text: l.Text(), URL: l.Link.URL, Sections: []sectionData{}, Alert: l.Alert}
	for _, s := range l.Sections {
		section := sectionData{
			Title: s.Title, Report: s.Report, Analysis: s.Analysis, Question: s.Question, Figures: []figureData{}, Note: s.Note,
			Annotations: s.Annotations, URL: s.Link.URL,
		}
		for _, f := range s.Figures {
			section.Figures = append(section.Figures, newFigureData(f))
		}
		data.Sections = append(data.Sections, section)
	}
	return Part{ID: id, Body: encode(payload[letterData]{string(l.Type), l.Time.UTC(), data})}
}

func newFigureData(f letter.Figure) figureData {
	data := figureData{
		Label: f.Label, Text: f.Value, Value: orNull(f.Exact.Digits), State: f.Exact.State, From: f.Exact.From, To: f.Exact.To, Changes: []changeData{},
	}
	for _, c := range f.Changes {
		if c.Fraction != nil && (math.IsNaN(*c.Fraction) || math.IsInf(*c.Fraction, 0)) {
			c.Fraction = nil
		}
		data.Changes = append(data.Changes, changeData{c.Against, c.Words, orNull(c.Previous), orNull(c.Difference), c.Fraction})
	}
	return data
}

func orNull(digits string) *string {
	if digits == "" {
		return nil
	}
	return &digits
}
