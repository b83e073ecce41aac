package locale

import (
	"reflect"
	"slices"

	"rollcall/service/message"
)

// Reworded is a copy of a result whose sentences are in a language, for sending as JSON. The sentences are
// the strings in fields with the tag said:"", as message.Said describes. The result itself is not changed.
func Reworded[T any](l *Language, result T) T {
	if l != English {
		rewording{language: l}.change(reflect.ValueOf(&result).Elem())
	}
	return result
}

// rewording is the state of a walk at one value.
type rewording struct {
	language *Language
	// recallers are the structs around the value, the outermost first.
	recallers []message.Recaller
	// said is set within a field that holds sentences.
	said bool
}

// change rewords a value in place. What it points to may be shared, so that is copied first.
func (r rewording) change(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if r.said {
			value.SetString(r.sentence(value.String()))
		}
	case reflect.Pointer:
		if !value.IsNil() {
			value.Set(r.changed(value.Elem()).Addr())
		}
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(r.changed(value.Elem()))
		}
	case reflect.Slice:
		if value.Len() > 0 {
			value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
			for i := range value.Len() {
				r.change(value.Index(i))
			}
		}
	case reflect.Struct:
		r.changeFields(value)
	}
}

func (r rewording) changed(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	r.change(copied)
	return copied
}

func (r rewording) changeFields(value reflect.Value) {
	if value.CanInterface() {
		if recaller, ok := value.Addr().Interface().(message.Recaller); ok {
			r.recallers = append(slices.Clip(r.recallers), recaller)
		}
	}
	for field, content := range value.Fields() {
		if field.IsExported() || field.Anonymous && content.Kind() == reflect.Struct {
			_, r.said = field.Tag.Lookup("said")
			r.change(content)
		}
	}
}

func (r rewording) sentence(text string) string {
	for _, recaller := range slices.Backward(r.recallers) {
		if m := recaller.MessageOf(text); !m.IsText() {
			return r.language.Say(m)
		}
	}
	return text
}
