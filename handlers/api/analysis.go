package api

import (
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
)

// analysis answers one kind of question, as JSON or as a file.
func (a *API) analysis(analysis service.Analysis) Operation {
	params := reflect.TypeOf(analysis.New()).Elem()
	files := []service.ExportFormat{service.CSVFormat}
	if params == reflect.TypeFor[service.MembersRequest]() {
		files = append(files, service.TextFormat, service.RedisFormat, service.BitSetFormat, service.RoaringFormat)
	}
	return Operation{params: params, answer: reflect.TypeOf(analysis.NewResult()), files: files, Handle: func(c echo.Context) error {
		request := analysis.New()
		format, err := bindQuestion(c, request)
		if err != nil {
			return err
		}
		members, listsIDs := request.(*service.MembersRequest)
		if listsIDs && format != jsonFormat {
			return a.export(c, *members, format)
		}
		if format != jsonFormat && format != "csv" {
			return fault.Invalid("format", "%.40q is not a format of %s; use json or csv", format, analysis.Name)
		}
		var result service.Result
		if names, ok := request.(*service.InventoryRequest); ok && format != jsonFormat && names.Limit == "" {
			result, err = a.wholeInventory(c.Request().Context(), *names)
		} else {
			result, err = a.Service.Run(c.Request().Context(), request)
		}
		if err == nil && listsIDs {
			err = handlers.Log(c.Request().Context(), a.Accounts, account.Exported, account.Members(format, *members, result.Summary()))
		}
		if err != nil {
			return err
		}
		if format == jsonFormat {
			return c.JSON(http.StatusOK, result)
		}
		return download(c, analysis.Name, result.Summary(), service.CSVFormat, result.Table().WriteCSV)
	}}
}

// needs keeps the analyses that name users from those who may see only totals.
func needs(analysis service.Analysis) account.Permission {
	if analysis.NamesUsers {
		return account.Edit
	}
	return account.View
}
