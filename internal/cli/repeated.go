package cli

import (
	"reflect"

	"github.com/alecthomas/kong"
)

// repeatedBehindPointer reads a repeated flag of a request that holds its list by a pointer, in order to be comparable.
// By itself kong would keep only the last value.
var repeatedBehindPointer = kong.TypeMapper(reflect.TypeFor[*[]string](), kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
	var value string
	if err := ctx.Scan.PopValueInto("string", &value); err != nil {
		return err
	}
	list := reflect.Indirect(target)
	list.Set(reflect.Append(list, reflect.ValueOf(value)))
	return nil
}))
