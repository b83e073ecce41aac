package service_test

import (
	"encoding/json"
	"slices"
	"testing"

	"rollcall/service"
	"rollcall/service/message"
)

func TestNotesAreValuesUntilTheyGoThroughJSON(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("dau:20261224:0", 0, 1)
	keys, err := f.Attach(t.Context(), service.Attachment{Name: "dau", Pattern: "dau:<yyyyMMdd>:<shard>", Shards: 4})
	if err != nil {
		t.Fatal(err)
	}
	var thawed service.AttachedKeys
	if frozen, err := json.Marshal(keys); err != nil || json.Unmarshal(frozen, &thawed) != nil {
		t.Fatalf("%s does not come back: %v", frozen, err)
	}
	const english = "Only 1 of the 4 shards have a key, so check --shards."
	if !slices.Equal(keys.Notes, []string{english}) {
		t.Fatalf("the notes are %q", keys.Notes)
	}
	form := message.Wording{Fields: map[string]message.Message{"shards": message.Text("the shards")}}
	for want, notes := range map[string][]message.Message{
		"Only 1 of the 4 shards have a key, so check the shards.": keys.NoteMessages(),
		english: thawed.NoteMessages(),
	} {
		if got := message.Paragraph(notes...).With(form).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
