package message_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/service/message"
)

type catalog map[string]string

func (c catalog) Translate(key string, _ int64) (string, bool) {
	format, ok := c[key]
	return format, ok
}

var chinese = catalog{
	"%s did %s": "%s 触发了 %s", "%d of %s": "%[2]s 中的 %[1]d 个", "%d keys": "%d 个键", "there is no %q": "%q 不存在", `quotation|"%s"`: "“%s”",
	"%s.": "%s。", "sentences|%s %s": "%s%s", "list|%s, %s": "%s、%s", "list|%s and %s": "%s 和 %s", "verb|Share": "分享", "Share": "占比",
	"cannot read: %w": "无法读取：%w", "delete %q now": "立即删除 %q 吧", "%s %s": "%s %s", "is at %.1f%%": "为 %.1f%%", "Edit %s": "编辑“%s”", "cut to %.3s": "截为 %.3s",
}

var translations = []struct {
	message message.Message
	want    string
}{
	{message.New("%d of %s", 2026, "vip"), "vip 中的 2026 个"},
	{message.Count(12345, "key"), "12,345 个键"},
	{message.Count(1, "key"), "1 个键"},
	{message.New("%s did %s", "ann", "signin"), "ann 触发了 signin"},
	{message.New("%s did %s", "小王", "签到"), "小王触发了签到"},
	{message.New("%s did %s", "小王 ", " 签到"), "小王  触发了  签到"},
	{message.New("%s %s", "小王", "签到"), "小王签到"},
	{message.New("%s %s", "小王", "ann"), "小王 ann"},
	{message.New("delete %q now", "a\nb"), `立即删除“a\nb”吧`},
	{message.Sentence(message.New("%s did %s", "ann", "%d")), "ann 触发了 %d。"},
	{message.Paragraph(message.Sentence(message.New("there is no %q", "x")), message.New("Not listed.")), "“x”不存在。Not listed."},
	{message.And([]string{"北京", "a", "上海"}), "北京、a 和上海"},
	{message.Sense("verb", "Share"), "分享"},
	{message.New("Edit %s", `"a b"`), "编辑“a b”"},
	{message.New("Edit %s", `"a" or "b"`), `编辑“"a" or "b"”`},
	{message.Text("Share"), "Share"},
	{message.Of(message.Errorf("cannot read: %w", message.Errorf("there is no %q", "x"))), "无法读取：“x”不存在"},
	{message.Of(message.Errorf("cannot read: %w", errors.New("EOF"))), "无法读取：EOF"},
	{message.New("is at %.1f%%", 41.25), "为 41.2%"},
	{message.New("cut to %.3s", "secret"), "截为 sec"},
	{message.New("%s did %s", time.Minute, []byte("x")), "1m0s 触发了 x"},
}

func TestInWordsAMessageInALanguage(t *testing.T) {
	for _, c := range translations {
		if got := c.message.In(chinese); got != c.want {
			t.Errorf("%q reads %q, want %q", c.message, got, c.want)
		}
		if got := c.message.In(catalog{}); got != c.message.String() {
			t.Errorf("%q reads %q with an empty catalog", c.message, got)
		}
	}
}

func throughJSON(t rapid.TB, m message.Message) (message.Message, string) {
	text, err := json.Marshal(m.Store())
	var stored message.Stored
	if err = errors.Join(err, json.Unmarshal(text, &stored)); err != nil {
		t.Fatal(err)
	}
	return stored.Message(), string(text)
}

func TestAStoredMessageReadsAsBeforeInEveryLanguage(t *testing.T) {
	for _, c := range translations {
		restored, text := throughJSON(t, c.message)
		if restored.String() != c.message.String() || restored.In(chinese) != c.want || strings.Contains(text, "secret") {
			t.Errorf("%q, stored as %s, reads %q and %q", c.message, text, restored, restored.In(chinese))
		}
	}
}

func TestAStoredMessageStillNamesItsFields(t *testing.T) {
	restored, _ := throughJSON(t, message.New("%s is blank", message.Field("unit")))
	if got := restored.With(form).String(); got != "the unit is blank" {
		t.Errorf("on a form it reads %q", got)
	}
}

func TestADamagedStoredMessageLosesOnlyItsSlots(t *testing.T) {
	if got := (message.Stored{Format: "%[0]s of %[7]d at 100%"}).Message().String(); got != " of  at 100%" {
		t.Errorf("it reads %q", got)
	}
}

// fmt is the model: without a catalog, filling slot by slot must give what it gives.
func TestSlotsAreFilledAsFmtFillsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var format strings.Builder
		var args []any
		for range rapid.IntRange(0, 5).Draw(t, "slots") {
			format.WriteString(rapid.SampledFrom([]string{"", " ", "%%", "签到 ", "[1]"}).Draw(t, "text"))
			verb := rapid.SampledFrom([]string{"%s", "%q", "%.4q", "%v", "%d", "%02d"}).Draw(t, "verb")
			format.WriteString(verb)
			if text := rapid.String().Draw(t, "value"); strings.HasSuffix(verb, "d") {
				args = append(args, len(text))
			} else {
				args = append(args, rapid.SampledFrom([]any{text, message.New("(%s)", text), errors.New(text)}).Draw(t, "kind"))
			}
		}
		m := message.New(format.String(), args...)
		if restored, _ := throughJSON(t, m); m.In(catalog{}) != m.String() || restored.String() != m.String() {
			t.Fatalf("%q reads %q, and %q once stored", m, m.In(catalog{}), restored)
		}
	})
}
