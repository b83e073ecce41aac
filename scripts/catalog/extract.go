package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"rollcall/internal/format"
)

// source is a message as the code has it.
type source struct {
	key, format string
	// folder is the package that says it.
	folder string
	at     token.Position
}

// code is one type-checked package.
type code struct {
	folder string
	files  []*ast.File
	info   *types.Info
}

// extraction finds the messages of some packages. A function of the module that ends in (format string, args ...any)
// makes a message of its format; the other makers are named in call.
type extraction struct {
	files   *token.FileSet
	sources []source
	// mistakes are formats that no catalog could list.
	mistakes []string
	code
}

// wordless matches a format that only passes on what fills its slots.
var wordless = regexp.MustCompile(`^(%(\[\d+])?[swv]|\n)*$`)

func (e *extraction) read(c code) {
	e.code = c
	for _, file := range c.files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				e.call(node)
			case *ast.Field:
				e.flag(node)
			}
			return true
		})
	}
}

func (e *extraction) add(node ast.Node, sense, text string) {
	if strings.Contains(text, "%.*") || strings.Contains(text, "%*") {
		e.mistakes = append(e.mistakes, fmt.Sprintf("%s: the width of a slot must be in its format", e.files.Position(node.Pos())))
	} else if text != "" && sense != "" || !wordless.MatchString(text) {
		e.sources = append(e.sources, source{format.Key(sense, text), text, e.folder, e.files.Position(node.Pos())})
	}
}

// flag takes the help of a command, a flag or a request's field. There kong's ${default} is the one slot.
// The API's own requests are left out: their help is only in the OpenAPI document, which stays English.
func (e *extraction) flag(field *ast.Field) {
	if field.Tag == nil || e.folder == "handlers/api" {
		return
	}
	tags, _ := strconv.Unquote(field.Tag.Value)
	for _, name := range []string{"group", "help"} {
		e.add(field, "", strings.ReplaceAll(format.Escape(reflect.StructTag(tags).Get(name)), "${default}", "%s"))
	}
}

func (e *extraction) call(call *ast.CallExpr) {
	function := e.callee(call.Fun)
	if function == nil || function.Pkg() == nil || !strings.HasPrefix(function.Pkg().Path(), module) {
		return
	}
	signature, ok := function.Type().Underlying().(*types.Signature)
	if !ok {
		return
	}
	// constantFor gives "" for a parameter that a maker of messages only passes on.
	constantFor := func(param string) string {
		i := slices.IndexFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return v.Name() == param })
		if i < 0 || i >= len(call.Args) {
			return ""
		}
		return e.constant(call.Args[i], param)
	}
	switch function.Pkg().Name() + "." + function.Name() {
	case "message.Count":
		if noun := constantFor("noun"); noun != "" {
			e.add(call, "", "%d "+english.PluralWord(0, noun, ""))
		}
	case "message.Plural":
		e.add(call, "", constantFor("other"))
	case "message.Join":
		e.add(call, "", constantFor("pair"))
	case "message.Phrase":
		e.add(call, "", constantFor("format"))
	case "table.Headed", "table.AddColumns":
		for _, header := range call.Args {
			e.add(call, "column", e.constant(header, "headers"))
		}
	default:
		if takesFormat(signature) {
			e.add(call, constantFor("sense"), constantFor("format"))
		}
	}
}

func takesFormat(signature *types.Signature) bool {
	n := signature.Params().Len()
	return signature.Variadic() && n >= 2 && signature.Params().At(n-2).Name() == "format"
}

func (e *extraction) callee(function ast.Expr) types.Object {
	switch function := function.(type) {
	case *ast.Ident:
		return e.info.Uses[function]
	case *ast.SelectorExpr:
		return e.info.Uses[function.Sel]
	case *ast.IndexExpr:
		return e.callee(function.X)
	}
	return nil
}

// constant is the value of an argument. It is "" for a parameter of the same name, which is being passed on.
func (e *extraction) constant(arg ast.Expr, param string) string {
	if value := e.info.Types[arg].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	if name, ok := arg.(*ast.Ident); ok && name.Name == param {
		if variable, ok := e.info.Uses[name].(*types.Var); ok && variable.Kind() == types.ParamVar {
			return ""
		}
	}
	if e.folder != messageFolder {
		e.mistakes = append(e.mistakes, fmt.Sprintf("%s: the %s is not a constant, so no catalog can list it", e.files.Position(arg.Pos()), param))
	}
	return ""
}
