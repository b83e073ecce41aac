package data

import (
	"slices"
	"strconv"

	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/service/table"
	"rollcall/views/ui"
)

// keptColumns is the controls that choose the amounts, or the properties.
type keptColumns struct {
	// field is the parameter that names a column.
	field               string
	title, hint, adding message.Message
	// ticks is the columns that are chosen or proposed, and others the menu of the rest.
	ticks  []keptColumn
	others []ui.Option
	// keys is what was typed for JSON keys that the first objects lack, and a blank for one more.
	keys []string
}

type keptColumn struct {
	importer.Column
	chosen bool
	name   ui.Field
}

func (p *ImportPreview) amountControls() keptColumns {
	k := keptColumns{
		field: "amount", title: message.Sense("import controls", "Amounts"), adding: message.New("Add an amount…"),
		hint: message.New("Numbers to add up, such as what an order cost."),
	}
	k.fill(p, p.Choices.Amounts, p.Sample.LikelyAmounts, p.Choices.AmountNames)
	return k
}

func (p *ImportPreview) propertyControls() keptColumns {
	k := keptColumns{
		field: "property", title: message.Sense("import controls", "Properties"), adding: message.New("Add a property…"),
		hint: message.New("What may differ from one row to the next, such as the platform."),
	}
	k.fill(p, p.Choices.Properties, p.Sample.LikelyProperties, p.Choices.PropertyNames)
	return k
}

func (k *keptColumns) fill(p *ImportPreview, chosen []string, likely []int, names map[string]string) {
	k.others = []ui.Option{{Label: k.adding}}
	for _, column := range p.Sample.Columns {
		ticked := slices.Contains(chosen, p.valueOf(column))
		switch {
		case !ticked && (column.IsKey() || slices.Contains(column.Uses, "amount") || slices.Contains(column.Uses, "property")):
		case ticked || slices.Contains(likely, column.Position):
			label := message.New("%s: the name for %s", k.title, columnName(column))
			k.ticks = append(k.ticks, keptColumn{column, ticked, p.nameField(k.field+"-name", names, column, label)})
		default:
			k.others = append(k.others, ui.Option{Value: p.valueOf(column), Label: columnName(column)})
		}
	}
	if p.Sample.Keyed {
		k.keys = append(slices.DeleteFunc(slices.Clone(chosen), func(typed string) bool {
			_, err := strconv.Atoi(typed)
			return typed == "" || err == nil || slices.ContainsFunc(k.ticks, func(c keptColumn) bool { return p.valueOf(c.Column) == typed })
		}), "")
	}
}

func (k keptColumns) isEmpty() bool {
	return len(k.ticks) == 0 && len(k.others) == 1 && len(k.keys) == 0
}

func (k keptColumns) keyField(i int) ui.Field {
	return ui.Field{
		Name: k.field, Index: i + 1, Value: k.keys[i],
		Label: message.New("%s: a key that comes later in the file", k.title), Placeholder: message.New("or a key further on"),
	}
}

func (p *ImportPreview) hasAmounts() bool { return len(p.Choices.Chosen().Amounts) > 0 }

// asksAboutStored reports whether the rows are known to disagree with stored totals, or have been said to.
func (p *ImportPreview) asksAboutStored() bool {
	options := p.Choices.Chosen()
	return options.Add || options.Overwrite || p.Upload.RefusedForTotals() && options.Tag == "" ||
		slices.ContainsFunc(p.problems, func(problem *fault.Error) bool { return problem.Field == "add" })
}

var storedOptions = []struct {
	value       string
	label, hint message.Message
}{
	{StoredAdd, message.Sense("to stored totals", "Add"), message.New("These rows are further events, such as another shop’s orders. The same file is never added twice.")},
	{StoredOverwrite, message.Sense("stored totals", "Overwrite"), message.New("This file corrects or completes what is stored. For each user and day in it, its rows replace the stored times, amounts and properties.")},
	{"", message.Sense("add or overwrite", "Neither"), message.New("Import the file only if it changes no stored total.")},
}

// amountAt is how a row's i-th amount was read.
func amountAt(row importer.SampleRow, i int) string {
	if i >= len(row.Amounts) || row.Amounts[i] == nil {
		return ""
	}
	return row.Amounts[i].String()
}

// amountSums lets people check the rows that were read against their sheet.
func amountSums(s *importer.Summary) message.Message {
	sentences := make([]message.Message, len(s.Amounts))
	for i, sum := range s.Amounts {
		sentences[i] = message.New("The sum of %s is %s.", sum.Name, ui.Strong(message.Text(table.Decimal(sum.Total.String()).String())))
	}
	return message.Paragraph(sentences...)
}
