package table_test

import (
	"slices"
	"testing"

	"rollcall/service/message"
	"rollcall/service/table"
)

type catalog map[string]string

func (c catalog) Translate(key string, _ int64) (string, bool) {
	format, ok := c[key]
	return format, ok
}

func TestOnlyRollcallsOwnWordsAreTranslated(t *testing.T) {
	english := table.Headed("state")
	english.AddColumn(message.Text("state"))
	english.Add(table.Words(message.New("partial")), table.Text("partial"))
	got := english.In(catalog{"column|state": "状态", "partial": "不完整"})
	if !slices.Equal(got.Columns, []string{"状态", "state"}) || !slices.Equal(got.Rows[0], []table.Cell{table.Text("不完整"), table.Text("partial")}) {
		t.Errorf("the table is %v and %v", got.Columns, got.Rows)
	}
	if english.Columns[0] != "state" || english.Rows[0][0] != table.Text("partial") {
		t.Errorf("in English the table is %v and %v", english.Columns, english.Rows)
	}
}
